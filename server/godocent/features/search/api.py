"""Lists the public API of a package as entries for the index."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from math import log1p
from typing import Protocol

from godocent.base.budget import Budget
from godocent.base.model.declarations import (
    FuncOf,
    InterfaceOf,
    PointerTo,
    StructOf,
    TypeExpr,
    TypeName,
    is_exported,
)
from godocent.base.model.origin import STD, PackageSource
from godocent.features.docs.declarations import one_line
from godocent.features.docs.readme import read_readme
from godocent.features.search.entries import Entry, PackageEntry
from godocent.features.search.mentions import Remarks, opening
from godocent.features.search.purposes import purposes_of
from godocent.features.search.usage import Usage
from godocent.features.search.words import folded, name_terms, prose_terms, terms_of, terms_of_run
from godocent.golang.modules.paths import folder_in
from godocent.golang.syntax.comments import deprecation, synopsis
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.packages import Package, Symbol, likely_names
from godocent.project.loader import is_internal

MAX_DOC_CHARS = 1500
MAX_SHARED_DOC_CHARS = 300
MAX_SHOWN_CHARS = 400
MAX_BRIEF_CHARS = 140
MAX_EMBEDDING = 4
MAX_HEARD = 80
MAX_NEARBY = 60
MAX_CODE_LINES = 60
BRIEF = 25  # Terms.
FULLY_SHOWN = 30  # Mentions in examples and Markdown.

_MAY_BE_PUBLIC = re.compile(r"\*| [^a-z_= ][^ .]*(?: |\.[^a-z_])")
_UP_TO_PARAMETERS = re.compile(r"func (?:\([^()]*\) )?\w+(?:\[.*?\](?=\())?\(")
_OPTIONS = re.compile(r"(?:Options?|Opts|Config|Params|Settings)$")
_SETTER = re.compile(r"(?:With|Set|Get|Must)(?=[A-Z])")
_REMARK = re.compile(r'// (.*)|"([^"\n]*)"|\.(\w+) [-+|]?= ')
_CITED = re.compile(r"\b[A-Z]\w+")
_HOST_OR_MAJOR = re.compile(r"^[^/]*\.[^/]*/(?:x/)?|[/.]v\d+(?=/|$)")


class Packages(Protocol):
    @property
    def budget(self) -> Budget: ...

    def load(self, source: PackageSource) -> Package: ...


def package_entry(package: Package, stamp: str, size: int, usage: Usage) -> PackageEntry:
    doc, path, source = package.doc, package.path, package.source
    # The module's own README tells of everything, and so of nothing in particular.
    readme = read_readme(source.module.tree, source.folder).text if source.folder else ""
    guide = (opening(readme) or usage.guide(package.name)) if source.folder else ""
    overview = f"{doc[:MAX_DOC_CHARS]} {guide}"
    elements = [package.name, *_HOST_OR_MAJOR.sub("", path).split("/")]
    words = (term for each in elements for word in name_terms(each) for term in word)
    return PackageEntry(
        path=path,
        stamp=stamp,
        name=package.name,
        synopsis=_cut(synopsis(doc)),
        availability=package.availability,
        size=size,
        place=" ".join(dict.fromkeys([folded(package.name), *words])),
        about=" ".join(
            dict.fromkeys(prose_terms(synopsis(doc))[1:40] or prose_terms(guide)[:BRIEF])
        ),
        overview=" ".join(dict.fromkeys(prose_terms(overview))),
        pitch=usage.pitch,
        used=_share(usage.importers(path), usage.files),
        deprecated=bool(deprecation(doc)),
    )


def entries(
    session: Packages, package: Package, usage: Usage, skimmed: Collection[str] = ()
) -> list[Entry]:
    """`skimmed` names the generated files, whose symbols get a name and a few words only."""
    public = dict(_public(session, package))
    full = {name: symbol for name, symbol in public.items() if symbol.file.name not in skimmed}
    describer = _Describer(package, full, usage)
    found = []
    for name, symbol in public.items():
        session.budget.check()
        found.append(describer.entry(name) if name in full else _brief(name, symbol, usage))
    return found


def _brief(name: str, symbol: Symbol, usage: Usage) -> Entry:
    decl, doc, path = symbol.decl, symbol.doc, symbol.package.path
    owner, first = name.rpartition(".")[0], synopsis(doc)
    words = tuple(name_terms(decl.name))
    is_call = decl.kind in ("func", "method")
    callers = usage.callers(path, name) if is_call or not owner else 0
    return Entry(
        name=name,
        kind=decl.kind,
        signature=_cut(one_line(symbol).partition(" `")[0]),
        synopsis=first if len(first) <= MAX_BRIEF_CHARS else f"{first[:MAX_BRIEF_CHARS]}…",
        deprecated="Deprecated:" in doc and bool(deprecation(doc)),
        promoted=False,
        words=words,
        owner=" ".join(terms_of_run(owner)),
        summary=" ".join(prose_terms(first[:MAX_BRIEF_CHARS].removeprefix(decl.name))),
        body=" ".join(prose_terms(doc[len(first) : MAX_SHARED_DOC_CHARS])) if is_call else "",
        context="",
        heard="",
        takes="",
        gives="",
        used=_share(callers, usage.files) if callers else 0,
        shown=0,
        owner_used=0,
        generated=True,
    )


class _Describer:
    """Gives each symbol the words of its docs, and those that others use for it."""

    def __init__(self, package: Package, public: dict[str, Symbol], usage: Usage) -> None:
        self._package = package
        self._public = public
        self._usage = usage
        self._callers = {name: usage.callers(package.path, name) for name in public}
        self._made = {name: _made_type(symbol) for name, symbol in public.items()}
        # Most code gets a value from a constructor, and never writes its type.
        self._reach = Counter(self._callers)
        for name, type_name in self._made.items():
            self._reach[type_name] += self._callers[name]
        self._texts = {
            name: symbol.doc or _told_by_owner(symbol) for name, symbol in public.items()
        }
        self._firsts = {name: synopsis(text) for name, text in self._texts.items()}
        self._gists = {name: prose_terms(first)[:30] for name, first in self._firsts.items()}
        self._members: dict[str, list[str]] = {}
        self._namesakes: dict[str, list[str]] = {}  # A field, and the calls that set or get it.
        self._docs = Remarks()
        self._docs.read_prose("", package.doc, [package.name])
        for name, symbol in public.items():
            owner, _, last = name.rpartition(".")
            self._members.setdefault(owner, []).append(last)
            self._namesakes.setdefault(_subject(last), []).append(name)
            if len(rest := symbol.decl.doc[len(self._firsts[name]) : MAX_DOC_CHARS]) > 20:
                self._docs.read_prose("", rest, [package.name])
        self._docs.settle()
        self._lines: dict[str, list[bytes]] = {}

    def entry(self, name: str) -> Entry:
        symbol, usage, path = self._public[name], self._usage, self._package.path
        decl, doc, reach = symbol.decl, self._texts[name], self._reach
        owner = name.rpartition(".")[0]
        first, signature = self._firsts[name], one_line(symbol)
        is_own = decl.doc or decl.comment or decl.kind == "type" or symbol.owner
        terms = prose_terms(doc[: MAX_DOC_CHARS if is_own else MAX_SHARED_DOC_CHARS])
        summary = prose_terms(first[:MAX_SHOWN_CHARS])
        body = terms[len(summary) :]
        if not is_own and decl.name not in first:
            summary, body = [], terms
        elif summary[: len(named := prose_terms(decl.name))] == named:
            summary = summary[len(named) :]
        borrowed = self._borrowed(name) if len(terms) < BRIEF else []
        takes, gives = _signature_terms(symbol, signature)
        used = min(self._callers[name], reach[owner.partition(".")[0]]) if owner else reach[name]
        heard = [*self._said(usage.remarks, name), *self._said(self._docs, name)]
        return Entry(
            name=name,
            kind=decl.kind,
            signature=_cut(signature),
            synopsis=_cut(first),
            deprecated=bool(deprecation(doc)),
            promoted=name != symbol.name and name.count(".") == 1,
            words=tuple(name_terms(decl.name)),
            owner=_joined([*terms_of(owner), folded(owner)]),
            summary=" ".join(summary),
            body=" ".join([*body, *borrowed]),
            context=" ".join(self._gists.get(owner or self._made[name], ())),
            heard=_joined(heard, MAX_HEARD),
            takes=takes,
            gives=gives,
            used=_share(used, usage.files),
            shown=_share(usage.mentions(path, name), FULLY_SHOWN),
            owner_used=_share(reach[owner.partition(".")[0]], usage.files) if owner else 0,
            nearby=_joined([*self._options(symbol), *self._said(usage.asides, name)], MAX_NEARBY),
            code=_joined(self._code(symbol), MAX_NEARBY),
            purposes=_joined(prose_terms(purposes_of(self._package.origin, path, name))),
        )

    def _said(self, remarks: Remarks, name: str) -> list[str]:
        _, dot, last = name.rpartition(".")
        spellings = [f".{last}"] if dot else [f"{self._package.name}.{last}", last]
        return [term for each in spellings for term in remarks.terms(self._package.path, each)]

    def _borrowed(self, name: str) -> list[str]:
        """Many a doc says little more than "is like Other", or "sets the field"."""
        owner, _, last = name.rpartition(".")
        cited = _CITED.findall(self._public[name].doc[:MAX_SHARED_DOC_CHARS])
        others = [f"{owner}.{each}" if f"{owner}.{each}" in self._gists else each for each in cited]
        namesakes = self._namesakes[_subject(last)][:BRIEF]
        is_bare = not self._firsts[name]  # Then an interface's method, or its like, may tell.
        others += (
            each
            for each in namesakes
            if (is_bare and self._firsts[each])
            or (not each.endswith(f".{last}") and (not owner or each.startswith(f"{owner}.")))
        )
        lenders = [each for each in dict.fromkeys(others) if each != name][:3]
        return [term for each in lenders for term in self._gists.get(each, ())]

    def _options(self, symbol: Symbol) -> list[str]:
        """Return the terms of an interface's methods, or of the fields of a call's options."""
        shape = symbol.decl.type
        types = [symbol.name] if isinstance(shape, InterfaceOf) else []
        if isinstance(shape, FuncOf):
            types = [n for each in shape.params if _OPTIONS.search(n := _local_name(each.type))]
        members = [member for each in types for member in self._members.get(each, ())]
        return prose_terms(" ".join(members[:BRIEF]))

    def _code(self, symbol: Symbol) -> list[str]:
        """Return the terms of the comments and messages in a function, and of what it sets."""
        decl, file = symbol.decl, symbol.file
        if decl.kind not in ("func", "method", "var") or symbol.owner:
            return []
        if file.tree_name not in self._lines:
            self._lines = {file.tree_name: file.source.split(b"\n")}
        lines = self._lines[file.tree_name][
            decl.position.line : decl.position.line + MAX_CODE_LINES
        ]
        if not lines or decl.kind == "var" or lines[0].rstrip().endswith(b"}"):
            del lines[1:]
        text = decode(b"\n".join(lines)).partition("\n}")[0]
        return prose_terms(" . ".join(map("".join, _REMARK.findall(text))))


def _told_by_owner(member: Symbol) -> str:
    """Some types describe their fields in their own comment, a paragraph for each."""
    paragraphs = member.owner.doc.split("\n\n")[1:] if member.owner else ()
    return next((each for each in paragraphs if each.startswith(f"{member.decl.name} ")), "")


def _subject(name: str) -> str:
    return name[found.end() :] if (found := _SETTER.match(name)) else name


def _joined(terms: Iterable[str], most: int | None = None) -> str:
    """Join different terms; of too many, the most frequent."""
    return " ".join(term for term, _ in Counter(terms).most_common(most))


def _public(session: Packages, package: Package) -> Iterator[tuple[str, Symbol]]:
    is_builtin = package.path == "builtin"
    symbols = [
        symbol
        for file in package.files
        for span in file.outline.spans
        if is_builtin or _MAY_BE_PUBLIC.search(span.names)
        for symbol in file.symbols_in(span)
    ]
    methods: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        if receiver := symbol.decl.receiver:
            methods.setdefault(receiver.type_name, []).append(symbol)
    for symbol in symbols:
        if not symbol.decl.receiver and is_exported(symbol.name) != is_builtin:
            yield symbol.name, symbol
            if symbol.decl.kind == "type":
                for member in _members(session, symbol, methods.get(symbol.name, [])):
                    yield from _nested(f"{symbol.name}.{member.decl.name}", member)


def _nested(name: str, member: Symbol) -> Iterator[tuple[str, Symbol]]:
    """Yield a member and, if it is a struct that is written in place, the fields in that."""
    yield name, member
    shape = member.decl.type
    shape = shape.elem if isinstance(shape, PointerTo) else shape
    for field in shape.fields if isinstance(shape, StructOf) else ():
        if is_exported(field.name) and not field.embedded:
            inner = Symbol(field, member.scope, owner=member.owner)
            yield from _nested(f"{name}.{field.name}", inner)


def _members(session: Packages, owner: Symbol, methods: list[Symbol]) -> Iterator[Symbol]:
    """Yield a type's own members, and those it gets from types that have no entry themselves."""
    level, taken = [owner], set[str]()
    for _ in range(MAX_EMBEDDING):
        members: list[Symbol] = []
        inner: list[Symbol | None] = []
        for each in level:
            shape = each.decl.type
            members += methods if each is owner else each.package.methods(each.name)
            if isinstance(shape, StructOf):
                members += (Symbol(field, each.scope, owner=each) for field in shape.fields)
                inner += (
                    _hidden(session, each, field.type) for field in shape.fields if field.embedded
                )
            elif isinstance(shape, InterfaceOf):
                members += (Symbol(method, each.scope, owner=each) for method in shape.methods)
                inner += (_hidden(session, each, embedded) for embedded in shape.embeds)
            elif each.decl.alias:
                inner.append(_hidden(session, each, shape))
        counts = Counter(member.decl.name for member in members)
        for member in members:
            name = member.decl.name
            is_plain = counts[name] == 1 and name not in taken and not member.decl.embedded
            if is_plain and is_exported(name):
                yield member
        taken.update(counts)
        level = [each for each in inner if each and each.decl.kind == "type"]


def _hidden(session: Packages, user: Symbol, written: TypeExpr | None) -> Symbol | None:
    """Find a type that callers cannot name: an unexported one, or one of an internal package."""
    base = written.elem if isinstance(written, PointerTo) else written
    if not isinstance(base, TypeName):
        return None
    package = user.package
    if not base.qualifier:
        is_hidden = not is_exported(base.name) or is_internal(package.path)
        return package.lookup(base.name) if is_hidden else None
    if package.source.module.tree.key is None:
        return None  # Its stamp does not cover other packages.
    for spec in user.file.header.imports:
        if is_internal(spec.path) and base.qualifier == (spec.alias or likely_names(spec.path)[0]):
            folder = folder_in(package.origin.module, spec.path)
            if folder := spec.path if package.origin.module == STD else folder:
                source = PackageSource(spec.path, package.source.module, folder)
                return session.load(source).lookup(base.name)
    return None


def _local_name(written: TypeExpr | None) -> str:
    base = written.elem if isinstance(written, PointerTo) else written
    return base.name if isinstance(base, TypeName) and not base.qualifier else ""


def _made_type(symbol: Symbol) -> str:
    """Name the type that a function returns first, or that a constant or variable has."""
    written = symbol.decl.type
    if symbol.decl.kind == "func" and isinstance(written, FuncOf) and written.results:
        return _local_name(written.results[0].type)
    return _local_name(written) if symbol.decl.kind in ("const", "var") else ""


def _signature_terms(symbol: Symbol, signature: str) -> tuple[str, str]:
    """Return the terms of what a function takes, and of what it gives."""
    if symbol.decl.kind not in ("func", "method"):
        return "", ""
    rest = signature[:MAX_SHOWN_CHARS].replace("[]", " slice ")
    opening = _UP_TO_PARAMETERS.match(rest)
    start = end = opening.end() if opening else len(rest)
    depth = 1
    for bracket in re.finditer(r"[()]", rest[start:]):
        depth += 1 if bracket[0] == "(" else -1
        end = start + bracket.end()
        if not depth:
            break
    takes, gives = (dict.fromkeys(terms_of(part)) for part in (rest[start:end], rest[end:]))
    return " ".join(t for t in takes if len(t) > 1), " ".join(t for t in gives if len(t) > 1)


def _share(count: int, most: int) -> float:
    return round(min(1.0, log1p(count) / log1p(max(most, 20))), 3)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_SHOWN_CHARS else f"{text[:MAX_SHOWN_CHARS]}…"
