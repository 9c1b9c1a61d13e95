"""CPU time of finding source, in a project with the go.mod of a large real module.

Run it as `PYTHONPATH=tests python tests/benchmarks/locating.py`.
"""

import shutil
import tempfile
import time

from godocent.base.budget import Budget
from support.gotool import real_modules, run_go
from support.locating import Asker
from support.world import World

PROJECT = "google.golang.org/grpc@v1.85.0"
PACKAGE = "google.golang.org/protobuf/proto"
BIG_ZIP = "google.golang.org/api", "v0.228.0"


def report(title, action, repeats=1):
    start = time.process_time()
    for _ in range(repeats):
        action()
    print(f"{title:46} {(time.process_time() - start) / repeats * 1000:9.3f} ms")


def main(folder):
    cache = real_modules(PROJECT, "@".join(BIG_ZIP))
    w = World(folder, GOMODCACHE=cache.folder, GOPROXY="off")
    for name in ("go.mod", "go.sum"):
        shutil.copyfile(cache.folder / PROJECT / name, w.root / name)
    run_go("mod", "download", PACKAGE.removesuffix("/proto"), cwd=w.root)
    run_go("list", "-m", "all", cwd=w.root)
    asker, file, budget = Asker(w), w.path("a/b/c.go"), Budget(0)
    report("project, first", lambda: asker.project)
    time.sleep(0.1)
    project, locator = asker.project, asker.locator
    report("project of a file, repeated", lambda: asker.workspace.project(file), 2000)
    report("import, first", lambda: locator.imported(project, None, PACKAGE, budget))
    locator.finish()
    report("import, repeated", lambda: locator.imported(project, None, PACKAGE, budget), 20_000)
    report("package, repeated", lambda: locator.package(project, PACKAGE, budget), 2000)
    report("std package, repeated", lambda: locator.package(project, "net/http", budget), 2000)
    report("build list, first", lambda: locator.build_list(project, budget))
    print(f"  ({len(locator.build_list(project, budget).modules)} modules)")
    locator.finish()

    w.env |= {"GOMODCACHE": str(w.modcache), "GOPROXY": cache.url}
    asker = Asker(w)
    report(
        "big zip: copy, check and hash",
        lambda: asker.locator.module(project, BIG_ZIP[0], Budget(), version=BIG_ZIP[1]),
    )
    tree = asker.locator.module(project, BIG_ZIP[0], budget, version=BIG_ZIP[1]).tree
    report("big zip: open and list", lambda: tree.listing(""))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
