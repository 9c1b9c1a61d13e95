"""A name's history, as a tool's JSON, as terminal text and as Markdown."""

from __future__ import annotations

from godocent.base.model.history import Event, EventKind, History
from godocent.render import origins
from godocent.render.escape import code_span, inline
from godocent.render.results import Described, Result, described
from godocent.render.terminal import Screen

_STYLES: dict[EventKind, str] = {
    "added": "green",
    "changed": "cyan",
    "deprecated": "yellow",
    "removed": "red",
}


class EventResult(Result, kw_only=True):
    version: str
    kind: EventKind
    detail: str = ""
    after: str = ""


class HistoryResult(Described, kw_only=True):
    symbol: str
    since: str | None
    history: list[EventResult]
    missing_versions: tuple[str, ...] = ()


def history_result(history: History) -> HistoryResult:
    fields = described(history.origin)
    fields["notes"] = (*fields.get("notes", ()), *history.notes)
    fields["partial"] = fields.get("partial", False) or not history.complete
    return HistoryResult(
        **fields,
        symbol=history.symbol,
        since=history.since,
        history=[
            EventResult(version=each.version, kind=each.kind, detail=each.detail, after=each.after)
            for each in history.events
        ],
        missing_versions=history.missing,
    )


def show_history(screen: Screen, history: History) -> None:
    origin = history.origin
    screen.line((history.symbol, "bold"), f", since {history.since}" if history.since else "")
    screen.line((f"{origins.label(origin)} ({origins.standing(origin)})", "dim"))
    screen.gap()
    width = max((len(_when(each)) for each in history.events), default=0)
    for each in history.events:
        kind = each.kind.ljust(len("deprecated")) if each.detail else each.kind
        detail = f"  {each.detail}" if each.detail else ""
        screen.line(f"{_when(each):{width}}  ", (kind, _STYLES[each.kind]), detail)
    screen.gap()
    for note in history.notes:
        screen.line((note, "yellow"))


def history_markdown(history: History) -> str:
    """Return a list with no heading, and below it why the history may be incomplete."""
    items = []
    for each in history.events:
        is_code = each.detail.startswith(("func ", "type ", "var ", "const ", "field "))
        detail = code_span(each.detail) if is_code else inline(each.detail)
        items.append(f"- {inline(_when(each))}: **{each.kind}** {detail}".rstrip())
    return "\n\n".join(filter(None, ["\n".join(items), *map(inline, history.notes)]))


def _when(event: Event) -> str:
    return f"by {event.version}" if event.after else event.version
