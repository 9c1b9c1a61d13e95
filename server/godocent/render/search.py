"""Search results as the tools' JSON, as a picker's items, and as terminal text."""

from __future__ import annotations

from textwrap import fill, shorten
from typing import Any

from godocent.base.model.search import PackageHits, Skipped, SymbolHit, SymbolHits
from godocent.render import links, origins
from godocent.render.results import Result
from godocent.render.terminal import INDENT, Screen

MAX_GIST_CHARS = 100
EXPLAINED_SKIPS = 3  # The others are only counted.


class SymbolResult(Result, kw_only=True):
    symbol: str
    signature: str
    synopsis: str
    module: str
    version: str | None
    pinned: bool
    replacement: str | None = None
    indirect: bool = False
    deprecated: bool = False
    availability: str = ""


class SymbolsResult(Result, kw_only=True):
    results: list[SymbolResult]
    partial: bool = False
    notes: tuple[str, ...] = ()


class PickerItem(SymbolResult, kw_only=True):
    link: str
    label: str = ""


class PickerResult(Result, kw_only=True):
    results: list[PickerItem]
    partial: bool
    notes: tuple[str, ...] = ()


class PackageResult(Result, kw_only=True):
    path: str
    name: str
    synopsis: str
    module: str = ""
    version: str = ""


class PackagesResult(Result, kw_only=True):
    results: list[PackageResult]
    cached: bool = False
    notes: tuple[str, ...] = ()


def symbols_result(found: SymbolHits) -> SymbolsResult:
    results = [SymbolResult(**_fields(hit)) for hit in found.hits]
    return SymbolsResult(results=results, partial=found.partial, notes=_notes(found.skipped))


def picker_result(found: SymbolHits) -> PickerResult:
    items = [
        PickerItem(**_fields(hit), link=links.to_page("doc", hit.symbol), label=hit.label)
        for hit in found.hits
    ]
    return PickerResult(results=items, partial=found.partial, notes=_notes(found.skipped))


def packages_result(found: PackageHits) -> PackagesResult:
    results = [
        PackageResult(
            path=each.path,
            name=each.name,
            synopsis=each.synopsis,
            module=each.module,
            version=each.version,
        )
        for each in found.packages
    ]
    notes = (found.note,) if found.note else ()
    return PackagesResult(results=results, cached=found.cached, notes=notes)


def show_symbols(screen: Screen, found: SymbolHits) -> None:
    for hit in found.hits:
        remarks = ("indirect" * hit.indirect, "deprecated" * hit.deprecated, hit.availability)
        if screen.for_agent:
            gist = hit.synopsis.removeprefix(f"{hit.name.rpartition('.')[2]} ") or hit.signature
            marks = "".join(f" ({remark})" for remark in remarks if remark)
            screen.line(f"{hit.symbol}{marks}: {shorten(gist, MAX_GIST_CHARS, placeholder='…')}")
            continue
        screen.gap()
        screen.line(
            (hit.symbol, "bold"),
            (f"  {origins.label(hit.origin)}", "cyan"),
            *((f"  {remark}", "yellow") for remark in remarks if remark),
        )
        screen.go(hit.signature, INDENT)
        _synopsis(screen, hit.synopsis)
    versions = dict.fromkeys(origins.label(hit.origin) for hit in found.hits)
    _ending(
        screen,
        f"From {', '.join(versions)}." * screen.for_agent if versions else "No symbol matches.",
        "Partial: the index is still being built. Ask again for more." * found.partial,
        *_notes(found.skipped),
    )


def show_packages(screen: Screen, found: PackageHits) -> None:
    for each in found.packages:
        screen.line((each.path, "bold"), (f"  {each.version}".rstrip(), "cyan"))
        _synopsis(screen, each.synopsis)
    _ending(screen, "" if found.packages else "No package matches.", found.note)


def _fields(hit: SymbolHit) -> dict[str, Any]:
    return {
        "symbol": hit.symbol,
        "signature": hit.signature,
        "synopsis": hit.synopsis,
        "module": hit.origin.module,
        "version": hit.origin.version,
        "pinned": hit.origin.pinned,
        "replacement": hit.origin.replacement,
        "indirect": hit.indirect,
        "deprecated": hit.deprecated,
        "availability": hit.availability,
    }


def _notes(skipped: tuple[Skipped, ...]) -> tuple[str, ...]:
    notes = [f"{each.module} was not searched: {each.reason}" for each in skipped[:EXPLAINED_SKIPS]]
    if more := len(skipped) - len(notes):
        notes.append(f"Nor were {more} more; `godocent sync` names them.")
    return tuple(notes)


def _synopsis(screen: Screen, text: str) -> None:
    if text:
        screen.line(fill(text, screen.width, initial_indent=INDENT, subsequent_indent=INDENT))


def _ending(screen: Screen, *remarks: str) -> None:
    screen.gap()
    for remark in filter(None, remarks):
        screen.line((remark, "yellow"))
