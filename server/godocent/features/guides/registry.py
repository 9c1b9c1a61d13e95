"""The sources that are not modules: presets, and folders and repositories that the user added."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Iterable
from contextlib import suppress

from cachetools import TTLCache

from godocent.base.budget import Budget, Loads
from godocent.base.errors import GodocentError, InvalidInput, ParseError
from godocent.base.model.guides import GuideSource
from godocent.base.model.presets import PRESETS, Preset, presets_on
from godocent.base.settings import Settings, home_folder, redact
from godocent.features.guides.added import Added, AddedSources
from godocent.features.guides.files import EXTENSIONS, guide_files
from godocent.features.guides.licenses import license_of
from godocent.features.guides.source import Opened, repository_on_github
from godocent.sources.git_checkouts import Checkout, Checkouts, Remote
from godocent.sources.trees import DirTree

GIT_URL = re.compile(r"[A-Za-z][\w+.-]*://.+|[\w.-]+@[\w.-]+:.+|\w+::.*")
HEAD_SECONDS = 5  # How long a folder's commit is remembered, since asking costs a process.


class SourceRegistry:
    def __init__(self, settings: Settings, loads: Loads) -> None:
        folder = os.path.join(settings.cache_dir, "guides")
        self._env = settings.env
        self._added = AddedSources(os.path.join(folder, "sources"))
        self._checkouts = Checkouts(os.path.join(folder, "checkouts"), settings, loads)
        self._presets = {preset.name: preset for preset in presets_on((), settings.env)}
        self._heads: TTLCache[str, str | None] = TTLCache(64, HEAD_SECONDS)
        self._lock = threading.Lock()

    def __contains__(self, name: str) -> bool:
        return name in self._presets or name in self._added

    def names(self) -> list[str]:
        return [*self._presets, *self._added.names()]

    def enable(self, names: Iterable[str]) -> tuple[Preset, ...]:
        on = presets_on([*names, *self._presets], self._env)
        self._presets = {preset.name: preset for preset in on}
        return on

    def open(self, name: str, budget: Budget, refresh: bool = False) -> Opened:
        return self._open(name, self._definition(name), budget, refresh)

    def describe(self, name: str) -> GuideSource:
        """Say what a source is, fetching nothing."""
        added = self._definition(name)
        checkout = self._checkouts.kept(added.remote) if added.remote else None
        if added.remote and not checkout:
            return GuideSource(
                name=name,
                kind="git",
                location=_git_location(added.remote),
                license=PRESETS[name].license if name in PRESETS else None,
                notes=("It is fetched on first use.",),
            )
        return self._opened(name, added, checkout).source

    def add(
        self, name: str, location: str, ref: str | None, subfolder: str, site: str, budget: Budget
    ) -> Opened:
        self._added.check_free(name)
        if site and not re.fullmatch(r"https?://[^\s<>]+", site):
            raise InvalidInput(f"{site!r} is not an http(s) URL")
        subfolder = subfolder.replace("\\", "/").strip("/").removeprefix("./")
        subfolder = "" if subfolder == "." else subfolder
        if GIT_URL.fullmatch(location):
            ref = ref or "HEAD"
        else:
            location = self._absolute(location)
        if not ref:
            location, subfolder = os.path.normpath(os.path.join(location, subfolder)), ""
        added = Added(location=location, ref=ref, subfolder=subfolder, site=site.rstrip("/"))
        opened = self._open(name, added, budget, refresh=True)
        if not guide_files(opened.tree, module=False):
            raise InvalidInput(f"{opened.source.location} has no Markdown files")
        self._added.save(name, added)
        return opened

    def remove(self, name: str) -> None:
        remote = None
        with suppress(ParseError):
            remote = self._added.get(name).remote
        self._added.remove(name)
        with suppress(GodocentError):  # If in doubt, the checkout stays.
            if remote and all(self._definition(other).remote != remote for other in self.names()):
                self._checkouts.forget(remote)

    def _absolute(self, path: str) -> str:
        home = home_folder(self._env)
        return os.path.abspath(re.sub(r"^~(?=$|[/\\])", lambda _: home, path.strip()))

    def _definition(self, name: str) -> Added:
        preset = self._presets.get(name)
        if preset is None:
            return self._added.get(name)
        if configured := self._env.get(preset.variable, "").strip():
            folder = self._absolute(configured)
            if not _has_pages(folder):
                raise InvalidInput(
                    f"{preset.variable} is {configured!r}, which is not a folder of Markdown pages",
                    f"Point it at {preset.subfolder} in a checkout, or unset it.",
                )
            return Added(location=folder, subfolder=preset.subfolder, site=preset.site)
        for usual in preset.usual_folders:
            if _has_pages(folder := self._absolute(f"~/{usual}")):
                return Added(location=folder, subfolder=preset.subfolder, site=preset.site)
        return Added(
            location=preset.repository, ref=preset.ref, subfolder=preset.subfolder, site=preset.site
        )

    def _open(self, name: str, added: Added, budget: Budget, refresh: bool) -> Opened:
        fetch = self._checkouts.refresh if refresh else self._checkouts.current
        return self._opened(name, added, fetch(added.remote, budget) if added.remote else None)

    def _opened(self, name: str, added: Added, checkout: Checkout | None) -> Opened:
        stated = PRESETS[name].license if name in PRESETS else None
        remote = added.remote
        if remote is None or checkout is None:
            if not os.path.isdir(added.location):
                raise InvalidInput(f"{added.location} is not a folder")
            tree = DirTree(added.location)
            source = GuideSource(
                name=name,
                kind="folder",
                location=added.location,
                revision=self._head(added.location),
                license=stated or license_of(tree),
            )
            return Opened(source, tree, added.location, added.site, subfolder=added.subfolder)
        tree = DirTree(os.path.normpath(os.path.join(checkout.root, remote.subfolder)))
        source = GuideSource(
            name=name,
            kind="git",
            location=_git_location(remote),
            revision=checkout.commit,
            license=stated or license_of(tree) or license_of(DirTree(checkout.root)),
            notes=(f"The ref may have moved on: {checkout.stale}.",) if checkout.stale else (),
        )
        browse = repository_on_github(redact(remote.url), checkout.commit, remote.subfolder)
        home = self._checkouts.home(remote)
        return Opened(source, tree, home, added.site, browse, remote.subfolder)

    def _head(self, folder: str) -> str | None:
        with self._lock:
            with suppress(KeyError):
                return self._heads[folder]
            head = self._heads[folder] = self._checkouts.git.head(folder)
            return head


def _git_location(remote: Remote) -> str:
    return f"{redact(remote.url)} {remote.ref}:{remote.subfolder}".rstrip(":")


def _has_pages(folder: str) -> bool:
    tree = DirTree(folder)
    at_top = any(file.lower().endswith(EXTENSIONS) for file in tree.listing("").files)
    return at_top or bool(guide_files(tree, module=False))
