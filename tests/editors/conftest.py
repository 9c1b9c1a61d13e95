"""Real editors from .tools, on a project that pins an old version."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pynvim
import pytest

from support.editors import REPOSITORY, TOOLS, documented, until
from support.neovim import RECORDERS, Neovim
from support.workbench import workbench

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.22

    require example.com/kv v1.2.0
    -- main.go --
    package main

    import "example.com/kv"

    func main() {
    	db := kv.Open("données")
    	_, _ = "ééééééééé", db.Flush()
    }
    -- example.com/kv@v1.2.0/kv.go --
    // Package kv keeps values by key.
    package kv

    // DB is an open store.
    type DB struct{}

    // Open returns the [DB] in a folder.
    func Open(folder string) *DB { return nil }

    // Flush writes pending values to disk.
    func (*DB) Flush() error { return nil }
    -- example.com/kv@v1.2.0/example_test.go --
    package kv_test

    import "example.com/kv"

    func ExampleOpen() {
    	kv.Open("from-the-example").Flush()
    }
    -- example.com/kv@v1.2.0/docs/tuning.md --
    # Tuning

    Flush seldom.
    -- example.com/kv@v1.2.0/README.md --
    # kv

    Read about [tuning](docs/tuning.md), or [the limits](#known-limits).

    ## Known limits

    vim: set shiftwidth=7:
    -- example.com/kv@v1.3.0/kv.go --
    package kv

    type DB struct{}

    // Open is different now.
    func Open(folder string, create bool) *DB { return nil }
"""


@pytest.fixture(scope="session")
def tool():
    """Return the path of a program that tests/editors/install provides."""

    def find(name):
        on_path = name == "chromium" and shutil.which(name)
        if path := shutil.which(name, path=TOOLS) or on_path:
            return path
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        return missing(f"{name} is missing: run tests/editors/install")

    return find


@pytest.fixture
def project(world):
    """The editor finds `godocent` on PATH, and has a home of its own."""
    made = world(PROJECT)
    (home := made.base / "home").mkdir()
    env = {name: value for name, value in made.env.items() if not name.startswith("XDG_")}
    go = Path(shutil.which("go")).resolve().parent
    path = os.pathsep.join(map(str, [Path(sys.executable).parent, TOOLS, go, os.defpath]))
    made.env = env | {"HOME": str(home), "PATH": path}
    return made


@pytest.fixture(scope="session")
def vsix(tool):
    folder = REPOSITORY / "editors" / "vscode"
    env = os.environ | {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
    command = [tool("npm"), "run", "--no-update-notifier", "package"]
    subprocess.run(command, cwd=folder, env=env, check=True)
    return folder / "godocent.vsix"


@pytest.fixture
def vscode(project, tool, vsix):
    tool("code-server")
    return partial(workbench, project, tool("chromium"), extensions=[vsix], file="main.go")


@pytest.fixture
def neovim(project, tool):
    """Start Neovim with the manual's two lines as its configuration."""
    home = Path(project.env["HOME"])
    (home / "godocent").symlink_to(REPOSITORY)

    def start(options="{}", **env):
        config = home / "init.lua"
        config.write_text(RECORDERS + documented("lua").replace("setup({})", f"setup({options})"))
        # The path of a socket must be short.
        socket = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "nvim"
        command = [tool("nvim"), "--clean", "--headless", "-n", "-u", config, "--listen", socket]
        process = subprocess.Popen(
            command, cwd=project.root, env=project.env | env, stdin=subprocess.DEVNULL
        )
        stack.enter_context(process)
        stack.callback(process.terminate)
        until(socket.exists)
        remote = stack.enter_context(pynvim.attach("socket", path=str(socket)))
        until(lambda: remote.vvars["vim_did_enter"])
        return Neovim(remote)

    with ExitStack() as stack:
        yield start
