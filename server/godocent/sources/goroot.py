"""A Go installation's standard library and build defaults."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from godocent.base.errors import NotFound
from godocent.base.files import text_of
from godocent.base.settings import GoSettings, goroot_version
from godocent.sources.trees import DirTree, read_file

_REGISTER_ABI = ("amd64", "arm64", "loong64", "ppc64", "ppc64le", "riscv64", "s390x")
_BASE_LEVELS = {"amd64": "v1", "386": "sse2", "arm64": "v8.0"}


class Goroot(NamedTuple):
    folder: str
    version: str | None  # None for a development tree.

    @classmethod
    def at(cls, folder: str) -> Goroot | None:
        """Read the version anew each time: Go is upgraded in place."""
        if not os.path.isdir(os.path.join(folder, "src", "runtime")):
            return None
        return cls(folder, goroot_version(folder))

    @property
    def source(self) -> str:
        return os.path.join(self.folder, "src")

    def tree(self, below: str = "") -> DirTree:
        root = os.path.join(self.source, below) if below else self.source
        return DirTree(root, self.version and f"{root} {self.version}")


@lru_cache(maxsize=4)
def _default_experiments(goroot: Goroot, goos: str, goarch: str) -> frozenset[str]:
    source = ""
    with suppress(NotFound):
        source = text_of(read_file(os.path.join(goroot.source, "internal", "buildcfg", "exp.go")))
    baseline = source.partition("baseline := ")[2].partition("}")[0]
    holds = {
        "true": True,
        "regabiSupported": goarch in _REGISTER_ABI,
        "dwarf5Supported": goos not in ("darwin", "ios", "aix"),
    }
    fields = re.findall(r"(\w+):\s+(\w+),", baseline)
    return frozenset(name.lower() for name, value in fields if holds.get(value))


def build_tags(go: GoSettings, goroot: Goroot | None) -> frozenset[str]:
    """Return the tags that -tags, GOEXPERIMENT and the toolchain's own defaults set."""
    experiments = set(_default_experiments(goroot, go.goos, go.goarch) if goroot else ())
    for word in filter(None, go.experiment.lower().split(",")):
        if word == "none":
            experiments.clear()
        elif word.startswith("no"):
            experiments.discard(word[2:])
        else:
            experiments.add(word)
    tags = set(re.findall(r"[^,\s'\"]+", go.flag("tags") or ""))
    tags.update(flag for flag in ("race", "msan", "asan") if f"-{flag}" in go.flags)
    if level := _BASE_LEVELS.get(go.goarch):
        tags.add(f"{go.goarch}.{level}")
    return frozenset(tags | {f"goexperiment.{name}" for name in experiments})
