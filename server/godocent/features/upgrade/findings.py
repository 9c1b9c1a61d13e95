"""Collects the changes as they are found, and then says each of them once."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from godocent.base.model.changes import ApiChanges, Change, ChangeKind, TypePlace
from godocent.base.model.declarations import is_exported
from godocent.features.docs.declarations import one_line
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.syntax.comments import deprecation
from godocent.golang.types.packages import Symbol
from godocent.project.loader import is_internal

# Wrapping, link brackets and the marks of lists and headings are what gofmt rewrites.
_LAYOUT = re.compile(r"(?m)^\s*[-*+•#] |[\[\]\s]+")


class Subject(NamedTuple):
    """A symbol under the name that users know, with its declaration on each side."""

    package: str
    name: str
    old: Symbol | None
    new: Symbol | None
    reached_as: tuple[str, ...] = ()
    declared_as: str = ""


class Findings:
    def __init__(self) -> None:
        self.changes: dict[tuple[str, ChangeKind], Change] = {}
        self.interfaces: dict[TypePlace, None] = {}
        self.reshaped: set[str] = set()
        self.lost_equality: set[str] = set()
        self.lost_methods = False

    def add(
        self, subject: Subject, kind: ChangeKind, breaking: bool, detail: str = "", **texts: Any
    ) -> None:
        """Record a change. Several reasons for one symbol make one change."""
        package, name, old, new, reached_as, declared_as = subject
        if not texts:
            texts = {"before": one_line(old) if old else "", "after": one_line(new) if new else ""}
        change = Change(
            package=package,
            name=name,
            kind=kind,
            breaking=breaking,
            detail=detail,
            declared_as=declared_as,
            reached_as=reached_as,
            **texts,
        )
        known = self.changes.setdefault((change.symbol, kind), change)
        if known is not change:
            details = dict.fromkeys([*known.detail.split("; "), detail])
            self.changes[change.symbol, kind] = replace(
                known,
                breaking=known.breaking or breaking,
                detail="; ".join(filter(None, details)),
                reached_as=tuple(dict.fromkeys(known.reached_as + reached_as)),
            )

    def compare_docs(self, subject: Subject, *, notice_only: bool = False) -> None:
        old, new = subject.old, subject.new
        if old is None or new is None:
            return
        if (notice := deprecation_of(new)) and not deprecation_of(old):
            self.add(subject, "deprecated", False, notice, after=one_line(new))
        elif not notice_only and not (_shares_doc(old) and _shares_doc(new)):
            self._compare_texts(subject, old.doc, new.doc)

    def compare_package_docs(self, subject: Subject, old: str, new: str) -> None:
        if (notice := deprecation(new)) and not deprecation(old):
            self.add(subject, "deprecated", False, notice)
        else:
            self._compare_texts(subject, old, new)

    def result(self) -> ApiChanges:
        return ApiChanges(
            changes=tuple(_folded(_by_public_names(self.changes.values()))),
            interfaces=tuple(self.interfaces),
            reshaped=tuple(sorted(self.reshaped)),
            lost_methods=self.lost_methods,
            lost_equality=tuple(sorted(self.lost_equality)),
        )

    def _compare_texts(self, subject: Subject, old: str, new: str) -> None:
        if old != new and _LAYOUT.sub("", old) != _LAYOUT.sub("", new):
            self.add(subject, "doc", False, before=old, after=new)


def is_public(change: Change) -> bool:
    """Tell whether other modules can write the symbol's name."""
    return not is_internal(change.package) and (not change.name or is_exported(change.name))


def _shares_doc(symbol: Symbol) -> bool:
    """Tell whether a symbol has only its group's comment, which the first one answers for."""
    group, decl = symbol.group, symbol.decl
    return group is not None and decl is not group.decls[0] and not (decl.doc or decl.comment)


def _by_public_names(changes: Iterable[Change]) -> list[Change]:
    """Drop what is said about a hidden type if it is also said about an alias of it."""
    changes = list(changes)
    reached: dict[tuple[str, ChangeKind], set[str]] = {}
    for each in filter(is_public, changes):
        reached.setdefault((each.declared_as, each.kind), set()).update(each.reached_as)

    def is_repeated(change: Change) -> bool:
        names = reached.get((change.declared_as or change.symbol, change.kind))
        return names is not None and names.issuperset(change.reached_as)

    return [each for each in changes if is_public(each) or not is_repeated(each)]


def _methods_of_new_types(changes: Mapping[tuple[str, ChangeKind], Change]) -> Iterator[Change]:
    """Give a method an entry of its own if several types gain it by embedding a new type."""
    gains: dict[str, list[Change]] = {}
    for change in changes.values():
        if change.kind == "added" and change.declared_as and change.after.startswith("func "):
            gains.setdefault(change.declared_as, []).append(change)
    for method, found in gains.items():
        holder, _, name = method.rpartition(".")
        owner = changes.get((holder, "added"))
        if owner and len(found) > 1 and (method, "added") not in changes:
            worst = max(found, key=lambda each: each.breaking)
            yield replace(worst, package=owner.package, name=f"{owner.name}.{name}", declared_as="")


def _folded(changes: list[Change]) -> list[Change]:
    """List a change to a promoted method with the method itself. Each removal stands alone."""
    kept = {(each.symbol, each.kind): each for each in changes}
    kept |= {(each.symbol, each.kind): each for each in _methods_of_new_types(kept)}
    for change in changes:
        home = change.declared_as, change.kind
        declared = kept.get(home)
        is_foldable = change.kind != "removed" and (
            change.after.startswith("func ") or not change.breaking
        )
        if (
            declared
            and is_foldable
            and is_public(declared)
            and declared.breaking >= change.breaking
        ):
            del kept[change.symbol, change.kind]
            kept[home] = replace(
                declared,
                promoted_to=(*declared.promoted_to, change.symbol.rpartition(".")[0]),
                reached_as=declared.reached_as + change.reached_as,
            )
    return list(kept.values())
