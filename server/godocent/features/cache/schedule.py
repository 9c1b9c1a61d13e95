"""Prunes the cache when that is due. Every command ends here, so finding out must be cheap."""

from __future__ import annotations

import os
from contextlib import suppress

from godocent.base.settings import Settings
from godocent.sources.size_tally import SizeTally

# Catches what the tally does not count, such as abandoned downloads.
SURVEY_SECONDS = 24 * 3600


def tidy_if_due(settings: Settings) -> None:
    tally, limit = SizeTally(settings.cache_dir), settings.cache_max_bytes
    if tally.room(limit, SURVEY_SECONDS) >= _index_bytes(settings.cache_dir):
        return
    if os.path.isdir(settings.cache_dir) and tally.restart(limit):
        from godocent.features.cache.pruning import prune

        prune(settings)


def _index_bytes(cache_dir: str) -> int:
    """The databases grow in place, so their size is looked up and not tallied."""
    with suppress(OSError), os.scandir(os.path.join(cache_dir, "index")) as entries:
        return sum(e.stat(follow_symlinks=False).st_size for e in entries if ".sqlite" in e.name)
    return 0
