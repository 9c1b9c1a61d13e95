"""Words, as the searches of symbols and of guides both split, reduce and weigh them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

# Chinese and Japanese put no spaces between words, so each character counts as one.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
HUMP = re.compile(r"IPv\d|[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")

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
SUFFIX = re.compile(f"(?:{'|'.join(SUFFIXES)})$")
SHORTEST_ROOT = 4
INFLECTION = re.compile(r"(.*[aeiouy].*?)(?<!e)ed|(.*[aeiouy].*)ing")
_UNINFLECTED = frozenset({"https", "statement"})
_IRREGULAR = {"ids": "id", "ips": "ip", "settings": "setting", "setting": "setting"}

_FRAMING = """
about again all also always another any anything available back between both certain check code come
current custom data different does each else even every everything function get give given go golang
has here how in just keep know let like look lot make many method more most much need never no not
object off one only other out over own particular please possible program put really return same see
several single some someone something specific still such take tell thing through too try two under
up use using value very via want way while within without work
"""


def humps(run: str) -> list[str]:
    """Split a run of letters and digits, such as `ParseInt64`, into its words."""
    return HUMP.findall(run) if run.isascii() else [run]


@lru_cache(maxsize=32768)
def stem(word: str) -> str:
    """Reduce an English word so that its usual forms agree. The result need not be a word."""
    if len(word) < 4 or not word.isalpha() or word in _UNINFLECTED or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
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


# Stems that frame a question more often than they name its subject.
FRAMING = frozenset(map(stem, _FRAMING.split()))


def first_few(names: Sequence[str], most: int) -> str:
    """Return a list such as "a, b and 3 more"."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
