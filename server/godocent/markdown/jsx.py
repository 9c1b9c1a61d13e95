"""Finding where JSX tags, expressions and statements end, without understanding them."""

from __future__ import annotations

import re
from typing import NamedTuple

from godocent.golang.syntax.lexical import compiled

# No pattern may start again inside its own failed match, or a long line would take quadratic time.
STRING = r"""(?<!\\)(?:"(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\[\s\S])*+`)"""
COMMENT = r"/\*(?:(?!/\*|\*/)[\s\S])*+\*/"
ONE_STRING = compiled(STRING)
NESTING = compiled(rf"{STRING}|{COMMENT}|[{{}}]")
STATEMENT = compiled(rf"{STRING}|[=+,>]\s*|[][(){{}}\n]")
TAG_NAME = compiled(r"<(/ ?|)([A-Za-z][\w.-]*+(?=[\s/>])|(?=>))")
ATTRIBUTE = compiled(r"""\s*+([\w:@.-]++)(?:\s*=\s*("[^"]*+"|'[^']*+'|(?=\{)|[^\s"'<>`]+))?""")
TAG_END = compiled(r"\s*+(/?)>")
SPREAD = compiled(r"\s*+(?=\{)")
ESCAPE = compiled(r"\\(u[0-9a-fA-F]{4}|[\s\S])")
MAX_TAG_CHARS = 200_000
MAX_FAILURES = 20  # Each brace that never closes costs a scan of the rest of the page.


class Tag(NamedTuple):
    name: str  # Empty for a fragment.
    attributes: dict[str, str]  # An expression keeps its braces.
    end: int
    closing: bool
    empty: bool  # Written <Name />.


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self._failures = 0
        self._closers: dict[int, int] | None = None

    def tag(self, start: int) -> Tag | None:
        """Read the tag at a `<`, or return None if it is not one."""
        text = self.text
        head = TAG_NAME.match(text, start)
        if not head:
            return None
        attributes: dict[str, str] = {}
        at = head.end()
        limit = start + MAX_TAG_CHARS
        while not (tail := TAG_END.match(text, at, limit)):
            found = ATTRIBUTE.match(text, at, limit)
            step = found or SPREAD.match(text, at, limit)
            if not step:
                return None
            at = step.end()
            value = (found and found[2]) or ""
            if value[:1] in ("'", '"'):
                value = value[1:-1]
            elif not value and text.startswith("{", at):
                end = self.expression_end(at)
                if end is None:
                    return None
                value, at = text[at:end], end
            if found:
                attributes[found[1]] = value
        return Tag(head[2], attributes, tail.end(), bool(head[1]), bool(tail[1]))

    def closer(self, start: int) -> tuple[int, int] | None:
        """Return the span of the tag that closes the one at `start`."""
        if self._closers is None:
            self._closers = {}
            unclosed: dict[str, list[int]] = {}
            for found in TAG_NAME.finditer(self.text):
                stack = unclosed.setdefault(found[2].lower(), [])
                if not found[1]:
                    stack.append(found.start())
                elif stack:
                    self._closers[stack.pop()] = found.start()
        at = self._closers.get(start)
        tag = None if at is None else self.tag(at)
        return (at, tag.end) if at and tag else None

    def expression_end(self, start: int) -> int | None:
        """Return the offset after the brace that closes the one at `start`."""
        if self._failures > MAX_FAILURES:
            return None
        depth = 0
        for found in NESTING.finditer(self.text, start):
            depth += (found[0] == "{") - (found[0] == "}")
            if depth == 0:
                return found.end()
        self._failures += 1
        return None

    def statement_end(self, start: int) -> int | None:
        if self._failures > MAX_FAILURES:
            return None
        depth = 0
        for found in STATEMENT.finditer(self.text, start):
            depth += (found[0] in "[({") - (found[0] in "])}")
            if found[0] == "\n" and depth <= 0:
                return found.end()
        self._failures += 1
        return None


def unescape(source: str) -> str:
    """Resolve the backslash escapes of a JavaScript string."""

    def character(found: re.Match[str]) -> str:
        if len(found[1]) == 1:
            return {"n": "\n", "t": "\t", "\n": ""}.get(found[1], found[1])
        return chr(int(found[1][1:], 16))

    # A character outside the first plane is written as two escapes.
    return (
        ESCAPE.sub(character, source).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


def strings_in(source: str) -> list[str]:
    return [unescape(literal[1:-1]) for literal in ONE_STRING.findall(source)]


def string_value(expression: str) -> str | None:
    """Return the text of `{"text"}`, or None for any other expression."""
    literal = expression[1:-1].strip()
    return unescape(literal[1:-1]) if ONE_STRING.fullmatch(literal) else None
