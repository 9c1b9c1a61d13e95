"""`review.inquiry`, whose state of a check also looked for newer versions."""

from godocent.base.model.origin import Origin
from godocent.features.check.run import (
    DATABASE_WAIT_SECONDS,
    HURRIED_WAIT_SECONDS,
    MAX_NOTES,
    MAX_SITES,
    CheckRun,
    Options,
    vuln_report,
)
from godocent.features.docs.timeline import HINT_WAIT_SECONDS, Timeline
from godocent.project.workspace import Project

__all__ = [
    "DATABASE_WAIT_SECONDS",
    "HINT_WAIT_SECONDS",
    "HURRIED_WAIT_SECONDS",
    "MAX_NOTES",
    "MAX_SITES",
    "Inquiry",
    "Options",
    "vuln_report",
]


class Inquiry(CheckRun):
    def newer_with(self, project: Project, origin: Origin, path: str, name: str) -> str | None:
        timeline = Timeline(self.loader.session(project, self.budget), self.hint_wait)
        step = timeline.first_with(origin, path, name)
        return step.after if step else None
