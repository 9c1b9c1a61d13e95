"""The guides of modules and presets, through the MCP SDK's client and the command line."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from godocent.base.budget import Budget
from godocent.library import Library
from godocent.mcp.server import build_server
from mcp import Client

PROJECT = """
    -- go.mod --
    module example.com/app
    go 1.22
    require (
        github.com/acme/kv v1.2.0
        example.com/gone v1.0.0
    )
    -- docs/deploy.md --
    # Deploying
    Take a snapshot first.
    -- github.com/acme/kv@v1.2.0/LICENSE --
    Permission is hereby granted, free of charge, to any person
    -- github.com/acme/kv@v1.2.0/README.MD --
    # kv
    <script>steal()</script><b>Small</b> store.
    -- github.com/acme/kv@v1.2.0/docs/snapshots.md --
    # Snapshots
    ## Taking one
    Call Freeze.
    ## Restoring
    Call Thaw.
    -- github.com/acme/kv@v1.2.0/disk/disk.go --
    package disk
    -- github.com/acme/kv@v1.3.0/docs/snapshots.md --
    # Snapshots
    Call Capture.
"""
KV = "github.com/acme/kv"
SITES = """
    -- tw/margin.mdx --
    export const title = "margin";
    export const description = "Space around.";

    <ApiTable rows={[["m-<number>", "margin: <number>;"], ["m-auto", "margin: auto;"]]} />

    ## Examples

    Use `m-4` for a margin.
    -- hermes/index.mdx --
    ---
    slug: /
    ---
    # Home
    -- hermes/user-guide/mcp.md --
    ---
    title: MCP
    description: Connect servers.
    ---
    ## Start

    :::tip Short
    Set `mcp_servers`.
    :::

    ## Filter
"""


@pytest.fixture
def connect(monkeypatch):
    def client(made, *presets):
        monkeypatch.chdir(made.root)
        return Client(build_server(Library(made.settings), presets))

    return client


async def text_of(client, tool, error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    (block,) = result.content
    assert result.is_error == error, block.text
    return block.text


async def json_of(client, tool, **arguments):
    return json.loads(await text_of(client, tool, **arguments))


def run(made, *arguments):
    command = [sys.executable, "-c", "from godocent.cli import main; main()", "guides", *arguments]
    return subprocess.run(command, cwd=made.root, env=made.env, capture_output=True, text=True)


async def test_search_covers_the_project_and_its_pinned_modules(world, connect):
    async with connect(world(PROJECT)) as client:
        found = await json_of(client, "search_guides", query="snapshot")
        assert (await json_of(client, "search_guides", query="capture"))["results"] == []
    first, second = found["results"]
    assert (first["source"], first["slug"], first["revision"]) == (KV, "docs/snapshots", "v1.2.0")
    assert first["url"] == "https://github.com/acme/kv/blob/v1.2.0/docs/snapshots.md"
    assert (second["source"], second["revision"]) == ("example.com/app", None)
    assert [skipped["source"] for skipped in found["skipped"]] == ["example.com/gone"]


async def test_hit_at_another_version_opens_that_version(world, connect):
    async with connect(world(PROJECT)) as client:
        found = await json_of(client, "search_guides", query="snapshot", source="kv@latest")
        (hit,) = found["results"]
        guide = await json_of(client, "get_guide", source=hit["source"], slug=hit["slug"])
        missing = await text_of(client, "get_guide", True, source=f"{KV}@v1.9.0", slug="README")
    assert (guide["revision"], guide["pinned"]) == ("v1.3.0", False)
    assert "Capture" in guide["content"]
    assert "NOT_FOUND" in missing


async def test_get_and_list(world, connect):
    async with connect(world(PROJECT)) as client:
        readme = await json_of(client, "get_guide", source=KV, slug="readme")
        part = await json_of(
            client, "get_guide", source=KV, slug="docs/snapshots", heading="restoring"
        )
        unknown = await text_of(client, "get_guide", True, source=KV, slug="snapshot")
        pages = await json_of(client, "list_guides", source=f"{KV}/disk", section="docs")
        sources = await json_of(client, "list_guides")
    assert (readme["content"], readme["license"]) == ("# kv\n\n**Small** store.", "MIT")
    assert Path(readme["path"]).read_text().startswith("# kv")
    assert part["content"] == "## Restoring\n\nCall Thaw."
    assert "Closest matches: docs/snapshots" in unknown
    assert pages["pages"] == [{"slug": "docs/snapshots", "title": "Snapshots"}]
    assert (KV, "v1.2.0") in [(each["source"], each["revision"]) for each in sources["sources"]]


async def test_long_guide_comes_in_pages_that_add_up(world, connect):
    made = world(PROJECT)
    text = "\n\n".join(f"## Step {n}\n\n{'Do the next thing. ' * 20}Done." for n in range(30))
    made.write("long.md", text)
    page, parts = 1, []
    async with connect(made) as client:
        while page:
            arguments = {"source": "example.com/app", "slug": "long", "max_chars": 2000}
            raw = await text_of(client, "get_guide", page=page, **arguments)
            assert len(raw) <= 2000
            parts.append(json.loads(raw)["content"])
            page = json.loads(raw).get("nextPage")
    assert len(parts) > 5
    assert "".join(parts) == text


async def test_replaced_module_shows_the_replacement_and_its_edits(world, connect):
    made = world(PROJECT + "    -- ../fork/go.mod --\n    module github.com/acme/kv\n")
    made.write("go.mod", (made.root / "go.mod").read_text() + f"replace {KV} => ../fork\n")
    async with connect(made) as client:
        for text in ("# One", "# Two"):
            made.write("../fork/README.md", text)
            guide = await json_of(client, "get_guide", source=KV, slug="README")
            assert (guide["content"], guide["revision"]) == (text, None)
            assert (guide["replacement"], guide["url"][:5]) == ("../fork", "file:")


def test_module_indexed_ahead_is_not_read_again(world, monkeypatch):
    made = world(PROJECT)
    library = Library(made.settings)
    project = library.project(made.path())
    assert library.guides.index_module(library.locator.module(project, KV, Budget()), Budget()) == 2
    monkeypatch.setattr("godocent.features.guides.indexer.build_segment", None)
    found = Library(made.settings).guides.search(project, "thaw", Budget(), KV)
    assert [hit.heading for hit in found.hits] == ["Restoring"]


async def test_cobra_shell_completion(world, connect, real_modules):
    cache = real_modules("github.com/spf13/cobra@v1.10.2", "github.com/spf13/pflag@v1.0.9")
    made = world(
        "-- go.mod --\nmodule example.com/app\ngo 1.22\nrequire github.com/spf13/cobra v1.10.2\n"
        "require github.com/spf13/pflag v1.0.9 // indirect\n",
        GOMODCACHE=cache[0],
        GOPROXY="off",
    )
    async with connect(made) as client:
        hit = (await json_of(client, "search_guides", query="shell completion"))["results"][0]
        guide = await json_of(client, "get_guide", source="cobra", slug="site/content/completions")
    assert (hit["slug"], hit["revision"]) == ("site/content/completions/_index", "v1.10.2")
    assert guide["content"].startswith("# Generating shell completions")


async def test_preset_tools_exist_only_when_it_is_on(world, connect):
    async def tools(made, *presets):
        async with connect(made, *presets) as client:
            listed = (await client.list_tools()).tools
        return {t.name: t.input_schema["properties"] for t in listed if "_guide" not in t.name}

    off = await tools(world())
    on = await tools(world(SITES, HERMES_DOCS_DIR="$ROOT/hermes", GODOCENT_OFFLINE="1"), "tailwind")
    assert {name: list(on[name]) for name in on.keys() - off.keys()} == {
        "search_tailwind_docs": ["query", "limit"],
        "get_tailwind_doc": ["slug"],
        "list_tailwind_docs": ["limit"],
        "search_hermes_docs": ["query", "limit"],
        "get_hermes_doc": ["slug"],
        "list_hermes_docs": ["section", "limit"],
    }
    assert [on[name]["limit"]["maximum"] for name in sorted(on.keys() - off.keys())[2:]] == [
        500,
        300,
        20,
        20,
    ]


async def test_tailwind_tools(world, connect):
    async with connect(world(SITES, TAILWIND_DOCS_DIR="$ROOT/tw")) as client:
        found = await text_of(client, "search_tailwind_docs", query="m-8")
        page = await text_of(
            client, "get_tailwind_doc", slug="https://tailwindcss.com/docs/margin#examples"
        )
        listed = await text_of(client, "list_tailwind_docs")
        nothing = await text_of(client, "search_tailwind_docs", query="zebra")
        refused = await text_of(client, "search_tailwind_docs", True, query="m-8", limit=21)
        general = await json_of(client, "search_guides", query="margin")
    title, *lines = found.split("\n")
    fields = dict(line.split(": ", 1) for line in lines)
    assert title == "1. margin"
    assert list(fields) == ["slug", "url", "score", "description", "snippet", "classes"]
    assert (fields["slug"], fields["classes"]) == ("`margin`", "`m-<number>`, `m-auto`")
    assert page.startswith(
        "# margin\n\nURL: https://tailwindcss.com/docs/margin\nSlug: margin\n"
        "Description: Space around.\nHeadings: Examples\nClasses: `m-<number>`, `m-auto`\n"
    )
    assert page.endswith(
        "## API\n\n- `m-<number>`: `margin: <number>;`\n- `m-auto`: `margin: auto;`\n\n"
        "## Content\n\n## Examples\n\nUse `m-4` for a margin."
    )
    assert listed == "- margin — `margin` — Space around."
    assert nothing.startswith("No Tailwind CSS documentation results")
    assert "INVALID_INPUT" in refused
    assert general["results"][0]["source"] == "tailwind"


async def test_hermes_tools(world, connect):
    async with connect(world(SITES, HERMES_DOCS_DIR="$ROOT/hermes")) as client:
        found = await text_of(client, "search_hermes_docs", query="mcp_servers")
        page = await text_of(client, "get_hermes_doc", slug="/docs/user-guide/mcp")
        home = await text_of(client, "get_hermes_doc", slug="/docs/")
        unknown = await text_of(client, "get_hermes_doc", True, slug="mcp")
        listed = await text_of(client, "list_hermes_docs", section="user-guide")
        no_section = await text_of(client, "list_hermes_docs", section="nope")
    assert found == (
        "Hermes Agent docs (2 pages, installed commit unknown):\n\n1. MCP\n"
        "slug: `user-guide/mcp`\nsection: user-guide\n"
        "url: https://hermes-agent.nousresearch.com/docs/user-guide/mcp\n"
        "description: Connect servers.\nsnippet: Short Set mcp_servers.\nheadings: Start > Filter"
    )
    assert "## Content\n\n## Start\n\n**[!TIP] Short**\n" in page
    assert "URL: https://hermes-agent.nousresearch.com/docs/\nSlug: index\n" in home
    assert "Closest matches:\n- MCP (slug: `user-guide/mcp`)" in unknown
    assert listed == (
        "Hermes Agent docs: 1 of 2 pages (installed commit unknown).\n\n"
        "- MCP — `user-guide/mcp` — Connect servers."
    )
    assert no_section.endswith("Available sections: docs, user-guide")


async def test_invalid_preset_folder_is_an_error(world, connect):
    async with connect(world(TAILWIND_DOCS_DIR="$ROOT/none", GODOCENT_OFFLINE="1")) as client:
        text = await text_of(client, "list_tailwind_docs", True)
    assert text.startswith("INVALID_INPUT: TAILWIND_DOCS_DIR is")


async def test_command_prints_what_the_tool_returns(world, connect):
    made = world(PROJECT)
    printed = run(made, "search", "--json", "--source", KV, "taking", "snapshots")
    async with connect(made) as client:
        returned = await json_of(client, "search_guides", query="taking snapshots", source=KV)
    assert json.loads(printed.stdout) == returned
    assert "(v1.2.0, pinned)" in run(made, "get", "kv").stdout
    assert run(made, "search", "zebra").returncode == 1
    assert run(made, "list", "--section", "docs").returncode == 2


def test_commands_add_refresh_and_remove_a_repository(world, repository):
    made = world()
    first = repository.commit({"site/a.md": "# Apple"})
    assert first[:12] in run(made, "add", "fruit", repository.url, "--subfolder", "site").stdout
    second = repository.commit({"site/a.md": "# Melon"})
    refreshed = run(made, "refresh", "nothing", "fruit")
    assert (second[:12] in refreshed.stdout, refreshed.returncode) == (True, 1)
    assert run(made, "list", "fruit").stdout.endswith("a  Melon\n")
    assert run(made, "remove", "fruit").returncode == 0
    assert "NOT_FOUND" in run(made, "get", "fruit", "a").stderr
