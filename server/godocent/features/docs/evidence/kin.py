"""Declarations close by that took a name's place: one level down, as a method, or renamed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from msgspec.structs import replace

from godocent.base.model.declarations import FuncOf
from godocent.base.model.history import Replacement
from godocent.features.docs import lookup
from godocent.features.docs.evidence.subject import Subject, is_same_declaration, words_of
from godocent.features.docs.lookup import Found
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.syntax.comments import synopsis
from godocent.golang.types.packages import Package, Symbol

MAX_COMPARED = 60
MAX_RIVALS = 2  # More declarations that fit equally well are no evidence for any.
_SAME_COMMENT = 0.8
_SAME_NAME = 0.6


def one_level_down(subject: Subject) -> list[Replacement]:
    """Find `Frame.Tension` for `Tension` or `FrameTension`."""
    found = []
    for name in sorted(siblings(subject.package, subject)) if subject.owner else ():
        holder = subject.beside(name)
        if holder is None or holder.symbol.decl.kind != "field" or holder.symbol.decl.embedded:
            continue
        for inner in dict.fromkeys([subject.last, subject.last.removeprefix(name)]):
            member = subject.beside(f"{name}.{inner}") if inner else None
            # A field's methods, such as Close or String, are rarely what the holder once had.
            if member and (member.symbol.decl.kind == "field" or _was_method(subject)):
                reason = f"It is one level down, in the field {name}."
                found.append(subject.replaced_by(member, "nested", reason))
    return found if len(found) <= MAX_RIVALS else []


def accessors(subject: Subject, *, setting: bool = False) -> Iterator[Replacement]:
    """Find the methods, or the option, that stand for a field."""
    if not subject.owner or _was_method(subject):
        return
    last = subject.last
    getters, setters = [last, f"Get{last}", f"Is{last}"], [f"Set{last}", f"With{last}"]
    for name in [*setters, *getters] if setting else [*getters, *setters]:
        found = subject.beside(name)
        signature = found.symbol.decl.type if found else None
        if not found or found.symbol.decl.kind != "method" or not isinstance(signature, FuncOf):
            continue
        if name in setters and signature.params:
            reason = f"{last} is no field: the method {name} sets it."
            yield subject.replaced_by(found, "method", reason, edit=False)
        elif name in getters and signature.results and not signature.params:
            reason = f"{last} is no field: the method {name} returns it."
            read = subject.replaced_by(found, "method", reason, edit=False)
            yield read if setting else replace(read, text=f"{name}()")
    if setting and (option := lookup.here(subject.package, f"With{last}")):
        reason = f"{last} is no field: the option With{last} has its name."
        yield subject.replaced_by(option, "namesake", reason, edit=False)


def without_prefix(subject: Subject) -> Iterator[Replacement]:
    """Find `kv.Client` for `kv.KVClient`, and `Name` for `GetName`."""
    words, known = words_of(subject.last), subject.known
    redundant = ("get", subject.package.name.lower(), subject.owner.lower())
    for cut in range(1, len(words)):
        prefix, found = "".join(words[:cut]), subject.beside("".join(words[cut:]))
        if found and prefix.lower().rstrip("_") in redundant:
            is_getter = prefix == "Get" and found.symbol.decl.kind not in ("func", "method")
            if not (is_getter and (found.symbol.decl.kind == "type" or not subject.owner)):
                reason = f"It is the same name without the prefix {prefix}."
                yield subject.replaced_by(found, "renamed", reason, edit=not is_getter)
        elif (
            found
            and known
            and is_same_declaration(known, found.symbol)
            and _has_same_value(known, found.symbol)
            and not _is_in(known.package, found)
        ):
            reason = f"It is the same declaration without the prefix {prefix}."
            yield subject.replaced_by(found, "renamed", reason)


def renamed(subject: Subject, other: Package, where: str) -> list[Replacement]:
    """Find the declaration that `other`, another version of the package, has under this name."""
    known = subject.known
    assert known
    fresh = siblings(subject.package, subject) - siblings(other, subject)
    likeness = {name: _likeness(subject.last, name) for name in fresh}
    scored = []
    for name in sorted(fresh, key=lambda each: (-likeness[each], each))[:MAX_COMPARED]:
        found = subject.beside(name)
        if not found or deprecation_of(found.symbol) or not _has_same_value(known, found.symbol):
            continue
        if is_same_declaration(known, found.symbol):
            comment = _comment_likeness(known, found.symbol)
            if comment >= _SAME_COMMENT or likeness[name] >= _SAME_NAME:
                scored.append((comment + likeness[name], name, found))
    reason = f"It has the declaration that {subject.last} has in {where}, which lacks this name."
    return [subject.replaced_by(max(scored)[2], "renamed", reason)] if scored else []


def across_receiver(subject: Subject) -> list[Replacement]:
    """Find the function that a method became, or the method that a function became."""
    package, last = subject.package, subject.last
    if subject.owner:
        found = lookup.here(package, last)
        takes_owner = re.compile(rf"func {last}\b[^(]*\([^)]*\b{subject.owner}\b")
        if not found or not takes_owner.match(found.symbol.decl.text):
            return []
        reason = f"A function of this name takes the {subject.owner}."
        return [subject.replaced_by(found, "namesake", reason)]
    names = sorted(each for each in package.possible_names() if each.endswith(f".{last}"))
    methods = list(filter(None, (lookup.here(package, each) for each in names)))
    if len(methods) > MAX_RIVALS:
        return []
    return [subject.replaced_by(each, "namesake", "A method has this name.") for each in methods]


def siblings(package: Package, subject: Subject) -> set[str]:
    prefix = f"{subject.owner}." if subject.owner else ""
    return {each.removeprefix(prefix) for each in lookup.names_like(package, prefix)}


def _was_method(subject: Subject) -> bool:
    known = subject.known
    return known is not None and known.decl.kind == "method"


def _is_in(package: Package, found: Found) -> bool:
    return lookup.here(package, found.name) is not None


def _has_same_value(old: Symbol, new: Symbol) -> bool:
    """The constants of one type all have one shape."""
    if old.decl.kind != "const" or not (old.decl.value and new.decl.value):
        return True
    one, other = old.decl.value, new.decl.value
    counts = one.repeated or "iota" in one.text
    return one.text == other.text and (not counts or one.iota == other.iota)


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()


def _comment_likeness(old: Symbol, new: Symbol) -> float:
    one, other = (synopsis(each.doc).replace(each.decl.name, "").split() for each in (old, new))
    return SequenceMatcher(None, one, other).ratio() if len(one) > 2 else 0.0
