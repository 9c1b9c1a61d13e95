"""Turning a Markdown or MDX page into plain Markdown, block by block.

Code stays as it is. Imports, scripts and JSX demos go; other tags give way to their text.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import Literal, NamedTuple

from godocent.golang.syntax.lexical import compiled
from godocent.markdown import elements
from godocent.markdown.jsx import STRING, Scanner, Tag, string_value, strings_in
from godocent.markdown.layout import Layout, Region, lay_out
from godocent.markdown.tailwind.apitable import table_rows

SPECIAL = compiled(
    r"""(?:(?=[`\\<{\]])(?:(?P<keep>`[^`\n]++`(?!`)|\\.|<[A-Za-z][\w+.-]*+(?<!script)(?<!command)[:@][^\s<>]*+>)
    |(?P<ticks>`++)
    |(?P<tag><)
    |(?P<brace>\{)
    |(?P<script>\]\((?=\s*+<?(?i:javascript|vbscript|command):))))
    |^(?P<indent>[ \t]*+):{3,}+[ ]?(?P<admonition>[A-Za-z]*+)(?P<title>.*)
    |^(?P<statement>import\b|export[ ](?:const|let|var|function|default|async|\{))""",
    re.MULTILINE | re.VERBOSE,
)
# Whole lines with nothing special, which are most, and are passed over in one stride.
PLAIN = compiled(
    r"(?:(?![ \t]*+:::|import|export)"
    r"(?:[^`\\<{\]\n]++|`[^`\n]++`(?!`)|\](?!\(\s*+<?[jJvVcC])){0,200}+\n)*+"
)
IMPORT = compiled(
    rf"import\s++(?:(?P<names>(?:[\w$]++,?\s*+)??(?:\{{[^{{}}]*+\}}|\*\s++as\s++[\w$]++)?)\s*+from\s*+)?"
    rf"(?:{STRING});?[ \t]*(?://.*)?\n"
)
EXPORTED = compiled(rf"export const (title|description)\s*=\s*({STRING})")
ANCHOR = compiled(r"\\?\{(?:/\*)? ?#([^\s{}\\*]++) ?(?:\*/)?\\?\}$")
CODE_ATTRIBUTE = compiled(r"\{\s*(\w*)`([\s\S]*)`\s*\}")
DEMO = compiled(r".*(?:Example|Demo|Preview|Playground)")
HEADING = compiled(r"h[1-6]")
CONVERTED = elements.CODE | {"a", "table", "pre", "ul", "ol", "b", "strong", "i", "em"}
CALLOUTS = {"Admonition", "Callout", "Aside", "Note", "Tip", "Info", "Warning", "Caution", "Danger"}
LABELS = {"TipGood": "Good:", "TipBad": "Bad:"}
STYLING = {"className", "class", "style", "id", "key", "element", "elementAttributes", "src"}
SPACE = compiled(r"\s*")
LEADING_SPACES = compiled(r"\A[ \t]++(?=\n)")
LINE_END = compiled(r"[ \t]*+\n")
BLANK_LINES = compiled(r"\n(?:[ \t]*+\n)+")
MAX_SPAN_CHARS = 2000


class Block(NamedTuple):
    kind: Literal["prose", "code", "heading", "api"]
    text: str  # Markdown, with its own line ends; for a heading, only the title.
    level: int = 0
    anchor: str = ""


class Markup(NamedTuple):
    blocks: list[Block]
    exports: dict[str, str]  # The exported title and description.
    rows: list[tuple[str, str]]  # Of API tables.


def read_markup(text: str, mdx: bool) -> Markup:
    return _Reader(lay_out(text, mdx), mdx).read()


class _Reader:
    def __init__(self, layout: Layout, mdx: bool) -> None:
        self._text, self._regions, self._nested = layout
        self._starts = [region.start for region in self._regions]
        self._mdx = mdx
        self._scanner = Scanner(self._text)
        self._prose: list[str] = []
        self._absent: set[str] = set()
        self._markup = Markup([], {}, [])

    def read(self) -> Markup:
        text, at = self._text, 0
        while at < len(text):
            region = self._region_from(at)
            while at < region.start and (found := self._next_mark(at, region.start)):
                if found.lastgroup == "keep":
                    self._prose.append(text[at : found.end()])
                    at = found.end()
                else:
                    self._prose.append(text[at : found.start()])
                    at = self._special(found, region.start)
            if at <= region.start:  # Otherwise the region was inside something that is dropped.
                self._prose.append(text[at : region.start])
                self._add_region(region)
                at = region.end
        self._end_prose()
        return self._markup

    def _next_mark(self, at: int, limit: int) -> re.Match[str] | None:
        plain = PLAIN.match(self._text, at, limit)
        return SPECIAL.search(self._text, plain.end() if plain else at, limit)

    def _region_from(self, at: int) -> Region:
        number = bisect_left(self._starts, at)
        end = len(self._text)
        return self._regions[number] if number < len(self._regions) else Region(end, end)

    def _add_region(self, region: Region) -> None:
        if not region.level:
            self._add(Block("code", self._text[region.start : region.end]))
            return
        title, anchor = region.title, ""
        if found := ANCHOR.search(title):
            title, anchor = title[: found.start()], found[1]
        if "<" in title or "{" in title:
            inner = _Reader(Layout(title, [], [0, len(title)]), self._mdx).read()
            title = "".join(block.text for block in inner.blocks)
        self._add_heading(title, region.level, anchor)

    def _add_heading(self, title: str, level: int, anchor: str) -> None:
        if title.strip():
            self._add(Block("heading", " ".join(title.split()), level, anchor))

    def _add(self, block: Block) -> None:
        self._end_prose()
        if block.text:
            self._markup.blocks.append(block)

    def _add_apart(self, block: Block) -> None:
        self._prose.append("\n\n")
        self._add(block)
        self._prose.append("\n\n")

    def _end_prose(self) -> None:
        if prose := "".join(self._prose):
            prose = BLANK_LINES.sub("\n\n", LEADING_SPACES.sub("", prose))
            self._markup.blocks.append(Block("prose", prose))
        self._prose.clear()

    def _special(self, found: re.Match[str], limit: int) -> int:
        """Deal with one mark, and return the offset to go on from."""
        start, end, kept = found.start(), None, found[0]
        if found["ticks"]:
            end = self._code_span(found, limit)
        elif found["tag"]:
            end = self._tag(start)
            kept = "\\<" if re.match(r"[A-Za-z/!?]", self._text[start + 1 : start + 2]) else "<"
        elif found["brace"]:
            end = self._expression(start)
        elif found["statement"]:
            end = self._statement(start)
        elif found["script"]:
            kept = "]\\("
        elif found["admonition"]:
            self._prose.append(found["indent"])
            kept = _callout(found["admonition"], found["title"].strip().strip("[]")) + "\n"
        elif not found["title"].strip():
            kept = ""
        if end is None:
            self._prose.append(kept)
        return found.end() if end is None else end

    def _code_span(self, ticks: re.Match[str], limit: int) -> int | None:
        rest = self._text[ticks.end() : min(limit, ticks.end() + MAX_SPAN_CHARS)]
        for run in re.finditer(r"`+|\n[ \t]*\n", rest):
            if run[0] == ticks[0]:
                self._prose.append(ticks[0] + rest[: run.end()])
                return ticks.end() + run.end()
            if run[0][0] == "\n":
                break
        return None

    def _after(self, closer: str, start: int) -> int | None:
        at = -1 if closer in self._absent else self._text.find(closer, start)
        if at < 0:
            self._absent.add(closer)
        return None if at < 0 else at + len(closer)

    def _statement(self, start: int) -> int | None:
        if self._text.startswith("import", start):
            found = IMPORT.match(self._text, start)
            # In plain Markdown, `import "fmt"` is more likely Go.
            return found.end() if found and (self._mdx or found["names"]) else None
        if exported := EXPORTED.match(self._text, start):
            self._markup.exports[exported[1]] = strings_in(exported[2])[0]
        return self._scanner.statement_end(start)

    def _expression(self, start: int) -> int | None:
        if self._text.startswith("{/*", start):
            return self._after("*/}", start)
        end = self._scanner.expression_end(start) if self._mdx else None
        if end is None or self._holds_blocks(start, end):
            return None
        source = self._text[start + 1 : end - 1].strip()
        if source.startswith("<"):
            self._prose.append(elements.to_markdown(source, mdx=True))
        else:
            self._prose.append(_as_text(string_value(self._text[start:end]) or ""))
        return end

    def _holds_blocks(self, start: int, end: int) -> bool:
        return self._region_from(start).start < end

    def _tag(self, start: int) -> int | None:
        if self._text.startswith("<!--", start):
            return self._after("-->", start + 2)
        tag = self._scanner.tag(start)
        if tag is None or self._holds_blocks(start, tag.end):
            return None
        closer = None if tag.closing or tag.empty else self._scanner.closer(start)
        name = "a" if tag.name == "Link" else tag.name.lower()
        known = name in elements.BLOCKS or name in elements.INLINES or name in elements.DROPPED
        is_bare = not (closer or tag.closing or tag.empty or tag.attributes)
        if is_bare and name not in elements.OFTEN_UNCLOSED and not self._starts_line(start):
            known = False
        component = tag.name[:1].isupper() and not tag.name.isupper() and tag.name != "Link"
        if component and (tag.closing or tag.empty or closer):
            return self._component(start, tag, closer)
        if component or not (known or closer or tag.closing or (self._mdx and not name)):
            return None  # A placeholder, such as <name>.
        if closer and name in elements.DROPPED:
            return closer[1]
        whole = closer and not self._holds_blocks(start, closer[1])
        if closer and whole and (name in CONVERTED or HEADING.fullmatch(name)):
            self._convert(start, closer[1], name, tag)
            return closer[1]
        if name in elements.BLOCKS:
            end = self._break(start, tag.end)
            self._prose.append("- " if name == "li" and not tag.closing else "")
            return end
        self._prose.append(" " if name == "br" else _as_text(tag.attributes.get("alt", "")))
        return tag.end

    def _starts_line(self, at: int) -> bool:
        return not self._text[self._text.rfind("\n", 0, at) + 1 : at].strip()

    def _convert(self, start: int, end: int, name: str, tag: Tag) -> None:
        markdown = elements.to_markdown(self._text[start:end], self._mdx or tag.name == "Link")
        if name not in elements.BLOCKS:
            self._prose.append(markdown)
        elif self._is_inline(start):
            self._prose.append(" ".join(markdown.split()))
        elif HEADING.fullmatch(name):
            title = re.sub(r"\[([^][]*+)\]\(#[^()]*+\)", r"\1", markdown)
            self._prose.append("\n\n")
            self._add_heading(title, int(name[1]), tag.attributes.get("id", ""))
        else:
            self._add_apart(Block("code" if name == "pre" else "prose", markdown))

    def _is_inline(self, at: int) -> bool:
        """Tell whether a new paragraph here would break a list, a quote or a table."""
        line = self._text.rfind("\n", max(0, at - MAX_SPAN_CHARS), at) + 1
        return bisect_right(self._nested, at) % 2 == 1 or self._text.startswith("|", line)

    def _break(self, start: int, end: int) -> int:
        """End the paragraph at a tag, and skip the indentation of what the tag holds."""
        if self._is_inline(start):
            self._prose.append(" ")
            return end
        self._prose.append("\n\n")
        space = SPACE.match(self._text, end, self._region_from(end).start)
        return space.end() if space else end

    def _component(self, start: int, tag: Tag, closer: tuple[int, int] | None) -> int:
        attributes = tag.attributes
        if closer and DEMO.fullmatch(tag.name) and not self._holds_blocks(start, closer[1]):
            return closer[1]
        code = CODE_ATTRIBUTE.fullmatch(attributes.get("example") or attributes.get("code") or "")
        if code:
            source = re.sub(r"\\([`$])", r"\1", code[2])
            self._add_apart(Block("code", elements.fence(source, code[1])))
        elif "rows" in attributes and (rows := table_rows(attributes["rows"][1:-1])):
            self._markup.rows.extend(rows)
            cells = [[elements.code_span(cell) for cell in row] for row in rows]
            self._add_apart(Block("api", elements.table([["Class", "Styles"], *cells])))
        elif tag.empty and not DEMO.fullmatch(tag.name):
            self._prose.append(_summary(tag))
        elif not tag.closing and (label := _label(tag)):
            end = self._break(start, tag.end)
            self._prose.append(label + (" " if tag.name in LABELS else ""))
            return end if tag.name in LABELS else self._break(start, tag.end)
        before = self._text[max(0, start - 200) : start].rpartition("\n")[2]
        alone = not before.strip() or LINE_END.match(self._text, tag.end)
        return self._break(start, tag.end) if alone else tag.end


def _as_text(text: str) -> str:
    return text.replace("<", "\\<")


def _callout(kind: str, title: str) -> str:
    title = re.sub(r"(`[^`]*+`)|<", lambda found: found[1] or "\\<", title)
    return f"**{f'[!{kind.upper()}] {title}'.strip()}**"


def _label(tag: Tag) -> str:
    """What a component shows above its content: a tab's name, a callout's kind."""
    keys = ("label", "title", "name", "value") if "Tab" in tag.name else ("label", "title")
    title = next((tag.attributes[key] for key in keys if key in tag.attributes), "")
    if title.startswith("{"):
        title = string_value(title) or ""
    if tag.name in CALLOUTS:
        return _callout(tag.attributes.get("type", tag.name), title)
    title = LABELS.get(tag.name, title)
    return title and f"**{_as_text(title)}**"


def _summary(tag: Tag) -> str:
    """Stand in for a component that the site expands to prose, by its name and its settings."""

    def words(name: str) -> str:
        return re.sub(r"(?<=.)(?=[A-Z])", " ", name).lower()

    settings = []
    for key, value in tag.attributes.items():
        values = strings_in(value) if value.startswith("{") else [value]
        if key not in STYLING and any(values):
            settings.append(f"{words(key)} {', '.join(map(elements.code_span, values))}")
    return f"{words(tag.name).capitalize()}: {'; '.join(settings)}." if settings else ""
