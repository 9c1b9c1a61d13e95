"""Follows the module index, and refreshes the modules of a project when they get a release."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterable

from godocent.base.budget import POLL_SECONDS, Budget
from godocent.base.errors import Cancelled, GodocentError
from godocent.base.model.packages import Release
from godocent.golang.modules import paths, semver
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project
from godocent.sources.feed import Feed

INTERVAL_SECONDS = 60.0
MAX_BACKOFF = 16  # In intervals.
# A proxy can take half an hour to list a version that the index has announced.
MAX_TRIES = 60

log = logging.getLogger(__name__)


class Watcher:
    def __init__(
        self,
        loader: Loader,
        remember: Callable[[Iterable[str]], object],
        on_release: Callable[[Release], object],
    ) -> None:
        self._loader = loader
        self._settings = loader.settings
        self._remember = remember
        self._on_release = on_release
        self._unlisted: dict[Release, int] = {}  # With the tries that are left.

    def run(self, project: Callable[[], Project], budget: Budget, interval: float) -> None:
        pause = interval
        while not budget.cancelled:
            try:
                more = self._poll(project(), budget)
                pause = 0 if more else interval
            except Cancelled:
                return
            except (GodocentError, OSError) as error:
                # One warning for an outage, however long it lasts.
                level = logging.DEBUG if pause > interval else logging.WARNING
                log.log(level, "the module index cannot be followed for now: %s", error)
                pause = min(2 * max(pause, interval), MAX_BACKOFF * interval)
            until = time.monotonic() + pause
            while not budget.cancelled and (left := until - time.monotonic()) > 0:
                time.sleep(min(left, 10 * POLL_SECONDS))

    def _poll(self, project: Project, budget: Budget) -> bool:
        build = self._loader.session(project, budget)
        feed = Feed(self._settings, self._loader.http, project.root)
        batch = feed.poll(budget)
        used = _used(project)
        for release in batch.releases:
            pinned = used.get(paths.split_major(release.module)[0])
            # The index also lists every commit that anyone has asked a proxy for.
            if pinned and (semver.is_pseudo(pinned) or not semver.is_pseudo(release.version)):
                build.refresh(release.module)
                if release not in self._unlisted:
                    self._on_release(release)
                self._unlisted[release] = 1 if semver.is_pseudo(release.version) else MAX_TRIES
        if batch.releases:
            self._remember(list(dict.fromkeys(release.module for release in batch.releases)))
        feed.commit(batch)
        if not batch.more:
            self._fetch_lists(build)
        return batch.more

    def _fetch_lists(self, build: Session) -> None:
        listed: set[tuple[str, str]] = set()
        for module in {release.module for release in self._unlisted}:
            try:
                build.refresh(module)
                versions = build.versions(module).versions
                listed.update((module, each.version) for each in versions)
            except GodocentError as error:
                log.debug("%s", error)
        self._unlisted = {
            release: tries - 1
            for release, tries in self._unlisted.items()
            if tries > 1 and (release.module, release.version) not in listed
        }


def _used(project: Project) -> dict[str, str]:
    """Return the required versions by module path, with no major version: /v2 is news of /v1."""
    nodes = [(module, required.version) for module, required in project.requirements.items()]
    nodes += [(to.path, to.version) for to in project.replacements.values() if to.version]
    return {paths.split_major(module)[0]: version for module, version in nodes}
