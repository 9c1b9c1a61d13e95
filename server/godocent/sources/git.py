"""Running the user's git: without prompts, hooks or unusual transports, and never for long."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from godocent.base.budget import Budget
from godocent.base.errors import (
    GodocentError,
    NetworkError,
    NotFound,
    StorageError,
    Unavailable,
)
from godocent.base.settings import redact

if TYPE_CHECKING:
    from godocent.base.processes import Finished

# These would point git at the repository of whoever started us, such as a hook.
INHERITED = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|PREFIX|ALTERNATE_\w+)"
)
QUIET = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1", "LC_ALL": "C"}
TRANSPORTS = "file:git:http:https:ssh"
OPTIONS = (f"core.hooksPath={os.devnull}", "core.fsmonitor=false", "maintenance.auto=false")
MISSING = re.compile(
    r"find remote ref|not our ref|not appear to be a git repo|repository .*not found"
)
DISK = re.compile(r"No space left|Read-only file system|quota exceeded|File too large")


class Git:
    def __init__(self, env: Mapping[str, str], seconds: float, offline: bool) -> None:
        self._env = {name: value for name, value in env.items() if not INHERITED.fullmatch(name)}
        self._env |= QUIET
        self._env.setdefault("GIT_ALLOW_PROTOCOL", TRANSPORTS)
        if offline:
            self._env["GIT_ALLOW_PROTOCOL"] = "file"
        self._seconds = seconds
        self._offline = offline

    def run(self, folder: str, *arguments: str) -> str:
        """Return what a command prints. Raises a typed error with git's own reason."""
        done = self.finish(folder, *arguments)
        if done.status:
            raise self.failure(arguments[0], done.complaint)
        return done.output.decode(errors="replace").strip()

    def finish(
        self, folder: str, *arguments: str, budget: Budget | None = None, data: bytes = b""
    ) -> Finished:
        """Run a command, whatever its exit status."""
        from godocent.base import processes

        options = [word for option in OPTIONS for word in ("-c", option)]
        command, what = ["git", "-C", folder, *options, *arguments], f"git {arguments[0]}"
        try:
            return processes.run(
                command, self._seconds, budget, env=self._env, data=data, what=what
            )
        except OSError as error:
            raise Unavailable(f"cannot run git: {error.strerror}", "Install git.") from None

    def head(self, folder: str) -> str | None:
        """Return the commit that a folder is checked out at, or None if git does not track it."""
        above = folder
        while not os.path.exists(os.path.join(above, ".git")):
            if above == (above := os.path.dirname(above)):
                return None
        with suppress(GodocentError):
            if self.run(folder, "ls-tree", "--name-only", "HEAD"):
                return self.run(folder, "rev-parse", "HEAD")
        return None

    def failure(self, command: str, complaint: str) -> GodocentError:
        lines = [line for line in complaint.splitlines() if line.startswith(("fatal:", "error:"))]
        reason = "".join(filter(str.isprintable, (lines or [complaint])[0]))[:300]
        cause = f"git {command} failed: {redact(reason)}"
        if self._offline and "not allowed" in complaint:
            return Unavailable("the repository is remote, and GODOCENT_OFFLINE is set")
        if MISSING.search(complaint):
            return NotFound(cause, "Check the URL and the ref.")
        return StorageError(cause) if DISK.search(complaint) else NetworkError(cause)
