"""format1/ is a cache as the first release wrote it. Never make it anew: add a folder beside it."""

import shutil
from pathlib import Path

import pytest

from godocent.base.budget import Budget
from godocent.features.cache import pruning
from support.caches import opened, shop

TINY = "example.com/Tiny"


@pytest.mark.parametrize("pruned", [False, True])
def test_a_cache_of_format_1_opens_offline(world, pruned):
    w = shop(world, GOPROXY="off", GODOCENT_OFFLINE=1, GODOCENT_VULNDB_URL="https://vulns.example")
    shutil.copytree(Path(__file__).with_name("format1"), w.cache)
    if pruned:
        assert pruning.prune(w.settings, everything=True).removed == 0
    with opened(w) as library:
        project, budget = library.project(), Budget(30)
        found = library.reference.doc(project, f"{TINY}.Greet@latest", budget)
        assert "Greet says hello." in str(found.doc) and found.origin.version == "v1.0.0"
        times = library.reference.versions(project, TINY, None, budget)[1]
        assert times == dict.fromkeys(["v1.0.0", "v0.9.0"], "2024-01-01T00:00:00Z")
        (flaw,) = library.vulndb.affecting(TINY, "v1.0.0", budget).vulns
        assert flaw.summary == "Greet is too trusting"
        assert (
            "Lunch" in library.guides.search(project, "lunch", budget, "handbook").hits[0].snippet
        )
        assert [each.name for each in library.upkeep.cache().kept] == [TINY]
