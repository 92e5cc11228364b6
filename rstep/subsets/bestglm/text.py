"""The text of `bestglm`'s results."""

from collections.abc import Mapping, Sequence

from rstep import settings
from rstep.number_format import format_number
from rstep.printing import coefficients, layout
from rstep.printing.blocks import Block
from rstep.printing.p_values import format_p_values


def sums_of_squares(labels: Sequence[str], columns: Mapping[str, Sequence[float]], intercept: bool) -> list[Block]:
    """Lay out R's summary of an `aov`, with the residuals last. Room is left for the intercept's label."""
    width = len("(Intercept)") if intercept else 0
    rows = [layout.pad(label, width, right=False) for label in [*labels, "Residuals"]]
    digits = coefficients.summary_digits()
    return coefficients.rounded_table(rows, columns, digits, (), ["F value"], list(columns)[:3], missing="")


def likelihood_ratio_test(algorithm: str, statistic: float, df: int, p_value: float) -> str:
    digits = settings.current.digits
    p_text = format_p_values([p_value], max(1, digits - 3))[0]
    p_text = f"< {p_text[1:].strip()}" if p_text.startswith("<") else f"= {p_text}"
    return (
        "\n\tlikelihood-ratio test - GLM\n\n"
        f"data:  H0: Null Model vs. H1: Best Fit {algorithm}\n"
        f"X = {format_number(statistic, max(1, digits - 2))}, df = {df}, p-value {p_text}\n"
    )
