"""Statements that compute nothing: those that draw, and those that set up R's session."""

import re

from rstep.language.script_syntax import Application, Assignment, Braces, For, If
from rstep.language.syntax import Call, Chain, Name, Node, Parentheses, Unary
from rstep.port.analysis import called, mentioned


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
RANDOM = {"jitter", "geom_jitter", "position_jitter", "RNGkind", "RNGversion", "rpois", "rexp", "rt", "rchisq"}
RANDOM |= {"sample_n", "sample_frac", "slice_sample"}
NEVER_RANDOM = _words(
    """kable xtable stargazer pander tidy glance describe density ks.test wilcox.test bptest dwtest ncvTest TukeyHSD
    outlierTest prcomp princomp nls loess lowess smooth.spline lmer glmer lme gls loglm eigen svd qr chol array aperm
    ftable glimpse skim save saveRDS Sys.time Sys.Date nchar attr attributes exists ls return function"""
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
        case Call("print" | "suppressWarnings" | "suppressMessages" | "invisible" | "with", arguments) if arguments:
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
        return is_drawing(value) or bool(mentioned(value) & drawings)
    return is_drawing(value)
