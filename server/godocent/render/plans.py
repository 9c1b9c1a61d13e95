"""A plan of upgrades as a tool's JSON, as terminal text and as Markdown."""

from __future__ import annotations

from collections.abc import Iterator

from godocent.base.model.verdicts import Plan, Step, Verdict
from godocent.render import verdicts
from godocent.render.escape import code_span, inline
from godocent.render.pages import Page, page
from godocent.render.results import Result
from godocent.render.terminal import Screen
from godocent.render.verdicts import RaisedResult

BRIEF_FAULTS = 2
LISTED_FAULTS = 10


class StepResult(Result, kw_only=True):
    path: str
    version: str
    latest: str | None
    target: str
    verdict: Verdict
    reason: str = ""
    obstacles: tuple[str, ...] = ()
    fixes: tuple[str, ...] = ()


class PlanResult(Result, kw_only=True):
    verdict: Verdict
    reason: str
    get: list[str]
    modules: list[StepResult]
    raised: list[RaisedResult]
    notes: tuple[str, ...] = ()


def plan_result(plan: Plan) -> PlanResult:
    return PlanResult(
        verdict=plan.outcome.verdict,
        reason=verdicts.reason(plan.outcome, plan.root),
        get=list(plan.outcome.get),
        modules=[
            StepResult(
                path=step.path,
                version=step.version,
                latest=step.latest,
                target=step.target,
                verdict=step.verdict,
                reason=step.reason,
                obstacles=tuple(_obstacles(plan, step)[:LISTED_FAULTS]),
                fixes=tuple(each.id for each in step.fixes),
            )
            for step in plan.steps
        ],
        raised=verdicts.raised_results(plan.outcome),
        notes=(*plan.outcome.notes, *plan.notes),
    )


def show_plan(screen: Screen, plan: Plan, *, everything: bool = False) -> None:
    verdicts.show_verdict(screen, plan.outcome, plan.root)
    screen.gap()
    limit = None if everything else BRIEF_FAULTS
    for step in plan.steps:
        status = _status(plan, step)
        screen.line(f"{step.path} {_move(step)}", (f"  {status}", verdicts.STYLES[step.verdict]))
        obstacles = _obstacles(plan, step)
        for sentence in (step.reason, *obstacles[:limit], _fixes(step)):
            verdicts.show_prose(screen, sentence)
        verdicts.show_more(screen, len(obstacles), limit)
    for note in plan.notes:
        screen.line((note, "yellow"))
    verdicts.show_command(screen, plan.outcome, everything=everything)


def plan_markdown(plan: Plan) -> str:
    """It suits a pull request's comment: it has no link that only an editor can follow."""
    return "\n\n".join(_parts(plan, linked=False)) + "\n"


def plan_page(plan: Plan, address: str) -> Page:
    return page("Upgrade plan", address, _parts(plan, linked=True), plan.outcome.get)


def _parts(plan: Plan, *, linked: bool) -> Iterator[str]:
    yield verdicts.verdict_markdown(plan.outcome, plan.root)
    yield from verdicts.command_markdown(plan.outcome)
    if plan.steps:
        rows = (
            (code_span(step.path), *map(inline, (_move(step), _status(plan, step), _fixes(step))))
            for step in plan.steps
        )
        head = [("Module", "Version", "Verdict", "Vulnerabilities"), ("---",) * 4]
        yield "\n".join(f"| {' | '.join(row)} |" for row in (*head, *rows))
    for step in plan.steps:
        if step.reason:
            yield f"### {code_span(step.path)}"
            yield inline(step.reason)
        if step.faults:
            yield verdicts.fault_items(step.faults[:LISTED_FAULTS], plan.root, linked=linked)
    yield from (f"> {inline(note)}" for note in plan.notes)


def _move(step: Step) -> str:
    if step.target == step.version:
        return f"{step.version}, stays"
    return f"{step.version or 'new'} → {step.target or 'none'}"


def _status(plan: Plan, step: Step) -> str:
    if plan.base is not None or step.latest is None:
        return step.verdict
    return "latest" if step.verdict == "safe" else f"{step.latest}: {step.verdict}"


def _obstacles(plan: Plan, step: Step) -> list[str]:
    return [f"{verdicts.fault_place(each, plan.root)}: {each.message}" for each in step.faults]


def _fixes(step: Step) -> str:
    return f"Ends {', '.join(each.id for each in step.fixes)}." if step.fixes else ""
