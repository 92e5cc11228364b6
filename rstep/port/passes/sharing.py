"""Which variables' arrays a value may share. Only an array that nothing else sees can be changed in place."""

from rstep.port import python as py

# These make an array of their own. Any other call, subscript or attribute may give a view.
_COPYING = ("copy", "astype", "isna", "isin", "mean", "sum", "argsort", "mask")


def variables_seen(value: py.Expr) -> set[str]:
    """Return the Python names of the variables whose arrays the value may hold or be a view of."""
    found, waiting = set(), [value]
    while waiting:
        node = waiting.pop()
        if node.kind.is_scalar or node.kind.source or _is_new(node):  # A fit keeps copies.
            continue
        if isinstance(node, py.Name):
            found.add(node.name)
        waiting += (part for part in node.parts() if isinstance(part, py.Expr))
    return found


def _is_new(node: py.Expr) -> bool:
    match node:
        case py.Operation(_, operator):
            return operator not in ("and", "or")
        case py.Prefix() | py.Call(py.Imported("np" | "builtins", _) | py.Imported("rstep", "model_matrix")):
            return True
        case py.Call(py.Attribute(_, method)):
            return method in _COPYING
        case py.Subscript(owner, index):  # NumPy copies what a mask or positions pick.
            return owner.kind.held == "ndarray" and not isinstance(index, py.Slice)
    return False


def owns_cells(value: py.Expr) -> bool:
    """Return whether the value's arrays are new, and may be written to. Those that pandas hands out may not."""
    if _is_new(value):
        return True
    is_made = isinstance(value, py.Checked) or (isinstance(value, py.Call) and isinstance(value.function, py.Imported))
    return is_made and not variables_seen(value)
