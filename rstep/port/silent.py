"""Statements that compute nothing: those that draw, and those that set up R's session."""

import re

from rstep.language.script_syntax import Application, Assignment, Braces, For, If
from rstep.language.syntax import Call, Chain, Name, Node, Parentheses, Unary, names_in
from rstep.port.analysis import assigned, called


def _words(text: str) -> set[str]:
    return set(text.split())


DRAWING = _words(
    """plot hist lines points abline par layout legend text title axis mtext grid box rug curve segments arrows polygon
    boxplot barplot pie pairs coplot dotchart stripchart mosaicplot fourfoldplot matplot matlines image contour persp
    heatmap biplot interaction.plot termplot scatter.smooth sunflowerplot qqnorm qqline qqplot plot.new dev.new dev.off
    graphics.off pdf png jpeg tiff svg bmp postscript x11 X11 windows quartz palette ggplot qplot ggsave ggpairs ggcorr
    ggcorrplot ggarrange autoplot theme_set grid.arrange plot_grid corrplot corrplot.mixed corrgram chart.Correlation
    pairs.panels xyplot bwplot histogram densityplot splom scatterplot scatterplotMatrix avPlots avPlot crPlots qqPlot
    leveragePlots halfnorm subsets missmap visreg plot_model featurePlot"""
)
# Functions that are not in the table, and that are known to draw random numbers or known not to
RANDOM = {"jitter", "geom_jitter", "position_jitter", "RNGkind", "RNGversion", "rt", "rchisq"}
RANDOM |= {"sample_n", "sample_frac", "slice_sample"}
NEVER_RANDOM = _words(
    """xtable stargazer pander describe density ks.test wilcox.test TukeyHSD survfit survdiff cox.zph stem
    prcomp princomp nls loess lowess smooth.spline lmer glmer lme gls loglm svd qr aperm
    ftable glimpse skim save saveRDS Sys.time Sys.Date nchar attr attributes exists ls return function"""
)
# What these give is often only drawn. None of them has any other effect.
_FOR_DRAWING = _words(
    """density ecdf lowess loess smooth.spline survfit roc rgb gray grey rainbow heat.colors terrain.colors topo.colors
    hcl.colors adjustcolor colorRampPalette brewer.pal expression bquote melt gather pivot_longer"""
)
_NAMED_FOR_DRAWING = re.compile(r"(^|[._])plot|[pP]lots?$|^gg[a-z]")
LOADING = ("library", "require", "p_load")
_SET_UP = {*LOADING} | _words(
    """install.packages install_github update.packages requireNamespace setwd getwd rm remove gc help View
    sessionInfo citation vignette Sys.setenv Sys.sleep flush.console"""
)
_QUIETLY = ("suppressPackageStartupMessages", "suppressMessages", "suppressWarnings", "invisible")


def is_drawing(node: Node) -> bool:
    match node:
        case Call("print" | "suppressWarnings" | "suppressMessages" | "invisible" | "with" | "on.exit", arguments) if (
            arguments
        ):
            shown = arguments[-1 if node.function == "with" else 0].value
            return shown is not None and is_drawing(shown)
        case Call(name):
            return name in DRAWING or bool(_NAMED_FOR_DRAWING.search(name))
        case Chain(operands, operators) if set(operators) <= {"+", "%>%", "|>"}:
            return any(is_drawing(operand) for operand in operands)
        case Parentheses(inner):
            return is_drawing(inner)
        case Braces(statements):
            return bool(statements) and all(is_drawing(statement.node) for statement in statements)
        case For(_, _, body):
            return is_drawing(body)
    return False


def is_set_up(node: Node) -> bool:
    match node:
        case Call(name, arguments) if name in _QUIETLY:
            return bool(arguments) and arguments[0].value is not None and is_set_up(arguments[0].value)
        case Call(name):
            return name in _SET_UP
        case Application(function):
            return "opts_chunk" in str(function) or "opts_knit" in str(function)
        case If(_, then, otherwise):
            return is_set_up(then) and (otherwise is None or is_set_up(otherwise))
        case Braces(statements):
            return bool(statements) and all(is_set_up(statement.node) for statement in statements)
        case Unary("!", inner) | Parentheses(inner):
            return is_set_up(inner)
    return False


def is_about_drawings(node: Node, drawings: set[str]) -> bool:
    """Such as `p + theme_bw()` or `print(p)`, where p holds a plot."""
    value = node.value if isinstance(node, Assignment) else node
    if isinstance(value, Name | Chain) or called(value)[:1] == ["print"]:
        return is_drawing(value) or bool(names_in(value) & drawings)
    return is_drawing(value)


def is_only_drawn(node: Node, later: Braces) -> bool:
    """Such as `d <- density(x)`, where only plots use d."""
    if not (isinstance(node, Assignment) and isinstance(node.target, Name) and not assigned(node.value)):
        return False
    if getattr(node.value, "function", None) not in _FOR_DRAWING:
        return False
    name = node.target.name
    uses = [one.node for one in later.statements if name in names_in(one.node) or name in called(one.node)]
    return bool(uses) and all(is_drawing(use.value if isinstance(use, Assignment) else use) for use in uses)
