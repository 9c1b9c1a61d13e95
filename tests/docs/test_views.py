"""The next question about a symbol, through the tool, the terminal and the editor."""

import asyncio
import json

import pytest
from lsprotocol import types

from support.clients import call, lsp_client, mcp_client, run_cli
from support.probe import Probe

KV = "example.com/kv"
WORLD = """
    -- go.mod --
    module example.com/app

    go 1.24

    require (
    	example.com/kv v1.0.0
    	example.com/disk v1.0.0 // indirect
    )
    -- main.go --
    package app

    import "example.com/kv"

    type Own struct{}

    func (Own) Put(string) error { return nil }

    var store kv.Store = kv.Open(kv.Options{})

    func run() { kv.OnlyTheProjectCalls() }
    -- example.com/kv@v1.0.0/go.mod --
    module example.com/kv
    go 1.24
    -- example.com/kv@v1.0.0/kv.go --
    package kv

    // Store keeps values.
    type Store interface{ Put(key string) error }

    // Options tune a store.
    type Options struct {
    	Size int
    	Retry struct{ Backoff struct{ Max int } }
    }

    type Memory struct{}

    func (*Memory) Put(string) error { return nil }

    type Typed[T any] struct{}

    func (Typed[T]) Put(T) error { return nil }

    type Namesake struct{}

    func (Namesake) Put(int) error { return nil }

    // Open opens a store.
    func Open(o Options) Store { return helper(o) }

    // helper does the work.
    func helper(Options) Store {
    	return &Memory{}
    }

    var Default Store

    func Copy(to, from Store) {}

    func OnlyTheProjectCalls() {}

    func OnlyDiskCalls() {}
    -- example.com/kv@v1.0.0/kv_test.go --
    package kv

    func check() { Copy(nil, Default) }
    -- example.com/kv@v1.0.0/example_test.go --
    package kv_test

    import "example.com/kv"

    func ExampleOpen() { kv.Open(kv.Options{Size: 99}) }
    -- example.com/disk@v1.0.0/go.mod --
    module example.com/disk
    require example.com/kv v1.0.0
    -- example.com/disk@v1.0.0/disk.go --
    package disk

    import "example.com/kv"

    type File struct{ kv.Store }

    func New() kv.Store { kv.OnlyDiskCalls(); return nil }
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    from support.world import World

    w = World(tmp_path_factory.mktemp("views"), WORLD)
    w.download()
    return w


def view(w, target, name):
    done = run_cli(w, "doc", target, "--view", name, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_relations_go_by_type_and_come_nearest_first(made):
    found = view(made, "kv.Store", "relations")
    assert [each for each in found["implementations"] if "example.com" in each["symbol"]] == [
        {"symbol": "example.com/app.Own"},
        {"symbol": f"{KV}.Memory", "pointer": True},
        {"symbol": f"{KV}.Typed", "generic": True},
        {"symbol": "example.com/disk.File"},
    ]
    producers = [each["symbol"].rpartition("/")[2] for each in found["producers"]]
    assert producers == ["app.store", "kv.Open", "kv.Default", "disk.New"]
    assert [each["symbol"] for each in found["consumers"]] == [f"{KV}.Copy"]
    assert "partial" not in found
    implemented = view(made, "kv.Memory", "relations")["implements"]
    assert implemented[0] == {"symbol": f"{KV}.Store", "pointer": True}


def test_relations_say_when_a_module_could_not_be_read(world):
    w = world(WORLD)
    w.proxy_file("example.com/disk", "v1.0.0.zip").unlink()
    found = view(w, "kv.Store", "relations")
    assert found["partial"] and "example.com/disk could not be read" in found["notes"][0]


def test_source_signatures_and_brief(made):
    source = "// helper does the work.\nfunc helper(Options) Store {\n\treturn &Memory{}\n}"
    assert view(made, "kv.helper", "source")["source"] == source
    assert "return helper(o)" in run_cli(made, "doc", "--src", "kv.Open").stdout
    assert view(made, "kv.Memory", "signatures")["signatures"] == [
        "type Memory struct",
        "func (*Memory) Put(string) error",
    ]
    brief = run_cli(made, "doc", "kv.Open", "--view", "brief").stdout
    assert "type Options struct" in brief and "1 example" in brief and "99" not in brief
    assert Probe(made).doc("kv.Options.Retry.Backoff.Max")["signature"] == "field Max int"


@pytest.mark.parametrize(
    ("name", "origin"),
    [
        ("Copy", "kv_test.go:3"),
        ("OnlyTheProjectCalls", "example.com/app/main.go:11"),
        ("OnlyDiskCalls", "example.com/disk@v1.0.0/disk.go:7"),
    ],
)
def test_usages_come_from_tests_the_project_and_other_dependencies(made, name, origin):
    (usage,) = Probe(made).doc(f"kv.{name}")["usages"]
    assert usage["origin"] == origin and f"{name}(" in usage["code"]


def test_history_is_bisected_and_names_the_first_version_with_a_name(world):
    w = world(f"-- go.mod --\nmodule example.com/app\nrequire {KV} v1.80.0\n")
    for minor in range(100):
        body = "func Old() {}\n" + "func Added() {}\n" * (minor >= 37)
        body += (
            "// Deprecated: no.\n" * (minor >= 60) + f"func Moved({'int' * (minor >= 20)}) {{}}\n"
        )
        body += "func Later() {}\n" * (minor >= 83) + "func Gone() {}\n" * (minor < 50)
        w.publish(KV, f"v1.{minor}.0", {"kv.go": f"package kv\n{body}"})
    w.write("go.sum", "".join(w.sums))
    proxy = w.serve()

    def events(name):
        return [(each["version"], each["kind"]) for each in view(w, name, "history")["history"]]

    assert view(w, "kv.Added", "history")["since"] == "v1.37.0"
    assert sum(path.endswith(".zip") for path in proxy.requests) <= 10
    assert events("kv.Moved") == [
        ("v1.0.0", "added"),
        ("v1.20.0", "changed"),
        ("v1.60.0", "deprecated"),
    ]
    assert events("kv.Gone") == [("v1.0.0", "added"), ("v1.50.0", "removed")]
    assert events("kv.Later") == [("v1.83.0", "added")]
    assert "exists in v1.83.0" in run_cli(w, "doc", "kv.Later").stderr
    w.write("main.go", f'package app\nimport "{KV}"\nvar _ = kv.Added\n')
    assert "since v1.37.0" in Probe(w).hover("kv.Add$0ed")


def test_a_huge_package_opens_with_its_way_in(world):
    w = world(f"-- go.mod --\nmodule example.com/app\nrequire {KV} v1.0.0\n")
    source = "package kv\ntype Zebra struct{}\nfunc NewClient() *Zebra\nfunc Yell() {}\n"
    source += "".join(
        f"type BetaThing{n} struct{{}}\nfunc NewBetaThing{n}() int\n" for n in range(300)
    )
    w.publish(KV, "v1.0.0", {"kv.go": source, "README.md": "Call `kv.Yell()`.\n"})
    w.write("go.sum", "".join(w.sums))
    page = json.loads(run_cli(w, "doc", "kv", "--json", "--page", "1").stdout)
    assert [each["name"] for each in page["symbols"][:2]] == ["NewClient", "Zebra"]
    assert "Yell" in page["names"] and "Beta…(300)" in page["names"]
    assert run_cli(w, "doc", "kv").stdout.count("\n") < 30


async def test_the_tool_takes_a_view_and_lists_them_for_an_unknown_one(made):
    async with mcp_client(made) as client:
        found = await call(client, "get_docs", targets=["kv.Open", "kv"], view="source")
        assert "helper(o)" in found["results"][0]["source"]
        assert found["results"][1]["error"].startswith("INVALID_INPUT")
        refusal = await call(client, "get_docs", targets=["kv"], view="long")
        assert refusal.startswith("INVALID_INPUT") and "relations, history" in refusal


async def test_a_lean_server_lists_little_and_answers_in_brief_text(made):
    async with mcp_client(made, "--lean") as client:
        tools = (await client.list_tools()).tools
        listed = [each.model_dump(by_alias=True, exclude_none=True) for each in tools]
        assert len(tools) == 8 and len(json.dumps(listed)) <= 7000
        text = await call(client, "get_docs", targets=["kv.Open", "kv.Copy", "kv.Opn"])
        assert text.count(f"{KV}@v1.0.0 (pinned)") == 1 and "kv.Opn: NOT_FOUND" in text
        assert "func Open(o Options) Store\n" in text and "99" not in text
        cut = await call(client, "get_docs", targets=["net/http.Client", "kv.Copy"], max_chars=900)
        assert len(cut) > 700 and cut.endswith("Left: net/http.Client, kv.Copy.]")
        assert "Open" in await call(client, "get_function_doc", package="kv", function="Open")


async def test_the_editor_leads_to_implementations_and_types_and_names_them(made):
    async with lsp_client(made) as editor:
        client, at = editor.client, editor.at("main.go", "kv.St$0ore")
        places = await client.text_document_implementation_async(types.ImplementationParams(**at))
        assert (places[0].uri, places[0].range.start.line) == (editor.uri("main.go"), 4)
        params = types.TypeDefinitionParams(**editor.at("main.go", "var st$0ore"))
        place = await client.text_document_type_definition_async(params)
        assert place.uri.endswith("kv.go") and place.range.start.line == 3
        page = (await editor.command("godocent.page", target="kv.Store"))["markdown"]
        assert "## Implemented by\n\n- [app.Own]" in page and "godocent:/source/" in page
        whole = await editor.command("godocent.page", target="godocent:/relations/kv.Store")
        assert "disk.New" in whole["markdown"]
        for mode in ("full", "companion"):
            editor.set_mode(mode)
            for _ in range(100):
                if "Implemented by" in (text := await editor.hover("main.go", "kv.St$0ore")):
                    break
                await asyncio.sleep(0.1)
            assert "`app.Own`, `*kv.Memory`" in text
