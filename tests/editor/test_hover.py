import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from godocent.base.budget import Budget
from godocent.base.model.editing import Cursor
from godocent.render import hover
from support.probe import Probe
from support.world import World

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.24

    require (
    	example.com/go-kv v1.2.0
    	example.com/log/v2 v2.0.0
    )
    -- main.go --
    package main

    import (
    	"os"
    	"slices"
    	"syscall"

    	"example.com/app/inner"
    	"example.com/go-kv"
    	_ "example.com/go-kv/driver"
    	. "example.com/log/v2"
    )

    // run is like [store.Open], then [*store.DB.Close]; see [strings.Cut] and [nothing].
    func run(db *store.DB) {
    	db.Log.Flush()
    	store.Open("a")
    	store.Old()
    	_ = []any{store.Fast, store.Safe, store.Plain}
    	Print(inner.Answer)
    	f, err := os.Open("x")
    	_ = err.Error()
    	_ = len(slices.Concat([]*os.File{f}))
    	syscall.LoadDLL("k")
    }
    -- inner/inner.go --
    package inner

    // Answer is saved on disk.
    const Answer = 42
    -- inner/export_test.go --
    package inner

    // Secret is for tests.
    var Secret = 1
    -- inner/inner_test.go --
    package inner_test

    import "example.com/app/inner"

    var _ = inner.Secret
    -- dll_windows.go --
    package main

    import "syscall"

    var _ = syscall.SysProcAttr{HideWindow: true}
    -- example.com/log/v2@v2.0.0/go.mod --
    module example.com/log/v2
    -- example.com/log/v2@v2.0.0/log.go --
    package log

    // Print writes a line.
    func Print(any) {}

    type Log struct{}

    // Flush empties the buffer.
    func (*Log) Flush() error { return nil }
    -- example.com/go-kv@v1.2.0/go.mod --
    module example.com/go-kv

    go 1.24
    -- example.com/go-kv@v1.2.0/kv.go --
    // Package store keeps pairs.
    package store

    import "example.com/log/v2"

    type DB struct{ Log *log.Log }

    // Close lets go.
    func (*DB) Close() { new(DB).Log.Flush() }

    // Open opens a [DB].
    func /* ü 🙂 */ Open(name string) *DB { return nil }

    // Old opens too.
    //
    // Deprecated: it leaks.
    // Use [Open].
    func Old() {}

    // Modes trade speed for safety.
    const (
    	// Fast skips syncing.
    	Fast = iota
    	Safe // syncs each write
    	Plain
    )
    -- example.com/go-kv@v1.2.0/example_test.go --
    package store_test

    func ExampleOpen() {
    	println("opened")
    	// Output: opened
    }

    func ExampleOpen_again() {}
    -- example.com/go-kv@v1.2.0/driver/driver.go --
    // Package driver registers itself.
    package driver
    -- example.com/go-kv@v1.3.0/kv.go --
    package store

    // Open takes options now.
    func Open(name string, options int) {}
"""


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(World(tmp_path_factory.mktemp("kv"), PROJECT))


def test_a_hover_leads_with_the_signature_and_ends_with_the_version(probe):
    text = probe.hover('store.Op$0en("a")')
    assert text.startswith(
        "```go\nfunc /* ü 🙂 */ Open(name string) *DB\n```\n\nOpen opens a [DB]("
    )
    assert '```go\nprintln("opened")\n// Output:\n// opened\n```' in text
    link = "[pkg.go.dev](https://pkg.go.dev/example.com/go-kv@v1.2.0#Open)"
    assert text.endswith(f"`example.com/go-kv@v1.2.0` · {link}")


@pytest.mark.parametrize("snippet", ["os.Op$0en", "*os.Fi$0le", "slices.Con$0cat"])
def test_the_version_needs_no_scrolling(probe, snippet):
    lines = [line for line in probe.hover(snippet).split("\n") if line and "```" not in line]
    assert "std@go1." in "".join(lines[:8])


@pytest.mark.parametrize(
    ("snippet", "phrase"),
    [
        ("db.Log.Fl$0ush", "example.com/log/v2@v2.0.0"),
        ('sto$0re.Open("a")', "Package store keeps pairs."),
        ('"example.com/go-k$0v"', "Package store keeps pairs."),
        ("go-kv/dri$0ver", "registers itself"),
        ("Pri$0nt(inner", "Print writes a line."),
        ("inner.Ans$0wer", "saved on disk"),
        ("store.Fa$0st", "Fast skips syncing."),
        ("store.Sa$0fe", "syncs each write"),
        ("store.Pla$0in", "Modes trade speed"),
        ("[store.Op$0en]", "Open opens a"),
        ("[*store.DB.Cl$0ose]", "Close lets go."),
        ("[strings.C$0ut]", "Cut slices s around"),
        ("err.Err$0or()", "Error() string"),
        ("le$0n(slices", "The len built-in function"),
        ("slices.Con$0cat", "added in go1.22"),
        ("syscall.Load$0DLL", "Windows only"),
        ("$0f, err", "var f *os.File"),
    ],
)
def test_hover_on_each_kind_of_name(probe, snippet, phrase):
    assert phrase in probe.hover(snippet)


def test_brackets_that_name_nothing_have_no_hover(probe):
    assert probe.hover("[noth$0ing]") == ""


def test_a_constant_never_shows_its_neighbours_comment(probe):
    assert "sync" not in probe.hover("store.Pla$0in")


def test_a_file_for_another_platform_is_read_for_that_platform(probe):
    assert probe.declaration("Hide$0Window", "dll_windows.go") == "field HideWindow bool"


def test_an_external_test_sees_what_the_packages_own_tests_export(probe):
    assert "for tests" in probe.hover("inner.Sec$0ret", "inner/inner_test.go")


def test_definition_opens_a_real_file_where_hover_goes_on_with_the_build_list(probe):
    assert probe.definition('store.Op$0en("a")') == (
        "kv.go",
        "Open(name string) *DB { return nil }",
    )
    found = probe.library.editor.definition(probe.cursor('store.Op$0en("a")'), Budget())
    assert (found.position.utf8, found.position.utf16) == (19, 16)
    assert "example.com/log/v2@v2.0.0" in probe.hover("Log.Fl$0ush", found.path)


def test_beside_gopls_only_the_extras_are_given(probe):
    probe.library.locator.latest(
        probe.library.project(probe.world.path()), "example.com/go-kv", Budget()
    )
    text = probe.hover("store.Ol$0d", render=hover.companion)
    assert text.startswith("**Deprecated:** it leaks. Use")
    assert "example.com/go-kv@v1.2.0" in text
    assert "Old opens too" not in text
    for snippet in ("$0f, err", "inner.Ans$0wer", "os.Op$0en"):
        assert probe.hover(snippet, render=hover.companion) == ""


def test_a_newer_version_is_mentioned_once_it_is_known(world):
    probe = Probe(world(PROJECT))
    probe.library.locator.latest(
        probe.library.project(probe.world.path()), "example.com/go-kv", Budget()
    )
    texts = (probe.hover("store.Ol$0d") for _ in range(500))
    assert any("A newer version is available: v1.3.0." in text for text in texts)


def test_unsaved_and_saved_edits_show_at_once(world):
    probe = Probe(world(PROJECT))
    assert "saved on disk" in probe.hover("inner.Ans$0wer")
    probe.typing(
        "package inner\n\n// Answer is being typed.\nconst Answer = 43$0\n", "inner/inner.go"
    )
    assert "being typed" in probe.hover("inner.Ans$0wer")
    probe.library.workspace.close(probe.world.path("inner/inner.go"))
    assert "saved on disk" in probe.hover("inner.Ans$0wer")
    go_mod = (probe.world.root / "go.mod").read_text()
    probe.world.write("go.mod", go_mod.replace("v1.2.0", "v1.3.0"))
    assert "takes options now" in probe.hover('store.Op$0en("a")')


def test_a_missing_dependency_is_named_and_costs_only_itself(world):
    made = world(PROJECT)
    made.proxy_file("example.com/log/v2", "v2.0.0.zip").unlink()
    probe = Probe(made)
    assert "example.com/log/v2" in probe.hover("db.Log.Fl$0ush")
    assert "Flush empties" not in probe.hover("db.Log.Fl$0ush")
    assert "Open opens" in probe.hover('store.Op$0en("a")')


def test_a_file_with_no_go_mod_has_the_standard_library(world):
    probe = Probe(world('-- main.go --\npackage main\n\nimport "os"\n\nvar _ = os.Args\n'))
    assert probe.declaration("os.Ar$0gs") == "var Args []string"


def test_a_huge_type_with_a_huge_comment_still_fits(world):
    fields = "".join(f"\tField{n} int // {'word ' * 20}\n" for n in range(500))
    methods = "".join(f"func (Big) Method{n}() {{}}\n" for n in range(500))
    comment = "// Big is big.\n//\n" + f"// {'text ' * 3000}\n//\n// Deprecated: too big.\n"
    code = f"package main\n\n{comment}type Big struct {{\n{fields}}}\n\n{methods}"
    probe = Probe(world("-- go.mod --\nmodule example.com/app\n"))
    text = probe.hover(probe.typing(code + "var _ B$0ig\n"))
    assert len(text) < 5000
    assert "Big is big." in text
    assert "too big" in text


def test_a_long_example_gives_a_pointer_to_its_page(world):
    body = "\tprintln()\n" * 30
    made = world("-- go.mod --\nmodule example.com/app\n-- a.go --\npackage app\n\nfunc Run() {}\n")
    made.write(
        "a_test.go", f"package app\n\nfunc ExampleRun() {{\n{body}}}\n\nfunc TestRun() {{}}\n"
    )
    text = Probe(made).hover("R$0un", "a.go")
    assert "println" not in text
    assert "godocent doc example.com/app.Run" in text


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_any_position_of_mutated_code_gets_a_sane_answer(probe, seed):
    chance = random.Random(seed)
    text = bytearray((probe.world.root / "main.go").read_bytes())
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(text))
        noise = chance.choice(
            [b"", b"", b"(", b"}", b"`", b'"', b".", b"/*", b"\nfunc ", b"\xc3", b"[", b":="]
        )
        text[start : start + chance.randint(0, 12)] = noise
    editor = probe.library.editor
    for offset in chance.sample(range(len(text) + 1), 3):
        at = Cursor(probe.world.path("mutant.go"), bytes(text), offset)
        if found := editor.hover(at, Budget()):
            assert found.start <= offset <= found.end
            assert len(hover.full(found)) < 5000
        if completions := editor.completions(at, Budget()):
            assert completions.start <= offset
        if call := editor.call_help(at, Budget()):
            assert all(end <= len(call.label) for _, end in call.parameters)
