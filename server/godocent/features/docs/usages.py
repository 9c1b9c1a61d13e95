"""Finds uses of a package or symbol in its module's README and example programs."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from godocent.base.errors import InvalidInput, NotFound
from godocent.base.files import text_of
from godocent.base.model.docs import Usage
from godocent.base.model.origin import STD, FileTree
from godocent.features.docs.readme import read_readme
from godocent.golang.types.packages import Package, Symbol
from godocent.project.loader import TEST_SUFFIX, Session

MAX_USAGES = 3
MAX_SAMPLES_PARSED = 12
MAX_PROGRAM_FILES = 400
MAX_SAMPLE_CHARS = 100_000
_FOLDERS = ("examples", "_examples", "example", "_example")


class _Sample(NamedTuple):
    origin: str
    line: int  # Of its first line in that file, from 1.
    code: str


def usages_of(
    session: Session, package: Package, symbol: Symbol | None, *, readme: bool = True
) -> tuple[Usage, ...]:
    """Return a few uses. The resolver confirms each, so a namesake is never shown."""
    if package.origin.module in (STD, "") or (symbol and symbol.local):
        return ()
    word = re.compile(
        rf"\b{re.escape(symbol.decl.name)}\b" if symbol else rf"\b{re.escape(package.name)}\."
    )
    tree = package.source.module.tree
    folders = dict.fromkeys((package.source.folder, ""))
    sources = [_blocks(tree, folder, word) for folder in folders if readme]
    sources += [_programs(tree, folder) for folder in folders]
    samples = (
        sample
        for source in sources
        for sample in source
        if len(sample.code) <= MAX_SAMPLE_CHARS and word.search(sample.code)
    )
    usages: dict[str, Usage] = {}
    for sample in islice(samples, MAX_SAMPLES_PARSED):
        from godocent.features.docs.samples import lines_using

        session.budget.check()
        if rows := lines_using(session, package, symbol, sample.code):
            code = textwrap.dedent("\n".join(sample.code.split("\n")[rows.start : rows.stop]))
            usages.setdefault(code, Usage(sample.origin, sample.line + rows.start, code.rstrip()))
        if len(usages) == MAX_USAGES:
            break
    return tuple(usages.values())


def mentions_of(package: Package) -> Counter[str]:
    """Count the names of a package that its README and example programs select."""
    tree, folders = package.source.module.tree, dict.fromkeys((package.source.folder, ""))
    texts = [read_readme(tree, folder).text for folder in folders]
    texts += (sample.code for folder in folders for sample in _programs(tree, folder))
    selected = re.compile(rf"\b{re.escape(package.name)}\.([A-Z]\w*)")
    return Counter(name for text in [package.doc, *texts] for name in selected.findall(text))


def _blocks(tree: FileTree, folder: str, word: re.Pattern[str]) -> Iterator[_Sample]:
    name, text = read_readme(tree, folder)
    if not word.search(text):
        return
    from markdown_it import MarkdownIt

    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        language = token.info.lower().split()[:1]
        if token.type == "fence" and token.map and language in ([], ["go"], ["golang"]):
            yield _Sample(name, token.map[0] + 2, token.content)


def _programs(tree: FileTree, folder: str) -> Iterator[_Sample]:
    names = (
        f"{below}/{name}"
        for examples in tree.listing(folder).folders
        if examples.lower() in _FOLDERS
        for below, listing in tree.walk(f"{folder}/{examples}".lstrip("/"))
        for name in listing.files
        if name.endswith(".go") and not name.endswith(TEST_SUFFIX)
    )
    for name in islice(names, MAX_PROGRAM_FILES):
        with suppress(InvalidInput, NotFound):
            yield _Sample(name, 1, text_of(tree.read(name)).replace("\r\n", "\n"))
