"""Submodels as choices among the columns of a few model matrices."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rstep.design.frame import ModelFrame
from rstep.design.matrix import Design, design_of
from rstep.formulas.algebra import Variable
from rstep.formulas.terms import Terms
from rstep.models.estimates import in_one_order
from rstep.models.submodels import Submodels
from rstep.numerics.arrays import Mask, Positions


class Group(NamedTuple):
    """Submodels in which each term is coded in one way."""

    rows: Positions  # Their positions among all submodels
    terms: Terms  # The terms that any of them has
    design: Design
    names: list[str]  # The names of its columns, as all submodels spell them
    chosen: Mask  # (rows, columns)


@dataclass(frozen=True)
class SubmodelColumns:
    """The submodels in groups that each share a design, listed under their offsets."""

    names: list[str]  # All coefficients, in the order that they have in any one submodel
    by_offsets: dict[tuple[Variable, ...], list[Group]]

    @classmethod
    def of(cls, submodels: Submodels, frame: ModelFrame) -> "SubmodelColumns":
        place = {part.key: i for i, part in enumerate(submodels.parts)}
        by_offsets, ordered = defaultdict(list), []
        for rows, terms in submodels.coded_alike(frame.is_factor):
            design = design_of(terms, frame)
            names, chosen = in_one_order(design.names, terms), np.ones((len(rows), design.width), dtype=bool)
            ordered.append(((0, 0, 0), names[: design.intercept]))
            for term, block, span in zip(terms.terms, design.blocks, design.spans, strict=True):
                chosen[:, span.start : span.stop] = submodels.present[rows, place[term.key], None]
                ordered.append(
                    ((len(term.key), place[term.key], -len(block.all_levels)), names[span.start : span.stop])
                )
            by_offsets[terms.offsets].append(Group(rows, terms, design, names, chosen))
        ordered.sort(key=lambda pair: pair[0])
        return cls(list(dict.fromkeys(name for _, names in ordered for name in names)), by_offsets)


def joint_design(groups: list[Group]) -> tuple[Design, list[list[int]]]:
    """Return one design with every block of the groups, and where each group finds its columns in it."""
    first = groups[0].design
    blocks = {(block.term.label, block.all_levels): block for group in groups for block in group.design.blocks}
    joint = Design(first.frame, list(blocks.values()), first.intercept)
    spans = dict(zip(blocks, joint.spans, strict=True))
    places = []
    for group in groups:
        own = [j for block in group.design.blocks for j in spans[block.term.label, block.all_levels]]
        places.append([0, *own] if first.intercept else own)
    return joint, places
