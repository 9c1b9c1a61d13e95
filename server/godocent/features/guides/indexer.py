"""Reading a few pages into one segment of the index."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from functools import partial

import msgspec

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError, InvalidInput, ParseError
from godocent.base.model.origin import FileTree
from godocent.features.guides import postings
from godocent.features.guides.files import path_slug
from godocent.features.guides.postings import Entry, Excerpt, Segment
from godocent.features.guides.terms import TOKEN, Token, analyse
from godocent.markdown.page import IMAGE, LINK, Page, plain_text, read_page
from godocent.markdown.tailwind.classes import class_terms

URL = re.compile(r"https?://[^\s)>\"']+")
CODE_NOISE = re.compile(r"```.*|~~~.*|<!-- \[!code .*|/[/*] \[!code .*|\[!code .*")
# The first cell of a table row, or the start of a list item, in code: a term being defined.
DEFINED = re.compile(r"\n[ \t]*+(?:\| ++(?:\*\*)?|[-*+] (?:\*\*)?)`([^`\n]{1,120}+)`")
OUTLINE_LENGTH = 6
CLASSES_LENGTH = 12
CHUNK_CHARS = 100_000
LEAD_CHARS = 300
CONTEXT_CHARS = 100
MAX_LINKS = 2000
MAX_KNOWN_TOKENS = 30_000


def build_segment(
    tree: FileTree, names: list[str], known: dict[str, Token], budget: Budget | None = None
) -> Segment:
    """Read pages. `known` remembers how tokens were split, from one segment to the next."""
    builder = _Builder(known)
    for name in names:
        if budget:
            budget.check()
        try:
            builder.add(name, read_page(name, tree.read(name)))
        except GodocentError as error:
            if tree.key and not isinstance(error, ParseError | InvalidInput):
                raise  # The fault is the disk's, and would be remembered for good.
            builder.entries.append(Entry(name, path_slug(name), problem=error.cause))
    packed = {term: array("I", sorted(found)).tobytes() for term, found in builder.found.items()}
    return Segment(builder.entries, packed, builder.excerpts)


class _Builder:
    def __init__(self, known: dict[str, Token]) -> None:
        self.entries: list[Entry] = []
        self.found: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        self.excerpts: list[tuple[int, int, bytes]] = []
        self._known = known
        self._lengths: list[int] = []

    def add(self, name: str, page: Page) -> None:
        self._lengths = [0] * len(postings.FIELDS)
        folder, _, leaf = page.slug.rpartition("/")
        self._words(postings.TITLE, page.title, 0)
        lead, opening = _lead(page)
        self._words(postings.DESCRIPTION, f"{page.description} {opening}", 0)
        self._words(postings.PATH, " . ".join(dict.fromkeys((leaf, folder, page.keywords))), 0)
        for term in {term for row in page.rows for term in class_terms(row[0])}:
            self.found[term].append(self._base(postings.CLASS))
        position, starts = 0, []
        links: dict[str, set[str]] = {}
        for number, section in enumerate(page.sections):
            starts.append(position)
            texts = []
            for block in section.blocks:
                if block.kind == "heading":
                    position = self._words(postings.HEADING, section.title, position)
                    continue
                if block.kind == "prose":
                    _collect_links(block.text, links)
                    self._define(DEFINED.findall("\n" + block.text), position)
                    field, text = postings.PROSE, plain_text(block.text)
                elif block.kind == "api":
                    field, text = postings.CODE, " ".join(" ".join(row) for row in page.rows)
                else:
                    field, text = postings.CODE, CODE_NOISE.sub("", block.text)
                texts.append(text)
                position = self._words(field, URL.sub("", text), position)
            excerpt = Excerpt(section.title, section.anchor, " ".join(" ".join(texts).split()))
            self.excerpts.append((len(self.entries), number, msgspec.msgpack.encode(excerpt)))
        for number, labels in enumerate(links.values()):
            tokens = [self._token(token) for token in TOKEN.findall(" ".join(labels))]
            for term in {term for token in tokens for term in token.words + token.wholes}:
                self.found[term].append(self._base(postings.LINK) + number)
        self.entries.append(
            Entry(
                name=name,
                slug=page.slug,
                title=page.title,
                description=page.description,
                lengths=tuple(self._lengths),
                starts=(*starts, position + 1),
                lead=lead,
                levels=bytes(section.level for section in page.sections),
                links=tuple(links),
                outline=tuple(s.title for s in page.sections if s.level > 1)[:OUTLINE_LENGTH],
                classes=tuple(row[0] for row in page.rows[:CLASSES_LENGTH]),
            )
        )

    def _define(self, names: list[str], position: int) -> None:
        """Count an identifier that a table or a list explains as if it had a heading."""
        for text in TOKEN.findall(" ".join(names)):
            for whole in self._token(text).wholes[:1]:
                self.found[whole].append(self._base(postings.HEADING) + position)

    def _base(self, field: int) -> int:
        return len(self.entries) << postings.PAGE_SHIFT | field << postings.POSITION_BITS

    def _token(self, text: str) -> Token:
        if len(self._known) > MAX_KNOWN_TOKENS:
            for later in list(self._known)[MAX_KNOWN_TOKENS // 2 :]:  # Common ones came first.
                del self._known[later]
        token = self._known[text] = self._known.get(text) or analyse(text)
        return token

    def _words(self, field: int, text: str, position: int) -> int:
        """Record a text that starts at a position, and return the position for the next one."""
        base, found, known = self._base(field), self.found, self._known
        code = base + position
        last = base + postings.POSITION_MASK - 4 * CHUNK_CHARS
        for start in range(0, len(text), CHUNK_CHARS):
            if code > last:
                break
            for token in TOKEN.findall(text, start, start + CHUNK_CHARS):
                words, wholes = known.get(token) or self._token(token)
                if wholes:
                    for whole in wholes:
                        found[whole].append(code)
                for word in words:
                    found[word].append(code)
                    code += 1
        self._lengths[field] += code - base - position
        return min(
            code - base + 1, postings.POSITION_MASK - 1
        )  # The gap keeps two texts from forming a phrase.


def _lead(page: Page) -> tuple[int, str]:
    """The page's first sentences, which say what it is about, and their section."""
    for number, section in enumerate(page.sections[:3]):
        for block in section.blocks:
            if block.kind == "prose" and (text := plain_text(block.text[: 4 * LEAD_CHARS])):
                return number, f"{text} "[:LEAD_CHARS].rpartition(" ")[0]
    return 0, ""


def _collect_links(markdown: str, links: dict[str, set[str]]) -> None:
    """Note each link with the words around it: they describe its target in another way."""
    markdown = IMAGE.sub("", markdown)
    for link in LINK.finditer(markdown):
        path = (link[2] or "").partition("#")[0]
        if path and ":" not in path and (path in links or len(links) < MAX_LINKS):
            before = markdown[max(0, link.start() - CONTEXT_CHARS) : link.start()]
            after = markdown[link.end() : link.end() + CONTEXT_CHARS]
            # Up to the next link or line, less a word that may be cut.
            before = re.split(r"[\n)]", before)[-1].partition(" ")[2]
            after = re.split(r"[\n[]| [^ \n]*\Z", after)[0]
            links.setdefault(path, set()).add(f"{before} {link[1]} {after}")
