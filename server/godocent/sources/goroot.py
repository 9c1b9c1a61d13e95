"""A Go installation's standard library and build defaults."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from godocent.base.model.origin import BuildContext
from godocent.base.settings import GoSettings, goroot_version, is_goroot
from godocent.golang.modules import releases
from godocent.golang.syntax.platforms import tool_tags
from godocent.sources.trees import DirTree


class Goroot(NamedTuple):
    folder: str
    version: str | None  # None for a development tree.
    doubt: str = ""  # Why this may not be the Go that builds the project.

    @classmethod
    def of(cls, go: GoSettings) -> Goroot | None:
        found = cls.at(go.goroot) if go.goroot else None
        return found and found._replace(doubt=go.doubt)

    @classmethod
    def at(cls, folder: str) -> Goroot | None:
        """Read the version anew each time: Go is upgraded in place."""
        return cls(folder, goroot_version(folder)) if is_goroot(folder) else None

    @property
    def source(self) -> str:
        return os.path.join(self.folder, "src")

    def tree(self, below: str = "") -> DirTree:
        root = os.path.join(self.source, below) if below else self.source
        return DirTree(root, self.version and f"{root} {self.version}")


def build_tags(go: GoSettings, goroot: Goroot | None, release: str | None = None) -> frozenset[str]:
    """Return the tags that Go's settings give a build by `release`, or else by `goroot`."""
    release = release or (goroot.version if goroot else None)
    minor = releases.minor(release) if release else 1000
    tags = set(re.findall(r"[^,\s'\"]+", go.flag("tags") or ""))
    tags.update(flag for flag in ("race", "msan", "asan") if f"-{flag}" in go.flags)
    return tool_tags(BuildContext(go.goos, go.goarch, go.cgo, go_minor=minor), go.value) | tags
