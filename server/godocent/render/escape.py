"""Keeps foreign text as text in Markdown and terminals.

People and agents also read the raw Markdown, so a character is escaped only where it would act.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from godocent.golang.syntax.lexical import compiled

# Stands for finished Markdown inside text that is being escaped. `printable` never lets it by.
SLOT = "\0"

_CONTROLS = compiled(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BACKTICKS = compiled(r"`+")
_ACTIVE = compiled(
    r"""
      `
    | \\(?=[!-/:-@\[-`{-~\0]|$)
    | <(?=[A-Za-z/!?]|[^\s<>@]*+@)    # a tag or an autolink
    | &(?=\#?\w++;)                   # an entity
    | (?<=\])\(                       # the target of a link or an image
    | !(?=\0)                         # would turn a link into an image
    """,
    re.VERBOSE,
)
_DELIMITERS = {mark: compiled(re.escape(mark) + "+") for mark in "*_~"}
_BLOCK_START = compiled(
    r"\d{1,9}(?=[.)](?: |$))|(?=#{1,6}(?: |$)|[-+*](?: |$)|>|~~~|[-*_= ]++$|\[(?:\\.|[^\]])*+\]:)"
)
_BARE_LINK = compiled(r"(?i)(?<=www)\.|:(?=//)")
_UNSAFE_IN_URL = compiled(r"[\s<>()\\`\"|]")
_LABEL_BRACKETS = compiled(r"\\.|[\[\]]")


def printable(text: str) -> str:
    """Drop the characters that control a terminal or reorder text. Tabs and newlines stay."""
    return _CONTROLS.sub("", text)


def inline(text: str) -> str:
    """Return text as one line of Markdown that shows it as written, keeping its `code spans`."""
    text = " ".join(printable(text).split())
    spans = list(code_spans(text))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    prose = SLOT.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return filled(prose, (text[start:end] for start, end in spans))


def filled(prose: str, pieces: Iterable[str]) -> str:
    """Escape one printable line, and put a piece of finished Markdown in each SLOT."""
    prose = _ACTIVE.sub(r"\\\g<0>", prose)
    for mark, runs in _DELIMITERS.items():
        if prose.count(mark) > 1:
            prose = _without_emphasis(prose, mark, runs)
    if start := _BLOCK_START.match(prose):
        prose = f"{start[0]}\\{prose[start.end() :]}"
    if _BARE_LINK.search(prose):
        prose = " ".join(map(_without_bare_link, prose.split(" ")))
    first, *rest = prose.split(SLOT)
    return first + "".join(piece + after for piece, after in zip(pieces, rest, strict=True))


def code_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each code span that an author wrote, with its backticks."""
    runs = [run.span() for run in _BACKTICKS.finditer(text)]
    closers: dict[int, tuple[int, int]] = {}
    nearest: dict[int, tuple[int, int]] = {}
    for start, end in reversed(runs):
        if end - start in nearest:
            closers[start] = nearest[end - start]
        nearest[end - start] = start, end
    done = 0
    for start, _ in runs:
        if start >= done and start in closers:
            close, end = closers[start]
            # In `old' or ``TeX'' quoting, the next backtick opens another quote.
            if not (text[close - 1] in " (" and text[end : end + 1].isalnum()):
                yield start, end
                done = end


def code_span(text: str) -> str:
    text = " ".join(printable(text).split())
    if "`" not in text:
        return f"`{text}`" if text else ""
    ticks = "`" * (_longest_run(text) + 1)
    return f"{ticks} {text} {ticks}"


def fence(code: str, language: str = "go") -> str:
    """Return a code block, with no final newline, that its content cannot close."""
    code = printable(code).strip("\n")
    ticks = "`" * max(3, _longest_run(code) + 1)
    language = re.sub(r"[^\w+#.-]", "", language)
    return f"{ticks}{language}\n{code}\n{ticks}"


def link(text: str, url: str) -> str:
    """Return a link with plain text as its label. The caller vouches for the URL's scheme."""
    label = inline(text)
    if "[" in text or "]" in text:
        # Brackets in a code span need no escape, but not every renderer agrees: do without spans.
        label = filled(" ".join(printable(text).split()), ())
        label = _LABEL_BRACKETS.sub(lambda found: found[0].rjust(2, "\\"), label)
    return f"[{label}]({_UNSAFE_IN_URL.sub(_percent_encoded, printable(url))})"


def _percent_encoded(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def _without_emphasis(prose: str, mark: str, runs: re.Pattern[str]) -> str:
    """Escape the runs of one mark, but only if two of them could pair up."""

    def roles(run: re.Match[str]) -> tuple[bool, bool]:
        before = prose[run.start() - 1 : run.start()] or " "
        after = prose[run.end() : run.end() + 1] or " "
        if mark == "_" and before.isalnum() and after.isalnum():
            return False, False
        opens = after != " " and not (before.isalnum() and _is_punctuation(after))
        closes = before != " " and not (after.isalnum() and _is_punctuation(before))
        return opens, closes

    is_open = False
    for opens, closes in map(roles, runs.finditer(prose)):
        if is_open and closes:
            return runs.sub(
                lambda run: f"\\{mark}" * len(run[0]) if any(roles(run)) else run[0], prose
            )
        is_open = is_open or opens
    return prose


def _is_punctuation(character: str) -> bool:
    return character.isascii() and not character.isalnum()


def _without_bare_link(word: str) -> str:
    """Renderers that link bare addresses would swallow the escape or backtick after one."""
    return _BARE_LINK.sub(r"\\\g<0>", word) if "\\" in word or SLOT in word else word
