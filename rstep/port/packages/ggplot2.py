"""The package ggplot2."""

from rstep.language.syntax import Call, walk
from rstep.port import analysis
from rstep.port.passes.records import Effect, Package

package = Package("ggplot2")
_GEOMS = """point line path bar col histogram boxplot violin density smooth abline hline vline text label tile raster
    segment errorbar errorbarh ribbon area polygon rect rug step qq qq_line pointrange linerange dotplot freqpoly
    count contour"""
_SCALES = """continuous discrete manual brewer gradient gradient2 gradientn log10 sqrt reverse date grey
    viridis_c viridis_d"""
_THEMES = "bw classic minimal light dark gray grey void linedraw set update"


def _jitters(node: Call) -> Effect:
    is_jittered = any(
        a.name == "position" and getattr(a.value, "value", None) in ("jitter", "jitterdodge") for a in node.arguments
    )
    is_jittered = is_jittered or (node.function == "qplot" and analysis.text("jitter") in walk(node))
    return Effect.PLOTS | Effect.RANDOM if is_jittered else Effect.PLOTS


package.plots("ggplot qplot ggsave autoplot stat_smooth stat_summary stat_qq stat_qq_line stat_function", _jitters)
package.plots(" ".join(f"geom_{name}" for name in _GEOMS.split()), _jitters)
package.plots("geom_jitter position_jitter position_jitterdodge", Effect.PLOTS | Effect.RANDOM)
package.plots(" ".join(f"theme_{name}" for name in _THEMES.split()))
for _aesthetic in ("x", "y", "colour", "color", "fill", "size", "shape", "alpha", "linetype"):
    package.plots(" ".join(f"scale_{_aesthetic}_{name}" for name in _SCALES.split()))
package.plots("theme labs xlab ylab ggtitle xlim ylim facet_wrap facet_grid coord_flip coord_cartesian coord_fixed")
package.plots("coord_equal coord_polar annotate guides expand_limits")
package.describe("aes aes_string vars element_text element_blank element_line element_rect guide_legend margin unit")
package.describe("position_dodge position_stack position_fill after_stat alpha rel expansion")
