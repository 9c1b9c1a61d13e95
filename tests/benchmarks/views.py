"""Measure the views of a symbol, and the lean server's text.

    python tests/benchmarks/views.py [since] [lean] [implementations]

`since` compares bisection with `go doc` in every release that the go command can download.
"""

import json
import random
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

from peers import SMALL, SMALL_MODULES, TOOLS, go, project
from published import filling_proxy
from wire import GODOCENT, Agent, Editor, offline, timed

from support.gotool import run_go

HISTORIES = (
    *("github.com/spf13/cobra", "github.com/go-chi/chi/v5", "github.com/google/uuid"),
    *("github.com/gin-gonic/gin", "github.com/rs/zerolog"),
)
LEAN_PACKAGES = ("net/http", "strings", "time", *(each.partition("@")[0] for each in SMALL_MODULES))
_DECLARED = re.compile(r"(?m)^(?:func (?:\((?:\w+ )?\*?([A-Z]\w*)[^)]*\) )?|type )([A-Z]\w*)")


def names_in(package, folder=None):
    """List a package's functions, types and methods as `go doc` does."""
    text = run_go("doc", "-all", package, cwd=folder, check=False)
    return {".".join(filter(None, each)) for each in _DECLARED.findall(text)}


def since(scratch):
    env, right, asked = offline(scratch, GOPROXY=filling_proxy().url), 0, 0
    for module in HISTORIES:
        releases = {}
        for version in run_go("list", "-m", "-versions", "-retracted", module).split()[1:]:
            text = run_go("mod", "download", "-json", f"{module}@{version}", check=False)
            if "-" not in version and text.startswith("{"):
                releases[version] = names_in(".", json.loads(text)["Dir"])
        latest = [*releases][-1]
        root = project(re.sub(r"\W", "-", module), [f"{module}@{latest}"])
        with Agent(root, env | {"GODOCENT_CACHE_DIR": str(scratch / root.name)}) as agent:
            for name in random.Random(1).sample(sorted(releases[latest]), 40):
                lacking = [at for at, names in enumerate(releases.values()) if name not in names]
                expected = [*releases][max(lacking, default=-1) + 1]
                found = agent.call("get_docs", targets=[f"{module} {name}"], view="history")
                asked, given = asked + 1, found["results"][0].get("since")
                right += given == expected
                if given != expected:
                    print(f"  {module}.{name}: {given}, not {expected}")
        print(f"{module}: {len(releases)} releases", flush=True)
    print(f"since is right for {right} of {asked} symbols")


def lean(scratch):
    root = project("small", SMALL_MODULES, SMALL)
    symbols = [(each, name) for each in LEAN_PACKAGES for name in sorted(names_in(each, root))]
    with Agent(root, offline(scratch), "--lean") as agent:
        listed = json.dumps(agent.request("tools/list", {}), separators=(",", ":"))
        ours = theirs = 0
        for each in random.Random(1).sample(symbols, 100):
            ours += len(agent.call("get_docs", targets=[" ".join(each)], max_chars=0))
            theirs += len(go("doc", *each, folder=root))
    print(
        f"tools/list: {len(listed)} characters; answers: {ours / theirs:.2f} of `go doc`'s length"
    )


def implementations(scratch):
    root = project("small", SMALL_MODULES, SMALL)
    go("install", "golang.org/x/tools/gopls@v0.23.0", GOBIN=str(TOOLS))
    for command in ([GODOCENT, "lsp"], [str(TOOLS / "gopls")]):
        with Editor(command, root, offline(scratch)) as editor:
            editor.open(path := root / "main.go")
            editor.insert_line(path, 3, '\t"io"')
            editor.insert_line(path, editor.texts[path].count("\n"), "var _ io.Writer")
            at = editor.at(path, "io.Wri$0ter")
            first, *runs = (
                timed(lambda at=at: editor.request("textDocument/implementation", at))
                for _ in range(11)
            )
            print(
                f"{Path(command[0]).name}: {len(runs[-1][1])} implementations of io.Writer,",
                f"first in {first[0]:.0f} ms, then in {median(took for took, _ in runs):.0f} ms;",
                f"{editor.memory():.0f} MiB",
            )
    with Agent(root, offline(scratch)) as agent:
        ask = {"targets": ["io.Writer"], "view": "relations"}
        times = [timed(lambda: agent.call("get_docs", **ask))[0] for _ in range(11)]
        print(f"get_docs, all four lists: {median(times):.0f} ms; {agent.memory():.0f} MiB")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("since", "lean", "implementations"):
        with tempfile.TemporaryDirectory() as folder:
            globals()[part](Path(folder))
