"""A plan of upgrades as Markdown."""

from __future__ import annotations

from godocent.base.model.verdicts import Plan
from godocent.render.escape import inline
from godocent.render.pages import Page


def plan_page(plan: Plan, address: str) -> Page:
    title = "Upgrade plan"
    return Page(title, address, f"# {title}\n\n{inline(plan.outcome.reason)}\n")
