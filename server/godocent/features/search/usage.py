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
from godocent.features.search.generated import is_generated
from godocent.features.search.mentions import Remarks, opening
from godocent.features.search.words import prose_terms
from godocent.golang.modules import paths
from godocent.golang.syntax.lexical import decode
from godocent.golang.syntax.outline import read_header
from godocent.golang.types.packages import likely_names

SCANNED_CODE, SCANNED_PROSE = 48_000, 300_000  # Bytes of each file.
MAX_FILES = 6000
MAX_PITCH = 40
MAX_REMARKED = 4_000_000  # Bytes of a module's code whose comments and tests are read.

_MEMBER = re.compile(rb"\.([A-Z]\w*)")
_EXPORTED = re.compile(rb"[ \t(&*\]\[`]([A-Z]\w*)")
_SHOWCASE = re.compile(r"(?i)example|sample|demo")
_CHANGES = re.compile(r"(?i)change|history|release|news")
_HISTORY = re.compile(rf"{_CHANGES.pattern}|migrat|upgrad|licen[sc]e|conduct|contribut")


def qualified_names(source: bytes) -> Iterator[tuple[str, set[bytes]]]:
    """Yield each path that a file imports, with the names that it selects from that package."""
    return _selected(source, _imports(source))


def _imports(source: bytes) -> dict[str, str]:
    return {
        spec.path if spec.alias == "_" else spec.alias or likely_names(spec.path)[0]: spec.path
        for spec in read_header(source).imports
    }


def _selected(source: bytes, imports: dict[str, str]) -> Iterator[tuple[str, set[bytes]]]:
    for name, path in imports.items():
        yield path, set(_selector(name).findall(source))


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
        self.remarks = Remarks()  # From guides and examples.
        self.asides = Remarks()  # From tests, changelogs and comments in the module's code.
        self._packages: set[str] = set()
        self._remarked = 0
        self.pitch = ""  # The first terms of the README: what the module is for.
        self._openings: dict[str, str] = {}

    def scan(self, module: ModuleSource, budget: Budget) -> None:
        is_std = module.origin.module == STD
        prefix = "" if is_std else module.origin.module
        # The go command and its tools use the standard library much as other programs do.
        tops = ("", "cmd") if is_std else ("",)
        folders = [
            (folder, paths.join(prefix, folder), listing.files)
            for top in tops
            for folder, listing in module.tree.walk(top)
            if "testdata" not in folder
        ]
        self._packages = {
            likely_names(path)[0]
            for folder, path, files in folders
            if any(name.endswith(".go") for name in files) and not _SHOWCASE.search(folder)
        }
        for folder, path, files in sorted(folders, key=lambda each: each[0].count("/")):
            for name in files:
                if self.files < MAX_FILES and name.endswith((".go", ".md")):
                    budget.check()
                    self._scan_file(module, paths.join(folder, name), path)
        self.remarks.settle()
        self.asides.settle()

    def importers(self, path: str) -> int:
        return len(self._importers.get(path, ()))

    def callers(self, path: str, name: str) -> int:
        """Count the files that use "Name", or that may use "Type.Member"."""
        _, dot, last = name.encode().rpartition(b".")
        if dot:
            return len(self._importers.get(path, set()).intersection(self._selectors.get(last, ())))
        return self._qualified[path][last]

    def mentions(self, path: str, name: str) -> int:
        """Count how often examples and Markdown show a name."""
        _, dot, last = name.encode().rpartition(b".")
        key = dot + last
        return self._shown[path][key] + self._advertised[key]

    def guide(self, package_name: str) -> str:
        """Return the start of a page that is named after a package."""
        return self._openings.get(package_name, "")

    def _scan_markdown(self, name: str, source: bytes) -> None:
        text = decode(source)
        if not _HISTORY.search(name):
            self._advertised.update(_shown_in(source))
            self.remarks.read_prose("", text, self._packages)
            self.remarks.read_trailing("", text, self._packages)
        elif _CHANGES.search(name):
            self.asides.read_prose("", text[:SCANNED_CODE], self._packages)
        if name.lower() == "readme.md":
            self.pitch = " ".join(dict.fromkeys(prose_terms(opening(text))[:MAX_PITCH]))
        elif (subject := name.rpartition("/")[2].removesuffix(".md").lower()) in self._packages:
            self._openings.setdefault(subject, opening(text))

    def _scan_file(self, module: ModuleSource, name: str, path: str) -> None:
        try:
            source = module.tree.read(name)[
                : SCANNED_PROSE if name.endswith(".md") else SCANNED_CODE
            ]
        except (NotFound, InvalidInput):
            return
        if name.endswith(".md"):
            if module.origin.module != STD:
                self._scan_markdown(name, source)
            return
        if is_generated(source):
            return
        number, self.files = self.files, self.files + 1
        for member in set(_MEMBER.findall(source)):
            self._selectors[member].append(number)
        imports = _imports(source)
        for imported, names in _selected(source, imports):
            self._importers[imported].add(number)
            self._qualified[imported].update(names)
        if name.endswith("_test.go") and module.origin.module != STD:
            self._importers[path].add(number)
            self._qualified[path].update(set(_EXPORTED.findall(source)))
        is_std, is_test = module.origin.module == STD, name.endswith("_test.go")
        if _SHOWCASE.search(name) and (is_test or not is_std):
            (self._shown[path] if is_test else self._advertised).update(_shown_in(source))
            is_beside = is_test and not _SHOWCASE.search(name.rpartition("/")[0])
            where, text = path if is_beside else "", decode(source)
            self.remarks.read_code(where, text, imports)
            self.remarks.read_trailing(where, text, imports)
            if not is_test:  # A program, whose name says what it shows.
                title = " ".join(name.removesuffix(".go").removesuffix("/main").split("/")[-2:])
                self.remarks.note("", title, text, imports)
        elif not is_std and self._remarked < MAX_REMARKED:
            self._remarked += len(source)
            self.asides.read_code(path, decode(source), imports)


def _shown_in(text: bytes) -> list[bytes]:
    """A selected name may be a member, which is written with its dot, or a package's own."""
    selected = _MEMBER.findall(text)
    return [*selected, *(b"." + name for name in selected)]


def symbols_used(source: bytes) -> Iterator[str]:
    """Yield the import paths in one of the project's files, and each "path.Name" and ".Member"."""
    yield from (f".{decode(member)}" for member in set(_MEMBER.findall(source)))
    for path, names in qualified_names(source):
        yield path
        yield from (f"{path}.{decode(name)}" for name in names)
