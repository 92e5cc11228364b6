"""What a search chose. A result answers with `chosen_model`, and one that chooses columns also with `chosen_names`."""

from typing import Any

from rstep.design.frame import plain_name
from rstep.entry_point import entry_point
from rstep.errors import RStepError
from rstep.formulas.terms import Term
from rstep.models.dispatch import adopted, no_method
from rstep.models.formula_tools import terms
from rstep.models.searchable import is_selectable
from rstep.printing.results import Strings


def refuse_choice(s: Any) -> None:
    """Raise if `s` was given for a result that holds only one model."""
    if s is not None:
        raise RStepError("this search has chosen one model already: leave out 's'")


def name_in_data(term: Term) -> str:
    """Return the term's label without backticks, so that a plain column's name indexes the data."""
    return ":".join(map(plain_name, term.variables))


def _model(object: Any, s: Any, function: str) -> Any:
    if hasattr(type(object), "chosen_model"):
        return object.chosen_model(s)
    if not is_selectable(object := adopted(object)):
        raise no_method(object, function, "it takes the result of a search, such as step, regsubsets or glmnet")
    refuse_choice(s)
    return object


@entry_point
def selected(object: Any, s: Any = None) -> Strings:
    """List the names of what a search chose, without the intercept. R has no one function for this.

    Args:
        object: The result of a search, or a fitted scikit-learn selector of rstep's.
        s: Which model, where the result holds several. For `glmnet` and `ncvreg` it is a value of lambda, and after
            their cross-validation also "lambda.min" or "lambda.1se", with the default of `coef`. For `regsubsets`,
            `leaps` and `all_subsets` it is a model's number, from 1, or a criterion in any letter case. The default is
            BIC, or for `leaps` its `method`. For `dredge` and `model_sel` it is a row, from 1, and by default the
            best.

    Returns:
        A list of term labels, or of column names where the search chooses among columns. A column of the data has
            its own name, without backticks, so that it indexes the data.

    Examples:
        >>> list(selected(regsubsets("mpg ~ .", mtcars)))
        ['wt', 'qsec', 'am']
    """
    if hasattr(type(object), "chosen_names"):
        return Strings(object.chosen_names(s))
    return Strings(map(name_in_data, terms(_model(object, s, "selected")).model_terms.terms))


@entry_point
def refit(object: Any, s: Any = None) -> Any:
    """Fit what a search chose as an ordinary model, without a penalty. R has no one function for this.

    Its p-values make no allowance for the selection.

    Args:
        object: The result of a search, or a fitted scikit-learn selector of rstep's.
        s: Which model, as in `selected`.

    Returns:
        The fitted model, on the rows of the search. A stepwise search's result is that model already.

    Examples:
        >>> refit(regsubsets("mpg ~ .", mtcars), 2).formula
        mpg ~ cyl + wt
    """
    return _model(object, s, "refit")
