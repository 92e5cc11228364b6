"""A formula's terms as R's `terms` shows them."""

import numpy as np
import pandas as pd

from rstep.console import printable
from rstep.design.matrix import Design
from rstep.formulas.coding import factors_needing_all_levels
from rstep.formulas.formula import Formula
from rstep.formulas.terms import Terms
from rstep.language.deparse import deparse_wrapped
from rstep.language.syntax import Argument, Call
from rstep.printing.layout import as_text
from rstep.printing.results import Matrix, Strings
from rstep.printing.values import attribute_blocks


class TermsView:
    """The result of `terms`, like an object of R's class `terms`.

    It has R's attributes `variables`, `offset`, `factors`, `term_labels`, `order`, `intercept` and `response`.

    Examples:
        >>> R.print(terms("y ~ a * b").order)
        [1] 1 1 2
    """

    def __init__(self, terms: Terms, design: Design | None = None) -> None:
        self.model_terms, self.design = terms, design
        self.formula: Formula = terms.formula
        self.variables = Strings(variable.label for variable in terms.variables)
        self.offset = [self.variables.index(offset.label) + 1 for offset in terms.offsets] or None
        self.term_labels = Strings(terms.labels)
        self.order = np.array([len(term.key) for term in terms.terms], dtype=int)
        self.intercept, self.response = int(terms.intercept), int(terms.response is not None)

    @property
    def factors(self) -> pd.DataFrame:
        """Variables by terms: 1 where a factor would get contrasts, and 2 where it would get all its levels."""
        terms = self.model_terms
        full = factors_needing_all_levels(terms, lambda variable: True)
        codes = [[(v in t.key) + (v in f) for t, f in zip(terms.terms, full, strict=True)] for v in self.variables]
        return Matrix(codes, list(self.variables), list(self.term_labels), dtype=int)

    def __str__(self) -> str:
        return printable(self.__repr__)

    def __repr__(self) -> str:
        variables = deparse_wrapped(Call("list", tuple(Argument(v.node) for v in self.model_terms.variables)))
        attributes = {
            **({"offset": self.offset} if self.offset else {}),
            "factors": self.factors if self.term_labels else self.order,
            "term.labels": self.term_labels,
            "order": self.order,
            "intercept": self.intercept,
            "response": self.response,
        }
        return as_text([str(self.formula), 'attr(,"variables")', variables, *attribute_blocks(attributes)])
