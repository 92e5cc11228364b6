"""The result of `stability`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rstep.formulas.formula import read_formula
from rstep.formulas.terms import Term, terms_of
from rstep.models.choices import name_in_data, refuse_choice
from rstep.models.estimates import estimates_of
from rstep.models.model import Model
from rstep.number_format import NA
from rstep.numerics.arrays import Positions
from rstep.plotting.axes import ACCENT, FAINT, axes_or_new, plain_label
from rstep.printing.blocks import Block
from rstep.printing.results import NamedList, NamedVector, Strings, Table
from rstep.resampling.measures import rounded

_MODELS_PRINTED = 10


class Choice(NamedTuple):
    """What a selection chose on one set of rows."""

    terms: Sequence[Term]
    coefficients: Mapping[str, float]
    training: Mapping[str, float] | None = None  # The measures on the rows that it was chosen on
    test: Mapping[str, float] | None = None  # The measures on the original rows


class Stability(NamedList):
    """The result of `stability`.

    It has the `frequency` of each term, of `pairs` of terms and of `models`, a table of `coefficients`, and what was
    `selected` on all rows. `estimates` has each resample's coefficients, with zero for those that were not selected,
    and `resamples` has its rows, or the groups of a mixed model, counted from 1. If it was asked for, `optimism` has
    each measure before and after correction.

    Examples:
        >>> stability(step, lm("mpg ~ wt + qsec + drat", mtcars), B=5).estimates.shape
        (5, 4)
    """

    instead = "it shows how a search varies, so run that search on all rows and give its result"
    _units = "rows"
    _of_columns = False

    def chosen_names(self, s: Any) -> list[str]:
        refuse_choice(s)
        if self._of_columns:
            return list(self.selected)
        chosen = (terms_of(read_formula(f"~ {label}")).terms[0] for label in self.selected)
        return [name_in_data(term) for term in chosen]

    def _blocks(self) -> list[Block]:
        count, shown = len(self.models), self.models.head(_MODELS_PRINTED)
        blocks: list[Block] = [
            f"Selection on {len(self.estimates)} resamples of {self.resamples.shape[1]} {self._units}",
            f"On all rows: {' + '.join(self.selected) or 1}",
            *("", "Frequency of each term:", *NamedVector(self.frequency.round(3))._blocks()),
            *("", f"The {len(shown)} most frequent of {count} models:" if count > len(shown) else "Models:"),
            *rounded(shown)._blocks(),
            *("", "Coefficients, with zero where not selected:", *rounded(self.coefficients)._blocks()),
        ]
        if "optimism" in list(self):
            blocks += ["", "Optimism of the model chosen on all rows:", *rounded(self.optimism)._blocks()]
        return blocks

    def plot(self, *, ax: Any = None) -> Any:
        """Draw each term's frequency, with those that were selected on all rows in colour, and return the Axes."""
        ax, frequency = axes_or_new(ax), self.frequency.sort_values(ascending=False, kind="stable")
        places = np.arange(len(frequency))
        for chosen, colour, label in ((True, ACCENT, "Selected on all rows"), (False, FAINT, "Not selected")):
            if (own := frequency.index.isin(self.selected) == chosen).any():
                ax.barh(places[own], frequency[own], color=colour, label=label)
        ax.set_yticks(places, [plain_label(term) for term in frequency.index])
        ax.set(xlim=(0, 1), ylim=(len(places) - 0.4, -0.6), xlabel="Share of resamples")
        if len(places):
            ax.legend(loc="lower right")
        return ax


def summarised(
    model: Model, offered: list[Term], chosen: Choice, choices: Mapping[int, Choice], rows: Positions
) -> Stability:
    """Tabulate the choices on the resamples, beside the one `chosen` on all rows."""
    labels: dict[frozenset[str], str] = {}
    for term in (*offered, *(term for choice in (chosen, *choices.values()) for term in choice.terms)):
        labels.setdefault(term.key, term.label)
    sets = [frozenset(term.key for term in choice.terms) for choice in choices.values()]
    present, names = np.array([[key in keys for key in labels] for keys in sets], dtype=float), list(labels.values())
    common = Counter(sets).most_common()
    counts = np.array([count for _, count in common])
    models = {
        "terms": [" + ".join(label for key, label in labels.items() if key in keys) or "1" for keys, _ in common],
        "count": counts,
        "frequency": counts / len(sets),
        "cumulative": counts.cumsum() / len(sets),
    }
    coefficients, estimates = _coefficients(model, chosen, choices)
    result = Stability(
        {
            "frequency": NamedVector(present.mean(axis=0), names),
            "pairs": Table(present.T @ present / len(sets), names, names),
            "models": Table(models, range(1, len(common) + 1)),
            "coefficients": coefficients,
            "selected": Strings(labels[term.key] for term in chosen.terms),
            "estimates": estimates,
            "resamples": rows,
            **({"optimism": _optimism(chosen, choices)} if chosen.test else {}),
        }
    )
    if model.row_groups is not None:
        result._units = "groups"
    return result


def _optimism(chosen: Choice, choices: Mapping[int, Choice]) -> Table:
    """Tabulate the optimism. A resample counts for a measure that is defined on its own and the original rows."""
    training = pd.DataFrame([choice.training for choice in choices.values()])
    test = pd.DataFrame([choice.test for choice in choices.values()])
    apparent, gaps = pd.Series(chosen.test), training - test
    columns = {
        "Apparent": apparent,
        "Training": training.where(gaps.notna()).mean(),
        "Test": test.where(gaps.notna()).mean(),
        "Optimism": gaps.mean(),
        "Corrected": apparent - gaps.mean(),
        "Resamples": gaps.count(),
    }
    return Table(pd.DataFrame(columns).fillna(NA))


def _coefficients(model: Model, chosen: Choice, choices: Mapping[int, Choice]) -> tuple[Table, Table]:
    own, values, covariance = estimates_of(model, model.model_terms)
    names = list(dict.fromkeys([*own, *(name for each in (chosen, *choices.values()) for name in each.coefficients)]))
    found = pd.DataFrame([each.coefficients for each in choices.values()], list(choices), names, dtype=float)
    start, error = (pd.Series(each, own).reindex(names, fill_value=NA) for each in (values, np.diag(covariance) ** 0.5))
    estimates = found.fillna(0)
    columns = {
        "Global": start,
        "Std. Error": error,
        "Selected": pd.Series(chosen.coefficients, dtype=float).reindex(names, fill_value=0),
        "Median": estimates.median(),
        "2.5 %": estimates.quantile(0.025),
        "97.5 %": estimates.quantile(0.975),
        "RMSD ratio": (((estimates - start) ** 2).mean() ** 0.5 / error).fillna(NA),
        "Bias %": (100 * (found.mean() / start - 1)).fillna(NA),
    }
    return Table(columns), Table(estimates)
