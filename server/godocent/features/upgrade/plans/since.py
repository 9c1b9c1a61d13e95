"""The verdict on what go.mod changed since a git revision."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from godocent.base.model.verdicts import Outcome, Plan, Step
from godocent.features.upgrade.plans.security import with_fixes
from godocent.features.upgrade.verdict import getting
from godocent.features.upgrade.verdict.trial import Trials
from godocent.project.loader import Session
from godocent.project.revisions import revision
from godocent.sources.vulndb import VulnDb


def plan(session: Session, vulndb: VulnDb | None, named: Sequence[str], base: str) -> Plan:
    """Today's code is checked with both sets of versions, so that its own errors do not count."""
    project, files = session.project, revision(session, base, fork_point=True).files
    settings = {p: text for p, text in files.items() if p.endswith((".mod", ".sum", "go.work"))}
    then = session.with_buffers(settings)
    if project.vendor:  # It holds today's versions alone.
        then = then.with_versions({m: e.version for m, e in then.project.requirements.items()})
    trials, new = Trials(then), getting.build_of(session)
    old = trials.old
    listed = then.project.requirements.keys() | project.requirements.keys()
    changed = sorted(m for m in listed if _source(old, m) != _source(new, m))
    if not changed:
        outcome = Outcome(verdict="safe", reason=f"No requirement has changed since {base}.")
        return Plan(root=project.root, outcome=outcome, base=base)
    outcome = replace(trials.judge(new, session, {}).outcome, raised=())
    steps = (_step(module, old, new, outcome) for module in changed if not named or module in named)
    found = Plan(root=project.root, outcome=outcome, steps=tuple(steps), base=base)
    return with_fixes(found, vulndb, session.budget)


def _source(build: getting.Build, module: str) -> tuple[str, str]:
    version = build.versions.get(module, "")
    return version, str(build.session.project.replacement(module, version))


def _step(module: str, old: getting.Build, new: getting.Build, outcome: Outcome) -> Step:
    required = new.session.project.requirements.get(module)
    step = Step(
        path=module,
        version=old.versions.get(module, ""),
        target=new.versions.get(module, ""),
        verdict="safe",
        direct=bool(required and required.direct),
    )
    if module in outcome.culprits:
        own = tuple(f for f in outcome.faults if f.symbol.startswith(module)) or outcome.faults
        return replace(step, verdict=outcome.verdict, reason=outcome.reason, faults=own)
    is_cleared = outcome.was_checked and (outcome.culprits or not outcome.faults)
    return step if is_cleared else replace(step, verdict="unknown", reason=outcome.reason)
