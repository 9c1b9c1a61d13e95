"""The module proxies that GOPROXY lists, asked in the go command's order."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from godocent import _moved_names
from godocent.base.budget import Budget
from godocent.base.errors import (
    GodocentError,
    InvalidInput,
    NetworkError,
    NotFound,
    Timeout,
    Unavailable,
)
from godocent.base.files import text_of
from godocent.base.settings import Settings, matches_prefix, redact
from godocent.golang.modules import paths
from godocent.sources.http import DEFAULT_LIMIT, Http, Offline, Reply, file_url_path
from godocent.sources.http_cache import ABSENT
from godocent.sources.modcache import OwnModuleCache

if TYPE_CHECKING:
    from godocent.sources.repositories import Repositories

LIST = "@v/list"

# A proxy also answers 404 when it could not reach the repository in time.
_PASSING = re.compile(r"(?i)timed out|i/o timeout|deadline exceeded|try again|temporar(il)?y ")
_NAMES_HOST = re.compile(r"[^/]*\w")  # Unlike "*" and "*.*/team".
_MAX_MAJOR = 1000


class Server(NamedTuple):
    url: str
    on_any_error: bool  # True before "|": go on to the next also after a failure.


def parse_list(setting: str) -> tuple[list[Server], str | None]:
    """Return the servers, and the word that ends the list: "off", "direct" or None."""
    servers: list[Server] = []
    for entry, separator in re.findall(r"([^,|]+)([,|]?)", setting):
        url = entry.strip()
        if url in ("off", "direct"):
            return servers, url
        if not url:
            continue
        if ":/" not in url and not os.path.isabs(url) and re.search("[.:/]", url):
            url = f"https://{url}"
        if not re.match(r"https?://[^/]|file://", url):
            raise InvalidInput(
                f"entry {len(servers) + 1} of GOPROXY ({redact(setting)}) is no proxy address",
                "Use https://host, file:///path, direct or off.",
            )
        servers.append(Server(url.rstrip("/"), separator == "|"))
    return servers, None


class Proxy:
    """`requires` tells whether a project needs a module, which go may then fetch directly."""

    def __init__(
        self,
        settings: Settings,
        http: Http,
        cache: OwnModuleCache | None = None,
        requires: Callable[[str], bool] = lambda module: False,
    ) -> None:
        self.requires = requires
        self._settings = settings
        self._http = http
        self._cache = cache or OwnModuleCache(settings.cache_dir)
        self._listed: set[str] = set()  # Required modules whose versions a proxy has listed.

    def bypasses(self, path: str) -> bool:
        return matches_prefix(self._settings.go.noproxy, path)

    def servers(self, module: str) -> list[Server]:
        return [] if self.bypasses(module) else parse_list(self._settings.go.proxy)[0]

    def refusal(self, module: str, version: str) -> GodocentError | None:
        """Return why nobody will be asked for a module, or None if somebody will. Does no I/O."""
        what = f"{module}@{version}"
        servers, end = parse_list(self._settings.go.proxy)
        if not paths.is_fetchable(module):
            return NotFound(f"{module} is not the path of a published module")
        if self.bypasses(module):
            cause = "it is private (GOPRIVATE or GONOPROXY), so no proxy is asked"
        elif not servers:
            cause = f"GOPROXY is {end or 'not set'}"
        elif self._settings.offline and not any(s.url.startswith("file:") for s in servers):
            return Offline(what)
        else:
            return None
        if self._is_direct(module):
            if (objection := self._objection(module)) is None:
                return None
            cause += f"; go is not run for it, as {objection}"
        hint = f"Run `go mod download {what}`"
        if not (servers or end):
            hint = "Install Go or set GOPROXY"
        elif end == "off" and not self._is_direct(module):
            hint += " with a proxy set"
        return Unavailable(f"{what} is not in the module cache, and {cause}", f"{hint}.")

    def get(self, module: str, name: str, budget: Budget, limit: int = DEFAULT_LIMIT) -> Reply:
        """Fetch a text such as "@v/list". The reply has status 200, or 404 if nobody has it.

        The body of a 404 is the reason for `absent`.
        """

        def request(url: str) -> Reply:
            reply = self._http.get(url, budget, limit=limit)
            if reply.status == 200 and reply.body.lstrip()[:1] == b"<":
                raise not_module_data(url)
            if reply.status == 200 and name == LIST and self.requires(module):
                self._listed.add(module)
            return reply

        def direct(repositories: Repositories) -> bytes:
            # Proxies deny most next major versions. That is no reason to visit every repository.
            if name == LIST and not self.requires(module):
                if any(self._is_listed(each, budget) for each in self._predecessors(module)):
                    raise NotFound("")
            elif name == "@latest" and self._is_listed(module, budget):
                raise NotFound("")
            return repositories.read(module, name, budget)

        return self.ask(module, name, request, direct)

    def ask(
        self,
        module: str,
        name: str,
        request: Callable[[str], Reply],
        direct: Callable[[Repositories], bytes] | None = None,
    ) -> Reply:
        """Call `request` with the file's URL on one proxy after the other, until one has it.

        Where Go would then turn to the repository, and godocent may, call `direct`.
        """
        failure: GodocentError | None = None
        reasons: dict[str, str] = {}
        for server in self.servers(module):
            url = f"{server.url}/{paths.escape(module)}/{paths.escape(name)}"
            try:
                reply = request(url)
                if reply.status == 200:
                    return reply
                if reply.status not in ABSENT:
                    raise self._http.refused(url, reply)
                if reason := self._http.reason(reply):
                    reasons["The proxy"] = reason
                if _PASSING.search(reason):
                    failure = failure or self._http.refused(url, reply)
                if url.startswith("file:") and not os.path.isdir(file_url_path(server.url)):
                    failure = failure or NetworkError(f"the proxy {server.url} is no folder")
            except (NetworkError, Timeout) as error:
                failure = failure or error
                if not server.on_any_error and not isinstance(error, Offline):
                    raise failure from None
        if direct and self._is_direct(module) and not self._objection(module):
            try:
                return Reply(200, direct(self._repositories), {})
            except (Unavailable, NetworkError, Timeout) as error:
                if self.servers(module):
                    error.hint = (
                        f"The module proxy does not have it. {_quoted(reasons)}{error.hint}"
                    )
                raise failure or error from None
            except NotFound as error:
                reasons["Go"] = error.cause
        if failure:
            raise failure
        return Reply(404, _quoted(reasons).encode(), {})

    def absent(self, module: str, version: str, reason: bytes = b"") -> NotFound:
        """Return the error for something that everybody denies having."""
        what = f"{module}@{version}"
        hint = f"{text_of(reason)}Check the path and the version."
        if self._is_direct(module) and self._objection(module):
            hint += f" If only its repository has it, run `go mod download {what}`."
        asked = "the module proxy has" if self.servers(module) else "go finds"
        return NotFound(f"{asked} no {what}", hint)

    @cached_property
    def _repositories(self) -> Repositories:
        from godocent.sources.repositories import Repositories

        return Repositories(self._settings, self._cache)

    def _is_direct(self, module: str) -> bool:
        """Tell whether Go would ask the repository for what no proxy has."""
        return self.bypasses(module) or parse_list(self._settings.go.proxy)[1] == "direct"

    def _objection(self, module: str) -> str | None:
        """Say why go is not run for a module. A path alone must never lead to a new host."""
        settings = self._settings
        if settings.offline:
            return "GODOCENT_OFFLINE is set"
        if not settings.direct:
            return "GODOCENT_DIRECT is off"
        if settings.go.program is None:
            return "it is not installed"
        globs = f"{settings.go.private},{settings.go.noproxy}".split(",")
        with_host = ",".join(glob for glob in globs if _NAMES_HOST.match(glob))
        if matches_prefix(with_host, module) or self.requires(module):
            return None
        return None if self._predecessors(module) else "the project does not require it"

    def _predecessors(self, module: str) -> list[str]:
        """Return the required modules of which this one is a later major version."""
        stem, major = paths.split_major(module)
        earlier = (paths.with_major(module, n) for n in range(min(major or 0, _MAX_MAJOR)))
        return list(filter(self.requires, (stem, *earlier))) if major else []

    def _is_listed(self, module: str, budget: Budget) -> bool:
        def request(url: str) -> Reply:
            return self._http.get(url, budget)

        return module in self._listed or self.ask(module, LIST, request).status == 200


def _quoted(reasons: dict[str, str]) -> str:
    return "".join(f'{who} says "{reason}". ' for who, reason in reasons.items() if reason)


def not_module_data(url: str) -> NetworkError:
    return NetworkError(
        f"{redact(url)} answered with something other than module data",
        "A login page may be in the way.",
    )


if not TYPE_CHECKING:
    __getattr__ = _moved_names(__name__)
