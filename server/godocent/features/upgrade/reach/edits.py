"""What differs between two versions of a package, and which code each difference can break."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from godocent.features.upgrade.reach.units import Unit, lines_of, same_code, words
from godocent.golang.syntax.lexical import WORD, compiled
from godocent.golang.types.packages import PREDECLARED

# What code must have for an edit to break it, unless that is a member's name.
ALWAYS = b"*"
POSITIONAL = b"{"  # A literal without keys, or a conversion between structs.
REDEFINED = b"="  # Beside ALWAYS: the name is no longer the same type, whatever its members.

_STRUCT = re.compile(rb"(%s\s*+(?:\[[^{]*\]\s*+)?struct\s*+)\{(.*)\}$" % WORD, re.DOTALL)
_FIELD = compiled(rb"(%s(?:\s*+,\s*+%s)*+)(?:\s++(?![\"(.])|(?=\*))" % (WORD, WORD))
_ALIAS = re.compile(rb"%s\s*+=\s*+(%s)$" % (WORD, WORD))
_NEVER_EQUAL = (b"[]", b"map[", b"func(")
_ALWAYS_EQUAL = re.compile(rb"\*|chan\b|(?:bool|string|byte|rune|u?int\d*|float\d+)\b(?!\.)")


class Field(NamedTuple):
    name: bytes  # Empty if it is embedded.
    type: bytes  # With its tag.


class Edit(NamedTuple):
    """A change to what a top-level name means."""

    name: bytes
    trigger: bytes
    public: bool  # False if only its own package can notice.


def is_public(name: bytes) -> bool:
    return name[:1].isupper() or (name[:1] > b"\x7f" and name.decode(errors="replace")[0].isupper())


def fields_of(unit: Unit) -> list[Field] | None:
    """Return a struct type's fields; None for any other declaration."""
    struct = _STRUCT.match(unit.face) if unit.kind == b"type" else None
    if struct is None:
        return None
    found = []
    for line in lines_of(struct[2]):
        named = _FIELD.match(line)
        written = b" ".join(line[named.end() if named else 0 :].split())
        names = named[1].replace(b",", b" ").split() if named else [b""]
        found += [Field(name, written) for name in names]
    return found


def may_be_compared(fields: list[Field]) -> bool:
    return not any(each.type.startswith(_NEVER_EQUAL) for each in fields)


def decides_equality(field: Field) -> bool:
    return not _ALWAYS_EQUAL.match(field.type)


class Comparison:
    """`old` and `new` hold the units that may differ, and `types` all the new package's types."""

    def __init__(
        self,
        old: Iterable[Unit],
        new: Iterable[Unit],
        types: Callable[[], Mapping[bytes, Unit]],
        loses_equality: Callable[[bytes], bool],
    ) -> None:
        self._types = types
        self._loses_equality = loses_equality
        self.rewritten: set[int] = set()  # The ids of the new units whose code differs.
        self.edits: set[Edit] = set()
        self.added: set[bytes] = set()
        before: dict[object, list[Unit]] = {}
        for unit in old:
            before.setdefault(unit.key, []).append(unit)
        for unit in new:
            twins = before.get(unit.key, [])
            same = next((each for each in twins if same_code(each.code, unit.code)), None)
            twin = same or (twins[0] if twins else None)
            if twin:
                twins.remove(twin)
            if same is None or same.kind != unit.kind:
                self.rewritten.add(id(unit))
                self.edits.update(self._between(twin, unit))
        for twins in before.values():
            for gone in twins:
                self.edits.update(self._between(gone, None))

    def _between(self, old: Unit | None, new: Unit | None) -> Iterator[Edit]:
        unit = old or new
        if unit is None or unit.names in ((b"_",), (b"init",)):
            return
        if old and new and old.kind == new.kind and same_code(old.face, new.face):
            return
        if unit.method:
            yield from self._method(unit, is_added=old is None)
        elif old and new and (edits := self._struct(old, new)) is not None:
            yield from edits
        elif old is None and unit.names[0].decode(errors="replace") not in PREDECLARED:
            self.added.update(unit.names)  # No code that compiled can have meant these.
        else:
            yield from (Edit(name, ALWAYS, True) for name in unit.names)
            if not (old and new and old.is_defined_type and new.is_defined_type):
                yield from (Edit(name, REDEFINED, True) for name in unit.names)

    def _method(self, unit: Unit, is_added: bool) -> Iterator[Edit]:
        types, name = self._types(), unit.names[0]
        if name in types and (alias := _ALIAS.match(types[name].face)):
            name = alias[1]
        if is_added:
            # Beside an embedded type, a new method may hide a promoted one.
            hides = name in types and _embeds(fields_of(types[name]) or [])
            yield Edit(name, ALWAYS if hides else unit.method, is_public(unit.method))
            return
        interfaces = (each.face for each in types.values() if b"interface" in each.face)
        seals = (unit.method in face and unit.method in words(face) for face in interfaces)
        yield Edit(name, ALWAYS, is_public(unit.method) or any(seals))

    def _struct(self, old: Unit, new: Unit) -> list[Edit] | None:
        before, after, name = fields_of(old), fields_of(new), new.names[0]
        if before is None or after is None:
            return None
        if not same_code(old.face.partition(b"{")[0], new.face.partition(b"{")[0]):
            return None
        differing = set(before) ^ set(after)
        if any(not each.name for each in differing):
            return None
        may_hide = _embeds(after)
        known = {each.name for each in before}
        edits = [
            Edit(name, ALWAYS if may_hide and field not in known else field, is_public(field))
            for field in {each.name for each in differing}
        ]
        edits.append(Edit(name, POSITIONAL, all(not f.name or is_public(f.name) for f in before)))
        if (
            may_be_compared(before)
            and any(map(decides_equality, set(after) - set(before)))
            and self._loses_equality(name)
        ):
            edits.append(Edit(name, ALWAYS, True))
        return edits


def _embeds(fields: list[Field]) -> bool:
    return any(not each.name for each in fields)
