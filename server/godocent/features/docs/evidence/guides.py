"""The passage of a module's upgrade guide or changelog that says what became of a name."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

from godocent.base.errors import GodocentError
from godocent.base.model.history import Replacement
from godocent.base.model.origin import STD, ModuleSource
from godocent.features.docs.evidence.mentions import Mentions
from godocent.features.docs.evidence.notices import quoting, shortened
from godocent.features.docs.evidence.passages import Passage, passages_naming
from godocent.features.docs.evidence.subject import Subject, words_of
from godocent.features.docs.lookup import Found
from godocent.features.guides.source import open_module
from godocent.golang.types.packages import Package, likely_names
from godocent.project.loader import Session
from godocent.project.names import package_paths

MAX_WEIGHED = 6
_GONE = re.compile(
    r"(?i)\b(?:remov|renam|replac|deprecat|mov(?:e|ing)|drop|delet|instead|no longer|supersed|split"
    r"|merged|becomes?|became|gone|is now|are now|favou?r)|→|->|=>"
)
_CHANGED = re.compile(
    r"(?i)\b(?:now (?:takes|accepts|requires|returns|expects|has|an?)|signature|no longer (?:takes"
    r"|accepts|returns)|breaking)\b|→|->"
)


class _Fit(NamedTuple):
    score: int
    passage: Passage


def from_guides(session: Session, subject: Subject, *, changed: bool = False) -> list[Replacement]:
    """`changed` asks how a name that still exists is used now, and not what replaced it."""
    module = subject.package.source.module
    if module.origin.module == STD or module.origin.main or not subject.name:
        return []
    passages = passages_naming(session, module, subject.last)
    others = _other_packages(session, subject) if passages else set()
    fits = [_Fit(_score(each, subject, others, changed), each) for each in passages]
    fits = sorted((each for each in fits if each.score > 0), key=lambda each: -each.score)
    mentions = Mentions(session, subject)
    weighed = [(fit, _successors(mentions, subject, fit.passage)) for fit in fits[:MAX_WEIGHED]]
    if not weighed:
        return []
    fit, named = max(weighed, key=lambda each: each[0].score + 2 * bool(each[1]))
    return _quoted(subject, module, fit.passage, [] if changed else named)


def about_package(session: Session, subject: Subject) -> list[Replacement]:
    """For a package that the module lacks: a passage that names its path, or its folder."""
    package, module = subject.package, subject.package.source.module
    folder = package.source.folder
    if module.origin.module == STD or module.origin.main or not folder:
        return []
    named = re.compile(rf"(?:`|{re.escape(module.origin.module)}/){re.escape(folder)}(?![\w/.])")
    for passage in passages_naming(session, module, folder):
        if named.search(passage.old) and (passage.new or _GONE.search(passage.old)):
            successors = _successors(Mentions(session, subject), subject, passage)
            return _quoted(subject, module, passage, successors)
    return []


def _quoted(
    subject: Subject, module: ModuleSource, passage: Passage, named: list[Found | Package]
) -> list[Replacement]:
    text = f"{passage.old} → {passage.new}" if passage.new else passage.old
    if (at := text.find(subject.last)) > 120:
        text = "… " + text[at - 60 :].partition(" ")[2]
    quote, url = shortened(text), open_module(module).url("", passage.file)
    if url.startswith("file:"):
        with suppress(GodocentError):
            module.tree.extract(passage.file)
    url += f"#{passage.anchor}" if passage.anchor else ""
    return quoting(subject, named, "guide", f"{passage.file} says: “{quote}”", quote, url)


def _score(passage: Passage, subject: Subject, others: set[str], changed: bool) -> int:
    """Return how surely a passage speaks of the subject's change; 0 if it does not."""
    package, owner = subject.package.name.lower(), subject.owner.lower()
    if not passage.new and not (_CHANGED if changed else _GONE).search(passage.old):
        return 0
    around = set(re.findall(r"\w+", f"{passage.context} {passage.old}".lower()))
    squeezed = passage.context.lower().replace(" ", "")
    in_package = package in around or package in squeezed
    is_root = not subject.package.source.folder
    if not in_package and others & set(re.findall(r"\w+", passage.context.lower())):
        return 0
    is_distinct = len(words_of(subject.last)) > 1
    best = 0
    for found in re.finditer(rf"(?:(\w+)\)?[.#])?\b{re.escape(subject.last)}\b", passage.old):
        qualifier = (found[1] or "").lower()
        is_code = bool(qualifier) or passage.old.count("`", 0, found.start()) % 2 == 1
        if qualifier == (owner or package):
            sureness = 4 if in_package or is_root else 2
        elif qualifier in others or (qualifier and not owner) or qualifier == package:
            sureness = 0
        elif qualifier and found[1][0].isupper():
            sureness = int(is_distinct and not changed)  # Another type, which may be embedded.
        elif owner:
            is_placed = owner in around or (in_package and not is_root)
            sureness = (is_code or is_distinct) * (2 * is_placed or is_distinct)
        else:
            sureness = (is_code or is_distinct) * (2 if in_package or is_root else is_distinct)
        best = max(best, sureness)
    if not best or (changed and best < 2):
        return 0
    return best + {"row": 3, "code": 1, "prose": 1}[passage.form] + passage.in_guide


def _successors(mentions: Mentions, subject: Subject, passage: Passage) -> list[Found | Package]:
    if not passage.new:
        return mentions.advised(passage.old[max(0, _sentence_start(passage.old, subject.last)) :])
    kept = set(re.findall(r"\w+", passage.old)) - {subject.last}
    spans = " ".join(re.findall(r"`([^`]+)`", passage.new))
    named = mentions.named(spans, code=True) if spans else mentions.named(passage.new, code=True)
    # What both sides have, such as the call around the name, is no successor.
    named = [n for n in named if isinstance(n, Package) or n.name.rpartition(".")[2] not in kept]
    return named[:1] if passage.form == "code" else named


def _sentence_start(text: str, word: str) -> int:
    return text.rfind(". ", 0, max(0, text.find(word))) + 1


def _other_packages(session: Session, subject: Subject) -> set[str]:
    known = package_paths(session, subject.package.source.module)
    root = subject.package.origin.module
    public = (path for path in known if path != root and "/internal" not in path)
    return {likely_names(path)[0] for path in public} - {subject.package.name}
