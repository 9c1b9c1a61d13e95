"""pkg.go.dev, or a company's own pkgsite: package search, and docs whose source cannot be had."""

from __future__ import annotations

import os
import re
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from cachetools import LRUCache

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NetworkError, NotFound, ParseError, Unavailable
from godocent.base.files import write_atomically
from godocent.base.model.origin import STD, ModuleSource, Origin, PackageSource
from godocent.base.model.packages import FoundPackage, PackageSearch
from godocent.base.settings import Settings, redact
from godocent.golang.modules.paths import check_import_path, import_path_fault
from godocent.golang.modules.vulns import release_of_semver, semver_of_release
from godocent.golang.syntax.comments import synopsis
from godocent.sources.http import Reply, TooManyRequests
from godocent.sources.http_cache import HttpCache, StoredReply
from godocent.sources.pkgsite_source import PageTree, package_name, page_files
from godocent.sources.rate_limit import Pace

if TYPE_CHECKING:
    from godocent.sources.pkgsite_page import Page

GROUP = "pkgsite"
MAX_QUERY = 500
MAX_RESULTS = 1000
PAGE_SIZE = 100
MAX_PAGES = 20
MAX_KNOWN = 5000
MAX_PAGE_BYTES = 48 * 2**20

# The public limit is 45 a second for a whole block of addresses.
_REQUESTS_PER_SECOND = 20
_BURST = 10
_OTHER_PLATFORMS = ("darwin", "windows", "js")  # The default page is for Linux.
_NO_SUCH_PAGE = (400, 404, 410, 424)
_VERSION = re.compile(r"[\w.+-]+", re.ASCII)


class _Hit(msgspec.Struct, rename="camel"):
    package_path: str
    module_path: str = ""
    version: str = ""
    synopsis: str | None = None


class _Hits(msgspec.Struct, rename="camel"):
    items: list[_Hit | None] | None
    next_page_token: str | None = None


class Pkgsite:
    def __init__(self, settings: Settings, replies: HttpCache) -> None:
        self._settings = settings
        self._replies = replies
        self._site = redact(settings.pkgsite_url or "").partition("://")[2]
        self._folder = os.path.join(settings.cache_dir, GROUP)
        self._pace = Pace(self._site, _REQUESTS_PER_SECOND, _BURST)
        self._lock = threading.Lock()
        self._pages: LRUCache[tuple[int, int], tuple[Page, PageTree]] = LRUCache(8)

    def search(self, query: str, limit: int, budget: Budget) -> PackageSearch:
        """Return the service's best packages for a text.

        Raises Unavailable if it is off, InvalidInput for a private path, and NetworkError or
        Timeout if it fails with no earlier reply to give. `cached_packages` works in every case.
        """
        from urllib.parse import urlencode

        query = " ".join(query.encode(errors="replace").decode().split())
        if not 0 < len(query) <= MAX_QUERY:
            raise InvalidInput(f"a package search needs 1 to {MAX_QUERY} characters of text")
        if not 0 < limit <= MAX_RESULTS:
            raise InvalidInput(f"the limit is {limit}", f"Give 1 to {MAX_RESULTS}.")
        if self._names_private_path(query):
            raise InvalidInput("the text names a private module, so it is not sent to pkgsite")
        first = f"{self._url()}/v1/search?{urlencode({'q': query, 'limit': min(limit, PAGE_SIZE)})}"
        found: dict[str, FoundPackage] = {}
        asked: set[str] = set()
        url, stale = first, False
        while url not in asked and len(found) < limit and len(asked) < MAX_PAGES:
            asked.add(url)
            reply = self._get(url, budget, self._settings.lookup_ttl, "a search", self._learn_hits)
            if reply.status != 200:
                hint = "Check GODOCENT_PKGSITE_URL; an older pkgsite has no search API."
                raise NetworkError(f"{self._site} answered a search with HTTP {reply.status}", hint)
            packages, token = self._hits(reply)
            stale |= reply.stale
            for package in packages:
                found.setdefault(package.path, package)
            if token:
                url = f"{first}&{urlencode({'token': token})}"
        return PackageSearch(tuple(found.values())[:limit], stale)

    def cached_packages(self) -> tuple[FoundPackage, ...]:
        """Return the packages that earlier searches and pages told of, the most recent first."""
        try:
            with open(os.path.join(self._folder, "known.json"), "rb") as file:
                return msgspec.json.decode(file.read(), type=tuple[FoundPackage, ...])
        except (OSError, ValueError, msgspec.MsgspecError):
            return ()

    def package(
        self, import_path: str, module: str | None, version: str | None, budget: Budget
    ) -> PackageSource:
        """Rebuild a package from its page at exactly `version`, or at the latest for None.

        Raises Unavailable if the site cannot supply that, NotFound if its page shows no docs,
        and ParseError if the page cannot be read.
        """
        version = None if version == "latest" else version
        url = self._page_url(import_path, module, version)
        wanted = f"{import_path}@{version}" if version else import_path
        goos = self._settings.go.goos
        for address in (f"{url}?GOOS={goos}", url) if goos in _OTHER_PLATFORMS else (url,):
            reply = self._get(address, budget, self._settings.cache_ttl, wanted, self._learn_page)
            if reply.status in _NO_SUCH_PAGE:
                raise Unavailable(f"{self._site} has no page for {wanted}")
            if reply.status != 200:
                raise NetworkError(f"{self._site} answered HTTP {reply.status} for {wanted}")
            page, tree = self._read(reply)
            if not page.is_empty:  # Else the package may be for other platforms only.
                break
        shown = _version(page.module, page.version)
        same_version = version in (None, shown, page.version) or (
            page.module == STD and semver_of_release(version or "") == page.version
        )
        if page.import_path != import_path or module not in (None, page.module) or not same_version:
            cause = f"{self._site} shows {page.import_path} of {page.module}@{shown} for {wanted}"
            raise Unavailable(cause, "Docs of another version are never put in its place.")
        if page.missing:
            hint = "Set GOPROXY, so that docs come from source."
            raise NotFound(f"{self._site} has no docs for {wanted}: {page.missing}", hint)
        platform = f" for {page.platform}" if page.platform else ""
        notes = [f"These docs are partial: they come from the page{platform} on {self._site}."]
        if reply.stale:
            notes.append(f"They are stale: {self._site} could not be reached.")
        origin = Origin(module=page.module, version=shown, source="pkgsite", notes=tuple(notes))
        return PackageSource(import_path, ModuleSource(origin, tree), _folder(page))

    def _url(self) -> str:
        if self._settings.pkgsite_url is None:
            raise Unavailable("GODOCENT_PKGSITE_URL is off", "Unset it, or give a pkgsite's URL.")
        return self._settings.pkgsite_url

    def _page_url(self, import_path: str, module: str | None, version: str | None) -> str:
        check_import_path(import_path)
        if version is not None and not _VERSION.fullmatch(version):
            raise InvalidInput(f"{version!r} is not a version")
        if module != STD and self._settings.is_private(import_path):
            raise Unavailable(f"{import_path} is private, so pkgsite is not asked about it")
        if version is None:
            return f"{self._url()}/{import_path}"
        root = module if module and import_path.startswith(f"{module}/") else import_path
        # A bare @ would make the path before it look like credentials, which stored URLs drop.
        return f"{self._url()}/{root}%40{version}{import_path[len(root) :]}"

    def _names_private_path(self, query: str) -> bool:
        """Look for a private path however it is written: as a URL, a git remote or a symbol."""
        for word in re.findall(r"[\w.~+/-]+", re.sub(r":(?:\d+/)?", "/", query)):
            path = word.rpartition("//")[2].strip("./")
            if "." in path or "/" in path:
                ends = [*(dot.start() for dot in re.finditer(r"\.", path)), len(path)]
                heads = {spelling[:end] for end in ends for spelling in (path, path.lower())}
                if any(map(self._settings.is_private, heads)):
                    return True
        return False

    def _get(
        self, url: str, budget: Budget, ttl: float, what: str, learn: Callable[[StoredReply], None]
    ) -> StoredReply:
        old = self._replies.stored(url, GROUP)
        usable = old if old and old.status == 200 else None
        if usable and abs(time.time() - usable.fetched) < ttl:
            return usable
        try:
            if not self._settings.offline:
                self._pace.wait(budget)
            what = f"{what} from {self._site}"
            via = "", partial(self._request, url)
            return self._replies.get(
                url, budget, ttl=ttl, group=GROUP, what=what, check=learn, via=via
            )
        except NetworkError:
            if usable is None:
                raise
            return usable._replace(stale=True)

    def _request(self, url: str, budget: Budget) -> Reply:
        try:
            reply = self._replies.http.get(url, budget, limit=MAX_PAGE_BYTES)
        except NetworkError as error:
            if (seconds := getattr(error, "retry_after", 0)) > 0:
                self._pace.pause(seconds)
            elif isinstance(error, TooManyRequests):
                self._pace.back_off()
            raise
        self._pace.note_success()
        return reply

    def _hits(self, reply: StoredReply) -> tuple[list[FoundPackage], str | None]:
        try:
            hits = msgspec.json.decode(reply.body, type=_Hits)
        except (ValueError, msgspec.MsgspecError) as error:
            raise ParseError(f"the search reply of {self._site} is malformed: {error}") from None
        packages = [
            FoundPackage(
                path=hit.package_path,
                name=package_name(hit.package_path, hit.synopsis or ""),
                synopsis=hit.synopsis or "",
                module=hit.module_path,
                version=_version(hit.module_path, hit.version),
            )
            for hit in hits.items or ()
            if hit and not import_path_fault(hit.package_path)
        ]
        return packages, hits.next_page_token

    def _read(self, reply: StoredReply) -> tuple[Page, PageTree]:
        key = len(reply.body), hash(reply.body)
        with self._lock:
            if known := self._pages.get(key):
                return known
        from godocent.sources.pkgsite_page import read_page

        page = read_page(reply.body)
        if page is None:
            raise Unavailable(f"{self._site} knows no such package")
        prefix = f"{_folder(page)}/".lstrip("/")
        files = {prefix + name: text for name, text in page_files(page).items()}
        tree = PageTree(self._folder, f"{page.module}@{page.version}", files)
        overview = page.overview and page.overview._replace(doc=synopsis(page.overview.doc))
        # The tree holds the content from here on.
        page = page._replace(overview=overview, declarations=page.declarations[:1], examples=())
        with self._lock:
            self._pages[key] = page, tree
        return page, tree

    def _learn_hits(self, reply: StoredReply) -> None:
        self._remember(self._hits(reply)[0])

    def _learn_page(self, reply: StoredReply) -> None:
        page, _ = self._read(reply)
        if not page.missing:
            summary = page.overview.doc if page.overview else ""
            version = _version(page.module, page.version)
            self._remember(
                [FoundPackage(page.import_path, page.name, summary, page.module, version)]
            )

    def _remember(self, packages: Iterable[FoundPackage]) -> None:
        with self._lock, suppress(OSError):  # A read-only cache costs only offline search.
            known = {package.path: package for package in packages}
            for package in self.cached_packages():
                known.setdefault(package.path, package)
            recent = msgspec.json.encode(list(known.values())[:MAX_KNOWN])
            write_atomically(os.path.join(self._folder, "known.json"), recent)


def _version(module: str, version: str) -> str:
    return release_of_semver(version) if module == STD else version


def _folder(page: Page) -> str:
    if page.module == STD:
        return page.import_path
    return page.import_path.removeprefix(page.module).lstrip("/")
