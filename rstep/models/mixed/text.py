"""The text of a mixed model, and the parts of it that its summary has too."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from rstep import settings
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Call, Node
from rstep.models.mixed.fit import MixedFit
from rstep.models.mixed.variances import VarianceComponents
from rstep.number_format import format_number, format_numbers, round_decimals
from rstep.printing.blocks import Block, Grid
from rstep.printing.coefficients import option_digits, summary_digits


def filled(pieces: Sequence[str]) -> str:
    """Join with spaces, and break before a piece that would not fit, as R's cat(fill = TRUE) does."""
    text, used = pieces[0], len(pieces[0]) + 1
    for piece in pieces[1:]:
        if used + len(piece) + 1 > settings.current.width:
            text, used = f"{text} \n{piece}", len(piece) + 1
        else:
            text, used = f"{text} {piece}", used + len(piece) + 1
    return text


def classed_title(title: str, r_class: str) -> list[str]:
    """Return a fit's first line. If that is too wide, lme4 wraps it and leaves out the quotes round the class."""
    width = settings.current.width
    if len(line := f"{title} ['{r_class}']") <= width:
        return [line]
    lines = textwrap.wrap(title, width - 1, subsequent_indent="  ", break_on_hyphens=False)
    for piece in (" [", r_class, "]"):
        if len(lines[-1]) + len(piece) > width:
            lines.append("")
        lines[-1] += piece
    return lines


def _labelled(label: str, node: Node) -> str:
    return filled([f"{label.title():>7}:", *deparse_wrapped(node).split("\n")])


def call_lines(fit: MixedFit, with_control: bool) -> list[str]:
    shown = {**fit.request.shown, "formula": fit.formula.node}
    if not with_control:
        shown.pop("control", None)
    elif isinstance(control := shown.get("control"), Call):  # A dict is shown as the call that makes it.
        arguments = tuple(replace(each, name=each.name and each.name.replace("_", ".")) for each in control.arguments)
        shown["control"] = Call("lmerControl" if fit.has_scale else "glmerControl", arguments)
    names = ("formula", "data", "weights", "offset", "control", "subset")
    return [_labelled(name, shown[name]) for name in names if name in shown]


def criteria(fit: MixedFit) -> dict[str, float]:
    """Return R's `AICtab`."""
    value, count = fit.estimate.criterion, fit.parameter_count
    if fit.is_REML:
        return {"REML": value}
    penalised = {"AIC": value + 2 * count, "BIC": value + math.log(fit.nobs) * count}
    return penalised | {"logLik": -value / 2, "-2*log(L)": value, "df.resid": fit.df_residual}


def criteria_block(fit: MixedFit, decimals: int) -> Block:
    found = criteria(fit)
    rounded = [round_decimals(value, decimals) for value in found.values()]
    if fit.is_REML:
        return f"REML criterion at convergence: {format_number(rounded[0], option_digits())}"
    return Grid.vector(list(found), [*format_numbers(rounded[:-1], option_digits()), str(fit.df_residual)])


def random_blocks(fit: MixedFit, with_variances: bool) -> list[Block]:
    counts = "; ".join(f"{name}, {len(factor.levels)}" for name, factor in fit.structure.groups.items())
    table = VarianceComponents(fit).grid(summary_digits(), with_variances)
    return ["Random effects:", table, filled([f"Number of obs: {fit.nobs}, groups: ", counts])]


def fit_warnings(fit: MixedFit) -> list[str]:
    return ["fit warnings:", *fit.fit_messages] if fit.fit_messages else []


def convergence_lines(fit: MixedFit, in_summary: bool) -> list[str]:
    found = fit.estimate.convergence
    if not (found.code or found.messages):
        return []
    line = f"optimizer ({found.optimizer}) convergence code: {found.code} ({found.outcome})"
    if in_summary:
        return [line, *found.messages, ""]
    return [f"{line} ; 0 optimizer warnings; {len(found.messages)} lme4 warnings "]


def model_blocks(fit: MixedFit) -> list[Block]:
    fixed: list[Block] = ["No fixed effect coefficients"]
    if len(fit.kept):
        fixed = ["Fixed Effects:", Grid.vector(fit.fixed_names, format_numbers(fit.beta, summary_digits()), gap=2)]
    return [
        *fit.title(in_summary=False),
        *call_lines(fit, with_control=False),
        criteria_block(fit, 4),
        *random_blocks(fit, with_variances=False),
        *fixed,
        *fit_warnings(fit),
        *convergence_lines(fit, in_summary=False),
    ]
