"""Reads a module's packages for the index. It needs only their files, so any process can do it."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound
from godocent.base.model.declarations import ANY_NAME, FileOutline, Header, Span, SpanDecls
from godocent.base.model.origin import BuildContext, ModuleSource, PackageSource
from godocent.features.search import api
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.generated import Skimmer, is_generated
from godocent.features.search.packing import MAX_SYMBOLS, STANDINGS, Indexed, Packed, pack
from godocent.features.search.usage import Usage, symbols_used
from godocent.golang.modules import paths
from godocent.golang.syntax.constraints import builds
from godocent.golang.syntax.declarations import read_piece
from godocent.golang.syntax.lexical import BOM
from godocent.golang.syntax.outline import declaration_starts, outline, read_header
from godocent.golang.types.packages import File, Package
from godocent.project.loader import assemble, is_go_file
from godocent.project.scan import packages_in

SKIMMED_BYTES = 150_000  # A dependency's package with more generated code than this is skimmed.
_KIND_STANDING = {"func": 0.3, "type": 0.25, "method": 0.2}


class Folder(NamedTuple):
    """A package to read."""

    path: str
    folder: str
    stamp: str
    size: int = 0  # Bytes of source, if known.


class Order(NamedTuple):
    """What one job reads."""

    module: ModuleSource
    context: BuildContext
    identity: str  # What a package's entries depend on, beside its files.
    usage: bytes  # A pickled Usage, or nothing.
    buffers: Mapping[str, bytes | None]


def folders_of(module: ModuleSource, identity: str) -> list[Folder]:
    """Stamp each package of a module version by what is in its files."""
    return [_stamped(source, dict(_texts(source, {})), identity) for source in packages_in(module)]


def usage_of(module: ModuleSource, budget: Budget | None = None) -> bytes:
    usage = Usage()
    usage.scan(module, budget or Budget())
    return pickle.dumps(usage)


def read(order: Order, folders: Sequence[Folder], budget: Budget | None = None) -> list[Packed]:
    return [_Reader(order, budget or Budget()).packed(folder) for folder in folders]


def standing(entry: Entry) -> int:
    """Say how likely a symbol is to be wanted, whatever the query."""
    share = _KIND_STANDING.get(entry.kind, 0) + 0.6 * entry.used + 0.25 * entry.shown
    share += 0.15 * bool(entry.synopsis) - 0.3 * entry.deprecated - 0.1 * entry.generated
    return max(0, min(STANDINGS - 1, int(share * STANDINGS)))


class _Reader:
    """The importer of one package, and of the internal ones that lend it members."""

    def __init__(self, order: Order, budget: Budget) -> None:
        self.budget = budget
        self._order = order
        self._packages: dict[str, Package] = {}
        self._texts: dict[str, dict[str, bytes]] = {}
        self._skimmer = Skimmer()
        self._skimmed: set[tuple[str, str]] = set()
        self._with_cgo = replace(order.context, cgo=True)
        self._cut_short: set[str] = set()  # The packages that lose files because cgo is off.

    def packed(self, folder: Folder, without_cgo: Sequence[Entry] | None = None) -> Packed:
        self.budget.check()
        module, usage = self._order.module, _usage(self._order.usage)
        package = self.load(PackageSource(folder.path, module, folder.folder))
        if not package.name or package.is_foreign_program or "GOEXPERIMENT" in package.availability:
            return pack(Indexed(PackageEntry(path=folder.path, stamp=folder.stamp), ()), {})
        skimmed = {name for path, name in self._skimmed if path == folder.path}
        if folder.path in self._cut_short:  # Whoever requires it builds with cgo somewhere.
            built = () if package.availability else api.entries(self, package, usage, skimmed)
            fuller = _Reader(self._order._replace(context=self._with_cgo), self.budget)
            return fuller.packed(folder, built)
        entries = api.entries(self, package, usage, skimmed)
        if without_cgo is not None:
            marked = (replace(entry, needs_cgo=True) for entry in entries)
            entries = [*{entry.name: entry for entry in (*marked, *without_cgo)}.values()]
        del entries[MAX_SYMBOLS:]
        described = replace(
            api.package_entry(package, folder.stamp, len(entries), usage),
            generated=2 * sum(entry.generated for entry in entries) > len(entries),
        )
        if module.origin.main:
            uses = {used for file in package.files for used in symbols_used(file.source)}
            described = replace(described, uses=tuple(sorted(uses)))
        needs = {
            path: _stamped(lender.source, self._texts[path], self._order.identity).stamp
            for path, lender in self._packages.items()
            if lender is not package
        }
        return pack(Indexed(described, [(standing(entry), entry) for entry in entries]), needs)

    def load(self, source: PackageSource) -> Package:
        path = source.import_path
        if path not in self._packages:
            texts = self._texts[path] = dict(_texts(source, self._order.buffers))
            generated = [name for name, text in texts.items() if is_generated(text)]
            is_bulk = sum(len(texts[name]) for name in generated) > SKIMMED_BYTES
            if is_bulk and not source.module.origin.main:
                self._skimmed.update((path, name) for name in generated)
            outlines = [
                (_as_one_span if (path, name) in self._skimmed else outline)(name, text)
                for name, text in texts.items()
            ]
            if any(map(self._lacks_only_cgo, outlines)):
                self._cut_short.add(path)
            self._packages[path] = assemble(source, outlines, self._order.context, self)
        return self._packages[path]

    def _lacks_only_cgo(self, file: FileOutline) -> bool:
        is_built = partial(builds, file.name, file.constraint)
        return not is_built(self._order.context) and is_built(self._with_cgo)

    def header(self, file: File) -> Header:
        return read_header(file.source)

    def piece(self, file: File, span: Span) -> SpanDecls:
        self.budget.check()
        if (file.package.path, file.name) in self._skimmed:
            return self._skimmer.read(file.source)
        return read_piece(file.source[span.start : span.end], span.line)

    def source(self, file: File) -> bytes:
        return self._texts[file.package.path][file.name]

    def imported(self, importer: Package, path: str) -> Package | None:
        return None


@lru_cache(maxsize=2)
def _usage(pickled: bytes) -> Usage:
    return pickle.loads(pickled) if pickled else Usage()


def _as_one_span(name: str, text: bytes) -> FileOutline:
    head = text[: next(islice(declaration_starts(text), 1, None), None)]
    return replace(outline(name, head), spans=(Span(0, len(text), 0, ANY_NAME),))


def _texts(
    source: PackageSource, buffers: Mapping[str, bytes | None]
) -> Iterator[tuple[str, bytes]]:
    tree = source.module.tree
    unsaved = {
        name: text
        for path, text in buffers.items()
        if tree.path(paths.join(source.folder, name := os.path.basename(path))) == path
    }
    for name in sorted({*tree.listing(source.folder).files, *unsaved}):
        if is_go_file(name):
            # A module version with a file missing must not be remembered.
            with suppress(InvalidInput, *(() if tree.key else (NotFound,))):
                text = (
                    unsaved[name] if name in unsaved else tree.read(paths.join(source.folder, name))
                )
                if text is not None:
                    yield name, text.removeprefix(BOM)


def _stamped(source: PackageSource, texts: dict[str, bytes], identity: str) -> Folder:
    sizes = {name: len(text) for name, text in texts.items()}
    digest = sha256(ascii((identity, source.import_path, sizes)).encode())
    for text in texts.values():
        digest.update(text)
    return Folder(source.import_path, source.folder, digest.hexdigest()[:24], sum(sizes.values()))
