"""`roc`, `auc` and `ci.auc` of R's pROC package."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import flag, number, one_of
from rstep.design.caller import Caller, Env, caller_of
from rstep.entry_point import entry_point, refuse_unknown
from rstep.errors import DataError, DataWarning, RStepError, UnsupportedError, quoted, warn
from rstep.formulas.formula import is_formula
from rstep.language.deparse import deparse, deparse_wrapped
from rstep.language.parser import parse
from rstep.language.syntax import Argument, Call, Node
from rstep.matching import Signature
from rstep.models.formula_tools import model_frame
from rstep.models.request import Request, shown_argument
from rstep.numerics.arrays import Floats
from rstep.printing.results import Strings
from rstep.proc.curve import RocArea, RocCurve, RocInterval
from rstep.vectors.conversion import to_vector
from rstep.vectors.frames import check_aligned
from rstep.vectors.values import Factor, Numbers, Vector, as_factor, as_text


@entry_point
def roc(
    response: Any = None,
    predictor: Any = None,
    *,
    data: Any = None,
    subset: Any = None,
    controls: Any = None,
    cases: Any = None,
    levels: Any = None,
    percent: bool = False,
    na_rm: bool = True,
    direction: str = "auto",
    quiet: bool = False,
    auc: bool = True,
    ci: bool = False,
    plot: bool = False,
    conf_level: float = 0.95,
    names: Any = None,
    env: Env = None,
    **looks: Any,
) -> RocCurve:
    """Build the ROC curve of a predictor of two classes, as pROC's `roc` does.

    Args:
        response: Each row's class, or a formula such as "class ~ score".
        predictor: Numbers or an ordered factor. After a formula, its data.
        data: With a formula, as in `lm`.
        subset: With a formula, as in `lm`.
        controls: The predictor's values for the controls, in place of `response` and `predictor`.
        cases: Its values for the cases, likewise.
        levels: The response's values for controls and for cases. The default is its first two levels.
        percent: Whether to give percentages, and not shares.
        na_rm: Whether to leave out rows with missing values. If not, they are an error.
        direction: "<" if cases score higher than controls, or ">". "auto" goes by the medians, which flatters a
            predictor that is no better than chance.
        quiet: Whether to keep from saying, on standard error, which levels and direction were chosen.
        auc: Whether to keep and print the area.
        ci: Whether to keep and print DeLong's interval for it.
        plot: Whether to draw the curve.
        conf_level: The level of the interval.
        names: R's code for the response and the predictor, which the text shows in place of their variables.
        env: As in `lm`.
        **looks: The arguments of the curve's `plot`.

    Returns:
        A `RocCurve`.

    Examples:
        >>> roc("am ~ wt", mtcars, quiet=True).auc
        Area under the curve: 0.9332
    """
    given, caller, quiet = dict(locals()), caller_of(env), flag("quiet", quiet)
    refuse_unknown(looks, [*Signature.of_python(roc).names, *Signature.of_python(RocCurve.plot).names[1:]])
    direction, labels = one_of("direction", direction, ("auto", "<", ">")), None
    if is_formula(response):
        vectors, names, shown = _from_formula(response, predictor, data, subset, caller)
    elif data is not None or subset is not None or (isinstance(response, pd.DataFrame) and response.shape[1] > 1):
        raise RStepError("a frame and 'subset' go with a formula, as in roc(\"class ~ score\", frame)")
    elif response is not None and predictor is not None:
        vectors, names, shown = _from_vectors(response, predictor, names, caller)
    elif controls is None or cases is None:
        raise RStepError(
            "No valid data provided: give 'response' and 'predictor', a formula, or 'controls' and 'cases'"
        )
    else:
        vectors, names, shown = [], None, {}
    if vectors:
        groups, labels = _by_class(vectors[0], _scores(vectors[1]), levels, flag("na_rm", na_rm), quiet)
    else:
        groups = [_scores(to_vector(given[name], name)) for name in ("controls", "cases")]
    groups = [_usable(*pair, flag("na_rm", na_rm)) for pair in zip(groups, ("control", "case"), strict=True)]
    if direction == "auto":
        direction = "<" if np.median(groups[0]) <= np.median(groups[1]) else ">"
        _say(f"Setting direction: controls {direction} cases", quiet)
    curve = RocCurve(groups[0], groups[1], direction, flag("percent", percent))
    curve.levels, curve.names, curve.has_area = labels, names, flag("auc", auc)
    curve.call = _call(shown, given, caller)
    if flag("ci", ci):
        curve.ci = ci_auc(curve, conf_level=conf_level)
    if flag("plot", plot):
        curve.plot(**looks)
    return curve


_Input = tuple[list[Vector], tuple[str, str], dict[str, Node]]  # The response and predictor, their names, the call's


def _from_formula(formula: Any, second: Any, data: Any, subset: Any, caller: Caller) -> _Input:
    if second is not None and data is not None:
        raise RStepError("with a formula, give the data once: as the second argument or as data=")
    arguments = {"formula": formula, "data": data if second is None else second, "subset": subset}
    request = Request(model_frame).changed({**arguments, "na_action": "na.omit"}, caller)
    terms = request.terms()
    if terms.response is None or len(terms.terms) != 1 or len(terms.terms[0].variables) != 1 or terms.offsets:
        raise UnsupportedError("the formula of roc takes a response and one predictor: make each curve by itself")
    frame, variables = request.observations(False).frame(terms), (terms.response, terms.terms[0].variables[0])
    shown = {name: request.shown[name] for name in arguments if name in request.shown}
    return [frame.value(variable) for variable in variables], (variables[0].label, variables[1].label), shown


def _from_vectors(response: Any, predictor: Any, names: Any, caller: Caller) -> _Input:
    given = {"response": response, "predictor": predictor}
    if all(isinstance(value, pd.Series | pd.DataFrame) for value in given.values()):
        check_aligned(predictor.index, response.index, "predictor")
    if names is None:
        shown = {name: shown_argument(name, value, caller) for name, value in given.items()}
    elif isinstance(names, list | tuple) and len(names) == 2:
        shown = {name: parse(str(code)) for name, code in zip(given, names, strict=True)}
    else:
        raise RStepError("'names' must be two strings, for the response and the predictor")
    vectors = [to_vector(_lone_column(value), name) for name, value in given.items()]
    return vectors, (deparse(shown["response"]), deparse(shown["predictor"])), shown


def _lone_column(value: Any) -> Any:
    """Return a matrix of one column as a vector, as R takes it, and anything else as it is."""
    if not isinstance(value, np.ndarray | pd.DataFrame) or value.shape[1:] != (1,):
        return value
    return value.iloc[:, 0] if isinstance(value, pd.DataFrame) else value[:, 0]


def _scores(predictor: Vector) -> Floats:
    if isinstance(predictor, Factor) and predictor.ordered:
        values = pd.to_numeric(np.array(predictor.levels), errors="coerce").astype(float)
        if np.isnan(values).any():
            warn("Ordered predictor converted to the numbers of its levels, in which the thresholds are", DataWarning)
            values = np.arange(1.0, len(values) + 1)
        return np.append(values, np.nan)[predictor.codes]
    if not isinstance(predictor, Numbers) or predictor.kind == "logical" or predictor.clock:
        raise DataError("Predictor must be numeric or ordered: give scores, such as predicted probabilities")
    if predictor.values.size != len(predictor):
        raise DataError("the predictor has several columns: give that of the cases' class")
    return predictor.values.ravel()


def _by_class(response: Vector, scores: Floats, levels: Any, na_rm: bool, quiet: bool) -> tuple[list[Floats], Strings]:
    classes = as_factor(response.flat() if isinstance(response, Numbers) else response)
    if len(classes) != len(scores):
        raise DataError(
            f"Response and predictor must be vectors of the same length, not {len(classes)} and {len(scores)}"
        )
    if not na_rm and classes.missing().any():
        raise DataError("the response has missing values: fill them, or use na_rm=True")
    if levels is None:
        if len(classes.levels) < 2:
            raise DataError(f"'response' must have two levels, and has only {quoted(classes.levels) or 'gaps'}")
        if len(classes.levels) > 2:
            warn("'response' has more than two levels, and the first two are used: choose with 'levels'", DataWarning)
        labels = list(classes.levels[:2])
        _say(f"Setting levels: control = {labels[0]}, case = {labels[1]}", quiet)
    elif len(labels := as_text(to_vector(levels, "levels")).values.tolist()) != 2 or labels[0] == labels[1]:
        raise RStepError("'levels' must be two values of the response: that of the controls, and that of the cases")
    codes = classes.with_levels(labels).codes
    return [scores[codes == code] for code in (0, 1)], Strings(labels)


def _usable(scores: Floats, kind: str, na_rm: bool) -> Floats:
    if np.isinf(scores).any():
        raise DataError("Infinite values in predictor, which no threshold passes: drop those rows, or take ranks")
    if not na_rm and np.isnan(scores).any():
        raise DataError("the predictor has missing values: fill them, or use na_rm=True")
    if not len(scores := scores[~np.isnan(scores)]):
        raise DataError(f"No {kind} observation: check 'levels', and the missing values")
    return scores


def _say(text: str, quiet: bool) -> None:
    if not quiet:
        sys.stderr.write(text + "\n")


def _call(shown: dict[str, Node], given: dict[str, Any], caller: Caller) -> str:
    defaults = roc.__wrapped__.__kwdefaults__  # type: ignore[attr-defined]
    changed = {
        name: given[name]
        for name, default in defaults.items()
        if not (type(given[name]) is type(default) and given[name] == default)
    }
    others = {name: value for name, value in (changed | given["looks"]).items() if name not in ("names", "env", "ax")}
    nodes = shown | {name: shown_argument(name, value, caller) for name, value in others.items() if name not in shown}
    arguments = tuple(Argument(node, name.replace("_", ".")) for name, node in nodes.items())
    return deparse_wrapped(Call("roc.formula" if "formula" in shown else "roc.default", arguments)).replace("\n", "")


def _curve(response: Any, predictor: Any, arguments: dict[str, Any]) -> RocCurve:
    if not isinstance(response, RocCurve | RocArea):
        return roc(response, predictor, **arguments)
    if unused := [*arguments, *([] if predictor is None else ["predictor"])]:
        raise UnsupportedError(
            f"unused argument {quoted(unused)}: the curve is built, and only its whole area is supported"
        )
    return response.roc if isinstance(response, RocArea) else response


@entry_point
def auc(response: Any = None, predictor: Any = None, **arguments: Any) -> RocArea:
    """Compute the area under an ROC curve, as pROC's `auc` does.

    Args:
        response: The result of `roc`, or its first argument.
        predictor: As in `roc`.
        **arguments: The other arguments of `roc`.

    Returns:
        A `RocArea`, which is a float.

    Examples:
        >>> auc(mtcars["am"], mtcars["wt"], levels=[0, 1], direction=">")
        Area under the curve: 0.9332
    """
    return _curve(response, predictor, arguments).area()


@entry_point
def ci_auc(
    response: Any = None, predictor: Any = None, *, conf_level: float = 0.95, method: str = "delong", **arguments: Any
) -> RocInterval:
    """Compute DeLong's confidence interval for the area under an ROC curve, as pROC's `ci.auc` does.

    Args:
        response: The result of `roc` or `auc`, or the first argument of `roc`.
        predictor: As in `roc`.
        conf_level: The confidence level.
        method: Only "delong" is supported.
        **arguments: The other arguments of `roc`.

    Returns:
        A `RocInterval`.

    Examples:
        >>> ci_auc(roc("am ~ mpg", mtcars, quiet=True))
        95% CI: 0.6783-0.9816 (DeLong)
    """
    one_of("method", method, ["delong"])
    return _curve(response, predictor, arguments).interval(number("conf_level", conf_level, 0, 1 - 1e-15))
