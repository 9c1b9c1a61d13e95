"""How much each name is used, by a scan without a parser. It is a hint for ranking, no more."""

from __future__ import annotations

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound
from godocent.base.model.origin import STD, ModuleSource
from godocent.features.search.mentions import Remarks
from godocent.golang.syntax.lexical import decode
from godocent.golang.syntax.outline import read_header
from godocent.golang.types.packages import likely_names

SCANNED_CODE, SCANNED_PROSE = 48_000, 300_000  # Bytes of each file.
MAX_FILES = 6000

_MEMBER = re.compile(rb"\.([A-Z]\w*)")
_EXPORTED = re.compile(rb"[ \t(&*\]\[`]([A-Z]\w*)")
_GENERATED = re.compile(rb"(?m)^// Code generated ")
_SHOWCASE = re.compile(r"(?i)example|\.md$")
_HISTORY = re.compile(r"(?i)change|history|release|news|migrat|upgrad|licen[sc]e|conduct")


def qualified_names(source: bytes) -> Iterator[tuple[str, set[bytes]]]:
    """Yield each path that a file imports, with the names that it selects from that package."""
    for spec in read_header(source).imports:
        name = spec.alias or likely_names(spec.path)[0]
        yield spec.path, set(_selector(name).findall(source))


@lru_cache(maxsize=256)
def _selector(qualifier: str) -> re.Pattern[bytes]:
    # A pattern that starts with a literal is searched for much faster than one with \b.
    literal = re.escape(f"{qualifier}.".encode())
    return re.compile(rb"%s(?<![\w.]%s)([A-Z]\w*)" % (literal, literal))


class Usage:
    """Counts over one module's own code, tests, examples and Markdown."""

    def __init__(self) -> None:
        self.files = 0
        self._qualified: defaultdict[str, Counter[bytes]] = defaultdict(Counter)
        self._importers: defaultdict[str, set[int]] = defaultdict(set)
        self._selectors: defaultdict[bytes, array[int]] = defaultdict(partial(array, "H"))
        self._shown: defaultdict[str, Counter[bytes]] = defaultdict(Counter)
        self._advertised: Counter[bytes] = Counter()
        self.remarks = Remarks()

    def scan(self, module: ModuleSource, budget: Budget) -> None:
        is_std = module.origin.module == STD
        prefix = "" if is_std else module.origin.module
        # The go command and its tools use the standard library much as other programs do.
        for top in ("", "cmd") if is_std else ("",):
            for folder, listing in module.tree.walk(top):
                if "testdata" in folder:
                    continue
                path = f"{prefix}/{folder}".strip("/")
                for name in listing.files:
                    if self.files < MAX_FILES and name.endswith((".go", ".md")):
                        budget.check()
                        self._scan_file(module, f"{folder}/{name}".lstrip("/"), path)

    def importers(self, path: str) -> int:
        return len(self._importers.get(path, ()))

    def callers(self, path: str, name: str) -> int:
        """Count the files that use "Name", or that may use "Type.Member"."""
        _, dot, last = name.encode().rpartition(b".")
        if dot:
            return len(self._importers[path].intersection(self._selectors.get(last, ())))
        return self._qualified[path][last]

    def mentions(self, path: str, name: str) -> int:
        """Count how often examples and Markdown show a name."""
        _, dot, last = name.encode().rpartition(b".")
        key = dot + last
        return self._shown[path][key] + self._advertised[key]

    def _scan_file(self, module: ModuleSource, name: str, path: str) -> None:
        try:
            source = module.tree.read(name)[
                : SCANNED_PROSE if name.endswith(".md") else SCANNED_CODE
            ]
        except (NotFound, InvalidInput):
            return
        if name.endswith(".md"):
            if module.origin.module != STD and not _HISTORY.search(name):
                self._advertised.update(_shown_in(source))
                self.remarks.read_prose("", decode(source))
            return
        if _GENERATED.search(source, 0, 1000):
            return
        number, self.files = self.files, self.files + 1
        for member in set(_MEMBER.findall(source)):
            self._selectors[member].append(number)
        for imported, names in qualified_names(source):
            self._importers[imported].add(number)
            self._qualified[imported].update(names)
        if name.endswith("_test.go") and module.origin.module != STD:
            self._importers[path].add(number)
            self._qualified[path].update(set(_EXPORTED.findall(source)))
        if _SHOWCASE.search(name):
            shown = self._shown[path] if name.endswith("_test.go") else self._advertised
            if shown is not self._advertised or module.origin.module != STD:
                shown.update(_shown_in(source))
                self.remarks.read_code("" if shown is self._advertised else path, decode(source))


def _shown_in(text: bytes) -> list[bytes]:
    """A selected name may be a member, which is written with its dot, or a package's own."""
    selected = _MEMBER.findall(text)
    return [*selected, *(b"." + name for name in selected)]


def symbols_used(source: bytes) -> Iterator[str]:
    """Yield the import paths in one of the project's files, and each "path.Name" that it uses."""
    for path, names in qualified_names(source):
        yield path
        yield from (f"{path}.{decode(name)}" for name in names)
