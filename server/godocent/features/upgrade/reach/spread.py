"""Follows the edits of each package up through the declarations that depend on them.

The type of any expression comes from the names that its declaration spells, and from the names in
their declarations in turn. So a name carries a mask: a bit for each trigger of the edits below it,
and one for each module that made them. Code is reached if it spells such a name and has a trigger.
A type gets what lies behind one of its methods with that method's name as the trigger.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol

from godocent.features.upgrade.reach import edits
from godocent.features.upgrade.reach.edits import ALWAYS, POSITIONAL, REDEFINED, Comparison, Field
from godocent.features.upgrade.reach.folders import Folders, GoFile, Node
from godocent.features.upgrade.reach.units import Digest, Unit, called, words
from godocent.golang.syntax.lexical import WORD
from godocent.golang.types.packages import likely_names

_SELECTED = re.compile(rb"(?<!\.)\.\s*+%s" % WORD)
# The name of a parameter or a field, or of an interface's method.
_LABEL = re.compile(rb"\b%s(?:[ \t]++(?=[\w\[]|\*\S|\.\.\.)|(?=\())" % WORD)
_UNKEYED = re.compile(rb"(?:[\w\]{}]|[,:\n][ \t]*+)\{\s*+(?!\}|%s:(?!=))|\bstruct\b" % WORD)
_COMPUTED_LENGTH = re.compile(rb"\[[^\](]*+\(")

_ALWAYS, _POSITIONAL, _REDEFINED = 1, 2, 4
ANOTHER = _ALWAYS | _REDEFINED  # The mask of a name that may mean anything now.


class Bits:
    """Gives each trigger and each module its bit."""

    def __init__(self) -> None:
        self.triggers: dict[bytes, int] = {
            ALWAYS: _ALWAYS,
            POSITIONAL: _POSITIONAL,
            REDEFINED: _REDEFINED,
        }
        self._modules: dict[str, int] = {}

    def trigger(self, word: bytes) -> int:
        return self.triggers.setdefault(word, self._next())

    def module(self, path: str) -> int:
        return self._modules.setdefault(path, self._next())

    def modules_in(self, mask: int) -> frozenset[str]:
        return frozenset(path for path, bit in self._modules.items() if mask & bit)

    def _next(self) -> int:
        return 1 << len(self.triggers) + len(self._modules)


class Reached(NamedTuple):
    rows: range
    mask: int


class Delta(NamedTuple):
    """How one package of the new build differs from the old."""

    names: dict[bytes, int]  # The masks that other packages meet.
    added: frozenset[bytes] = frozenset()
    structs: frozenset[bytes] = frozenset()  # Those with a mask.
    reached: dict[str, list[Reached]] = {}  # The declarations to check, by file.  # noqa: RUF012


class Link(NamedTuple):
    """What an import means in the new build."""

    node: Node | None = None
    delta: Delta | None = None
    whole: int = 0  # The mask of all its names, if it is not the package that it was.
    modules: int = 0  # The bits of its own module and of all below it.
    key: str = ""  # Stands for the package and all below it, in both builds.
    inferred: frozenset[bytes] = frozenset()  # The `inferred_methods` of it and all below it.


class Surroundings(Protocol):
    folders: Folders
    bits: Bits

    def loses_equality(self, node: Node, name: bytes) -> bool: ...


class Spread:
    """For one package. `old` is None if the old build does not have it."""

    def __init__(
        self,
        around: Surroundings,
        old: Node | None,
        new: Node,
        links: dict[str, Link],
        inferred: frozenset[bytes],
    ) -> None:
        self._around = around
        self._bits = around.bits
        self._old, self._new, self._links = old, new, links
        self._inferred = inferred
        self._own = self._bits.module(new.origin.module)
        self._digests: dict[str, Digest] = {}
        self._inner: dict[bytes, int] = {}  # The masks that the package's own code meets.
        self._outer: dict[bytes, int] = {}
        self._waiting: set[bytes] = set()
        self._rewritten: set[int] = set()
        self._foreign: dict[str, list[_Foreign]] = {}

    def run(self, *, bodies: bool) -> Delta:
        """With `bodies`, also choose the declarations to check."""
        if self._old is None:
            everything = [Reached(range(2**31), self._own | self._all_below)]
            return Delta({}, reached={file.name: everything for file in self._new.files})
        added = self._compare(self._old) if self._old.hash != self._new.hash else set()
        for file in self._new.files:
            if found := list(self._imported_masks(file)):
                self._foreign[file.name] = found
                self._seed(file, found)
        self._spread()
        names = {name: mask for name, mask in self._outer.items() if mask}
        structs = frozenset(self._structs & names.keys()) if names else frozenset()
        return Delta(names, frozenset(added), structs, self._reached() if bodies else {})

    @cached_property
    def _all_below(self) -> int:
        """New code may depend on any module below it."""
        mask = _ALWAYS
        for link in self._links.values():
            mask |= link.whole | link.modules
        return mask

    def _units(self, file: GoFile) -> list[Unit]:
        if file.name not in self._digests:
            self._digests[file.name] = self._around.folders.digest(self._new, file)
        return self._digests[file.name].units

    @cached_property
    def _types(self) -> dict[bytes, Unit]:
        units = (unit for file in self._new.files for unit in self._units(file))
        return {unit.names[0]: unit for unit in units if unit.kind == b"type"}

    @cached_property
    def _structs(self) -> set[bytes]:
        return {name for name, unit in self._types.items() if b"struct" in unit.face}

    def _compare(self, old: Node) -> set[bytes]:
        kept = {f.hash for f in old.files} & {f.hash for f in self._new.files}
        digest = self._around.folders.digest
        comparison = Comparison(
            (u for file in old.files if file.hash not in kept for u in digest(old, file).units),
            (u for file in self._new.files if file.hash not in kept for u in self._units(file)),
            lambda: self._types,
            lambda name: self._around.loses_equality(self._new, name),
        )
        self._rewritten = comparison.rewritten
        for name, trigger, public in comparison.edits:
            mask = self._bits.trigger(trigger) | self._own
            self._mark((name,), mask, mask * public)
        return comparison.added

    def _imported_masks(self, file: GoFile) -> Iterator[_Foreign]:
        """Yield the names with a mask that a file's text selects from its imports."""
        for line in file.imports:
            node, delta, whole, *_ = self._links.get(line.path) or Link()
            if (line.path, line.alias) not in self._old_imports or self._is_rebound(line.alias):
                whole |= (ANOTHER | self._own) * (line.path != "C")
            if line.alias == "_" or not (whole or (delta and delta.names)):
                continue
            text = self._new.text(file)
            names = delta.names if delta else {}
            if line.alias == ".":
                spelt = {word for word in words(text) if edits.is_public(word)}
                yield _Foreign(None, {w: m for w in spelt if (m := whole | names.get(w, 0))})
                continue
            for name in {line.alias or node.name} if node else _guesses(line.path, line.alias):
                pattern = re.compile(rb"%s\.\s*+(%s)" % (re.escape(name.encode()), WORD))
                spelt = set(pattern.findall(text))
                if masks := {w: m for w in spelt if (m := whole | names.get(w, 0))}:
                    yield _Foreign(pattern, masks)

    @cached_property
    def _old_imports(self) -> set[tuple[str, str]]:
        files = self._old.files if self._old else ()
        return {(line.path, line.alias) for file in files for line in file.imports}

    def _is_rebound(self, alias: str) -> bool:
        """Tell whether code may have moved here from a file where the alias means another path."""
        if not alias or self._old is None or self._old.hash == self._new.hash:
            return False
        return sum(alias == each for _, each in self._old_imports) > 1

    def _seed(self, file: GoFile, found: list[_Foreign]) -> None:
        for unit in self._units(file):
            if mask := _foreign_mask(found, unit.face):
                self._inherit(unit, mask, lambda part: _foreign_mask(found, part))

    def _inherit(self, unit: Unit, inner: int, outer_of: Callable[[bytes], int]) -> None:
        """Pass masks on to a declaration. Other packages meet only those of its exported parts."""
        if unit.names == (b"_",):
            return
        fields = edits.fields_of(unit)
        if fields is None:
            is_hidden = unit.method and not edits.is_public(unit.method)
            outer = 0 if is_hidden else outer_of(unit.face)
            self._mark(unit.names, self._passed(unit, inner), self._passed(unit, outer))
            return
        shown = [each.type for each in fields if not each.name or edits.is_public(each.name)]
        outer = outer_of(b";".join([unit.face.partition(b"{")[0], *shown]))
        embedded = [each.type for each in fields if not each.name]
        homes = {each.lstrip(b"*").partition(b".")[0] for each in embedded}
        if len(homes) > 1 and outer_of(b";".join(embedded)):
            outer |= _ALWAYS  # A name that one of them gains may cancel another's.
        elif not outer & _ALWAYS and self._loses_equality(unit, fields, outer_of):
            outer |= inner | _ALWAYS
        self._mark(unit.names, self._passed(unit, inner | outer), self._passed(unit, outer))

    def _passed(self, unit: Unit, mask: int) -> int:
        """Return what a declaration's name gets from the mask of the names in its face."""
        is_computed = unit.kind in (b"var", b"const") or _COMPUTED_LENGTH.search(unit.face)
        if is_computed and self._has_trigger(words(unit.face), mask):
            mask |= ANOTHER
        if unit.method and mask & ANOTHER == _ALWAYS:
            # Its signature has the same types as before, so only its users meet their changes.
            return mask & ~_ALWAYS | self._bits.trigger(unit.method)
        return mask & ~_REDEFINED if unit.method or unit.is_defined_type else mask

    def _loses_equality(
        self, unit: Unit, fields: list[Field], outer_of: Callable[[bytes], int]
    ) -> bool:
        held = b";".join(each.type for each in fields if edits.decides_equality(each))
        return bool(
            edits.may_be_compared(fields)
            and outer_of(held) & _ALWAYS
            and self._around.loses_equality(self._new, unit.names[0])
        )

    def _mark(self, names: Iterable[bytes], inner: int, outer: int) -> None:
        for name in names:
            before = self._inner.get(name, 0), self._outer.get(name, 0)
            if (after := (before[0] | inner, before[1] | outer)) != before:
                self._inner[name], self._outer[name] = after
                self._waiting.add(name)

    def _spread(self) -> None:
        if not self._waiting:
            return
        users: dict[bytes, list[Unit]] = {}
        for file in self._new.files:
            for unit in self._units(file):
                for word in _named_in(unit.face, unit.kind).difference(unit.names):
                    users.setdefault(word, []).append(unit)
        while self._waiting:
            names, self._waiting = self._waiting, set()
            inherited: dict[int, tuple[Unit, int]] = {}
            for name in names:
                for unit in users.get(name, ()):
                    inner = inherited.get(id(unit), (unit, 0))[1]
                    inherited[id(unit)] = unit, inner | self._inner[name]
            for unit, inner in inherited.values():
                self._inherit(unit, inner, _masks_in(self._outer, unit.kind))

    def _reached(self) -> dict[str, list[Reached]]:
        found: dict[str, list[Reached]] = {}
        for file in self._new.files:
            if file.name not in self._digests:
                continue
            foreign, masks = self._foreign.get(file.name, []), dict[range, int]()
            for unit in self._units(file):
                spelt = words(unit.code)
                mask = _foreign_mask(foreign, unit.code)
                for name in spelt & self._inner.keys():
                    mask |= self._inner[name]
                if id(unit) in self._rewritten:
                    mask |= self._own | self._all_below
                if mask and self._is_triggered(unit, spelt, mask):
                    masks[unit.rows] = masks.get(unit.rows, 0) | mask
            if masks:
                found[file.name] = [Reached(*each) for each in masks.items()]
        return found

    def _is_triggered(self, unit: Unit, spelt: set[bytes], mask: int) -> bool:
        if self._new.origin.main or self._has_trigger(spelt, mask):
            return True
        return bool(mask & _POSITIONAL) and (
            _UNKEYED.search(unit.code) is not None
            or not self._convertible.isdisjoint(called(unit.code))
        )

    def _has_trigger(self, spelt: set[bytes], mask: int) -> bool:
        triggers = self._bits.triggers
        met = triggers.keys() & spelt | triggers.keys() & self._inferred
        return bool(mask & _ALWAYS) or any(mask & triggers[word] for word in met)

    @cached_property
    def _convertible(self) -> set[bytes]:
        deltas = (link.delta for link in self._links.values() if link.delta)
        return self._structs.union(*(delta.structs for delta in deltas))


class _Foreign(NamedTuple):
    pattern: re.Pattern[bytes] | None  # Finds what is selected from an import; None after a dot.
    masks: dict[bytes, int]


def _foreign_mask(imports: list[_Foreign], code: bytes) -> int:
    mask = 0
    for pattern, masks in imports:
        for name in pattern.findall(code) if pattern else words(code):
            mask |= masks.get(name, 0)
    return mask


def _named_in(face: bytes, kind: bytes) -> set[bytes]:
    """Return the words of a declaration that may be names of its own package."""
    face = _SELECTED.sub(b";", face) if b"." in face else face
    return words(_LABEL.sub(b" ", face) if kind in (b"func", b"type") else face)


def _masks_in(masks: dict[bytes, int], kind: bytes) -> Callable[[bytes], int]:
    def mask_of(part: bytes) -> int:
        mask = 0
        for name in _named_in(part, kind) & masks.keys():
            mask |= masks[name]
        return mask

    return mask_of


def _guesses(path: str, alias: str) -> set[str]:
    return {alias} if alias else set(likely_names(path))
