"""What is said next to a name, away from its declaration: often the words that its users know."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from heapq import nsmallest

from godocent.features.search.words import prose_terms

MAX_REMARKS = 8  # For one name.
MAX_NAMES = 20_000
MAX_PASSAGES = 12_000
MAX_CHARS = 300
MAX_CODE_CHARS = 2500
OPENING_CHARS = 700
CROWD = 5  # A passage is about so many of its names at most: the rarest.

_NAME = re.compile(r"(?:\b(\w+)\.|([).]\.?|[`\[])|\b(?=[A-Z]\w+[(:{]))([A-Z]\w*)(:?)")
_CITED = re.compile(r"(?:\b(\w+)\.|([`\[])|(?<=[a-z,] )|\b(?=\w+\(|[A-Z][a-z]+[A-Z]))([A-Z]\w*)()")
_HEADING = re.compile(r"(#+) (.*)")
_COMMENTED = re.compile(r"\n[ \t]+(// .*(?:\n[ \t]*// .*){0,3})\n((?:[ \t]*+[^/\n].*\n){1,4})")
_SHOWING = re.compile(r"\nfunc (?:\(\w+ \*?\w+\) )?(?:Test|Example)(\w+)\(.*")
_CASE = re.compile(r'(?:\.Run|It|Convey)\("([^"\n]+)"')
_SENTENCE = re.compile(r"(?<=[.:])\s+|\n\s*(?:[-*] |\|)")
_NOT_PROSE = re.compile(r"(?s)\A---\n.*?\n---|```.*?(?:```|\Z)|<[^<>]*>|!\[[^\[\]]*")
_URL = re.compile(r"\]\([^)]*\)|https?://\S+")
# In a snippet with no imports, these select no member of the module's types.
_FOREIGN = frozenset({"fmt", "log", "os", "time", "context", "strings", "errors", "t", "assert"})


class Remarks:
    """A name is "Name", ".Member" or "qualifier.Name", and counts within one path or in all."""

    def __init__(self) -> None:
        self._passages: list[tuple[str, str, set[str]]] = []
        self._said: dict[tuple[str, str], list[str]] = {}

    def terms(self, path: str, name: str) -> list[str]:
        """Return what the package's own files say of a name, then what the whole module says."""
        said = [*self._said.get((path, name), ()), *self._said.get(("", name), ())]
        return prose_terms(" . ".join(said)) if said else []

    def read_prose(self, path: str, text: str, packages: Collection[str] = ()) -> None:
        """Read Markdown or a doc comment. A block of code belongs to the sentence above it."""
        headings: dict[int, str] = {}
        heading = lead = ""
        titled: set[str] = set()  # A heading that is a name claims the paragraph below it.
        for number, part in enumerate(text.split("```")):
            if number % 2:
                self.note(path, f"{heading} {lead}", part, packages)
                self.read_code(path, f"\n{part}".replace("\n//", "\n\t//"), packages)
                continue
            for block in without_addresses(part).replace("\n#", "\n\n#").split("\n\n"):
                if title := _HEADING.match(block := block.lstrip("\n")):
                    level = len(title[1])
                    headings = {n: each for n, each in headings.items() if 1 < n < level}
                    headings[level] = title[2]
                    heading, lead = " . ".join([*headings.values()][:-3:-1]), ""
                    block = block[title.end() :]
                    is_name = " " not in title[2].partition("(")[0].strip()
                    titled = _names(_CITED, f"`{title[2]}" * is_name, packages)
                if block.startswith(("\t", "    ")):
                    self.note(path, f"{heading} {lead}", block, packages)
                elif block.strip():
                    self._note(path, block, titled)
                    titled = set()
                    for lead in _SENTENCE.split(block.strip()):
                        self._note(path, f"{heading} {lead}", _names(_CITED, lead, packages))

    def read_code(self, path: str, text: str, packages: Collection[str] = ()) -> None:
        """Read the comments above statements, and the names of tests and examples."""
        for comment, lines in _COMMENTED.findall(text):
            self.note(path, comment, lines, packages)
        for found in _SHOWING.finditer(text):
            body = text[found.end() : found.end() + MAX_CODE_CHARS].partition("\n}")[0]
            above = text[max(0, found.start() - MAX_CHARS) : found.start()].rpartition("\n\n")[2]
            remark = " . ".join(
                [found[1], above * above.startswith("//"), *_CASE.findall(body)[:3]]
            )
            self.note(path, remark, body, packages)

    def read_trailing(self, path: str, text: str, packages: Collection[str] = ()) -> None:
        for line in text.split("\n"):
            code, _, comment = line.partition(" // ")
            if comment:
                self.note(path, comment, code, packages)

    def note(self, path: str, remark: str, code: str, packages: Collection[str] = ()) -> None:
        if len(self._passages) < MAX_PASSAGES:
            self._note(path, remark, _names(_NAME, code, packages))

    def settle(self) -> None:
        """Give each passage read so far to its names, the most pointed ones first."""
        counts = Counter(name for _, _, names in self._passages for name in names)
        self._passages.sort(key=lambda passage: len(passage[2]))
        for path, remark, names in self._passages:
            for name in nsmallest(CROWD, sorted(names), key=counts.__getitem__):
                if len(self._said) < MAX_NAMES:
                    is_qualified = "." in name[1:]
                    said = self._said.setdefault(("" if is_qualified else path, name), [])
                    if len(said) < MAX_REMARKS and remark not in said:
                        said.append(remark)
        self._passages.clear()

    def _note(self, path: str, remark: str, names: set[str]) -> None:
        if names and len(self._passages) < MAX_PASSAGES:
            self._passages.append((path, remark[:MAX_CHARS], names))


def opening(markdown: str) -> str:
    """Return the first prose of a page."""
    text = _NOT_PROSE.sub(" ", without_addresses(markdown[: 10 * OPENING_CHARS]))
    return " ".join(text.split())[:OPENING_CHARS]


def without_addresses(text: str) -> str:
    return _URL.sub(" ", text)


def _names(pattern: re.Pattern[str], text: str, packages: Collection[str]) -> set[str]:
    names = set()
    for qualifier, before, name, colon in pattern.findall(text):
        if qualifier in packages:
            names.add(f"{qualifier}.{name}")
        elif qualifier not in _FOREIGN:
            is_member = qualifier or colon or before.endswith(".")
            names.add(f".{name}" if is_member else name)
            if not is_member and pattern is _CITED:
                names.add(f".{name}")
    return names
