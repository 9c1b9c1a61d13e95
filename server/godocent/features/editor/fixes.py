"""What an editor offers to do about a mark in a Go file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from godocent.base.model.check import Finding
from godocent.base.model.editing import Edit
from godocent.base.model.history import Replacement
from godocent.base.model.marks import Fix, Mark
from godocent.base.model.origin import STD
from godocent.features.editor import imports
from godocent.features.editor.places import without_noise
from godocent.golang.syntax.cursor import node_at
from godocent.golang.syntax.lexical import decode, qualifier_before
from godocent.golang.types.packages import File, PackageName
from godocent.golang.types.targets import checker_at

_GUESSES = ("namesake", "spelling")


def fixes_for(file: File, mark: Mark) -> Iterator[Fix]:
    if mark.kind == "unimported":
        for path in mark.choices:
            edits, certain = (imports.joining_edit(file, path),), len(mark.choices) == 1
            yield Fix(mark=mark, title=f'Import "{path}"', edits=edits, certain=certain)
    elif mark.kind == "unrequired":
        path = decode(file.source[mark.start + 1 : mark.end - 1])
        yield Fix(mark=mark, title=f"Run go get {path}", get=(f"{path}@latest",))
    elif mark.finding:
        yield from _rewrites(file, mark, mark.finding)
        yield from _pages(mark, mark.finding)


def _rewrites(file: File, mark: Mark, finding: Finding) -> Iterator[Fix]:
    spelt = [
        Replacement(symbol="", reason="", evidence="spelling", text=n) for n in finding.nearest
    ]
    offered: set[tuple[Edit, ...]] = set()
    for each in (*finding.replacements, *spelt):
        edits = _edits(file, mark, each) if each.text else ()
        if edits and edits not in offered:
            certain = not offered and each.evidence not in _GUESSES
            offered.add(edits)
            title = f"Change to {edits[0].text}"
            yield Fix(mark=mark, title=title, edits=edits, certain=certain)


def _edits(file: File, mark: Mark, replacement: Replacement) -> tuple[Edit, ...]:
    """Return the edit at the mark, then those of the imports; none if the result would be wrong."""
    source, text, path = file.source, replacement.text, replacement.import_path
    if source[mark.start : mark.start + 1] in (b'"', b"`"):
        return (Edit(mark.start, f'"{text}"', mark.end - mark.start),)
    if not path:
        return (Edit(mark.start, text, mark.end - mark.start),)
    before = qualifier_before(source, mark.start)
    start = before.start() if before else mark.start
    present = next((s for s in file.header.imports if s.path == path and s.alias != "_"), None)
    name = (present and present.alias) or replacement.qualifier
    old = file.import_named(decode(before[1])) if before else None
    if before and len(re.findall(rb"(?<![\w.])%s\s*\." % before[1], without_noise(source))) > 1:
        old = None  # Its import is still needed.
    if _is_taken(file, name, start, (path, old.path if old else path)):
        return ()
    written = Edit(start, text if name == "." else f"{name}.{text}", mark.end - start)
    return written, *imports.swapping_edits(file, old and old.path, None if present else path)


def _is_taken(file: File, name: str, offset: int, paths: tuple[str, str]) -> bool:
    checker = checker_at(file, offset)
    node = node_at(checker.fragment, offset)
    meaning = checker.scope_at(node).lookup(name) if node else file.lookup(name)
    return meaning is not None and not (isinstance(meaning, PackageName) and meaning.path in paths)


def _pages(mark: Mark, finding: Finding) -> Iterator[Fix]:
    origin, target = finding.origin, finding.symbol
    if origin is None or not target:
        return
    later = finding.vuln.fixed if finding.vuln else finding.exists_in
    if later and origin.version and origin.module != STD and not origin.replacement:
        page = "diff", origin.module, origin.version, later
        yield Fix(mark=mark, title=f"Preview upgrade to {later}", page=page)
    if finding.kind == "unknown":  # What lacks the name has docs.
        holder = target.removesuffix(f".{finding.site.text}")
        target = origin.module if holder == target else holder
    if target != STD:
        title = f"Open docs for {target.rpartition('/')[2] if '.' in target[-40:] else target}"
        yield Fix(mark=mark, title=title, page=("doc", target))
