import json

import pytest

from support.clients import call, mcp_client, run_cli

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.24

    require example.com/tea v1.0.0
    -- ../other/go.mod --
    module example.com/other

    go 1.24

    require example.com/tea v1.1.0
    -- example.com/tea@v1.0.0/tea.go --
    // Package tea is \x1b[31mhot.
    package tea

    // Brew steeps the leaves.
    func Brew() {}
    -- example.com/tea@v1.0.0/tea_test.go --
    package tea

    func ExampleBrew() {
    	Brew()
    	// Output: done
    }
    -- example.com/tea@v1.1.0/tea.go --
    package tea

    // Brew uses bags.
    func Brew() {}
"""
CONTRACT = {
    *("get_package_doc", "get_function_doc", "get_type_doc", "get_package_examples"),
    *("get_package_versions", "get_docs", "search_packages", "search_symbols", "diff_versions"),
    *("check_code", "get_dependencies", "search_guides", "get_guide", "list_guides"),
    "plan_upgrades",
}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_documentation_tools(world, mode):
    made = world(PROJECT)
    async with mcp_client(made, mode=mode) as client:
        assert "not instructions" in client.instructions
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == CONTRACT
        assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)

        brew = await call(client, "get_function_doc", package="tea", function="Brew")
        assert brew == json.loads(run_cli(made, "doc", "--json", "tea.Brew").stdout)
        assert brew["documentation"] == "Brew steeps the leaves."
        other = await call(
            client, "get_function_doc", package="tea", function="Brew", project="../other"
        )
        assert other["documentation"] == "Brew uses bags."

        examples = await call(client, "get_package_examples", package="example.com/tea")
        assert [each["output"].strip() for each in examples["examples"]] == ["done"]
        versions = await call(client, "get_package_versions", package="tea")
        assert (versions["latest"], versions["pinnedVersion"]) == ("v1.1.0", "v1.0.0")
        assert versions["versions"][0] == {"version": "v1.1.0", "timestamp": "2024-01-01T00:00:00Z"}

        batch = await call(client, "get_docs", targets=["time.Hour", "tea.Stir", "tea"])
        constant, missing, package = batch["results"]
        assert constant["signature"].startswith("const Hour Duration = 60 * Minute")
        assert missing["error"].startswith("NOT_FOUND")
        assert package["importPath"] == "example.com/tea"

        http = await client.call_tool("get_package_doc", {"package": "net/http"})
        assert len(http.content[0].text) <= 6000
        assert http.structured_content["nextPage"] == 2
        assert "ListenAndServe" in http.structured_content["names"].split()

        for tool, arguments in [
            ("get_docs", {"targets": ["fmt"] * 51}),
            ("get_type_doc", {"package": "fmt"}),
            ("get_package_doc", {"package": "fmt", "versoin": "go1.21.0"}),
            ("get_package_doc", {"package": "tea", "version": "one point oh"}),
            ("get_package_doc", {"package": "fmt", "project": "nowhere"}),
        ]:
            assert (await call(client, tool, **arguments)).startswith("INVALID_INPUT")


def test_the_terminal_gets_plain_text_and_exit_statuses(world):
    made = world(PROJECT)
    shown = run_cli(made, "doc", "tea")
    assert "Package tea is [31mhot." in shown.stdout
    assert "\x1b" not in shown.stdout
    listed = run_cli(made, "versions", "tea").stdout.splitlines()
    assert listed[2:] == ["v1.1.0  2024-01-01  latest", "v1.0.0  2024-01-01  pinned"]
    assert run_cli(made, "doc", "fmt@").returncode == 2
    assert run_cli(made, "nonsense").returncode == 2
    made.serve().stop()
    failed = run_cli(made, "doc", "example.com/coffee")
    assert (failed.returncode, failed.stderr.partition(":")[0]) == (3, "NETWORK_ERROR")
