"""An average and its summary, as MuMIn prints them."""

import textwrap

import pandas as pd

from rstep import settings
from rstep.averaging.ranking import Dredged, Ranking
from rstep.averaging.table_text import filled
from rstep.language.deparse import deparse
from rstep.language.parser import parse
from rstep.language.syntax import Call
from rstep.number_format import round_decimals
from rstep.printing.blocks import Block
from rstep.printing.coefficients import rounded_table, summary_digits
from rstep.printing.results import NamedVector, Table

_NO_ERRORS = "Standard errors cannot be calculated because some component models do not provide them"


def average(call: str, models: pd.DataFrame, coefficients: Table | str) -> list[Block]:
    """Lay out an average. In place of the coefficients there may be the reason why there are none."""
    width = max(map(len, models.index)) + 2
    codes = filled([f"‘{code}’".ljust(width) for code in models.index])
    table = [f"({coefficients})"] if isinstance(coefficients, str) else coefficients._blocks()
    return ["", "Call:", call, "", "Component models: ", *codes, "", "Coefficients: ", *table]


def component_call(ranking: Ranking) -> str:
    """Return one call that stands for all the models, with a count where an argument varies."""
    source = ranking.source
    models = [source.whole] if isinstance(source, Dredged) else source.models
    functions, calls = set(), []
    for model in models:
        request = getattr(model, "request", None)
        call = parse(request.call()) if request else Call(type(model.for_user).__name__, ())
        assert isinstance(call, Call)
        functions.add(call.function)
        calls.append(
            {"formula": str(model.formula)} | {a.name: deparse(a.value) for a in call.arguments if a.name and a.value}
        )
    order = [name for model in models if hasattr(model, "request") for name in model.request.argument_order()]
    names = sorted({name: 0 for call in calls for name in call}, key=lambda n: order.index(n) if n in order else -1)
    shown = {}
    for name in names:
        values = {call.get(name) for call in calls}
        shown[name] = values.pop() if len(values) == 1 else f"<{len(values)} unique values>"
    is_dredged = ranking.labels.dtype.kind == "i" or isinstance(source, Dredged)
    are_mixed = all(model.random_labels for model in models)
    if is_dredged or (are_mixed and len({call["formula"] for call in calls}) > 1):
        left = models[0].formula.left
        shown["formula"] = f"{deparse(left) if left else ''} ~ <{len(ranking)} unique rhs>"
    function = functions.pop() if len(functions) == 1 else '"' + "|".join(sorted(functions)) + '"'
    return f"{function}({', '.join(f'{name} = {value}' for name, value in shown.items())})"


def _coefficients(table: pd.DataFrame, with_legend: bool) -> list[Block]:
    if not len(table):
        return ["(none)"]
    names = list(table.columns)
    blocks = rounded_table(list(table.index), dict(table.items()), summary_digits(), names[:-2], names[-2:-1])
    return blocks if with_legend else blocks[:1]


def summary(
    call: str,
    component: str,
    models: pd.DataFrame,
    codes: NamedVector,
    full: pd.DataFrame,
    conditional: pd.DataFrame,
    lacks_errors: bool,
) -> list[Block]:
    width = -(-9 * settings.current.width // 10) - 1
    wrapped = textwrap.wrap(component, width, break_long_words=False, break_on_hyphens=False)
    rounded = Table([[round_decimals(x, 2) for x in row] for row in models.to_numpy().tolist()], *models.axes)
    return [
        *("", "Call:", call, "", "Component model call: ", " \n     ".join(wrapped), ""),
        *("Component models: ", *rounded._blocks(), "", "Term codes: ", *codes._blocks(), ""),
        *("Model-averaged coefficients:  ", "(full average) ", *_coefficients(full, with_legend=False), " "),
        *("(conditional average) ", *_coefficients(conditional, with_legend=True)),
        "\n    ".join(textwrap.wrap(_NO_ERRORS, width)) if lacks_errors else "",
    ]
