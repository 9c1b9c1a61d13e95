"""What the scorers share: the oracle program, an offline environment, and the clients."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "benchmarks"))

import wire  # noqa: E402

SHOWN = 25


class ToolError(Exception):
    pass


class Agent(wire.Agent):
    def whole(self, tool, **arguments):
        """Return a tool's unpaged result."""
        call = {"name": tool, "arguments": arguments | {"max_chars": 0}}
        result = self.request("tools/call", call)
        if result is None:
            raise ToolError(f"the server refused the call of {tool}")
        if result.get("isError"):
            raise ToolError(" ".join(result["content"][0]["text"].split())[:200])
        return result["structuredContent"]


class Editor(wire.Editor):
    def __init__(self, command, folder, env):
        super().__init__(shlex.split(command) if command else [wire.GODOCENT, "lsp"], folder, env)

    def ask(self, feature, path, position):
        params = {"textDocument": {"uri": path.as_uri()}, "position": position}
        return self.request(f"textDocument/{feature}", params)

    def close(self, path):
        self.send(method="textDocument/didClose", params={"textDocument": {"uri": path.as_uri()}})


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="godocent-score-") as folder:
        yield Path(folder).resolve()


def ask_oracle(mode, patterns, scratch, cwd=None, env=None):
    """Return the rows that the program prints."""
    program = scratch / "oracle.exe"  # Windows needs the suffix, and no other system minds it.
    if not program.exists():
        build = ["go", "build", "-buildvcs=false", "-o", program, "."]
        plain = os.environ | {"GOWORK": "off", "GOFLAGS": ""}
        subprocess.run(build, cwd=HERE / "program", env=plain, check=True)
    output = subprocess.check_output(
        [program, mode, *patterns], cwd=cwd, env=os.environ | (env or {})
    )
    return [json.loads(line) for line in output.splitlines()]


def server_env(scratch):
    """Give the server an empty cache and no network."""
    own = {"CGO_ENABLED": "0", "GODOCENT_CACHE_DIR": str(scratch / "cache")}
    return os.environ | wire.SERVICES_OFF | own


def share(part, total):
    return 100 * part / total if total else 100.0
