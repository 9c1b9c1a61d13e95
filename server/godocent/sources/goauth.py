"""The headers that GOAUTH gives a request: from netrc, git's credentials or a command."""

from __future__ import annotations

import re
import threading
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress

from godocent.base.credentials import netrc_entries
from godocent.base.errors import Timeout
from godocent.base.files import text_of
from godocent.base.settings import Settings, quoted_words
from godocent.sources.git import QUIET

Headers = dict[str, str]


class GoAuth:
    """Only for https. As in Go, a method that fails gives nothing, and earlier methods win."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._methods = [method.strip() for method in settings.go.auth.split(";")]
        self._given: dict[str, dict[str, Headers]] = {}  # By method, then by prefix.

    def headers(self, url: str) -> Headers:
        """Return those of the longest prefix of the URL that has any."""
        known: dict[str, Headers] = {}
        with self._lock:
            for method in self._methods:
                if method == "netrc" or method not in self._given:  # The file may be edited.
                    self._given[method] = self._ask(method)
                known = self._given[method] | known
        elements = _address(url).split("/")
        prefixes = ["/".join(elements[:count]) for count in range(len(elements), 0, -1)]
        prefixes.append(re.sub(r":\d+$", "", elements[0]))  # As git and curl match.
        return next(filter(None, map(known.get, prefixes)), {})

    def renew(self, url: str, status: int, headers: Mapping[str, str]) -> None:
        """Show the commands a refusal: a token may have expired."""
        lines = [f"HTTP/1.1 {status}", *(f"{name}: {value}" for name, value in headers.items())]
        with self._lock:
            for method in self._methods:
                fresh = self._ask(method, url, "\n".join([*lines, "\n"]))
                self._given[method] = self._given.get(method, {}) | fresh

    def secrets(self) -> list[str]:
        given = [each for by_prefix in [*self._given.values()] for each in by_prefix.values()]
        return [value.rpartition(" ")[2] for each in given for value in each.values()]

    def _ask(self, method: str, url: str = "", refusal: str = "") -> dict[str, Headers]:
        found: dict[str, Headers] = {}
        with suppress(OSError, ValueError, Timeout):
            for prefix, headers in self._credentials(method, url, refusal):
                found.setdefault(_address(prefix), headers)
        return found

    def _credentials(self, method: str, url: str, refusal: str) -> Iterator[tuple[str, Headers]]:
        name, _, folder = method.partition(" ")
        if name == "netrc":
            for machine, login in netrc_entries(self._settings.go):
                yield machine, basic(*login)
        elif name == "git":
            if url:
                text = self._run(["git", "credential", "fill"], f"url={url}\n", folder.strip())
                said = dict(re.findall(r"(?m)^(\w+)=(.*)$", text))
                if "password" in said:
                    prefix = f"{said.get('host', '')}/{said.get('path', '')}"
                    yield (
                        prefix,
                        basic(said.get("username", "").encode(), said["password"].encode()),
                    )
        elif name not in ("", "off"):
            text = self._run(quoted_words(method) + ([url] if url else []), refusal)
            for urls, lines in re.findall(r"((?:https://.*\n)+)\n((?:.+\n)*)\n", text):
                headers = dict(re.findall(r"(?m)^([\w-]+): *([ -~]*)$", lines))
                yield from ((prefix, headers) for prefix in urls.split())

    def _run(self, command: list[str], data: str, folder: str | None = None) -> str:
        from godocent.base import processes

        env = {**self._settings.env, **QUIET, "GCM_INTERACTIVE": "never"}
        seconds = self._settings.request_timeout
        done = processes.run(command, seconds, env=env, folder=folder, data=data.encode())
        return "" if done.status else text_of(done.output).replace("\r\n", "\n")


def _address(url: str) -> str:
    return url.removeprefix("https://").removesuffix("/")


def basic(user: bytes, password: bytes) -> Headers:
    return {"Authorization": f"Basic {b64encode(b'%s:%s' % (user, password)).decode()}"}
