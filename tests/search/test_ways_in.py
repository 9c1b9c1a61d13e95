import json

import pytest

from support.caches import KV, OPEN_DOC, shop
from support.clients import call, lsp_client, mcp_client, run_cli
from support.services import SearchApi, status


async def test_the_tool_the_command_and_the_picker_agree(world):
    w = shop(world)
    async with mcp_client(w) as client:
        found = await call(client, "search_symbols", query="unlock ledger", limit=1)
    assert found["results"] == [
        {
            "symbol": f"{KV}.Open",
            "signature": "func Open(folder string) *Store",
            "synopsis": OPEN_DOC,
            "module": KV,
            "version": "v1.0.0",
            "pinned": True,
        }
    ]
    assert json.loads(run_cli(w, "search", "unlock", "ledger", "-n1", "--json").stdout) == found
    assert f"{KV}.Open  {KV}@v1.0.0" in run_cli(w, "search", "unlock", "ledger").stdout
    async with lsp_client(w) as editor:
        picked = await editor.command("godocent.search", query="ledger", uri=editor.uri("main.go"))
    assert picked["results"][0]["symbol"] == f"{KV}.Open"
    assert picked["results"][0]["label"] == "kv.Open"


def test_no_match_exits_with_1(world):
    done = run_cli(shop(world), "search", "giraffe")
    assert (done.returncode, done.stdout.strip()) == (1, "No symbol matches.")


async def test_packages_come_from_pkgsite(world, loopback):
    site = loopback(hook=SearchApi().add("example.com/router", "A router.", version="v1.2.0"))
    w = shop(world, GODOCENT_PKGSITE_URL=site.url)
    async with mcp_client(w) as client:
        found = await call(client, "search_packages", query="router")
    assert [(each["path"], each["synopsis"]) for each in found["results"]] == [
        ("example.com/router", "A router.")
    ]
    assert "cached" not in found


@pytest.mark.parametrize("setting", [{}, {"GODOCENT_OFFLINE": "1"}])
def test_without_pkgsite_what_is_cached_is_searched_and_it_says_so(world, setting):
    w = shop(world)
    run_cli(w, "search", "ledger")
    w.env |= setting
    found = json.loads(run_cli(w, "search", "--packages", "store", "values", "--json").stdout)
    assert found["results"][0]["path"] == KV and found["cached"]
    assert found["notes"][0].startswith("Only what is cached was searched")


def test_an_outage_with_no_cached_match_is_an_error(world, loopback):
    w = shop(world, GODOCENT_PKGSITE_URL=loopback(hook=status(503)).url)
    done = run_cli(w, "search", "--packages", "giraffe")
    assert done.returncode == 3 and "NETWORK_ERROR" in done.stderr
