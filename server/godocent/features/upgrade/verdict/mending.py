"""The smallest further upgrades with which the dependencies compile again."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Mapping
from contextlib import suppress

from godocent.base.errors import Cancelled, GodocentError, Pending
from godocent.features.upgrade.verdict.trial import Trial
from godocent.golang.modules import semver
from godocent.project.loader import Session

MAX_FURTHER_MODULES = 6
MAX_IMPORTERS = 3
Attempt = Callable[[Mapping[str, str]], Trial]


def later_versions(session: Session, module: str, version: str) -> list[str]:
    """List what an upgrade may choose, oldest first: releases, or else the latest."""
    listed = session.published(module)
    excluded = session.project.excluded
    usable = {
        each.version
        for each in listed.versions
        if each.retracted is None
        and semver.is_release(each.version)
        and (module, each.version) not in excluded
    }
    ceiling = semver.key(listed.latest or "")
    usable |= {listed.latest or ""}
    later = (each for each in usable if semver.key(version) < semver.key(each) <= ceiling)
    return sorted(later, key=semver.key)


def mended(session: Session, attempt: Attempt, wanted: Mapping[str, str]) -> dict[str, str] | None:
    """Return `wanted` and further versions, or None if none that can be had will do."""
    chosen = dict(wanted)
    for _ in range(MAX_FURTHER_MODULES + 1):
        trial = attempt(chosen)
        broken = [each.module for each in trial.outcome.faults if not each.own]
        if not broken:
            return _without_needless(attempt, wanted, chosen) if trial.outcome.was_checked else None
        importers = sorted(trial.importers - set(broken))[:MAX_IMPORTERS]
        # The module that is imported by the others goes last: they may raise it far enough.
        victims = sorted(set(broken), key=lambda each: (each not in trial.importers, each))
        for module in (each for each in [*victims, *importers] if each not in wanted):
            victim = module if module in broken else broken[0]
            if version := _lowest(session, attempt, chosen, module, victim):
                chosen[module] = version
                break
        else:
            return None
    return None


def _lowest(
    session: Session, attempt: Attempt, chosen: dict[str, str], module: str, victim: str
) -> str | None:
    """Find the first version of a module with which `victim` compiles and nothing chosen moves."""
    build, versions = attempt(chosen).build, []
    with suppress(GodocentError):
        versions = later_versions(session, module, build.versions[module]) if build else []
    if session.budget.cancelled:
        raise Cancelled
    if session.budget.remaining() == 0:
        raise Pending(f"the versions of {module}")

    def is_late_enough(version: str) -> bool:
        """True also of one that is too late, such as one that needs a newer Go."""
        return all(f.module != victim for f in attempt({**chosen, module: version}).outcome.faults)

    at = bisect_left(versions, True, key=is_late_enough)
    for version in versions[at : at + 2]:
        if is_late_enough(version) and attempt({**chosen, module: version}).outcome.was_checked:
            return version
    return None


def _without_needless(
    attempt: Attempt, wanted: Mapping[str, str], chosen: dict[str, str]
) -> dict[str, str]:
    for module in [each for each in chosen if each not in wanted][:-1]:
        fewer = {each: version for each, version in chosen.items() if each != module}
        outcome = attempt(fewer).outcome
        if outcome.was_checked and not outcome.broken_packages:
            chosen = fewer
    return chosen
