"""Reads the names in a notice or a guide as declarations that the build has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from godocent.base.errors import GodocentError
from godocent.base.model.declarations import is_exported
from godocent.features.docs import lookup
from godocent.features.docs.evidence.subject import Subject, words_of
from godocent.features.docs.lookup import Found
from godocent.features.docs.symbols import deprecation_of
from godocent.golang.modules import paths
from godocent.golang.types.packages import Package, likely_names
from godocent.project.loader import Session, is_internal
from godocent.project.names import package_paths, std_packages

_NAME = re.compile(r"(?<![\w./-])((?:[\w.-]+/)*)([A-Za-z][\w-]*(?:\.[A-Za-z]\w*)*)")
_RECEIVER = re.compile(r"\(\*?([\w.]+)\)(?=\.)|(?:https?://)(?:pkg\.go\.dev|godoc\.org)/")
_SENTENCES = re.compile(r"(?<=[.;!])\s+")
_LEADS_TO = re.compile(
    r"(?i)\b(?:use|using|prefer|calls?|see|now|try|switch to|migrate to|(?:alias|name) (?:for|of)"
    r"|(?:replaced?|superseded)\b.{0,80}?\b(?:by|with)|in favou?r of|equivalent to|provided by"
    r"|(?:renamed?|moved?|changed?|merged)\b.{0,80}?\b(?:to|into|as)|becomes?|became)\b|→|->|=>"
)
_FOLLOWS = re.compile(r"(?i)\b(?:instead|should be used|is preferred|replaces)\b")
_FORBIDS = re.compile(r"(?i)(?:not|n't|never|longer)\s+$")
_NAMES_PACKAGE = re.compile(r"(?i)package\W+$|[\[`\"]$")
_MAX_OWNERS = 40


class Mentions:
    def __init__(self, session: Session, subject: Subject) -> None:
        self._session = session
        self._subject = subject

    def advised(self, prose: str) -> list[Found | Package]:
        """Return what sentences such as "Use X instead" point to, and not what they only name."""
        for sentence in _SENTENCES.split(prose):
            cues = (c for c in _LEADS_TO.finditer(sentence))
            cue = next((c for c in cues if not _FORBIDS.search(sentence[: c.start()])), None)
            if cue and (found := self.named(sentence, cue.end())):
                return found
            if (cue := _FOLLOWS.search(sentence)) and (
                found := self.named(sentence[: cue.start()])
            ):
                return found
        return []

    def named(self, text: str, start: int = 0, *, code: bool = False) -> list[Found | Package]:
        """Return what a text names from `start` on, but the subject and what is deprecated too."""
        head, text = text[:start], _RECEIVER.sub(r"\1", text[start:]).replace("#", ".")
        found: dict[str, Found | Package] = {}
        for match in _NAME.finditer(text):
            before = head + text[: match.start()]
            is_plain = not match[1] and "." not in match[2] and len(words_of(match[2])) == 1
            if is_plain and not code and not before.removeprefix("Deprecated:").strip():
                continue  # Any word has a capital there.
            one: Found | Package | None
            if is_plain and not is_exported(match[2]):
                is_package = _NAMES_PACKAGE.search(before) or text.startswith(
                    " package", match.end()
                )
                one = self._package(match[2]) if is_package and not self._subject.name else None
            else:
                one = self._resolve(match[1], match[2].split("."))
            if isinstance(one, Package) and one.path != self._subject.package.path:
                found.setdefault(one.path, one)
            elif isinstance(one, Found) and self._is_other(one):
                found.setdefault(one.symbol.full_name, one)
        # A package is the answer only where none of its names is.
        symbols = [each for each in found.values() if isinstance(each, Found)]
        return [*symbols] if symbols and self._subject.name else [*found.values()]

    def _is_other(self, found: Found) -> bool:
        subject = self._subject
        is_own = found.package.path == subject.package.path
        is_subject = is_own and found.name in (subject.name, subject.owner)
        return not is_subject and not deprecation_of(found.symbol)

    def _resolve(self, folder: str, parts: list[str]) -> Found | Package | None:
        subject = self._subject
        cut = next((at for at, part in enumerate(parts) if is_exported(part)), len(parts))
        qualifier, name = folder + ".".join(parts[:cut]), ".".join(parts[cut:])
        if not qualifier:
            return subject.beside(name) or lookup.here(subject.package, name)
        if not folder and not name:
            return None
        package = self._imported(qualifier) if folder else self._package(qualifier)
        if package and (found := lookup.here(package, name) if name else package):
            return found
        return self._on_variable(qualifier, name) if name and not folder else None

    def _on_variable(self, variable: str, member: str) -> Found | None:
        """Read `view.Title` as a member of View, of the subject's type, or of the only one."""
        subject, package = self._subject, self._subject.package
        named = (each for each in self._types if each.lower() == variable.lower())
        for owner in filter(None, [*named, subject.owner]):
            if found := lookup.here(package, f"{owner}.{member}"):
                return found
        if self._package(variable):
            return None
        first = member.partition(".")[0]
        owners = {
            symbol.name.partition(".")[0]
            for symbol, _ in zip(package.mentioning(first), range(_MAX_OWNERS * 10), strict=False)
            if symbol.decl.kind in ("type", "method")
        }
        having = [lookup.here(package, f"{owner}.{member}") for owner in sorted(owners)]
        found_ones = [
            each
            for each in having
            if each and each.symbol.name.startswith(each.name.partition(".")[0])
        ]
        return found_ones[0] if len(found_ones) == 1 else None

    @cached_property
    def _types(self) -> list[str]:
        return sorted(filter(is_exported, self._subject.package.possible_names()))

    def _package(self, name: str) -> Package | None:
        if name == self._subject.package.name:
            return self._subject.package
        loaded = map(self._imported, self._paths_named(name))
        return next(filter(None, loaded), None)

    def _paths_named(self, name: str) -> Iterator[str]:
        session, subject = self._session, self._subject
        for spec in subject.known.file.header.imports if subject.known else ():
            if name == (spec.alias or likely_names(spec.path)[0]):
                yield spec.path
        own = package_paths(session, subject.package.source.module)
        for known in (own, std_packages(session), session.project.requirements):
            fitting = [p for p in known if name in p and name in likely_names(p)]
            fitting = [each for each in fitting if not is_internal(each)]
            yield from fitting if len(fitting) == 1 else [p for p in fitting if p == name]

    def _imported(self, path: str) -> Package | None:
        """Load a package only if the build has it, and it is at hand."""
        session, home = self._session, self._subject.package
        if is_internal(path) and not home.origin.main:
            return None
        candidates = [path]
        if paths.is_standard(path) and home.origin.module:  # It may be a folder of the module.
            candidates.append(paths.join(home.origin.module, path))
        for each in candidates:
            with suppress(GodocentError):
                return session.load(
                    session.find_import(home.source, each, session.budget.disk_only())
                )
        return None
