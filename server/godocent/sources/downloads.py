"""The files of a module version: from Go's module cache, our own, or the network, always checked.

Where a method's budget may be None, that means "only from disk".
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import msgspec

from godocent.base.budget import Budget
from godocent.base.errors import (
    ChecksumMismatch,
    GodocentError,
    NetworkError,
    NotFound,
    Timeout,
    Unavailable,
)
from godocent.base.files import replacing
from godocent.base.loads import Attempts
from godocent.base.model.origin import Source
from godocent.base.settings import Settings, matches_prefix
from godocent.golang.modules import gomod, releases, semver
from godocent.golang.modules.sums import GO_MOD, Sums, go_mod_h1
from godocent.sources.http import Http, Reply
from godocent.sources.modcache import Chores, GoModuleCache, ModuleCache, OwnModuleCache, Receipt
from godocent.sources.proxy import Proxy, not_module_data
from godocent.sources.trees import DirTree, ZipTree, zip_faults

if TYPE_CHECKING:
    from godocent.sources.repositories import Repositories
    from godocent.sources.sumdb import ChecksumDatabase

# How long a read waits for a zip that vanished, and a request for a late verification.
REPAIR_WAIT_SECONDS = 2.0
NOTED_SECONDS = 600


class Copy(NamedTuple):
    """One module version on this machine."""

    tree: DirTree | ZipTree
    source: Source
    verified: bool | None = None
    notes: tuple[str, ...] = ()


class NotOnDisk(Unavailable):
    def __init__(self, module: str, version: str) -> None:
        super().__init__(f"{module}@{version} has not been downloaded")


class Info(msgspec.Struct, rename="pascal"):
    version: str
    time: str | None = None


class Downloads:
    def __init__(
        self,
        settings: Settings,
        http: Http,
        attempts: Attempts,
        own: OwnModuleCache | None = None,
        requires: Callable[[str], bool] = lambda module: False,
    ) -> None:
        self.go = GoModuleCache(settings.go.modcache)
        self.own = own or OwnModuleCache(settings.cache_dir)
        self.proxy = Proxy(settings, http, self.own, requires)
        self.chores = Chores()
        self._settings = settings
        self._http = http
        self._attempts = attempts
        self._noted: set[str] = set()  # Files that this process has touched or copied.
        self._noted_until = 0.0

    def source(self, module: str, version: str, sums: Sums, budget: Budget | None) -> Copy:
        """Return the files of a version, downloading them if need be."""
        expected = sums.expected(module, version)
        try:
            return self._from_go(module, version, expected) or self.kept(
                module, version, sums, budget
            )
        except ChecksumMismatch as mismatch:
            if budget is None:
                raise
            try:  # The copy on disk may be the bad one.
                return self._download(module, version, expected, budget)
            except (NetworkError, NotFound):
                raise mismatch from None

    def kept(self, module: str, version: str, sums: Sums, budget: Budget | None) -> Copy:
        """Like `source`, but from godocent's own cache, which then has the zip."""
        expected = sums.expected(module, version)
        for cache in self.own.with_spare():
            if receipt := cache.receipt(module, version):
                _compare(f"{module}@{version}", receipt.h1, expected, cache.downloads)
                if not receipt.verified:
                    receipt = self._verify_late(cache, module, version, receipt, expected, budget)
                return self._copy(cache, module, version, receipt)
        if budget is None:
            raise NotOnDisk(module, version)
        return self._download(module, version, expected, budget)

    def go_mod(self, module: str, version: str, sums: Sums, budget: Budget | None) -> bytes:
        expected = sums.expected(module, version + GO_MOD)
        mismatch = None
        for cache in (self.go, *self.own.with_spare()):
            data = cache.read(module, version, "mod")
            if data is None or not (expected or b"module" in data):
                continue
            try:
                if expected:
                    what = f"the go.mod of {module}@{version}"
                    _compare(what, go_mod_h1(data), expected, cache.downloads)
            except ChecksumMismatch as error:
                mismatch = error
                continue
            if cache is self.go:
                self._keep_later(module, version, "mod")
            return data
        if refusal := self.proxy.refusal(module, version):
            raise mismatch or refusal
        if budget is None:
            raise NotOnDisk(module, version)

        def fetch(inner: Budget) -> bytes:
            data = self._text(module, version, "mod", inner)
            self._verify(module, version + GO_MOD, go_mod_h1(data), expected, inner)
            self._save(module, version, "mod", data)
            return data

        key = "mod", module, version, expected
        return self._attempts.run(key, f"{module}@{version}", fetch, budget)

    def info(self, module: str, version: str, budget: Budget | None) -> Info:
        for cache in (self.go, *self.own.with_spare()):
            if info := parse_info(cache.read(module, version, "info") or b""):
                if cache is self.go:
                    self._keep_later(module, version, "info")
                return info
        if budget is None:
            raise NotOnDisk(module, version)
        if refusal := self.proxy.refusal(module, version):
            raise refusal

        def fetch(inner: Budget) -> Info:
            data = self._text(module, version, "info", inner)
            if (info := parse_info(data)) is None:
                raise not_module_data(f"the proxy, asked about {module}@{version},")
            self._save(module, version, "info", data)
            return info

        return self._attempts.run(("info", module, version), f"{module}@{version}", fetch, budget)

    def versions(self, module: str) -> list[str]:
        """Return the versions whose source is on disk, newest first."""
        found = [
            version
            for version in self.go.versions(module, "ziphash")
            if self.go.is_unpacked(module, version)
            or os.path.exists(self.go.file(module, version, "zip"))
        ]
        for cache in self.own.with_spare():
            found += cache.versions(module, "zip")
        return semver.newest_first(found)

    def keep(self, module: str, version: str, sums: Sums, budget: Budget) -> None:
        """Put the zip, the go.mod and the version's time in godocent's own cache."""
        if self.own.writable(module) is not self.own:
            raise self.own.unwritable(PermissionError(13, "it is not a writable folder"))
        old = self.own.receipt(module, version)
        self.kept(module, version, sums, budget)
        if old and not self._is_intact(module, version, old):
            self._download(module, version, (old.h1,), budget, damaged=old)
        self.own.write(module, version, "mod", self.go_mod(module, version, sums, budget))
        with suppress(NotFound):  # The go command does not always fetch it either.
            info = self.info(module, version, budget)
            if parse_info(self.own.read(module, version, "info") or b"") is None:
                self.own.write(module, version, "info", msgspec.json.encode(info))

    def _is_intact(self, module: str, version: str, receipt: Receipt) -> bool:
        from godocent.sources import modzip

        with suppress(GodocentError, *zip_faults()):
            archive = self.own.file(module, version, "zip")
            return modzip.checksum(archive, f"{module}@{version}") == receipt.h1
        return False

    def _is_due(self, path: str) -> bool:
        """Tell whether to mark a file as used, which a server must do again now and then."""
        if (now := time.monotonic()) > self._noted_until:
            self._noted, self._noted_until = set(), now + NOTED_SECONDS
        is_due = path not in self._noted
        self._noted.add(path)
        return is_due

    def _from_go(self, module: str, version: str, expected: tuple[str, ...]) -> Copy | None:
        h1 = self.go.checksum(module, version)
        if h1 is None:
            return None
        _compare(f"{module}@{version}", h1, expected, self.go.unpacked)
        if not self.go.is_unpacked(module, version):
            return None
        for kind in ("zip", "mod", "info"):
            self._keep_later(module, version, kind)
        root = self.go.root(module, version)
        if module == releases.TOOLCHAIN_MODULE:
            root = os.path.join(root, "src")
        return Copy(DirTree(root, f"{module}@{version} {h1}"), "modcache")

    def _copy(self, cache: OwnModuleCache, module: str, version: str, receipt: Receipt) -> Copy:
        archive, root = cache.file(module, version, "zip"), cache.root(module, version)
        prefix = f"{module}@{version}/"
        if module == releases.TOOLCHAIN_MODULE:
            prefix, root = f"{prefix}src/", os.path.join(root, "src")
        if self._is_due(archive):
            with suppress(OSError):
                os.utime(archive)  # Pruning goes by this time.

        def restore() -> None:
            wait = Budget(REPAIR_WAIT_SECONDS)
            self._download(module, version, (receipt.h1,), wait, damaged=receipt)

        tree = ZipTree(archive, prefix, root, f"{module}@{version} {receipt.h1}", restore)
        if receipt.verified:
            return Copy(tree, "download", True)
        reason = self._exemption(module) or "the checksum database could not be asked"
        note = f"This download is unverified: go.sum does not cover it, and {reason}."
        return Copy(tree, "download", False, (note,))

    def _download(
        self,
        module: str,
        version: str,
        expected: tuple[str, ...],
        budget: Budget,
        damaged: Receipt | None = None,
    ) -> Copy:
        local = [s for s in (self.own, self.go) if os.path.exists(s.file(module, version, "zip"))]
        if not local and (refusal := self.proxy.refusal(module, version)):
            raise refusal

        def fetch(inner: Budget) -> Copy:
            cache = self.own.writable(module)
            try:
                with replacing(cache.file(module, version, "zip")) as file:
                    h1, trusted = self._obtain(module, version, expected, local, file, inner)
                    verified = trusted or self._verify(module, version, h1, expected, inner)
                    if damaged:  # `expected` was our own record, which proves nothing new.
                        verified = damaged.verified
                    receipt = Receipt(h1, os.path.getsize(file.name), verified)
            except OSError as error:
                raise cache.unwritable(error) from None
            cache.tally.note(receipt.size)
            cache.write(module, version, "receipt", msgspec.json.encode(receipt))
            return self._copy(cache, module, version, receipt)

        key = "zip", module, version, expected
        return self._attempts.run(key, f"{module}@{version}", fetch, budget)

    def _obtain(
        self,
        module: str,
        version: str,
        expected: tuple[str, ...],
        local: Sequence[ModuleCache],
        file: BinaryIO,
        budget: Budget,
    ) -> tuple[str, bool]:
        """Fill `file` with a sound zip. Return its h1, and whether Go's cache vouches for it."""
        import shutil

        from godocent.sources import modzip

        what = f"{module}@{version}"
        for cache in local:
            with suppress(GodocentError, *zip_faults()):
                shutil.copyfile(cache.file(module, version, "zip"), file.name)
                h1 = modzip.checksum(file.name, what)
                if not expected or h1 in expected:
                    return h1, h1 == self.go.checksum(module, version)
        if refusal := self.proxy.refusal(module, version):
            raise refusal
        checksums = []

        def request(url: str) -> Reply:
            seconds = self._settings.download_timeout
            reply = self._http.download(
                url, file, budget, limit=modzip.MAX_BYTES, title=what, seconds=seconds
            )
            file.flush()
            if reply.status == 200:
                try:
                    checksums.append(modzip.checksum(file.name, what))
                except zip_faults():
                    raise not_module_data(url) from None
            return reply

        def direct(repositories: Repositories) -> bytes:
            repositories.copy_zip(module, version, file, budget)
            file.flush()
            checksums.append(modzip.checksum(file.name, what))
            return b""

        reply = self.proxy.ask(module, f"@v/{version}.zip", request, direct)
        if reply.status != 200:
            raise self.proxy.absent(module, version, reply.body)
        return checksums[-1], False

    def _text(self, module: str, version: str, kind: str, budget: Budget) -> bytes:
        reply = self.proxy.get(module, f"@v/{version}.{kind}", budget, gomod.MAX_BYTES)
        if reply.status != 200:
            raise self.proxy.absent(module, version, reply.body)
        return reply.body

    def _save(self, module: str, version: str, kind: str, data: bytes) -> None:
        with suppress(GodocentError):  # The answer is in hand; a full disk costs only its memory.
            self.own.writable(module).write(module, version, kind, data)

    def _keep_later(self, module: str, version: str, kind: str) -> None:
        """Copy a file of Go's cache, so that `go clean -modcache` takes no answer away."""
        target = self.own.file(module, version, kind)
        if self._is_due(target):
            try:
                os.utime(target)
            except OSError:
                self.chores.add(partial(self._keep_now, module, version, kind))

    def _keep_now(self, module: str, version: str, kind: str) -> None:
        with open(self.go.file(module, version, kind), "rb") as original:
            size = os.fstat(original.fileno()).st_size
            if size > self._settings.cache_max_bytes // 2:
                return
            with replacing(self.own.file(module, version, kind)) as copy:
                while chunk := original.read(2**20):
                    copy.write(chunk)
        self.own.tally.note(size)
        if kind == "zip" and (h1 := self.go.checksum(module, version)):
            self.own.write(module, version, "receipt", msgspec.json.encode(Receipt(h1, size, True)))

    def _exemption(self, module: str) -> str | None:
        """Say why the checksum database is not asked about a module, if it is not."""
        go = self._settings.go
        if go.sumdb in ("", "off"):
            return f"GOSUMDB is {go.sumdb or 'not set'}"
        if matches_prefix(go.nosumdb, module) or matches_prefix(go.private, module):
            return "the module is private"
        return None

    @cached_property
    def _database(self) -> ChecksumDatabase:
        from godocent.sources.sumdb import ChecksumDatabase

        return ChecksumDatabase(self._settings, self._http)

    def _verify(
        self, module: str, version: str, h1: str, expected: tuple[str, ...], budget: Budget
    ) -> bool:
        """Raise ChecksumMismatch, or tell whether there was a checksum to compare with."""
        authority = "go.sum"
        if not expected:
            if self._exemption(module):
                return False
            record = self._database.lookup(module, version.removesuffix(GO_MOD), budget)
            expected = record.expected(module, version) or ("no checksum for it",)
            authority = "the checksum database"
        _compare(f"{module}@{version}", h1, expected, "the download", authority)
        return True

    def _verify_late(
        self,
        cache: OwnModuleCache,
        module: str,
        version: str,
        receipt: Receipt,
        expected: tuple[str, ...],
        budget: Budget | None,
    ) -> Receipt:
        """Verify a zip that was kept while nothing could vouch for it."""
        verified = Receipt(receipt.h1, receipt.size, True)
        if expected:
            return verified
        if self._exemption(module) or self._settings.offline:
            return receipt
        if budget is None:
            raise NotOnDisk(module, version)

        def verify(inner: Budget) -> Receipt:
            self._verify(module, version, receipt.h1, (), inner)
            with suppress(GodocentError):
                cache.write(module, version, "receipt", msgspec.json.encode(verified))
            return verified

        wait = budget.within(REPAIR_WAIT_SECONDS)
        try:
            return self._attempts.run(("verify", module, version), module, verify, wait)
        except (NetworkError, Timeout):
            return receipt


def parse_info(data: bytes) -> Info | None:
    try:
        info = msgspec.json.decode(data, type=Info)
    except (ValueError, msgspec.MsgspecError):
        return None
    return info if semver.is_canonical(info.version) else None


def _compare(
    what: str, h1: str, expected: tuple[str, ...], where: str, authority: str = "go.sum"
) -> None:
    if expected and h1 not in expected:
        raise ChecksumMismatch(
            f"{what} has the checksum {h1} in {where}, but {authority} has {expected[0]}",
            "The module was altered, or the record is wrong. Nothing of it is shown.",
        )
