"""Scores of many things at once, a byte for each, so that Python does not loop over them all."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from itertools import islice
from math import ceil
from operator import itemgetter

FULL = 255

Scores = bytes | bytearray

_ANY = bytes([0, *[FULL] * FULL])


def scaled(scores: Scores, to: float, full: int = FULL) -> Scores:
    """Make the score `full` count for `to`. No score falls to 0."""
    return scores.translate(_scaling(max(1, round(to)), full))


def strongest(places: Iterable[tuple[Iterable[int], float]], size: int) -> bytearray:
    """Score each lane by the highest weight, from 0 to 1, that it is listed with."""
    scores = bytearray(size)
    for lanes, weight in sorted(places, key=itemgetter(1)):
        score = round(FULL * weight)
        for lane in lanes:
            scores[lane] = score
    return scores


def counted(lists: Iterable[Iterable[int]], size: int) -> bytearray:
    """Score each lane by how many of at most FULL lists have it."""
    scores = bytearray(size)
    for lanes in lists:
        for lane in lanes:
            scores[lane] += 1
    return scores


def with_priors(fits: Iterable[Scores], priors: Scores) -> bytes:
    """Add up the fits, and the priors where that is above 0. No sum may pass FULL."""
    fit, size = sum(map(int.from_bytes, fits)), len(priors)
    fitting = int.from_bytes(fit.to_bytes(size).translate(_ANY))
    return (fit + (int.from_bytes(priors) & fitting)).to_bytes(size)


def highest(scores: bytes, count: int) -> list[int]:
    """Return the lanes of the highest scores above 0, the best first. The first of equals win."""

    def leaves_room(bar: int) -> bool:
        return len(scores.translate(None, bytes(range(bar + 1)))) < count

    bar = bisect_left(range(FULL), True, key=leaves_room)
    above = [each.start() for each in re.finditer(rb"[^\0-\x%02x]" % bar, scores)]
    above.sort(key=scores.__getitem__, reverse=True)
    level = re.finditer(rb"\x%02x" % bar, scores) if bar else ()
    return above + [each.start() for each in islice(level, count - len(above))]


@cache
def _scaling(to: int, full: int) -> bytes:
    return bytes([min(to, ceil(score * to / full)) for score in range(FULL + 1)])
