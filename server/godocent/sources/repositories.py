"""Modules that no proxy has, which the user's go command fetches from their repositories.

Only go knows the user's git credentials, `insteadOf`, GOAUTH, GOINSECURE and GOVCS. Each run gets
an empty module cache of its own, so one that is ended leaves no locked clone for the next.
"""

from __future__ import annotations

import os
import re
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import BinaryIO

import msgspec

from godocent.base import processes
from godocent.base.budget import Budget, Progress
from godocent.base.credentials import fit_to_show
from godocent.base.errors import GodocentError, NetworkError, NotFound, Timeout, Unavailable
from godocent.base.files import PARTIAL_SUFFIX, remove_folder, write_atomically
from godocent.base.go_command import NO_INSTALLS
from godocent.base.settings import Settings
from godocent.golang.modules import semver
from godocent.sources.git import INHERITED, QUIET
from godocent.sources.modcache import GoModuleCache, OwnModuleCache

FOLDER = "direct"
# Questions about one module that come this close together share a run, and so a connection.
GATHER_SECONDS = 0.05

_OVERRIDES = {
    "GO111MODULE": "on",
    "GOWORK": "off",
    "GOFLAGS": "-modcacherw",
    "GOPROXY": "direct",
    "GOSUMDB": "off",  # What it fetches is checked like any other download.
    "GCM_INTERACTIVE": "never",
    "SSH_ASKPASS_REQUIRE": "never",
}
_FAILED = re.compile(r"exit status \d|signal: |GOVCS|executable file not found| fetch: ")
_ABSENT = re.compile(
    r"unknown revision|no matching versions|invalid (pseudo-)?version|missing .*go\.mod"
    r"|: (404 Not Found|410 Gone)|no go-import meta tags|did not match import path"
    r"|(invalid|malformed) .*path"
)


class Unreachable(Unavailable, NetworkError):
    """The go command could not read the repository, so the module may well exist."""

    code, exit_status = NetworkError.code, NetworkError.exit_status


class _Error(msgspec.Struct, rename="pascal"):
    err: str


class _Module(msgspec.Struct, rename="pascal"):
    """What `go list -m -json` and `go mod download -json` print."""

    version: str = ""
    time: str | None = None
    versions: list[str] = []
    error: _Error | str = ""


_Described = dict[str, tuple[_Module, bytes | None]]  # By query, each with its go.mod.


class Repositories:
    """Answers a proxy's questions. Raises NotFound, Unreachable or Timeout."""

    def __init__(self, settings: Settings, cache: OwnModuleCache) -> None:
        self._settings = settings
        self._cache = cache
        self._lock = threading.Lock()
        self._gathering: dict[str, tuple[set[str], Future[_Described]]] = {}

    def read(self, module: str, name: str, budget: Budget) -> bytes:
        """Return "@v/list", "@latest", "@v/QUERY.info" or "@v/VERSION.mod"."""
        if name == "@v/list":
            with self._scratch(module) as folder:
                [found] = self._list(folder, ["-versions", "-retracted"], [module], budget)
            if found.error:
                raise self._failure(module, "latest", found)
            return "".join(f"{version}\n" for version in found.versions).encode()
        query, _, kind = name.removeprefix("@v/").rpartition(".")
        query = query or "latest"
        found, go_mod = self._describe(module, query, budget)
        if kind == "mod" and go_mod is not None and found.version == query:
            return go_mod
        if kind != "mod" and semver.is_canonical(found.version) and found.time:
            return msgspec.json.encode({"Version": found.version, "Time": found.time})
        raise self._failure(module, query, found)

    def copy_zip(self, module: str, version: str, sink: BinaryIO, budget: Budget) -> None:
        with self._scratch(module) as folder:
            command, seconds = ["mod", "download", "-json"], self._settings.download_timeout
            [found] = self._go(folder, command, [f"{module}@{version}"], seconds, budget)
            # The zip is there also when go finds the module too new for itself.
            path = _modules(folder).file(module, version, "zip")
            if not os.path.isfile(path):
                raise self._failure(module, version, found)
            sink.seek(0)
            sink.truncate()
            with open(path, "rb") as archive:
                shutil.copyfileobj(archive, sink)

    def _describe(self, module: str, query: str, budget: Budget) -> tuple[_Module, bytes | None]:
        with self._lock:
            is_first = module not in self._gathering
            queries, result = self._gathering.setdefault(module, (set(), Future()))
            queries.add(query)
        if is_first:
            time.sleep(GATHER_SECONDS)
            with self._lock:
                del self._gathering[module]
            try:
                result.set_result(self._describe_all(module, sorted(queries), budget))
            except BaseException as error:
                result.set_exception(error)
        return result.result()[query]

    def _describe_all(self, module: str, queries: list[str], budget: Budget) -> _Described:
        with self._scratch(module) as folder:
            found = self._list(folder, [], [f"{module}@{query}" for query in queries], budget)
            return {
                query: (each, _modules(folder).read(module, each.version, "mod"))
                for query, each in zip(queries, found, strict=True)
            }

    def _list(
        self, folder: str, flags: list[str], targets: list[str], budget: Budget
    ) -> list[_Module]:
        command = ["list", "-m", "-e", "-json", *flags]
        return self._go(folder, command, targets, self._settings.request_timeout, budget)

    def _go(
        self,
        folder: str,
        command: list[str],
        targets: Sequence[str],
        seconds: float,
        budget: Budget,
    ) -> list[_Module]:
        """Return what go says of each target."""
        program = self._settings.go.program or "go"
        inherited = self._settings.env.items()
        env = {name: value for name, value in inherited if not INHERITED.fullmatch(name)}
        env |= QUIET | NO_INSTALLS | _OVERRIDES
        env |= {"GOMODCACHE": _modules(folder).unpacked, "GOCACHE": os.path.join(folder, "build")}
        title = f"{targets[0]} from its repository"
        budget.report(Progress(title))
        try:
            done = processes.run(
                [program, *command, *targets], seconds, budget, env=env, folder=folder
            )
        except OSError as error:
            raise Unavailable(f"cannot run {program}: {error.strerror}", "Install Go.") from None
        except Timeout:
            hint = "Check the connection to the repository, or raise GODOCENT_REQUEST_TIMEOUT."
            raise Timeout(f"go did not fetch {targets[0]} in {seconds:g} s", hint) from None
        finally:
            budget.report(Progress(title, finished=True))
        with suppress(msgspec.MsgspecError, ValueError):
            printed = re.findall(rb"(?ms)^\{.*?^\}", done.output)
            if len(printed) == len(targets):
                return [msgspec.json.decode(each, type=_Module) for each in printed]
        complaint = done.complaint.strip() or "it gave no answer"
        return [_Module(error=f"{complaint} (exit status {done.status})")] * len(targets)

    def _failure(self, module: str, query: str, found: _Module) -> GodocentError:
        said = found.error.err if isinstance(found.error, _Error) else found.error
        what, settings = f"{module}@{query}", self._settings
        reason = fit_to_show(said.removeprefix(f"{what}: "), settings.env, settings.go)
        if not said or (_ABSENT.search(said) and not _FAILED.search(said)):
            return NotFound(reason or "no such version")
        return Unreachable(
            f"go cannot fetch {what}: {reason}",
            f"Run `go mod download {what}` in a terminal, where it can ask for a login.",
        )

    @contextmanager
    def _scratch(self, module: str) -> Iterator[str]:
        home = os.path.dirname(self._cache.writable(module).downloads)
        folder = os.path.join(home, FOLDER, os.urandom(6).hex() + PARTIAL_SUFFIX)
        try:
            # With a go.mod of its own, go finds no project above, wherever the cache lies.
            write_atomically(os.path.join(folder, "go.mod"), b"module scratch\n\ngo 1.16\n")
            yield folder
        except OSError as error:
            raise self._cache.unwritable(error) from None
        finally:
            remove_folder(folder)


def _modules(scratch: str) -> GoModuleCache:
    return GoModuleCache(os.path.join(scratch, "modules"))
