"""What a sync fetched, and what it could not."""

from __future__ import annotations

import msgspec


class Synced(msgspec.Struct, frozen=True):
    module: str
    version: str | None  # None for a folder.


class SyncFailure(msgspec.Struct, frozen=True):
    what: str
    error: str


class SyncReport(msgspec.Struct, frozen=True, kw_only=True):
    modules: tuple[Synced, ...]  # Those whose docs now work offline.
    failures: tuple[SyncFailure, ...]
    notes: tuple[str, ...]
