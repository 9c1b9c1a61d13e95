import json
import shutil
import threading
import time

import pytest

from godocent.base import errors
from godocent.base.budget import Budget
from godocent.base.settings import host_platform
from godocent.features.cache import layout, pruning
from godocent.features.sync import service
from godocent.features.sync.popular import POPULAR
from godocent.features.sync.tasks import WORKERS
from godocent.golang.modules import paths
from support.caches import CLOSE_DOC, KV, OPEN_DOC, doc, files_in, opened, publish_bulky, shop, zips
from support.clients import call, lsp_client, mcp_client, run_cli
from support.services import VulnDatabase, status

WEB = """
-- example.com/web@v1.0.0/web.go --
package web
-- example.com/web@v1.2.0/go.mod --
module example.com/web
go 1.21
require example.com/kv v1.0.0
require example.com/codec v1.1.0 // indirect
-- example.com/web@v1.2.0/session/session.go --
package session

import "example.com/kv"

type Jar struct{ kv.Store }
"""


def sync(w, *names, progress=None, **options):
    with opened(w) as library:
        return library.sync.sync(library.project(), Budget(progress=progress), names, **options)


def go_offline(w):
    """Leave nothing but what sync keeps."""
    pruning.prune(w.settings, everything=True)
    shutil.rmtree(w.proxy)
    shutil.rmtree(w.modcache)
    w.env["GODOCENT_OFFLINE"] = "1"


def with_flaw(w, loopback):
    flaws = VulnDatabase().add("GO-2024-0001", KV, fixed="1.1.0", imports={KV: ["Open"]})
    server = loopback(hook=flaws)
    w.env["GODOCENT_VULNDB_URL"] = server.url
    return server


async def test_after_sync_everything_works_with_no_proxy_and_no_module_cache(world, loopback):
    w = shop(world, GODOCENT_CACHE_TTL=0)
    w.download(KV)
    servers = w.serve(), with_flaw(w, loopback)
    done = run_cli(w, "sync")
    assert (done.returncode, done.stdout) == (0, "4 modules ready for offline use.\n"), done.stderr
    assert zips(w) == {"kv@v1.0.0", "codec@v1.1.0"}, "lint is only in the graph"
    go_offline(w)
    for server in servers:
        server.requests.clear()
    async with lsp_client(w) as editor:
        assert CLOSE_DOC in await editor.hover("main.go", ".Cl$0ose")
    async with mcp_client(w) as client:
        found = await call(client, "get_function_doc", package=KV, function="Open")
        assert OPEN_DOC in found["documentation"] and found["version"] == "v1.0.0"
        found = await call(client, "search_symbols", query="unlock the ledger")
        assert found["results"][0]["symbol"] == f"{KV}.Open"
        found = await call(client, "get_package_versions", package=KV)
        assert found["latest"] == "v1.1.0" and all(v["timestamp"] for v in found["versions"])
        assert "midnight" in str(await call(client, "search_guides", query="compaction"))
        found = await call(client, "get_dependencies")
        modules = {each["path"]: each for each in found["modules"]}
        assert modules[KV]["latest"] == "v1.1.0" and "example.com/lint" in modules
        assert "could not be read" not in str(found)
        found = await call(client, "check_code")
        assert [each["kind"] for each in found["findings"]] == ["vulnerable"]
    assert not any(server.requests for server in servers)
    known = {file.path for item in layout.survey(str(w.cache)) for file in item.files}
    assert known == set(map(str, files_in(w.cache))), "the layout has a rule for every file"


@pytest.mark.parametrize("name", ["web", "web@latest", "web/session", "web@v1.2"])
def test_a_named_module_comes_with_its_own_dependencies(world, name):
    w = shop(world, WEB + "-- go.mod --\nmodule example.com/app\n")
    w.serve()
    assert not sync(w, f"example.com/{name}").failures
    go_offline(w)
    found = doc(w, "example.com/web/session.Jar.Close@latest")
    assert CLOSE_DOC in str(found.doc)
    assert zips(w) == {"web@v1.2.0", "kv@v1.0.0", "codec@v1.1.0"}


def test_a_named_module_is_synced_at_the_pinned_version_too(world):
    w = shop(world)
    sync(w, KV)
    go_offline(w)
    assert [doc(w, t).origin.version for t in (KV, f"{KV}@latest")] == ["v1.0.0", "v1.1.0"]


def test_an_old_go_mod_gets_what_the_go_command_needed_and_no_more(world):
    old = f"module example.com/app\ngo 1.13\nrequire {KV} v1.0.0\n"
    w = shop(world, f"-- go.mod --\n{old}")
    w.write("go.sum", "")
    small_go = w.env.pop("GOROOT")
    w.go("list", "-mod=mod", "-deps", ".")
    w.env["GOROOT"] = small_go
    w.write("go.mod", old)
    assert "codec v1.1.0 h1" in (w.root / "go.sum").read_text()
    assert not sync(w).failures
    go_offline(w)
    assert zips(w) == {"kv@v1.0.0", "codec@v1.1.0"}
    assert not doc(w, "kv.Store.Close").origin.notes


def test_replacements_are_followed(world):
    w = shop(
        world,
        "-- ../codec/go.mod --\nmodule example.com/codec\n-- ../codec/a.go --\npackage codec\n"
        "-- example.com/fork@v2.0.0+incompatible/a.go --\n// Forked.\npackage kv\n",
    )
    replaced = f"replace {KV} => example.com/fork v2.0.0+incompatible\n"
    replaced += "replace example.com/codec => ../codec\n"
    w.write("go.mod", (w.root / "go.mod").read_text() + replaced)
    assert not sync(w).failures
    go_offline(w)
    assert zips(w) == {"fork@v2.0.0+incompatible"} and "Forked" in str(doc(w, KV).doc)


def test_a_vendored_project_needs_no_proxy(world):
    w = shop(world, GOROOT=None, GOPROXY="off")
    w.go("mod", "vendor")
    shutil.rmtree(w.modcache)
    w.env["GOROOT"] = w.path("../go")
    report = sync(w)
    assert not report.failures and KV in [each.module for each in report.modules]


def test_another_toolchain_is_kept(world):
    w = shop(world, "-- go.mod --\nmodule example.com/app\ngo 1.99.0\n", GOTOOLCHAIN="auto")
    assert [failure.what for failure in sync(w).failures] == ["std"]
    files = {"src/fmt/print.go": "// Package fmt is from the future.\npackage fmt\n"}
    w.publish("golang.org/toolchain", "v0.0.1-go1.99.0.{}-{}".format(*host_platform()), files)
    assert not sync(w).failures
    go_offline(w)
    assert "future" in str(doc(w, "fmt").doc)


def test_one_failure_is_named_and_spares_the_others(world):
    w = shop(world)
    w.proxy_file("example.com/codec", "v1.1.0.zip").unlink()
    done = run_cli(w, "sync", "--json")
    assert done.returncode == 3 and done.stderr.startswith("example.com/codec@v1.1.0: NOT_FOUND")
    assert {"module": KV, "version": "v1.0.0"} in json.loads(done.stdout)["modules"]
    report = sync(w, "example.com/absent", "example.com/lint")
    assert [each.what for each in report.failures] == ["example.com/absent"]
    assert [each.module for each in report.modules] == ["example.com/lint"]


def test_a_failing_vulnerability_database_is_a_failure(world, loopback):
    w = shop(world, GODOCENT_VULNDB_URL=loopback(hook=status(403)).url)
    report = sync(w)
    assert [each.what for each in report.failures] == ["vulnerabilities"] and len(zips(w)) == 2


def test_a_new_sync_releases_the_old_version_only_if_it_succeeds(world):
    w = shop(world)
    sync(w)
    for version, kept in (("v1.9.0", {"kv@v1.0.0", "codec@v1.1.0"}), ("v1.1.0", {"kv@v1.1.0"})):
        w.write("go.mod", f"module example.com/app\ngo 1.21\nrequire {KV} {version}\n")
        sync(w)
        pruning.prune(w.settings, everything=True)
        assert zips(w) == kept


def test_downloads_run_together_but_not_all_at_once(world):
    w, running, most, lock = shop(world), set(), [0], threading.Lock()
    lines = [publish_bulky(w, f"m{n}", 1).replace("@", " ") for n in range(20)]
    w.write("go.mod", "module app\ngo 1.21\n" + "".join(f"require {line}\n" for line in lines))

    def count(exchange):
        if exchange.path.endswith(".zip"):
            with lock:
                running.add(exchange)
                most[0] = max(most[0], len(running))
            time.sleep(0.1)
            running.remove(exchange)

    w.serve(count)
    steps = []
    assert not sync(w, progress=steps.append).failures
    assert 1 < most[0] <= WORKERS
    assert [step.done for step in steps if step.title == "Syncing"][:23] == list(range(23))


def test_popular_adds_its_list_to_the_project(world, monkeypatch):
    assert all(map(paths.is_fetchable, POPULAR))
    monkeypatch.setattr(service, "POPULAR", ("example.com/web",))
    report = sync(shop(world, WEB), popular=True)
    assert {"example.com/web", "example.com/app", KV} <= {each.module for each in report.modules}


@pytest.mark.parametrize("names", [(), ("../x",), (f"{KV}@",), (f"{KV}@v1..2",)])
def test_bad_input_is_refused_before_any_work(world, names):
    w = world()
    with pytest.raises(errors.InvalidInput):
        sync(w, *names)
    assert not (w.cache / "kept").exists()
