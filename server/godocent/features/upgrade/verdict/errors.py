"""The compiler's errors that a package has in the new build alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from godocent.base.errors import NotFound, Unavailable
from godocent.base.model.check import Check, Kind
from godocent.base.model.verdicts import Fate, Fault
from godocent.features.check.absence import Absence
from godocent.features.check.findings import FileCheck
from godocent.features.check.run import CheckRun, Options
from godocent.features.upgrade.reach.deltas import Deltas
from godocent.features.upgrade.reach.folders import GoFile, Node
from godocent.features.upgrade.reach.graph import Graph
from godocent.features.upgrade.reach.units import words
from godocent.golang.modules import paths
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.packages import File
from godocent.project.loader import Session

ERRORS: tuple[Kind, ...] = ("unknown", "mismatch")
MAX_CODE_CHARS = 200
Rows = Mapping[str, Sequence[range]]  # By file name.


class Errors(NamedTuple):
    faults: list[Fault]
    doubts: list[Fault]


def new_errors(old: Session, before: Node | None, new: Session, node: Node, rows: Rows) -> Errors:
    """Check declarations in the new build, and those that it faults in the old one too."""
    errors, files = Errors([], []), _Files(new, node)
    earlier = _Files(old, before) if before else None
    for file in node.files:
        if file.name not in rows:
            continue
        now = files.check(file.name, rows[file.name])
        faults = {each.site.line: each for each in reversed(now.findings)}
        open_lines = _open_lines(now)
        twin = next((f for f in before.files if f.name == file.name), None) if before else None
        if earlier and twin and (node.origin.main or twin.hash == file.hash):
            if faults or open_lines:
                then = earlier.check(file.name, [range(n - 1, n) for n in {*faults, *open_lines}])
                for line in {each.site.line for each in then.findings}:
                    faults.pop(line, None)
                open_lines -= _open_lines(then)
        else:
            open_lines = set()  # With nothing to compare, these are the checker's usual gaps.
        for line, each in sorted(faults.items()):
            kind: Fate = "removed" if each.kind == "unknown" else "changed"
            for at in sorted({line, line + each.lines_to_closer * node.origin.main}):
                errors.faults.append(fault_at(node, file, at, each.message, each.symbol, kind))
        for line in sorted(open_lines - faults.keys()):
            errors.doubts.append(fault_at(node, file, line, "A type here is no longer known."))
        if node.origin.main:
            errors.doubts.extend(fault_at(node, file, 1, note) for note in now.notes)
    return errors


def import_errors(old: Graph, new: Graph, node: Node, names: frozenset[str] | None) -> Errors:
    """Find the imports that stop working, in all of a package's files or in some."""
    errors = Errors([], [])
    for file in node.files:
        for line in file.imports if names is None or file.name in names else ():
            path, error, target = line.path, new.errors.get(line.path), new.nodes.get(line.path)
            was = old.nodes.get(path)
            if error and not _is_certain(new, path):
                message = f"{path} could not be read: {error.cause.rstrip('.')}."
                errors.doubts.append(fault_at(node, file, line.row + 1, message, path))
                continue
            if error and path not in old.errors:
                message = f"{error.cause.rstrip('.')}."
            elif target and was and was.files and not target.files:
                message = f"{path} no longer has files for this platform."
            elif target and was and target.name == "main" != was.name:
                message = f"{path} is a command now, and cannot be imported."
            else:
                continue
            errors.faults.append(fault_at(node, file, line.row + 1, message, path, "removed"))
    return errors


def clashes(deltas: Deltas, node: Node, names: frozenset[str] | None) -> Iterator[Fault]:
    """A name that a dot import gains must be new to the package and to the other dot imports."""
    for file in node.files:
        dotted = [each for each in file.imports if each.alias == "."]
        for line in dotted if names is None or file.name in names else ():
            delta = deltas.link(line.path).delta
            others = (deltas.link(each.path).node for each in dotted if each is not line)
            for holder in (node, *filter(None, others)) if delta and delta.added else ():
                for where, name, row in _declared(deltas, holder):
                    if delta and name.encode() in delta.added and name[:1].isupper():
                        message = f"{name} is declared twice: the dot import of {line.path} has it."
                        at = (where, row + 1) if holder is node else (file, line.row + 1)
                        yield fault_at(node, *at, message, f"{line.path}.{name}", "added")


def fault_at(
    node: Node, file: GoFile, line: int, message: str, symbol: str = "", kind: Fate = "changed"
) -> Fault:
    code = b"".join(node.text(file).split(b"\n", line)[line - 1 : line])
    return Fault(
        package=node.path,
        module=node.origin.module,
        version=node.origin.version or "",
        own=node.origin.main,
        file=node.file_path(file.name),
        line=line,
        code=decode(code.strip())[:MAX_CODE_CHARS],
        symbol=symbol,
        kind=kind,
        message=message,
    )


class _Files:
    def __init__(self, session: Session, node: Node) -> None:
        self._session = session
        self._node = node
        self._open: dict[str, tuple[Session, Absence, File]] = {}

    def check(self, name: str, rows: Sequence[range]) -> Check:
        if name not in self._open:
            self._load(name)
        session, absence, file = self._open[name]
        run = CheckRun(session.loader, None, Options(ERRORS), session.budget)
        FileCheck(run, session, absence, file).run(rows)
        return run.result

    def _load(self, name: str) -> None:
        session = self._session
        files = session.load(self._node.source).files
        if all(each.name != name for each in files):  # A test, or a file for another platform.
            session, file = session.for_file(self._node.file_path(name))
            files = file.package.files
        absence = Absence(session)
        self._open |= {each.name: (session, absence, each) for each in files}


def _open_lines(check: Check) -> set[int]:
    return {site.line for site in (*check.unresolved_sites, *check.unjudged_sites)}


def _is_certain(graph: Graph, path: str) -> bool:
    """Tell a package that is gone from one that is out of reach, or that go get would look for."""
    error, project = graph.errors[path], graph.session.project
    if not isinstance(error, NotFound) or isinstance(error, Unavailable):
        return False
    listed = project.requirements.keys() | project.overrides.keys()
    modules = [each for each in paths.prefixes(path) if each in listed or project.main(each)]
    try:
        return bool([graph.session.find_module(each) for each in modules])
    except NotFound:  # It is the version that cannot be had.
        return False


def _declared(deltas: Deltas, node: Node) -> Iterator[tuple[GoFile, str, int]]:
    for file in node.files:
        lines = node.text(file).split(b"\n")
        for unit in deltas.folders.digest(node, file).units:
            for name in () if unit.method else unit.names:
                rows = (row for row in unit.rows if name in words(lines[row].partition(b"//")[0]))
                yield file, decode(name), next(rows, unit.rows.start)
