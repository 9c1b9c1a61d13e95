"""One guide, read: its title, its sections and its text as plain Markdown."""

from __future__ import annotations

import html
import posixpath
import re
from collections import Counter
from typing import NamedTuple

from godocent.base.errors import InvalidInput, ParseError
from godocent.base.files import text_of
from godocent.base.model.guides import path_slug
from godocent.markdown.layout import without_html
from godocent.markdown.markup import Block, read_markup

MAX_PAGE_BYTES = 8 << 20
MAX_FRONTMATTER_CHARS = 64 << 10
MAX_LABEL_CHARS = 500
FRONTMATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
SETTING = re.compile(r"^[\w\"'-]+[ \t]*[:=]", re.MULTILINE)
CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
IMAGE = re.compile(r"!\[[^][]*+\](?:\([^()]*+\)|\[[^][]*+\])")
LINK = re.compile(r"\[([^][]*+)\](?:\(<?([^()\s>]*+)[^()]*+\)|\[[^][]*+\])")
CODE_SPAN = re.compile(r"`++([^`\n]*+)`*+")
LINE_MARKS = re.compile(r"\n[ \t>]*+(?:[-+] |[-:| ]{3,}+(?=\n|\Z)|\[[^][\n\0]++\]: [^\n\0]*|)")
EMPHASIS = re.compile(r"\[![A-Z]+\]|~~|_(?<!\w_)([^\W_][^_\n]{0,200}+)_(?!\w)")
ESCAPED = re.compile(r"\\([!-/:-@[-`{-~])|&#?\w{1,32};")


class Section(NamedTuple):
    """A heading and what follows it, up to the next heading of any level."""

    title: str  # Plain text; empty before the first heading.
    level: int
    anchor: str
    blocks: list[Block]  # The heading first.


class Page(NamedTuple):
    slug: str
    title: str
    description: str
    keywords: str  # Other names that the frontmatter gives the page.
    sections: list[Section]
    rows: list[tuple[str, str]]  # Of API tables.


def read_page(name: str, data: bytes) -> Page:
    """Read the file that has this name in its tree. Raises ParseError or InvalidInput."""
    if len(data) > MAX_PAGE_BYTES:
        raise InvalidInput(f"{name} is larger than {MAX_PAGE_BYTES >> 20} MiB")
    if data.count(0) > len(data) // 10:  # As in UTF-16.
        raise ParseError(f"{name} is not UTF-8 text", "Save it as UTF-8.")
    text = CONTROL.sub("", text_of(data).replace("\r\n", "\n").replace("\r", "\n"))
    settings, text = _frontmatter(name, text)
    markup = read_markup(text, mdx=name.lower().endswith(".mdx"))
    sections = _sections(markup.blocks)
    labels = {key: _label(value) for key, value in (markup.exports | settings).items()}
    first = next((section.title for section in sections[:3] if section.level == 1), "")
    slug = _slug(name, labels.get("slug", ""), labels.get("id", ""))
    return Page(
        slug=slug,
        title=labels.get("title") or first or posixpath.basename(path_slug(name)),
        description=labels.get("description", ""),
        keywords=" ".join(labels.get(key, "") for key in ("sidebar_label", "keywords", "tags")),
        sections=sections,
        rows=markup.rows,
    )


def markdown_of(sections: list[Section], api: bool = True) -> str:
    """Write sections out. Nothing in the result is HTML, outside code."""
    parts: list[str] = []
    ends = 2  # How many line ends the text so far has.
    for block in (block for section in sections for block in section.blocks):
        text = block.text
        if block.kind == "api" and not api:
            continue
        if block.kind == "heading":
            text = f"\n\n{'#' * block.level} {text}\n\n"
        if block.kind != "code":
            body = text.lstrip("\n")
            text = "\n" * min(len(text) - len(body), max(0, 2 - ends)) + body
        trailing = len(text) - len(text.rstrip("\n"))
        ends = ends + trailing if trailing == len(text) else trailing
        parts.append(text)
    return without_html(CONTROL.sub("", "".join(parts)).rstrip())


def plain_text(markdown: str) -> str:
    """Drop the marks of inline Markdown, on one line."""
    parts = CODE_SPAN.split(LINK.sub(r"\1", IMAGE.sub("", markdown)).replace("\0", ""))
    text = LINE_MARKS.sub(" ", "\n" + "\0".join(parts[::2]))  # All that is not code, at once.
    text = EMPHASIS.sub(r"\1", text).replace("*", "").replace("|", " ")
    parts[::2] = ESCAPED.sub(lambda found: found[1] or html.unescape(found[0]), text).split("\0")
    return " ".join("".join(parts).split())


def anchor_of(title: str) -> str:
    """The anchor that GitHub and Docusaurus give a heading."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def _sections(blocks: list[Block]) -> list[Section]:
    sections = [Section("", 0, "", [])]
    seen: Counter[str] = Counter()
    for block in blocks:
        if block.kind == "heading":
            title = plain_text(block.text)[:MAX_LABEL_CHARS]
            anchor = block.anchor or anchor_of(title)
            numbered = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1
            sections.append(Section(title, block.level, numbered, []))
        sections[-1].blocks.append(block)
    return sections


def _frontmatter(name: str, text: str) -> tuple[dict[str, object], str]:
    found = FRONTMATTER.match(text, 0, MAX_FRONTMATTER_CHARS)
    # A page may also open with a rule, and have another further down.
    if not found or (found[2].strip() and not SETTING.search(found[2])):
        return {}, text
    settings = _toml(name, found[2]) if found[1] == "+++" else _yaml(name, found[2])
    if not isinstance(settings, dict):
        return {}, text if found[2].strip() else text[found.end() :]
    return {str(key).lower(): value for key, value in settings.items()}, text[found.end() :]


def _yaml(name: str, source: str) -> object:
    import yaml

    try:
        # The base loader builds only strings, lists and dicts, so `title: 1.10` keeps its zero.
        return yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at its line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or type(error).__name__
        raise ParseError(f"the frontmatter of {name} is not YAML{where}: {problem}") from None


def _toml(name: str, source: str) -> object:
    import tomllib

    try:
        return tomllib.loads(source)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"the frontmatter of {name} is not TOML: {error}") from None


def _label(value: object) -> str:
    items = value if isinstance(value, list) else [value]
    text = " ".join(item[:MAX_LABEL_CHARS] for item in items[:50] if isinstance(item, str))
    return " ".join(CONTROL.sub("", text).split())[:MAX_LABEL_CHARS]


def _slug(name: str, custom: str, identifier: str) -> str:
    """Follow Docusaurus: a slug replaces the path or, like an id, only the file's name."""
    if not (custom or identifier):
        return path_slug(name)
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), custom or identifier))
    return path.strip("/").removesuffix("/index") or "index"
