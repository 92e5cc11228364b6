"""R's `step` on a multinomial model, whose tables are nnet's own."""

from collections.abc import Iterable

import numpy as np

from rstep.errors import RDifferenceWarning, warn
from rstep.models.fitter import Score, TableColumns
from rstep.models.likelihood_fitter import LikelihoodFitter
from rstep.printing.results import Table


class NnetFitter(LikelihoodFitter):
    def move_label(self, label: str) -> str:
        return f"+ +{label[2:]}" if label.startswith("+") else label

    def own_table(self, current: Score, labels: Iterable[str], columns: TableColumns) -> Table | None:
        """Return nnet's table, in which each row has its model's whole degrees of freedom rather than the change."""
        labels = list(labels)
        if columns["AIC"][labels.index("<none>")] != self.criterion(current, 0, 2):
            warn("R's step ignores 'k' in a multinom's tables, and rstep uses it, as stepAIC does", RDifferenceWarning)
        if "LRT" in columns:
            return None
        signs = np.array([1 if label.startswith("+") else -1 for label in labels])
        df = current.rank + signs * np.nan_to_num(columns["Df"])
        return Table({"Df": df, "AIC": columns["AIC"]}, [self.move_label(label) for label in labels])
