"""Bare LSP and MCP clients, light enough not to show in a measurement."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import namedtuple
from pathlib import Path

SERVICES_OFF = {"GOPROXY": "off", "GOSUMDB": "off", "GOTOOLCHAIN": "local", "GOFLAGS": ""} | {
    f"GODOCENT_{name}": "off" for name in ("PKGSITE_URL", "INDEX_URL", "VULNDB_URL", "DIRECT")
}
GODOCENT = str(Path(sys.executable).with_name("godocent"))


Spent = namedtuple("Spent", "cpu memory status output")


def offline(caches, **more):
    """Return an environment with every cache in one folder, and no network."""
    folders = {name: str(caches / name) for name in ("GODOCENT_CACHE_DIR", "GOPLSCACHE", "GOCACHE")}
    return os.environ | SERVICES_OFF | folders | {"XDG_CONFIG_HOME": str(caches / "config")} | more


def timed(work):
    """Return the milliseconds that `work` takes, and its result."""
    start = time.perf_counter()
    result = work()
    return 1000 * (time.perf_counter() - start), result


def spent(command, folder, env):
    """Run a command. Return its and its children's CPU seconds, peak MiB, status and output."""
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        seconds = usage.ru_utime + usage.ru_stime
        return Spent(seconds, usage.ru_maxrss / 1024, process.returncode, output.read())


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def ticks(process):
    """Return the CPU time of a process and all below it: gopls idles while `go list` works."""
    folder = Path(f"/proc/{process}")
    try:
        own = sum(map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:15]))
        children = " ".join(each.read_text() for each in folder.glob("task/*/children"))
    except OSError:
        return 0
    return own + sum(map(ticks, children.split()))


class Peer:
    def __init__(self, command, folder, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, cwd=folder, env=env, **pipes)
        self.answers = {}
        self._last = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def memory(self, field="VmHWM"):
        """Return the peak resident size in MiB, or with "VmRSS" the present one."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024

    def settle(self):
        """Wait for the work that goes on after an answer to end."""
        used = -9
        while (now := ticks(self.process.pid)) > used + 2:
            used = now
            time.sleep(1)

    def send(self, **message):
        self.process.stdin.write(self.frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))
        self.process.stdin.flush()

    def begin(self, method, params):
        self._last += 1
        self.send(id=self._last, method=method, params=params)
        return self._last

    def request(self, method, params):
        wanted = self.begin(method, params)
        while wanted not in self.answers:
            message = json.loads(self.read())
            if "method" not in message:
                self.answers[message["id"]] = message.get("result")
            elif "id" in message:
                self.send(id=message["id"], result=None)
        return self.answers.pop(wanted)


class Editor(Peer):
    def __init__(self, command, folder, env, capabilities=None):
        super().__init__(command, folder, env)
        self.texts = {}
        self._version = 0
        formats = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
        root = Path(folder).as_uri()
        folders = [{"uri": root, "name": "project"}]
        start = {"processId": None, "rootUri": root, "workspaceFolders": folders}
        self.request("initialize", start | {"capabilities": capabilities or formats})
        self.send(method="initialized", params={})

    def open(self, path):
        self.texts[path] = path.read_text()
        item = {"uri": path.as_uri(), "languageId": "go", "version": 0, "text": self.texts[path]}
        self.send(method="textDocument/didOpen", params={"textDocument": item})

    def insert_line(self, path, line, text):
        lines = self.texts[path].split("\n")
        self.texts[path] = "\n".join([*lines[:line], text, *lines[line:]])
        self._version += 1
        place = {"line": line, "character": 0}
        change = {"range": {"start": place, "end": place}, "text": text + "\n"}
        document = {"uri": path.as_uri(), "version": self._version}
        params = {"textDocument": document, "contentChanges": [change]}
        self.send(method="textDocument/didChange", params=params)

    def at(self, path, snippet):
        """Return the parameters for the position of the $0 in a snippet."""
        before, _, after = snippet.partition("$0")
        text = self.texts[path]
        offset = text.index(before + after) + len(before)
        position = {"line": text.count("\n", 0, offset)}
        position["character"] = offset - text.rfind("\n", 0, offset) - 1
        return {"textDocument": {"uri": path.as_uri()}, "position": position}

    def hover(self, at, phrase):
        """Ask until the hover has the phrase: only a right answer counts."""
        for _ in range(200):
            found = self.request("textDocument/hover", at)
            if found and phrase in found["contents"]["value"]:
                return
        raise SystemExit(f"no hover with {phrase!r}: {found}")

    def frame(self, body):
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def read(self):
        headers = b"".join(iter(lambda: self.process.stdout.readline().strip(), b""))
        return self.process.stdout.read(int(re.search(rb"Length: (\d+)", headers)[1]))


class Agent(Peer):
    def __init__(self, folder, env, *options):
        super().__init__([GODOCENT, "mcp", *options], folder, env)
        client = {"name": "benchmark", "version": "1"}
        start = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        self.request("initialize", start)
        self.send(method="notifications/initialized")

    def call(self, tool, **arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise SystemExit(f"{tool} {arguments}: {result['content'][0]['text']}")
        return result.get("structuredContent") or result["content"][0]["text"]

    def frame(self, body):
        return body + b"\n"

    def read(self):
        return self.process.stdout.readline()
