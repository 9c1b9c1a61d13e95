"""What a declaration says of its own successor: a "Deprecated:" notice or //go:fix inline."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec.structs import replace

from godocent.base.model.declarations import FuncOf
from godocent.base.model.history import Evidence, Replacement
from godocent.features.docs.evidence.mentions import Mentions
from godocent.features.docs.evidence.subject import Subject, other_package
from godocent.features.docs.lookup import Found
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import Session

MAX_QUOTE_CHARS = 240
MAX_NAMED = 2
_INLINE = b"//go:fix inline"
_BODY = re.compile(r"\s*\{\s*(?:return\s+)?(.*?)\s*\}\s*?(?://.*)?$(?!\n\s+\S)", re.S | re.M)
_CALL = re.compile(r"([\w.]+)(?:\[.*?\])?\((.*)\)", re.S)
_BODY_LINES = 12


def from_notice(session: Session, subject: Subject, notice: str, where: str) -> list[Replacement]:
    """`where` is the version whose notice it is, if that is not the build's."""
    if not notice:
        return []
    quote = shortened(notice)
    reason = f"{where} says: “{quote}”" if where else f"Its notice says: “{quote}”"
    named = Mentions(session, subject).advised(notice)
    return quoting(subject, named, "notice", reason, quote)


def from_inline(session: Session, subject: Subject, where: str) -> Iterator[Replacement]:
    symbol = subject.known
    if symbol is None or _INLINE not in symbol.file.source:
        return
    lines, decl = symbol.file.source.split(b"\n"), symbol.decl
    if not _is_marked(lines, decl.position.line):
        return
    forwards = True
    if isinstance(decl.type, FuncOf) and decl.kind != "type":
        first = decl.position.line + decl.text.count("\n")
        text = decode(b"\n".join(lines[first : first + _BODY_LINES])).replace("\r", "")
        body = _BODY.match(text.partition(decl.text.rpartition("\n")[2].strip())[2])
        expansion = " ".join(body[1].split()) if body else ""
        forwards = _only_forwards(symbol, expansion)
    else:
        expansion = decl.value.text if decl.value else decl.text.partition("=")[2].strip()
    quote = shortened(expansion)
    reason = (
        f"{where or 'It'} {'marks it' if where else 'is marked'} //go:fix inline, as `{quote}`."
    )
    for found in Mentions(session, subject).named(expansion, code=True)[:1]:
        if isinstance(found, Found):
            yield replace(subject.replaced_by(found, "inline", reason, edit=forwards), quote=quote)


def quoting(
    subject: Subject,
    named: list[Found | Package],
    evidence: Evidence,
    reason: str,
    quote: str,
    url: str = "",
) -> list[Replacement]:
    """Return a replacement for what a passage names; if that is nothing, the passage alone."""
    found = [
        subject.replaced_by(each, evidence, reason)
        if isinstance(each, Found)
        else other_package(each.path, evidence, reason, edit=False)
        for each in named[:MAX_NAMED]
    ]
    found = found or [Replacement(symbol="", reason=reason, evidence=evidence)]
    return [replace(each, quote=quote, url=url) for each in found]


def shortened(text: str) -> str:
    text = " ".join(text.split())
    if len(text) <= MAX_QUOTE_CHARS:
        return text
    return text[:MAX_QUOTE_CHARS].rsplit(" ", 1)[0] + " …"


def _is_marked(lines: list[bytes], line: int) -> bool:
    """The directive stands in the comment above the declaration, or above its group."""
    group = line
    while group and lines[group][:1] in (b"\t", b" ", b"\r", b""):
        group -= 1
    for at in {line, group}:
        while at and (above := lines[at - 1].strip()).startswith(b"//"):
            if above == _INLINE:
                return True
            at -= 1
    return False


def _only_forwards(symbol: Symbol, expansion: str) -> bool:
    call, signature = _CALL.fullmatch(expansion), symbol.decl.type
    assert isinstance(signature, FuncOf)
    passed = re.findall(r"[^,\s]+", call[2].replace("...", "")) if call else None
    return passed == [each.name for each in signature.params]
