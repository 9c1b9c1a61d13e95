import json
import shutil
import subprocess
import sys
import threading

import pytest

from godocent.base import errors
from godocent.base.settings import Settings
from godocent.base.sync_records import KeptSets
from godocent.features.cache import layout, pruning
from godocent.features.cache.schedule import tidy_if_due
from support.caches import (
    CLOSE_DOC,
    KV,
    OPEN_DOC,
    age,
    doc,
    files_in,
    opened,
    publish_bulky,
    shop,
    size_of,
    zips,
)
from support.clients import run_cli

MIB = 2**20


def fill(w, *names, kib=300):
    """Read a bulky module for each name; the first was used longest ago."""
    for days, name in zip(range(len(names), 0, -1), names, strict=True):
        doc(w, publish_bulky(w, name, kib))
        age(files_in(w.cache / "mod/example.com" / name), days)


def prune(w, limit=None, everything=False):
    if limit:
        w.env["GODOCENT_CACHE_MAX_MB"] = str(limit)
    return pruning.prune(w.settings, everything=everything)


def test_the_least_recently_used_goes_first_and_reading_counts_as_use(world):
    w = shop(world)
    fill(w, "a", "b", "c", "d")
    doc(w, "example.com/a@v1.0.0")
    pruned = prune(w, limit=1)
    assert zips(w) == {"a@v1.0.0", "d@v1.0.0"}
    assert pruned.freed > 600 * 1024 and size_of(w.cache) <= MIB


def test_under_the_limit_nothing_goes(world):
    w = shop(world)
    fill(w, "a", "b")
    assert prune(w).removed == 0 and len(zips(w)) == 2


@pytest.mark.parametrize(("days", "index_stays"), [(2, False), (60, True)])
def test_an_index_goes_before_an_original_unless_that_is_long_forgotten(world, days, index_stays):
    w = shop(world)
    fill(w, "a", kib=600)
    age(files_in(w.cache / "mod"), days)
    index = w.cache / "index/symbols-0.sqlite"
    index.write_bytes(bytes(600 * 1024))
    prune(w, limit=1)
    assert (index.exists(), bool(zips(w))) == (index_stays, not index_stays)


def test_the_cache_stays_under_its_limit_as_downloads_arrive(world):
    w = shop(world, GODOCENT_CACHE_MAX_MB=1)
    for name in "abcdefgh":
        doc(w, publish_bulky(w, name, 250))
        assert size_of(w.cache) <= MIB and f"{name}@v1.0.0" in zips(w)


def test_copies_from_the_module_cache_count_too(world):
    w = shop(world, GODOCENT_CACHE_MAX_MB=1)
    modules = [publish_bulky(w, name, 400) for name in "abc"]
    w.download(*modules)
    for module in modules:
        assert doc(w, module).origin.source == "modcache"
    assert size_of(w.cache) <= MIB and "c@v1.0.0" in zips(w)


def test_a_lowered_limit_counts_from_the_next_command(world):
    w = shop(world)
    fill(w, "a", "b", "c", "d")
    doc(w, "fmt", GODOCENT_CACHE_MAX_MB="1")
    assert size_of(w.cache) <= MIB


def test_when_nothing_is_due_the_cache_is_not_walked(world, monkeypatch):
    w = shop(world)
    fill(w, "a", "b")
    monkeypatch.setattr(layout, "survey", lambda _: pytest.fail("the cache was walked"))
    doc(w, publish_bulky(w, "c", 100))
    tidy_if_due(w.settings)
    code = "import sys, godocent.library as m; m.Library().close(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], env=w.env, text=True).split()
    assert (
        "godocent.features.cache.schedule" in loaded
        and "godocent.features.cache.pruning" not in loaded
    )


def test_what_is_kept_stays_until_it_is_released(world):
    w = shop(world)
    fill(w, "a", "b", "c", kib=600)
    sources = {"example.com/a@v1.0.0", "example.com/b@v1.0.0"}
    KeptSets(str(w.cache)).replace("example.com/a@v1.0.0", sources, set())
    prune(w, limit=1)
    assert zips(w) == {"a@v1.0.0", "b@v1.0.0"}
    with opened(w) as library:
        with pytest.raises(errors.NotFound, match="nothing is kept"):
            library.upkeep.release(["example.com/a", "example.com/b"])
        assert library.upkeep.cache().kept_size > MIB
        assert library.upkeep.release(["example.com/a"]) == ["example.com/a@v1.0.0"]
    prune(w, everything=True)
    assert not zips(w)


def test_a_damaged_record_of_what_is_kept_loses_no_module(world):
    w = shop(world)
    fill(w, "a")
    KeptSets(str(w.cache)).replace("x", {"example.com/a@v1.0.0"}, set())
    next((w.cache / "kept").iterdir()).write_bytes(b"\0\xff")
    prune(w, everything=True)
    assert zips(w) == {"a@v1.0.0"}
    with opened(w) as library:
        library.upkeep.release(None)
    prune(w, everything=True)
    assert not zips(w)


def test_abandoned_downloads_are_cleared_and_running_ones_left(world):
    w = shop(world)
    doc(w, KV)
    folder = w.cache / "mod" / KV / "@v"
    old, new = (folder / f"v1.1.0.zip.{digit * 12}.partial" for digit in "01")
    scratch = w.cache / "guides/checkouts" / ("a" * 24) / f"{'2' * 12}.partial"
    scratch.mkdir(parents=True)
    for path in (old, new, scratch / "page.md"):
        path.write_text("half")
    age([old, scratch, scratch / "page.md"], 1)
    prune(w)
    assert new.exists() and not old.exists() and not scratch.exists()


def test_emptying_leaves_what_is_not_godocents_and_what_cannot_be_fetched_again(world):
    w = shop(world)
    doc(w, "kv.Open")
    names = [
        *("notes.txt", "index/index.html", "index/mail-1.sqlite", "mod/go.mod", "thesis.partial"),
        *("src/example.com/mine@v1.0.0/main.go", "src/example.com/mine/main.go"),
        *("mod/cache/download/example.com/kv/@v/v1.0.0.zip", f"mod/{KV}/@v/notes.zip"),
        *("replies/proxy/letter", f"replies/mail/{'a' * 32}", f"pkgsite/{'a' * 24}/mine.go"),
        *("mcp-token", f"feed/{'a' * 24}.json", "sumdb/sums.example/latest"),
        *("guides/sources/handbook.json", f"guides/checkouts/{'a' * 24}/{'b' * 40}/README.md"),
    ]
    staying = {w.write(w.cache / name, "mine") for name in names}
    age(files_in(w.cache), 400)
    prune(w, everything=True)
    assert files_in(w.cache) == staying | {w.cache / "upkeep/ledger"}
    assert OPEN_DOC in str(doc(w, "kv.Open").doc)


@pytest.mark.parametrize("name", ["mod", "mod/example.com", f"mod/{KV}/@v/v1.0.0.zip", "index"])
def test_a_link_is_not_followed(world, name):
    w = shop(world)
    doc(w, KV)
    outside = w.base / "outside"
    outside.mkdir()
    (w.cache / name).symlink_to(shutil.move(w.cache / name, outside))
    before = files_in(outside)
    prune(w, everything=True)
    assert files_in(outside) == before != set() and (w.cache / name).is_symlink()


def test_answers_stay_right_while_the_indexes_are_pruned_away(world):
    w, done = shop(world), threading.Event()
    tight = Settings.load(w.env | {"GODOCENT_CACHE_MAX_MB": "0.02"})
    removed = []

    def prune_on():
        while not done.is_set():
            removed.append(pruning.prune(tight).removed)

    pruner = threading.Thread(target=prune_on)
    pruner.start()
    try:
        for _ in range(15):
            assert CLOSE_DOC in str(doc(w, "kv.Store.Close").doc)
    finally:
        done.set()
        pruner.join()
    assert sum(removed) > 1


def test_the_command_reports_prunes_and_releases(world):
    w = shop(world)
    fill(w, "a", "b")
    doc(w, "example.com/a@v1.0.0")
    KeptSets(str(w.cache)).replace(w.path(), {"example.com/a@v1.0.0"}, set())
    report = json.loads(run_cli(w, "cache", "--json").stdout)
    parts = {part["name"]: part["size"] for part in report["parts"]}
    assert parts["modules"] == size_of(w.cache / "mod") and report["size"] == sum(parts.values())
    assert (report["folder"], report["limit"]) == (str(w.cache), 2048 * MIB)
    assert 0 < report["hitRate"] < 1 and report["kept"] == [{"name": w.path(), "modules": 1}]
    assert "Kept by sync" in run_cli(w, "cache").stdout
    assert run_cli(w, "cache", "release").returncode == 2
    assert run_cli(w, "cache", "release", ".").stdout == f"Released {w.path()}\n"
    assert run_cli(w, "cache", "prune", "--all").stdout.startswith("Removed") and not zips(w)
