"""The page fallback, against a real pkgsite and against its pages with faults put in."""

from pathlib import Path

import httpx
import pytest

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NetworkError, NotFound, ParseError, Unavailable
from godocent.golang.syntax.comments import parse
from godocent.golang.syntax.declarations import read_piece
from godocent.golang.syntax.examples import read_examples
from godocent.golang.syntax.outline import read_header
from godocent.sources.pkgsite import Pkgsite
from support.gotool import go_env
from support.pkgsite import RealPkgsite
from support.world import World, split_txtar

pytestmark = pytest.mark.xdist_group("pkgsite")

MODULE = "example.com/press"
FILES = split_txtar("""
-- go.mod --
module example.com/press

go 1.24
-- README.md --
# Press

Run `press <file>`, **then** see [the site](https://example.com/x).

- one
  - nested

```go
press.Print()
```
-- press.go --
// Package press puts ink on <sheets>.
//
// # Preparation
//
//  1. lock the forme,
//     as RFC 1149 says
//  2. call [Print] or [ink.Mix]
//
// Then:
//
//	if a < b {
//		Print(nil)
//	}
//
// See the [house rules] and https://example.com/more.
//
// [house rules]: https://example.com/rules
package press

import (
	"io"
	"text/template"

	"example.com/press/ink"
)

// Sizes of paper.
const (
	A4 = 4 // The usual.
	A5 = 5
)

// Print runs one sheet.
func Print(w io.Writer) error { return nil }

// Stamp presses by hand.
//
// Deprecated: the handle breaks off.
func Stamp(t *template.Template) {}

// A Sheet is paper.
type Sheet[T any] struct {
	// Ink is wet.
	Ink ink.Colour `json:"ink"`
}

// Fold halves a [Sheet].
func (s *Sheet[T]) Fold() {}
-- web.go --
package press

import "html/template"

// Publish prints for the web.
func Publish(t *template.Template) {}
-- example_test.go --
package press_test

import (
	"fmt"

	"example.com/press"
)

// Twice is better.
func ExampleSheet_Fold_twiceOver() {
	if press.Print(nil) == nil {
		fmt.Println(`a
}`)
	}
	// Output:
	// a
	// }
}

func Example() {
	if hidden() {
		press.Stamp(nil)
	}
}
-- whole_test.go --
package press_test

import "fmt"

type job struct{}

func ExamplePrint() {
	fmt.Println(job{})
	// Output: {}
}
-- ink/ink.go --
// Package ink mixes colours.
package ink

type Colour int

func Mix() {}
-- ink/ink_windows.go --
package ink

func Spool() {}
-- tools/lever/lever_linux.go --
package lever

func Pull() {}
""")


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    place = World(tmp_path_factory.mktemp("pkgsite"))
    place.publish(MODULE, "v1.0.0", FILES)
    place.publish(MODULE, "v1.1.0", FILES | {"new.go": "package press\n\nfunc Newer() {}\n"})
    info = place.proxy_file(MODULE, "v1.1.0.info")
    (info.parents[1] / "@latest").write_bytes(info.read_bytes())
    server = RealPkgsite(place.serve().url)
    yield server
    server.stop()
    place.close()
    assert server.outside_calls == []


@pytest.fixture
def site(connect, real):
    defaults = {"GODOCENT_PKGSITE_URL": real.url, "GOOS": "linux"}
    return lambda **env: Pkgsite(*connect(**defaults | env)[:2])


@pytest.fixture
def page(real):
    return httpx.get(f"{real.url}/{MODULE}@v1.0.0", trust_env=False, timeout=60).text


@pytest.fixture
def serving(site, loopback):
    """Ask for the pinned package from a server that answers everything with one page."""

    def ask(html, status=200):
        server = loopback(hook=lambda exchange: exchange.reply(status, html))
        return site(GODOCENT_PKGSITE_URL=server.url).package(MODULE, MODULE, "v1.0.0", Budget())

    return ask


def files_of(source):
    tree, prefix = source.module.tree, f"{source.folder}/".lstrip("/")
    return {name: tree.read(prefix + name) for name in tree.listing(source.folder).files}


def declared(files):
    return {
        decl.name: (
            decl.text,
            group.doc,
            decl.doc,
            decl.comment,
            [(field.name, field.text, field.doc) for field in getattr(decl.type, "fields", ())],
        )
        for name, content in files.items()
        if name.endswith(".go") and not name.endswith("_test.go") and "/" not in name
        for group in read_piece(content).groups
        for decl in group.decls
    }


def examples(files):
    return {
        example.name: (example.doc, example.code, example.output, example.whole_file)
        for name, content in files.items()
        if name.endswith("_test.go")
        for example in read_examples(content)
    }


def test_a_page_gives_the_same_model_as_the_source_of_that_version(site):
    source = site().package(MODULE, MODULE, "v1.0.0", Budget())
    rebuilt, written = files_of(source), {name: text.encode() for name, text in FILES.items()}
    assert declared(rebuilt) == declared(written)
    assert examples(rebuilt) == examples(written)
    assert parse(read_header(rebuilt["doc.go"]).doc) == parse(read_header(written["press.go"]).doc)
    origin = source.module.origin
    assert (origin.module, origin.version, origin.source) == (MODULE, "v1.0.0", "pkgsite")
    assert "partial" in origin.notes[0]


def test_imports_are_recovered_even_when_two_share_a_name(site):
    files = files_of(site().package(MODULE, MODULE, "v1.0.0", Budget()))

    def imports_beside(text):
        (content,) = (content for content in files.values() if text in content)
        return {each.path for each in read_header(content).imports}

    assert {"io", f"{MODULE}/ink"} <= imports_beside(b"func Print(")
    assert {"text/template"} == imports_beside(b"func Stamp(") & {"text/template", "html/template"}
    assert "html/template" in imports_beside(b"func Publish(")


def test_the_readme_and_subdirectories_come_along_and_a_file_can_be_opened(site):
    tree = site().package(MODULE, MODULE, "v1.0.0", Budget()).module.tree
    assert tree.read("README.md").decode() == FILES["README.md"].replace("```go", "```")
    assert [folder for folder, _ in tree.walk()] == ["", "ink", "tools", "tools/lever"]
    assert read_header(tree.read("ink/doc.go")).doc == "Package ink mixes colours."
    assert Path(tree.extract("doc.go")).read_bytes() == tree.read("doc.go")


def test_packages_of_one_version_are_kept_apart(site):
    for path in (MODULE, f"{MODULE}/ink"):
        source = site().package(path, MODULE, "v1.0.0", Budget())
        assert f"package {path.rpartition('/')[2]}\n".encode() in files_of(source)["doc.go"]


def test_no_version_means_the_latest_and_says_which(site):
    source = site().package(MODULE, None, None, Budget())
    assert source.module.origin.version == "v1.1.0"
    assert "Newer" in declared(files_of(source))


def test_the_page_is_for_the_users_platform_where_there_is_one(site):
    windows = site(GOOS="windows")
    source = windows.package(f"{MODULE}/ink", MODULE, "v1.0.0", Budget())
    assert (source.folder, "Spool" in declared(files_of(source))) == ("ink", True)
    assert "windows/amd64" in source.module.origin.notes[0]
    lever = windows.package(f"{MODULE}/tools/lever", MODULE, "v1.0.0", Budget())
    assert "Pull" in declared(files_of(lever))


def test_the_standard_library_is_served_only_at_the_release_asked_for(site):
    release, client = go_env("GOVERSION"), site(GOPRIVATE="*")
    source = client.package("unicode/utf8", "std", release, Budget())
    assert (source.module.origin.version, source.folder) == (release, "unicode/utf8")
    assert declared(files_of(source))["RuneLen"][0] == "func RuneLen(r rune) int"
    with pytest.raises(Unavailable, match=r"for unicode/utf8@go1\.20"):
        client.package("unicode/utf8", "std", "go1.20", Budget())


def test_the_real_search_api_is_read(site):
    found = site().search("json", 3, Budget()).packages[0]
    assert (found.path, found.name, found.module) == ("encoding/json", "json", "std")
    assert found.version == go_env("GOVERSION")


@pytest.mark.parametrize(
    ("path", "version"),
    [(f"{MODULE}/gone", "v1.0.0"), (MODULE, "v1.9.0"), (f"{MODULE}/tools", "v1.0.0")],
)
def test_what_is_no_package_is_not_found(site, path, version):
    with pytest.raises(NotFound):
        site().package(path, MODULE, version, Budget())


@pytest.mark.parametrize(("path", "version"), [("a/../b", None), ("a?b", None), ("a", "v1/x")])
def test_a_malformed_path_or_version_never_becomes_a_url(site, path, version):
    with pytest.raises(InvalidInput):
        site().package(path, None, version, Budget())


def test_a_page_is_kept_for_offline_use_and_marked_stale(site):
    online = site().package(MODULE, MODULE, "v1.0.0", Budget())
    offline = site(GODOCENT_OFFLINE="1", GODOCENT_CACHE_TTL="0")
    source = offline.package(MODULE, MODULE, "v1.0.0", Budget())
    assert files_of(source) == files_of(online)
    assert "stale" in source.module.origin.notes[1]
    assert offline.cached_packages()[0].synopsis == "Package press puts ink on <sheets>."


@pytest.mark.parametrize(
    "name",
    [
        "data-version",
        "UnitHeader-titleHeading",
        "Documentation-content",
        "Documentation-declaration",
        "Documentation-exampleDetails",
        "Documentation-exampleCode",
        "pkg-overview",
        "data-kind",
    ],
)
def test_changed_markup_is_a_parse_error(serving, page, name):
    with pytest.raises(ParseError):
        serving(page.replace(name, "renamed"))


@pytest.mark.parametrize("html", ["", "<html><body>Log in</body></html>"])
def test_an_empty_or_foreign_page_is_a_parse_error(serving, html):
    with pytest.raises(ParseError):
        serving(html)


def test_a_page_of_another_version_is_refused(serving, page):
    with pytest.raises(Unavailable, match=r"v1\.1\.0"):
        serving(page.replace("v1.0.0", "v1.1.0"))


def test_a_page_that_may_not_show_docs_says_so(serving, page):
    with pytest.raises(NotFound, match="licence"):
        serving(page.replace('class="UnitDoc"', 'class="UnitDetails-contentEmpty"'))


@pytest.mark.parametrize("status", [403, 500])
def test_a_failing_site_is_a_network_error(serving, status):
    with pytest.raises(NetworkError, match=str(status)):
        serving("Sorry", status)
