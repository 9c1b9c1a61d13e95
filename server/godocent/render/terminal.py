"""Documentation as terminal text, in the manner of `go doc`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from textwrap import fill

from godocent.base.model.docs import Entry, ExampleDoc, PackageDoc, SymbolDoc, Usage
from godocent.base.model.modules import ModuleVersions
from godocent.render import comment, origins
from godocent.render.escape import printable
from godocent.render.examples import example_source, example_title

INDENT = "    "
_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "magenta": 35, "cyan": 36}
_GO_TOKEN = re.compile(
    r"""(?P<dim>//.*)|(?P<green>"(?:[^"\\\n]|\\.)*"|`[^`]*`)"""
    r"|(?P<magenta>\b(?:func|type|struct|interface|const|var|map|chan|package|import|return|if"
    r"|else|for|range|defer|go|switch|case|select)\b)"
)


class Screen:
    """Collects lines. All text is made printable here, so a module cannot drive the terminal.

    Text `for_agent` is read through MCP, so its hints name tools and arguments, not flags.
    """

    def __init__(self, width: int = 80, colour: bool = False, for_agent: bool = False) -> None:
        self.width = width
        self.for_agent = for_agent
        self.ends: list[tuple[str, int]] = []  # Each target of a batch, and where its text ends.
        self._colour = colour
        self._said: set[str] = set()
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines).strip("\n")

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Add a line of plain texts and (text, style) pairs."""
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        self._lines.append("".join(self._styled(printable(text), style) for text, style in pairs))

    def is_first(self, fact: str) -> bool:
        is_new = fact not in self._said
        self._said.add(fact)
        return is_new

    def option(self, name: str, value: str) -> str:
        """Write an argument as this screen's reader passes it."""
        return f'{name}="{value}"' if self.for_agent else f"--{name} {value}"

    def end_of(self, target: str) -> None:
        self.ends.append((printable(target), len(str(self))))

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def heading(self, text: str) -> None:
        self.gap()
        self.line((text, "bold"))

    def go(self, code: str, indent: str = "") -> None:
        code = _GO_TOKEN.sub(lambda m: self._styled(m[0], m.lastgroup or ""), printable(code))
        self._lines += [
            (indent + line).rstrip()
            for line in (code if self.for_agent else code.expandtabs(4)).split("\n")
        ]

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if style and text and self._colour else text


def show_doc(screen: Screen, doc: PackageDoc | SymbolDoc, *, everything: bool = False) -> None:
    show_description(screen, doc, everything)
    _examples(screen, doc.examples, everything)
    if everything or not doc.examples:
        _usages(screen, doc.usages if everything else doc.usages[:1])
    show_location(screen, doc)


def show_description(screen: Screen, doc: PackageDoc | SymbolDoc, everything: bool = False) -> None:
    show_title(screen, doc)
    if isinstance(doc, PackageDoc):
        _package(screen, doc, everything)
    else:
        _symbol(screen, doc, everything)


def show_location(screen: Screen, doc: PackageDoc | SymbolDoc) -> None:
    if isinstance(doc, SymbolDoc) and doc.location:
        screen.gap()
        screen.line((f"{doc.location.path}:{doc.location.position.line + 1}", "dim"))


def show_versions(
    screen: Screen, listed: ModuleVersions, times: Mapping[str, str], limit: int | None
) -> None:
    screen.line((listed.path, "bold"))
    if listed.deprecated:
        screen.line((f"Deprecated: {listed.deprecated}", "yellow"))
    if listed.newer_major:
        screen.line((f"A newer major version exists: {listed.newer_major}", "yellow"))
    if listed.stale:
        screen.line(("This list is from the cache and may be out of date.", "yellow"))
    screen.gap()
    marked = (listed.pinned, listed.latest)
    shown = [
        v for i, v in enumerate(listed.versions) if not limit or i < limit or v.version in marked
    ]
    width = max((len(each.version) for each in shown), default=0)
    for each in shown:
        retracted = (
            f"  retracted: {each.retracted}".rstrip(": ") if each.retracted is not None else ""
        )
        screen.line(
            each.version.ljust(width),
            (f"  {times[each.version][:10]}" if each.version in times else "", "dim"),
            ("  latest" * (each.version == listed.latest), "green"),
            ("  pinned" * (each.version == listed.pinned), "cyan"),
            (retracted, "red"),
        )
    if len(shown) < len(listed.versions):
        screen.line((f"… and {len(listed.versions) - len(shown)} older; --all lists them", "dim"))


def show_title(screen: Screen, doc: PackageDoc | SymbolDoc) -> None:
    name, path = (
        (doc.name, doc.path) if isinstance(doc, PackageDoc) else (doc.package_name, doc.package)
    )
    remarks = ", ".join([origins.standing(doc.origin), *origins.facts(doc)])
    label = origins.label(doc.origin)
    if not screen.for_agent:
        screen.go(f'package {name} // import "{path}"' if name else f"module {path}")
        if doc.origin.module:
            screen.line((label, "cyan"), (f" ({remarks})", "dim"))
    else:  # Each module's version is said once, and with as few words as will do.
        is_new = doc.origin.module and screen.is_first(f"{label} {remarks}")
        is_root = is_new and label.startswith(f"{path}@")
        named = f"{label} ({remarks})" if is_root else f"{path}, {label} ({remarks})"
        screen.line(f"package {name} // " * bool(name), named if is_new else path)
    for note in doc.origin.notes:
        screen.line((note, "yellow"))
    screen.gap()


def _package(screen: Screen, doc: PackageDoc, everything: bool) -> None:
    if doc.doc:
        screen.line(comment.text(doc.doc, width=screen.width).rstrip())
    screen.gap()
    listed = doc.symbols if everything or not doc.way_in + doc.families else _way_in(screen, doc)
    children: dict[str, list[Entry]] = {}
    for each in listed:
        children.setdefault(each.parent, []).append(each)
    top = sorted(
        children.get("", []),
        key=lambda each: ("const", "var", "func", "type", "method").index(each.kind),
    )
    for kind in ("const", "var"):
        _entries(screen, [each for each in top if each.kind == kind], "", None if everything else 8)
    for each in top:
        if each.kind in ("func", "type"):
            _entries(screen, [each])
            below = children.get(each.name, [])
            _entries(screen, [b for b in below if everything or b.kind == "func"], INDENT)
    for title, names in (("Subdirectories", doc.subdirectories), ("Guides", doc.guides)):
        if names:
            screen.heading(title)
            shown = names if everything else names[:12]
            screen.line("\n".join(INDENT + name for name in shown))
            show_more(screen, len(names) - len(shown), INDENT)
    if doc.readme and (everything or not (doc.doc or doc.symbols)):
        screen.heading("README")
        screen.line(doc.readme)


def _way_in(screen: Screen, doc: PackageDoc) -> list[Entry]:
    """Show where a huge package starts and what is folded; return the other entries."""
    by_name = {each.name: each for each in doc.symbols}
    _entries(screen, [by_name[name] for name in doc.way_in])
    if doc.families:
        screen.heading(f"Folded ({screen.option('view', 'signatures')} has all)")
        names = " ".join(f"{each.prefix}…({each.size})" for each in doc.families)
        screen.line(fill(names, screen.width, initial_indent=INDENT, subsequent_indent=INDENT))
    screen.gap()
    return [e for e in doc.symbols if e.name not in doc.way_in and not doc.is_folded(e.name)]


def _symbol(screen: Screen, doc: SymbolDoc, everything: bool) -> None:
    _described(screen, doc)
    if doc.declared_as:
        screen.gap()
        screen.line((f"{INDENT}Declared as {doc.declared_as}.", "dim"))
    screen.gap()
    _entries(
        screen,
        [each for each in doc.related if each.kind != "func"],
        "",
        None if everything else 20,
    )
    _entries(screen, [each for each in doc.related if each.kind == "func"])
    for method in doc.methods:
        if everything:
            screen.gap()
            _described(screen, method)
        else:
            screen.go(
                " ".join(method.declaration.split()) + " // deprecated" * bool(method.deprecated)
            )


def _described(screen: Screen, doc: SymbolDoc) -> None:
    screen.go(doc.declaration)
    if doc.doc:
        screen.line(comment.text(doc.doc, width=screen.width, indent=INDENT).rstrip())


def _entries(
    screen: Screen, entries: list[Entry], indent: str = "", limit: int | None = None
) -> None:
    for each in entries[:limit]:
        screen.go(each.signature + " // deprecated" * each.deprecated, indent)
    show_more(screen, len(entries) - len(entries[:limit]), indent)


def show_more(screen: Screen, count: int, indent: str = "") -> None:
    if count > 0:
        rest = (
            f"{screen.option('view', 'signatures')} has all"
            if screen.for_agent
            else "--all shows them"
        )
        screen.line((f"{indent}… and {count} more; {rest}", "dim"))


def _examples(screen: Screen, examples: tuple[ExampleDoc, ...], everything: bool) -> None:
    shown = examples if everything or screen.for_agent else examples[:1]
    for each in shown:
        screen.heading(f"Example: {example_title(each)}")
        screen.go(example_source(each.example), INDENT)
    show_more(screen, len(examples) - len(shown))


def _usages(screen: Screen, usages: Iterable[Usage]) -> None:
    for each in usages:
        screen.heading(f"Used in {each.origin}:{each.line}")
        screen.go(each.code, INDENT)
