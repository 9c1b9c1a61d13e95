"""Whatever was answered once is answered again with its source unreachable."""

import asyncio
import json
import shutil

import pytest

from godocent.base.budget import Budget
from support.caches import CLOSE_DOC, KV, OPEN_DOC, doc, opened, publish_bulky, shop, zips
from support.clients import call, mcp_client, run_cli

TARGETS = ["kv.Store.Close", "kv@latest", "kv@v1.0", "example.com/lint", "example.com/tool/sub"]
TOOL = "-- example.com/tool@v0.3.0/sub/sub.go --\n// Package sub is below.\npackage sub\n"


def answers(w):
    with opened(w) as library:
        project, budget = library.project(), Budget(30)
        docs = [library.reference.doc(project, target, budget) for target in TARGETS]
        listed, times = library.reference.versions(project, KV, None, budget)
        return (
            [(each.doc, each.origin.version, each.origin.pinned) for each in docs],
            (listed.latest, listed.versions, times),
            library.locator.build_list(project, budget),
            [hit.snippet for hit in library.guides.search(project, "compaction", budget).hits],
        )


@pytest.mark.parametrize("outage", ["refused", "503", "login", "off", "offline"])
@pytest.mark.parametrize("from_module_cache", [False, True])
def test_answers_outlast_the_proxy_the_module_cache_and_the_index(world, outage, from_module_cache):
    w = shop(world, TOOL, GODOCENT_CACHE_TTL=0)
    if from_module_cache:
        w.download("all", f"{KV}@v1.1.0")
    proxy = w.serve()
    first = answers(w)
    assert CLOSE_DOC in str(first[0][0]) and first[1][0] == "v1.1.0" and first[3]
    if outage == "refused":
        proxy.stop()
    else:
        proxy.hook = lambda e: e.reply(200 if outage == "login" else 503, "<html>Sign in")
    w.env |= {"off": {"GOPROXY": "off"}, "offline": {"GODOCENT_OFFLINE": "1"}}.get(outage, {})
    shutil.rmtree(w.modcache)
    shutil.rmtree(w.cache / "index")
    assert answers(w) == first


def test_a_short_command_leaves_its_copy_of_the_module_cache(world):
    w = shop(world, GOPROXY="off")
    w.download()
    commands = [["doc", "kv.Store.Close"], ["versions", "kv"], ["doc", "kv@latest"]]
    first = [json.loads(run_cli(w, *command, "--json").stdout) for command in commands]
    shutil.rmtree(w.modcache)
    again = [json.loads(run_cli(w, *command, "--json").stdout) for command in commands]
    assert CLOSE_DOC in again[0]["documentation"] and again[1] == first[1]
    assert again[2]["version"] == first[2]["version"] == "v1.0.0"


async def test_a_hanging_proxy_holds_up_only_what_needs_it(world):
    w = shop(world, GODOCENT_REQUEST_TIMEOUT=4)
    stuck = [publish_bulky(w, f"stuck{n}", 1).partition("@")[0] for n in range(3)]
    proxy = w.serve(lambda exchange: "stuck" in exchange.path and exchange.hang())
    doc(w, "kv.Open")
    async with mcp_client(w) as client:
        asked = [call(client, "get_package_doc", package=m, version="v1.0.0") for m in stuck]
        waiting = [asyncio.ensure_future(each) for each in asked]
        while sum("stuck" in request for request in proxy.requests) < len(stuck):
            await asyncio.sleep(0.01)
        cached = await call(client, "get_function_doc", package=KV, function="Open")
        fetched = await call(
            client, "get_function_doc", package=KV, function="Open", version="v1.1.0"
        )
        assert OPEN_DOC in cached["documentation"] and "options" in fetched["documentation"]
        assert not any(each.done() for each in waiting)
        assert all("TIMEOUT" in error for error in await asyncio.gather(*waiting))
        proxy.release()
        assert "bulky" in str(await call(client, "get_package_doc", package=stuck[0]))
    assert "stuck0@v1.0.0" in zips(w)
