"""Index a project with giant dependencies, search it meanwhile, upgrade one of them, then sync.

    python tests/benchmarks/search_scale.py

Memory and CPU time are read from /proc, so this needs Linux.
"""

import os
import re
import shutil
import statistics
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from peers import go, project
from symbol_ranking import QUERIES, read_cases
from wire import GODOCENT, Agent, Editor, offline, p95, spent, ticks, timed

from godocent.features.search.index import SymbolIndex

IMPORTS = {
    "github.com/aws/aws-sdk-go/service/s3": "v1.55.5",
    "google.golang.org/api/drive/v3": "v0.214.0",
    "k8s.io/client-go/kubernetes": "v0.31.3",
    "helm.sh/helm/v3/pkg/action": "v3.16.4",
}
PATCHED = "github.com/aws/aws-sdk-go@v1.55.7"
MAIN = "package main\n\n" + "".join(f'import _ "{each}"\n' for each in IMPORTS)
MAIN += 'import "strings"\n\nfunc main() { strings.ToUpper("") }\n'
QUESTION = "upload a file to a bucket"
# Each is asked once: a repeated query finds its pages in memory.
TIMED = [case["query"] for case in read_cases(QUERIES / "tasks-dev.jsonl")[::10]]


def watch_peaks(process, peaks):
    """Note the peak size of a process and of each of its workers."""
    while os.path.exists(f"/proc/{process}/task"):
        with suppress(OSError, TypeError):
            children = " ".join(
                e.read_text() for e in Path(f"/proc/{process}").glob("task/*/children")
            )
            for each in (process, *children.split()):
                peaks[each] = int(
                    re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{each}/status").read_text())[1]
                )
        time.sleep(0.2)


def indexed(agent):
    """Return the seconds and the CPU seconds until a search is whole."""
    began, used = time.monotonic(), ticks(agent.process.pid)
    while (found := agent.call("search_symbols", query=QUESTION)).get("partial"):
        pass
    assert not found.get("notes"), found["notes"]
    agent.settle()
    return time.monotonic() - began, (ticks(agent.process.pid) - used) / os.sysconf("SC_CLK_TCK")


def shelved(env):
    index = SymbolIndex(env["GODOCENT_CACHE_DIR"])
    with closing(index.database):
        return {" ".join(each.key.split()[:2]) for each in index.holdings()}


def sync_past_the_limit(root, env):
    before = shelved(env)
    ran = spent([GODOCENT, "sync"], root, env | {"GODOCENT_CACHE_MAX_MB": "100"})
    after = shelved(env)
    print(f"sync past the limit: status {ran.status}, {len(before & after)} of {len(before)} stay")
    print("   gone:", *sorted(before - after), flush=True)


def main():
    made = project("giants", [f"{path}@{version}" for path, version in IMPORTS.items()], MAIN)
    go("mod", "download", folder=made)
    with tempfile.TemporaryDirectory() as scratch:
        root, peaks = shutil.copytree(made, Path(scratch, "app")), {}
        env = offline(Path(scratch))
        with Agent(root, env) as agent:
            threading.Thread(
                target=watch_peaks, args=(agent.process.pid, peaks), daemon=True
            ).start()
            took, first = timed(lambda: agent.call("search_symbols", query=QUESTION))
            print(f"first search: {took / 1000:.1f} s, partial: {first.get('partial')}")
            print("  ", *(each["symbol"] for each in first["results"][:3]), flush=True)
            used = ticks(agent.process.pid) / os.sysconf("SC_CLK_TCK")
            wall, cpu = indexed(agent)
            size = sum(each.stat().st_size for each in Path(scratch).rglob("symbols-*")) / 1e6
            print(f"index: {wall + took / 1000:.0f} s, {cpu + used:.0f} s of CPU, {size:.0f} MB")
            print(f"largest process: {max(peaks.values()) / 1024:.0f} MiB", flush=True)
            times = [timed(lambda q=q: agent.call("search_symbols", query=q))[0] for q in TIMED]
            print(f"search: median {statistics.median(times):.0f} ms, p95 {p95(times):.0f} ms")
            go("get", PATCHED, folder=root)
            print(
                "after {}: {:.0f} s, {:.0f} s of CPU".format(PATCHED, *indexed(agent)), flush=True
            )
        sync_past_the_limit(root, env)
        with Editor([GODOCENT, "lsp"], root, offline(Path(scratch, "other"))) as editor:
            editor.open(path := root / "main.go")
            at, times = editor.at(path, "strings.To$0Upper"), []
            editor.hover(at, "ToUpper returns")
            search = {"command": "godocent.search", "arguments": [{"query": ""}]}
            editor.request("workspace/executeCommand", search)
            for _ in range(400):
                times.append(timed(lambda: editor.hover(at, "ToUpper returns"))[0])
                time.sleep(0.05)
            print(f"hover while indexing, p95: {p95(times):.1f} ms")


if __name__ == "__main__":
    main()
