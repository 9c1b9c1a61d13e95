"""The main job on real modules: every way in gives the docs of the pinned version."""

import json
import re

import pytest

from support.clients import call, lsp_client, mcp_client, run_cli

PINNED = (
    "github.com/spf13/cobra@v1.8.0",
    "github.com/spf13/pflag@v1.0.5",
    "github.com/google/uuid@v1.3.0",
)
NEWER = (
    "github.com/spf13/cobra@v1.10.2",
    "github.com/spf13/pflag@v1.0.8",
    "github.com/google/uuid@v1.6.0",
)
PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.22

    require (
    	github.com/google/uuid v1.3.0
    	github.com/spf13/cobra v1.8.0
    )

    require github.com/spf13/pflag v1.0.5 // indirect
    -- main.go --
    package main

    import (
    	"github.com/google/uuid"
    	"github.com/spf13/cobra"
    )

    func main() {
    	cmd := &cobra.Command{Use: "app"}
    	cmd.Flags().StringP("name", "n", uuid.NewString(), "")
    	uuid.NewV7()
    }
"""


@pytest.fixture(params=["module cache", "loopback proxy"])
def project(request, world, real_modules):
    modules = real_modules(*PINNED, *NEWER)
    made = world(PROJECT)
    if request.param == "module cache":
        made.env |= {"GOMODCACHE": str(modules.folder), "GOPROXY": "off"}
    else:
        made.serve(folder=modules.download)
    return made


async def test_the_editor_gets_the_pinned_docs(project):
    async with lsp_client(project) as editor:
        command = await editor.hover("main.go", "cobra.Com$0mand")
        assert command.startswith("```go\ntype Command struct")
        assert "Command is just that" in command
        assert "`github.com/spf13/cobra@v1.8.0`" in command
        assert command.endswith("(https://pkg.go.dev/github.com/spf13/cobra@v1.8.0#Command)")
        assert len(command) < 5000
        flag = await editor.hover("main.go", "Str$0ingP")
        assert "func (f *FlagSet) StringP(" in flag
        assert "github.com/spf13/pflag@v1.0.5" in flag
        assert await editor.hover("main.go", "uuid.New$0V7") == ""


async def test_the_agent_gets_the_pinned_docs(project):
    async with mcp_client(project) as client:
        found = await call(client, "get_function_doc", package="uuid", function="NewString")
        assert (found["version"], found["pinned"]) == ("v1.3.0", True)
        command = await call(client, "get_type_doc", package="cobra", type="Command")
        assert (command["version"], command["nextPage"]) == ("v1.8.0", 2)
        assert "Execute" in command["methodNames"].split()
        missing = await call(client, "get_function_doc", package="uuid", function="NewV7")
        assert missing.startswith("NOT_FOUND: NewV7 is not in github.com/google/uuid@v1.3.0")


def test_the_terminal_gets_the_pinned_docs(project):
    assert "cobra@v1.8.0 (pinned)" in run_cli(project, "doc", "cobra.Command.Flags").stdout
    newer = json.loads(run_cli(project, "doc", "--json", "uuid.NewV7@v1.6.0").stdout)
    assert (newer["version"], newer["pinned"]) == ("v1.6.0", False)
    missing = run_cli(project, "doc", "uuid.NewV7")
    assert (missing.returncode, missing.stdout) == (1, "")
    assert missing.stderr.startswith("NOT_FOUND")
    # The first is v1.5.0, which the proxy has only if something else has downloaded it.
    assert re.search(r"It exists in v1\.[56]\.0", missing.stderr)
