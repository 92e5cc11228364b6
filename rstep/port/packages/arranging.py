"""The packages that put several ggplots on a page."""

import math
from dataclasses import replace

from rstep.port import python as py
from rstep.port.errors import Untranslatable
from rstep.port.packages.ggplot2 import arguments as read
from rstep.port.packages.ggplot2.arguments import PART, given, keywords, own, part
from rstep.port.packages.ggplot2.plots import plot_of
from rstep.port.passes.lower.invocation import Invocation
from rstep.port.passes.lower.output import printed
from rstep.port.passes.records import Effect, Package

gridextra, cowplot, patchwork = Package("gridExtra"), Package("cowplot"), Package("patchwork")
ggpubr = Package("ggpubr", attaches=("ggplot2",))
ggpubr.plots("ggqqplot ggboxplot ggscatter gghistogram ggdensity")
patchwork.plots("plot_annotation")
_JITTERS = ("geom_jitter", "position_jitter", "position_jitterdodge")
_SIZES = dict.fromkeys(("nrow", "ncol"), read.value)


@part("arrangeGrob", Effect.PLOTS, gridextra)
@part("plot_grid", Effect.PLOTS, cowplot)
@part("ggarrange", Effect.PLOTS, ggpubr)
@part("wrap_plots", Effect.PLOTS, patchwork)
def _arranged(call: Invocation) -> py.Expr:
    context, function = call.context, call.node.function
    nodes = given(replace(call.node, arguments=tuple(one for one in call.node.arguments if one.name)))
    listed = [nodes.pop(name) for name in ("grobs", "plotlist") if name in nodes]
    plots = [
        context.expression(node)
        for node in (*(a.value for a in call.node.arguments if a.value and not a.name), *listed)
    ]
    if any(plot.kind.form not in ("plot", "list", None) and plot != py.NONE for plot in plots):
        raise Untranslatable("rstep arranges only ggplots")
    sizes, kind = keywords(call, nodes, _SIZES, nodes), plot_of(*plots)
    if not (sizes or listed) and function != "wrap_plots":
        is_tall = function in ("grid.arrange", "arrangeGrob") and len(plots) < 4
        sizes = {"ncol": 1 if is_tall else math.ceil(math.sqrt(len(plots)))}
    if function not in ("grid.arrange", "wrap_plots") and any(name in context.outline.uses for name in _JITTERS):
        context.lose_draws()  # These build their plots at once, and the port does when it shows them.
        kind = replace(kind, takes_numbers=True, skips_numbers=True)
    return own("arrange", *plots, kind=kind, **sizes)


@gridextra.rule("grid.arrange", is_plot=True, is_visible=False, effects=Effect.PLOTS, in_grammar="action")
def _shown(call: Invocation) -> py.Expr:
    return replace(printed(call.context, whole := _arranged(call)), kind=whole.kind, has_effect=True)


@part("plot_layout", of=patchwork)
def _layout(call: Invocation) -> py.Expr:
    nodes = given(call.node, "ncol nrow")
    return own("plot_layout", kind=PART, **keywords(call, nodes, _SIZES, nodes))
