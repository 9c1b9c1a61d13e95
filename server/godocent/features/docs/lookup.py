"""Finds a symbol by name in a package, also on other platforms, or names the nearest ones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from godocent.base.model.declarations import ANY_NAME, is_exported
from godocent.golang.syntax.constraints import builds, describe, file_context
from godocent.golang.types.binding import bind, declared_type
from godocent.golang.types.bound import MaybeType
from godocent.golang.types.members import all_members, find_member
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Session

MAX_SUGGESTIONS = 5


class Found(NamedTuple):
    package: Package  # Where it was asked for; a promoted member is declared elsewhere.
    name: str
    symbol: Symbol
    availability: str = ""


def find(session: Session, package: Package, name: str) -> Found | None:
    """Find "Name" or "Type.Member". As in `go doc`, a name in lower case matches any case."""
    exact = find_exactly(session, package, name)
    if exact or all(map(is_exported, name.split("."))):
        return exact
    folded = (each for each in _names(package, name) if each.lower() == name.lower())
    return next(filter(None, (here(package, each) for each in sorted(folded))), None)


def find_exactly(session: Session, package: Package, name: str) -> Found | None:
    return here(package, name) or on_other_platforms(session, package, name)


def on_other_platforms(session: Session, package: Package, name: str) -> Found | None:
    """Find a name that only files which are not built here declare."""
    hints = f" {name} ", f" {name.partition('.')[0]} "
    hits: list[tuple[Found, tuple[str, str]]] = []
    for outline in session.outlines(package.source):
        file = outline.name, outline.constraint
        if builds(*file, session.context) or not any(
            span.names == ANY_NAME or hints[0] in span.names or hints[1] in span.names
            for span in outline.spans
        ):
            continue
        context = file_context(*file, session.context)
        found = here(session.load(package.source, context), name) if context else None
        if found:
            hits.append((found, file))
    if not hits:
        return None
    declaring = [file for found, file in hits if found.symbol.file.name == file[0]]
    files = declaring or [file for _, file in hits]
    return hits[0][0]._replace(availability=describe(files, session.context))


def suggestions(package: Package, name: str) -> list[str]:
    """Return the names in a package that a mistyped one may have meant."""
    names = _names(package, name)
    last = name.rpartition(".")[2]
    same = sorted(each for each in names if each.rpartition(".")[2].lower() == last.lower())
    owner = name.rpartition(".")[0]
    if owner and any(each.startswith(f"{owner}.") for each in names):
        members = (each.partition(".")[2] for each in names if each.startswith(f"{owner}."))
        near = [f"{owner}.{each}" for each in nearest(last, members)]
    else:
        near = nearest(name, (each for each in names if ("." in each) == bool(owner)))
    real = (each for each in dict.fromkeys([*same[:2], *near]) if here(package, each))
    return list(real)[:MAX_SUGGESTIONS]


def names_like(package: Package, typed: str) -> list[str]:
    """Return the names, or after "Type." the members, that start with a text."""
    names = (each for each in _names(package, typed) if ("." in each) == ("." in typed))
    return sorted(each for each in names if each.lower().startswith(typed.lower()))


def nearest(
    name: str, names: Iterable[str], limit: int = MAX_SUGGESTIONS, cutoff: float = 0.6
) -> list[str]:
    from difflib import get_close_matches

    by_folded = {each.lower(): each for each in sorted(names, reverse=True)}
    folded = name.lower()
    close = get_close_matches(folded, by_folded, limit, cutoff)
    longer = sorted((each for each in by_folded if len(folded) > 2 and folded in each), key=len)
    return [by_folded[each] for each in dict.fromkeys([*close, *longer])][:limit]


def shows_private(package: Package) -> bool:
    """Unexported names matter only in the user's own code, and among the predeclared ones."""
    return package.origin.main or package.path == "builtin"


def here(package: Package, name: str, *, private: bool = False) -> Found | None:
    first, *path = name.split(".")
    private = private or shows_private(package)
    if not private and not is_exported(first):
        return None
    symbol = package.lookup(first)
    viewer = package.path if private else ""
    for member in path:
        symbol = find_member(_type(symbol), member, viewer) if symbol else None
    return Found(package, name, symbol, package.availability) if symbol else None


def _type(symbol: Symbol) -> MaybeType:
    if symbol.decl.kind == "type":
        return declared_type(symbol, symbol.scope)
    if symbol.decl.type is not None:
        return bind(symbol.decl.type, symbol.scope)
    from godocent.golang.types.expressions import type_of

    return type_of(symbol)


def _names(package: Package, wanted: str) -> set[str]:
    """Return the package's names, with all members of a type that `wanted` may start with."""
    names = package.possible_names()
    if not shows_private(package):
        names = {each for each in names if all(map(is_exported, each.split(".")))}
    owner = wanted.rpartition(".")[0].lower()
    for name in [each for each in names if each.lower() == owner]:
        if symbol := package.lookup(name):
            names.update(
                f"{name}.{each.symbol.decl.name}" for each in all_members(_type(symbol)).found
            )
    return names
