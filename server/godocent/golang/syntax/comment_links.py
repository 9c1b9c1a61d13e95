"""Finds URLs, defined links and doc links in the prose of a doc comment."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Protocol

from godocent.base.model.comment import DocLink, Inline, Link
from godocent.golang.syntax.lexical import compiled

SCHEMES = "https?|file|ftp|gopher|mailto|nntp"

_BRACKETED = compiled(r"\[([^\[\]]*+)\]")
_URL_START = compiled(
    rf"(?<![^\W\d])(?:{SCHEMES})://[A-Za-z0-9_@\[\]-](?:[.:]*+[A-Za-z0-9_@\[\]-])*+"
)
_URL_STEP = compiled(r"[.,:;?!]*+([A-Za-z0-9$'*+&#=@~_/%-]++|[()\[\]{}])")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_PATH_ELEMENT = r"[A-Za-z0-9_~+-]++(?:\.++[A-Za-z0-9_~+-]++)*+"
_IMPORT_PATH = compiled(rf"(?!-){_PATH_ELEMENT}(?:/{_PATH_ELEMENT})++")


class LinkScope(Protocol):
    """The names that a comment's doc links can refer to."""

    def package(self, name: str) -> str | None:
        """Return the import path of an imported or standard package; "" for this package."""

    def has(self, name: str) -> bool:
        """Tell whether this package declares "Name" or "Type.Member"."""


def linked(text: str, urls: Mapping[str, str], scope: LinkScope | None) -> tuple[Inline, ...]:
    """Split a paragraph into plain text and links. `urls` holds the comment's definitions."""
    parts: list[Inline] = []
    done = 0
    for found in _BRACKETED.finditer(text):
        url = urls.get(found[1].replace("\n", " ").replace("\t", " "))
        link = Link(found[1], url) if url else _doc_link(found, scope)
        if link:
            parts += _with_urls(text[done : found.start()])
            parts.append(link)
            done = found.end()
    parts += _with_urls(text[done:])
    return tuple(parts)


def link_at(line: str, column: int) -> tuple[int, int, str] | None:
    """Return the possible doc link at a column: its start, end and text, without [, ] or *."""
    for found in _BRACKETED.finditer(line):
        if found.start() <= column < found.end() and _target(found):
            text = found[1].removeprefix("*")
            return found.end(1) - len(text), found.end(1), text
    return None


def without_link_brackets(text: str) -> str:
    """Drop the brackets of what can only be a doc link, without looking any name up."""

    def plain(found: re.Match[str]) -> str:
        package, name = _target(found) or ("", "")
        return found[1] if name or "/" in package else found[0]

    return _BRACKETED.sub(plain, text) if "[" in text else text


def _doc_link(found: re.Match[str], scope: LinkScope | None) -> DocLink | None:
    target = _target(found)
    if target is None:
        return None
    package, name = target
    if "/" in package:
        return DocLink(found[1], package, name)
    if scope is None:
        return None
    if not package:
        return DocLink(found[1], "", name) if scope.has(name) else None
    import_path = scope.package(package)
    return None if import_path is None else DocLink(found[1], import_path, name)


def _target(found: re.Match[str]) -> tuple[str, str] | None:
    """Split bracketed text into a package and a name, if it is shaped like a doc link."""
    text, start, end = found.string, found.start(), found.end()
    if not (_separates(text[start - 1 : start]) and _separates(text[end : end + 1])):
        return None  # As in map[Key]Value.
    parts = found[1].removeprefix("*").split(".")
    names: list[str] = []
    while parts and len(names) < 2 and parts[-1][:1].isupper() and parts[-1].isidentifier():
        names.insert(0, parts.pop())
    package = ".".join(parts)
    if parts and not (package.isidentifier() or _IMPORT_PATH.fullmatch(package)):
        return None
    return package, ".".join(names)


def _separates(character: str) -> bool:
    return character in " \t\r\n" or unicodedata.category(character)[0] == "P"


def _with_urls(text: str) -> Iterator[Inline]:
    done = 0
    unclosed_until = 0
    while found := _URL_START.search(text, max(done, unclosed_until)):
        end, unclosed_until = _url_end(text, found.end())
        if found.start() > done:
            yield text[done : found.start()]
        url = text[found.start() : end]
        yield Link(url, url)
        done = end
    if done < len(text):
        yield text[done:]


def _url_end(text: str, position: int) -> tuple[int, int]:
    """Return where a URL ends, with its brackets balanced, and how far the scan went."""
    end = position
    expected: list[str] = []
    while step := _URL_STEP.match(text, position):
        token = step[1]
        if token in _CLOSERS:
            expected.append(_CLOSERS[token])
        elif token in ")]}" and (not expected or expected.pop() != token):
            break
        position = step.end()
        if not expected:
            end = position
    return end, position
