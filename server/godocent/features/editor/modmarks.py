"""Marks the lines of go.mod and go.work that keep a project from building."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from godocent.base.errors import ChecksumMismatch, GodocentError, NotFound, Pending, Unavailable
from godocent.base.loads import WINDOW
from godocent.base.model.editing import Edit
from godocent.base.model.marks import Fix, Mark
from godocent.features.editor.modlines import Mention, ModuleText
from godocent.golang.modules import semver
from godocent.project.loader import Session


def marks(session: Session, path: str, text: bytes) -> tuple[list[Mark], bool]:
    """Return the marks, and whether a look-up was still under way."""
    project, lines = session.project, ModuleText(text)
    if path not in (project.work_file, *(main.file for main in project.mains)):
        return [], False
    found = [Mark(start, end, "syntax", message) for start, end, message in lines.problems()]
    fetched = [
        each
        for each in lines.mentions()
        if each.version and each.verb in ("require", "with")
        if each.verb == "with"
        or not (project.main(each.path) or project.replacement(each.path, each.version))
    ]
    is_pending = False
    for first in range(0, len(fetched), WINDOW):
        batch = fetched[first : first + WINDOW]
        for each in batch:  # A few at a time, and none waits for another.
            with suppress(GodocentError):
                session.go_mod_at(each.path, each.version, session.budget.no_wait())
        for each in batch:
            try:
                found += _judged(session, each)
            except Pending:
                is_pending = True
        if is_pending:
            break
    return found, is_pending


def fixes_for(mark: Mark) -> Iterator[Fix]:
    for version in mark.choices:
        edit = Edit(mark.start, version, mark.end - mark.start)
        yield Fix(mark=mark, title=f"Change to {version}", edits=(edit,))


def _judged(session: Session, line: Mention) -> list[Mark]:
    """A version that merely cannot be had now, as when offline, gets no mark."""
    try:
        session.go_mod_at(line.path, line.version)
    except Pending:
        raise
    except Unavailable:
        pass
    except NotFound as error:
        return [_absent(session, line, error)]
    except ChecksumMismatch as error:
        return [Mark(line.version_start, line.version_end, "unchecked", f"{error.cause}.")]
    except GodocentError:
        pass
    return []


def _absent(session: Session, line: Mention, error: NotFound) -> Mark:
    """Only a proxy that lists other versions is believed: it may not serve the module at all."""
    try:
        listed = session.published(line.path)
    except Pending:
        raise
    except GodocentError:
        listed = None
    if listed is None or not listed.versions:
        message = f"{line.path} was not checked: {error.cause}. {error.hint}".rstrip()
        return Mark(line.start, line.version_end, "unchecked", message)
    usable = [each.version for each in listed.versions if each.retracted is None]
    below = semver.preferred(v for v in usable if semver.key(v) < semver.key(line.version))
    choices = tuple(dict.fromkeys(filter(None, (listed.latest, below))))
    message = f"{line.path} has no version {line.version}, so code that uses it is not checked."
    message += f" The latest is {listed.latest}." * bool(listed.latest)
    return Mark(line.version_start, line.version_end, "no_version", message, choices=choices)
