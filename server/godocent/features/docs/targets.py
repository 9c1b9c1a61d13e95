"""Reads what a person or an agent typed to name a package or a symbol."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from godocent.base.errors import Cancelled, GodocentError, InvalidInput
from godocent.base.model.declarations import is_exported
from godocent.base.model.origin import STD, ModuleSource
from godocent.golang.types.packages import PREDECLARED, likely_names
from godocent.project.loader import Session, is_internal
from godocent.project.scan import packages_in

MAX_TARGET_CHARS = 1000
_SYMBOL = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*){0,9}")
_SITE = re.compile(r"(https?://)?(pkg\.go\.dev/|godoc\.org/)?")
_VERSION_THEN_SYMBOL = re.compile(r"(v?\d+(?:\.\d+){0,2}|go[\d.]*\d|latest)\.([A-Z].*)")
_MAJOR = re.compile(r"/v\d+(?=/|$)")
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


def is_short(package: str) -> bool:
    return "." not in package.partition("/")[0]


def expansions(session: Session, short: str) -> Iterator[str]:
    """Yield the import paths that a short form such as "chi" may mean, the likeliest first."""
    std = std_packages(session)
    required = session.project.requirements
    mains = [main.path for main in session.project.mains]
    first, slash, below = short.partition("/")
    if short in std or any(f"{short}/".startswith(f"{main}/") for main in mains):
        yield short
    named = [path for path in required if first in likely_names(path)]
    yield from (path + slash + below for path in named if required[path].direct)
    yield from (main + slash + below for main in mains if first in likely_names(main))
    ending = [path for path in std if path != short and _ends_with(path, short)]
    yield from sorted(ending, key=lambda path: (is_internal(path), path.count("/"), path))
    yield from (path + slash + below for path in named if not required[path].direct)
    if short not in std:
        for module in [*mains, *(path for path in required if required[path].direct)]:
            public = (
                p for p in module_packages(session, module) if module in mains or not is_internal(p)
            )
            yield from (path for path in public if _ends_with(path, short))


def importable(session: Session) -> list[str]:
    """List the standard library, the project's packages and those of its direct dependencies."""
    project = session.project
    direct = [path for path, requirement in project.requirements.items() if requirement.direct]
    modules = [*(main.path for main in project.mains), *direct]
    others = (path for module in modules for path in module_packages(session, module))
    return list(dict.fromkeys([*std_packages(session), *others]))


def std_packages(session: Session) -> list[str]:
    return [path for path in module_packages(session, STD) if not path.startswith("cmd/")]


def module_packages(session: Session, module: str) -> list[str]:
    """Return the import paths in a module of the project; none if it cannot be had now."""
    try:
        source = session.loader.locator.module(session.project, module, session.budget)
        return package_paths(session, source)
    except Cancelled:
        raise
    except GodocentError:
        return []


def package_paths(session: Session, module: ModuleSource) -> list[str]:
    def walk() -> list[str]:
        return [package.import_path for package in packages_in(module)]

    if module.tree.key is None:
        session.volatile = True
        return walk()
    key = f"packages {module.origin.module} {module.tree.key}"
    return session.loader.index.memo(key, "", list[str], walk)


def _ends_with(path: str, short: str) -> bool:
    if short.rpartition("/")[2] not in path:
        return False
    return any(f"/{each}".endswith(f"/{short}") for each in (path, _MAJOR.sub("", path)))
