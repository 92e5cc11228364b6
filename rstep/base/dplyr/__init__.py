"""dplyr's verbs. An expression is a value, or a function of the frame or group."""

from typing import Any

from rstep.base import registry


def __getattr__(name: str) -> Any:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(f"module 'rstep.base.dplyr' has no attribute {name!r}")
    globals()[name] = value = registry.exported("dplyr", name, {})
    return value


def __dir__() -> list[str]:
    return __getattr__("__all__")
