"""The terms that pages are indexed by and queries are looked up by."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from godocent.base.english import STOP_WORDS, UNSPACED, humps, stem
from godocent.golang.syntax.lexical import compiled

TOKEN = compiled(
    rf"@?[^\W{UNSPACED}]++(?:[-./:'’][^\W{UNSPACED}]++)*+|[{UNSPACED}]",
)
MAX_TOKEN_CHARS = 120

PIECE = compiled(r"[^./:]+")
RUN = compiled(r"[^\W_]+")


class Token(NamedTuple):
    words: tuple[str, ...]  # Stems, in order.
    wholes: tuple[str, ...]  # The identifiers that the words make up, longest first.


def analyse(token: str) -> Token:
    """Split one match of TOKEN, such as `mcp_servers.GitHub`."""
    if len(token) > MAX_TOKEN_CHARS:
        return Token((), ())
    if not token.isascii():
        letters = unicodedata.normalize("NFKD", token.replace("’", "'"))
        token = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if "'" in token:
        token = "" if token.lower().endswith("n't") else max(token.split("'"), key=len)
    if token.isalnum() and token[1:].islower():
        word = token.lower()
        return Token(() if word in STOP_WORDS else (stem(word),), ())
    words: list[str] = []
    pieces = [token, *PIECE.findall(token), token.lstrip("@")]
    wholes = [f"={piece.lower()}" for piece in pieces if not piece.isalnum()]
    for run in RUN.findall(token):
        parts = [run] if run.islower() else humps(run)
        words += [stem(word) for word in map(str.lower, parts) if word not in STOP_WORDS]
        if len(parts) > 1:
            wholes.append(stem(run.lower()))
    return Token(tuple(words), tuple(dict.fromkeys(wholes)))


def words_of(text: str) -> list[str]:
    return [word for token in TOKEN.findall(text) for word in analyse(token).words]
