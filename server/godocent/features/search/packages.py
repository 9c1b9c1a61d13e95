"""Package search: pkgsite's if it can be asked, and otherwise over what this machine knows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from godocent.base.budget import Budget
from godocent.base.database import Store
from godocent.base.errors import (
    Cancelled,
    InvalidInput,
    NetworkError,
    Pending,
    StorageError,
    Timeout,
    Unavailable,
)
from godocent.base.model.packages import FoundPackage
from godocent.base.model.search import PackageHits
from godocent.features.docs.targets import importable
from godocent.features.search.index import SymbolIndex
from godocent.features.search.query import check_query
from godocent.features.search.words import folded, prose_terms
from godocent.golang.modules.paths import import_path_fault
from godocent.project.loader import Loader, is_internal
from godocent.project.workspace import Project
from godocent.sources.pkgsite_source import package_name

if TYPE_CHECKING:
    from godocent.sources.pkgsite import Pkgsite

FILE_NAME = "packages-1.sqlite"
SCHEMA = """
CREATE TABLE IF NOT EXISTS module (id INTEGER PRIMARY KEY, path TEXT UNIQUE, terms TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS found USING fts5 (
    terms, content = module, content_rowid = id, tokenize = ascii);
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON module
    BEGIN INSERT INTO found (rowid, terms) VALUES (new.id, new.terms); END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON module
    BEGIN INSERT INTO found (found, rowid, terms) VALUES ('delete', old.id, old.terms); END;
"""
MAX_REMEMBERED = 500_000
MAX_RECALLED = 500


class PackageFinder:
    def __init__(self, loader: Loader, pkgsite: Pkgsite) -> None:
        cache_dir = loader.settings.cache_dir
        self._loader = loader
        self._pkgsite = pkgsite
        self._modules = Store(cache_dir, FILE_NAME, SCHEMA)
        self._symbols = SymbolIndex(cache_dir)

    def close(self) -> None:
        self._modules.database.close()
        self._symbols.database.close()

    def find(self, project: Project, query: str, limit: int, budget: Budget) -> PackageHits:
        """If pkgsite fails and nothing here matches, the failure is raised: there may be more."""
        check_query(query, limit)
        try:
            found = self._pkgsite.search(query, limit, budget)
        except (Cancelled, Pending):
            raise
        except (Unavailable, InvalidInput, NetworkError, Timeout) as error:
            packages = self._find_here(project, query, limit)
            is_outage = isinstance(error, NetworkError | Timeout)
            if is_outage and not packages and not self._loader.settings.offline:
                raise
            note = f"Only what is cached was searched: {error.cause.rstrip('.')}."
            return PackageHits(packages, cached=True, note=note)
        note = "These results are cached and stale: pkgsite could not be asked." * found.stale
        return PackageHits(found.packages, cached=found.stale, note=note)

    def remember(self, paths: Iterable[str]) -> None:
        """Add module paths to what is searched offline. The oldest make room."""
        rows = [
            (path, " ".join(_path_terms(path))) for path in paths if not import_path_fault(path)
        ]

        def write() -> None:
            with self._modules.database.writing() as db:
                db.executemany("INSERT OR IGNORE INTO module (path, terms) VALUES (?, ?)", rows)
                oldest = "DELETE FROM module WHERE id <= (SELECT max(id) FROM module) - ?"
                db.execute(oldest, (MAX_REMEMBERED,))

        with suppress(StorageError):  # It costs only offline search.
            self._modules.retrying(write)

    def _find_here(self, project: Project, query: str, limit: int) -> tuple[FoundPackage, ...]:
        terms = list(dict.fromkeys(prose_terms(query) or [folded(query)]))
        usable = dict.fromkeys(importable(self._loader.session(project, Budget(0))))
        usable |= dict.fromkeys(project.requirements)
        known: dict[str, FoundPackage] = {}
        for package in (
            *self._symbols.retrying(lambda: list(self._indexed())),
            *self._pkgsite.cached_packages(),
            *(_bare(path) for path in usable if not is_internal(path)),
            *map(_bare, self._modules.retrying(lambda: self._recall(terms))),
        ):
            known.setdefault(package.path, package)
        scores = {
            path: (score + 0.3 * (path in usable), -len(path))
            for path, package in known.items()
            if (score := _score(package, terms, query.strip().lower()))
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return tuple(known[path] for path in ranked[:limit])

    def _indexed(self) -> Iterator[FoundPackage]:
        with self._symbols.reading() as snapshot:
            for key, each in snapshot.every_package():
                module, version, _ = key.rsplit(" ", 2)
                if version and each.name and each.name != "main":
                    yield FoundPackage(each.path, each.name, each.synopsis, module, version)

    def _recall(self, terms: list[str]) -> list[str]:
        with self._modules.database.reading() as db:
            rows = db.execute(
                "SELECT path FROM module WHERE id IN"
                " (SELECT rowid FROM found WHERE found MATCH ? ORDER BY rank LIMIT ?)",
                (" ".join(f'"{term}"*' for term in terms), MAX_RECALLED),
            )
            return [path for (path,) in rows if isinstance(path, str)]


def _bare(path: str) -> FoundPackage:
    return FoundPackage(path, package_name(path, ""), "", "", "")


def _path_terms(path: str) -> list[str]:
    return [*prose_terms(path), folded(package_name(path, ""))]


def _score(package: FoundPackage, terms: list[str], query: str) -> float:
    """Score a package that has at least half of the words; a word counts most in its name."""
    path = package.path.lower()
    text = f"{path} {package.synopsis.lower()}"
    if not any(term[:3] in text for term in terms if term):
        return 0
    name, place = prose_terms(package.name), _path_terms(package.path)
    about = prose_terms(package.synopsis)
    points = [
        max(3 * (term in name), 2 * (term in place), len(term) > 2 and term in path)
        + (term in about)
        for term in terms
    ]
    matched = sum(map(bool, points))
    if 2 * matched < len(terms):
        return 0
    return 4 * matched + sum(points) + 10 * f"/{path}".endswith(f"/{query}")
