"""This module is the Python side of the functions that scripts/read_csv_and_rds.R defines."""

from rstep.printing.labels import row_names
from rstep.printing.layout import escaped
from rstep.vectors.conversion import to_vector
from rstep.vectors.values import Factor, Numbers, as_text
from tests_r_reference.harness.cases import ROOT


def kept(name):
    """Return the path of a stored data file."""
    return ROOT / "files" / name


class described:
    """This prints as a frame's row names, and each column's name, class, levels and values."""

    def __init__(self, frame):
        self.lines = ["rows " + "|".join(row_names(frame.index))]
        for name, column in frame.items():
            vector, kind, levels = to_vector(column, name), "character", ()
            if isinstance(vector, Factor):
                kind, levels = "ordered" if vector.ordered else "factor", vector.levels
            elif isinstance(vector, Numbers):
                kind = vector.kind.replace("double", "numeric") if len(column) else _empty_kind(column)
            values = ["<NA>" if word is None else escaped(word) for word in as_text(vector).values]
            self.lines.append(f"[{name}] {kind}({'|'.join(levels)}) {'|'.join(values)}")

    def __repr__(self):
        return "\n".join(self.lines)


def _empty_kind(column):
    return {"b": "logical", "i": "integer", "f": "numeric", "O": "character"}[column.dtype.kind]
