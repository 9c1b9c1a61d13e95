"""The h1 checksum, and go.sum files."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from godocent.base.files import text_of

GO_MOD = "/go.mod"  # Follows the version where a checksum covers only the go.mod file.


def h1(digests: Iterable[tuple[str, str]]) -> str:
    """Return the checksum of files, each given as its name and its SHA-256 in hex."""
    from binascii import b2a_base64
    from hashlib import sha256

    summary = "".join(f"{digest}  {name}\n" for name, digest in sorted(digests))
    return "h1:" + b2a_base64(sha256(summary.encode()).digest(), newline=False).decode()


def go_mod_h1(data: bytes) -> str:
    from hashlib import sha256

    return h1([("go.mod", sha256(data).hexdigest())])


class Sums:
    """The lines of go.sum files, read on first use. Lines of any other shape are skipped."""

    def __init__(self, *files: bytes) -> None:
        self._files = files

    @cached_property
    def _modules(self) -> dict[str, dict[str, tuple[str, ...]]]:
        modules: dict[str, dict[str, tuple[str, ...]]] = {}
        for data in self._files:
            for fields in map(str.split, text_of(data).splitlines()):
                if len(fields) == 3 and fields[2].startswith("h1:"):
                    versions = modules.setdefault(fields[0], {})
                    versions[fields[1]] = (*versions.get(fields[1], ()), fields[2])
        return modules

    def expected(self, module: str, version: str) -> tuple[str, ...]:
        return self._modules.get(module, {}).get(version, ())

    def versions(self, module: str) -> set[str]:
        return {version.removesuffix(GO_MOD) for version in self._modules.get(module, ())}
