"""The verdict on a `go get`, in the parts that previews and plans share."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill, indent

from godocent.base.model.declarations import Position
from godocent.base.model.docs import Location
from godocent.base.model.verdicts import Fault, Outcome, Verdict
from godocent.render import links
from godocent.render.escape import code_span, fence, inline, link
from godocent.render.results import Result
from godocent.render.terminal import INDENT, Screen

STYLES: dict[Verdict, str] = {"safe": "green", "breaks": "red", "unknown": "yellow"}
PROMISE = "It should compile; whether it behaves the same was not checked."
BRIEF_PACKAGES = 5
BRIEF_RAISED = 4


class RaisedResult(Result, kw_only=True, rename={"old": "from", "new": "to"}):
    module: str
    old: str
    new: str


class DependencyImpactResult(Result, kw_only=True):
    package: str
    module: str
    version: str
    symbol: str
    file: str
    line: int
    message: str
    errors: int


def raised_results(outcome: Outcome) -> list[RaisedResult]:
    return [RaisedResult(module=each.module, old=each.old, new=each.new) for each in outcome.raised]


def dependency_results(outcome: Outcome) -> list[DependencyImpactResult]:
    """Each package stands once, with its first error."""
    return [
        DependencyImpactResult(
            package=package,
            module=first.module,
            version=first.version,
            symbol=first.symbol,
            file=os.path.basename(first.file),
            line=first.line,
            message=first.message,
            errors=1 + len(more),
        )
        for package, (first, *more) in outcome.broken_packages.items()
    ]


def reason(outcome: Outcome, root: str) -> str:
    said = outcome.reason.replace(os.path.join(root, ""), "")
    return f"{said} {PROMISE}" if outcome.verdict == "safe" and outcome.get else said


def go_get(arguments: Iterable[str]) -> str:
    return shlex.join(["go", "get", *arguments])


def fault_place(fault: Fault, root: str) -> str:
    if fault.own:
        return f"{fault.file.removeprefix(os.path.join(root, ''))}:{fault.line}"
    return f"{fault.package}/{os.path.basename(fault.file)}:{fault.line}"


def show_verdict(screen: Screen, outcome: Outcome, root: str) -> None:
    word = outcome.verdict
    text = fill(f"{word}: {reason(outcome, root)}", screen.width, break_long_words=False)
    screen.line((word, STYLES[word]), text.removeprefix(word))


def show_dependencies(screen: Screen, outcome: Outcome, *, everything: bool) -> None:
    broken = list(outcome.broken_packages.values())
    if broken:
        screen.heading("Dependencies that stop compiling")
    for first, *others in broken if everything else broken[:BRIEF_PACKAGES]:
        more = f" and {len(others)} more" * bool(others)
        screen.line((f"{fault_place(first, '')}{more}", "cyan"), f" ({first.version})")
        show_prose(screen, first.message)
    show_more(screen, len(broken), None if everything else BRIEF_PACKAGES)


def show_command(screen: Screen, outcome: Outcome, *, everything: bool) -> None:
    if outcome.raised:
        screen.heading("Also moves")
    for each in outcome.raised if everything else outcome.raised[:BRIEF_RAISED]:
        screen.line(f"{each.module} {each.old or 'new'} → {each.new or 'none'}")
    show_more(screen, len(outcome.raised), None if everything else BRIEF_RAISED)
    screen.gap()
    for note in outcome.notes:
        screen.line((note, "yellow"))
    if outcome.get:
        screen.line((go_get(outcome.get), "bold"))


def show_prose(screen: Screen, text: str) -> None:
    if text:
        screen.line(indent(fill(text, screen.width - len(INDENT), break_long_words=False), INDENT))


def show_more(screen: Screen, count: int, limit: int | None) -> None:
    if limit is not None and count > limit:
        screen.line((f"… and {count - limit} more; --all shows them", "dim"))


def verdict_markdown(outcome: Outcome, root: str) -> str:
    return f"**{outcome.verdict.capitalize()}.** {inline(reason(outcome, root))}"


def fault_items(faults: Sequence[Fault], root: str, *, linked: bool) -> str:
    def place(fault: Fault) -> str:
        target = links.to_source(Location(fault.file, Position(fault.line - 1, 0, 0)))
        text = fault_place(fault, root)
        return link(text, target) if linked and fault.own else code_span(text)

    return "\n".join(f"- {place(each)}: {inline(each.message)}" for each in faults)


def command_markdown(outcome: Outcome) -> Iterator[str]:
    yield from (f"> {inline(note)}" for note in outcome.notes)
    if outcome.get:
        yield fence(go_get(outcome.get), "sh")


def dependencies_markdown(outcome: Outcome) -> Iterator[str]:
    if broken := [faults[0] for faults in outcome.broken_packages.values()]:
        yield "## Dependencies that stop compiling"
        yield fault_items(broken, "", linked=False)
    if outcome.raised:
        yield "## Also moves"
        yield "\n".join(
            f"- {code_span(each.module)} {inline(each.old or 'new')} → {inline(each.new or 'none')}"
            for each in outcome.raised
        )
