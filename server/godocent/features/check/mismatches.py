"""Turns the faults that Go's type rules find into findings about the pinned API."""

from __future__ import annotations

from godocent.base.model.check import Finding, Site
from godocent.features.check.absence import Absence
from godocent.features.docs.declarations import one_line
from godocent.golang.syntax.comments import synopsis
from godocent.golang.types.bound import MaybeType
from godocent.golang.types.members import named_parts
from godocent.golang.types.packages import File, Symbol
from godocent.golang.types.rules import Fault


class FileSight:
    """How far the rules can rely on what was read. An excerpt's types may have more methods."""

    def __init__(self, absence: Absence, file: File, is_excerpt: bool) -> None:
        self.is_excerpt = is_excerpt
        self._absence = absence
        self._file = file

    def doubts(self, symbol: Symbol) -> bool:
        return self._absence.doubts(symbol)

    def lacks(self, of: MaybeType, method: str) -> bool:
        return not self.may_have_more_methods(of) and self._absence.of_member(of, method)

    def may_have_more_methods(self, of: MaybeType) -> bool:
        return self.is_excerpt and any(each.symbol.file is self._file for each in named_parts(of))


def mismatch(fault: Fault, file: File, site: Site) -> Finding:
    """The finding is about the first suspect from another module, else from another package."""
    home = file.package
    suspects = [each for each in fault.suspects if each.package.path != "builtin"]
    symbol = min(
        suspects,
        key=lambda each: (each.package.origin == home.origin, each.package is home),
        default=None,
    )
    return Finding(
        kind="mismatch",
        symbol=symbol.full_name if symbol else home.path,
        site=site,
        message=f"{fault.message}.",
        origin=symbol.package.origin if symbol else None,
        wanted=fault.wanted,
        given=fault.given,
        signature=one_line(symbol) if symbol else "",
        synopsis=synopsis(symbol.doc) if symbol else "",
        lines_to_closer=fault.closer.start_point.row - fault.node.start_point.row
        if fault.closer
        else 0,
    )
