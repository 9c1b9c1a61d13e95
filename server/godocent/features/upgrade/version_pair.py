"""Reads what was typed for the module and its two versions."""

from __future__ import annotations

from contextlib import suppress

from godocent.base.errors import InvalidInput, NetworkError, NotFound
from godocent.base.model.origin import STD, ModuleSource
from godocent.features.docs import lookup, targets
from godocent.features.upgrade.verdict.moving import successor
from godocent.golang.modules import paths, semver
from godocent.project.loader import Session
from godocent.project.names import modules_named
from godocent.sources import catalog


def choose(
    session: Session, typed: str, old: str | None, new: str | None
) -> tuple[ModuleSource, ModuleSource]:
    """Find both sides. By default they are the pinned version and the latest."""
    target = targets.target_from(typed, "", None)
    old, new = (old or "").strip() or None, (new or "").strip() or None
    if target.version:  # As in `go get module@version`, it is where to go, if that is left open.
        if old and new:
            raise InvalidInput(f"three versions were given: {target.version}, {old} and {new}")
        old, new = (target.version, new) if new else (old, target.version)
    module = _module_named(session, target.package, old or new)
    is_other = old and "/" in old and targets.split_version(old)[0] != module
    if is_other and not new and module in session.project.requirements:
        old, new = None, old  # A lone module path is where to go.
    before = _version(session, module, old) if old else _pinned(session, module)
    is_open = not new and not old and before.origin.module == module != STD
    if is_open and (named := successor(session, module, majors=False)):
        return before, session.find_module(*named)
    return before, _version(session, module, new or catalog.LATEST)


def required_module(session: Session, typed: str) -> str:
    module = _module_named(session, targets.target_from(typed, "", None).package, None)
    if module not in session.project.requirements:
        raise NotFound(f"this project does not require {module}", "Name a module from go.mod.")
    return module


def _module_named(session: Session, typed: str, version: str | None) -> str:
    project = session.project
    if typed in (STD, "go", "stdlib"):
        return STD
    path = typed
    if targets.is_folder(typed):
        raise InvalidInput(f"{typed!r} is a folder", "Name a module that the project requires.")
    paths.check_import_path(typed)
    if targets.is_short(typed) and typed not in project.requirements:
        path = next(iter(modules_named(session, typed)), "")
        if not path:
            names = [paths.split_major(m)[0].rpartition("/")[2] for m in project.requirements]
            near = ", ".join(lookup.nearest(typed, names, 3))
            hint = f"Did you mean {near}?" if near else "Give the module's whole path."
            raise NotFound(f"this project requires no module named {typed}", hint)
    known = [m for m in paths.prefixes(path) if m in project.requirements or project.main(m)]
    if path in known:
        return path
    if not known and paths.is_standard(path):
        return STD
    if not known and (paths.split_major(path)[1] or _required_major(session, path)):
        return path
    if not known and session.cached_versions(path):
        return path
    if not known and version and "/" not in version:
        with suppress(NotFound):
            return session.find_module(path, version).origin.module
    if known and paths.split_major(path)[0] == known[0]:
        return path  # A later major version of a module that is required.
    try:
        return session.find_package(path).module.origin.module
    except NotFound as error:
        try:  # A module's root may have no Go files.
            return session.find_module(path).origin.module
        except (NotFound, InvalidInput):
            raise error from None


def _required_major(session: Session, module: str) -> str | None:
    """Return the major version of a module that the project requires, the highest of several."""
    base = paths.split_major(module)[0]
    majors = (m for m in session.project.requirements if paths.split_major(m)[0] == base)
    return max(majors, key=lambda each: paths.split_major(each)[1] or 1, default=None)


def _pinned(session: Session, module: str) -> ModuleSource:
    project = session.project
    if project.main(module):
        raise InvalidInput(f"{module} is this project", "Give two published versions to compare.")
    if module != STD and module not in project.requirements:
        module = _required_major(session, module) or module
    found = session.find_module(module)
    origin = found.origin
    if module != STD and not origin.pinned:
        raise InvalidInput(
            f"this project does not use {module}, so there is no pinned version to start from",
            "Give the version to start from.",
        )
    if origin.source == "vendor" and origin.version and not origin.replacement:
        with suppress(NotFound, NetworkError):  # Vendor has only the packages that are imported.
            return session.find_module(module, origin.version)
    return found


def _version(session: Session, module: str, typed: str) -> ModuleSource:
    """Find a version, "path" or "path@version". One of another major moves to that path."""
    if module == STD:
        return session.find_module(STD, typed)
    if "/" in typed:
        module, version = targets.split_version(typed)
        typed = version or catalog.LATEST
    query = catalog.normalize(typed)
    if not semver.is_valid(query) or paths.fits(module, query):
        return session.find_module(module, query)
    base, major = paths.split_major(module)[0], semver.major(query)
    has_suffix = major > 1 or module.startswith("gopkg.in/")
    if not has_suffix or query.endswith(semver.INCOMPATIBLE):
        return session.find_module(base, query)
    try:
        return session.find_module(paths.with_major(module, major), query)
    except NotFound as error:
        try:  # A major version from before the module had a go.mod.
            return session.find_module(base, query)
        except (NotFound, InvalidInput):
            raise error from None
