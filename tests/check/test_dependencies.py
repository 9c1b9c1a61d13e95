"""The module graph, and what is known or not known about each module."""

import msgspec
import pytest

from godocent.base.errors import NotFound
from godocent.render import deps
from godocent.render.terminal import Screen

GRAPH = """
    -- go.mod --
    module example.com/app

    go 1.21

    require (
    	example.com/web v1.0.0
    	example.com/old v1.0.0
    	example.com/local v0.0.0
    	example.com/text v1.1.0 // indirect
    )

    replace example.com/local => "./a\\"]<b>"
    -- a"]<b>/go.mod --
    module example.com/local
    -- main.go --
    package main
    import _ "example.com/web/router"
    -- lib/lib_test.go --
    package lib
    import _ "example.com/web/router"
    -- other/other.go --
    package other // Nothing here imports example.com/web.
    -- example.com/web@v1.0.0/go.mod --
    module example.com/web
    go 1.21
    require example.com/text v1.0.0
    -- example.com/web@v1.1.0/go.mod --
    module example.com/web
    retract v1.0.0 // Loses data.
    -- example.com/web/v2@v2.0.0/go.mod --
    module example.com/web/v2
    -- example.com/old@v1.0.0/go.mod --
    // Deprecated: Use example.com/new.
    module example.com/old
    -- example.com/text@v1.0.0/go.mod --
    module example.com/text
    -- example.com/text@v1.1.0/go.mod --
    module example.com/text
"""


def as_json(found):
    result = msgspec.json.decode(msgspec.json.encode(deps.dependencies_result(found)))
    return result, {each.pop("path").rpartition("/")[2]: each for each in result["modules"]}


def shown(show, found):
    screen = Screen()
    show(screen, found)
    return str(screen)


def test_modules_come_with_updates_retractions_deprecations_and_vulnerabilities(
    world, reviewed, vulns
):
    vulns.add("GO-1", "example.com/text", fixed="1.2.0")
    found = reviewed(world(GRAPH, GODOCENT_VULNDB_URL=vulns.url)).dependencies()
    result, modules = as_json(found)
    assert modules["web"] == {
        "version": "v1.0.0",
        "latest": "v1.1.0",
        "direct": True,
        "vulnerabilities": [],
        "retracted": "Loses data.",
        "newerMajor": "example.com/web/v2",
    }
    assert modules["old"]["deprecated"] == "Use example.com/new."
    assert modules["text"]["vulnerabilities"][0]["fixed"] == "v1.2.0"
    assert modules["local"]["vulnerabilities"] == "not checked"
    edge = {"from": "example.com/web", "to": "example.com/text", "version": "v1.0.0"}
    assert edge in result["edges"]
    table = shown(deps.show_table, found)
    assert "example.com/text   v1.1.0  v1.1.0   indirect  vulnerable" in table
    assert "GO-1: A flaw in example.com/text (fixed in v1.2.0)" in table
    assert "\n    └── example.com/text v1.1.0" in shown(deps.show_tree, found)


def test_what_is_unreachable_is_never_called_none_or_up_to_date(world, reviewed):
    made = world(GRAPH)
    reviewed(made).dependencies()
    made.env["GODOCENT_OFFLINE"] = "1"
    made.env["GOPROXY"] = "off"
    found = reviewed(made).dependencies()
    result, modules = as_json(found)
    assert (modules["web"]["latest"], modules["text"]["latest"]) == ("v1.1.0", None)
    assert all(each["versionsNotChecked"] for each in modules.values())
    assert {each["vulnerabilities"] for each in modules.values()} == {"not checked"}
    assert result["vulnerabilities"].startswith("not checked")
    assert "Vulnerabilities: not checked" in shown(deps.show_table, found)


@pytest.mark.parametrize("name", ["example.com/text", "example.com/text/width", "text"])
def test_the_chain_passes_over_an_indirect_line_of_go_mod(world, reviewed, name):
    result, modules = as_json(reviewed(world(GRAPH)).dependencies(name))
    assert result["why"]["chain"] == ["example.com/app", "example.com/web", "example.com/text"]
    assert (result["why"]["importedBy"], list(modules)) == ([], ["web", "text"])


def test_the_packages_that_import_a_module_are_named(world, reviewed):
    need = reviewed(world(GRAPH)).dependencies("web").need
    assert need.imported_by == ("example.com/app", "example.com/app/lib (test)")


def test_a_module_or_a_project_that_is_not_there_is_not_found(world, reviewed):
    with pytest.raises(NotFound, match=r"Did you mean example\.com/web"):
        reviewed(world(GRAPH)).dependencies("example.com/wbe")
    with pytest.raises(NotFound, match=r"no go\.mod"):
        reviewed(world()).dependencies()


def test_diagram_labels_stay_text(world, reviewed):
    found = reviewed(world(GRAPH)).dependencies()
    mermaid, dot = deps.mermaid(found), deps.dot(found)
    assert '"example.com/local<br>v0.0.0<br>#61;#62; ./a#34;#93;#60;b#62;"]' in mermaid
    assert mermaid.count("-->") == dot.count('" -> "') == 5
    assert r'[label="example.com/local\nv0.0.0\n=> ./a\"]<b>"];' in dot


def test_the_modules_are_those_of_the_go_command(world, reviewed):
    made = world(GRAPH)
    listed = made.go("list", "-m", "-f", "{{.Path}} {{.Version}}", "all").splitlines()[1:]
    modules = reviewed(made).dependencies().modules
    assert [f"{each.module.path} {each.module.version}" for each in modules] == listed


def test_a_proxy_that_hangs_is_not_waited_for_once_for_each_module(world, reviewed):
    names = [f"example.com/m{number}" for number in range(40)]
    text = "-- go.mod --\nmodule example.com/app\ngo 1.21\n"
    text += "".join(f"require {name} v1.0.0\n" for name in names)
    text += "".join(f"-- {name}@v1.0.0/go.mod --\nmodule {name}\n" for name in names)
    made, asked = world(text, GODOCENT_REQUEST_TIMEOUT="0.6"), set()

    def hook(exchange):
        if exchange.path.endswith("/list"):
            asked.add(exchange.path)
            exchange.hang()

    made.serve(hook)
    modules = reviewed(made).dependencies().modules
    assert [(each.latest, bool(each.unchecked)) for each in modules] == [(None, True)] * 40
    assert 0 < len(asked) < 20
