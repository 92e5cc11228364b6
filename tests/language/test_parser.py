import contextlib
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rstep import FormulaError, RStepError, formula, labels, terms, update
from rstep.language.deparse import deparse, quote_name
from rstep.language.parser import MAX_NESTING, parse
from rstep.language.syntax import Name

PIECES = [*"abxy01.~+-*/:^()[],$!<|=` '\"", "%in%", "[[", "::", "log(", "offset(", "1e5", "2L", "NA", "é", "\\", "\n"]


@pytest.mark.parametrize(
    ("text", "column"),
    [("y ~ a + * b", 8), ("y ~ body mass", 9), ("y ~ log(x", 9), ("y ~ x)", 5), ("y ~ `x", 4), ("重 ~ a @ b", 7)],
)
def test_a_syntax_error_points_at_the_fault(text, column):
    with pytest.raises(FormulaError) as caught:
        formula(text)
    assert str(caught.value).splitlines()[1:] == ["  " + text, "  " + " " * column + "^"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x + z", "exactly one ~"),
        ("y ~ a ~ b", "exactly one ~"),
        ("y = x", "separate the sides"),
        ("y ~ 1 < x < 3", "join two comparisons"),
        ("y ~ in + x", "reserved word"),
        ("y ~ x^0.5", r"I\(x\^p\)"),
        ("y ~ 2 * x", r"Wrap arithmetic in I\(\)"),
        (None, "expected a string"),
    ],
)
def test_errors_name_a_remedy(text, message):
    with pytest.raises(FormulaError, match=message):
        terms(text)


@settings(max_examples=1500, deadline=None, derandomize=True)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=12).map("".join)))
def test_any_string_gives_a_formula_that_reads_back_or_an_rstep_error(text):
    with contextlib.suppress(RStepError):
        read = formula("y ~ " + text)
        assert deparse(parse(str(read))) == read
        rewritten = terms(read, simplify=True)
        assert {
            frozenset(term.key) for term in terms(str(rewritten.formula)).model_terms.terms
        } == rewritten.model_terms.keys


@settings(deadline=None, derandomize=True)
@given(st.text(min_size=1))
def test_any_name_survives_quoting(name):
    assert parse(quote_name(name)) == Name(name)


def test_a_long_sum_needs_no_deep_recursion():
    names = [f"x{i}" for i in range(5000)]
    assert labels(update("y ~ " + " + ".join(names), "~ . - x0")) == names[1:]


@pytest.mark.parametrize(
    "text", ["(" * 5000 + "x" + ")" * 5000, "-" * 5000 + "x", "x" + "$a" * 5000, "x" + "^x" * 5000]
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(FormulaError, match=f"nested more than {MAX_NESTING}"):
        formula("y ~ " + text)


@pytest.mark.parametrize("right", ["*".join(f"x{i}" for i in range(40)), f"({'+'.join(f'x{i}' for i in range(60))})^9"])
def test_too_many_terms_are_refused(right):
    with pytest.raises(FormulaError, match="limit of 50,000 terms"):
        terms("y ~ " + right)


def test_a_formula_is_a_string_that_prints_wrapped():
    text = "y ~ " + " + ".join(f"variable{i}" for i in range(9))
    read = pickle.loads(pickle.dumps(formula(text.replace(" ", ""))))
    assert read == text
    assert str(read).count("\n") == 1
