"""Which files leave the cache, and in which order.

Other processes need no warning: each reader takes a missing file for one that was never there.
"""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import closing, suppress

from godocent.base.model.cache import Pruned
from godocent.base.model.origin import STD
from godocent.base.settings import Settings
from godocent.base.sync_records import KeptSets
from godocent.features.cache import layout
from godocent.features.cache.layout import File, Item
from godocent.features.search import index as search_index
from godocent.golang.modules import paths
from godocent.sources.size_tally import SizeTally
from godocent.sources.trees import file_stamp

ABANDONED_SECONDS = 3600
# What can be made again offline goes before any original that was used up to this much earlier.
DERIVED_HANDICAP_SECONDS = 7 * 24 * 3600
# Pruning goes this far down, so that the next download does not start it again.
LOW_WATER = 0.8
# This share of the limit is for daily use, however much is kept.
LEAST_SHARE = 0.1

_DERIVED = (layout.INDEXES, layout.EXTRACTED)


class KeptFiles:
    """What `sync` was asked to keep."""

    def __init__(self, cache_dir: str) -> None:
        self._sets = KeptSets(cache_dir)
        self._stamp: str | None = None
        self.refresh()

    def refresh(self) -> None:
        stamp = file_stamp(self._sets.folder)
        if stamp != self._stamp:
            self._stamp, self.records = stamp, self._sets.all()
            sound = [record for record in self.records.values() if record]
            self._in_doubt = len(sound) < len(self.records)
            self._sources = {source for record in sound for source in record.sources}
            # A version list also tells of later major versions.
            self._families = {_family(module) for record in sound for module in record.modules}

    def cover(self, item: Item) -> bool:
        if item.group == "vulndb":
            return item.part == layout.REPLIES and bool(self.records)
        if item.source == STD:
            return bool(self.records)
        if item.source:
            return self._in_doubt or item.source in self._sources
        return bool(item.module) and (self._in_doubt or _family(item.module) in self._families)


def prune(settings: Settings, *, everything: bool = False) -> Pruned:
    """Bring the cache under its limit, or with `everything`, remove all that may go."""
    tally, limit = SizeTally(settings.cache_dir), settings.cache_max_bytes
    if os.path.isdir(settings.cache_dir):
        tally.restart(limit)
    kept_files, now = KeptFiles(settings.cache_dir), time.time()
    items = survey(settings.cache_dir)
    abandoned, loose, fixed = [], [], 0
    for item in items:
        if item.part == layout.UNFINISHED and item.used < now - ABANDONED_SECONDS:
            abandoned.append(item)
        elif item.part in (layout.UNFINISHED, layout.STATE, layout.GUIDES) or kept_files.cover(
            item
        ):
            fixed += item.size
        else:
            loose.append(item)
    allowed = max(limit - fixed, int(limit * LEAST_SHARE))
    held = sum(item.size for item in loose)
    target = -1 if everything else allowed * LOW_WATER if held > allowed else held

    problems: list[str] = []
    removed = [item for item in abandoned if _remove(item, problems)]
    indexes = 0
    for item in sorted(loose, key=_worth):
        if held > target:
            kept_files.refresh()  # A sync may have begun meanwhile.
            if not kept_files.cover(item) and (item.shelf or _remove(item, problems)):
                removed.append(item)
                held -= item.size
                continue
        indexes += item.size if item.part == layout.INDEXES else 0
    _drop_shelves(settings.cache_dir, items, removed, problems)
    indexes += sum(item.size for item in items if item.shelf and kept_files.cover(item))
    # Only on request: a download may be about to write into an empty folder.
    for item in removed if everything else ():
        _remove_empty_parents(item.files[0].path, settings.cache_dir)
    # If files cannot be removed, trying again after every command would not help.
    room = allowed - held if held <= allowed else int(limit * LEAST_SHARE)
    tally.grant(room + indexes)
    freed = sum(item.size for item in removed)
    return Pruned(removed=len(removed), freed=freed, size=fixed + held, problems=tuple(problems))


def survey(cache_dir: str) -> list[Item]:
    """Like `layout.survey`, with the search index divided among its modules."""
    items = []
    for item in layout.survey(cache_dir):
        items += _shelves(cache_dir, item) or [item]
    return items


def _shelves(cache_dir: str, item: Item) -> list[Item]:
    path = item.files[-1].path
    if item.part != layout.INDEXES or os.path.basename(path) != search_index.FILE_NAME:
        return []
    index = search_index.SymbolIndex(cache_dir)
    with closing(index.database), suppress(sqlite3.Error):
        holdings = index.holdings()
        scale = item.size / (sum(each.size for each in holdings) or 1)
        return [
            item._replace(
                files=(File(path, int(size * scale), used, True),), source=source, shelf=key
            )
            for key, source, used, size in holdings
        ]
    return []


def _drop_shelves(cache_dir: str, items: list[Item], gone: list[Item], problems: list[str]) -> None:
    keys = [item.shelf for item in gone if item.shelf]
    index = search_index.SymbolIndex(cache_dir)
    try:
        if keys and len(keys) == sum(bool(item.shelf) for item in items):
            index.database.delete()
        elif keys:
            index.drop(keys)
    except sqlite3.Error as error:
        problems.append(f"cannot shrink {index.database.path}: {error}")
    finally:
        index.database.close()


def _worth(item: Item) -> tuple[float, int]:
    return item.used - DERIVED_HANDICAP_SECONDS * (item.part in _DERIVED), -item.size


def _family(module: str) -> str:
    return paths.split_major(module)[0]


def _remove(item: Item, problems: list[str]) -> bool:
    try:
        if item.folder:
            import shutil

            shutil.rmtree(item.folder)
            return True
        for file in item.files:
            with suppress(FileNotFoundError):
                if os.name == "nt":  # There a read-only file cannot be deleted.
                    os.chmod(file.path, 0o600)
                os.unlink(file.path)
    except FileNotFoundError:
        return True
    except OSError as error:
        problems.append(f"cannot remove {error.filename}: {error.strerror}")
        return False
    return True


def _remove_empty_parents(path: str, cache_dir: str) -> None:
    with suppress(OSError):
        while len(os.path.dirname(path := os.path.dirname(path))) > len(cache_dir):
            os.rmdir(path)
