"""An upgrade preview as terminal text."""

from __future__ import annotations

from textwrap import fill, indent

from godocent.base.english import first_few
from godocent.base.model.changes import Change, Impact, Preview
from godocent.render import changes as wording
from godocent.render import verdicts
from godocent.render.terminal import INDENT, Screen
from godocent.render.verdicts import show_more, show_prose

# Without --all, the lists that call for no action are cut to this many entries or lines.
BRIEF = 30
BRIEF_CAUSES = 6
_SIGNS = {"-": "red", "+": "green"}


def show_preview(screen: Screen, preview: Preview, *, everything: bool = False) -> None:
    """Unless `everything` is asked for, an upgrade of this project leaves the API out."""
    outcome, limit = preview.outcome, None if everything else BRIEF
    screen.line((wording.title(preview), "bold"))
    verdicts.show_verdict(screen, outcome, preview.root)
    for heading, lines in wording.line_groups(preview).items():
        most = BRIEF_CAUSES if lines[0].breaking else BRIEF_CAUSES // 3
        _lines(screen, preview, heading, lines, None if everything else most)
    verdicts.show_dependencies(screen, outcome, everything=everything)
    if preview.unresolved:
        screen.heading("Not resolved")
    for site in preview.unresolved[:limit]:
        screen.line((f"{wording.place(preview, site)}: ", "cyan"), site.code)
    show_more(screen, len(preview.unresolved), limit)
    verdicts.show_command(screen, outcome, everything=everything)
    screen.gap()
    for note in (*preview.notes, *[f"Upgrade guide: {preview.guide}"] * bool(preview.guide)):
        screen.line((note, "yellow"))
    screen.line(fill(" ".join(wording.summary(preview)), screen.width))
    if everything or not wording.is_judged(preview):
        _api(screen, preview, limit)
    elif preview.changes:
        screen.line(("--all shows the changes to the API.", "dim"))


def _lines(
    screen: Screen, preview: Preview, heading: str, lines: list[Impact], limit: int | None
) -> None:
    causes: dict[str, list[Impact]] = {}
    for each in lines:
        causes.setdefault(wording.cause(preview, each), []).append(each)
    screen.heading(heading)
    for cause, (first, *others) in list(causes.items())[:limit]:
        screen.line((f"{wording.place(preview, first)}: ", "cyan"), first.code)
        show_prose(screen, cause)
        if others:
            places = [wording.place(preview, each) for each in others]
            show_prose(screen, f"Also at {first_few(places, limit or len(places))}.")
    show_more(screen, len(causes), limit)


def _api(screen: Screen, preview: Preview, limit: int | None) -> None:
    for heading, changes in wording.sections(preview).items():
        screen.heading(heading)
        first = changes[0]
        is_minor = first.kind in ("added", "doc") and not first.breaking
        cut = limit if is_minor and not wording.affects_project(preview, first) else None
        for change in changes[:cut]:
            _change(screen, preview, change, brief=cut is not None)
        show_more(screen, len(changes), cut)
    if preview.changelog:
        screen.heading(f"From {preview.changelog[0].file}")
        lines = "\n\n".join(each.text for each in preview.changelog).split("\n")
        screen.line(indent("\n".join(lines[:limit]), INDENT))
        show_more(screen, len(lines), limit)


def _change(screen: Screen, preview: Preview, change: Change, *, brief: bool) -> None:
    name = wording.short_symbol(preview, change.symbol)
    if brief:
        screen.line(name, (f"  {wording.signature(change)}".rstrip(), "dim"))
        return
    screen.line(f"{name}: ", (wording.verdict(change), "red" if change.breaking else "dim"))
    show_prose(screen, wording.remarks(preview, change))
    if signature := wording.signature(change):
        screen.go(signature, INDENT)
    for line in wording.diff_text(change).splitlines():
        screen.line((f"{INDENT}{line[:1]} {line[1:]}".rstrip(), _SIGNS.get(line[:1], "")))
