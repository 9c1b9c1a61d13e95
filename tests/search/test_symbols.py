import shutil
import threading
import time
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound
from godocent.features.search import index, service
from godocent.features.search.index import SymbolIndex
from support.caches import KV, SHOP, opened, shop
from support.clients import run_cli
from support.locating import eventually
from support.world import World

TOOLS = """
-- go.mod --
module example.com/app
go 1.21
require example.com/kv v1.0.0
require example.com/tools v1.0.0
require example.com/codec v1.1.0 // indirect
-- internal/bill/bill.go --
package bill

// Total adds up an invoice.
func Total() int { return 0 }

// round is for invoices too.
func round() {}
-- example.com/tools@v1.0.0/tools.go --
package tools

type Test struct{ common }

type common struct{}

// TempDir returns a scratch folder.
func (*common) TempDir() string { return "" }

type Pool struct {
	// Idle is how long a worker lingers.
	Idle int
}

// SetMaxOpenConns bounds the pool.
func (*Pool) SetMaxOpenConns(n int) {}

// Shutdown stops the pool gracefully.
func (*Pool) Shutdown() {}

// Close drains the stream.
func (*Pool) Close() error { return nil }

// Stamp digests a blob.
//
// Deprecated: Use Fingerprint.
func Stamp() {}

// Fingerprint digests a blob.
func Fingerprint() {}
-- example.com/tools@v1.0.0/tools_test.go --
package tools

// Giraffe helps tests.
func Giraffe() {}
-- example.com/tools@v1.0.0/internal/zoo/zoo.go --
package zoo

func Giraffe() {}
-- example.com/tools@v1.0.0/cmd/zoo/main.go --
package main

func Giraffe() {}
"""


def find(library, query, **options):
    return library.search.symbols(library.project(), query, 10, Budget(), **options)


def names(library, query):
    return [hit.symbol.removeprefix("example.com/") for hit in find(library, query).hits]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    w = World(tmp_path_factory.mktemp("search"), SHOP + TOOLS, GOROOT="$ROOT/../go")
    with opened(w) as library:
        yield library


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("graceful shutdown", "tools.Pool.Shutdown"),
        ("How do I unlock a ledger?", "kv.Open"),
        ("temporary directory", "tools.Test.TempDir"),
        ("t.TmpDir", "tools.Test.TempDir"),
        ("MaxOpen", "tools.Pool.SetMaxOpenConns"),
        ("set_max_open_conns", "tools.Pool.SetMaxOpenConns"),
        ("Fingerpirnt", "tools.Fingerprint"),
        ("(*tools.Pool).Close", "tools.Pool.Close"),
        ("worker lingers", "tools.Pool.Idle"),
        ("println", "fmt.Println"),
        ("sum an invoice", "app/internal/bill.Total"),
    ],
)
def test_the_meant_symbol_comes_first(library, query, symbol):
    assert names(library, query)[0] == symbol


def test_only_the_pinned_version_is_searched(library):
    hit = find(library, "kv.Open").hits[0]
    assert (hit.signature, hit.origin.version) == ("func Open(folder string) *Store", "v1.0.0")
    assert "kv.Open" not in names(library, "options")


def test_a_direct_dependency_comes_before_an_indirect_one(library):
    direct, indirect = find(library, "drain the stream").hits[:2]
    assert (direct.name, direct.indirect) == ("Pool.Close", False)
    assert (indirect.package, indirect.indirect) == ("example.com/codec", True)


def test_a_deprecated_symbol_is_marked_and_follows_its_replacement(library):
    hits = find(library, "digest a blob").hits[:2]
    assert [(hit.name, hit.deprecated) for hit in hits] == [
        ("Fingerprint", False),
        ("Stamp", True),
    ]


def test_what_the_project_cannot_call_stays_out(library):
    assert names(library, "Giraffe") == []
    assert "app/internal/bill.round" not in names(library, "round invoices")


CGO = """
-- go.mod --
module example.com/app
go 1.21
require example.com/lens v1.0.0
-- example.com/lens@v1.0.0/lens.go --
package lens

import "C"

func Sharpen() {}
func Version(native bool) {}
-- example.com/lens@v1.0.0/stub.go --
//go:build !cgo

package lens

func Version() {}
-- example.com/lens@v1.0.0/raw/raw.go --
package raw

import "C"

func Develop() {}
"""


@pytest.mark.parametrize(
    ("cgo", "mark", "version"),
    [("0", "needs cgo", "func Version()"), ("1", "", "func Version(native bool)")],
)
def test_what_needs_cgo_is_found_and_marked_where_cgo_is_off(world, cgo, mark, version):
    with opened(world(CGO, CGO_ENABLED=cgo)) as library:
        asked = ("lens.Sharpen", "raw.Develop", "lens.Version")
        hits = [find(library, query).hits[0] for query in asked]
    assert [(hit.signature, hit.availability) for hit in hits] == [
        ("func Sharpen()", mark),
        ("func Develop()", mark),
        (version, ""),
    ]


@settings(max_examples=150)
@given(st.text(st.characters() | st.sampled_from("\"'*()^:.-/ \0"), max_size=40).filter(str.strip))
def test_any_text_is_a_query(library, text):
    assert not find(library, text).partial
    assert "kv.Open" in names(library, f"unlock the ledger folder {text}")


@pytest.mark.parametrize(
    "query", ['"ledger', "ledger AND NOT", "NEAR(ledger, 2) OR", "ledger*'; --"]
)
def test_query_syntax_is_only_text(library, query):
    assert names(library, query)[0] == "kv.Open"


@pytest.mark.parametrize(("query", "limit"), [(" ", 1), ("x" * 1001, 1), ("x", 0), ("x", 101)])
def test_a_bad_query_or_limit_is_refused(library, query, limit):
    with pytest.raises(InvalidInput):
        library.search.symbols(library.project(), query, limit, Budget())


def test_edits_to_the_project_and_to_go_mod_show_in_the_next_search(world):
    w = shop(world)
    with opened(w) as library:
        assert names(library, "Refund") == []
        w.write("pay/pay.go", "package pay\n\nfunc Refund() {}\n")
        assert names(library, "Refund") == ["app/pay.Refund"]
        shutil.rmtree(w.root / "pay")
        assert names(library, "Refund") == []
        w.write("go.mod", f"module example.com/app\ngo 1.21\nrequire {KV} v1.1.0\n")
        assert find(library, "kv.Open").hits[0].origin.version == "v1.1.0"


def test_a_module_version_is_indexed_once_for_all_processes_and_projects(world):
    w, reports = shop(world), []
    w.write("../other/go.mod", f"module example.com/other\ngo 1.21\nrequire {KV} v1.0.0\n")
    shutil.copy(w.root / "go.sum", w.path("../other"))
    for folder in ("", "../other"):
        with opened(w) as library:
            reports.append([])
            budget = Budget(progress=reports[-1].append)
            found = library.search.symbols(library.project(w.path(folder)), "ledger", 1, budget)
            assert found.hits[0].symbol == f"{KV}.Open"
    assert [any(r.title == f"Indexing {KV}" for r in each) for each in reports] == [True, False]


def test_a_module_that_cannot_be_had_is_named_and_spares_the_rest(world):
    w = shop(world)
    w.proxy_file("example.com/codec", "v1.1.0.zip").unlink()
    with opened(w) as library:
        found = find(library, "ledger")
    assert found.hits[0].symbol == f"{KV}.Open"
    assert [each.module for each in found.skipped] == ["example.com/codec"]


def test_a_picker_gets_partial_results_marked_so(world, monkeypatch):
    w, release, shelve = shop(world), threading.Event(), service.shelve

    def slow_for_kv(shelves, loader, project, wanted, budget):
        assert wanted.module.origin.module != KV or release.wait(30)
        shelve(shelves, loader, project, wanted, budget)

    monkeypatch.setattr(service, "shelve", slow_for_kv)
    with opened(w) as library:
        deadline = time.monotonic() + 20
        while not (found := find(library, "line or ledger", wait=False)).hits:
            assert time.monotonic() < deadline
        assert found.partial and [hit.symbol for hit in found.hits] == ["fmt.Println"]
        release.set()
        found = find(library, "line or ledger")
        assert not found.partial and f"{KV}.Open" in [hit.symbol for hit in found.hits]


@pytest.mark.parametrize("content", [b"", b"not a database" * 1000])
def test_a_damaged_index_is_built_again(world, content):
    w = shop(world)
    before = run_cli(w, "search", "ledger").stdout
    for path in (w.cache / "index").glob(f"{index.FILE_NAME}*"):
        path.write_bytes(content)
    assert run_cli(w, "search", "ledger").stdout == before and f"{KV}.Open" in before


TWINS = """
-- go.mod --
module example.com/app
go 1.24
require (
	example.com/go-broker v1.0.0
	example.com/mail v1.0.0
)
-- example.com/go-broker@v1.0.0/b.go --
package broker
type Config struct {
	Consumer struct {
		// MaxHandlingTime bounds the work on one message.
		MaxHandlingTime int
	}
}
// Publish sends a message.
func Publish() {}
// Drain waits for every message that was sent.
func Drain() {}
// BetaPublish sends a message.
func BetaPublish() {}
func Frob() {}
-- example.com/go-broker@v1.0.0/README.md --
## Quiesce a shard

Call `broker.Frob()`.
-- example.com/mail@v1.0.0/m.go --
package mail
// Send sends a message.
func Send() {}
"""


def hits_of(library, query, **options):
    found = library.search.symbols(library.project(), query, 10, Budget(), **options)
    return [hit.symbol.removeprefix("example.com/") for hit in found.hits]


def test_a_search_is_kept_to_a_module_that_is_given_or_named(world):
    with opened(world(TWINS)) as library:
        assert hits_of(library, "send a message", module="mail") == ["mail.Send"]
        for kept in (
            hits_of(library, "send a message", module="example.com/go-broker"),
            hits_of(library, "broker send a message"),
        ):
            assert all(each.startswith("go-broker.") for each in kept)
            assert kept[:2] == ["go-broker.Publish", "go-broker.Drain"]  # The twin has sunk.
        assert hits_of(library, "MaxHandlingTime")[0] == "go-broker.Config.Consumer.MaxHandlingTime"
        assert hits_of(library, "quiesce shard", module="broker")[0] == "go-broker.Frob"
        with pytest.raises(NotFound, match="does not require"):
            hits_of(library, "send", module="example.com/other")


def test_after_an_upgrade_only_changed_packages_are_read(world):
    w = world("-- go.mod --\nmodule example.com/app\nrequire example.com/kv v1.0.0\n")
    for version, name in (("v1.0.0", "Old"), ("v1.0.1", "Fresh")):
        files = {f"p{n}/p.go": f"package p\nfunc Same{n}() {{}}\n" for n in range(5)}
        w.publish("example.com/kv", version, files | {"k.go": f"package kv\nfunc {name}() {{}}\n"})
    w.write("go.sum", "".join(w.sums))
    with opened(w) as library:
        assert hits_of(library, "Old", module="kv")[0] == "kv.Old"
        w.write("go.mod", "module example.com/app\nrequire example.com/kv v1.0.1\n")
        reports = []
        budget = Budget(progress=reports.append)
        found = library.search.symbols(library.project(), "Fresh", 5, budget, module="kv")
        assert found.hits[0].name == "Fresh" and hits_of(library, "Same3", module="kv")
    assert next((r.done, r.total) for r in reports if r.title.startswith("Indexing")) == (5, 6)


def test_past_the_caches_limit_what_is_synced_keeps_its_index(world):
    w = world(TWINS)
    other = w.write(
        "../other/go.mod", "module example.com/other\nrequire example.com/mail v1.0.0\n"
    )
    with opened(w) as library:
        hits_of(library, "send a message")
        library.sync.sync(library.project(str(other)), Budget())
    with opened(w, GODOCENT_CACHE_MAX_MB="0.001") as library:
        library.upkeep.prune()
        index = SymbolIndex(str(w.cache))
        kept = {each.key.split()[0] for each in index.holdings()}
        index.database.close()
    assert kept == {"std", "example.com/mail"}


def test_a_tool_gets_a_partial_answer_while_a_module_is_missing(world):
    w = world(TWINS)
    w.download("example.com/mail")
    proxy = w.serve(lambda exchange: exchange.hang())
    with opened(w) as library:
        search = partial(library.search.symbols, library.project(), "mail.Send", 5, Budget())
        eventually(lambda: (found := search(patience=0.5)).partial and found.hits, 60)
        proxy.release()
        assert not search().partial


STORE = """
-- go.mod --
module example.com/app
go 1.24
require (
	example.com/keeper/api v1.0.0
	example.com/mail v1.0.0
)
-- example.com/keeper/api@v1.0.0/k.go --
package api
// Limits tunes a client.
//
// Burst is how many letters may leave in one second.
type Limits struct {
	Burst int
	Floor int
}
// Snapshot dumps the store.
func Snapshot() {}
// Wedge takes a lease on a key.
func Wedge() {}
// WedgeContext takes a lease on a key.
func WedgeContext() {}
// MustWedge takes a lease on a key.
func MustWedge() {}
// Perch takes a lease on a key, politely.
func Perch() {}
-- example.com/mail@v1.0.0/m.go --
package mail
// Reserve takes a lease on a key.
func Reserve() {}
// Region is of a parcel.
func Region() {}
// Barcode is of a parcel.
func Barcode() {}
// Flush is for a parcel.
func Flush() {}
// County is a shire.
func County() {}
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with opened(World(tmp_path_factory.mktemp("store"), STORE)) as library:
        yield library


def test_everyday_english_finds_the_word_that_the_docs_have(store):
    assert hits_of(store, "back up everything", module="keeper/api") == ["keeper/api.Snapshot"]


@pytest.mark.parametrize(
    ("query", "name"), [("country of a parcel", "Region"), ("a parcel goes right now", "Flush")]
)
def test_a_paraphrase_of_a_word_or_of_two_decides_between_equals(store, query, name):
    assert hits_of(store, query, module="mail")[0] == f"mail.{name}"


def test_an_everyday_word_is_not_taken_for_a_slip(store):
    assert hits_of(store, "the countyy", module="mail") == ["mail.County"]
    assert "mail.County" not in hits_of(store, "the country", module="mail")


def test_a_field_is_found_by_what_its_type_says_of_it(store):
    found = hits_of(store, "letters in one second", module="keeper/api")
    assert "keeper/api.Limits.Burst" in found[:2]


def test_a_module_that_ends_in_api_goes_by_the_element_before(store):
    assert "mail.Reserve" in hits_of(store, "api take a lease on a key")
    kept = hits_of(store, "keeper take a lease on a key")
    assert kept and all(each.startswith("keeper/api.") for each in kept)


def test_variants_of_one_function_let_another_answer_pass(store):
    found = hits_of(store, "take a lease on a key", module="keeper/api")
    assert "keeper/api.Perch" in found[:3] and len(found) == 4
