"""The proofs of the checksum database: signed tree heads and a tiled Merkle tree."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import NamedTuple

TILE_HEIGHT = 8
TILE_WIDTH = 2**TILE_HEIGHT
HASH_BYTES = 32

_ED25519 = 1

Range = tuple[int, int]
TileReader = Callable[[int, int, int], bytes]  # Takes a tile's level, index and width.


class Key(NamedTuple):
    name: str
    id: bytes
    public: bytes


class Head(NamedTuple):
    size: int
    root: bytes


def parse_key(text: str) -> Key:
    """Parse "name+id+key". Raises ValueError."""
    name, id, encoded = text.split("+", 2)
    data = b64decode(encoded, validate=True)
    if len(data) != 33 or data[0] != _ED25519:
        raise ValueError("it is no Ed25519 key")
    if sha256(f"{name}\n".encode() + data).digest()[:4] != bytes.fromhex(id):
        raise ValueError("its id does not match")
    return Key(name, bytes.fromhex(id), data[1:])


def open_head(note: bytes, key: Key) -> Head:
    """Return the tree head in a note. Raises ValueError unless `key` signed it."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    text, _, signatures = note.rpartition(b"\n\n")
    for line in signatures.decode().splitlines():
        signer, _, encoded = line.rpartition(" ")
        if signer == f"— {key.name}" and (signature := b64decode(encoded))[:4] == key.id:
            try:
                Ed25519PublicKey.from_public_bytes(key.public).verify(signature[4:], text + b"\n")
            except InvalidSignature:
                break
            title, size, root = text.split(b"\n")[:3]
            if title == b"go.sum database tree" and 0 <= int(size) < 2**63:
                return Head(int(size), b64decode(root))
    raise ValueError("its tree head has no valid signature")


def tile_path(level: int, index: int, width: int) -> str:
    groups = f"{index:,}".split(",")
    name = "/".join([*(f"x{int(group):03}" for group in groups[:-1]), f"{int(groups[-1]):03}"])
    return f"tile/{TILE_HEIGHT}/{level}/{name}" + (f".p/{width}" if width < TILE_WIDTH else "")


class Tree:
    """The log at one signed head. Tiles are not trusted: every proof ends at the signed root."""

    def __init__(self, head: Head, tiles: TileReader) -> None:
        self._head = head
        self._tiles = tiles

    def includes(self, index: int, record: bytes) -> bool:
        leaf = {(index, index + 1): sha256(b"\0" + record).digest()}
        size, root = self._head
        return 0 <= index < size and self._hash(0, size, leaf) == root

    def extends(self, older: Head) -> bool:
        """Tell whether the older tree's records are the first of this one."""
        size, root = self._head
        if older.size >= size:
            return older == self._head
        peaks, start = {}, 0
        while start < older.size:
            end = start + (1 << (older.size - start).bit_length() - 1)
            peaks[start, end] = self._stored(start, end)
            start = end
        if peaks and self._hash(0, older.size, peaks) != older.root:
            return False
        return self._hash(0, size, peaks) == root

    def _hash(self, start: int, end: int, known: Mapping[Range, bytes]) -> bytes:
        """Hash a range of records so that each `known` subtree in it takes part."""
        if (start, end) in known:
            return known[start, end]
        count = end - start
        if count.bit_count() == 1 and not any(start <= first < end for first, _ in known):
            return self._stored(start, end)
        middle = start + (1 << (count - 1).bit_length() - 1)
        return _parent(self._hash(start, middle, known), self._hash(middle, end, known))

    def _stored(self, start: int, end: int) -> bytes:
        """Hash a complete subtree from the one tile that spans it."""
        level, height = divmod((end - start).bit_length() - 1, TILE_HEIGHT)
        index, offset = divmod(start >> level * TILE_HEIGHT, TILE_WIDTH)
        width = min(TILE_WIDTH, (self._head.size >> level * TILE_HEIGHT) - index * TILE_WIDTH)
        tile = self._tiles(level, index, width)
        row = [tile[n * HASH_BYTES :][:HASH_BYTES] for n in range(offset, offset + 2**height)]
        while len(row) > 1:
            row = list(map(_parent, row[::2], row[1::2]))
        return row[0]


def _parent(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()
