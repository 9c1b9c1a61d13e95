"""Compares type parameters, and the types that a constraint admits."""

from __future__ import annotations

from godocent.base.model.declarations import InterfaceOf, TypeExpr, TypeName
from godocent.features.upgrade import shapes
from godocent.features.upgrade.findings import Findings, Subject
from godocent.features.upgrade.matching import Correspondence
from godocent.golang.types.binding import bind, type_terms, underlying
from godocent.golang.types.bound import Interface, MaybeType, Term, Union
from godocent.golang.types.packages import Scope, Symbol


def compare_type_params(
    match: Correspondence, findings: Findings, subject: Subject, old: Symbol, new: Symbol
) -> None:
    before, after = old.decl.type_params, new.decl.type_params
    if len(before) != len(after):
        findings.add(subject, "changed", True, "it takes another number of type parameters")
        return
    scopes = shapes.scope_of(old), shapes.scope_of(new)
    for one, other in zip(before, after, strict=True):
        what = f"the constraint of {other.name}"
        if not match.same(_demands(one.type, scopes[0]), _demands(other.type, scopes[1])):
            findings.add(subject, "changed", True, f"{what} is another")
        elif not (_is_named(one.type, scopes[0]) and _is_named(other.type, scopes[1])):
            constraints = bind(one.type, scopes[0]), bind(other.type, scopes[1])
            compare_type_sets(match, findings, subject, *constraints, what)


def compare_type_sets(
    match: Correspondence,
    findings: Findings,
    subject: Subject,
    old: MaybeType,
    new: MaybeType,
    what: str,
) -> None:
    before, after = list(type_terms(old)), list(type_terms(new))
    if not ((before or after) and _is_resolved(old) and _is_resolved(new)):
        return

    def covers(one: Term, other: Term, wider: Term) -> bool:
        narrower = other if wider is one else one
        if narrower.tilde and not wider.tilde:
            return False
        first, second = (underlying(t.type) if wider.tilde else t.type for t in (one, other))
        return match.same(shapes.of_bound(first), shapes.of_bound(second))

    # No terms at all admit every type.
    kept = all(any(covers(one, other, other) for other in after) for one in before)
    known = all(any(covers(one, other, one) for one in before) for other in after)
    if after and not (before and kept):
        findings.add(subject, "changed", True, f"{what} admits fewer types")
    elif not (after and known):
        findings.add(subject, "changed", False, f"{what} admits more types")


def _demands(constraint: TypeExpr, scope: Scope) -> shapes.Shape:
    """Return a constraint's name or its methods, leaving out the types that it lists."""
    is_interface = isinstance(constraint, InterfaceOf) or _is_named(constraint, scope)
    return shapes.of_written(constraint, scope) if is_interface else shapes.ANY


def _is_named(constraint: TypeExpr, scope: Scope) -> bool:
    """Tell whether a constraint is an interface's name, and not the one type that it admits."""
    return isinstance(constraint, TypeName) and isinstance(
        underlying(bind(constraint, scope)), Interface | None
    )


def _is_resolved(constraint: MaybeType, depth: int = 0) -> bool:
    shape = underlying(constraint)
    if shape is None or depth > shapes.MAX_DEPTH // 2:
        return False
    inner = list(shape.embeds) if isinstance(shape, Interface) else []
    inner += [term.type for term in shape.terms] if isinstance(shape, Union) else []
    return all(_is_resolved(each, depth + 1) for each in inner)
