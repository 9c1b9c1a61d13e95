import pytest

from godocent.base.errors import ChecksumMismatch, InvalidInput, NotFound, ParseError
from godocent.render import pages
from support.clients import run_cli
from support.probe import Probe
from support.world import World

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.24

    require (
    	example.com/go-router/v5 v5.1.0
    	gopkg.in/conf.v3 v3.0.0
    )
    -- app.go --
    // Package app is ours.
    package app

    // helper is private.
    func helper() {}
    -- gopkg.in/conf.v3@v3.0.0/conf.go --
    package conf

    func Load() {}
    -- example.com/go-router/v5@v5.1.0/go.mod --
    module example.com/go-router/v5
    -- example.com/go-router/v5@v5.1.0/Readme.MD --
    # Router

    [![badge](https://example.com/b.svg)](https://example.com) <script>alert(1)</script>
    See [the guide](docs/guide.md), [a file](go.mod) and [this](command:run), not `[x](y.md)`.
    -- example.com/go-router/v5@v5.1.0/doc.go --
    // Copyright nobody.

    // Package router sends requests on. It is small.
    //
    //go:generate nothing
    package router
    -- example.com/go-router/v5@v5.1.0/gen.go --
    //go:build ignore

    // Gen writes tables.
    package main

    func Generate() {}
    -- example.com/go-router/v5@v5.1.0/router.go --
    package router

    import (
    	"sync"

    	"example.com/go-router/v5/internal/tree"
    )

    // Mux routes.
    type Mux struct {
    	// Limit caps the routes.
    	Limit int `json:"limit"`
    	A, B  bool // two switches
    	sync.Locker
    	base
    	secret string
    }

    type base struct{}

    // Reset forgets the routes.
    func (*base) Reset() {}

    // Get adds a route.
    //
    //go:noinline
    func (m *Mux) Get(
    	pattern string,
    ) {
    }

    func (m *Mux) hidden() {}

    // NewRouter makes a Mux.
    func NewRouter() (*Mux, error) { return nil, nil }

    // Node is a tree's node.
    type Node = tree.Node

    // Copy looks like a Node.
    type Copy tree.Node

    type Verb int

    // The verbs.
    const (
    	Read Verb = iota
    	Write
    	unknown
    )

    func Walk[S ~[]E, E any](
    	nodes S, // in order
    	visit func(E),
    ) {
    }
    -- example.com/go-router/v5@v5.1.0/pipe_windows.go --
    package router

    func (m *Mux) Pipe() {}
    -- example.com/go-router/v5@v5.1.0/example_test.go --
    package router_test

    func Example() {}

    func ExampleMux_Get_twice() {
    	println(2)
    	// Unordered output: 2
    }

    func ExampleGone() {}

    func TestNothing() {}
    -- example.com/go-router/v5@v5.1.0/middleware/log.go --
    package middleware

    func Logger() {}
    -- example.com/go-router/v5@v5.1.0/internal/tree/tree.go --
    package tree

    type Node struct{ Depth int }

    // Find goes down.
    func (Node) Find() {}
    -- example.com/go-router/v5@v5.2.0/go.mod --
    module example.com/go-router/v5
    -- example.com/go-router/v5@v5.2.0/router.go --
    package router

    func NewFastRouter() {}
    -- example.com/tools@v1.0.0/README.md --
    Only commands here.
    -- example.com/tools@v1.0.0/cmd/saw/main.go --
    package main
"""
ROUTER = "example.com/go-router/v5"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(World(tmp_path_factory.mktemp("router"), PROJECT))


def test_a_package_has_its_overview_index_and_surroundings(probe):
    doc = probe.doc(ROUTER)
    assert (doc["name"], doc["version"], doc["pinned"]) == ("router", "v5.1.0", True)
    assert doc["synopsis"] == "Package router sends requests on."
    assert doc["overview"] == "Package router sends requests on. It is small."
    assert doc["readme"].startswith("# Router\n")
    assert doc["subdirectories"] == [f"{ROUTER}/middleware"]
    assert doc["imports"] == [f"{ROUTER}/internal/tree", "sync"]
    assert [each["signature"] for each in doc["symbols"]] == [
        "func NewRouter() (*Mux, error)",
        "func Walk[S ~[]E, E any](nodes S, visit func(E))",
        "type Copy tree.Node",
        "type Mux struct",
        "type Node = tree.Node",
        "type Verb int",
        "const Read Verb = iota",
        "const Write Verb",
    ]


def test_a_type_has_its_fields_constructors_and_promoted_methods(probe):
    doc = probe.doc("router.Mux")
    assert doc["definition"] == (
        "type Mux struct {\n"
        "\t// Limit caps the routes.\n"
        '\tLimit int `json:"limit"`\n'
        "\tA, B  bool // two switches\n"
        "\tsync.Locker\n"
        "\t// Has unexported fields.\n"
        "}"
    )
    assert [each["name"] for each in doc["constructors"]] == ["NewRouter"]
    assert [each["name"] for each in doc["methods"]] == ["Get", "Lock", "Reset", "Unlock"]
    assert doc["methods"][0]["receiver"] == "m *Mux"
    assert doc["methods"][0]["documentation"] == "Get adds a route."
    assert [each["name"] for each in probe.doc("router.Verb")["values"]] == ["Read", "Write"]


def test_an_alias_has_methods_and_a_defined_type_only_fields(probe):
    assert probe.doc("router.Node.Find")["documentation"] == "Find goes down."
    assert probe.doc("router.Copy.Depth")["signature"] == "field Depth int"
    with pytest.raises(NotFound):
        probe.doc("router.Copy.Find")


def test_examples_stand_with_their_symbol(probe):
    (example,) = probe.doc("router.Mux.Get")["examples"]
    assert example["name"] == "ExampleMux_Get_twice"
    assert (example["code"].strip(), example["output"].strip()) == ("println(2)", "2")
    assert probe.doc("router.Mux")["examples"] == []


def test_the_location_can_be_opened(probe):
    path, _, line = probe.doc("router.NewRouter")["location"].rpartition(":")
    with open(path) as file:
        assert file.readlines()[int(line) - 1].startswith("func NewRouter")


@pytest.mark.parametrize(
    ("target", "package", "name", "version"),
    [
        (f"{ROUTER}.Mux.Get", ROUTER, "Mux.Get", "v5.1.0"),
        (f"{ROUTER} Mux.Get", ROUTER, "Mux.Get", "v5.1.0"),
        (f"{ROUTER}.NewFastRouter@latest", ROUTER, "NewFastRouter", "v5.2.0"),
        (f"{ROUTER}@v5.2.0 NewFastRouter", ROUTER, "NewFastRouter", "v5.2.0"),
        (
            f"https://pkg.go.dev/{ROUTER}@v5.1.0/middleware#Logger",
            f"{ROUTER}/middleware",
            "Logger",
            "v5.1.0",
        ),
        ("router.(*Mux).Get", ROUTER, "Mux.Get", "v5.1.0"),
        ("router.newrouter", ROUTER, "NewRouter", "v5.1.0"),
        ("middleware.Logger", f"{ROUTER}/middleware", "Logger", "v5.1.0"),
        ("router/middleware.Logger", f"{ROUTER}/middleware", "Logger", "v5.1.0"),
        ("gopkg.in/conf.v3.Load", "gopkg.in/conf.v3", "Load", "v3.0.0"),
        ("conf.Load", "gopkg.in/conf.v3", "Load", "v3.0.0"),
        (". helper", "example.com/app", "helper", None),
    ],
)
def test_targets_are_forgiving(probe, target, package, name, version):
    doc = probe.doc(target)
    assert (doc["packagePath"], doc["name"], doc["version"]) == (package, name, version)


@pytest.mark.parametrize(
    ("target", "package"),
    [
        ("http.Get", "net/http"),
        ("rand.Text", "crypto/rand"),
        ("rand.IntN", "math/rand/v2"),
        ("append", "builtin"),
        ("unsafe.Pointer", "unsafe"),
    ],
)
def test_short_forms_in_the_standard_library(probe, target, package):
    assert probe.doc(target)["packagePath"] == package


def test_what_is_only_on_another_platform_is_marked(probe):
    assert probe.doc("syscall.LoadDLL")["availability"] == "Windows only"
    assert probe.doc("router.Mux.Pipe")["availability"] == "Windows only"
    assert "availability" not in probe.doc("router.Mux")


def test_the_release_that_added_a_name_is_given(probe):
    assert probe.doc("http.Request.Pattern")["addedIn"] == "go1.23"
    assert probe.doc("log/slog")["addedIn"] == "go1.21"
    assert "addedIn" not in probe.doc("http.Request")


@pytest.mark.parametrize(
    ("target", "phrase"),
    [
        ("router.NewRuoter", "Nearest names: NewRouter"),
        ("router.Mux.Rest", "Mux.Reset"),
        ("router.Get", "Mux.Get"),
        ("router.NewFastRouter", "It exists in v5.2.0"),
        ("router.Generate", f"is not in {ROUTER}@v5.1.0"),
        ("router.Mux.hidden", "is not in"),
        (f"{ROUTER}/midleware", f"Did you mean {ROUTER}/middleware"),
        ("net/htpp", "Did you mean net/http"),
        (f"{ROUTER}@v5.9.0", "v5.9.0"),
    ],
)
def test_what_does_not_exist_says_what_does(probe, target, phrase):
    with pytest.raises(NotFound) as raised:
        probe.doc(target)
    assert phrase in str(raised.value)


@pytest.mark.parametrize(
    "target", ["", "a b c d", "fmt@", "fmt 1x", "example.com/a/../b", "x" * 2000]
)
def test_a_malformed_target_is_refused(probe, target):
    with pytest.raises(InvalidInput):
        probe.doc(target)


def test_a_module_with_no_root_package_shows_what_it_has(probe):
    doc = probe.doc("example.com/tools")
    assert (doc["readme"], doc["pinned"]) == ("Only commands here.", False)
    assert doc["subdirectories"] == ["example.com/tools/cmd/saw"]


def test_pages_link_to_each_other_and_stay_in_their_version(probe):
    pinned = pages.doc_page(probe.model("router.Mux")).markdown
    assert "[NewRouter](godocent:/doc/example.com%2Fgo-router%2Fv5%20NewRouter)" in pinned
    assert "router.go#L10)" in pinned
    other = pages.doc_page(probe.model(f"{ROUTER}@v5.2.0")).markdown
    assert "(godocent:/doc/example.com%2Fgo-router%2Fv5@v5.2.0%20NewFastRouter)" in other


def test_a_readme_on_a_page_keeps_its_text_and_leads_only_to_guides(probe):
    readme = pages.doc_page(probe.model(ROUTER)).markdown.partition("## README\n\n")[2]
    guide = "godocent:/guide/example.com%2Fgo-router%2Fv5/docs%2Fguide.md"
    assert readme.startswith("### Router\n")
    assert f"See [the guide]({guide}), a file and " in readme
    assert "`[x](y.md)`" in readme
    assert not any(each in readme for each in ("<script", "b.svg", "](command:"))


def test_constants_that_scale_a_typed_one_stand_with_its_type(probe):
    assert "Hour" in [each["name"] for each in probe.doc("time.Duration")["values"]]


def test_a_folder_is_taken_from_where_the_user_is(world):
    made = world("-- go.mod --\nmodule example.com/app\n-- a/b/b.go --\npackage b\n\nfunc B() {}\n")
    assert "example.com/app/a/b" in run_cli(made, "doc", "-C", "a", "./b").stdout
    assert "func B()" in run_cli(made, "doc", "-C", "a/b", "B").stdout


def test_files_that_are_not_go_are_an_error_rather_than_an_empty_package(world):
    made = world("-- go.mod --\nmodule example.com/app\n-- a.go --\n<html>\n")
    with pytest.raises(ParseError, match="package clause"):
        Probe(made).doc("example.com/app")


def test_one_symbol_costs_one_parse_and_none_in_the_next_process(world, monkeypatch):
    from godocent.golang.syntax import declarations

    made = world("-- go.mod --\nmodule example.com/app\n")
    files = {f"f{n}.go": f"package wide\n\nfunc F{n}() {{}}\n" for n in range(50)}
    made.publish("example.com/wide", "v1.0.0", files)
    parsed, read_piece = [], declarations.read_piece
    monkeypatch.setattr(declarations, "read_piece", lambda *a: parsed.append(a) or read_piece(*a))
    for _ in range(2):
        assert Probe(made).doc("example.com/wide.F7")["signature"] == "func F7()"
        assert len(parsed) == 1


def test_a_download_that_fails_its_checksum_shows_nothing(world):
    made = world(PROJECT)
    made.publish("gopkg.in/conf.v3", "v3.0.0", {"conf.go": "package conf\n\nfunc Load(int) {}\n"})
    probe = Probe(made)
    for _ in range(2):
        with pytest.raises(ChecksumMismatch):
            probe.doc("conf.Load")
    assert probe.doc("router.Mux")["name"] == "Mux"
