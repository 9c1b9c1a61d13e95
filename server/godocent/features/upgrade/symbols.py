"""Compares the two versions of one top-level declaration."""

from __future__ import annotations

import re

from godocent.base.model.declarations import Initializer
from godocent.features.docs.declarations import declaration
from godocent.features.upgrade import shapes
from godocent.features.upgrade.findings import Findings, Subject
from godocent.features.upgrade.generics import compare_type_params
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.shapes import Name
from godocent.features.upgrade.typedefs import TypeComparison, with_members
from godocent.golang.types.constants import Value, constant_value
from godocent.golang.types.packages import Symbol

_NOUNS = {"const": "constant", "var": "variable", "func": "function", "type": "type"}
# An expression with no name in it but iota.
_SELF_CONTAINED = re.compile(r"""(?:\d[\w.]*+|"(?:[^"\\]|\\.)*+"|`[^`]*+`|iota\b|[^\w"`])++""")


def compare_symbols(match: Correspondence, findings: Findings, subject: Subject) -> None:
    old, new = subject.old, subject.new
    if old is None:
        findings.add(subject, "added", False)
    elif new is None:
        findings.add(with_members(subject), "removed", True)
    else:
        _compare_meaning(match, findings, subject, old, new)
        findings.compare_docs(subject)


def _compare_meaning(
    match: Correspondence, findings: Findings, subject: Subject, old: Symbol, new: Symbol
) -> None:
    kinds = old.decl.kind, new.decl.kind
    if kinds[0] != kinds[1]:
        detail = f"the {_NOUNS[kinds[0]]} is now a {_NOUNS[kinds[1]]}"
        findings.add(with_members(subject), "changed", kinds != ("func", "var"), detail)
        if kinds != ("func", "var"):
            return
    compare_type_params(match, findings, subject, old, new)
    if kinds[0] == "type":
        _compare_types(match, findings, subject, old, new)
    elif not match.same(shapes.of_symbol(old), shapes.of_symbol(new)):
        if kinds[0] == "func":
            findings.add(subject, "changed", True)
        else:
            findings.add(subject, "changed", True, "its type differs", **_in_full(old, new))
    elif kinds[0] == "const":
        _compare_values(findings, subject, old, new)


def _compare_types(
    match: Correspondence, findings: Findings, subject: Subject, old: Symbol, new: Symbol
) -> None:
    one, other = (shapes.past_aliases(shapes.name_of(each)) for each in (old, new))
    before, after = (each.symbol if isinstance(each, Name) else None for each in (one, other))
    if isinstance(one, Name) and isinstance(other, Name) and before:
        # Nobody knows a hidden type by any other name, so its alias may lead to another.
        goes_on = before is old or (match.is_hidden(before) and match.adopt(one, other))
        if goes_on and match.all_same(one.args, other.args):
            if after:
                TypeComparison(match, findings, subject, before, after).run()
            return
    if not match.same(one, other):
        findings.add(with_members(subject), "changed", True, "it stands for another type")
    elif before is old:
        TypeComparison(match, findings, subject, old, new).run()  # Now an alias of a basic type.


def _compare_values(findings: Findings, subject: Subject, old: Symbol, new: Symbol) -> None:
    spellings = _spelling(old.decl.value), _spelling(new.decl.value)
    if spellings[0] == spellings[1] and _SELF_CONTAINED.fullmatch(spellings[0][0]):
        return
    before, after = constant_value(old), constant_value(new)
    if before is None or after is None:
        if spellings[0] != spellings[1]:
            detail = "its value is written differently, and may differ"
            findings.add(subject, "changed", False, detail, **_in_full(old, new))
    elif before != after:
        detail = f"its value was {_shown(before)} and is now {_shown(after)}"
        findings.add(subject, "changed", True, detail, **_in_full(old, new))


def _spelling(value: Initializer | None) -> tuple[str, int]:
    return (value.text, value.iota if "iota" in value.text else 0) if value else ("", 0)


def _shown(value: Value) -> str:
    if isinstance(value, bytes):
        return f'"{value[:60].decode(errors="replace")}{"…" * (len(value) > 60)}"'
    if isinstance(value, int):
        return str(value).lower()[:60]
    return repr(float(value)) if abs(value) < 2**1000 else "a huge number"


def _in_full(old: Symbol, new: Symbol) -> dict[str, str]:
    """Return both declarations with the types and values that are only implied."""
    return {"before": declaration(old), "after": declaration(new)}
