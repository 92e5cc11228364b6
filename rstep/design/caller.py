"""The variables that a formula may name besides the data's columns: the caller's, or those given as `env=`."""

import inspect
import linecache
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

from rstep.errors import DataError, RStepError, quoted, user_frame
from rstep.language.names import python_name

Env = Mapping[str, Any] | None
GIVEN = "env"  # The place of variables that were handed over

_OUT_OF_REACH = object()
_RUNNERS = ("concurrent.", "threading", "multiprocessing", "joblib", "asyncio", "dask", "distributed")
_LIBRARIES = ("numpy", "scipy", "pandas", "polars", "patsy", "formulaic", "sklearn", "statsmodels", "sympy", "rstep")


class Namespace(NamedTuple):
    place: str  # This tells one function or module from another.
    variables: Mapping[str, Any]

    def spelling(self, name: str) -> str:
        """Return the spelling to look a name up by.

        One that Python cannot write, as d9.12 or class, is d9_12 or class_.
        """
        return name if name in self.variables else python_name(name)


class Caller(Mapping[str, Any]):
    """The caller's variables, from namespaces with the innermost first. Builtins are not among them."""

    def __init__(self, *namespaces: Namespace, given: Env = None) -> None:
        self._namespaces, self.given = namespaces, given

    def _holder(self, name: str) -> Namespace | None:
        return next(
            (namespace for namespace in self._namespaces if namespace.spelling(name) in namespace.variables), None
        )

    def __contains__(self, name: object) -> bool:
        holder = self._holder(str(name))
        return holder is not None and holder.variables[holder.spelling(str(name))] is not _OUT_OF_REACH

    def __getitem__(self, name: str) -> Any:
        if (holder := self._holder(name)) is None:
            raise KeyError(name)
        if (value := holder.variables[holder.spelling(name)]) is _OUT_OF_REACH:
            raise DataError(
                f"{quoted([name])} may belong to an enclosing function that has returned or runs in another thread, "
                f"and Python keeps no link to a name within a string: hand it over, as in env=dict({name}={name})"
            )
        return value

    def __iter__(self) -> Iterator[str]:
        names = dict.fromkeys(name for namespace in self._namespaces for name in list(namespace.variables))
        return (name for name in names if isinstance(name, str) and name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def place_of(self, name: str) -> str | None:
        holder = self._holder(name)
        return holder and holder.place

    def at(self, place: str | None) -> "Caller":
        """Return only the variables of one function or module, which those of an inner one may hide."""
        return Caller(*(namespace for namespace in self._namespaces if namespace.place == place))

    def name_of(self, value: object) -> str | None:
        """Return the name of a variable that holds this very value. Names such as a shell's _ and _12 do not count."""
        for namespace in self._namespaces:
            for name, other in dict(namespace.variables).items():
                if other is value and not name.startswith("_"):
                    return name
        return None

    def instances_of(self, kind: type) -> list[Any]:
        values = (value for namespace in self._namespaces for value in list(namespace.variables.values()))
        return [value for value in values if isinstance(value, kind)]

    def behind(self, variables: Env) -> "Caller":
        """Return a caller with these variables in front, unless the user has just handed over others."""
        if variables is None or self.given is not None:
            return self
        return Caller(Namespace(GIVEN, variables), *self._namespaces)

    def before(self, variables: Mapping[str, Any]) -> "Caller":
        """Return a caller that falls back on these variables."""
        return Caller(*self._namespaces, Namespace(GIVEN, variables), given=self.given)


def caller_of(env: Env) -> Caller:
    """Return the variables of `env`, or else those at the place where the user called rstep."""
    if isinstance(env, Caller):
        return env
    if env is None:
        return Caller(*_namespaces(user_frame()[0]))
    if not (isinstance(env, Mapping) and all(isinstance(name, str) for name in env)):
        raise RStepError(f"'env' must be a dict from names to values, such as locals(), not a {type(env).__name__}")
    return Caller(Namespace(GIVEN, env), given=env)


def is_library_function(name: str, function: object) -> bool:
    """Tell whether a function is what a known library calls `name`, as math.log is. Such a one does not hide R's."""
    home = str(getattr(function, "__module__", None))
    modules = ["numpy", "scipy.special"]  # A ufunc may not know its module.
    if home.partition(".")[0] in (*_LIBRARIES, *sys.stdlib_module_names):
        modules.append(home)
    return any(
        vars(sys.modules[module]).get(python_name(name)) is function for module in modules if module in sys.modules
    )


def _namespaces(frame: FrameType) -> Iterator[Namespace]:
    """Yield the namespaces that a formula in this frame can see, the innermost first.

    Python closes over only the names that it sees in code, so a formula's are sought in the enclosing frames.
    """
    module, code = str(frame.f_globals.get("__name__")), frame.f_code
    if module.startswith(_RUNNERS):  # As in pool.submit(lm, ...), where no line of the user's is on the stack
        yield _doubted(vars(sys.modules["__main__"]))
        return
    if frame.f_locals is not frame.f_globals:
        yield Namespace(module if code.co_name == "<module>" else f"{module}.{code.co_qualname}", dict(frame.f_locals))
    inner: FrameType | None = frame
    while "<locals>" in code.co_qualname or ">." in code.co_qualname:
        outer = inner and _maker(inner)
        if (enclosing := outer.f_code if outer else _enclosing_code(code, frame.f_globals)) is None:
            yield _doubted(frame.f_globals)
            break
        if enclosing.co_flags & inspect.CO_OPTIMIZED:  # A class's body encloses nothing.
            lost = dict.fromkeys(enclosing.co_varnames + enclosing.co_cellvars, _OUT_OF_REACH)
            yield Namespace(f"{module}.{enclosing.co_qualname}", dict(outer.f_locals) if outer else lost)
        inner, code = outer, enclosing
    if code.co_name != "<module>" and (top := inner and _maker(inner)) and top.f_locals is not top.f_globals:
        yield Namespace(module, dict(top.f_locals))  # Code that exec runs with variables of its own
    yield Namespace(module, frame.f_globals)


def _doubted(variables: Mapping[str, Any]) -> Namespace:
    """Return a namespace in which the user's names are out of reach, as an unseen function may hide them."""
    doubtful = (n for n, v in list(variables.items()) if not (isinstance(v, ModuleType) or is_library_function(n, v)))
    return Namespace("", dict.fromkeys(doubtful, _OUT_OF_REACH))


def _maker(frame: FrameType) -> FrameType | None:
    """Return the frame on the stack in which this frame's function was defined."""
    code, outer = frame.f_code, frame.f_back
    while outer and not any(constant is code for constant in outer.f_code.co_consts):
        outer = outer.f_back
    if outer is None:
        return None
    # Another call of the same function made it, if it came in as an argument or closes over other values.
    theirs, own = outer.f_locals, frame.f_locals
    arguments = outer.f_code.co_varnames[: outer.f_code.co_argcount + outer.f_code.co_kwonlyargcount]
    functions = (theirs[name] for name in arguments if name in theirs and inspect.isfunction(theirs[name]))
    was_passed = any(function.__code__ is code for function in functions)
    is_foreign = any(theirs[name] is not own[name] for name in code.co_freevars if name in theirs and name in own)
    return None if was_passed or is_foreign else outer


def _enclosing_code(code: CodeType, module_variables: dict[str, Any]) -> CodeType | None:
    """Return the code in which this code is written: from the top-level function of its name, or from the source."""
    first, *members = code.co_qualname.partition(".<locals>")[0].split(".")
    top = module_variables.get(first)
    for member in members:
        top = inspect.getattr_static(top, member, None)
    if inspect.isfunction(top := inspect.unwrap(top)) and (found := _parent(top.__code__, code)):  # type: ignore[arg-type]
        return found
    try:
        source = "".join(linecache.getlines(code.co_filename, module_variables))
        return _parent(compile(source, code.co_filename, "exec"), code)  # Only read for its names, never run
    except SyntaxError:
        return None


def _parent(root: CodeType, code: CodeType) -> CodeType | None:
    for child in filter(inspect.iscode, root.co_consts):
        if (child.co_qualname, child.co_firstlineno) == (code.co_qualname, code.co_firstlineno):
            return root
        if found := _parent(child, code):
            return found
    return None
