"""What `search` offered and no longer needs."""

from typing import NamedTuple

CROWD, HOPELESS = 2000, 0.25
PLACE, SUMMARY = "p", "s"
STANDING_BITS = 4
SYMBOLS_PER_WRITE = 1500


class Cover(NamedTuple):
    total: float
    sure: float
    words: float
    worst: float
    first: float
    last: float
    goal: float
