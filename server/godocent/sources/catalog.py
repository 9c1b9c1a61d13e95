"""Which versions a module has, and which one "latest", "v1.2" or a commit stands for."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NetworkError, NotFound, Pending, Timeout
from godocent.base.files import text_of
from godocent.base.settings import Settings, redact
from godocent.golang.modules import gomod, paths, semver
from godocent.golang.modules.selection import Node
from godocent.golang.modules.sums import Sums
from godocent.sources.downloads import Downloads, parse_info
from godocent.sources.http import Reply
from godocent.sources.http_cache import HttpCache, StoredReply
from godocent.sources.proxy import LIST, not_module_data

LATEST = "latest"

_GROUP = "proxy"


class Published(NamedTuple):
    versions: tuple[str, ...]  # Newest first; never empty.
    stale: bool  # True if they come from an old list, or from the copies on this machine.


class Choice(NamedTuple):
    version: str | None  # None if no version fits.
    published: Published
    notices: gomod.GoMod  # The newest go.mod, which holds retractions and the deprecation.


def normalize(version: str) -> str:
    """Turn what a person gives as a module version into a query. Raises InvalidInput."""
    text = version.strip().removeprefix("@")
    if text.lower() == LATEST:
        return LATEST
    numbered = re.sub(r"^[vV]?(?=[0-9])", "v", text)
    if semver.is_valid(numbered) and not re.fullmatch(r"[0-9]{7,}", text):
        return numbered if text.count(".") < 2 else semver.canonical(numbered) or numbered
    is_revision = re.fullmatch(r"\w[\w.+-]{0,99}", text, re.ASCII) and ".." not in text
    if not is_revision or re.match(r"(v|go)[0-9]+\.|v$", numbered):
        raise InvalidInput(
            f"{version[:100]!r} is not a module version",
            "Give one such as v1.2.3, v1.2, a commit, or latest.",
        )
    return text


@lru_cache(maxsize=64)
def parse_go_mod(data: bytes) -> gomod.GoMod:
    return gomod.parse(data, dependency=True)


@lru_cache(maxsize=16)
def _parse_list(module: str, body: bytes) -> tuple[str, ...]:
    return tuple(semver.newest_first(v for v in _listed(module, body) if not semver.is_pseudo(v)))


def _listed(module: str, body: bytes) -> dict[str, str]:
    """Return the versions of a list, each with its time if the line or the version tells it."""
    lines = filter(None, map(str.split, text_of(body).splitlines()))
    return {
        version: rest[0] if rest else semver.pseudo_time(version) or ""
        for version, *rest in lines
        if semver.is_canonical(version) and paths.fits(module, version)
    }


class Catalog:
    def __init__(self, settings: Settings, downloads: Downloads, replies: HttpCache) -> None:
        self._settings = settings
        self._downloads = downloads
        self._proxy = downloads.proxy
        self._replies = replies

    def published(self, module: str, budget: Budget) -> Published:
        """List a module's versions. One with no tag has the pseudo-version of its last commit."""
        try:
            reply = self._ask(module, LIST, LATEST, budget)
            if versions := _parse_list(module, reply.body):
                return Published(versions, reply.stale)
            if reply.status != 200:
                raise self._proxy.absent(module, LATEST, reply.body)
            try:
                return Published((self._revision(module, LATEST, budget),), reply.stale)
            except NotFound:  # A static mirror has no @latest, and lists commits instead.
                if not (commits := _listed(module, reply.body)):
                    raise
                return Published((max(commits, key=commits.__getitem__),), reply.stale)
        except (NotFound, NetworkError, Timeout) as error:
            here = self._downloads.versions(module)
            if not here or isinstance(error, Pending):
                raise
            return Published(tuple(here), stale=True)

    def exists(self, module: str, budget: Budget) -> bool:
        """Like `published`, but spare a repository the clone that finds its last commit."""
        if self._proxy.servers(module):
            return bool(self.published(module, budget))
        return bool(self._ask(module, LIST, LATEST, budget).body.strip())

    def choose(
        self, module: str, query: str, sums: Sums, excluded: Collection[Node], budget: Budget
    ) -> Choice:
        """Pick the best version for "latest", or for a prefix such as "v1.2"."""
        published = self.published(module, budget)
        candidates = list(published.versions)
        notices = gomod.GoMod()
        try:
            compatible = [v for v in candidates if not v.endswith(semver.INCOMPATIBLE)]
            if query == LATEST and 0 < len(compatible) < len(candidates):
                data = self._downloads.go_mod(module, compatible[0], sums, budget)
                if data != f"module {module}\n".encode():  # What a proxy makes up for none.
                    candidates = compatible
            newest = semver.preferred(candidates) or candidates[0]
            notices = parse_go_mod(self._downloads.go_mod(module, newest, sums, budget))
        except (NotFound, NetworkError, Timeout) as error:
            if isinstance(error, Pending):
                raise
            published = published._replace(stale=True)

        def allowed(version: str) -> bool:
            return (module, version) not in excluded and notices.retraction(version) is None

        if query != LATEST:
            candidates = [version for version in candidates if version.startswith(f"{query}.")]
        best = semver.preferred(filter(allowed, candidates))
        if best is None and query == LATEST:
            with suppress(NotFound):
                best = next(filter(allowed, [self._revision(module, LATEST, budget)]), None)
        return Choice(best, published, notices)

    def resolve(
        self, module: str, query: str, sums: Sums, excluded: Collection[Node], budget: Budget
    ) -> tuple[str, bool]:
        """Return the version that a normalized query means, and whether that may be out of date."""
        if semver.is_canonical(query):
            if paths.fits(module, query):
                return query, False
            if paths.split_major(module)[1] is None:
                return query + semver.INCOMPATIBLE, False
            raise NotFound(f"{module} cannot have the version {query}", "Check the major version.")
        if query != LATEST and not (semver.is_valid(query) and query.startswith("v")):
            return self._revision(module, query, budget), False
        choice = self.choose(module, query, sums, excluded, budget)
        if choice.version is None:
            known = ", ".join(choice.published.versions[:5])
            raise NotFound(
                f"{module} has no version for {query} that is neither retracted nor excluded",
                f"Name one, such as {known}.",
            )
        return choice.version, choice.published.stale

    def refresh(self, module: str) -> None:
        for name in (LIST, "@latest"):
            self._replies.expire(f"{module}/{name}", _GROUP)

    def _revision(self, module: str, query: str, budget: Budget) -> str:
        if re.fullmatch(r"[0-9a-f]{7,40}", query):
            for version in filter(semver.is_pseudo, self._downloads.versions(module)):
                commit = version.removesuffix(semver.INCOMPATIBLE).rpartition("-")[2]
                if commit.startswith(query[:12]):
                    return version
        reply = self._ask(
            module, "@latest" if query == LATEST else f"@v/{query}.info", query, budget
        )
        if reply.status != 200:
            raise self._proxy.absent(module, query, reply.body)
        if (info := parse_info(reply.body)) is None:
            raise not_module_data(f"the proxy, asked about {module}@{query},")
        return info.version

    def _ask(self, module: str, name: str, query: str, budget: Budget) -> StoredReply:
        # Replies are filed by module, not by URL, so they outlive a change of GOPROXY.
        key = f"{module}/{name}"
        if refusal := self._proxy.refusal(module, query):
            old = self._replies.stored(key, _GROUP)
            if old is None or old.status != 200:
                raise refusal
            return old._replace(stale=True)
        if name != LIST:
            return self._get(module, name, query, budget)
        # One denial must not hide, for minutes, the versions of a module that is known to exist.
        old = self._replies.stored(key, _GROUP)
        was_listed = old is not None and old.status == 200
        if old and not was_listed and self._is_known(module):
            self._replies.expire(key, _GROUP)
        return self._get(module, name, query, budget, keep_denial=not was_listed)

    def _is_known(self, module: str) -> bool:
        return self._proxy.requires(module) or bool(self._downloads.versions(module))

    def _get(
        self, module: str, name: str, query: str, budget: Budget, keep_denial: bool = True
    ) -> StoredReply:
        def request(inner: Budget) -> Reply:
            reply = self._proxy.get(module, name, inner)
            if reply.status != 200 and not keep_denial:
                raise self._proxy.absent(module, query, reply.body)
            return reply

        return self._replies.get(
            f"{module}/{name}",
            budget,
            ttl=self._settings.lookup_ttl,
            group=_GROUP,
            what=f"{module}@{query}",
            via=(redact(self._settings.go.proxy), request),
        )
