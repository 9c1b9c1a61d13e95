"""The project's lines in a preview: those that stop compiling, and those that are merely met."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from godocent.base.model.changes import Impact
from godocent.base.model.check import Finding
from godocent.features.check.finishing import SessionCheck
from godocent.features.check.run import CheckRun, Options
from godocent.features.upgrade.verdict.errors import ERRORS
from godocent.features.upgrade.verdict.trial import Trial

MAX_ADVISED_FILES = 30


def impact_of(trial: Trial, met: Iterable[Impact]) -> list[Impact]:
    """`met` has the uses of changed symbols, which name a fault's cause more exactly."""
    faults, advice = trial.outcome.broken_lines, _advice(trial)
    others = list(met)
    causes = {(each.file, each.line): each for each in reversed(others) if each.breaking}
    broken = []
    for each in faults:
        cause, advised = causes.get((each.file, each.line)), advice.get((each.file, each.line))
        others = [one for one in others if one is not cause]
        broken.append(
            Impact(
                file=each.file,
                line=each.line,
                code=each.code,
                symbol=cause.symbol if cause else each.symbol,
                kind=cause.kind if cause else each.kind,
                breaking=True,
                detail=cause.detail if cause else "",
                cause=cause.cause if cause else "",
                message=advised.message if advised else each.message,
                replacements=advised.replacements if advised else (),
                only_on=each.only_on,
            )
        )
    lines = {(each.file, each.line) for each in faults}
    # With no full check, a use of what is gone is all there is to go by.
    is_checked = trial.outcome.verdict == "safe" or bool(trial.outcome.faults)
    if not is_checked:
        return others
    files = {each.file for each in faults}
    return broken + [
        each if (each.file, each.line) in lines else replace(each, breaking=False)
        for each in others
        if each.kind != "removed" or each.file in files  # Else another module has it now.
    ]


def _advice(trial: Trial) -> dict[tuple[str, int], Finding]:
    files = dict.fromkeys(each.file for each in trial.outcome.broken_lines)
    if trial.build is None or not files:
        return {}
    start = trial.build.session
    run = CheckRun(start.loader, None, Options(ERRORS, hurried=True), start.budget)
    for path in list(files)[:MAX_ADVISED_FILES]:
        session, file = start.for_file(path)
        SessionCheck(run, session).check(file)
    return {(each.site.file, each.site.line): each for each in reversed(run.result.findings)}
