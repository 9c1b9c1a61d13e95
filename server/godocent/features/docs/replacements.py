"""What to write in place of a name that is missing, deprecated or used in an old way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from godocent.base.errors import GodocentError
from godocent.base.model.history import Advice, Evidence, Replacement
from godocent.base.model.origin import STD, Origin, PackageSource
from godocent.features.docs import lookup
from godocent.features.docs.bisection import Step
from godocent.features.docs.evidence import guides, kin, notices
from godocent.features.docs.evidence.moves import Moves
from godocent.features.docs.evidence.subject import Subject, is_same_declaration, other_package
from godocent.features.docs.evidence.successors import successors
from godocent.features.docs.symbols import deprecation_of
from godocent.features.docs.timeline import HintWait, Timeline
from godocent.golang.modules import paths
from godocent.golang.syntax.comments import deprecation
from godocent.golang.types.packages import Package
from godocent.project.loader import Session, is_internal
from godocent.project.names import package_paths

MAX_NEAREST = 3
MAX_REPLACEMENTS = 4
_RANKS: tuple[Evidence, ...] = get_args(Evidence)
_SPELLING = "Only its spelling is close."


class Advisor:
    """For one answer. A `name` is "F", "T" or "T.M". No method fails for lack of a version."""

    def __init__(self, session: Session, wait: HintWait | None = None) -> None:
        self.session = session
        self._wait = wait or HintWait(session.budget)
        self._timeline = Timeline(session, self._wait)
        self._moves = Moves(session, self._wait)

    def missing(
        self,
        package: Package,
        name: str,
        *,
        near: Sequence[str] | None = None,
        setting: bool = False,
    ) -> Advice:
        """`near` is the close spellings, if the caller knows which names its place allows.

        `setting` says that a value is given to the name, so that a setter beats a getter.
        """
        subject = Subject(package, name)
        if near is None:
            near = lookup.suggestions(package, name)
        else:
            near = [f"{subject.owner}.{each}".lstrip(".") for each in near]
        later = self._timeline.first_with(package.origin, package.path, name)
        if later:
            other = self._timeline.package_at(package.origin, package.path, later.after)
        else:
            other = self._timeline.last_with(package.origin, package.path, name)
        if other and (declared := lookup.find_exactly(other.session, other.package, name)):
            subject = subject._replace(known=declared.symbol)
        found: list[Replacement] = []
        with suppress(GodocentError):
            if other and subject.known:
                found += kin.renamed(subject, other.package, other.label)
            if other and subject.known and not later:
                found += notices.from_inline(self.session, subject, other.label)
                notice = deprecation_of(subject.known)
                found += notices.from_notice(self.session, subject, notice, other.label)
            found += kin.one_level_down(subject)
            found += kin.accessors(subject, setting=setting)
            found += kin.without_prefix(subject)
            if not later:
                found += guides.from_guides(self.session, subject)
                found += kin.across_receiver(subject)
                found += self._moves.of_name(subject)
        found += _spellings(subject, near)
        last_in = other.label if other and not later else None
        return _advice(later, last_in, found, near)

    def missing_package(self, path: str, origin: Origin | None = None) -> Advice:
        """`origin` is the module version that would have the package, if the build has one."""
        session = self.session
        if origin is None:
            return Advice(replacements=_ranked(successors(session, path, self._wait)))
        later = self._timeline.first_with(origin, path)
        earlier = None if later else self._timeline.last_with(origin, path)
        found: list[Replacement] = []
        near: list[str] = []
        with suppress(GodocentError):
            module = session.find_module(origin.module, None if origin.pinned else origin.version)
            near = _near_packages(path, origin, package_paths(session, module))
            folder = path if origin.module == STD else paths.folder_in(origin.module, path) or ""
            subject = Subject(session.load(PackageSource(path, module, folder)), "")
            if earlier:
                notice = deprecation(earlier.package.doc)
                found += notices.from_notice(session, subject, notice, earlier.label)
            if not later:
                found += successors(session, path, self._wait)
                found += guides.about_package(session, subject)
                found += self._moves.of_package(module, path)
        found += (other_package(each, "spelling", _SPELLING) for each in near)
        return _advice(later, earlier.label if earlier else None, found, near)

    def deprecated(self, package: Package, name: str = "") -> tuple[Replacement, ...]:
        """For a name, or with none a package, that has a "Deprecated:" notice."""
        session, declared = self.session, lookup.here(package, name) if name else None
        subject = Subject(package, name, declared.symbol if declared else None)
        notice = deprecation_of(declared.symbol) if declared else deprecation(package.doc)
        found: list[Replacement] = []
        with suppress(GodocentError):
            found += notices.from_inline(session, subject, "")
            named = notices.from_notice(
                session, subject, notice if declared or not name else "", ""
            )
            found += (each for each in named if each.symbol)  # The finding quotes the notice.
            if not found:
                found += guides.from_guides(session, subject)
        return _ranked(found)

    def misused(
        self, package: Package, name: str, *, called: bool = True, setting: bool = False
    ) -> tuple[Replacement, ...]:
        """For a name that exists, but does not fit the way it is used."""
        declared = lookup.here(package, name)
        if declared is None:
            return ()
        subject, found = Subject(package, name), list[Replacement]()
        with suppress(GodocentError):
            if deprecation_of(declared.symbol):
                found += self.deprecated(package, name)
            if declared.symbol.decl.kind == "method" and not called:
                found += kin.accessors(subject, setting=setting)
            found += guides.from_guides(self.session, subject, changed=True)
        return _ranked(found)


def summary(advice: Advice) -> str:
    """Say in a few words what the advice comes to. The evidence is in its replacements."""
    said = _versions(advice)
    best = next((each for each in advice.replacements if each.evidence != "spelling"), None)
    if best and best.evidence != "namesake":
        return " ".join([*said, f"Use {best.short}." if best.symbol else best.reason])
    said += [f"Did you mean {best.short}?"] if best else []
    nearest = (each.rpartition(".")[2] if "/" not in each else each for each in advice.nearest)
    said += [f"Nearest: {', '.join(nearest)}."] if advice.nearest else []
    return " ".join(said)


def hint(advice: Advice) -> str:
    """Put advice into sentences with their evidence, for a NOT_FOUND."""
    said, reasons = _versions(advice), set[str]()
    for each in advice.replacements:
        if each.evidence != "spelling":
            verb = "See" if each.evidence == "namesake" else "Or use" if reasons else "Use"
            said += [f"{verb} {each.symbol}."] if each.symbol else []
            if each.reason not in reasons:
                said += [each.reason, f"({each.url})"] if each.url else [each.reason]
            reasons.add(each.reason)
    said += [f"Nearest names: {', '.join(advice.nearest)}."] if advice.nearest else []
    return " ".join(said)


def _versions(advice: Advice) -> list[str]:
    if advice.exists_in:
        doubt = "" if advice.exact else ", and perhaps in earlier versions that were not read"
        return [f"It exists in {advice.exists_in}{doubt}."]
    return [f"It was in {advice.last_in}."] if advice.last_in else []


def _advice(
    later: Step | None, last_in: str | None, found: Iterable[Replacement], near: Sequence[str]
) -> Advice:
    return Advice(
        exists_in=later.after if later else None,
        exact=later.exact if later else True,
        last_in=last_in,
        replacements=_ranked(found),
        nearest=tuple(near),
    )


def _ranked(found: Iterable[Replacement]) -> tuple[Replacement, ...]:
    """Keep each symbol once, with its best evidence and any passage that backs it."""
    best: dict[str, Replacement] = {}
    for each in sorted(found, key=_rank):
        first = best.setdefault(each.symbol or each.reason, each)
        if each.url and not first.quote:
            reason = f"{first.reason} {each.reason}"
            best[each.symbol] = replace(first, reason=reason, quote=each.quote, url=each.url)
    return tuple(best.values())[:MAX_REPLACEMENTS]


def _rank(replacement: Replacement) -> tuple[int, int]:
    rank = _RANKS.index(replacement.evidence)
    return max(
        rank, _RANKS.index("guide")
    ) if not replacement.symbol else rank, not replacement.symbol


def _spellings(subject: Subject, near: Sequence[str]) -> list[Replacement]:
    found = list(filter(None, (lookup.here(subject.package, each) for each in near)))
    if known := subject.known:
        found.sort(key=lambda each: not is_same_declaration(known, each.symbol))
    return [subject.replaced_by(each, "spelling", _SPELLING) for each in found[:MAX_NEAREST]]


def _near_packages(path: str, origin: Origin, known: list[str]) -> list[str]:
    prefix, last = f"{origin.module}/", path.rpartition("/")[2]
    public = {p.removeprefix(prefix): p for p in known if origin.main or not is_internal(p)}
    same = [each for each in public if each.rpartition("/")[2] == last]
    close = lookup.nearest(path.removeprefix(prefix), public, MAX_NEAREST, cutoff=0.7)
    return [public[each] for each in dict.fromkeys(same + close)][:MAX_NEAREST]
