"""The package grDevices."""

from rstep.port.passes.records import Package

package = Package("grDevices")
package.plots("dev.new dev.off graphics.off pdf png jpeg tiff svg bmp postscript x11 X11 windows quartz palette")
package.describe(
    "rgb gray grey rainbow heat.colors terrain.colors topo.colors hcl.colors adjustcolor", is_for_plots=True
)
package.describe("colorRampPalette", is_for_plots=True)
