"""Reads what a person or an agent typed to name a package or a symbol."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from godocent.base.errors import InvalidInput
from godocent.base.model.declarations import is_exported
from godocent.golang.types.packages import PREDECLARED
from godocent.project.names import expansions as expansions
from godocent.project.names import importable as importable
from godocent.project.names import is_short as is_short
from godocent.project.names import module_packages as module_packages
from godocent.project.names import package_paths as package_paths
from godocent.project.names import std_packages as std_packages

MAX_TARGET_CHARS = 1000
_SYMBOL = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*){0,9}")
_SITE = re.compile(r"(https?://)?(pkg\.go\.dev/|godoc\.org/)?")
_VERSION_THEN_SYMBOL = re.compile(r"(v?\d+(?:\.\d+){0,2}|go[\d.]*\d|latest)\.([A-Z].*)")
_HINT = "Write it as net/http.Client.Do, or github.com/spf13/cobra.Command@v1.8.0."


class Target(NamedTuple):
    package: str  # An import path, the end of one, or a folder such as "./store".
    name: str = ""
    version: str | None = None


def readings(text: str) -> list[Target]:
    """Return what a target can mean, the likeliest first: a dot may be part of the path."""
    if len(text) > MAX_TARGET_CHARS:
        raise InvalidInput(f"a target has at most {MAX_TARGET_CHARS} characters")
    words = text.replace("#", " ").split()
    if not 1 <= len(words) <= 3:
        raise InvalidInput(f"{text!r} is not a package or a symbol", _HINT)
    path, version = split_version(words[0])
    if len(words) > 1:
        name, _, late_version = ".".join(words[1:]).partition("@")
        return [Target(path, symbol_name(name), late_version or version)]
    if version and (late := _VERSION_THEN_SYMBOL.fullmatch(version)):
        return [Target(path, symbol_name(late[2]), late[1])]
    if not path.strip("./"):
        return [Target(path, "", version)]
    folder, slash, last = path.rpartition("/")
    parts = re.sub(r"[(*)]", "", last).split(".")
    splits = [
        Target(folder + slash + ".".join(parts[:cut]), ".".join(parts[cut:]), version)
        for cut in range(1, len(parts))
        if _SYMBOL.fullmatch(".".join(parts[cut:]))
    ]
    whole = Target(path, "", version)
    if not slash and _SYMBOL.fullmatch(local := ".".join(parts)):
        if parts[0] in PREDECLARED:
            return [Target("builtin", local, version), *splits, whole]
        if is_exported(local):
            return [Target(".", local, version), *splits, whole]
    if exported := [each for each in splits if is_exported(each.name)]:
        return [exported[0], whole] if slash else exported[:1]
    return [whole, *splits[-2:]] if slash else [*splits[:1], whole]


def target_from(
    package: str, name: str, version: str | None, *, needs_name: bool = False
) -> Target:
    """Join a tool's separate arguments. The version may also be written into the package."""
    if len(package) > MAX_TARGET_CHARS:
        raise InvalidInput(f"a package path has at most {MAX_TARGET_CHARS} characters")
    path, written = split_version(package)
    version = (version or "").strip() or None
    if written and version and written != version:
        raise InvalidInput(f"two versions were given: {written} and {version}")
    return Target(path, symbol_name(name) if needs_name else "", version or written)


def split_version(text: str) -> tuple[str, str | None]:
    """Split "path@version" or "module@version/folder". Quotes and a site's address are dropped."""
    text = _SITE.sub("", text.strip().strip("\"'`"), count=1)
    path, at, rest = text.partition("@")
    version, slash, below = rest.partition("/")
    if not path or (at and not version):
        raise InvalidInput(f"{text!r} is not a package path", _HINT)
    return (path + slash + below).rstrip("/") or path, version or None


def symbol_name(text: str) -> str:
    """Return "T.M" for the ways people write it, such as "(*T).M" and "T.M()"."""
    name = re.sub(r"\[[^\]]*\]|[(*)]", "", text.strip()[:MAX_TARGET_CHARS])
    if not _SYMBOL.fullmatch(name):
        raise InvalidInput(f"{text[:80]!r} is not a Go name", "Write it as Name or Type.Member.")
    return name


def is_folder(package: str) -> bool:
    return package in (".", "..") or package.startswith(("./", "../")) or os.path.isabs(package)
