"""Show how time and memory grow with ten times the work, and over 50,000 mixed requests.

python tests/benchmarks/growth.py [size] [endurance]
"""

import functools
import itertools
import random
import sys
import tempfile
from pathlib import Path
from statistics import median

from wire import GODOCENT, Agent, Editor, offline, timed

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.world import World

LSP = [GODOCENT, "lsp"]
GO_MOD = "-- go.mod --\nmodule example.com/app\n\ngo {}\n"
MAIN = 'package main\n\nimport "example.com/m0"\n\nfunc main() { m0.F0_0(1) }\n'
REQUESTS = 50_000
STD_PACKAGES = ["net/http", "os", "strings", "time", "go/ast", "reflect", "crypto/tls", "testing"]


def functions(file, count):
    body = "\tif n > 0 {\n\t\treturn n * 2\n\t}\n\treturn n\n"
    return "".join(
        f"// F{file}_{n} doubles.\nfunc F{file}_{n}(n int) int {{\n{body}}}\n\n"
        for n in range(count)
    )


def project(folder, lines=500, files=1, modules=1):
    """A main file of some length, using a package of some size, in a graph with no pruning."""
    made = World(folder, GO_MOD.format("1.16") + "\nrequire example.com/m0 v1.0.0\n")
    for number in range(modules):
        children = [each for each in range(8 * number + 1, 8 * number + 9) if each < modules]
        requires = "".join(f"require example.com/m{each} v1.0.0\n" for each in children)
        sources = {
            f"f{n}.go": f"package m{number}\n\n{functions(n, 60)}"
            for n in range(1 if number else files)
        }
        go_mod = f"module example.com/m{number}\n\ngo 1.16\n{requires}"
        made.publish(f"example.com/m{number}", "v1.0.0", sources | {"go.mod": go_mod})
    made.write("go.sum", "".join(made.sums))
    made.write("main.go", f"{MAIN}\n{functions('x', lines // 8)}")
    return made


def first_answers(made, caches):
    """Return the time of the first hover and of the package's whole docs, and each peak memory."""
    path = made.root / "main.go"
    with Editor(LSP, made.root, made.env | {"GODOCENT_CACHE_DIR": str(caches / "lsp")}) as editor:
        editor.open(path)
        hover = timed(functools.partial(editor.hover, editor.at(path, "m0.F0$0_0"), "doubles"))[0]
        hover_memory = editor.memory()
    with Agent(made.root, made.env | {"GODOCENT_CACHE_DIR": str(caches / "mcp")}) as agent:
        docs = timed(functools.partial(agent.call, "get_package_doc", package="example.com/m0"))[0]
        return hover, hover_memory, docs, agent.memory()


def size(scratch):
    folders = (scratch / str(number) for number in itertools.count())
    print(f"{'':16}{'hover ms':>10}{'MiB':>6}{'package ms':>12}{'MiB':>6}")
    for what, usual in (("lines", 4000), ("files", 50), ("modules", 100)):
        for amount in (usual, 10 * usual):
            made = project(next(folders), **{what: amount})
            runs = [first_answers(made, next(folders)) for _ in range(3)]
            row = "{:10.0f}{:6.0f}{:12.0f}{:6.0f}".format(*map(median, zip(*runs, strict=True)))
            print(f"{amount:7} {what:8}{row}", flush=True)


def endurance(scratch):
    made, chance = project(scratch / "endurance", lines=2000, files=50), random.Random(1)
    env, path = offline(scratch / "caches", GOPROXY=made.env["GOPROXY"]), made.root / "main.go"
    with Editor(LSP, made.root, env) as editor, Agent(made.root, env) as agent:
        editor.open(path)

        def edit():
            place = editor.at(path, "func main() {$0 m0")
            span = {"start": place["position"], "end": place["position"] | {"character": 14}}
            change = {"range": span, "text": chance.choice(" \t")}
            document = place["textDocument"] | {"version": chance.randrange(2**30)}
            editor.send(
                method="textDocument/didChange",
                params={"textDocument": document, "contentChanges": [change]},
            )

        name, dot = editor.at(path, "m0.F0$0_0"), editor.at(path, "m0.F0_$00")
        kinds = [
            lambda: editor.hover(name, "doubles"),
            lambda: editor.request("textDocument/definition", name),
            lambda: editor.request("textDocument/completion", dot),
            edit,
            lambda: agent.call("get_package_doc", package=chance.choice(STD_PACKAGES)),
            lambda: agent.call(
                "get_function_doc",
                package="example.com/m0",
                function=f"F{chance.randrange(50)}_{chance.randrange(60)}",
            ),
        ]
        for count in range(1, REQUESTS + 1):
            chance.choices(kinds, [10, 3, 1, 2, 4, 4])[0]()
            if count % (REQUESTS // 5) == 0:
                resident = editor.memory("VmRSS"), agent.memory("VmRSS")
                print(
                    "{:6} requests: LSP {:.1f} MiB, MCP {:.1f} MiB".format(count, *resident),
                    flush=True,
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or ["size", "endurance"]:
            {"size": size, "endurance": endurance}[part](Path(folder))
