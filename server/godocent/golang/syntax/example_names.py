"""Which examples a test file may hold, and what each is about. Needs no parser."""

from __future__ import annotations

import re
from collections.abc import Callable

from godocent.golang.syntax.lexical import decode

_FUNCTION = re.compile(rb"func\s++(?:/\*[^*]*+\*/\s*+)?Example([\w\x80-\xff]*+)")
_MAX_NAME = 1000


def example_names(source: bytes) -> tuple[str, ...]:
    """Return a superset of the names that `read_examples` gives for a file."""
    return tuple(dict.fromkeys(map(decode, _FUNCTION.findall(source))))


def split_name(name: str, exists: Callable[[str], bool]) -> tuple[str, str] | None:
    """Return what an example documents ("F", "T", "T.M", or "" for the package) and its suffix.

    Identifiers may hold underscores too, so the longest target that exists wins.
    """
    if len(name) > _MAX_NAME:
        return None
    words = name.split("_")
    for count in range(len(words), 0, -1):
        suffix = "_".join(words[count:])
        if count < len(words) and not suffix[:1].islower():
            continue
        whole = "_".join(words[:count])
        if not whole:
            return "", suffix
        if not whole[0].isupper():
            continue
        methods = [
            f"{'_'.join(words[:cut])}.{'_'.join(words[cut:count])}"
            for cut in range(1, count)
            if words[cut][:1].isupper()
        ]
        for target in (whole, *methods):
            if exists(target):
                return target, suffix
    return None
