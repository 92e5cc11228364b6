"""`rstep step` and `rstep subsets`."""

import argparse
import math
import re
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from rstep.command.data_argument import add_data_argument, named_data
from rstep.errors import DataError, RStepError, RStepWarning, quoted, warn
from rstep.formulas.formula import read_formula
from rstep.language.syntax import Name
from rstep.models.glm.model import glm
from rstep.models.lm.lm import lm
from rstep.numerics.families import as_family, binomial
from rstep.stepwise.step import step
from rstep.subsets.regsubsets import regsubsets
from rstep.subsets.regsubsets_result import RankedTable
from rstep.vectors.conversion import to_python, to_vector
from rstep.vectors.values import Text, as_factor


def add_step(commands: Any) -> None:
    parser = commands.add_parser("step", help="choose a model by AIC, as R's step does")
    parser.set_defaults(run=_step)
    parser.add_argument("formula", help='the starting model, such as "mpg ~ ."')
    add_data_argument(parser)
    parser.add_argument("--scope", help='the largest model, such as "~ .^2"')
    parser.add_argument("--lower", help="the terms that must stay, as a formula")
    parser.add_argument("--direction", help="both, backward or forward")
    parser.add_argument("--k", default="2", help='the penalty per coefficient: a number, or "log(n)" for BIC')
    parser.add_argument("--test", default="none", help="a test to show, such as F or Chisq")
    parser.add_argument("--family", help="fit a glm of this family, such as binomial")
    parser.add_argument("--link", help="the link of that family")


def _step(arguments: argparse.Namespace) -> int:
    name, frame = named_data(arguments)
    fit: Any
    if arguments.family:
        kind = type(as_family(arguments.family))
        frame = _with_two_classes(frame, arguments.formula) if issubclass(kind, binomial) else frame
        fit = glm(arguments.formula, kind(arguments.link) if arguments.link else kind, frame, env={name: frame})
    elif arguments.link:
        raise RStepError("--link needs --family")
    else:
        fit = lm(arguments.formula, frame, env={name: frame})
    scope = {"lower": arguments.lower, "upper": arguments.scope} if arguments.lower else arguments.scope
    k = _penalty(arguments.k, getattr(fit, "nobs", len(frame)))
    print(step(fit, scope, direction=arguments.direction, k=k, test=arguments.test, env={name: frame}))
    return 0


def _with_two_classes(frame: pd.DataFrame, formula: str) -> pd.DataFrame:
    """Return the frame with any text response as a factor, whose second level is the one that is modelled."""
    response = read_formula(formula).left
    if not (isinstance(response, Name) and response.name in frame):
        return frame
    if not isinstance(values := to_vector(frame[response.name].replace("", None), response.name), Text):
        return frame
    classes = as_factor(values)
    if len(classes.levels) != 2:
        raise DataError(
            f"a binomial response needs two classes, but {quoted([response.name])} has {quoted(classes.levels)}: list "
            "what means missing in na_strings=, or mend the file"
        )
    print(f"The model is of {quoted(classes.levels[1:])} against {quoted(classes.levels[:1])}.", file=sys.stderr)
    return frame.assign(**{response.name: to_python(classes, frame.index)})


def _penalty(text: str, count: int) -> float:
    logarithm = re.fullmatch(r"log\((.*)\)", text.replace(" ", ""))
    try:
        if not logarithm:
            return float(text)
        return math.log(count if logarithm[1] == "n" else float(logarithm[1]))
    except ValueError:
        raise RStepError(f'--k must be a number or "log(n)", not {text!r}') from None


def add_subsets(commands: Any) -> None:
    parser = commands.add_parser("subsets", help="find the best linear model of each size, as R's regsubsets does")
    parser.set_defaults(run=_subsets)
    parser.add_argument("formula", help='the largest model, such as "mpg ~ ."')
    add_data_argument(parser)
    parser.add_argument("--nvmax", type=int, default=8, help="the largest size")
    parser.add_argument("--nbest", type=int, default=1, help="how many models of each size to show")
    parser.add_argument("--method", default="exhaustive", help="exhaustive, forward, backward or seqrep")
    parser.add_argument("--force-in", nargs="+", help="columns for every model")
    parser.add_argument("--force-out", nargs="+", help="columns for no model")
    parser.add_argument("--really-big", action="store_true", help="run the search however long it will take")
    parser.add_argument("--plot", type=Path, help="save the chart of the models in this new file, such as best.png")
    parser.add_argument("--scale", help="what orders that chart: bic unless given, Cp, adjr2 or r2")


def _subsets(arguments: argparse.Namespace) -> int:
    if arguments.plot and arguments.plot.exists():
        raise RStepError(f"{quoted([arguments.plot])} exists already: remove it, or give --plot another name")
    if arguments.scale and not arguments.plot:
        warn("--scale orders only the chart, and there is no --plot", RStepWarning)
    name, frame = named_data(arguments)
    defaults = {
        "nvmax": 8,
        "nbest": 1,
        "method": "exhaustive",
        "force_in": None,
        "force_out": None,
        "really_big": False,
    }
    given = {option: value for option, default in defaults.items() if (value := getattr(arguments, option)) != default}
    search = regsubsets(arguments.formula, data=frame, **given, env={name: frame})
    summary = search.summary()
    criteria = {part: summary[part].to_numpy() for part in ("rsq", "rss", "adjr2", "cp", "bic")}
    print(summary, RankedTable(criteria, summary.which.index), sep="\n\n")
    if arguments.plot:
        _save(search, arguments.scale or "bic", arguments.plot)
    return 0


def _save(search: Any, scale: str, path: Path) -> None:
    from matplotlib.figure import Figure  # Slow to import. Unlike pyplot, it needs no screen.

    figure = Figure(layout="constrained")
    search.plot(scale=scale, ax=figure.add_subplot())
    try:
        figure.savefig(path)
    except (OSError, ValueError) as error:
        raise RStepError(f"cannot save the plot as {quoted([path])}: {error}") from None
