"""Tells the findings that a git revision had too from those that are new."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache

from godocent.base.errors import GodocentError
from godocent.base.model.check import Finding
from godocent.project.loader import Session

_DECLARATION = re.compile(rb"func (?:\([^)]*?(\w*)(?:\[.*?\])?\) )?(\w+)|(?:type|var|const) (\w*)")


def new_findings(
    now: tuple[Session, list[Finding]],
    then: tuple[Session, list[Finding]],
    renamed: Mapping[str, str],
) -> list[Finding]:
    """Pair findings off, by their line's text and, if that was edited, by their declaration.

    Line numbers and messages do not count: the first move, and the second name versions.
    """
    fresh, old = _described(*now, renamed), _described(*then, {})
    for level in range(4):
        unpaired = Counter(keys[level] for _, keys in old)
        paired: Counter[Hashable] = Counter()
        fresh = [each for each in fresh if not _takes(each[1][level], unpaired, paired)]
        old = [each for each in old if not _takes(each[1][level], paired, Counter())]
    return [finding for finding, _ in fresh]


def _takes(key: Hashable, source: Counter[Hashable], taken: Counter[Hashable]) -> bool:
    if source[key] <= 0:
        return False
    source[key] -= 1
    taken[key] += 1
    return True


def _described(
    session: Session, findings: list[Finding], renamed: Mapping[str, str]
) -> list[tuple[Finding, tuple[Hashable, ...]]]:
    """Give each finding its keys, from the surest to the loosest."""
    lines: Callable[[str], list[bytes]] = lru_cache(1)(lambda path: _lines(session, path))
    described: list[tuple[Finding, tuple[Hashable, ...]]] = []
    for each in findings:
        file = renamed.get(each.site.file, each.site.file)
        cause = each.kind, each.symbol, each.vuln and each.vuln.id, each.wanted, each.given
        text, within = "".join(each.source_line.split()), _declaration(lines(each.site.file), each)
        keys = (file, within, text), (file, text), (os.path.dirname(file), text), (file, within)
        described.append((each, tuple((cause, key) for key in keys)))
    return described


def _lines(session: Session, path: str) -> list[bytes]:
    try:
        return session.read(session.find_file(path), os.path.basename(path)).split(b"\n")
    except GodocentError:
        return []


def _declaration(lines: list[bytes], finding: Finding) -> Hashable:
    starts = map(_DECLARATION.match, reversed(lines[: finding.site.line]))
    return next((each.groups() for each in starts if each), None)
