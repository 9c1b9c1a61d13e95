"""Says which version an answer describes, and where its page on the web is."""

from __future__ import annotations

from urllib.parse import quote

from godocent.base.model.declarations import is_exported
from godocent.base.model.docs import PackageDoc, SymbolDoc
from godocent.base.model.origin import STD, Origin

PUBLIC_SITE = "https://pkg.go.dev"


def label(origin: Origin) -> str:
    """Return "module@version", and what replaces it if something does."""
    if origin.replacement:
        return f"{origin.module} => {origin.replacement}"
    return f"{origin.module}@{origin.version}" if origin.version else origin.module


def standing(origin: Origin) -> str:
    """Say in a few words how the project relates to this version."""
    if origin.main:
        return "this project"
    return "pinned" if origin.pinned else "not pinned"


def facts(doc: PackageDoc | SymbolDoc) -> list[str]:
    """Return the short remarks that belong beside the version."""
    return [
        each for each in (doc.availability, doc.added_in and f"added in {doc.added_in}") if each
    ]


def contains(origin: Origin, import_path: str) -> bool:
    if origin.module == STD:
        return "." not in import_path.partition("/")[0]
    return f"{import_path}/".startswith(f"{origin.module}/")


def web_page(origin: Origin, package: str, name: str = "", site: str | None = None) -> str | None:
    """Return the address of exactly this version's page, or None if there cannot be one."""
    site = site or PUBLIC_SITE
    module, version = origin.module, origin.version
    if origin.replacement:
        module, _, version = origin.replacement.rpartition("@")
    if not (module and version) or (origin.private and site == PUBLIC_SITE):
        return None
    if module == STD:
        path = f"{package}@{version}"
    else:
        path = f"{module}@{version}{package.removeprefix(origin.module)}"
    has_anchor = name and (package == "builtin" or all(map(is_exported, name.split("."))))
    return f"{site}/{quote(path, '/@+')}" + (f"#{quote(name)}" if has_anchor else "")


def target_of(doc: PackageDoc | SymbolDoc) -> str:
    """Return the text that names a doc in a command or a tool."""
    plain = doc.path if isinstance(doc, PackageDoc) else f"{doc.package}.{doc.name}"
    return versioned(doc.origin, plain)


def versioned(origin: Origin, target: str) -> str:
    """Add the version to a target, unless leaving it out means the same."""
    return target if origin.pinned or not origin.version else f"{target}@{origin.version}"
