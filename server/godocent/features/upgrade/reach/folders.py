"""Packages as the files that one platform builds, with their imports and a hash of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import partial
from hashlib import sha256

import msgspec
from cachetools import LRUCache

from godocent.base.model.origin import BuildContext, PackageSource
from godocent.features.upgrade.reach.units import Digest, inferred_methods
from godocent.golang.modules import paths
from godocent.golang.syntax.constraints import builds
from godocent.golang.syntax.outline import read_clause, read_header
from godocent.project.loader import Session

KEPT_CODE_BYTES = 12 * 2**20


class ImportLine(msgspec.Struct, frozen=True, array_like=True, gc=False):
    path: str
    alias: str
    row: int


class GoFile(msgspec.Struct, frozen=True, array_like=True, gc=False):
    name: str
    package: str
    constraint: str
    hash: str
    imports: tuple[ImportLine, ...]
    inferred: tuple[bytes, ...]  # See `inferred_methods`.


class Node:
    """The files that are compiled together."""

    def __init__(self, session: Session, source: PackageSource, files: Iterable[GoFile]) -> None:
        self.source = source
        self.path = source.import_path
        self.origin = source.module.origin
        self.files = tuple(files)
        self.name = self.files[0].package if self.files else ""
        self.imports = sorted({line.path for file in self.files for line in file.imports} - {"C"})
        self.hash = fingerprint(self.path, [(file.name, file.hash) for file in self.files])
        self._session = session

    def text(self, file: GoFile) -> bytes:
        return self._session.read(self.source, file.name)

    def file_path(self, name: str) -> str:
        return self.source.module.tree.path(paths.join(self.source.folder, name))


class Folders:
    """Reads each folder of a module version once, for all the builds that one request compares."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[str, str, BuildContext], Node] = {}
        self._files: dict[tuple[str, int], GoFile] = {}
        self._digests: LRUCache[str, Digest] = LRUCache(
            KEPT_CODE_BYTES, lambda digest: min(len(digest.code), KEPT_CODE_BYTES // 2)
        )

    def node(self, session: Session, source: PackageSource) -> Node:
        """Return a folder's package, which has no files if the platform builds none."""
        tree, context = source.module.tree, session.context
        key = source.import_path, tree.path(source.folder), context

        def read() -> list[GoFile]:
            names = (name for name in session.go_files(source) if builds(name, "", context))
            return [self.file(session, source, name) for name in names]

        if tree.key is None:
            named = read()
        elif key in self._nodes:
            return self._nodes[key]
        else:
            stored = f"files {tree.key} {source.folder} {context.goos} {context.goarch}"
            named = session.memo(stored, "", list[GoFile], read)
        built = [each for each in named if builds(each.name, each.constraint, context)]
        counts = Counter(each.package for each in built)
        name = max(counts, key=lambda each: (each != "main", counts[each]), default="")
        self._nodes[key] = Node(session, source, (each for each in built if each.package == name))
        return self._nodes[key]

    def file(self, session: Session, source: PackageSource, name: str) -> GoFile:
        session.budget.check()
        text = session.read(source, name)
        key = name, hash(text)
        if key not in self._files:
            row = partial(text.count, b"\n", 0)
            lines = (ImportLine(i.path, i.alias, row(i.end)) for i in read_header(text).imports)
            package, constraint, _ = read_clause(text)
            digest = sha256(text).hexdigest()[:24]
            inferred = tuple(inferred_methods(text))
            self._files[key] = GoFile(name, package, constraint, digest, tuple(lines), inferred)
        return self._files[key]

    def digest(self, node: Node, file: GoFile) -> Digest:
        found = self._digests.get(file.hash)
        if found is None:
            found = self._digests[file.hash] = Digest(node.text(file))
        return found


def fingerprint(*facts: object) -> str:
    return sha256(ascii(facts).encode()).hexdigest()[:32]
