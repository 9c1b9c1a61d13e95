"""The state of the cache, and of the setup that godocent runs in."""

from __future__ import annotations

from typing import Literal

import msgspec

Health = Literal["ok", "warning", "broken"]


class CachePart(msgspec.Struct, frozen=True):
    name: str
    size: int  # In bytes, like every size here.
    count: int


class KeptSet(msgspec.Struct, frozen=True):
    name: str  # A project's folder, or a module as it was named to `sync`.
    modules: int


class CacheReport(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    folder: str
    format: int
    size: int
    limit: int
    kept_size: int  # The part of `size` that `sync` was asked to keep.
    parts: tuple[CachePart, ...]
    kept: tuple[KeptSet, ...]
    hits: int
    misses: int
    hit_rate: float | None  # None before the first look-up.


class Pruned(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    removed: int
    freed: int
    size: int  # What is left.

    problems: tuple[str, ...] = ()


class Check(msgspec.Struct, frozen=True):
    name: str
    value: str
    source: str = ""  # Where the setting came from.
    status: Health = "ok"
    fix: str = ""


class Checkup(msgspec.Struct, frozen=True):
    ok: bool  # False if a check is broken; warnings do not count.
    checks: tuple[Check, ...]
