"""Measure what `check`, `diff` and `plan` cost, beside the go command that finds the same.

    python tests/benchmarks/verdict_cost.py [check] [diff] [plan]

Modules are downloaded first. Each measured run has an empty cache, and go an empty GOCACHE.
"""

import itertools
import json
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from peers import SMALL, SMALL_MODULES, project
from published import checkout, filling_proxy
from wire import GODOCENT, Agent, offline, spent, timed

from support.gotool import real_modules, run_go

BLACKBOX, GUM = (
    "github.com/prometheus/blackbox_exporter@v0.23.0",
    "github.com/charmbracelet/gum@v0.13.0",
)
UPGRADE = "github.com/prometheus/client_golang@v1.20.4"
AWS = "github.com/aws/aws-sdk-go"
AWS_USER = f'package main\n\nimport "{AWS}/service/s3"\n\nvar _ = s3.New\n\nfunc main() {{}}\n'


class Bench:
    def __init__(self, scratch):
        self._scratch, self._numbers, self._proxy = scratch, itertools.count(), filling_proxy()

    def cold(self):
        caches = self._scratch / str(next(self._numbers))
        return offline(caches, GOPROXY=self._proxy.url, GODOCENT_REQUEST_TIMEOUT="300")

    def ours(self, root, *arguments):
        spent([GODOCENT, *arguments], root, self.cold())  # Downloads what the second run reads.
        return spent([GODOCENT, *arguments], root, self.cold())

    def theirs(self, root, *commands):
        """Downloads come first, in a copy: go and the proxy would wait for each other's locks."""
        copy = shutil.copytree(root, self._scratch / str(next(self._numbers)))
        for command in (*commands[:-1], ["list", "-mod=mod", "-e", "-deps", "-test", "./..."]):
            run_go(*command, cwd=copy, check=False)
        env = self.cold() | {"GOFLAGS": "-mod=mod -buildvcs=false", "GOPROXY": real_modules().url}
        return sum(spent(["go", *command], root, env).cpu for command in commands)

    def check(self):
        root = project("small", SMALL_MODULES, SMALL)
        body = SMALL[SMALL.index("func main") :]
        text = SMALL + "".join("\n" + body.replace("main", f"more{n}") for n in range(7))
        with Agent(root, self.cold()) as agent:
            edits = (f"{text}// {n}\n" for n in range(21))
            times = [timed(lambda t=t: agent.call("check_code", code=t))[0] for t in edits]
        print(f"check_code, {text.count(chr(10))} lines, warm: {median(times[1:]):.0f} ms")
        root = checkout(BLACKBOX, self._scratch)
        report(
            "check ./...", self.ours(root, "check", "./..."), self.theirs(root, ["vet", "./..."])
        )

    def diff(self):
        root = checkout(BLACKBOX, self._scratch)
        ours = self.ours(root, "diff", UPGRADE)
        report(f"diff {UPGRADE}", ours, self.theirs(root, ["get", UPGRADE], ["build", "./..."]))
        real_modules(f"{AWS}@v1.55.7")
        root = project("aws-patch", [f"{AWS}@v1.55.5"], AWS_USER)
        report(f"diff {AWS}@v1.55.7", self.ours(root, "diff", f"{AWS}@v1.55.7"))

    def plan(self):
        root = checkout(GUM, self._scratch)
        ours = self.ours(root, "plan", "--json")
        get = json.loads(ours.output)["get"]
        report("plan for gum", ours, self.theirs(root, ["get", *get], ["build", "./..."]))


def report(what, ours, theirs=None):
    assert ours.status in (0, 1), ours.output
    beside = f"; go {theirs:.1f} s; ratio {ours.cpu / theirs:.3f}" if theirs else ""
    print(f"{what}: {ours.cpu:.1f} s of CPU, {ours.memory:.0f} MiB{beside}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for part in sys.argv[1:] or ("check", "diff", "plan"):
            getattr(bench, part)()
