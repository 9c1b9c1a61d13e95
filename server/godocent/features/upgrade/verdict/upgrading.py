"""The verdict on one `go get`, with what mends it."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace

from godocent.base.model.verdicts import Outcome
from godocent.features.upgrade.verdict import moving
from godocent.features.upgrade.verdict.mending import mended
from godocent.features.upgrade.verdict.trial import Trial, Trials
from godocent.project.loader import Session


def judged(session: Session, old: str, new: str, version: str) -> Trial:
    """Judge going from the pinned module `old` to `new`, which may be the same path."""
    project, trials = session.project, Trials(session)
    if target := project.replacement(new, version):
        reason = f"go.mod replaces {new} with {target}, so the build would not use {version}."
        return Trial(Outcome(verdict="unknown", reason=reason))
    wanted, edited, notes = {new: version}, None, []
    if old != new:
        moves = moving.with_companions(session, old, (new, version))
        wanted, edited = dict(moves.values()), moving.with_new_imports(trials.old_graph, moves)
        notes += [f"{was} must move too, to {now[0]}." for was, now in moves.items() if was != old]
    attempt = partial(trials.get, edited=edited)
    trial = attempt(wanted)
    outcome, selected = trial.outcome, trial.build.versions[new] if trial.build else version
    if selected != version and old == new:
        reason = f"Other modules need {new}@{selected}, so go get would lower or drop them."
        return Trial(Outcome(verdict="unknown", reason=reason, get=(f"{new}@{version}",)))
    if outcome.broken_packages:
        if further := mended(session, attempt, wanted):
            better = attempt(further).outcome
            extra = ", ".join(better.get[len(wanted) :])
            notes.append(f"The dependencies compile again if you raise {extra} too.")
            if more := len(better.broken_lines) - len(outcome.broken_lines):
                notes += [f"That breaks {more} more of this project's lines."] * (more > 0)
            outcome = replace(outcome, get=better.get, mended=True)
        else:
            notes.append("No further upgrade that was tried makes the dependencies compile again.")
    return trial._replace(outcome=replace(outcome, notes=(*outcome.notes, *notes)))
