"""The known vulnerabilities that a plan ends."""

from __future__ import annotations

from msgspec.structs import replace

from godocent.base.budget import Budget
from godocent.base.model.verdicts import Plan, Step
from godocent.features.check.run import vuln_report
from godocent.sources.vulndb import VulnDb


def with_fixes(plan: Plan, vulndb: VulnDb | None, budget: Budget) -> Plan:
    """A module that only rises along with others gets a row if that ends a vulnerability."""
    if vulndb is None:
        return plan
    unchecked = set[str]()

    def fixed(step: Step) -> Step:
        if not step.version or not step.target or step.version == step.target:
            return step
        old, new = (vuln_report(vulndb, step.path, v, budget) for v in (step.version, step.target))
        unchecked.update(each.reason.rstrip(".") for each in (old, new) if not each.checked)
        left = {each.id for each in new.vulns}
        ended = (each for each in old.vulns if new.checked and each.id not in left)
        return replace(step, fixes=tuple(ended))

    rows = {each.path for each in plan.steps}
    along = (
        fixed(Step(path=m.module, version=m.old, target=m.new, verdict="safe", direct=False))
        for m in plan.outcome.raised
        if m.module not in rows and plan.base is None
    )
    steps = (*map(fixed, plan.steps), *(each for each in along if each.fixes))
    notes = (f"Vulnerabilities were not checked: {reason}." for reason in sorted(unchecked))
    return replace(plan, steps=steps, notes=(*plan.notes, *notes))
