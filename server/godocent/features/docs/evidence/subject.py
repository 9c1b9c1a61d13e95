"""The name that advice is about, and how a declaration becomes a replacement for it."""

from __future__ import annotations

import re
from typing import NamedTuple

from godocent.base.model.declarations import FuncOf, StructOf, is_exported
from godocent.base.model.history import Evidence, Replacement
from godocent.features.docs import lookup
from godocent.features.docs.bisection import shape_of
from godocent.features.docs.lookup import Found
from godocent.golang.types.packages import Package, Symbol

_QUALIFIER = re.compile(r"\w+\.|\(\)")
_WORD_START = re.compile(r"(?<=[a-z0-9_])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SHARED_FIELDS = 0.6


class Subject(NamedTuple):
    package: Package  # As the build has it.
    name: str  # "F", "T" or "T.M"; "" for the package.
    known: Symbol | None = None  # Its declaration, in this version or another.

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def last(self) -> str:
        return self.name.rpartition(".")[2]

    def beside(self, name: str) -> Found | None:
        """Find another member of the same type, or another name of the same package."""
        return lookup.here(self.package, f"{self.owner}.{name}" if self.owner else name)

    def replaced_by(
        self, found: Found, evidence: Evidence, reason: str, *, edit: bool = True
    ) -> Replacement:
        package, name = found.package, found.name
        is_here, text = package.path == self.package.path, ""
        if edit and self.name and (self.known is None or is_used_alike(self.known, found.symbol)):
            if not self.owner:
                text = "" if "." in name else name
            elif is_here and name.startswith(f"{self.owner}."):
                text = name.removeprefix(f"{self.owner}.")
        moves = bool(text) and not is_here
        # "version.New does not exist. Use version.New." would help nobody.
        is_namesake = not is_here and (package.name, name) == (self.package.name, self.name)
        return Replacement(
            symbol=f"{package.path}.{name}",
            short=f"{package.path if is_namesake else package.name}.{name}",
            reason=reason,
            evidence=evidence,
            text=text,
            import_path=package.path if moves else "",
            qualifier=package.name if moves else "",
        )


def other_package(path: str, evidence: Evidence, reason: str, *, edit: bool = True) -> Replacement:
    return Replacement(
        symbol=path, short=path, reason=reason, evidence=evidence, text=path if edit else ""
    )


def is_used_alike(old: Symbol, new: Symbol) -> bool:
    """Tell whether writing one name for the other leaves the code around it in shape."""
    return _usage(old) == _usage(new)


def is_same_declaration(old: Symbol, new: Symbol) -> bool:
    """Compare across versions and packages, where the types that they name may have moved too."""
    before, after = old.decl, new.decl
    if isinstance(before.type, StructOf) and isinstance(after.type, StructOf):
        one, other = (
            {field.name for field in each.fields if is_exported(field.name)}
            for each in (before.type, after.type)
        )
        return len(one & other) >= _SHARED_FIELDS * len(one) and bool(one) == bool(other)
    return _QUALIFIER.sub("", shape_of(old)) == _QUALIFIER.sub("", shape_of(new))


def words_of(name: str) -> list[str]:
    """Split "HTTPClientConfig" into parts that join to it again."""
    return _WORD_START.split(name)


def _usage(symbol: Symbol) -> object:
    decl = symbol.decl
    if decl.kind in ("func", "method") and isinstance(decl.type, FuncOf):
        return len(decl.type.params) - decl.type.variadic, len(decl.type.results)
    return decl.kind == "type"
