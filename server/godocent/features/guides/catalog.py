"""The pages of one source: their slugs, and which links to which."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from godocent.features.guides.files import EXTENSIONS, path_slug, reading_order
from godocent.features.guides.postings import FIELDS, Entry

FOLDER_PAGES = ("_index", "readme")  # Like `index`, in Hugo and on GitHub.


class Listed(NamedTuple):
    slug: str  # Unique in the source.
    entry: Entry
    segment: int
    number: int  # Within the segment.


class Catalog:
    def __init__(self, segments: Mapping[int, list[Entry]]) -> None:
        rows = [
            (entry, segment, number)
            for segment, entries in segments.items()
            for number, entry in enumerate(entries)
        ]
        rows.sort(key=lambda row: reading_order(row[0].name))
        self.pages: list[Listed] = []
        self._by_name: dict[str, int] = {}
        # For each segment, the place in `pages` of each of its entries.
        self.places = {segment: [0] * len(entries) for segment, entries in segments.items()}
        for place, (entry, segment, number) in enumerate(rows):
            slug = entry.name if entry.slug in self._by_name else entry.slug
            self._by_name[slug] = self.places[segment][number] = place
            self.pages.append(Listed(slug, entry, segment, number))
        self._add_aliases()
        self.broken = [page for page in self.pages if page.entry.problem]
        self.lengths = [sum(row[0].lengths[field] for row in rows) for field in FIELDS]
        self.targets = [self._targets(place) for place in range(len(rows))]
        self.inbound = Counter(place for places in self.targets for place in set(places))

    def find(self, reference: str, prefixes: tuple[str, ...] = ()) -> Listed | None:
        """Look up a slug or a path, which may start with one of the prefixes."""
        path = reference.strip("/")
        shorter = (path[len(p) :].strip("/") for p in prefixes if f"{path}/".startswith(f"{p}/"))
        for name in (path, *shorter):
            if (place := self._place(name)) is not None:
                return self.pages[place]
        return None

    def closest(self, reference: str, count: int) -> list[Listed]:
        """Return the pages whose slugs are spelled most like a reference."""
        from difflib import get_close_matches

        wanted = reference.lower().strip("/")[-200:]
        by_slug = {page.slug.lower(): page for page in self.pages}
        by_leaf: dict[str, list[Listed]] = {}
        for slug, page in by_slug.items():
            by_leaf.setdefault(posixpath.basename(slug), []).append(page)
        leaves = get_close_matches(posixpath.basename(wanted), by_leaf, count, cutoff=0.75)
        close = [by_slug[slug] for slug in get_close_matches(wanted, by_slug, 1, cutoff=0.9)]
        close += (page for leaf in leaves for page in by_leaf[leaf])
        return list(dict.fromkeys(close))[:count]

    def _add_aliases(self) -> None:
        aliases = [
            (alias, place)
            for place, page in enumerate(self.pages)
            for alias in (page.slug, page.entry.name, path_slug(page.entry.name))
        ]
        aliases += [(alias.lower(), place) for alias, place in aliases]
        for place, page in enumerate(self.pages):
            folder, _, leaf = path_slug(page.entry.name).lower().rpartition("/")
            if leaf in FOLDER_PAGES:
                aliases.append((folder or "index", place))
        for alias, place in aliases:
            self._by_name.setdefault(alias, place)

    def _place(self, path: str) -> int | None:
        lower = path.lower()
        bare = lower.rpartition(".")[0] if lower.endswith((*EXTENSIONS, ".html")) else lower
        names = (path, lower, bare, bare.removesuffix("/index") or "index")
        return next((self._by_name[name] for name in names if name in self._by_name), None)

    def _targets(self, place: int) -> tuple[int, ...]:
        """For each link of a page, the place of the page that it leads to, or -1."""
        entry = self.pages[place].entry
        found = (self._follow(entry.name, link) for link in entry.links)
        return tuple(-1 if target is None or target == place else target for target in found)

    def _follow(self, name: str, link: str) -> int | None:
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), unquote(link)))
        path = path.strip("/")
        place = self._place(path)
        if place is None and link.startswith("/") and "/" in path:
            return self._place(path.partition("/")[2])  # The site serves it under /docs or such.
        return place
