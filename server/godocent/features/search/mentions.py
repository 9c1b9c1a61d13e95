"""What is said next to a name, away from its declaration: often the words that its users know."""

from __future__ import annotations

import re

from godocent.features.search.words import prose_terms

MAX_REMARKS = 6  # For one name.
MAX_NAMES = 20_000
MAX_CHARS = 300
CROWD = 5  # A passage with more names than this is about none of them.

_NAME = re.compile(r"(?:(\w*)\.|[`\[]|(?=\w+\())\b([A-Z]\w*)")
_HEADING = re.compile(r"#+ (.*)")
_COMMENTED = re.compile(r"(?m)((?:^[ \t]*// .*\n){1,4})[ \t]*(.+)")
_SENTENCE = re.compile(r"(?<=[.:])\s+|\n\s*[-*|] ")
_URL = re.compile(r"\]\([^)]*\)|https?://\S+")


class Remarks:
    def __init__(self) -> None:
        self._said: dict[tuple[str, str], list[str]] = {}

    def terms(self, path: str, name: str) -> list[str]:
        """Return what the package's own files say of a name, then what the whole module says."""
        said = [*self._said.get((path, name), ()), *self._said.get(("", name), ())]
        return list(dict.fromkeys(prose_terms(" ".join(said))))

    def read_prose(self, path: str, text: str) -> None:
        """Read Markdown or a doc comment. A block of code belongs to the sentence above it."""
        heading = lead = ""
        for number, part in enumerate(text.split("```")):
            if number % 2:
                self._note(path, f"{heading} {lead}", part)
                self.read_code(path, part)
                continue
            for block in _URL.sub(" ", part).split("\n\n"):
                if title := _HEADING.match(block.lstrip("\n")):
                    heading, lead = title[1], ""
                elif block.startswith(("\t", "    ")):
                    self._note(path, f"{heading} {lead}", block)
                elif block.strip():
                    for lead in _SENTENCE.split(block.strip()):
                        self._note(path, f"{heading} {lead}", lead)

    def read_code(self, path: str, text: str) -> None:
        for comment, line in _COMMENTED.findall(text):
            example = re.match(r"func Example\w*?([A-Z][^\W_]*)(?:_[a-z]\w*)?\(", line)
            self._note(path, comment, f".{example[1]}" if example else line)

    def _note(self, path: str, remark: str, passage: str) -> None:
        names = {name for qualifier, name in _NAME.findall(passage) if qualifier != "fmt"}
        if len(names) <= CROWD and len(self._said) < MAX_NAMES:
            for name in names:
                said = self._said.setdefault((path, name), [])
                if len(said) < MAX_REMARKS:
                    said.append(remark[:MAX_CHARS])
