"""The terms that pages are indexed by and queries are looked up by."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from godocent.golang.syntax.lexical import compiled

# Chinese and Japanese put no spaces between words, so each character counts as one.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
TOKEN = compiled(
    rf"@?[^\W{UNSPACED}]++(?:[-./:'’][^\W{UNSPACED}]++)*+|[{UNSPACED}]",
)
HUMP = compiled(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
MAX_TOKEN_CHARS = 120

_STOP_WORDS = """
a am an and are as at be because been being but by can could did do does doing for from had have
he her his how i if into is it its itself me my myself of on onto or our ours she should so than
that the their them then there these they this those to us was we were what whatever when
whenever where whether which who whom why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

SUFFIXES = {
    "ization": "iz", "isation": "iz", "ification": "if", "ability": "", "ibility": "",
    "ically": "ic", "ation": "", "ition": "it", "ction": "ct", "ssion": "ss", "etion": "et",
    "ution": "ut", "ption": "pt", "ment": "", "able": "", "ible": "", "ify": "if",
    "ate": "", "ally": "al", "ly": "", "ery": "er",
}  # fmt: skip
SUFFIX = compiled(f"(?:{'|'.join(SUFFIXES)})$")
SHORTEST_ROOT = 4
PIECE = compiled(r"[^./:]+")
RUN = compiled(r"[^\W_]+")
INFLECTION = compiled(r"(.*[aeiouy].*?)(?<!e)ed|(.*[aeiouy].*)ing")
PLACEHOLDER = compiled(r"<([\w-]+)>")
NUMBER = compiled(r"(?<![^-/])\d+(?:\.\d+)?(?=$|[-/%])")
NUMERIC = {"number": "#", "angle": "#", "fraction": "#/#", "ratio": "#/#", "percentage": "#%"}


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
        humps = [run] if run.islower() or not run.isascii() else HUMP.findall(run)
        words += [stem(word) for word in map(str.lower, humps) if word not in STOP_WORDS]
        if len(humps) > 1:
            wholes.append(stem(run.lower()))
    return Token(tuple(words), tuple(dict.fromkeys(wholes)))


def words_of(text: str) -> list[str]:
    return [word for token in TOKEN.findall(text) for word in analyse(token).words]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Reduce an English word so that its usual forms agree. The result need not be a word."""
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if len(word) > 4 and word.endswith(("ie", "ied")):
        word = word[: word.rindex("i")] + "y"
    found = INFLECTION.fullmatch(word) if word.endswith(("ed", "ing")) else None
    if found and len(root := found[1] or found[2]) > 1:
        doubled = len(root) > 3 and root[-1] == root[-2] and root[-1] not in "lsfz"
        word = root[:-1] if doubled else root + "e" * (len(root) == 2 or root.endswith("at"))
    if found := SUFFIX.search(word):
        root = word[: found.start()] + SUFFIXES[found[0]]
        word = root if len(root) >= SHORTEST_ROOT else word
    if len(word) > 3 and word[-1] in "ey":
        word = word[:-1] + "i" * (word[-1] == "y")
    return word


def class_terms(pattern: str) -> list[str]:
    """Index a row of an API table, such as `-mt-<number>`, by its shape and by its family."""
    shape = _brackets_emptied(pattern.lower())
    shape = PLACEHOLDER.sub(lambda found: NUMERIC.get(found[1], "*"), shape)
    family = shape.lstrip("-").rpartition("-")[0]
    return [f".{shape}", f".{family}-"] if family else [f".{shape}"]


def class_guesses(word: str) -> list[str]:
    """The terms of rows that could define a class such as `md:-mt-4`, most exact first."""
    name = _brackets_emptied(word.lower()).rpartition(":")[2].strip("!")
    bare = name.partition("/")[0]  # Less a modifier, as in bg-black/50.
    if "-" not in name:
        return [f".{name}", f".{name}-"]
    guesses = [name, NUMBER.sub("#", name), bare, NUMBER.sub("#", bare), f"{bare.rstrip('-*')}-"]
    parts = bare.split("-")
    families = ["-".join(parts[:count]) for count in range(len(parts) - 1, 0, -1)]
    guesses += (f"{family}-*" for family in families)
    return [f".{guess}" for guess in dict.fromkeys(guesses)]


def _brackets_emptied(name: str) -> str:
    return re.sub(r"\([^()]*+\)", "()", re.sub(r"\[[^][]*+\]", "[]", name))
