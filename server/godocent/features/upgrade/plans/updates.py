"""The plan that brings a project's requirements up to date as far as it still builds."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from godocent.base.budget import Progress
from godocent.base.errors import Cancelled, GodocentError, Pending
from godocent.base.model.verdicts import Outcome, Plan, Step
from godocent.features.upgrade.plans import search
from godocent.features.upgrade.plans.search import Choice
from godocent.features.upgrade.plans.security import with_fixes
from godocent.features.upgrade.verdict import getting
from godocent.features.upgrade.verdict.mending import later_versions, mended
from godocent.features.upgrade.verdict.trial import Trial, Trials
from godocent.golang.modules import semver
from godocent.project.loader import Session
from godocent.sources.vulndb import VulnDb


def plan(session: Session, vulndb: VulnDb | None, named: Sequence[str]) -> Plan:
    project, planner = session.project, _Planner(session)
    direct = [path for path, each in project.requirements.items() if each.direct]
    steps = planner.survey(sorted(set(named or direct)))
    try:
        chosen = search.highest(planner.later, planner.settle, planner.blame)
        steps += (planner.step(module, chosen) for module in planner.later)
    finally:
        planner.report(finished=True)
    outcome = _to_run(planner.trials.get(chosen)) if chosen else _standing_still(steps)
    found = Plan(root=project.root, outcome=outcome, steps=tuple(sorted(steps, key=_path)))
    return with_fixes(found, vulndb, session.budget)


class _Planner:
    def __init__(self, session: Session) -> None:
        self.trials = Trials(session)
        self.later: dict[str, list[str]] = {}
        self._session = session
        self._tried = 0

    def survey(self, modules: list[str]) -> list[Step]:
        """Learn each module's later versions, and return a row for those where that fails."""
        session, pinned, rows = self._session, self.trials.old.versions, []
        modules = [
            each
            for each in modules
            if each in pinned and not session.project.replacement(each, pinned[each])
        ]
        getting.side_by_side(session, modules, session.published)
        for module in modules:
            try:
                if later := later_versions(session, module, pinned[module]):
                    self.later[module] = later
            except (Cancelled, Pending):
                raise
            except GodocentError as error:
                version, reason = pinned[module], f"{error.cause.rstrip('.')}."
                rows.append(
                    Step(
                        path=module,
                        version=version,
                        target=version,
                        verdict="unknown",
                        reason=reason,
                    )
                )
        return rows

    def settle(self, choice: Choice) -> Choice | None:
        """Broken dependencies are mended only if the project's own code holds."""
        self._tried += 1
        self.report()
        outcome, build, *_ = self.trials.get(choice)
        if outcome.broken_packages and not outcome.broken_lines:
            choice = mended(self._session, self.trials.get, choice) or choice
            outcome, build, *_ = self.trials.get(choice)
        if outcome.verdict != "safe" or build is None:
            return None
        before = self.trials.old.versions
        moved = {m: v for m in (*choice, *self.later) if (v := build.versions[m]) != before.get(m)}
        return moved if self.trials.get(moved).outcome.verdict == "safe" else None

    def blame(self, choice: Choice) -> list[str]:
        """Name the modules that by themselves would raise a culprit as far as it broke."""
        outcome, build, *_ = self.trials.get(choice)
        if build is None or not outcome.culprits:
            return [m for m in choice if self.trials.get({m: choice[m]}).outcome.verdict != "safe"]
        old, blamed = self.trials.old.versions, []
        for module, version in choice.items():
            alone = getting.at_least(self._session, {module: version}).versions
            if any(alone.get(each) != old.get(each) for each in outcome.culprits):
                blamed.append(module)
        return blamed

    def step(self, module: str, chosen: Choice) -> Step:
        version, latest = self.trials.old.versions[module], self.later[module][-1]
        target = chosen.get(module, version)
        step = Step(
            path=module,
            version=version,
            latest=latest,
            target=target,
            verdict="safe",
            direct=self._session.project.requirements[module].direct,
        )
        if semver.key(target) >= semver.key(latest):
            return step
        outcome = self.trials.get(chosen | {module: latest}).outcome
        return replace(step, verdict=outcome.verdict, reason=outcome.reason, faults=outcome.faults)

    def report(self, *, finished: bool = False) -> None:
        step = Progress("Trying versions", self._tried, None, "builds", finished)
        self._session.budget.report(step)


def _to_run(trial: Trial) -> Outcome:
    """Name the modules that come in, too: go get would leave some out of go.mod and go.sum."""
    versions = trial.build.versions if trial.build else {}
    newcomers = {f"{each}@{versions[each]}" for each in trial.newcomers if each in versions}
    get = trial.outcome.get
    return replace(trial.outcome, get=(*sorted(get), *sorted(newcomers.difference(get))))


def _standing_still(steps: list[Step]) -> Outcome:
    if any(each.verdict == "unknown" for each in steps):
        return Outcome(verdict="unknown", reason="No upgrade is known to build.")
    reason = "No upgrade builds as the code is." if steps else "Every module is up to date."
    return Outcome(verdict="safe", reason=reason)


def _path(step: Step) -> str:
    return step.path
