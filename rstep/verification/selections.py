"""What each search chose. running/searches.R takes the same from R's results."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

Kind = Literal["terms", "subsets", "lambda", "ranking", "path", "move", "tuning"]
_NOUNS = {"path": "number of coefficients along the path", "move": "best move", "ranking": "best model's terms"}


@dataclass(frozen=True)
class Selection:
    function: str  # R's name for it
    kind: Kind
    chosen: Sequence[Sequence[str]]  # A list of words for each model, or for each number

    @property
    def is_final(self) -> bool:
        """Whether it gives one model, and leaves the script nothing to choose."""
        return self.kind == "terms"

    @property
    def only_weighs(self) -> bool:
        """Whether it weighs candidates and chooses none. One side may have more of these."""
        return self.kind in ("path", "move")

    @property
    def subject(self) -> str:
        return f"the {_NOUNS.get(self.kind, self.kind)} of {self.function}"

    def first_difference(self, other: "Selection") -> tuple[str, str] | None:
        """Return the first choice in which the two part, as this side has it and as the other does."""
        for own, theirs in zip([*self.chosen, ["(no more)"]], [*other.chosen, ["(no more)"]], strict=False):
            if self.kind == "lambda" and len(own) == len(theirs) == 2:
                is_same = math.isclose(float(own[1]), float(theirs[1]), rel_tol=1e-7)
            else:
                is_same = sorted(map(_spelled, own)) == sorted(map(_spelled, theirs))
            if not is_same:
                return ", ".join(own) or "(none)", ", ".join(theirs) or "(none)"
        return None


def _spelled(label: str) -> list[str]:
    """Return a term's label in a form that ignores the order within an interaction, and how a name was mended."""
    return sorted(re.sub(r"[._ ]", ".", label.replace("`", "")).split(":"))


def _terms(fit: Any) -> list[list[str]]:
    return [list(fit.model_terms.labels)]


def _subsets(which: pd.DataFrame, names: Iterable[object]) -> list[list[str]]:
    labels = np.array(list(map(str, names)), object)
    return [list(labels[row]) for row in which.to_numpy(bool)]


def _of_regsubsets(search: Any) -> list[list[str]]:
    which = search.summary().which
    return _subsets(which, which.columns)


def _lambdas(*names: str) -> Callable[[Any], list[list[str]]]:
    return lambda result: [[name, f"{getattr(result, name.replace('.', '_')):.15g}"] for name in names]


def _best_terms(table: Any) -> list[list[str]]:
    ranking = table.ranked()
    return [[term for term, is_in in zip(ranking.terms, row, strict=True) if is_in] for row in ranking.present[:1]]


def _best_move(table: pd.DataFrame) -> list[list[str]]:
    criterion = table.get("AIC", table.get("Cp", pd.Series(dtype=float))).astype(float).round(8).dropna()
    return [[str(criterion.idxmin())]] if len(criterion) else []


def _predictors(table: pd.DataFrame) -> list[list[str]]:
    return [labels.split(" ") for labels in table["predictors"]]


def _tuning(trained: Any) -> list[list[str]]:
    values = [
        f"{name} = {float(column.iloc[0]):.6g}" for name, column in trained.bestTune.items() if name != "parameter"
    ]
    if trained.method.startswith("leap"):
        return [values, _of_regsubsets(trained.finalModel)[-1]]
    return [values, *_terms(trained.finalModel)] if trained.method.endswith("StepAIC") else [values]


_OLSRR_STEPS = [f"ols_step_{way}_{by}" for way in ("forward", "backward", "both") for by in ("p", "aic")]
_SEARCHES: dict[str, tuple[Kind, Callable[[Any], list[list[str]]]]] = {
    "step": ("terms", _terms),
    "stepAIC": ("terms", _terms),
    "bestglm": ("terms", lambda result: _terms(result.BestModel)),
    "regsubsets": ("subsets", _of_regsubsets),
    "leaps": ("subsets", lambda result: _subsets(result.which, range(1, result.which.shape[1] + 1))),
    "cv.glmnet": ("lambda", _lambdas("lambda.min", "lambda.1se")),
    "cv.ncvreg": ("lambda", _lambdas("lambda.min")),
    "glmnet": ("path", lambda fit: [[str(int(count))] for count in fit.df]),
    "train": ("tuning", _tuning),
    "dredge": ("ranking", _best_terms),
    "model.sel": ("ranking", _best_terms),
    **dict.fromkeys(_OLSRR_STEPS, ("terms", lambda result: _terms(result.model))),
    "ols_step_best_subset": ("subsets", lambda result: _predictors(result.metrics)),
    "ols_step_all_possible": ("subsets", lambda result: _predictors(result.result)),
    **dict.fromkeys(("add1", "drop1", "addterm", "dropterm"), ("move", _best_move)),
}


def selection_of(function: str, result: Any) -> Selection | None:
    """Return what one of rstep's functions chose, if it is a search that R has too."""
    if (name := function if function in _SEARCHES else function.replace("_", ".")) not in _SEARCHES:
        return None
    kind, read = _SEARCHES[name]
    try:
        return Selection(name, kind, read(result))
    except AttributeError:  # The search was among models of the user's own class, or gave only calls.
        return None


def paired(ours: Sequence[Selection], theirs: Sequence[Selection]) -> Iterator[tuple[int | None, int]]:
    """Give the position of each of R's searches, after that of the Python search that stands for it."""
    for kind in dict.fromkeys(selection.kind for selection in theirs):
        own, other = ([i for i, each in enumerate(side) if each.kind == kind] for side in (ours, theirs))
        pairs: dict[int, int] = {}
        if len(own) != len(other):  # Those that agree are paired first.
            for j in other:
                if (i := next((i for i in own if not ours[i].first_difference(theirs[j])), None)) is not None:
                    pairs[j] = i
                    own.remove(i)
        pairs |= zip((j for j in other if j not in pairs), own, strict=False)
        yield from ((pairs.get(j), j) for j in other)
        # Python may repeat one of R's searches, but a further one must not choose something else.
        for i in own:
            is_new = all(ours[i].first_difference(theirs[j]) for j in other)
            if is_new and i not in pairs.values() and not ours[i].only_weighs:
                yield i, other[-1]
