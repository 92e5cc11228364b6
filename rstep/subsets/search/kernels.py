"""Branch and bound for the best subsets of a least-squares problem (Gatu and Kontoghiorghes 2006).

A node is an ordered list of columns whose first few are settled, with the triangular factor of the others and the
response. It yields the RSS of each of its leading subsets. Its children drop one unsettled column each, by Givens
rotations, and settle those before it. No subset of a node fits better than the node itself, which is the bound. A
second bound adds what the columns that a subset leaves out must cost, judging by their coefficients in the node.

Columns are scaled so that one is dependent where its diagonal is below `tolerance`, and the response has length one.
"""

import math
from typing import NamedTuple

import numpy as np

from rstep.numerics.arrays import Floats, Positions
from rstep.numerics.compiled import kernel

# The columns of Stack.counts. Subsets of a node that are larger than LARGEST are known to be beaten.
SETTLED, LENGTH, CHILDREN, LARGEST = 0, 1, 2, 3
_GROWTH = 1.3  # About how much more work each child is than the last. For sharing out the work only.
_TIE = 1e-11  # Sums of squares this close, relatively, differ only by rounding.
_PERFECT = 1e-24


class Stack(NamedTuple):
    """Nodes that have children left to visit."""

    triangles: Floats  # (levels, p + 1, p + 1)
    columns: Positions  # (levels, p)
    counts: Positions  # (levels, 4)
    shares: Floats  # (levels,): of the whole search


class Rules(NamedTuple):
    tolerance: float
    floors: Floats  # Forcing coefficients to zero adds at least their squares times these to any RSS. May be empty.


class Leaders(NamedTuple):
    """The best subsets so far of each size, best first."""

    rss: Floats  # (sizes, nbest); infinite where there is none yet
    members: Positions  # (sizes, nbest, sizes)


@kernel()
def offer(leaders: Leaders, columns: Positions, rss: float) -> None:
    """Rank a subset. Of two that tie, that with earlier columns wins."""
    size, place, slack = len(columns), leaders.rss.shape[1], _TIE * rss + _PERFECT
    members = np.empty_like(columns)
    for column in columns:
        rank = 0
        for other in columns:
            if other < column:
                rank += 1
        members[rank] = column
    known, kept = leaders.rss[size], leaders.members[size]
    while place > 0 and rss <= known[place - 1] + slack:
        if rss >= known[place - 1] - slack:
            i = 0
            while i < size and members[i] == kept[place - 1, i]:
                i += 1
            if i == size:
                return
            if members[i] > kept[place - 1, i]:
                break
        place -= 1
    for later in range(len(known) - 1, place - 1, -1):
        known[later] = rss if later == place else known[later - 1]
        for i in range(size):
            kept[later, i] = members[i] if later == place else kept[later - 1, i]


@kernel()
def merge(leaders: Leaders, others: Leaders) -> None:
    for size in range(1, len(others.rss)):
        for place in range(others.rss.shape[1]):
            if others.rss[size, place] < math.inf:
                offer(leaders, others.members[size, place, :size], others.rss[size, place])


@kernel(inline="always")
def _largest_open(known: Floats, rss: float, smallest: int, largest: int) -> int:
    """Return the largest size in the range at which this RSS would rank, or one below. Nothing beats a perfect fit."""
    size = min(largest, len(known) - 1)
    while size >= smallest and not (rss * (1 - _TIE) <= known[size, -1] and known[size, -1] > _PERFECT):
        size -= 1
    return size


@kernel(inline="always")
def _rotation(a: float, b: float) -> tuple[float, float, float]:
    length = math.sqrt(a * a + b * b)
    return (a / length, b / length, length) if length > 1e-150 else (1.0, 0.0, a)


@kernel(fastmath={"contract"}, error_model="numpy")
def _drop(parent: Floats, free: int, dropped: int, child: Floats, carry: Floats) -> None:
    """Write to `child` the factor of the columns after the dropped one. It may be `parent` if that one is column 0."""
    width, first = free - dropped, dropped + 1
    for i in range(width):
        carry[i] = parent[dropped, first + i]
    for row in range(width):
        below, above, out = parent[first + row, first + row : free + 1], carry[row:width], child[row, row:width]
        cosine, sine, _ = _rotation(above[0], below[0])
        for i in range(len(out)):
            upper, lower = above[i], below[i]
            out[i] = cosine * upper + sine * lower
            above[i] = cosine * lower - sine * upper


@kernel(fastmath={"contract", "reassoc"}, error_model="numpy")
def _reorder(triangle: Floats, columns: Positions, tolerance: float, row: Floats) -> None:
    """Put first the columns that cost most to drop, so that the largest subtrees have the worst bounds.

    From Hofmann, Gatu and Kontoghiorghes (2007).
    """
    free = len(columns)
    costs = np.empty(free)
    for j in range(free):  # Row j of the inverse, by substitution
        row[j:free] = 0
        row[j] = 1
        along = length = 0.0
        for i in range(j, free):
            entry = row[i] / (triangle[i, i] if abs(triangle[i, i]) > tolerance else tolerance)
            along += entry * triangle[i, free]
            length += entry * entry
            rest, source = row[i + 1 : free], triangle[i, i + 1 : free]
            for k in range(len(rest)):
                rest[k] -= entry * source[k]
        costs[j] = along * along / length
    for start in range(1, free):
        j = start
        while j > 0 and costs[j] > costs[j - 1]:
            costs[j], costs[j - 1] = costs[j - 1], costs[j]
            columns[j], columns[j - 1] = columns[j - 1], columns[j]
            triangle[j, j - 1] = 0
            for i in range(j + 1):
                triangle[i, j], triangle[i, j - 1] = triangle[i, j - 1], triangle[i, j]
            above, below = triangle[j - 1, j - 1 : free + 1], triangle[j, j - 1 : free + 1]
            cosine, sine, _ = _rotation(above[0], below[0])
            for k in range(len(above)):
                above[k], below[k] = cosine * above[k] + sine * below[k], cosine * below[k] - sine * above[k]
            j -= 1


@kernel(fastmath={"contract", "reassoc"}, error_model="numpy")
def _try_each_last(triangle: Floats, columns: Positions, settled: int, leaders: Leaders, tolerance: float) -> None:
    """With room for one more column, score them all at once in place of a subtree."""
    free = len(columns) - settled
    products, squares, total = np.zeros(free), np.zeros(free), triangle[free, free] ** 2
    for i in range(free):
        response, source = triangle[i, free], triangle[i, i:free]
        total += response * response
        along, lengths = products[i:], squares[i:]
        for j in range(len(source)):
            along[j] += source[j] * response
            lengths[j] += source[j] * source[j]
    known = leaders.rss[settled + 1]
    for j in range(free):
        if squares[j] > tolerance**2 and total * (1 - _TIE) - products[j] ** 2 / squares[j] <= known[-1]:
            slope, rss = products[j] / squares[j], 0.0
            for i in range(free + 1):  # Again, without the cancellation
                rss += (triangle[i, free] - (slope * triangle[i, j] if i <= j else 0)) ** 2
            columns[settled], columns[settled + j] = columns[settled + j], columns[settled]
            offer(leaders, columns[: settled + 1], rss)


@kernel(fastmath={"contract", "reassoc"}, error_model="numpy")
def _room_by_floors(
    triangle: Floats, columns: Positions, floors: Floats, known: Floats, room: int, costs: Floats
) -> int:
    """Return the most unsettled columns that a subset can keep and rank, given what leaving out the rest costs."""
    free = len(columns)
    for j in range(free):
        costs[j] = triangle[j, free]
    for j in range(free - 1, -1, -1):  # The coefficients, by substitution
        costs[j] = coefficient = costs[j] * (1 / triangle[j, j])
        for k in range(j):
            costs[k] -= triangle[k, j] * coefficient
    bound, most = triangle[free, free] ** 2, 0
    for j in range(free):
        costs[j] *= costs[j] * floors[columns[j]]
        bound += costs[j]
    slack = _TIE * bound
    for kept in range(1, room + 1):
        dearest, cost = 0, 0.0
        for j in range(free):
            if costs[j] > cost:
                dearest, cost = j, costs[j]
        bound, costs[dearest] = bound - cost, 0
        if bound - slack <= known[kept, -1]:
            most = kept
    return most


@kernel(error_model="numpy", forceinline=True)
def visit(stack: Stack, level: int, leaders: Leaders, rules: Rules, scratch: Floats) -> int:
    """Rank the leading subsets of a new node, and count its children. Return a measure of the work."""
    settled, length = stack.counts[level, SETTLED], stack.counts[level, LENGTH]
    triangle, columns, known = stack.triangles[level], stack.columns[level], leaders.rss
    free, (tolerance, floors) = length - settled, rules
    # Larger subsets are beaten already, which leaves most nodes room for only a few more columns.
    room = _largest_open(known, triangle[free, free] ** 2, settled + 1, stack.counts[level, LARGEST]) - settled
    work = free * free
    if room > 1 and len(floors):
        room = _room_by_floors(triangle, columns[settled:length], floors, known[settled:], room, scratch)
    if room == 1:
        _try_each_last(triangle, columns[:length], settled, leaders, tolerance)
        stack.counts[level, CHILDREN] = 0
        return work
    if room > 4 or (room == 4 and free >= 40):  # A smaller subtree does not repay it.
        _reorder(triangle, columns[settled:length], tolerance, scratch)
        work *= free // 4 + 1
    independent = 0
    while independent < free and abs(triangle[independent, independent]) > tolerance:
        independent += 1
    rss = 0.0
    for count in range(free, 0, -1):
        rss += triangle[count, free] ** 2
        if count <= min(independent, room) and rss * (1 - _TIE) <= known[settled + count, -1]:
            offer(leaders, columns[: settled + count], rss)
    stack.counts[level, CHILDREN] = min(free - 1, room, independent + 1)
    stack.counts[level, LARGEST] = min(settled + room, length - 1)
    return work


@kernel(inline="always")
def last_live_child(known: Floats, bound: float, settled: int, largest: int, children: int) -> int:
    """Return the last of a node's children that its bound does not rule out, or -1."""
    return min(children, _largest_open(known, bound, settled + 1, largest) - settled) - 1


@kernel(error_model="numpy")
def advance(stack: Stack, depth: int, leaders: Leaders, rules: Rules, budget: int) -> tuple[int, int, int]:
    """Search depth first until the stack is empty or `budget` is spent. Return the depth, the nodes and the work."""
    triangles, columns, counts, shares = stack
    known, scratch, nodes, work = leaders.rss, np.empty(triangles.shape[1]), 0, 0
    while depth > 0 and work < budget:
        top = depth - 1
        settled, length, largest = counts[top, SETTLED], counts[top, LENGTH], counts[top, LARGEST]
        free = length - settled
        dropped = last_live_child(known, triangles[top, free, free] ** 2, settled, largest, counts[top, CHILDREN])
        if dropped < 0:
            depth -= 1
            continue
        counts[top, CHILDREN] = dropped
        level = depth if dropped else top  # The last child takes its parent's place.
        width = free - dropped - 1
        _drop(triangles[top], free, dropped, triangles[level], scratch)
        work += width * width + 100
        nodes += 1
        if last_live_child(known, triangles[level, width, width] ** 2, settled + dropped, largest, 1) < 0:
            continue
        for i in range(length - 1):
            columns[level, i] = columns[top, i + (i >= settled + dropped)]
        counts[level, SETTLED], counts[level, LENGTH], counts[level, LARGEST] = settled + dropped, length - 1, largest
        if dropped:
            shares[level] = shares[top] * (_GROWTH - 1) / (_GROWTH ** (dropped + 1) - 1)
            shares[top] -= shares[level]
        work += visit(stack, level, leaders, rules, scratch)
        depth = level + 1
    return depth, nodes, work
