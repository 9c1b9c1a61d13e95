"""What differs between two versions of a module, and where that touches a project."""

from __future__ import annotations

from typing import Literal

import msgspec

from godocent.base.model.history import Replacement
from godocent.base.model.origin import Origin
from godocent.base.model.verdicts import Outcome

ChangeKind = Literal["added", "removed", "changed", "deprecated", "doc"]


class Change(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    package: str  # Its path in the old version, unless only the new one has the symbol.
    name: str  # "F", "T" or "T.M"; empty for the package itself.
    kind: ChangeKind
    breaking: bool = False
    detail: str = ""  # Why it counts, where the declarations do not show it; or the whole notice.
    before: str = ""  # The declaration or, for a change of the docs, the comment.
    after: str = ""
    declared_as: str = ""  # For a promoted or aliased member: the symbol that declares it.
    promoted_to: tuple[str, ...] = ()  # Other types that get the same change by embedding.
    # The old names through which code meets the change. A member goes by its defined type.
    reached_as: tuple[str, ...] = ()

    @property
    def symbol(self) -> str:
        return f"{self.package}.{self.name}" if self.name else self.package


class TypePlace(msgspec.Struct, frozen=True, array_like=True):
    package: str
    name: str


class ApiChanges(msgspec.Struct, frozen=True, kw_only=True):
    """The outcome of comparing two versions. It knows nothing of the project's own code."""

    changes: tuple[Change, ...] = ()
    interfaces: tuple[TypePlace, ...] = ()  # Those that ask more, or else, of a type than before.
    reshaped: tuple[str, ...] = ()  # Structs that a literal without keys must fill differently.
    lost_methods: bool = False  # True if a type's method is gone, or is another.
    lost_equality: tuple[str, ...] = ()  # Types that == no longer takes.


class Site(msgspec.Struct, frozen=True, kw_only=True):
    file: str  # Absolute.
    line: int  # From 1.
    code: str


class Impact(Site, frozen=True, kw_only=True):
    """A line of the project that a change reaches. `breaking` means that it stops compiling."""

    symbol: str
    kind: ChangeKind
    breaking: bool
    detail: str = ""
    cause: str = ""  # The changed member, if `symbol` is its type.
    message: str = ""  # The error, if the line stops compiling.
    replacements: tuple[Replacement, ...] = ()
    only_on: str = ""  # The platform or tags that build the file, if the project's do not.


class ChangelogEntry(msgspec.Struct, frozen=True):
    version: str
    file: str  # Its name within the module.
    text: str  # As written, with its heading.


class Preview(msgspec.Struct, frozen=True, kw_only=True):
    old: Origin
    new: Origin
    root: str  # The project's folder.
    outcome: Outcome = Outcome(verdict="unknown", reason="The build was not checked.")
    impact: tuple[Impact, ...] = ()  # Breaking ones first.
    unresolved: tuple[Site, ...] = ()  # They have a changed name, on a value of unknown type.
    changes: tuple[Change, ...] = ()  # Those that the project meets, then breaking ones.
    affected: frozenset[str] = frozenset()  # The symbols of the changes that the project meets.
    guide: str = ""  # The new version's upgrade guide, as a file that can be opened.
    go_line: tuple[str, str] | None = None  # If it is raised: the old one, maybe "", and the new.
    changelog: tuple[ChangelogEntry, ...] = ()
    notes: tuple[str, ...] = ()
