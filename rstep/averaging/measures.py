"""The arguments `rank` and `extra`: what is computed of each model."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rstep.arguments import as_list, respelled
from rstep.averaging.criteria import CRITERIA, QAIC, AICc, QAICc
from rstep.averaging.estimator import Estimator
from rstep.design.caller import Caller
from rstep.errors import RStepError, quoted
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse
from rstep.language.syntax import Argument, Call, Name
from rstep.models.likelihood import AIC, BIC
from rstep.models.many_fits import ManyFits, fits_of
from rstep.models.request import shown_argument
from rstep.number_format import NA
from rstep.numerics.arrays import Floats

_OWN = {function: function.__name__ for function in (AIC, AICc, BIC, QAIC, QAICc)}
_R_SQUARED = ("R^2", "adjR^2")


@dataclass
class _Measure:
    """A criterion or an extra column.

    `how` is its name if it follows from the likelihood, and otherwise a function of the fitted model.
    """

    name: str
    how: str | Callable[..., Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    seen: list[dict[str, float]] = field(default_factory=list)

    def visit(self, model: Any) -> None:
        if callable(self.how):
            self.seen.append({} if model is None else self._named(self.how(model, **self.arguments)))

    def _named(self, found: Any) -> dict[str, float]:
        if found is None:  # As the F statistic of the null model
            return {}
        given = np.ravel(list(found.values()) if isinstance(found, Mapping) else found)
        if given.dtype.kind not in "biuf":
            raise RStepError(f"{quoted([self.name])} must return numbers, not {found!r}")
        values = given.astype(float).tolist()
        if isinstance(found, Mapping | pd.Series):
            return {f"{self.name}.{key}": value for key, value in zip(found.keys(), values, strict=True)}
        return {f"{self.name}{i if len(values) > 1 else ''}": value for i, value in enumerate(values, 1)}

    def columns(self, fits: ManyFits, null_likelihood: Callable[[], float]) -> dict[str, Floats]:
        if callable(self.how):
            names = dict.fromkeys(name for row in self.seen for name in row)
            return {name: np.array([row.get(name, NA) for row in self.seen]) for name in names}
        if self.how in CRITERIA:
            return {self.name: CRITERIA[self.how](fits.log_likelihood, fits.parameters, fits.nobs, **self.arguments)}
        null = null_likelihood()  # Nagelkerke (1991)
        loss = np.where(np.isclose(fits.log_likelihood, null, rtol=1e-12, atol=0), 0, null - fits.log_likelihood)
        explained = 1 - np.exp(2 * loss / fits.nobs)
        return {self.name: explained if self.how == "R^2" else explained / (1 - np.exp(2 * null / fits.nobs))}


def _measure(argument: str, given: Any, caller: Caller, name: str | None = None) -> _Measure:
    known = (*CRITERIA, *_R_SQUARED) if argument == "extra" else tuple(CRITERIA)
    if isinstance(given, str) and (spelled := respelled(given, known)) != given and not callable(caller.get(given)):
        given = spelled  # A function of the user's called aic stays theirs.
    if isinstance(given, str) and given in known:
        return _Measure(name or given, given)
    function = caller.get(given) if isinstance(given, str) else given
    if not callable(function):
        raise RStepError(f"'{argument}' must be a function of a fitted model, or one of {quoted(known)}: not {given!r}")
    own_name = given if isinstance(given, str) else _OWN.get(function) or caller.name_of(function)
    own_name = own_name or getattr(function, "__name__", "")
    anonymous = "IC" if argument == "rank" else "function"
    return _Measure(name or (own_name if own_name.isidentifier() else anonymous), _OWN.get(function, function))


class Measures:
    """The criterion and the extra columns of one selection table."""

    def __init__(self, rank: Any, arguments: Mapping[str, Any], extra: Any, estimator: Estimator, caller: Caller):
        self.estimator = estimator
        self._rank = _measure("rank", "AICc" if rank is None else rank, caller)
        self._rank.arguments = arguments
        self.name = self._rank.name
        if isinstance(how := self._rank.how, str):
            taken = list(inspect.signature(CRITERIA[how]).parameters)[3:]
            if unused := [name for name in arguments if name not in taken]:
                raise RStepError(f"unused argument {quoted(unused)}: it is passed to {how}, which does not take it")
            CRITERIA[how](*np.empty((3, 0)), **arguments)  # This refuses bad values before any fit.
        shown = [Argument(shown_argument(name, value, caller), name) for name, value in arguments.items()]
        self.call = deparse(Call(self.name, (Argument(Name("x")), *shown)))
        listed = [] if extra is None else as_list(extra)
        named = extra.items() if isinstance(extra, Mapping) else [(None, each) for each in listed]
        self._extras = [_measure("extra", given, caller, name) for name, given in named]

    @property
    def counts_observations(self) -> bool:
        return any(each.how in ("AICc", "BIC", "QAICc", *_R_SQUARED) for each in (self._rank, *self._extras))

    @property
    def need_models(self) -> bool:
        return self.estimator != Estimator() or any(callable(each.how) for each in (self._rank, *self._extras))

    def fits_of(self, models: Iterable[tuple[Any, Terms] | None]) -> ManyFits:
        """Gather the figures of these models, and apply the user's functions to each while it is at hand."""

        def visited() -> Iterator[tuple[Any, Terms] | None]:
            for pair in models:
                for measure in (self._rank, *self._extras):
                    measure.visit(pair[0] if pair else None)
                yield pair

        return fits_of(visited(), self.estimator)

    def columns(self, fits: ManyFits, null_likelihood: Callable[[], float]) -> tuple[Floats, dict[str, Floats]]:
        """Return the values of the criterion, and the extra columns."""
        criteria = list(self._rank.columns(fits, null_likelihood).values())
        if len(criteria) > 1:
            raise RStepError("'rank' must return one number for each model")
        if not criteria or np.isnan(criteria[0]).all():
            raise RStepError(
                f"{self.name} is NA for every model. A quasi family has no likelihood: fit poisson or binomial, and "
                'use rank="QAICc" with chat='
            )
        extras: dict[str, Floats] = {}
        for measure in self._extras:
            if repeated := extras.keys() & (columns := measure.columns(fits, null_likelihood)).keys():
                raise RStepError(f"'extra' gives {quoted(repeated)} twice: pass a dict, to name each function")
            extras |= columns
        return criteria[0], extras
