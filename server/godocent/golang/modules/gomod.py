"""go.mod and go.work files. Any text parses: a broken line becomes a problem and is skipped."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import msgspec

from godocent.base.files import text_of
from godocent.golang.modules import paths, releases, semver

MAX_BYTES = 16 * 2**20
MAX_PROBLEMS = 100

_TOKEN = re.compile(r'//.*|"(?:\\.|[^"\\])*"|`[^`]*`|[()\[\],]|(?:[^\s()\[\],/]|/(?!/))+')
_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_VERBS = frozenset(
    ["module", "go", "toolchain", "require", "exclude", "replace", "retract", "use"]
) | {"godebug", "tool", "ignore"}


class Span(NamedTuple):
    """A word's place. Lines and columns count from 0, columns in characters after any BOM."""

    line: int
    start: int
    end: int


class Entry(msgspec.Struct, frozen=True, gc=False):
    """A module path or a folder as one line names it, with its version if it has one."""

    path: str
    version: str  # Empty for a folder, and for a replace directive that covers all versions.
    path_span: Span
    version_span: Span | None = None
    indirect: bool = False


class Replace(msgspec.Struct, frozen=True):
    old: Entry
    new: Entry


class Retract(msgspec.Struct, frozen=True):
    low: str
    high: str
    reason: str


class Problem(msgspec.Struct, frozen=True):
    line: int  # From 0.
    message: str
    module: str | None = None  # The module that the line is about.
    unsettles: bool = False  # True if the module's version cannot be known because of it.


class GoMod(msgspec.Struct, kw_only=True):
    """A parsed go.mod or go.work file. Parsed files are shared: do not change one."""

    module: str | None = None
    module_span: Span | None = None
    deprecated: str | None = None
    go: str | None = None
    toolchain: str | None = None
    requires: list[Entry] = []
    excludes: list[Entry] = []
    replaces: list[Replace] = []
    retracts: list[Retract] = []
    uses: list[Entry] = []
    ignored: list[str] = []  # The paths of ignore directives, as written.
    problems: list[Problem] = []

    @property
    def pruned(self) -> bool:
        """True if the file lists every module that its packages need."""
        return releases.key(self.go) >= releases.key("1.17")

    def retraction(self, version: str) -> str | None:
        """Return the reason, which may be empty, if the file retracts this version."""
        for retract in self.retracts:
            if semver.key(retract.low) <= semver.key(version) <= semver.key(retract.high):
                return retract.reason
        return None

    def ignores(self, folder: str) -> bool:
        """Tell whether a pattern with "..." leaves out a folder, given from the module's root.

        "./gen" names one folder, and "gen" each folder of that name; all below goes with it.
        """
        inside = f"/{folder.strip('/')}/"
        return inside != "//" and any(
            inside.startswith(f"{path[1:].rstrip('/')}/")
            if path.startswith("./")
            else f"/{path.strip('/')}/" in inside
            for path in self.ignored
        )

    def entry_at(self, line: int, column: int) -> Entry | None:
        """Return the entry whose path or version touches a position."""
        sides = (side for replace in self.replaces for side in (replace.old, replace.new))
        for entry in (*self.requires, *self.excludes, *sides, *self.uses):
            first, last = entry.path_span, entry.version_span or entry.path_span
            if first.line == line and first.start <= column <= last.end:
                return entry
        return None


def parse(data: bytes, *, dependency: bool = False) -> GoMod:
    """Parse a file. In a dependency's, as for the go command, "v1.2" stands for "v1.2.0"."""
    parser = _Parser(dependency)
    for number, line in enumerate(text_of(data).split("\n")):
        parser.read(number, line)
    return parser.finish()


def is_folder(target: str) -> bool:
    """Tell a replace directive's folder from a module path, by the rules of any system."""
    return bool(re.match(r"\.{1,2}($|[/\\])|[/\\]|[A-Za-z]:", target))


class _Word(NamedTuple):
    text: str
    span: Span


class _Broken(Exception):
    pass


def _is_module(word: str) -> bool:
    return paths.is_fetchable(word) and not semver.is_valid(word)


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] not in '"`' or text[-1] != text[0]:
        return text
    return text[1:-1] if text[0] == "`" else re.sub(r"\\(.)", r"\1", text[1:-1])


class _Parser:
    def __init__(self, dependency: bool) -> None:
        self.file = GoMod()
        self.dependency = dependency
        self.block: str | None = None
        self.block_line = 0
        self.block_comments: list[str] = []
        self.comments: list[str] = []
        self.marker: str | None = None  # The last one seen, while inside a merge conflict.
        self.block_before_conflict: str | None = None
        self.sides: dict[int, str] = {}  # For each line inside a conflict, the marker above it.
        self.unreadable: list[Problem] = []

    def read(self, number: int, line: str) -> None:
        if line.startswith(_MARKERS):
            self._conflict_marker(number, line[:7])
            return
        if self.marker == "|||||||":  # The common ancestor, which neither side wants.
            return
        if self.marker:
            self.sides[number] = self.marker
        words = [_Word(m[0], Span(number, *m.span())) for m in _TOKEN.finditer(line)]
        trailing = words.pop().text[2:].strip() if words and words[-1].text[:2] == "//" else None
        if trailing is not None:
            self.comments.append(trailing)
        if words:
            self._statement(number, words, trailing or "")
        if words or trailing is None:
            self.comments = []

    def finish(self) -> GoMod:
        file = self.file
        if self.block:
            self._problem(self.block_line, f"the {self.block} block is not closed")
        required = {entry.path for entry in file.requires}
        for problem in self.unreadable:
            unsettles = problem.module not in required
            file.problems.append(msgspec.structs.replace(problem, unsettles=unsettles))
        if self.sides:
            self._compare_sides(((r, r.version) for r in file.requires), one_side_counts=False)
            targets = ((r.old, f"{r.new.path} {r.new.version}".strip()) for r in file.replaces)
            self._compare_sides(targets, one_side_counts=True)
        file.problems.sort(key=lambda problem: problem.line)
        return file

    def _problem(self, line: int, message: str, module: str | None = None) -> None:
        if len(self.file.problems) < MAX_PROBLEMS:
            self.file.problems.append(Problem(line, message, module))

    def _conflict_marker(self, number: int, marker: str) -> None:
        if self.marker is None:
            self._problem(number, "a merge conflict marker")
            self.block_before_conflict = self.block
        elif marker != ">>>>>>>":
            self.block = self.block_before_conflict
        self.marker = None if marker == ">>>>>>>" else marker

    def _compare_sides(self, stated: Iterable[tuple[Entry, str]], one_side_counts: bool) -> None:
        claims: dict[str, dict[str, str]] = {}
        lines: dict[str, int] = {}
        for entry, value in stated:
            if side := self.sides.get(entry.path_span.line):
                claims.setdefault(entry.path, {})[side] = value
                lines.setdefault(entry.path, entry.path_span.line)
        for module, by_side in claims.items():
            values = list(dict.fromkeys(by_side.values()))
            if one_side_counts and len(by_side) == 1:
                values.append("no replacement")
            if len(values) > 1:
                message = f"a merge conflict leaves {module} between {' and '.join(values)}"
                self.file.problems.append(Problem(lines[module], message, module, unsettles=True))

    def _statement(self, number: int, words: list[_Word], trailing: str) -> None:
        first = words[0].text
        if first == ")":
            if self.block is None:
                self._problem(number, "a parenthesis closes no block")
            self.block = None
            return
        # A module may be called "tool", but then a version or an arrow follows.
        if self.block and first in _VERBS and len(words) > 1:
            second = words[1].text
            if second != "=>" and (first == "retract" or not semver.is_valid(second)):
                self._problem(self.block_line, f"the {self.block} block is not closed")
                self.block = None
        verb, arguments = (self.block, words) if self.block else (first, words[1:])
        if not self.block and arguments and arguments[0].text == "(":
            if arguments[-1].text == ")":
                arguments = arguments[1:-1]
            else:
                arguments = arguments[1:]
                self.block, self.block_line, self.block_comments = verb, number, self.comments
            if not arguments:
                return
        try:
            self._directive(verb, arguments, trailing)
        except _Broken as broken:
            self._broken(number, verb, words, str(broken))

    def _broken(self, number: int, verb: str, words: list[_Word], cause: str) -> None:
        texts = [word.text.strip('"`') for word in words]
        named = (text for text in texts[:3] if _is_module(text))
        module = next(named, None)
        message = f"cannot read {' '.join(word.text for word in words)[:200]!r}: {cause}"
        if module and (verb == "require" or verb not in _VERBS):
            self.unreadable.append(Problem(number, message, module))
        else:
            self._problem(number, message, module if verb in ("replace", "exclude") else None)
        if verb not in ("replace", "exclude"):  # Lines that were joined hide several requirements.
            self.unreadable += (
                Problem(number, message, path)
                for path, version in pairwise(texts)
                if path != module and _is_module(path) and semver.is_valid(version)
            )

    def _directive(self, verb: str, words: list[_Word], trailing: str) -> None:
        file = self.file
        if verb == "require":
            indirect = trailing == "indirect" or trailing.startswith("indirect;")
            file.requires.append(self._versioned(words, indirect))
        elif verb == "exclude":
            file.excludes.append(self._versioned(words))
        elif verb == "replace":
            file.replaces.append(self._replace(words))
        elif verb == "retract":
            file.retracts.append(self._retract(words))
        elif verb in ("module", "go", "toolchain", "use", "ignore"):
            if len(words) != 1:
                raise _Broken(f"{verb} takes one word")
            self._single(verb, _unquoted(words[0].text), words[0].span)
        elif verb not in _VERBS:
            raise _Broken("it is no directive")

    def _single(self, verb: str, text: str, span: Span) -> None:
        file = self.file
        if verb == "use":
            file.uses.append(Entry(text, "", span))
        elif verb == "ignore":
            file.ignored.append(text)
        elif verb == "module":
            if fault := paths.import_path_fault(text):
                raise _Broken(fault)
            if file.module is None:
                file.module, file.module_span = text, span
                notice = re.search(r"(?s)(?:^|\n\n)Deprecated: *(.*?)(?:$|\n\n)", self._remark())
                file.deprecated = notice[1] if notice else None
        elif not releases.is_valid(text) and (verb, text) != ("toolchain", "default"):
            raise _Broken("it names no version of Go")
        elif verb == "go":
            file.go = file.go or text.removeprefix("go")
        else:
            file.toolchain = file.toolchain or text

    def _remark(self) -> str:
        return "\n".join(self.comments or (self.block_comments if self.block else ()))

    def _version(self, word: _Word) -> str:
        text = _unquoted(word.text)
        version = semver.canonical(text)
        if version is None or (not self.dependency and text.count(".") < 2):
            raise _Broken("the version is not of the form v1.2.3")
        return version

    def _path(self, word: _Word) -> str:
        path = _unquoted(word.text)
        if fault := paths.import_path_fault(path):
            raise _Broken(fault)
        return path

    def _versioned(self, words: list[_Word], indirect: bool = False, fit: bool = True) -> Entry:
        if len(words) != 2:
            raise _Broken("a module path and a version are needed")
        path, version = self._path(words[0]), self._version(words[1])
        if fit and not paths.fits(path, version):
            raise _Broken("the major version does not fit the module path")
        return Entry(path, version, words[0].span, words[1].span, indirect)

    def _replace(self, words: list[_Word]) -> Replace:
        texts = [word.text for word in words]
        arrow = texts.index("=>") if "=>" in texts else 0
        left, right = words[:arrow], words[arrow + 1 :]
        if not left or not right:
            raise _Broken("it needs a module, => and a replacement")
        if len(left) == 1:
            old = Entry(_unquoted(left[0].text), "", left[0].span)  # Go takes any word here.
        else:
            old = self._versioned(left)
        if len(right) == 1 and is_folder(folder := _unquoted(right[0].text)):
            return Replace(old, Entry(folder, "", right[0].span))
        return Replace(old, self._versioned(right, fit=False))

    def _retract(self, words: list[_Word]) -> Retract:
        if len(words) == 5 and [word.text for word in words[::2]] == ["[", ",", "]"]:
            return Retract(self._version(words[1]), self._version(words[3]), self._remark())
        if len(words) != 1:
            raise _Broken("it needs a version or [low, high]")
        return Retract(self._version(words[0]), self._version(words[0]), self._remark())
