"""Turns a check of an open file into marks, and knows when they are out of date."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from cachetools import TTLCache

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, Pending
from godocent.base.model.check import KINDS, Check, Finding, Kind, Site
from godocent.base.model.declarations import Span
from godocent.base.model.marks import Fix, Mark, Marks, changed_lines
from godocent.base.model.origin import STD
from godocent.features.check.advice import advised
from godocent.features.check.service import Review
from godocent.features.docs.replacements import Advisor
from godocent.features.docs.timeline import HintWait
from godocent.features.editor import imports, modmarks
from godocent.features.editor.fixes import fixes_for
from godocent.features.editor.places import without_noise
from godocent.golang.modules.paths import folder_in
from godocent.golang.syntax.cursor import fragment_around, node_at, span_at
from godocent.golang.syntax.lexical import BOM, decode, qualifier_before
from godocent.golang.types.packages import File
from godocent.golang.types.targets import checker_at
from godocent.project.loader import Loader, Session
from godocent.project.workspace import Project
from godocent.sources.trees import DirTree, read_file

MAX_RESEARCHED = 10  # Names of one file, at a time.
RESEARCH_ROUNDS = 10
RESEARCH_AGAIN_SECONDS = 600
_DANGLING_DOT = re.compile(rb"(?m)[\w)\]]\.[ \t\r]*$")


class Basis(NamedTuple):
    """What a file was checked against, as far as it can change."""

    path: str
    project: Project
    stamps: dict[str, object]  # By folder.
    is_pending: bool  # True if something that the check needs was still being fetched.
    is_saved: bool = True  # False if the file on disk has another text.


class Marker:
    def __init__(self, loader: Loader, review: Review) -> None:
        self._loader = loader
        self._review = review
        self._lock = threading.Lock()
        self._researched: TTLCache[object, bool] = TTLCache(1000, RESEARCH_AGAIN_SECONDS)

    def marks(
        self,
        path: str,
        text: bytes,
        budget: Budget,
        kinds: Collection[Kind] = KINDS,
        earlier: Marks | None = None,
    ) -> tuple[Marks, Basis] | None:
        """Check a Go file or a go.mod; None if it is not the project's own.

        While the code is half typed, the `earlier` marks stay on the lines that have not changed.
        """
        if not path.lower().endswith(".go"):
            session = self._loader.session(self._loader.project_of(path), budget)
            found, is_pending = modmarks.marks(session, path, text)
            return Marks(text, tuple(found)), Basis(path, session.project, {}, is_pending)
        stamps = _stamps([os.path.dirname(path)])  # Before it is read.
        session, file = self._loader.open(path, budget, text)
        if not file.package.origin.main:
            return None
        failures = _failed_imports(session, file)
        check = self._review.check_open(session, file, kinds)
        found = list(_marks_of(session, file, check, failures))
        half_typed = _is_half_typed(file, earlier)
        if earlier and half_typed:
            again = {(each.start, each.kind) for each in found}
            found += [m for m in earlier.carried_to(text) if (m.start, m.kind) not in again]
        folders = session.changeable_folders() | _missing_folders(session.project, failures)
        stamps |= _stamps(folders - stamps.keys())
        errors = (*failures.values(), *session.missing.values())
        is_pending = check.pending or any(isinstance(each, Pending) for each in errors)
        basis = Basis(path, session.project, stamps, is_pending, _is_saved(path, text))
        return Marks(text, tuple(found), half_typed), basis

    def outdated(self, bases: Sequence[Basis], _: Budget) -> set[str]:
        """Return the files to check again: go.mod has changed, or a file on disk that they use."""
        now = _stamps({folder for basis in bases for folder in basis.stamps})
        return {
            basis.path
            for basis in bases
            if basis.is_pending
            or self._loader.project_of(basis.path) is not basis.project
            or any(now[folder] != stamp for folder, stamp in basis.stamps.items())
        }

    def research(self, path: str, marks: Marks, budget: Budget) -> bool:
        """Fetch the versions that tell what became of missing names, which a check never does.

        Returns whether another check could say more.
        """
        with self._lock:
            asked = {(each.origin, each.symbol): each for each in _unexplained(marks)}
            new = [key for key in asked if key not in self._researched][:MAX_RESEARCHED]
            self._researched.update(dict.fromkeys(new, True))
        for finding in map(asked.__getitem__, new):
            for _ in range(RESEARCH_ROUNDS):
                session, file = self._loader.open(path, budget, marks.text)
                wait = HintWait(budget)
                advised(Advisor(session, wait), file, finding)
                if wait.budget.remaining():
                    break
        return bool(new)

    def fixes(self, path: str, text: bytes, marks: Sequence[Mark], budget: Budget) -> list[Fix]:
        if not path.lower().endswith(".go"):
            return [fix for mark in marks for fix in modmarks.fixes_for(mark)]
        _, file = self._loader.open(path, budget, text)
        return [fix for mark in marks for fix in fixes_for(file, mark)]


def _unexplained(marks: Marks) -> Iterator[Finding]:
    """Yield the missing names that another version of a dependency may account for."""
    for finding in (mark.finding for mark in marks.marks):
        origin = finding.origin if finding and finding.kind == "unknown" else None
        if finding and origin and origin.version and origin.module != STD:
            yield finding


def _failed_imports(session: Session, file: File) -> dict[str, GodocentError]:
    failures: dict[str, GodocentError] = {}
    paths = [spec.path for spec in file.header.imports if spec.path != "C"]
    for wait in (session.budget.no_wait(), session.budget):  # So that all downloads run at once.
        failures = {}
        for path in paths:
            try:
                session.find_import(file.package.source, path, wait)
            except GodocentError as error:
                failures[path] = error
        paths = list(failures)
    return failures


def _missing_folders(project: Project, imported: Iterable[str]) -> set[str]:
    """Return where the project's own missing packages would be, so that their coming is seen."""
    return {
        os.path.normpath(os.path.join(main.folder, folder))
        for path in imported
        for main in project.mains
        if (folder := folder_in(main.path, path))
    }


def _stamps(folders: Iterable[str]) -> dict[str, object]:
    stamps: dict[str, object] = {}
    for folder in folders:
        tree = DirTree(folder)
        names = (name for name in tree.listing("").files if name.endswith(".go"))
        stamps[folder] = [(name, tree.stamp(name)) for name in names]
    return stamps


def _is_saved(path: str, text: bytes) -> bool:
    try:
        return read_file(path).removeprefix(BOM) == text
    except GodocentError:
        return False


def _is_half_typed(file: File, earlier: Marks | None) -> bool:
    """A syntax error counts only if an edit made it: the parser may lack a new feature of Go."""
    if earlier is None:
        return False
    source = file.source
    start, _, end = changed_lines(earlier.text, source)
    if _DANGLING_DOT.search(without_noise(source[start:end])):
        return True  # The parser joins it to the next line.
    if earlier.half_typed:
        start, end = 0, len(source)
    edited = (span for span in file.outline.spans if span.start <= end and start <= span.end)
    is_edited = earlier.half_typed or earlier.text != source
    return is_edited and any(_is_broken(file, span) for span in edited)


def _is_broken(file: File, span: Span) -> bool:
    return fragment_around(file.source, span, None).root.has_error


def _marks_of(
    session: Session, file: File, check: Check, failures: dict[str, GodocentError]
) -> Iterator[Mark]:
    source = file.source
    starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def place(site: Site) -> tuple[int, int]:
        start = starts[site.line - 1] + site.column - 1
        return start, start + len(site.text.encode())

    found = [Mark(*place(each.site), each.kind, each.message, each) for each in check.findings]
    found += [Mark(*place(each.site), "unrequired", each.message) for each in check.unrequired]
    yield from found
    marked = {each.end for each in found}
    for spec in file.header.imports:
        error = failures.get(spec.path)
        if error and not isinstance(error, Pending) and spec.end not in marked:
            cause = f"{spec.path} was not checked: {error.cause.rstrip('.')}. {error.hint}"
            yield Mark(spec.start, spec.end, "unchecked", cause.rstrip())
    if not failures:  # An import that cannot be read may declare any name.
        yield from _unimported(session, file, [place(each) for each in check.unresolved_sites])


def _unimported(session: Session, file: File, names: list[tuple[int, int]]) -> Iterator[Mark]:
    source = file.source
    for start, end in names:
        before = qualifier_before(source, start)
        if before is None or file.lookup(qualifier := decode(before[1])):
            continue
        paths = tuple(
            path
            for path in imports.providers(session, file, qualifier)
            if (package := session.imported(file.package, path))
            and package.lookup(decode(source[start:end]))
        )
        if paths and _is_undeclared(file, qualifier, before.start()):
            message = f"{qualifier} is not imported."
            yield Mark(*before.span(1), "unimported", message, choices=paths)


def _is_undeclared(file: File, name: str, offset: int) -> bool:
    if _is_broken(file, span_at(file.outline.spans, offset)):
        return False
    checker = checker_at(file, offset)
    node = node_at(checker.fragment, offset)
    is_local = node is None or checker.scope_at(node).lookup(name)
    return not is_local and all(each.is_sound() for each in file.package.files)
