"""Reads a pkgsite package page. Markup that is not as expected is an error, never an empty page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from godocent.base.errors import ParseError
from godocent.sources.pkgsite_readme import readme_markdown

_VERSION_IN_PATH = re.compile(r"@[^/]*")
_RFC_LINK = re.compile(r"https://rfc-editor\.org/rfc/rfc\d+\.html")
_EXAMPLE_ID = re.compile(r"example-([\w.]+)(?:-(\w+))?")
_DOC_TAGS = ("p", "pre", "ul", "ol", "h3", "h4")
_NOT_DOC = re.compile(r"Documentation-(declaration|example|type)")


class Declaration(NamedTuple):
    code: str
    doc: str  # In Go's comment syntax, without markers.
    imports: dict[str, str]  # Paths by the names that the code and the doc use.


class PageExample(NamedTuple):
    name: str  # The function's.
    doc: str
    code: str  # A function's body, or a whole program.
    output: str


class Page(NamedTuple):
    import_path: str
    module: str
    version: str
    name: str
    missing: str = ""  # Why the page has no docs to give.
    platform: str = ""  # Set if the docs differ between platforms.
    overview: Declaration | None = None
    declarations: tuple[Declaration, ...] = ()
    examples: tuple[PageExample, ...] = ()
    readme: str = ""
    subpackages: tuple[tuple[str, str], ...] = ()  # Import path and synopsis.

    @property
    def is_empty(self) -> bool:
        return not (self.missing or self.declarations or (self.overview and self.overview.doc))


def read_page(html: bytes) -> Page | None:
    """Return None for the search page, to which pkgsite sends paths that it does not know."""
    root = LexborHTMLParser(html).root
    if root is None:
        raise _changed("it is empty")
    if root.css_first(".SearchResults"):
        return None
    unit = _need(root, "[data-modulepath][data-version]")
    address = _need(root, "[data-canonical-url-path]")
    page = Page(
        import_path=_import_path(_attribute(address, "data-canonical-url-path")),
        module=_attribute(unit, "data-modulepath"),
        version=_attribute(unit, "data-version"),
        name=_need(root, "h1.UnitHeader-titleHeading").text().strip(),
    )
    kinds = {chip.text().strip() for chip in root.css(".go-Main-headerTitle .go-Chip")}
    if root.css_first(".UnitDetails-contentEmpty"):
        return page._replace(missing="its licence does not allow the docs to be shown there")
    if kinds & {"module", "directory"} and not kinds & {"package", "command"}:
        return page._replace(missing="it is a folder with no package in it")
    name = "main" if "command" in kinds else page.name
    if not name.isidentifier():
        raise _changed("its title is not a package name")
    readme = root.css_first(".Overview-readmeContent")
    platform = root.css_first(".js-buildContextSelect [selected], .UnitBuildContext-singleContext")
    page = page._replace(
        name=name,
        platform="".join(platform.text().split()[-1:]) if platform else "",
        readme=readme_markdown(readme) if readme else "",
        subpackages=tuple(_subpackages(root)),
    )
    if root.css_first(".UnitDoc-emptySection"):
        return page
    if content := root.css_first(".Documentation-content"):
        return _with_docs(page, content)
    if _need(root, ".Documentation").text().strip().startswith("Documentation is too large"):
        return page._replace(missing="its docs are too large to be shown there")
    raise _changed("it has no .Documentation-content")


def _with_docs(page: Page, content: LexborNode) -> Page:
    title = content.css_first("#pkg-overview")
    blocks = content.css(".Documentation-declaration")
    examples = content.css("details.Documentation-exampleDetails")
    # The page lists its own content twice, so a part that was missed shows.
    found = {node.id for node in examples}
    found |= {node.id for block in blocks for node in block.css("[data-kind]")}
    found |= {_heading_id(block) for block in blocks}
    listed = {node.id for node in content.css("[id][data-kind]")}
    links = content.css(".Documentation-index a, .Documentation-examples a")
    listed |= {unquote(_attribute(link, "href")).removeprefix("#") for link in links}
    if missed := sorted(name for name in listed - found if name and not name.startswith("pkg-")):
        raise _changed(f"it lists {missed[0]!r} but does not show it")
    if not title and content.css_first(".Documentation-overview"):
        raise _changed("its overview has no heading")
    if not (title or blocks or content.css_first("#pkg-notes")):
        raise _changed("it shows neither an overview nor a declaration")
    return page._replace(
        overview=_documented("", title.next, {}) if title else None,
        declarations=tuple(map(_declaration, blocks)),
        examples=tuple(map(_example, examples)),
    )


def _changed(cause: str) -> ParseError:
    return ParseError(
        f"the package page is not in the form that godocent reads: {cause}",
        "Update godocent, or set GOPROXY so that docs come from source.",
    )


def _need(node: LexborNode, selector: str) -> LexborNode:
    found = node.css_first(selector)
    if found is None:
        raise _changed(f"it has no {selector}")
    return found


def _attribute(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


def _import_path(href: str) -> str:
    return _VERSION_IN_PATH.sub("", unquote(re.split(r"[?#]", href)[0])).strip("/")


def _heading_id(block: LexborNode) -> str | None:
    """Return the name in the heading that a function or a type stands under."""
    node = block.prev
    while node and not node.is_element_node:
        node = node.prev
    if node is None and block.parent and block.parent.parent:  # A deprecated one is folded away.
        is_folded = block.parent.parent.tag == "details"
        node = block.parent.parent.css_first("[data-kind]") if is_folded else None
    return node.id if node else None


def _declaration(block: LexborNode) -> Declaration:
    code = _need(block, "pre")
    imports = {
        link.text(): _import_path(href)
        for link in code.css("a")
        if (href := _attribute(link, "href")).startswith("/") and "#" not in href
    }
    return _documented(code.text(), block.next, imports)


def _documented(code: str, node: LexborNode | None, imports: dict[str, str]) -> Declaration:
    """Restore the doc comment that starts at a node and runs through its siblings."""
    urls: dict[str, str] = {}
    blocks = []
    while node and not _NOT_DOC.match(_attribute(node, "class") if node.is_element_node else ""):
        if node.tag in _DOC_TAGS:
            blocks.append(_block(node, imports, urls))
        elif node.is_element_node and node.css_first("p"):
            raise _changed(f"it has text in an unknown <{node.tag}>")
        node = node.next
    blocks.append("\n".join(f"[{label}]: {url}" for label, url in urls.items()))
    return Declaration(code, "\n\n".join(filter(None, blocks)), imports)


def _block(node: LexborNode, imports: dict[str, str], urls: dict[str, str]) -> str:
    if node.tag == "pre":
        return "\n".join(line and f"\t{line}" for line in node.text().rstrip("\n").split("\n"))
    if node.tag == "p":
        return _prose(node, imports, urls)
    if node.tag in ("h3", "h4"):
        return f"# {node.text().removesuffix('¶').strip()}"
    items = []
    for count, item in enumerate(node.css("li"), 1):
        marker = "  - " if node.tag == "ul" else f" {_attribute(item, 'value') or count}. "
        text = "\n\n".join(_prose(part, imports, urls) for part in item.css("p") or [item])
        items.append(marker + re.sub(r"\n(?=.)", "\n    ", text))
    return "\n".join(items)


def _prose(node: LexborNode, imports: dict[str, str], urls: dict[str, str]) -> str:
    parts = []
    for child in node.iter(include_text=True):
        text = child.text()
        href = _attribute(child, "href") if child.tag == "a" else ""
        if child.tag == "a" and "Documentation-examplesPlay" in _attribute(child, "class"):
            continue
        if not href or not text or unquote(href) == unquote(text) or _RFC_LINK.match(href):
            parts.append(text)
            continue
        parts.append(f"[{text}]")
        if "://" in href:
            urls.setdefault(text.replace("\n", " "), href)
        elif href.startswith("/") and "/" not in text:
            imports.setdefault(text.lstrip("*").partition(".")[0], _import_path(href))
    return "".join(parts).strip()


def _example(node: LexborNode) -> PageExample:
    identity = _EXAMPLE_ID.fullmatch(node.id or "")
    if identity is None:
        raise _changed("an example has no name")
    target, suffix = identity.groups("")
    name = "Example" + ("" if target == "package" else target.replace(".", "_"))
    output = node.css_first(".Documentation-exampleOutput")
    return PageExample(
        name=f"{name}_{suffix[0].lower()}{suffix[1:]}" if suffix else name,
        doc=_documented("", _need(node, ".Documentation-exampleDetailsBody").child, {}).doc,
        code=_need(node, ".Documentation-exampleCode").text(),
        output=output.text() if output else "",
    )


def _subpackages(root: LexborNode) -> Iterator[tuple[str, str]]:
    for row in root.css(".UnitDirectories-table tr"):
        link = row.css_first("a[href]")
        if link and all(chip.text() != "module" for chip in row.css(".go-Chip")):
            synopsis = row.css_first(".UnitDirectories-desktopSynopsis")
            yield _import_path(_attribute(link, "href")), synopsis.text() if synopsis else ""
