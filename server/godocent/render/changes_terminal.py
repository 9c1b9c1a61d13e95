"""An upgrade preview as terminal text."""

from __future__ import annotations

from textwrap import fill, indent

from godocent.base.model.changes import Change, Preview
from godocent.render import changes as wording
from godocent.render.terminal import INDENT, Screen

# Without --all, the lists that call for no action are cut to this many entries or lines.
BRIEF = 30
_SIGNS = {"-": "red", "+": "green"}


def show_preview(screen: Screen, preview: Preview, *, everything: bool = False) -> None:
    limit = None if everything else BRIEF
    screen.line((wording.title(preview), "bold"))
    for sentence in wording.summary(preview):
        screen.line(fill(sentence, screen.width))
    for note in preview.notes:
        screen.line((note, "yellow"))
    if preview.impact:
        screen.heading("In this project")
    for each in preview.impact:
        name = wording.short_symbol(preview, each.symbol)
        verdict = wording.verdict(each), "red" if each.breaking else "yellow"
        screen.line((f"{wording.place(preview, each)}: ", "cyan"), f"{name}: ", verdict)
        screen.go(each.code, INDENT)
        _prose(screen, each.detail if each.kind != "deprecated" else "")
    if preview.unresolved:
        screen.heading("Not resolved")
    for site in preview.unresolved[:limit]:
        screen.line((f"{wording.place(preview, site)}: ", "cyan"), site.code)
    _more(screen, len(preview.unresolved), limit)
    for heading, changes in wording.sections(preview).items():
        screen.heading(heading)
        first = changes[0]
        is_minor = first.kind in ("added", "doc") and not first.breaking
        cut = limit if is_minor and not wording.affects_project(preview, first) else None
        for change in changes[:cut]:
            _change(screen, preview, change, brief=cut is not None)
        _more(screen, len(changes), cut)
    if preview.changelog:
        screen.heading(f"From {preview.changelog[0].file}")
        lines = "\n\n".join(each.text for each in preview.changelog).split("\n")
        screen.line(indent("\n".join(lines[:limit]), INDENT))
        _more(screen, len(lines), limit)


def _change(screen: Screen, preview: Preview, change: Change, *, brief: bool) -> None:
    name = wording.short_symbol(preview, change.symbol)
    if brief:
        screen.line(name, (f"  {wording.signature(change)}".rstrip(), "dim"))
        return
    screen.line(f"{name}: ", (wording.verdict(change), "red" if change.breaking else "dim"))
    _prose(screen, wording.remarks(preview, change))
    if signature := wording.signature(change):
        screen.go(signature, INDENT)
    for line in wording.diff_text(change).splitlines():
        screen.line((f"{INDENT}{line[:1]} {line[1:]}".rstrip(), _SIGNS.get(line[:1], "")))


def _prose(screen: Screen, text: str) -> None:
    if text:
        screen.line(indent(fill(text, screen.width - len(INDENT), break_long_words=False), INDENT))


def _more(screen: Screen, count: int, limit: int | None) -> None:
    if limit and count > limit:
        screen.line((f"… and {count - limit} more; --all shows them", "dim"))
