"""Shallow, sparse checkouts of the Markdown in git repositories, kept for offline use.

Each repository, ref and subfolder has a folder. It holds `state.json`, and the files of a commit
in a folder named after it, which appears whole or not at all.
"""

from __future__ import annotations

import hashlib
import os
import re
import time
from contextlib import suppress
from typing import NamedTuple

import msgspec

from godocent.base.budget import Budget, Loads, Progress
from godocent.base.errors import GodocentError, InvalidInput, NotFound, Pending, StorageError
from godocent.base.files import PARTIAL_SUFFIX, remove_folder, write_atomically
from godocent.base.settings import Settings, redact
from godocent.sources.git import Git

FRESH_SECONDS = 24 * 3600
RETRY_SECONDS = 600
SERVER_WAIT_SECONDS = 2.0
COMMAND_WAIT_SECONDS = 15.0  # Longer, since the refresh ends with the process.
ABANDONED_SECONDS = 3600
TIMEOUTS_PER_COMMAND = 4  # A fetch is several requests, and may be long.
COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
REF = re.compile(r"\w[\w./+@-]*")
PAGE_PATTERNS = ("*.[mM][dD]", "*.[mM][dD][xX]", "*.markdown")
LICENSE_PATTERNS = ("[lL][iI][cC][eE][nN][cCsS][eE]*", "COPYING*")


class Remote(NamedTuple):
    url: str
    ref: str = "HEAD"
    subfolder: str = ""

    def check(self) -> None:
        """Refuse what git could take for an option, a command or a path out of the checkout."""
        if self.url.startswith("-") or re.match(r"\w+::", self.url) or not self.url.isprintable():
            raise InvalidInput(f"{redact(self.url)!r} is not a git URL")
        if not REF.fullmatch(self.ref):
            raise InvalidInput(f"{self.ref!r} is not a branch, a tag or a full commit hash")
        parts = self.subfolder.split("/") if self.subfolder else []
        if {"", ".", ".."} & set(parts) or re.search(r"[\\:\x00-\x1f]", self.subfolder):
            raise InvalidInput(f"{self.subfolder!r} is not a folder inside a repository")


class Checkout(NamedTuple):
    root: str  # Of the repository.
    commit: str
    stale: str = ""  # Why the ref could not be looked up again when that was due.


class _State(msgspec.Struct, frozen=True):
    commit: str
    due: float  # When to look the ref up again.
    stale: str = ""


class Checkouts:
    def __init__(self, folder: str, settings: Settings, loads: Loads) -> None:
        self._folder = folder
        self._loads = loads
        self._offline = settings.offline
        seconds = settings.request_timeout * TIMEOUTS_PER_COMMAND
        self.git = Git(settings.env, seconds, settings.offline)

    def home(self, remote: Remote) -> str:
        digest = hashlib.sha256("\0".join(remote).encode(errors="replace")).hexdigest()
        return os.path.join(self._folder, digest[:24])

    def current(self, remote: Remote, budget: Budget) -> Checkout:
        """Return the kept checkout. One that is due is refreshed first, if that is quick."""
        state = self._state(remote)
        if state is None:
            return self.refresh(remote, budget)
        if time.time() >= state.due and not self._offline and not COMMIT.fullmatch(remote.ref):
            left = budget.remaining()
            wait = COMMAND_WAIT_SECONDS if left is None else min(left, SERVER_WAIT_SECONDS)
            try:
                return self.refresh(remote, budget.within(wait))
            except GodocentError as error:
                slow = isinstance(error, Pending)
                state = _State(state.commit, 0, "the refresh is slow" if slow else error.cause)
                self._postpone(remote, state)
        return self._checkout(remote, state)

    def kept(self, remote: Remote) -> Checkout | None:
        state = self._state(remote)
        return self._checkout(remote, state) if state else None

    def refresh(self, remote: Remote, budget: Budget) -> Checkout:
        """Resolve the ref now. On failure, the checkout from before stays."""
        remote.check()
        what = redact(remote.url)
        return self._loads.run(("git", remote), what, lambda own: self._load(remote, own), budget)

    def forget(self, remote: Remote) -> None:
        remove_folder(self.home(remote))

    def _checkout(self, remote: Remote, state: _State) -> Checkout:
        return Checkout(os.path.join(self.home(remote), state.commit), state.commit, state.stale)

    def _state(self, remote: Remote) -> _State | None:
        home = self.home(remote)
        with suppress(OSError, msgspec.DecodeError), open(f"{home}/state.json", "rb") as file:
            state = msgspec.json.decode(file.read(), type=_State)
            if COMMIT.fullmatch(state.commit) and os.path.isdir(f"{home}/{state.commit}"):
                return state
        return None

    def _save(self, remote: Remote, state: _State) -> None:
        write_atomically(f"{self.home(remote)}/state.json", msgspec.json.encode(state))

    def _postpone(self, remote: Remote, state: _State) -> None:
        now = self._state(remote)
        if now and now.due <= time.time():  # Unless the refresh has just ended.
            with suppress(OSError):
                self._save(remote, _State(now.commit, time.time() + RETRY_SECONDS, state.stale))

    def _load(self, remote: Remote, budget: Budget) -> Checkout:
        home, before = self.home(remote), self._state(remote)
        scratch = os.path.join(home, os.urandom(6).hex() + PARTIAL_SUFFIX)
        title = f"Fetching {redact(remote.url)}"
        budget.report(Progress(title))
        try:
            os.makedirs(scratch)
            state = _State(self._fetch(remote, scratch), time.time() + FRESH_SECONDS)
            self._save(remote, state)
            # A reader may still be in the commit from before.
            _sweep(home, {"state.json", state.commit, before.commit if before else ""})
        except OSError as error:
            cause = f"cannot keep a checkout in {home}: {error.strerror}"
            raise StorageError(cause, "Free space or set GODOCENT_CACHE_DIR.") from None
        finally:
            remove_folder(scratch)
            with suppress(OSError):
                os.rmdir(home)  # Only if the first fetch failed and left it empty.
            budget.report(Progress(title, finished=True))
        return self._checkout(remote, state)

    def _fetch(self, remote: Remote, scratch: str) -> str:
        def git(*arguments: str) -> str:
            return self.git.run(scratch, *arguments)

        git("init", "--quiet", "--template=")
        git("remote", "add", "--", "origin", remote.url)
        git("fetch", "-q", "--depth=1", "--filter=blob:none", "--no-tags", "origin", remote.ref)
        commit = git("rev-parse", "FETCH_HEAD^{commit}")
        final = os.path.join(os.path.dirname(scratch), commit)
        if os.path.isdir(final):
            return commit
        git("config", "core.sparseCheckout", "true")
        git("config", "core.sparseCheckoutCone", "false")
        write_atomically(f"{scratch}/.git/info/sparse-checkout", _patterns(remote).encode())
        git("checkout", "--quiet", "--detach", commit)
        pages = os.path.join(os.path.realpath(scratch), *filter(None, remote.subfolder.split("/")))
        if not os.path.isdir(pages) or os.path.realpath(pages) != pages:
            raise NotFound(f"{redact(remote.url)} has no Markdown in {remote.subfolder!r}")
        remove_folder(os.path.join(scratch, ".git"))
        try:
            os.rename(scratch, final)
        except OSError:
            if not os.path.isdir(final):  # Otherwise another process was quicker.
                raise
        return commit


def _patterns(remote: Remote) -> str:
    folder = re.sub(r"[][*?]", r"\\\g<0>", f"/{remote.subfolder}").rstrip("/")
    pages = [f"{folder}/**/{pattern}" for pattern in PAGE_PATTERNS]
    licenses = [f"{place}/{pattern}" for place in {"", folder} for pattern in LICENSE_PATTERNS]
    return "\n".join([*pages, *licenses, ""])


def _sweep(home: str, keep: set[str]) -> None:
    for name in set(os.listdir(home)) - keep:
        path = os.path.join(home, name)
        with suppress(OSError):
            in_use = time.time() - os.stat(path).st_mtime < ABANDONED_SECONDS
            if not (in_use and name.endswith(PARTIAL_SUFFIX)):
                # Renamed first, so that a crash cannot leave half a commit under its name.
                os.rename(path, doomed := os.path.join(home, f"old-{os.urandom(6).hex()}"))
                remove_folder(doomed)
