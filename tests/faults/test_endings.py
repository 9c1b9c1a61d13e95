"""How a command ends when it is interrupted, or cannot read or write a name or its output."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from support.clients import GODOCENT, call, mcp_client, run_cli

WORLD = """
-- go.mod --
module example.com/app
go 1.22
require example.com/kv v1.0.0
-- main.go --
package app
import "example.com/kv"
func Here() { kv.Open() }
-- example.com/kv@v1.0.0/kv.go --
package kv
func Open() {}
"""
PATIENCE = 30


def start(made, *arguments, **streams):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    return subprocess.Popen(
        [*GODOCENT, *arguments],
        cwd=made.root,
        env=made.env,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    )


@pytest.fixture
def silent():
    """A server that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        yield server, f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.mark.parametrize(
    ("command", "stop", "status"),
    [
        ("doc kv.Open", signal.SIGINT, 130),
        ("check", signal.SIGINT, 130),
        ("sync", signal.SIGINT, 130),
        ("guides add book {}/book.git", signal.SIGINT, 130),
        ("guides add book {}/book.git", signal.SIGTERM, -signal.SIGTERM),
    ],
)
def test_one_signal_ends_a_command_and_its_children(world, silent, command, stop, status):
    server, url = silent
    made = world(WORLD, GOPROXY=url, GODOCENT_REQUEST_TIMEOUT="600")
    with start(made, *command.format(url).split()) as process, server.accept()[0] as caller:
        process.send_signal(stop)
        assert process.wait(PATIENCE) == status
        assert b"Traceback" not in process.stderr.read()
        caller.settimeout(PATIENCE)
        while caller.recv(4096):  # It ends when whoever called, git too, is gone.
            pass


@pytest.mark.parametrize("command", ["mcp", "lsp", "mcp --port 0"])
def test_one_ctrl_c_ends_a_server(world, command):
    ping = b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n'
    with start(world(WORLD), *command.split()) as process:
        if "--port" in command:
            assert b"serving MCP" in process.stderr.readline()
        else:
            head = b"Content-Length: %d\r\n\r\n" % len(ping)
            os.write(process.stdin.fileno(), head * (command == "lsp") + ping)
            assert process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("command", ["doc strings.Cut", "doc strings --json", "--help"])
def test_output_that_cannot_be_written_is_one_line(world, command, redirection):
    made = world(WORLD)
    line = ["sh", "-c", f'exec "$@" {redirection}', "sh", *GODOCENT, *command.split()]
    done = subprocess.run(line, cwd=made.root, env=made.env, capture_output=True, text=True)
    assert done.returncode == 3 and done.stderr.count("\n") == 1
    assert done.stderr.startswith("STORAGE_ERROR: cannot write the output")


def test_a_reader_that_leaves_is_no_failure_to_report(world):
    reading, writing = os.pipe()
    os.close(reading)
    with start(world(WORLD), "doc", "strings", stdout=writing) as process:
        os.close(writing)
        assert (process.stderr.read(), process.wait()) == (b"", 141)


async def test_a_server_whose_folder_is_removed_still_answers_for_a_project(world, tmp_path):
    made = world(WORLD)
    project, made.root = made.path(), tmp_path / "doomed"
    made.root.mkdir()
    async with mcp_client(made) as client:
        made.root.rmdir()
        found = await call(client, "get_docs", targets=["kv.Open"], project=project)
    assert found["results"][0]["version"] == "v1.0.0"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("command", ["check", "check --json", "doc Latin --json", "doc Latin"])
def test_a_latin_1_file_name_gives_no_traceback(world, command):
    made = world(WORLD)
    made.write(os.fsdecode(b"caf\xe9.go"), 'package app\n\nvar Latin int = ""\n')
    with start(made, *command.split()) as process:
        output, complaint = process.communicate()
    assert b"Traceback" not in complaint and complaint.count(b"\n") <= 1
    assert b"caf" in output or (
        (process.returncode > 1 and b"_ERROR: " in complaint) or b"INVALID_INPUT" in complaint
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [("big.go", "package app\n" + " " * 2**25), ("go.mod", "module m\nrequire (((\n")],
    ids=["go", "mod"],
)
def test_a_missing_name_comes_with_the_file_that_could_not_be_read(world, name, content):
    made = world(WORLD)
    made.write(name, content)
    complaint = run_cli(made, "doc", "Absent").stderr
    assert complaint.startswith("NOT_FOUND") and name in complaint
