"""A project's files as a git commit has them. Nothing is checked out, and nothing is written."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from godocent.base.errors import GodocentError, InvalidInput
from godocent.project.loader import Session
from godocent.sources.git import Git
from godocent.sources.modcache import relative
from godocent.sources.trees import read_file

GIT_SECONDS = 120
MAX_REF_CHARS = 250
_BUILD_FILES = (".go", ".mod", ".sum", "go.work", "modules.txt")
_FETCH_HINT = "Give a branch, a tag or a commit; a shallow clone may need `git fetch` first."


class Revision(NamedTuple):
    commit: str
    # For `Session.with_buffers`: each file of the build that differs now; None if it was absent.
    files: Mapping[str, bytes | None]
    renamed: Mapping[str, str]  # From a file's path now to its path then.


def revision(session: Session, ref: str, *, fork_point: bool = False) -> Revision:
    """Read what a project was at a ref or, with `fork_point`, where HEAD branched off from it.

    A file that git ignores, as generated code often is, stays as it is now. Raises InvalidInput
    for a project in no repository, or a ref that names no commit.
    """
    repository = _Repository(session)
    commit = repository.commit(ref.strip())
    if fork_point:
        commit = repository.ask("merge-base", commit, "HEAD") or commit
    names, renamed = repository.changes(commit)
    paths = {repository.path(name): name for name in names}
    paths |= {path: name for path in session.unsaved() if (name := repository.name(path))}
    paths = {p: name for p, name in paths.items() if p.endswith(_BUILD_FILES) and "\n" not in name}
    then = zip(paths, repository.contents(commit, list(paths.values())), strict=True)
    return Revision(
        commit,
        {path: text for path, text in then if text != _now(session, path)},
        {repository.path(new): repository.path(old) for new, old in renamed.items()},
    )


def _now(session: Session, path: str) -> bytes | None:
    if (text := session.buffer(path)) is None:
        with suppress(GodocentError):
            return read_file(path)
    return text


class _Repository:
    """Names are relative to the repository's top, which may be spelt unlike the project's path."""

    def __init__(self, session: Session) -> None:
        self._root, self._budget = session.project.root, session.budget
        # A partial clone may fetch a file's old content, unless we are offline.
        self._git = Git(session.settings.env, GIT_SECONDS, session.settings.offline)
        done = self._git.finish(self._root, "rev-parse", "--show-prefix", budget=self._budget)
        if done.status:
            cause = self._git.failure("rev-parse", done.complaint).cause
            if "not a git repository" in done.complaint:
                cause = f"{self._root} is in no git repository"
            raise InvalidInput(cause, "A base is a commit of the project's repository.")
        self._prefix = os.fsdecode(done.output).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        done = self._git.finish(self._root, *arguments, budget=self._budget)
        return None if done.status else done.output.decode().strip()

    def commit(self, ref: str) -> str:
        is_ref = 0 < len(ref) <= MAX_REF_CHARS and ref.isprintable() and ref[0] not in "-^"
        commit = is_ref and self.ask("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")
        if not commit:
            raise InvalidInput(f"{ref[:80]!r} names no commit in {self._root}", _FETCH_HINT)
        return commit

    def changes(self, commit: str) -> tuple[list[str], dict[str, str]]:
        """Return the files that may differ from a commit, and the old name of each moved one."""
        added = self._output(
            "ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/"
        )
        names, renamed = os.fsdecode(added).split("\0")[:-1], {}
        listed = self._output("diff-index", "-z", "-M", "--name-status", commit, "--")
        words = iter(os.fsdecode(listed).split("\0")[:-1])
        for status in words:
            names.append(old := next(words))
            if status.startswith("R"):
                names.append(new := next(words))
                renamed[new] = old
        return names, renamed

    def contents(self, commit: str, names: list[str]) -> Iterator[bytes | None]:
        wanted = os.fsencode("".join(f"{commit}:{name}\n" for name in names))
        replies = BytesIO(self._output("cat-file", "--batch", "--follow-symlinks", data=wanted))
        for _ in names:
            *head, size = replies.readline().split()
            body = replies.read(int(size) + 1)[:-1] if size.isdigit() else None
            yield body if head[-1] == b"blob" else None

    def path(self, name: str) -> str:
        below = posixpath.relpath(f"/{name}", f"/{self._prefix}")
        return os.path.normpath(os.path.join(self._root, below))

    def name(self, path: str) -> str | None:
        below = relative(path, self._root)
        return self._prefix + below if below else relative(path, self.path(""))

    def _output(self, *arguments: str, data: bytes = b"") -> bytes:
        done = self._git.finish(self._root, *arguments, budget=self._budget, data=data)
        if done.status:
            raise self._git.failure(arguments[0], done.complaint)
        return done.output
