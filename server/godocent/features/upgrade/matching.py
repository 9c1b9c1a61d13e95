"""Whether two types are the same, within one build or across two. What is unknown matches."""

from __future__ import annotations

from godocent.base.model.declarations import is_exported
from godocent.features.upgrade.builds import Build
from godocent.features.upgrade.shapes import UNKNOWN, Literal, Name, Shape, name_of, past_aliases
from godocent.golang.types.packages import Symbol
from godocent.project.loader import is_internal

# Aliases can make a type endless.
MAX_DEPTH = 40


class Identity:
    """Go's rule for types of one build."""

    def same(self, one: Shape, other: Shape, depth: int = 0) -> bool:
        if depth > MAX_DEPTH:
            return True
        if isinstance(one, Name) and isinstance(other, Name) and self._is_settled(one, other):
            return self.all_same(one.args, other.args, depth)
        one, other = past_aliases(one), past_aliases(other)
        if one is UNKNOWN or other is UNKNOWN:
            return True
        if isinstance(one, Name):
            args = other.args if isinstance(other, Name) else ()
            return self._stands_for(one, other) and self.all_same(one.args, args, depth)
        if isinstance(other, Name) or one[:2] != other[:2]:
            return False
        return self.all_same(one.parts, other.parts, depth)

    def all_same(self, ones: tuple[Shape, ...], others: tuple[Shape, ...], depth: int = 0) -> bool:
        # All pairs are visited, since each may bring a hidden type to light.
        alike = [self.same(*pair, depth + 1) for pair in zip(ones, others, strict=False)]
        return len(ones) == len(others) and all(alike)

    def _is_settled(self, one: Name, other: Name) -> bool:
        """Tell whether two names mean the same, without looking them up."""
        return one[:2] == other[:2]

    def _stands_for(self, one: Name, other: Shape) -> bool:
        return isinstance(other, Name) and one[:2] == other[:2]


class Correspondence(Identity):
    """Matches the types of an old build with those that take their place in a new one."""

    def __init__(self, old: Build, new: Build) -> None:
        self.old = old
        self.new = new
        # Hidden types that were met, with their successors: callers can hold values of them.
        self.exposed: list[tuple[Symbol, Symbol]] = []
        self._successors: dict[tuple[str, str], tuple[object, ...]] = {}

    def new_path(self, old_path: str) -> str:
        """Return a package's path in the new build, which differs in a new major version."""
        folder = self.old.folder_of(old_path) if self.old.path != self.new.path else None
        return old_path if folder is None else self.new.path_of(folder)

    def old_path(self, new_path: str) -> str:
        folder = self.new.folder_of(new_path) if self.old.path != self.new.path else None
        return new_path if folder is None else self.old.path_of(folder)

    def is_hidden(self, symbol: Symbol) -> bool:
        """Tell whether a type of the old module is one that other modules cannot name."""
        return self.old.owns(symbol) and (
            not is_exported(symbol.decl.name) or is_internal(symbol.package.source.folder)
        )

    def adopt(self, old: Name, new: Shape) -> bool:
        """Let a hidden type go on under another name, unless it already has one."""
        return self._successors.setdefault(old[:2], new[:2]) == new[:2]

    def _is_settled(self, one: Name, other: Name) -> bool:
        return one[:2] == other[:2] and self.old.folder_of(one.package) is None

    def _stands_for(self, one: Name, other: Shape) -> bool:
        before = one.symbol
        after = other.symbol if isinstance(other, Name) else None
        if isinstance(other, Literal) and other.kind != "basic":
            return False
        if not (self._is_namesake(one, other) or (before and self._was_moved(one, before, other))):
            return False
        if before and after and self.is_hidden(before):
            self.exposed.append((before, after))
        return True

    def _is_namesake(self, one: Name, other: Shape) -> bool:
        # A new major version may go on using types of the old one.
        return other[:2] in ((self.new_path(one.package), one.name), one[:2])

    def _was_moved(self, one: Name, before: Symbol, other: Shape) -> bool:
        if self._successors.get(one[:2]) == other[:2]:
            return True
        home = self.new_path(one.package)
        package = self.new.at(home) if not before.package.origin.main else None
        heir = package.lookup(one.name) if package else None
        if heir and heir.decl.alias and past_aliases(name_of(heir))[:2] == other[:2]:
            return True
        is_renamed = isinstance(other, Name) and other.package == home and not is_exported(one.name)
        return is_renamed and self.old.owns(before) and self.adopt(one, other)
