"""The module proxies that GOPROXY lists, asked in the go command's order."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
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

# A proxy also answers 404 when it could not reach the repository in time.
_PASSING = re.compile(r"(?i)timed out|timeout|deadline exceeded|try again|temporar")


class Denied(NotFound):
    """A proxy has no such thing, and the hint quotes its reason."""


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
    def __init__(self, settings: Settings, http: Http) -> None:
        self._settings = settings
        self._http = http

    def bypasses(self, path: str) -> bool:
        return matches_prefix(self._settings.go.noproxy, path)

    def refusal(self, module: str, version: str) -> GodocentError | None:
        """Return why no proxy will be asked for a module, or None if one will. Does no I/O."""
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
        hint = f"Run `go mod download {what}`"
        if not (servers or end):
            hint = "Install Go or set GOPROXY"
        elif end == "off" and not servers:
            hint += " with a proxy set"
        return Unavailable(f"{what} is not in the module cache, and {cause}", f"{hint}.")

    def get(self, module: str, name: str, budget: Budget, limit: int = DEFAULT_LIMIT) -> Reply:
        """Fetch a text such as "@v/list". The reply has status 200, or 404 if no proxy has it.

        The body of a 404 is the reason for `absent`.
        """

        def request(url: str) -> Reply:
            reply = self._http.get(url, budget, limit=limit)
            if reply.status == 200 and reply.body.lstrip()[:1] == b"<":
                raise not_module_data(url)
            return reply

        return self.ask(module, name, request)

    def ask(self, module: str, name: str, request: Callable[[str], Reply]) -> Reply:
        """Call `request` with the file's URL on one proxy after the other, until one has it."""
        failure: GodocentError | None = None
        reason = ""
        for server in parse_list(self._settings.go.proxy)[0]:
            url = f"{server.url}/{paths.escape(module)}/{paths.escape(name)}"
            try:
                reply = request(url)
                if reply.status == 200:
                    return reply
                if reply.status not in ABSENT:
                    raise self._http.refused(url, reply)
                reason = self._http.reason(reply) or reason
                if _PASSING.search(reason):
                    failure = failure or self._http.refused(url, reply)
                if url.startswith("file:") and not os.path.isdir(file_url_path(server.url)):
                    failure = failure or NetworkError(f"the proxy {server.url} is no folder")
            except (NetworkError, Timeout) as error:
                failure = failure or error
                if not server.on_any_error and not isinstance(error, Offline):
                    break
        if failure:
            raise failure
        return Reply(404, reason.encode(), {})

    def absent(self, module: str, version: str, reason: bytes = b"") -> NotFound:
        """Return the error for something that every proxy denies having."""
        what = f"{module}@{version}"
        hint = "Check the path and the version."
        if parse_list(self._settings.go.proxy)[1] == "direct":
            hint += f" If only its repository has it, run `go mod download {what}`."
        if reason:
            said = f'The proxy says "{text_of(reason)}".'
            return Denied(f"the module proxy has no {what}", f"{said} {hint}")
        return NotFound(f"the module proxy has no {what}", hint)


def not_module_data(url: str) -> NetworkError:
    return NetworkError(
        f"{redact(url)} answered with something other than module data",
        "A login page may be in the way.",
    )


if not TYPE_CHECKING:
    __getattr__ = _moved_names(__name__)
