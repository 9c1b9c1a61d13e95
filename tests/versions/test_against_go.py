"""The build list is the one that `go list -m all` prints."""

import random
import shutil

import pytest

from support.gotool import run_go
from support.locating import Asker, go_mod

FORMAT = "{{.Path}} {{.Version}} {{with .Replace}}{{.Path}}{{with .Version}}@{{.}}{{end}}{{end}}"
MODULES = [f"example.com/m{n}" for n in range(9)]
VERSIONS = ["v1.0.0", "v1.1.0-rc.1", "v1.1.0", "v1.2.0", "v1.10.0"]


def rows(build_list):
    assert not [problem for problem in build_list.problems if "could not" in problem]
    return sorted([m.path, *filter(None, (m.version, m.replacement))] for m in build_list.modules)


def requirements(chance, most, but=None):
    chosen = chance.sample([module for module in MODULES if module != but], chance.randint(0, most))
    return [f"require {module} {chance.choice(VERSIONS)}" for module in chosen]


def random_world(world, seed):
    chance, w = random.Random(seed), world()
    for module in MODULES:
        for version in VERSIONS:
            go = chance.choice([None, "1.16", "1.17", "1.21", "1.21", "1.21"])
            text = go_mod(module, *requirements(chance, 2, module), go=go)
            w.publish(module, version, {"go.mod": text, "p.go": "package p"})
    lines = requirements(chance, 4) or [f"require {MODULES[0]} v1.0.0"]
    by_folder, by_version, without = chance.sample(MODULES, 3)
    if chance.random() < 0.4:
        lines.append(f"replace {by_folder} => ../local")
        w.write(
            "../local/go.mod", go_mod(by_folder, *requirements(chance, 2, by_folder), go="1.21")
        )
    if chance.random() < 0.4:
        lines.append(f"replace {by_version} v1.2.0 => {by_version} v1.0.0")
    is_workspace = seed % 3 == 2
    if chance.random() < 0.5:
        excluded = f"{without} {chance.choice(VERSIONS)}"
        lines += [] if is_workspace and f"require {excluded}" in lines else [f"exclude {excluded}"]
    w.write("go.mod", go_mod("example.com/app", *lines, go="1.16" if seed % 3 == 0 else "1.21"))
    w.write("go.sum", "".join(w.sums))
    if is_workspace:
        go = chance.choice(["1.16", "1.21", "1.21"])
        w.write("../other/go.mod", go_mod("example.com/other", *requirements(chance, 3), go=go))
        w.write("../go.work", "go 1.21\nuse ./app\nuse ./other\n")
    return w, [] if is_workspace else ["-mod=mod"]


@pytest.mark.parametrize("seed", range(45))
def test_random_graphs(world, seed):
    w, flags = random_world(world, seed)
    ours = rows(Asker(w).build_list())
    theirs = w.go("list", *flags, "-m", "-f", FORMAT, "all")
    assert ours == sorted(map(str.split, theirs.splitlines()))


@pytest.mark.parametrize(
    "module",
    [
        "github.com/spf13/cobra@v1.8.0",  # Its go line is 1.15, so nothing is pruned.
        "github.com/gin-gonic/gin@v1.10.1",
        "github.com/sirupsen/logrus@v1.9.3",
        "github.com/prometheus/client_golang@v1.19.0",
    ],
)
def test_real_projects(world, real_modules, module):
    cache = real_modules(module)
    w = world(GOPROXY=cache.url)
    for name in ("go.mod", "go.sum"):
        shutil.copyfile(cache.folder / module / name, w.root / name)
    theirs = run_go("list", "-m", "-f", FORMAT, "all", cwd=w.root)
    assert rows(Asker(w).build_list()) == sorted(map(str.split, theirs.splitlines()))
