"""What `search` offered and no longer needs."""

from typing import NamedTuple

CROWD, HOPELESS = 2000, 0.25
PLACE, SUMMARY = "p", "s"
STANDING_BITS = 4
SYMBOLS_PER_WRITE = 1500
EVERYDAY = frozenset(
    """bufio builtin bytes cmp context crypto/rand crypto/sha256 database/sql encoding/base64
    encoding/csv encoding/hex encoding/json errors flag fmt io io/fs log log/slog maps math
    math/rand math/rand/v2 net net/http net/http/httptest net/url os os/exec os/signal path/filepath
    reflect regexp slices sort strconv strings sync sync/atomic testing text/template time unicode
    unicode/utf8""".split()  # noqa: SIM905
)


class Cover(NamedTuple):
    total: float
    sure: float
    words: float
    worst: float
    first: float
    last: float
    goal: float
