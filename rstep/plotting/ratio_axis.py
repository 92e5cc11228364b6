"""The ticks of a logarithmic axis of ratios."""

from typing import Any


def mark_ratios(axis: Any) -> None:
    """Mark round ratios within the axis's limits, as 0.5 and not as a power of ten."""
    from matplotlib import ticker

    low, high = axis.get_view_interval()
    if high / low < 5:
        ticks = ticker.MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    else:
        if high / low < 20:
            leading = [1, 2, 3, 5, 7]
        elif high / low < 200:
            leading = [1, 2, 5]
        else:
            leading = [1]
        ticks = ticker.LogLocator(subs=leading, numticks=9).tick_values(low, high)
    ticks = ticks[(ticks >= low) & (ticks <= high)]
    axis.set_ticks(ticks, [f"{tick:.10g}" for tick in ticks])
    axis.set_minor_locator(ticker.NullLocator())
