"""The Python that a port is made of: its tree, its names, its printer, and the script and the notebook."""

from rstep.port.python.expressions import (
    EMPTY, NONE, Attribute, Call, Conditional, Dict, Expr, Formatted, Imported, Keyword, Lambda, List, Literal, Name,
    Operation, Prefix, Slice, Starred, Subscript, Tuple, Value, Walrus, as_expr, builtin, call, column, method,
    operation, plainly, string, whole_number,
)  # fmt: skip
from rstep.port.python.statements import (
    Assign, Block, Comment, Def, Delete, Evaluate, For, Global, If, Jump, Quoted, Return, Stmt, Try, While,
)  # fmt: skip

__all__ = [
    "EMPTY", "NONE", "Assign", "Attribute", "Block", "Call", "Comment", "Conditional", "Def", "Delete", "Dict",
    "Evaluate", "Expr", "For", "Formatted", "Global", "If", "Imported", "Jump", "Keyword", "Lambda", "List", "Literal",
    "Name", "Operation", "Prefix", "Quoted", "Return", "Slice", "Starred", "Stmt", "Subscript", "Try", "Tuple", "Value",
    "Walrus", "While", "as_expr", "builtin", "call", "column", "method", "operation", "plainly", "string",
    "whole_number",
]  # fmt: skip
