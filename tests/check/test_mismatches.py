"""Each verdict on a line is compared with the compiler's."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.clients import run_cli

POOL = """
-- go.mod --
module example.com/app

go 1.24

require example.com/pool v1.0.0
-- example.com/pool@v1.0.0/go.mod --
module example.com/pool

go 1.24
-- example.com/pool@v1.0.0/pool.go --
package pool

import "context"

type Pool struct {
	Size int8
	Run  func(p *Pool, args []string) error
}

// New opens a pool. It does not connect.
func New(ctx context.Context, url string) (*Pool, error) { return nil, nil }

func (p *Pool) Name() string { return "" }

type Closer interface{ Close(force bool) error }

type Number interface{ ~int | ~float64 }

func Max[T Number](a, b T) T { return a }

func Zero[T any]() (t T) { return }

func Grow[S ~[]E, E any](s S) S { return s }

func Many(a, b, c, d, e, f, g, h, i, j, k, l int) int { return a + l }

type Level int

type Handler func(int)

type Bytes = []byte

// Deprecated: Use New.
func Old() {}
"""
HEAD = """package main

import (
	"context"

	"example.com/pool"
)

type door struct{}

func (door) Close() error { return nil }

type gate struct{}

func (*gate) Close(bool) error { return nil }

func pair() ([]int, int) { return nil, 0 }

var ctx, p, grid = context.TODO(), &pool.Pool{}, [][]int{}

func main() {}
"""
WRONG = """
_, _ = pool.New("url")
_, _ = pool.New(ctx, 1)
x := pool.New(ctx, ""); _ = x
_ = pool.Pool{Run: func(p *pool.Pool) error { return nil }}
_ = pool.Pool{Size: 300}
_ = pool.Pool{1}
var _ pool.Closer = door{}
var _ pool.Closer = gate{}
_ = p.Size()
var _ string = p.Name
p.Name = nil
_ = p.Size + len("a")
if p.Size {}
_ = len(p)
_ = string(p)
_ = p[0]
for range p {}
for a, b := range 3 { _, _ = a, b }
_ = pool.Max("a", "b")
_ = pool.Max(1, "b")
_ = pool.Zero()
_ = pool.Many(1, 2)
_ = pool.Many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, "")
var n int; var _ pool.Level = n
var _ chan<- int = make(<-chan int)
var _ [3]int = [2]int{}
_ = func() int { return "" }
_ = map[pool.Handler]int{}
_ = nowhere
"""
RIGHT = """
_, _ = pool.New(ctx, "url")
_ = pool.Pool{Size: 127.0, Run: nil}
var _ pool.Closer = &gate{}
var _ pool.Handler = func(int) {}
var _ pool.Bytes = []uint8("a")
var _ pool.Level = 1 << 3
_ = pool.Max(1, 2.5)
_ = pool.Max(pool.Level(1), 2)
_ = pool.Grow[[]int](nil)
_ = pool.Many(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
_ = append(pair())
i := 0; grid[i][grid[i][i]] = 1
var _ <-chan int = make(chan int)
var s struct{ m []map[int8]int }; _, ok := s.m[p.Size][p.Size]; _ = ok
var _ [1 + 1]int = [...]int{1, 2}
var _ float32 = 340282356779733661637539395458142568447
for i := range p.Size { var _ int8 = i }
var f func(int, int) int = pool.Max; _ = f
"""


def program(statements):
    return HEAD + "".join(f"func _() {{ {each} }}\n" for each in statements.strip().split("\n"))


def error_lines(check):
    return {each.site.line for each in check.findings if each.kind in ("unknown", "mismatch")}


@pytest.fixture
def app(world, reviewed):
    return lambda **env: reviewed(world(POOL, **env))


@pytest.mark.parametrize(
    ("statements", "are_wrong"), [(WRONG, True), (RIGHT, False)], ids=["-", "+"]
)
def test_the_lines_with_findings_are_those_that_the_compiler_refuses(app, statements, are_wrong):
    app = app()
    app.world.write("main.go", program(statements))
    said = app.world.go("build", "-gcflags=-e", "-o", app.world.base / "out", check=False)
    refused = {int(line) for line in re.findall(r"main\.go:(\d+):", said)}
    assert len(refused) == are_wrong * len(statements.strip().split("\n"))
    assert error_lines(app.check()) == refused


def test_a_finding_has_both_types_and_the_pinned_declaration(app):
    (found,) = app().code('conn, err := pool.New("postgres://")').findings
    assert (found.kind, found.symbol) == ("mismatch", "example.com/pool.New")
    assert (found.wanted, found.given) == ("(ctx context.Context, url string)", "(untyped string)")
    assert found.signature == "func New(ctx context.Context, url string) (*Pool, error)"
    assert (found.synopsis, found.origin.version) == ("New opens a pool.", "v1.0.0")


def test_an_interface_that_is_not_met_names_the_method(app):
    (found,) = app().code(program("var _ pool.Closer = door{}"), path="main.go").findings
    assert "Close() error, and must be Close(force bool) error" in found.message


def test_a_module_that_cannot_be_had_leaves_types_open_and_says_so(app):
    check = app(GOPROXY="off").code(program('_, _ = pool.New("url")'), path="main.go")
    assert not check.findings
    assert check.unjudged
    assert not check.is_complete


def test_a_half_typed_line_gives_no_finding_on_another(app):
    app = app()
    lines = ['conn, err := pool.New(ctx, "u")', "size := p.Size + 1", "name := p.Name()"]
    lines += ["var c pool.Closer = &gate{}", "p.Run = func(q *pool.Pool, a []string) error {"]

    @settings(max_examples=60)
    @given(st.sampled_from(lines), st.integers(1, 55))
    def holds(line, length):
        after = "\tpool.Max(1, 2)\n\tp.Size = 2\n\t_, _ = pair()\n}\n\nvar _ = p.Name() + `a`\n"
        code = f"{HEAD}func f() {{\n\t{line[:length]}\n{after}"
        assert error_lines(app.code(code, path="main.go")) <= {HEAD.count("\n") + 2}

    holds()


def test_a_half_typed_signature_does_not_fault_its_callers(app):
    code = f"{HEAD}func a() {{ b(1, ``) }}\n\nfunc b(n int, s) {{}}\n"
    assert error_lines(app().code(code, path="main.go")) <= {HEAD.count("\n") + 3}


def test_comments_and_generated_files_silence_deprecations_alone(app):
    app = app()
    body = "func _() {\n\t//lint:ignore SA1019 soon\n\tpool.Old()\n\tpool.Old() //nolint\n"
    app.world.write("main.go", f"{HEAD}{body}\tpool.Old(1) //nolint:errcheck\n}}\n")
    made = "// Code generated by hand. DO NOT EDIT.\n\npackage main\n\n"
    app.world.write("gen.go", f'{made}import "example.com/pool"\n\nvar _ = pool.Old\n')
    check = app.check()
    assert [(each.site.line, each.kind) for each in check.findings] == [
        (HEAD.count("\n") + 5, kind) for kind in ("deprecated", "mismatch")
    ]
    assert check.ignored == 3


def test_base_leaves_out_what_a_revision_had_even_if_it_moved(app):
    world = app().world
    world.write("main.go", program("pool.Old()"))
    assert "no git repository" in run_cli(world, "check", "--base", "HEAD").stderr
    world.commit()
    world.write("main.go", program("_ = len(p)\npool.Old()"))
    done = run_cli(world, "check", "--base", "HEAD")
    assert [line.rpartition(" ")[2] for line in done.stdout.splitlines()] == ["[mismatch]"]
    assert "1 finding already in HEAD" in done.stderr
    done = run_cli(world, "check", "--base", "nowhere")
    assert (done.returncode, "names no commit" in done.stderr) == (2, True)


def test_strict_fails_when_something_could_not_be_checked(app):
    world = app().world
    world.write("main.go", HEAD)
    assert run_cli(world, "check", "-k", "vulnerable").returncode == 0
    assert run_cli(world, "check", "-k", "vulnerable", "--strict").returncode == 3
    assert run_cli(world, "check", "-k", "unknown,mismatch", "--strict").returncode == 0


def test_sarif_places_a_finding_in_characters_and_keeps_its_text_literal(app):
    world = app().world
    world.write("a b.go", program('_ = "é"; var _ []int = p.Name()'))
    (run,) = json.loads(run_cli(world, "check", "--format", "sarif").stdout)["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], place["artifactLocation"]["uri"]) == ("mismatch", "a%20b.go")
    assert place["region"]["startColumn"] == len('func _() { _ = "é"; var _ []int = ') + 1
    assert "\\[\\]int" in result["message"]["text"]
