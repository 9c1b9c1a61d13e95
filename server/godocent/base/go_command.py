"""Asking `go env` what no file tells: the Go behind a version manager, and an old Go's defaults."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Generic, NamedTuple, TypeVar

import msgspec

from godocent.base.errors import Timeout
from godocent.base.files import write_atomically
from godocent.base.settings import is_goroot

T = TypeVar("T")

FOLDER = "go-env"  # In the cache: one answer a file, named by a digest of its inputs.
MAX_SECONDS = 5.0
RETRY_SECONDS = 60.0
# Neither Go nor the manager in front of it may install a release because we asked.
NO_INSTALLS = {
    "GOTOOLCHAIN": "local",
    "MISE_AUTO_INSTALL": "false",
    "MISE_NOT_FOUND_AUTO_INSTALL": "false",
    "PROTO_AUTO_INSTALL": "false",
}

_ASKED = (
    *("GOROOT", "GOPATH", "GOMODCACHE", "GOFLAGS"),
    *("GOPROXY", "GOSUMDB", "GOPRIVATE", "GONOPROXY", "GONOSUMDB"),
)
# What version managers read in a folder and in each one above it.
_SELECTING_FILES = (
    *(".tool-versions", ".go-version", ".prototools", "aqua.yaml"),
    *("mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml"),
    *("mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml"),
)
# Beside a manager's shims: its global choice, and the releases that it can choose from.
_MANAGER_FILES = ("version", "versions", "installs/go", "installs/golang")
_SHELL_STATE = ("_", "PWD", "OLDPWD", "SHLVL")
_MAX_INPUT_BYTES = 2**20


class Answer(NamedTuple):
    values: Mapping[str, str]
    failure: str = ""  # Not yet fit to be shown.


class GoCommand(Generic[T]):
    """Runs `go env` once for each state of its inputs. Safe to share between threads.

    `files` are inputs wherever it is run, and `interpret` turns an answer into what is kept.
    """

    def __init__(
        self,
        program: str,
        env: Mapping[str, str],
        files: Sequence[str],
        cache_dir: str,
        seconds: float,
        interpret: Callable[[Answer], T],
    ) -> None:
        self._program = program
        self._env = {name: env[name] for name in sorted(env) if name not in _SHELL_STATE}
        manager = os.path.dirname(os.path.dirname(program))
        self._files = [*files, *(os.path.join(manager, name) for name in _MANAGER_FILES)]
        self._folder = os.path.join(cache_dir, FOLDER)
        self._seconds = min(seconds, MAX_SECONDS)
        self._interpret = interpret
        self._lock = threading.Lock()
        self._known: dict[str, tuple[list[object], float, T]] = {}

    def ask(self, folder: str) -> T:
        inputs = list(self._inputs(folder))
        with self._lock:
            known = self._known.get(folder)
            if known is None or known[0] != inputs or time.monotonic() > known[1]:
                answer = self._remembered(folder, inputs)
                expiry = time.monotonic() + (RETRY_SECONDS if answer.failure else float("inf"))
                known = self._known[folder] = inputs, expiry, self._interpret(answer)
            return known[2]

    def _inputs(self, folder: str) -> Iterator[object]:
        with suppress(OSError):
            program = os.stat(self._program)
            yield self._program, program.st_mtime_ns, program.st_size
        yield from map(_content, self._files)
        for name in ("go.mod", "go.work"):  # Some managers follow these lines.
            yield re.findall(rb"(?m)^(?:go|toolchain)\s+\S+", _content(f"{folder}{os.sep}{name}"))
        while True:
            yield from (_content(f"{folder}{os.sep}{name}") for name in _SELECTING_FILES)
            if folder == (folder := os.path.dirname(folder)):
                return

    def _remembered(self, folder: str, inputs: list[object]) -> Answer:
        digest = sha256(ascii((folder, self._env, inputs)).encode()).hexdigest()
        path = os.path.join(self._folder, digest[:32])
        with suppress(msgspec.MsgspecError, ValueError):
            values = msgspec.json.decode(_content(path), type=dict[str, str])
            if is_goroot(values.get("GOROOT", "")):
                return Answer(values)
        answer = self._run(folder)
        has_login = any("@" in answer.values.get(name, "") for name in ("GOPROXY", "GOSUMDB"))
        if not (answer.failure or has_login):
            with suppress(OSError):
                write_atomically(path, msgspec.json.encode(answer.values), 0o600)
        return answer

    def _run(self, folder: str) -> Answer:
        from godocent.base import processes

        command, env = [self._program, "env", "-json", *_ASKED], self._env | NO_INSTALLS
        try:
            done = processes.run(command, self._seconds, env=env, folder=folder, what="it")
            if done.status:
                return Answer({}, done.complaint.strip() or f"it ended with status {done.status}")
            # A manager may greet before Go speaks.
            values = msgspec.json.decode(done.output[done.output.find(b"{") :], type=dict[str, str])
        except OSError as error:
            return Answer({}, error.strerror or "it cannot be run")
        except Timeout as error:
            return Answer({}, error.cause)
        except (msgspec.MsgspecError, ValueError):
            return Answer({}, "it printed no settings")
        if not is_goroot(values.get("GOROOT", "")):
            return Answer({}, "its GOROOT holds no Go installation")
        return Answer({name: values[name] for name in _ASKED if values.get(name)})


def _content(path: str) -> bytes:
    """Return a file's bytes, a folder's names, or nothing."""
    if os.access(path, os.F_OK):
        with suppress(OSError):
            if os.path.isdir(path):
                return os.fsencode("/".join(sorted(os.listdir(path))))
            if os.path.isfile(path):
                with open(path, "rb") as file:
                    return file.read(_MAX_INPUT_BYTES)
    return b""
