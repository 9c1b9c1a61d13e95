"""When a name came, changed and went. `name` is "F", "T" or "T.M", or "" for the package."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.english import first_few
from godocent.base.errors import GodocentError
from godocent.base.model.history import Event, History
from godocent.base.model.origin import STD, ModuleSource, Origin, PackageSource
from godocent.features.docs import lookup
from godocent.features.docs.bisection import Bisection, State, Step, Versions, state_in
from godocent.features.docs.history import std_dates
from godocent.golang.modules import paths, releases, semver
from godocent.golang.types.packages import Package
from godocent.project.loader import Session

HINT_WAIT_SECONDS = 3.0
_NAMED_VERSIONS = 5
_ABSENT = State(False)
_exists = attrgetter("exists")


class OtherVersion(NamedTuple):
    label: str  # A version or, for another major version, "module@version".
    session: Session
    package: Package


class HintWait:
    """The one wait that all hints of an answer share. It starts when the first needs it.

    A download that outlasts it goes on, and serves the next answer.
    """

    def __init__(self, request: Budget, *, download: bool = True) -> None:
        self._request = request
        self._budget = None if download else request.disk_only()

    @property
    def budget(self) -> Budget:
        if self._budget is None:
            self._budget = self._request.within(HINT_WAIT_SECONDS)
        return self._budget


class Timeline:
    """The other versions of a build's modules, for one answer."""

    def __init__(self, session: Session, wait: HintWait) -> None:
        self._session = session
        self._wait = wait
        self._versions: dict[Origin, Versions] = {}
        self._majors: dict[Origin, tuple[Session, ModuleSource] | None] = {}
        self._searches: dict[tuple[Origin, str, str], Bisection] = {}

    def first_with(self, origin: Origin, path: str, name: str = "") -> Step | None:
        """For a name that `origin` lacks: `after` is the first later version known to have it."""
        if origin.module == STD and origin.version:
            minor = std_dates(self._session, path).added.get(name, 0)
            if minor > releases.minor(origin.version):
                return Step(f"go1.{minor - 1}", f"go1.{minor}", exact=True)
        search = self._search(origin, path, name)
        if search is None or (later := search.later_with()) is None:
            return None
        return next(search.steps(search.versions.own, later, _exists))

    def last_with(self, origin: Origin, path: str, name: str = "") -> OtherVersion | None:
        """For a name that `origin` lacks: the last earlier version that is known to have it."""
        search = None if origin.module == STD else self._search(origin, path, name)
        if search is None:
            return None
        earlier = search.earlier_with(download=False)
        if not earlier and (major := self._in_previous_major(origin, path, name)):
            return major
        if not (earlier := earlier or search.earlier_with()):
            return None
        step = [*search.steps(earlier, search.versions.own, _exists)][-1]
        return self.package_at(origin, path, step.before)

    def package_at(self, origin: Origin, path: str, version: str) -> OtherVersion | None:
        """Load a package of a version that a step names, if it can be had."""
        with suppress(GodocentError):
            if versions := self._versions.get(origin):
                return OtherVersion(version, *versions.package(path, version))
        return None

    def _in_previous_major(self, origin: Origin, path: str, name: str) -> OtherVersion | None:
        if origin not in self._majors:
            self._majors[origin] = self._previous_major(origin.module)
        if (previous := self._majors[origin]) is None:
            return None
        session, module = previous
        old, folder = module.origin, paths.folder_in(origin.module, path) or ""
        with suppress(GodocentError):
            package = session.load(PackageSource(paths.join(old.module, folder), module, folder))
            if lookup.find_exactly(session, package, name) if name else package.files:
                return OtherVersion(f"{old.module}@{old.version}", session, package)
        return None

    def _previous_major(self, module: str) -> tuple[Session, ModuleSource] | None:
        base, major = paths.split_major(module)
        if not major or major < 2:
            return None
        is_numbered = major > 2 or base.startswith("gopkg.in/")
        old = paths.with_major(module, major - 1) if is_numbered else base
        session = self._session.fresh(self._wait.budget)
        with suppress(GodocentError):
            return session, session.find_module(old, session.latest(old))
        with suppress(GodocentError):
            if version := semver.preferred(session.cached_versions(old)):
                return session, session.find_module(old, version, session.budget.disk_only())
        return None

    def _search(self, origin: Origin, path: str, name: str) -> Bisection | None:
        if not has_history(origin):
            return None
        if origin not in self._versions:
            self._versions[origin] = Versions(self._session, origin, self._wait.budget)
        if (key := (origin, path, name)) not in self._searches:
            self._searches[key] = Bisection(self._versions[origin], path, name, _ABSENT)
        return self._searches[key]


def has_history(origin: Origin) -> bool:
    """A folder has no versions, and those of a replaced module are not the replacement's."""
    is_forked = origin.replacement and origin.replacement.rpartition("@")[0] != origin.module
    return origin.version is not None and origin.source != "pkgsite" and not is_forked


def known_since(session: Session, package: Package, name: str = "") -> str:
    """Return the version that added a name, if that is certain from what is on disk.

    Gives "" too for a name that is as old as its module.
    """
    origin = package.origin
    if origin.module == STD:
        minor = std_dates(session, package.path).added.get(name)
        return f"go1.{minor}" if minor else ""
    if not has_history(origin):
        return ""
    versions = Versions(session, origin, session.budget.disk_only())
    if not versions.is_whole:
        return ""
    search = Bisection(versions, package.path, name, State(True))
    earlier = versions.all[: versions.all.index(versions.own) + 1]
    pairs = [pair for pair in pairwise(earlier) if all(map(search.is_at_hand, pair))]
    for before, after in reversed(pairs):
        if search.read(before) == _ABSENT:
            found = search.read(after)
            return after if found and found.exists and not semver.is_pseudo(after) else ""
    return ""


def history(
    session: Session, package: Package, name: str = "", *, download: bool = True
) -> History:
    """Trace a name through all versions, for as long as the session's budget lasts.

    The package need not have the name. If no version that was read has it, there are no events.
    """
    origin, symbol = package.origin, f"{package.path}.{name}" if name else package.path
    if origin.module == STD:
        return _in_std(session, package, name, symbol)
    if not has_history(origin):
        why = "Only its docs can be had" if origin.source == "pkgsite" else "It is no release"
        return History(symbol=symbol, origin=origin, notes=(f"{why}, so it has no history.",))
    versions = Versions(session, origin, session.budget if download else session.budget.disk_only())
    own, everything = versions.own, versions.all
    search = Bisection(versions, package.path, name, state_in(session, package, name))
    if not search[own].exists and not search.later_with():
        search.earlier_with()
    first = search.first_readable(everything) or own
    last = search.first_readable(everything[::-1]) or own
    # What is at hand costs no download, and shows changes that the two ends would hide.
    read = [each for each in everything if search.is_at_hand(each) and search.read(each)]
    steps = [step for pair in pairwise(read) for step in search.steps(*pair, _for_callers)]
    if search[first].exists:
        steps.insert(0, Step("", first, versions.is_whole and first == everything[0]))
    events = [event for step in steps for event in _events(search, step)]
    added = [step for step in steps if step.after in everything[: everything.index(own) + 1]]
    added = [step for step in added if not step.before or not search[step.before].exists]
    is_certain = search[own].exists and added[-1].exact
    gaps = [("", first), *((step.before, step.after) for step in steps), (last, "")]
    missing = tuple(dict.fromkeys(v for gap in gaps for v in _between(everything, *gap)))
    return History(
        symbol=symbol,
        origin=origin,
        since=added[-1].after if is_certain else None,
        events=tuple(events),
        complete=versions.is_whole and not missing,
        missing=missing,
        notes=tuple(_caveats(versions, missing)),
    )


def _for_callers(state: State) -> tuple[bool, str, bool]:
    return state.exists, state.shape, bool(state.notice)


def _events(search: Bisection, step: Step) -> Iterator[Event]:
    old, new = search[step.before] if step.before else _ABSENT, search[step.after]
    after = "" if step.exact else step.before
    if not new.exists:
        yield Event(step.after, "removed", after=after)
    elif not old.exists:
        yield Event(step.after, "added", new.declaration, after)
    elif old.shape != new.shape:
        yield Event(step.after, "changed", new.declaration, after)
    elif old.notice and not new.notice:
        yield Event(step.after, "changed", "It is no longer deprecated.", after)
    if new.notice and not old.notice:
        yield Event(step.after, "deprecated", new.notice, after)


def _between(versions: list[str], low: str, high: str) -> list[str]:
    return versions[versions.index(low) + 1 if low else 0 : versions.index(high) if high else None]


def _caveats(versions: Versions, missing: tuple[str, ...]) -> Iterator[str]:
    if not versions.is_whole:
        yield (
            f"The history is incomplete: the versions of {versions.module} could not be listed, "
            "so those that are not on disk are missing."
        )
    if missing:
        listed = first_few(missing, _NAMED_VERSIONS)
        errors = [versions.unread[each] for each in missing if each in versions.unread]
        cause = f" ({errors[0].cause.rstrip('.')})" if errors else ""
        yield f"The history is incomplete: {listed} could not be read{cause}."


def _in_std(session: Session, package: Package, name: str, symbol: str) -> History:
    origin, found = package.origin, lookup.find_exactly(session, package, name) if name else None
    dates = std_dates(session, package.path)
    if found and name not in dates.added:  # The API files list a promoted field where it is from.
        dates, listed = std_dates(session, found.symbol.package.path), found.symbol.name
    else:
        listed = name
    if listed not in dates.added:
        exists = found or (not name and package.files)
        note = "The history is unknown: the installed Go's api folder does not list it."
        return History(symbol=symbol, origin=origin, notes=(note,) if exists else ())
    state = state_in(session, package, name)
    events = [Event(_release(dates.added[listed]), "added", state.declaration)]
    notes = []
    if listed in dates.deprecated:
        events.append(Event(_release(dates.deprecated[listed]), "deprecated", state.notice))
    elif state.notice:
        notes.append("It is deprecated, but Go's api folder does not say since when.")
    return History(
        symbol=symbol,
        origin=origin,
        since=events[0].version if state.exists else None,
        events=tuple(events),
        complete=not notes,
        notes=tuple(notes),
    )


def _release(minor: int) -> str:
    return f"go1.{minor}" if minor else "go1"
