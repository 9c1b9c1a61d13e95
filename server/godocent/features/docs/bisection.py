"""Finds where a name differs between a module's versions, reading as few of them as it can."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import msgspec

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, NetworkError, Timeout, Unavailable
from godocent.base.model import declarations as written
from godocent.base.model.origin import STD, Origin, PackageSource
from godocent.features.docs import lookup
from godocent.features.docs.declarations import one_line
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.modules import paths, releases, semver
from godocent.golang.syntax.comments import deprecation
from godocent.golang.types.packages import File, Package, Symbol, likely_names
from godocent.project.loader import Session

MAX_OUTAGES = 2
KEPT_SESSIONS = 3
# Where to look for a name that may be in any version, as shares of the way from the nearest to the
# farthest. They are the same for every name, so that all the typos of a module cost five downloads.
_SOUNDINGS = (0.5, 1.0, 0.25, 0.75, 0.0)
_OUTAGES = (NetworkError, Timeout, Unavailable)


class State(msgspec.Struct, frozen=True, array_like=True):
    """What one version says of a name."""

    exists: bool
    shape: str = ""  # Differs if callers may have to change.
    declaration: str = ""
    notice: str = ""


class Step(NamedTuple):
    """Two versions that differ, with none between them that can be read."""

    before: str
    after: str
    exact: bool  # False if there may be versions between them.


class Versions:
    """The versions of one module, for one answer. Downloads stop when `wait` ends."""

    def __init__(self, session: Session, origin: Origin, wait: Budget) -> None:
        assert origin.version
        self.session = session
        self.module = origin.module
        self.own = origin.version
        self._sessions: dict[str, Session] = {}
        self.unread: dict[str, GodocentError] = {}
        self._wait = wait.disk_only() if self.module == STD else wait  # A Go release is too large.
        self._outages = 0
        self._releases = None if self.module == STD else self._listed()
        self.is_whole = self._releases is not None

    @cached_property
    def on_disk(self) -> set[str]:
        return set(self.session.cached_versions(self.module))

    @cached_property
    def all(self) -> list[str]:
        listed = self._releases
        order: Callable[[str], tuple[object, ...]]
        order = releases.key if self.module == STD else semver.key
        known = {*(self.on_disk if listed is None else listed), self.own}
        if listed is None and self.module != STD:
            known = {each for each in known if each == self.own or not semver.is_pseudo(each)}
        return sorted(known, key=order)

    def package(self, path: str, version: str) -> tuple[Session, Package]:
        """Load a package of another version, in a session of its own. It may have no files."""
        session = self._sessions.pop(version, None) or self.session.fresh()
        session.resume(self._wait)
        self._sessions = dict([*self._sessions.items(), (version, session)][-KEPT_SESSIONS:])
        folder = path if self.module == STD else paths.folder_in(self.module, path) or ""
        module = session.find_module(self.module, version)
        self.on_disk.add(version)
        return session, session.load(PackageSource(path, module, folder))

    def failed(self, version: str, error: GodocentError) -> None:
        self.unread[version] = error
        self._outages += isinstance(error, _OUTAGES)
        if self._outages >= MAX_OUTAGES or self._wait.remaining() == 0:
            self._wait = self._wait.disk_only()

    @property
    def may_download(self) -> bool:
        return not self._wait.is_disk_only

    def _listed(self) -> list[str] | None:
        """Return the releases that are not retracted; prereleases, where there is no release."""
        key = f"releases {self.module}"
        kept = self.session.recall(key, "", list[str])
        with suppress(GodocentError):
            published = self.session.published(self.module, self._wait)
            if not published.stale:
                top = max(semver.key(self.own), semver.key(published.latest or self.own))
                usable = (each.version for each in published.versions if each.retracted is None)
                fresh = [each for each in usable if semver.key(each) <= top]
                if fresh != kept:
                    self.session.remember(key, "", kept := fresh)
        if kept is None:
            return None
        stable = [each for each in kept if semver.is_release(each)]
        if stable and semver.is_release(self.own):
            return stable
        # Before a module's first release, and in the run-up to a pinned prerelease, they count.
        line = semver.key(self.own)[:3]
        return [v for v in kept if not stable or v in stable or semver.key(v)[:3] == line]


class Bisection:
    """Follows one name, or with none a package. What each version says is kept for good.

    A change that was undone between two versions that were read goes unseen.
    """

    def __init__(self, versions: Versions, path: str, name: str, own: State) -> None:
        self.versions = versions
        self._path = path
        self._name = name
        session = versions.session
        self._key = f"states {versions.module} {path} {name}"
        self._stamp = f"{session.context.goos} {session.context.goarch}"
        self._kept = session.recall(self._key, self._stamp, dict[str, State]) or {}
        self._states = {**self._kept, versions.own: own}

    def __getitem__(self, version: str) -> State:
        return self._states[version]

    def is_at_hand(self, version: str) -> bool:
        return version in self._states or version in self.versions.on_disk

    def read(self, version: str) -> State | None:
        """Return None if the version cannot be had."""
        versions = self.versions
        if version not in self._states and version not in versions.unread:
            versions.session.budget.check()
            try:
                session, package = versions.package(self._path, version)
                state = state_in(session, package, self._name)
                if not state.exists:  # It may be promoted from a module that is out of reach.
                    for error in session.missing.values():
                        if isinstance(error, _OUTAGES):
                            raise error
            except GodocentError as error:
                versions.failed(version, error)
                return None
            self._states[version] = state
            self._kept = {**self._kept, version: state}
            versions.session.remember(self._key, self._stamp, self._kept)
        return self._states.get(version)

    def first_readable(self, candidates: list[str]) -> str | None:
        return next((each for each in candidates if self._is_readable(each)), None)

    def later_with(self) -> str | None:
        """Return some later version that has the name: one at hand, else the latest."""
        later = self.versions.all[self.versions.all.index(self.versions.own) + 1 :]
        if found := self._having(self._at_hand(later)):
            return found
        latest = self.first_readable(later[: -MAX_OUTAGES - 2 : -1])
        return latest if latest and self[latest].exists else None

    def earlier_with(self, *, download: bool = True) -> str | None:
        """Return some earlier version that has the name. A short-lived name may be missed."""
        earlier = self.versions.all[: self.versions.all.index(self.versions.own)][::-1]
        found = self._having(self._at_hand(earlier))
        return found or (self._having(_soundings(earlier)) if download else None)

    def _at_hand(self, versions: list[str]) -> list[str]:
        """A disk may hold a hundred versions, which are too many to read for a typo."""
        unread = [v for v in versions if v not in self._states and v in self.versions.on_disk]
        return [*(each for each in versions if each in self._states), *_soundings(unread)]

    def steps(self, low: str, high: str, aspect: Callable[[State], object]) -> Iterator[Step]:
        """Yield where an aspect changes between two versions that were read, oldest first."""
        if aspect(self[low]) == aspect(self[high]):
            return
        everything = self.versions.all
        between = everything[everything.index(low) + 1 : everything.index(high)]
        centre = (len(between) - 1) / 2
        distance = {version: abs(index - centre) for index, version in enumerate(between)}
        # One at hand narrows the search for nothing, wherever it lies.
        best = sorted(between, key=lambda each: (not self.is_at_hand(each), distance[each]))
        if middle := self.first_readable(best):
            yield from self.steps(low, middle, aspect)
            yield from self.steps(middle, high, aspect)
        else:
            yield Step(low, high, exact=self.versions.is_whole and not between)

    def _is_readable(self, version: str) -> bool:
        may_read = self.versions.may_download or self.is_at_hand(version)
        return may_read and self.read(version) is not None

    def _having(self, candidates: list[str]) -> str | None:
        return next((v for v in candidates if self._is_readable(v) and self[v].exists), None)


def _soundings(versions: list[str]) -> list[str]:
    if len(versions) <= len(_SOUNDINGS):
        return versions
    return [versions[round(share * (len(versions) - 1))] for share in _SOUNDINGS]


def state_in(session: Session, package: Package, name: str) -> State:
    if not name:
        return State(bool(package.files), notice=deprecation(package.doc))
    if (found := lookup.find_exactly(session, package, name)) is None:
        return State(False)
    symbol = found.symbol
    return State(True, shape_of(symbol), one_line(symbol), deprecation_of(symbol))


def shape_of(symbol: Symbol) -> str:
    """Write a declaration without its name, parameter names, value and a struct's fields."""
    decl, file = symbol.decl, symbol.file
    numbered = {each.name: f"${index}" for index, each in enumerate(decl.type_params)}
    own = decl.receiver.type_params if decl.receiver else ()
    numbered |= {name: f"${index}" for index, name in enumerate(own)}
    parts = [decl.kind, "=" * decl.alias, _shape(decl.type_params, file, numbered)]
    return " ".join([*parts, _shape(decl.type, file, numbered)])


def _shape(part: object, file: File, numbered: dict[str, str]) -> str:
    def inner(*parts: object) -> str:
        return f"({','.join(_shape(each, file, numbered) for each in parts)})"

    match part:
        case written.TypeName(name, "", ()):
            return numbered.get(name) or {"byte": "uint8", "rune": "int32"}.get(name, name)
        case written.TypeName(name, qualifier, args):
            paths_named = (s.path for s in file.header.imports if s.alias == qualifier != "")
            return f"{likely_names(next(paths_named, qualifier))[0]}.{name}{inner(*args)}"
        case written.InterfaceOf((), ()):
            return "any"
        case written.InterfaceOf(methods, embeds):
            offered = (f"{m.name}{inner(m.type)}" for m in methods if written.is_exported(m.name))
            return f"interface{sorted([*offered, *map(inner, embeds)])}"
        case written.StructOf():
            return "struct"  # Each field has a history of its own.
        case written.Param(_, of):
            return _shape(of, file, numbered)
        case msgspec.Struct():
            return type(part).__name__ + inner(*msgspec.structs.astuple(part))
        case tuple():
            return inner(*part)
    return str(part)
