"""A package as the rows of the index, and those rows as values again."""

from __future__ import annotations

import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from godocent.base.database import unpacked
from godocent.features.search.entries import (
    BODY,
    NAME,
    PROMINENT,
    TRIGRAM,
    WHOLE,
    Entry,
    PackageEntry,
)
from godocent.features.search.words import folded, trigrams

# A symbol's number holds its package and its place in that.
PACKAGE_SHIFT = 18
MAX_SYMBOLS = 1 << PACKAGE_SHIFT
BLOCK_SHIFT = 3  # So many bits of symbols are compressed together.
# Two rows that stand among a package's postings, and that no term can be taken for.
STANDINGS_ROW, NAMES_ROW = "#standings", "#names"
STANDINGS = 16  # The steps of how likely a symbol is to be wanted, whatever the query.
NAME_SHIFT = 5  # Names are padded to one width, so that an offset tells the symbol.

_WIDTH = 1 << NAME_SHIFT
_BLOCK = msgspec.msgpack.Decoder(list[msgspec.Raw])
_ENTRY = msgspec.msgpack.Decoder(Entry)
_MINOR = bytes(bits for bits in range(256) if not bits & PROMINENT)


class Indexed(NamedTuple):
    package: PackageEntry
    symbols: Sequence[tuple[int, Entry]]  # Each with its standing.


class Packed(NamedTuple):
    package: PackageEntry
    needs: dict[str, str]  # The stamps of the internal packages that lent it members, by path.
    blocks: list[bytes]
    postings: list[tuple[str, bytes]]  # By term: the places of its symbols, then where each has it.
    tokens: str
    words: list[str]  # What a slip of the finger may be corrected to.


def pack(indexed: Indexed, needs: dict[str, str]) -> Packed:
    package, symbols = indexed.package, indexed.symbols[:MAX_SYMBOLS]
    entries = [entry for _, entry in symbols]
    found: defaultdict[str, list[int]] = defaultdict(list)
    for place, entry in enumerate(entries):
        for term, bits in entry.tokens(package.place).items():
            found[term] += place, bits
    postings, tokens, words = [], [], package.place.split()
    code = _type_code(package.size)
    for term in sorted(found):
        fields = bytes(found[term][1::2])
        postings.append((term, array(code, found[term][::2]).tobytes() + fields))
        is_prominent = fields.strip(_MINOR)
        tokens.append((NAME if is_prominent else BODY) + term)
        if is_prominent and term.isalpha():
            words.append(term)
    tokens += (BODY + term for term in package.overview.split() if term not in found)
    names = [folded(entry.name.rpartition(".")[2]) for entry in entries]
    spelled = {n for n, e in zip(names, entries, strict=True) if not e.generated}
    called = {n for n, e in zip(names, entries, strict=True) if e.kind not in ("const", "field")}
    tokens += (WHOLE + name for name in spelled | called)
    tokens += {TRIGRAM + each for name in spelled for each in trigrams(name)}
    if entries:
        postings.append((STANDINGS_ROW, bytes(standing for standing, _ in symbols)))
        postings.append((NAMES_ROW, zlib.compress(b"".join(map(padded, names)), 1)))
    size = 1 << BLOCK_SHIFT
    blocks = [
        zlib.compress(msgspec.msgpack.encode(entries[start : start + size]), 1)
        for start in range(0, len(entries), size)
    ]
    return Packed(package, needs, blocks, postings, " ".join(tokens), words)


def padded(name: str) -> bytes:
    return (b"\n" + name.encode()[: _WIDTH - 1]).ljust(_WIDTH)


def holders_in(posting: bytes, size: int) -> Iterator[tuple[int, int]]:
    """Yield the place of each symbol in a package of `size`, and where it has the term."""
    places = array(_type_code(size))
    fields = len(posting) // (places.itemsize + 1) * places.itemsize
    places.frombytes(posting[:fields])
    return zip(places, posting[fields:], strict=False)


def posting_width(size: int) -> int:
    """Return the bytes that a posting takes for each symbol, in a package of `size`."""
    return array(_type_code(size)).itemsize + 1


def entries_in(block: bytes, numbers: list[int]) -> Iterator[tuple[int, Entry]]:
    raw = _BLOCK.decode(unpacked(block))
    for number in numbers:
        if (at := number % (1 << BLOCK_SHIFT)) < len(raw):
            yield number, _ENTRY.decode(raw[at])


def _type_code(size: int) -> str:
    return "B" if size <= 256 else "H" if size <= 65536 else "I"
