"""Module versions: semantic versions with a "v", and pseudo-versions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

INCOMPATIBLE = "+incompatible"
MAX_LENGTH = 256

_NUMBER = "(0|[1-9][0-9]*)"
_WORDS = r"([0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)"
_VERSION = re.compile(rf"v{_NUMBER}(?:\.{_NUMBER}(?:\.{_NUMBER}(?:-{_WORDS})?(?:\+{_WORDS})?)?)?")
_PSEUDO = r"v\d+\.(?:0\.0-|\d+\.\d+-(?:[^+]*\.)?0\.)(\d{14})-[A-Za-z0-9]+(?:\+incompatible)?"

Key = tuple[int, int, int, bool, tuple[tuple[bool, int, str], ...]]
_INVALID: Key = (-1, 0, 0, False, ())


@lru_cache(maxsize=4096)
def key(version: str) -> Key:
    """Return what orders versions. All invalid ones are equal, and below every valid one."""
    match = _VERSION.fullmatch(version) if len(version) <= MAX_LENGTH else None
    if match is None:
        return _INVALID
    words = match[4].split(".") if match[4] else []
    if any(word.isdigit() and word != str(int(word)) for word in words):
        return _INVALID
    prerelease = tuple((False, int(w), "") if w.isdigit() else (True, 0, w) for w in words)
    return int(match[1]), int(match[2] or 0), int(match[3] or 0), not words, prerelease


def is_valid(version: str) -> bool:
    return key(version) != _INVALID


def canonical(version: str) -> str | None:
    """Complete a short version and drop build metadata but "+incompatible"; None if invalid."""
    if not is_valid(version):
        return None
    core = version.partition("+")[0]
    core += ".0" * max(0, 2 - core.count("."))
    return core + INCOMPATIBLE if version.endswith(INCOMPATIBLE) else core


def is_canonical(version: str) -> bool:
    return canonical(version) == version


def major(version: str) -> int:
    return key(version)[0]


def is_release(version: str) -> bool:
    return key(version)[3]


def pseudo_time(version: str) -> str | None:
    """Return the RFC 3339 commit time of a pseudo-version, or None for any other."""
    match = re.fullmatch(_PSEUDO, version) if "-" in version else None
    if match is None:
        return None
    t = match[1]
    return f"{t[:4]}-{t[4:6]}-{t[6:8]}T{t[8:10]}:{t[10:12]}:{t[12:]}Z"


def is_pseudo(version: str) -> bool:
    return pseudo_time(version) is not None


def newest_first(versions: Iterable[str]) -> list[str]:
    return sorted(set(versions), key=lambda version: (key(version), version), reverse=True)


def preferred(versions: Iterable[str]) -> str | None:
    """Return the highest release, else the highest prerelease, else the highest pseudo-version."""
    return max(versions, key=lambda v: (is_release(v), not is_pseudo(v), key(v)), default=None)
