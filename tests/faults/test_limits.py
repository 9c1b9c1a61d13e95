"""Input past a limit, or made to loop, ends in an answer or a refusal within fixed means."""

import resource
import subprocess

import pytest

from support.clients import GODOCENT

MEMORY_BYTES = 1500 * 2**20  # Address space, of which thread stacks and libraries take much.
CPU_SECONDS = 15
GO_MOD = "-- go.mod --\nmodule example.com/app\n\ngo 1.24\n"
CYCLES = """package app

type A struct{ *B }
type B struct{ *A }
type I interface{ J }
type J interface{ I }
type X = Y
type Y = X
type P Q
type Q P
type G[T any] struct{ *G[G[T]] }

const C, D = D, C

var v, w = w, v

func use(a A, i I, x X, p P, g G[int]) { _, _, _, _, _, _ = a.M, i.M, x.M, p.M, g.M, v.M }
"""


def capped(made, *arguments, stdin=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    options = {"cwd": made.root, "env": made.env, "capture_output": True, "text": True}
    done = subprocess.run([*GODOCENT, *arguments], input=stdin, preexec_fn=cap, **options)
    assert "Traceback" not in done.stderr
    return done


def test_a_file_past_the_limit_is_named_and_spares_its_package(world):
    made = world(GO_MOD + "-- small.go --\npackage app\n\n// Small is fine.\nfunc Small() {}\n")
    with made.write("large.go", "package app\n").open("ab") as large:
        large.truncate(4 * 2**30)
    done = capped(made, "doc", "example.com/app.Small")
    assert "Small is fine." in done.stdout
    assert "large.go" in done.stdout
    assert "limit" in done.stdout


@pytest.mark.parametrize(
    "deep",
    [
        "var Deep " + "[]" * 50_000 + "int",
        "var Deep = " + "(" * 50_000 + "1" + ")" * 50_000,
        "var Deep = 1" + " + 1" * 50_000,
        "func Deep() {" + "{" * 50_000 + "}" * 50_000 + "}",
        "type Deep " + "struct{ F " * 20_000 + "int" + "}" * 20_000,
        "func Deep(t T) { _ = t" + ".Next" * 20_000 + " }",
    ],
    ids=["type", "parentheses", "sum", "blocks", "struct", "selectors"],
)
def test_deep_nesting_costs_no_neighbour(world, deep):
    made = world(GO_MOD)
    made.write(
        "a.go", f"package app\n\ntype T struct{{ Next *T }}\n\n{deep}\n\nfunc After() {{}}\n"
    )
    assert "func After()" in capped(made, "doc").stdout
    assert capped(made, "check").returncode == 0


def test_cycles_end(world):
    made = world(GO_MOD)
    made.write("a.go", CYCLES)
    for name in "AIXPGC":
        assert capped(made, "doc", f"example.com/app.{name}").returncode == 0
        assert capped(made, "doc", f"example.com/app.{name}.M").returncode == 1
    assert capped(made, "check").returncode in (0, 1)


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["doc", "a" * 100_000], None),
        (["versions", "a.b/" * 20_000], None),
        (["search", "--packages", "word " * 20_000], None),
        (["guides", "search", "word " * 20_000], None),
        (["check", "-"], "x := 1\n" * 1_000_000),
    ],
    ids=["target", "path", "package query", "guide query", "snippet"],
)
def test_long_input_is_refused_in_a_short_line(world, arguments, stdin):
    done = capped(world(GO_MOD), *arguments, stdin=stdin)
    assert (done.returncode, done.stderr.partition(":")[0]) == (2, "INVALID_INPUT")
    assert len(done.stderr) < 400
