"""The terminal's view of the cache, the setup and a sync."""

from __future__ import annotations

from godocent.base.model.cache import CacheReport, Checkup, Pruned
from godocent.base.model.sync import SyncReport
from godocent.render.terminal import Screen

_PARTS = {
    "modules": "zips and go.mod files",
    "replies": "version lists, pages, vulnerabilities",
    "guides": "git checkouts",
    "indexes": "rebuilt when needed",
    "extracted": "files unpacked for editors",
    "unfinished": "downloads under way or abandoned",
    "state": "added sources, cursors, keys",
}
_MARKS = {
    "ok": ("ok     ", "green"),
    "warning": ("warning", "yellow"),
    "broken": ("broken ", "red"),
}


def show_cache(screen: Screen, cache: CacheReport) -> None:
    screen.line((cache.folder, "bold"))
    screen.line(f"{_size(cache.size)} of {_size(cache.limit)}")
    if cache.hit_rate is not None:
        look_ups = _count(cache.hits + cache.misses, "look-up")
        screen.line(f"Hit rate: {cache.hit_rate:.1%} of {look_ups}")
    screen.gap()
    for part in cache.parts:
        if part.count:
            screen.line(f"{part.name:<11}{_size(part.size):>12}  ", (_PARTS[part.name], "dim"))
    if cache.kept:
        screen.heading(f"Kept by sync: {_size(cache.kept_size)}")
        for each in cache.kept:
            screen.line(f"    {each.name}", (f"  {_count(each.modules, 'module')}", "dim"))


def show_pruned(screen: Screen, pruned: Pruned) -> None:
    removed = f"Removed {_count(pruned.removed, 'item')}, {_size(pruned.freed)}"
    screen.line(removed if pruned.removed else "Nothing to remove", f"; {_size(pruned.size)} left.")


def show_checkup(screen: Screen, checkup: Checkup) -> None:
    width = max(len(check.name) for check in checkup.checks)
    for check in checkup.checks:
        mark = _MARKS[check.status]
        source = f"  ({check.source})" if check.source else ""
        screen.line(mark, f"  {check.name:<{width}}  {check.value}", (source, "dim"))
        if check.fix:
            screen.line(" " * (len(mark[0]) + width + 4), (check.fix, mark[1]))


def show_synced(screen: Screen, report: SyncReport) -> None:
    for note in report.notes:
        screen.line((note, "yellow"))
    failed = f"; {len(report.failures)} failed. Sync again to retry" if report.failures else ""
    screen.line(f"{_count(len(report.modules), 'module')} ready for offline use{failed}.")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _size(size: int) -> str:
    return f"{size / 2**10:,.1f} KiB" if size < 2**20 else f"{size / 2**20:,.1f} MiB"
