"""Where a reader starts in a package with thousands of names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from godocent.base.model.docs import Entry, Family

HUGE = 250  # Functions and types.
MAX_CONSTRUCTORS, MAX_USED = 8, 16
LEAST_FAMILY = 12
_FIRST_WORD = re.compile(r"(?:New|Get|With|Err)?(?:[A-Z]+(?![a-z])|[A-Z][a-z]*)\d*")
_MAKER = re.compile(r"(?:New|Open|Dial|Connect|Default)(?![a-z])")


def is_huge(entries: Sequence[Entry]) -> bool:
    return sum(each.kind in ("func", "type") for each in entries) >= HUGE


def way_in(entries: Sequence[Entry], mentions: Mapping[str, int]) -> tuple[str, ...]:
    """Name the constructors and their types, then what the README and the examples use most."""
    methods = Counter(each.parent for each in entries if each.kind == "method")
    current = [e for e in entries if e.kind in ("func", "type") and not e.deprecated]
    current.sort(key=lambda e: (-mentions.get(e.name, 0), -methods[e.parent], len(e.name)))
    makers = [each for each in current if each.kind == "func" and _MAKER.match(each.name)]
    folded = tuple(each.prefix for each in families(entries))
    makers = [e for e in makers if mentions.get(e.name) or not e.name.startswith(folded)]
    makers.sort(key=lambda each: each.name not in ("New", "NewClient"))
    names = [name for each in makers[:MAX_CONSTRUCTORS] for name in (each.name, each.parent)]
    names += [each.name for each in current[:MAX_USED] if mentions.get(each.name)]
    return tuple(dict.fromkeys(filter(None, names)))


def families(entries: Sequence[Entry]) -> tuple[Family, ...]:
    names = [each.name for each in entries if each.kind != "method"]
    firsts = Counter(found[0] for name in names if (found := _FIRST_WORD.match(name)))
    large = [first for first, count in firsts.items() if count >= LEAST_FAMILY and len(first) > 2]
    shortest = [first for first in large if not any(first[:-1].startswith(each) for each in large)]
    sizes = ((first, sum(name.startswith(first) for name in names)) for first in sorted(shortest))
    return tuple(Family(*each) for each in sizes)
