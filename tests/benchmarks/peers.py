"""Run godocent and gopls in turn on the same work, and print medians and ratios.

    python tests/benchmarks/peers.py [--runs N] [--alone] [PART ...]

The go command first fetches gopls and the modules; after that nothing uses the network.
Memory is read from /proc, so this needs Linux.
"""

import argparse
import compileall
import functools
import http.server
import itertools
import json
import os
import random
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from statistics import median

from wire import GODOCENT, Agent, Editor, offline, p95, timed

TOOLS = Path(__file__).resolve().parents[2] / ".tools" / "benchmark"
SMALL_MODULES = ["github.com/spf13/cobra@v1.8.0", "github.com/go-chi/chi/v5@v5.2.3"]
SMALL = """package main

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/spf13/cobra"
)

func main() {
	cmd := &cobra.Command{Use: "app"}
	cmd.Flags().StringP("addr", "a", ":80", "")
	router := chi.NewRouter()
	router.Get("/", func(w http.ResponseWriter, r *http.Request) {
		defer r.Body.Close()
		fmt.Fprintln(w, strings.ToUpper(chi.URLParam(r, "id")))
	})
	http.ListenAndServe(":80", router)
}
"""
SMALL_HOVERS = {
    "Flags().Str$0ingP": "StringP is like String",
    "cobra.Com$0mand": "Command is just that",
    "chi.New$0Router": "NewRouter returns",
    "router.G$0et": "Get adds the route",
    "Body.Cl$0ose": "Close() error",
    "http.Req$0uest": "A Request represents",
    "fmt.Fprint$0ln": "Fprintln formats",
    "strings.To$0Upper": "ToUpper returns",
}
SMALL_COMPLETIONS = {
    "http.$0Listen": "ListenAndServe",
    "cmd.$0Flags": "Execute",
    "Flags().$0StringP": "BoolVar",
    "chi.$0NewRouter": "URLParam",
    "r.$0Body": "Header",
    "strings.$0ToUpper": "Builder",
}
BIG_HOVER = "modfile.Pars$0eWork(", "ParseWork parses"
CACHED_CALLS = [
    ("get_package_doc", {"package": "net/http"}),
    ("get_type_doc", {"package": "cobra", "type": "Command"}),
    ("get_function_doc", {"package": "chi", "function": "NewRouter"}),
    ("get_function_doc", {"package": "strings", "function": "Cut"}),
    ("get_package_examples", {"package": "sort"}),
]
HUGE = {
    "aws-sdk-go-v2": ("github.com/aws/aws-sdk-go-v2/service/ec2", "v1.356.1", "Client"),
    "aws-sdk-go": ("github.com/aws/aws-sdk-go/service/ec2", "v1.55.8", "EC2"),
}
MANY_MODULES = ["k8s.io/client-go@v0.37.2", "k8s.io/api@v0.37.2", "golang.org/x/tools@v0.52.0"]
MANY_MODULES += ["k8s.io/apimachinery@v0.37.2", "google.golang.org/grpc@v1.85.0"]


def go(*arguments, folder=None, **env):
    options = {"cwd": folder, "env": os.environ | env, "text": True}
    return subprocess.check_output(["go", *arguments], **options).strip()


def project(name, modules, source=None):
    folder = TOOLS / name
    if not (folder / "go.sum").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "go.mod").write_text("module example.com/app\n\ngo 1.26\n")
        if source:
            (folder / "main.go").write_text(source)
        go("get", *modules, folder=folder)
        go("mod", "tidy" if source else "download", folder=folder)
    go("list", "-m", "all", folder=folder)  # `go doc` needs the whole graph, also offline.
    return folder


def report(measure, ours, theirs=None, unit="ms"):
    beside = f"{theirs:9.1f}  {ours / theirs:5.2f}x" if theirs else ""
    print(f"{measure:58}{ours:9.1f} {unit:4}{beside}", flush=True)


class Bench:
    def __init__(self, scratch, runs, alone):
        self.runs = runs
        self._folders = (scratch / str(number) for number in itertools.count())
        self.servers = [[GODOCENT, "lsp"]]
        if not alone:
            go("install", "golang.org/x/tools/gopls@v0.23.0", GOBIN=str(TOOLS))
            self.servers.append([str(TOOLS / "gopls")])
        self.small = project("small", SMALL_MODULES, SMALL)
        self.big = Path(go("env", "GOROOT")) / "src" / "cmd"

    def fresh(self, **more):
        return offline(next(self._folders), **more)

    def start(self):
        """Process start to the first right hover; for the big project, also edits and memory."""
        small = self.small, self.small / "main.go", *next(iter(SMALL_HOVERS.items()))
        big = self.big, self.big / "go/internal/modload/init.go", *BIG_HOVER
        for size, work in (("small", small), ("big", big)):
            rows = [[self._session(each, *work) for each in self.servers] for _ in range(self.runs)]
            for measure in rows[0][0]:
                values = [
                    median(each[measure] for each in column) for column in zip(*rows, strict=True)
                ]
                if size == "big" or measure.startswith("Start"):
                    report(
                        f"{measure}, {size}", *values, unit="MiB" if "memory" in measure else "ms"
                    )

    def _session(self, command, folder, path, snippet, phrase):
        env, found = self.fresh(), {}
        for state in ("cold", "warm"):
            began = time.perf_counter()
            with Editor(command, folder, env) as editor:
                editor.open(path)
                editor.hover(editor.at(path, snippet), phrase)
                found[f"Start to first hover, {state}"] = 1000 * (time.perf_counter() - began)
                if state == "cold":
                    editor.settle()
                    edits = [self._edit(editor, path, snippet, phrase, n) for n in range(9)]
                    found["Hover just after an edit"] = median(edits)
                    found["Peak memory, cold"] = editor.memory()
        return found

    def _edit(self, editor, path, snippet, phrase, number):
        time.sleep(0.2)
        line = editor.at(path, snippet)["position"]["line"]
        editor.insert_line(path, line, f"\t_ = {number}")
        return timed(functools.partial(editor.hover, editor.at(path, snippet), phrase))[0]

    def latency(self):
        """Warm hovers, completions and cached tool calls, also while the search index is built."""
        path = self.small / "main.go"
        hovers, completions = [], []
        for command in self.servers:
            with Editor(command, self.small, self.fresh()) as editor:
                editor.open(path)
                asks = [
                    functools.partial(editor.hover, editor.at(path, s), p)
                    for s, p in SMALL_HOVERS.items()
                ]
                completes = [
                    functools.partial(self._complete, editor, editor.at(path, s), label)
                    for s, label in SMALL_COMPLETIONS.items()
                ]
                hovers.append(self._warm(editor, asks))
                completions.append(self._warm(editor, completes))
                if command[0] == GODOCENT:
                    search = {"command": "godocent.search", "arguments": [{"query": "read file"}]}
                    busy = self._while(
                        asks,
                        lambda e=editor, s=search: e.request("workspace/executeCommand", s)[
                            "partial"
                        ],
                    )
        report("Warm hover, p95", *hovers)
        report("Completion, p95", *completions)
        report("Hover while indexing, p95", busy)
        with Agent(self.small, self.fresh()) as agent:
            calls = [functools.partial(agent.call, tool, **args) for tool, args in CACHED_CALLS]
            report("Cached tool call, p95", self._warm(agent, calls))
            search = agent.begin(
                "tools/call", {"name": "search_symbols", "arguments": {"query": "read file"}}
            )
            report(
                "Cached tool call while indexing, p95",
                self._while(calls, lambda: search not in agent.answers),
            )

    def _complete(self, editor, at, label):
        labels = [each["label"] for each in editor.request("textDocument/completion", at)["items"]]
        if label not in labels:
            raise SystemExit(f"{label} is not among {labels}")

    def _warm(self, peer, asks):
        for ask in asks:
            ask()
        peer.settle()
        return p95([timed(ask)[0] for ask in asks * 50])

    def _while(self, asks, is_indexing):
        times = []
        while is_indexing():
            for ask in asks:
                time.sleep(0.03)
                times.append(timed(ask)[0])
        return p95(times)

    def terminal(self):
        """`godocent doc` beside `go doc`, both warm."""
        env = self.fresh()
        for target in ("net/http.Client.Do", "github.com/spf13/cobra.Command"):
            runs = [
                functools.partial(
                    subprocess.check_output, [program, "doc", target], cwd=self.small, env=env
                )
                for program in (GODOCENT, "go")
            ]
            if not all(target.rpartition(".")[2].encode() in run() for run in runs):
                raise SystemExit(f"no docs for {target}")
            rows = [[timed(run)[0] for run in runs] for _ in range(5 * self.runs)]
            report(f"doc {target}, beside go doc", *map(median, zip(*rows, strict=True)))

    def huge(self):
        """The first hover in a huge package, from opening the file, with an empty cache."""
        for name, (path, version, client) in HUGE.items():
            body = f"func run(c *ec2.{client}) {{ _ = c.RunInstances }}"
            folder = project(
                name, [f"{path}@{version}"], f'package app\n\nimport "{path}"\n\n{body}\n'
            )
            times = []
            for _ in range(self.runs):
                with Editor(self.servers[0], folder, self.fresh()) as editor:
                    began = time.perf_counter()
                    editor.open(folder / "main.go")
                    editor.hover(editor.at(folder / "main.go", "c.Run$0Inst"), "Launches the")
                    times.append(1000 * (time.perf_counter() - began))
            report(f"First hover in {name}'s ec2", median(times))

    def download(self):
        """A tool call that must download its module from a proxy on loopback."""
        served = Path(go("env", "GOMODCACHE")) / "cache" / "download"

        class Quiet(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_):
                pass

        handler = functools.partial(Quiet, directory=served)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as proxy:
            threading.Thread(target=proxy.serve_forever, daemon=True).start()
            address, times = f"http://127.0.0.1:{proxy.server_port}", []
            for _ in range(self.runs):
                env = self.fresh(GOPROXY=address, GOMODCACHE=str(next(self._folders)))
                with Agent(self.small, env) as agent:
                    tool, arguments = CACHED_CALLS[1]
                    times.append(timed(functools.partial(agent.call, tool, **arguments))[0])
            proxy.shutdown()
        report("Uncached tool call through a loopback proxy", median(times))

    def many(self):
        """Memory after 1,000 packages, and the hit rate of a skewed mix over them."""
        folder = project("many", MANY_MODULES)
        env = self.fresh()
        packages = [each for each in go("list", "std").split() if not each.startswith("vendor/")]
        with Agent(folder, env) as agent:
            for module in MANY_MODULES:
                listed = agent.call(
                    "get_package_doc", package=module.partition("@")[0], max_chars=0
                )
                packages += listed["subdirectories"]
            packages = random.Random(1).sample(packages, 1000)
            for package in packages:
                agent.call("get_package_doc", package=package)
            report(
                "MCP process after 1,000 packages, peak", agent.memory() * 2**20 / 1e6, unit="MB"
            )
        env = self.fresh()
        mix = random.Random(2).choices(packages, [1 / rank for rank in range(1, 1001)], k=10_000)
        with Agent(folder, env) as agent:
            for package in mix:
                agent.call("get_package_doc", package=package)
        counted = json.loads(subprocess.check_output([GODOCENT, "cache", "--json"], env=env))
        report("Cache hit rate, 10,000 Zipf calls from empty", 100 * counted["hitRate"], unit="%")


PARTS = ("start", "latency", "terminal", "huge", "download", "many")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="leave gopls out")
    options = parser.parse_args()
    compileall.compile_dir(TOOLS.parents[1] / "server", quiet=1)  # As an install by pip does.
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), options.runs, options.alone)
        print(f"{'':58}{'godocent':>9}{'peer':>14}")
        for part in options.parts or PARTS:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
