"""Go documentation for the exact version that a project builds with."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # Importing `typing` would slow down every start.
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec

    from godocent.base.budget import Budget
    from godocent.base.errors import Cancelled, GodocentError
    from godocent.base.settings import Settings
    from godocent.library import Library

__version__ = "0.1.0"
__all__ = ["Budget", "Cancelled", "GodocentError", "Library", "Settings"]


class _MovedModules:
    """The last finder to be asked, so the table of moved names is read only when one is used."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return __import__("godocent.moved").moved.spec(name) if name[:9] == "godocent." else None


def _moved_names(module: str) -> Callable[[str], object]:
    """Return the `__getattr__` of a module that has kept its path but lost a name."""

    def look_up(name: str) -> object:
        if name.startswith("_") or name == "moved":
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return __import__("godocent.moved").moved.attribute(module, name)

    return look_up


sys.meta_path.append(_MovedModules)
if not TYPE_CHECKING:
    __getattr__ = _moved_names(__name__)
