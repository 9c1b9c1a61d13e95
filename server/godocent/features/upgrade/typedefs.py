"""Compares a defined type with its successor: what lies beneath it, its fields and its methods."""

from __future__ import annotations

from godocent.base.model.changes import TypePlace
from godocent.base.model.declarations import InterfaceOf, StructOf, TypeExpr, is_exported
from godocent.features.upgrade import shapes
from godocent.features.upgrade.abilities import is_comparable, needs_pointer
from godocent.features.upgrade.builds import Build
from godocent.features.upgrade.findings import Findings, Subject
from godocent.features.upgrade.generics import compare_type_params, compare_type_sets
from godocent.features.upgrade.matching import Correspondence
from godocent.features.upgrade.shapes import Literal, Name, Shape
from godocent.golang.types.binding import MAX_CHAIN, declared_type, underlying
from godocent.golang.types.bound import Interface, Struct
from godocent.golang.types.members import Member, all_members, struct_fields
from godocent.golang.types.packages import Symbol
from godocent.project.loader import is_internal

# In each row, a type holds every value of those before it, on 32 and on 64 bits.
_WIDENINGS = (
    ("int8", "int16", "int32", "int", "int64"),
    ("uint8", "uint16", "uint32", "uint", "uint64"),
    ("float32", "float64"),
    ("complex64", "complex128"),
)


def with_members(subject: Subject) -> Subject:
    """Let the uses of a type's fields and methods count as uses of the type."""
    old = subject.old
    if old is None or old.decl.kind != "type" or old.decl.alias:
        return subject
    members = all_members(declared_type(old, old.scope)).found
    names = (f"{old.full_name}.{each.symbol.decl.name}" for each in members)
    return subject._replace(reached_as=(*subject.reached_as, *names))


class _Side:
    def __init__(self, symbol: Symbol, build: Build) -> None:
        self.symbol = symbol
        self.build = build
        self.type = declared_type(symbol, symbol.scope)
        self.beneath = underlying(self.type)
        found, self.complete = all_members(self.type, None)
        self.members = {m.symbol.decl.name: m for m in found if is_exported(m.symbol.decl.name)}
        self.is_sealed = len(self.members) < len(found)

    def unread_embeds(self) -> set[tuple[str, str]]:
        """Name the embedded types, at any depth, that cannot be resolved."""
        seen: set[str] = set()
        unread, waiting = set(), [] if self.complete else [self.symbol]
        while waiting and len(seen) < MAX_CHAIN:
            symbol = waiting.pop()
            seen.add(symbol.full_name)
            written = symbol.decl.type
            inner: list[TypeExpr | None]
            inner = [*written.embeds] if isinstance(written, InterfaceOf) else [written]
            if isinstance(written, StructOf):
                inner = [each.type for each in written.fields if each.embedded]
            for each in inner:
                shape = shapes.of_written(each, shapes.scope_of(symbol))
                if isinstance(shape, Literal) and shape.kind == "pointer":
                    shape = shape.parts[0]
                if isinstance(shape, Name) and (found := shape.symbol) is None:
                    unread.add((shape.package, shape.name))
                elif isinstance(shape, Name) and found and found.full_name not in seen:
                    waiting.append(found)
        return unread

    def surely_lacks(self, member: Member, other: _Side) -> bool:
        """Tell whether a member of the other side cannot be in an unread part of this one."""
        return self.complete or (
            other.build.owns(member.symbol) and self.unread_embeds() <= other.unread_embeds()
        )

    def written_beneath(self) -> Shape:
        """Return the underlying type, with the names in it as they are written."""
        shape: Shape = shapes.name_of(self.symbol)
        for _ in range(MAX_CHAIN):
            shape = shapes.past_aliases(shape)
            symbol = shape.symbol if isinstance(shape, Name) else None
            if symbol is None or not isinstance(shape, Name) or symbol.package.path == "unsafe":
                return shape
            params = (each.name for each in symbol.decl.type_params)
            given = dict(zip(params, shape.args, strict=False))
            shape = shapes.of_written(symbol.decl.type, shapes.scope_of(symbol), given)
        return shapes.UNKNOWN


class TypeComparison:
    """`subject` has the name that users know the type by, which may be an alias of `old`."""

    def __init__(
        self, match: Correspondence, findings: Findings, subject: Subject, old: Symbol, new: Symbol
    ) -> None:
        self.match = match
        self.findings = findings
        self.old = _Side(old, match.old)
        self.new = _Side(new, match.new)
        is_alias = old.full_name != f"{subject.package}.{subject.name}"
        self.subject = subject._replace(
            old=old, new=new, declared_as=old.full_name if is_alias else ""
        )

    def run(self) -> None:
        if not self._compare_beneath():
            self.findings.lost_methods = True
            return
        for name in self.old.members | self.new.members:
            self.compare_member(name)

    def compare_member(self, name: str) -> None:
        old, new = self.old.members.get(name), self.new.members.get(name)
        either = old or new
        if either is None:
            return
        declared = either.symbol.full_name if either.symbol.owner else ""
        declared = declared if old else self._in_old_terms(either.symbol)
        own_name = f"{self.subject.name}.{name}"
        subject = Subject(
            self.subject.package,
            own_name,
            old.symbol if old else None,
            new.symbol if new else None,
            (f"{self.old.symbol.full_name}.{name}",) if old else (),
            declared if declared != f"{self.subject.package}.{own_name}" else "",
        )
        if old and new:
            self._compare_kept(subject, old, new)
        elif old and self.new.surely_lacks(old, self.old):
            self.findings.add(subject, "removed", True)
            self.findings.lost_methods |= old.symbol.decl.kind == "method"
        elif new and self.old.surely_lacks(new, self.new):
            binds = isinstance(self.old.beneath, Interface) and not self.old.is_sealed
            detail = "other implementations of the interface lack it" if binds else ""
            self.findings.add(subject, "added", binds, detail)
            if binds:
                self._asks_more()

    def _in_old_terms(self, member: Symbol) -> str:
        if member.owner is None:
            return ""
        if member.owner.decl is self.new.symbol.decl:
            return f"{self.old.symbol.full_name}.{member.decl.name}"
        return f"{self.match.old_path(member.package.path)}.{member.name}"

    def _compare_kept(self, subject: Subject, old: Member, new: Member) -> None:
        findings, before, after = self.findings, old.symbol, new.symbol
        is_method = before.decl.kind == "method"
        reasons: list[tuple[bool, str]] = []
        if before.decl.kind != after.decl.kind:
            reasons.append((True, f"the {before.decl.kind} is now a {after.decl.kind}"))
        elif not self.match.same(shapes.of_symbol(before), shapes.of_symbol(after)):
            reasons.append((True, ""))
        if is_method and after.decl.kind == "method":
            compare_type_params(self.match, findings, subject, before, after)
            if needs_pointer(new) and not needs_pointer(old):
                reasons.append((True, "only a pointer has the method now"))
            elif needs_pointer(old) and not needs_pointer(new):
                reasons.append((False, "a value has the method now, too"))
        elif before.decl.kind == after.decl.kind and not old.depth:
            if new.depth:
                reasons.append((True, "the field is promoted now, so it is no key in a literal"))
            if before.decl.tag != after.decl.tag:
                reasons.append((False, "its tag differs"))
        for breaking, detail in reasons:
            findings.add(subject, "changed", breaking, detail)
            findings.lost_methods |= breaking and is_method
            if breaking and isinstance(self.old.beneath, Interface):
                self._asks_more()
        # A comment is compared where users would look for it.
        is_elsewhere = any(
            each.owner and each.owner.decl is not side.symbol.decl and _is_public(each.owner)
            for each, side in ((before, self.old), (after, self.new))
        )
        findings.compare_docs(subject, notice_only=is_elsewhere)

    def _compare_beneath(self) -> bool:
        """Compare the underlying types, and tell whether they are of one kind."""
        old, new = self.old.beneath, self.new.beneath
        if isinstance(old, Struct) and isinstance(new, Struct):
            self._compare_structs()
            return True
        if isinstance(old, Interface) and isinstance(new, Interface):
            self._compare_interfaces()
            return True
        if (old is None) != (new is None):
            before, after = (shapes.of_symbol(each.symbol) for each in (self.old, self.new))
            if self.match.same(before, after):
                return True  # Written alike, and only one side can be read.
        one, other = self.old.written_beneath(), self.new.written_beneath()
        if self.match.same(one, other):
            return True
        is_one_kind = isinstance(one, Literal) and isinstance(other, Literal) and one[0] == other[0]
        subject = self.subject if is_one_kind else with_members(self.subject)
        self.findings.add(subject, "changed", not self._is_widened(one, other))
        if is_comparable(old) and is_comparable(new) is False:
            self.findings.lost_equality.add(self.old.symbol.full_name)
        return is_one_kind

    def _is_widened(self, one: Shape, other: Shape) -> bool:
        if not (isinstance(one, Literal) and isinstance(other, Literal)) or one.kind != other.kind:
            return False
        if one.kind == "chan":
            return other.label == "both" and self.match.all_same(one.parts, other.parts)
        rows = (row for row in _WIDENINGS if one.kind == "basic" and one.label in row)
        return any(other.label in row[row.index(one.label) :] for row in rows)

    def _compare_structs(self) -> None:
        if is_comparable(self.old.type) and is_comparable(self.new.type) is False:
            detail = "its values can no longer be compared, or be keys of a map"
            self.findings.add(self.subject, "changed", True, detail)
            self.findings.lost_equality.add(self.old.symbol.full_name)
        before, after = struct_fields(self.old.type), struct_fields(self.new.type)
        names = [[each.decl.name for each in fields] for fields in (before, after)]
        if before and all(map(is_exported, names[0])):
            had, has = (tuple(map(shapes.of_symbol, fields)) for fields in (before, after))
            if names[0] != names[1] or not self.match.all_same(had, has):
                self.findings.reshaped.add(self.old.symbol.full_name)

    def _compare_interfaces(self) -> None:
        if self.new.is_sealed and not self.old.is_sealed and self.old.complete:
            detail = "it has an unexported method now, so no other package can implement it"
            self.findings.add(self.subject, "changed", True, detail)
            self._asks_more()
        unread = self.old.unread_embeds(), self.new.unread_embeds()
        if unread[0] != unread[1] and not self._embeds_alike():
            detail = "it embeds other interfaces, which could not be read"
            self.findings.add(self.subject, "changed", False, detail)
        compare_type_sets(
            self.match, self.findings, self.subject, self.old.type, self.new.type, "it"
        )

    def _embeds_alike(self) -> bool:
        old, new = self.old.symbol.decl.type, self.new.symbol.decl.type
        if isinstance(old, InterfaceOf) and isinstance(new, InterfaceOf):
            return old.embeds == new.embeds
        return old == new

    def _asks_more(self) -> None:
        self.findings.interfaces[TypePlace(self.old.symbol.package.path, self.old.symbol.name)] = (
            None
        )


def _is_public(owner: Symbol) -> bool:
    return is_exported(owner.decl.name) and not is_internal(owner.package.path)
