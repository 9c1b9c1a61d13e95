"""Builds the documentation of a package."""

from __future__ import annotations

import msgspec

from godocent.base.model.declarations import is_exported
from godocent.base.model.docs import Entry, PackageDoc
from godocent.base.model.origin import STD
from godocent.features.docs import way_in
from godocent.features.docs.examples import examples_of
from godocent.features.docs.history import added_in
from godocent.features.docs.readme import read_readme
from godocent.features.docs.symbols import entry, in_index_order, parent_of, parsed_doc
from godocent.features.docs.targets import package_paths
from godocent.features.docs.usages import mentions_of, usages_of
from godocent.golang.syntax import comments
from godocent.golang.types.packages import Package
from godocent.project.loader import Session, is_internal


def summary(session: Session, package: Package) -> PackageDoc:
    """Describe a package by its comment alone, parsing nothing."""
    text = package.doc
    documented = [file for file in package.files if file.outline.documented]
    minor = added_in(session, package)
    return PackageDoc(
        path=package.path,
        name=package.name,
        synopsis=comments.synopsis(text),
        doc=parsed_doc(session, documented[0], text) if documented else (),
        origin=package.origin,
        deprecated=comments.deprecation(text),
        added_in=f"go1.{minor}" if minor else "",
        availability=package.availability,
    )


def full(session: Session, package: Package) -> PackageDoc:
    from godocent.features.guides.files import guide_slugs

    module = package.source.module
    imports = {spec.path for file in package.files for spec in file.header.imports}
    below = [
        path
        for path in package_paths(session, module)
        if path.startswith(f"{package.path}/")
        and (module.origin.main or not is_internal(path.removeprefix(package.path)))
    ]
    has_guides = module.origin.module not in (STD, "") and module.origin.source != "pkgsite"
    entries = index_of(package)
    is_huge = way_in.is_huge(entries)
    return msgspec.structs.replace(
        summary(session, package),
        readme=read_readme(module.tree, package.source.folder).text.strip(),
        subdirectories=tuple(below),
        imports=tuple(sorted(imports)),
        symbols=tuple(entries),
        way_in=way_in.way_in(entries, mentions_of(package)) if is_huge else (),
        families=way_in.families(entries) if is_huge else (),
        examples=examples_of(session, package, ""),
        usages=usages_of(session, package, None, readme=False),
        guides=guide_slugs(module.tree) if has_guides else (),
    )


def index_of(package: Package) -> list[Entry]:
    public = [
        symbol
        for symbol in package.symbols()
        if all(map(is_exported, symbol.name.split("."))) != (package.path == "builtin")
    ]
    entries = {symbol.name: entry(symbol, parent_of(symbol)) for symbol in public}
    types = {name for name, each in entries.items() if each.kind == "type"}
    return in_index_order(
        each if each.parent in types else msgspec.structs.replace(each, parent="")
        for each in entries.values()
    )
