"""Go's own versions, and which release GOTOOLCHAIN picks."""

from __future__ import annotations

import re

TOOLCHAIN_MODULE = "golang.org/toolchain"
FIRST_PUBLISHED = "go1.21rc1"  # Older releases are not modules.

_RELEASE = re.compile(
    r"(?:go)?([0-9]{1,4})(?:\.([0-9]{1,4})(?:\.([0-9]{1,4})|(beta|rc)([0-9]{1,4}))?)?(?:-\S+)?"
)
_INVALID = (-1, 0, 0, 0)


def key(version: str | None) -> tuple[int, int, int, int]:
    """Order "1.21" < "1.21rc1" < "1.21.0" < "1.21.1". A leading "go" does not matter."""
    match = _RELEASE.fullmatch(version or "")
    if match is None:
        return _INVALID
    major, minor = int(match[1]), int(match[2] or 0)
    if match[4]:
        return major, minor, 1 if match[4] == "beta" else 2, int(match[5])
    # Until 1.21 a version with two numbers was the first release, not the language.
    return major, minor, 3 if match[3] or minor < 21 else 0, int(match[3] or 0)


def is_valid(version: str) -> bool:
    return key(version) != _INVALID


def is_language(version: str) -> bool:
    """Tell "1.22", which names no one release, from "1.22.0"."""
    return key(version)[2] == 0


def is_stable(version: str) -> bool:
    return key(version)[2] == 3


def minor(version: str) -> int:
    return key(version)[1]


def name(version: str) -> str:
    """Return the first release that satisfies a version: "go1.22.0" for "1.22"."""
    major, minor, stage, number = key(version)
    if stage in (1, 2):
        return f"go{major}.{minor}{'beta' if stage == 1 else 'rc'}{number}"
    return f"go{major}.{minor}.{number}" if number or minor >= 21 else f"go{major}.{minor}"


def select(
    setting: str, installed: str | None, go: str | None, toolchain: str | None
) -> str | None:
    """Return the release that would run, given GOTOOLCHAIN and the go and toolchain lines."""
    base, _, mode = setting.partition("+")
    chosen = name(base) if is_valid(base) else installed
    may_switch = (mode or base) in ("auto", "path") and toolchain != "default"
    if may_switch or chosen is None:
        for line in (toolchain, go):
            if line and key(line) > key(chosen):
                chosen = name(line)
    return chosen


def module_version(release: str, goos: str, goarch: str) -> str:
    return f"v0.0.1-{release}.{goos}-{goarch}"


def from_module_version(version: str) -> str | None:
    release = version.removeprefix("v0.0.1-").rpartition(".")[0]
    return release if release.startswith("go") and is_valid(release) else None
