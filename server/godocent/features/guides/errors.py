"""A page that a source does not have, with those that come closest."""

from __future__ import annotations

from collections.abc import Sequence

from godocent.base.errors import NotFound
from godocent.base.model.guides import PageSummary


class UnknownPage(NotFound):
    def __init__(self, source: str, slug: str, closest: Sequence[PageSummary]) -> None:
        slugs = ", ".join(page.slug for page in closest)
        hint = f"Closest matches: {slugs}." if slugs else "List or search its guides."
        super().__init__(f"{source} has no guide {slug!r}", hint)
        self.closest = tuple(closest)
