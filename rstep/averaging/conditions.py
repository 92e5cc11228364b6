"""The `subset` arguments: R expressions of the terms that a model has, or of a table's columns."""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from rstep.design.caller import Caller
from rstep.design.environment import Environment
from rstep.design.evaluate import Evaluator
from rstep.errors import FormulaError, RStepError, did_you_mean, quoted
from rstep.formulas.terms import Term
from rstep.language.deparse import deparse
from rstep.language.parser import parse
from rstep.language.syntax import Argument, Call, Chain, Dot, Name, Node, Parentheses, Unary, children
from rstep.numerics.arrays import Mask
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Numbers, numbers

_NESTED = Call("nested", (Argument(Dot()),))


def parsed(text: str) -> Node:
    """Parse a `subset`. Braces only mark a term, and the expression may be given as a formula."""
    return parse(text.replace("{", "(").replace("}", ")").lstrip(" ~"))


def _sides(node: Node) -> Sequence[Node]:
    return node.operands if isinstance(node, Chain) and node.operators[0] == ":" else [node]


class _Condition:
    """An expression that is evaluated for all models at once. A term stands for whether each model has it."""

    def __init__(self, text: str, keys: Sequence[frozenset[str]], present: Mask, caller: Caller) -> None:
        # One model's && is & for many.
        self.tree = parsed(re.sub(r"([&|])\1", r"\1", text))
        self.terms, self.count = dict(zip(keys, present.T, strict=True)), len(present)
        self.present = present
        self.evaluator = Evaluator(Environment(None).capturing([self.tree], caller))

    def _term(self, node: Node | None) -> Mask | None:
        if isinstance(node, Name) and frozenset([deparse(node)]) not in self.terms and re.search(r"[:(]", node.name):
            node = parse(node.name)  # A whole label in backticks
        return None if node is None else self.terms.get(frozenset(map(deparse, _sides(node))))

    def _required(self, node: Node | None) -> Mask:
        if isinstance(node, Parentheses):
            return self._required(node.inner)
        if isinstance(node, Unary) and node.operator == "!":
            return ~self._required(node.operand)
        if (found := self._term(node)) is None:
            label, known = deparse(node) if node else "", [":".join(sorted(key)) for key in self.terms]
            raise FormulaError(f"{quoted([label])} in 'subset' is not a term of the model.{did_you_mean(label, known)}")
        return found

    def _special(self, node: Node) -> Mask | None:
        """Evaluate a call of MuMIn's `dc`, `has` or `with`. Return None for any other node."""
        if not isinstance(node, Call) or node.function not in ("dc", "has", "with") or not node.arguments:
            return None
        first, *rest = arguments = [argument.value for argument in node.arguments]
        if node.function == "has":
            return np.all([self._required(argument) for argument in arguments], axis=0)
        if node.function == "dc":
            chain = np.array([self._required(argument) for argument in arguments])
            return np.all(chain[1:] <= chain[:-1], axis=0)
        wants_all = isinstance(first, Unary) and first.operator == "+"
        label = deparse(first.operand if wants_all else first)  # type: ignore[arg-type, union-attr]
        degrees = numbers(self.evaluator.value(rest[0])).values if rest and rest[0] else None
        if not any(label in key for key in self.terms):
            raise FormulaError(f"{quoted([label])} in 'subset' is in no term of the model")
        holders = [has for key, has in self.terms.items() if label in key and (degrees is None or len(key) in degrees)]
        return (np.all if wants_all else np.any)(np.reshape(holders, (len(holders), self.count)), axis=0)

    def bind(self, node: Node, columns: Mapping[str, Any], terms_are_flags: bool) -> None:
        """Give the evaluator the value of each column, term and special call within the node."""
        if isinstance(node, Name) and node.name in columns:
            self.evaluator.values[node] = to_vector(columns[node.name], node.name)
        elif node == _NESTED and not terms_are_flags:
            self.evaluator.values[node] = to_vector(nested_models(self.present, columns["delta"]), "subset")
        elif (mask := self._special(node)) is not None or (terms_are_flags and (mask := self._term(node)) is not None):
            self.evaluator.values[node] = to_vector(mask, "subset")
        elif isinstance(node, Name) and terms_are_flags and node.name not in ("T", "F"):
            if np.ndim(self.evaluator.environment.captured.get(node.name, [])):
                self._required(node)  # Only a single value can be the caller's.
        elif terms_are_flags and len(_sides(node)) > 1 and any(self._term(side) is not None for side in _sides(node)):
            self._required(node)
        else:
            for child in children(node):
                self.bind(child, columns, terms_are_flags)

    def value(self) -> Numbers:
        with np.errstate(all="ignore"):
            return numbers(self.evaluator.value(self.tree))


def allowed_models(subset: Any, parts: Sequence[Term], present: Mask, caller: Caller) -> Mask:
    """Return which models the `subset` of `dredge` allows."""
    if isinstance(subset, str) and all(subset != part.label for part in parts):
        subset = pairs if isinstance(pairs := caller.get(subset), pd.DataFrame) else subset
    if isinstance(subset, pd.DataFrame):
        return _allowed_pairs(subset, [part.label for part in parts], present)
    if not isinstance(subset, str):
        raise RStepError("'subset' must be an R expression in a string, as in \"!(a && b)\", or a DataFrame of pairs")
    condition = _Condition(subset, [part.key for part in parts], present, caller)
    condition.bind(condition.tree, {"*nvar*": present.sum(axis=1)}, terms_are_flags=True)
    if (found := condition.value()).kind != "logical" or found.values.size not in (1, len(present)):
        raise RStepError(f"'subset' must be TRUE or FALSE for each model: {subset!r} is not")
    return np.broadcast_to(found.values == 1, len(present))


def _allowed_pairs(pairs: pd.DataFrame, labels: list[str], present: Mask) -> Mask:
    """Return which models have no pair of terms that is False below the matrix's diagonal."""
    if list(pairs.index) != list(pairs.columns) or not set(pairs.index) & set(labels):
        raise RStepError(f"a matrix for 'subset' needs the same terms on its rows and columns, from {quoted(labels)}")
    allowed, has = np.ones(len(present), dtype=bool), dict(zip(labels, present.T, strict=True))
    for (j, first), (i, second) in combinations(enumerate(pairs.index), 2):
        if first in has and second in has and pd.notna(pairs.iat[i, j]) and not pairs.iat[i, j]:
            allowed &= ~(has[first] & has[second])
    return allowed


def nested_models(present: Mask, ranks: Any) -> Mask:
    """Return whether each model has all the terms of one that ranks better."""
    ranks, found = np.asarray(ranks, dtype=float), np.zeros(len(present), dtype=bool)
    for row in np.argsort(ranks):
        if not found[row]:  # What holds a nested model holds the better one too.
            found |= present[:, present[row]].all(axis=1) & (ranks > ranks[row])
    return found


def table_condition(text: str, columns: Mapping[str, Any], terms: list[str], present: Mask, caller: Caller) -> Any:
    """Evaluate the `subset` of a table, to a mask or to row numbers from 1.

    The terms are columns here, and `has` asks for their presence.
    """
    condition = _Condition(text, [frozenset(map(deparse, _sides(parse(term)))) for term in terms], present, caller)
    condition.bind(condition.tree, columns, terms_are_flags=False)
    found = condition.value()
    return found.values == 1 if found.kind == "logical" else found.values
