"""Which known vulnerabilities touch a package or a symbol."""

from __future__ import annotations

from collections.abc import Iterator

from godocent.base.model.origin import BuildContext, Origin
from godocent.base.model.vulns import Vuln, VulnReport
from godocent.golang.types.packages import Package


def published_as(module: str, version: str | None, replacement: str | None) -> tuple[str, str]:
    """Return the module and version whose files are built; the version is "" for a folder."""
    if replacement is None:
        return module, version or ""
    path, _, release = replacement.rpartition("@")
    return (path, release) if path and "/" not in release else (module, "")


def coordinates(origin: Origin) -> tuple[str, str]:
    return published_as(origin.module, origin.version, origin.replacement)


def exposures(
    report: VulnReport, package: Package, context: BuildContext
) -> Iterator[tuple[Vuln, frozenset[str]]]:
    """Yield what affects a package on a platform, with its symbols; none stands for all."""
    origin = package.origin
    forked = coordinates(origin)[0] + package.path.removeprefix(origin.module)
    paths = (package.path, forked) if origin.replacement else (package.path,)
    for vuln in report.vulns:
        parts = [
            part.symbols
            for part in vuln.imports
            if part.path in paths
            and (not part.goos or context.goos in part.goos)
            and (not part.goarch or context.goarch in part.goarch)
        ]
        if parts or not vuln.imports:
            yield vuln, frozenset().union(*parts) if all(parts) else frozenset()
