"""The package olsrr."""

from rstep.language.syntax import Call
from rstep.port import analysis
from rstep.port.passes.records import Effect, Package
from rstep.port.results import ESTIMATE, result


def _traces(node: Call) -> Effect:
    """Return whether a search of olsrr's may print. Its two flags may be given by place, or by the start of a name."""
    is_quiet = all(
        argument.name in ("model", "p_val", "p_enter", "p_remove", "include", "exclude", "hierarchical")
        or (argument.name and analysis.is_switched_off(node, argument.name))
        for argument in node.arguments[1:]
    )
    return Effect.NONE if is_quiet else Effect.PRINTS


package = Package("olsrr")
package.add(
    " ".join(f"ols_step_{way}_{by}" for way in ("forward", "backward", "both") for by in ("p", "aic")),
    result("ols_step"),
    effects=_traces,
    ignores=("penter", "pent", "prem"),  # Earlier versions of olsrr had these.
    selects=True,
)
package.add("ols_step_all_possible", result("ols_step_all_possible"), selects=True)
package.add("ols_step_best_subset", result("ols_step_best_subset"), selects=True)
package.add("ols_mallows_cp", ESTIMATE)
