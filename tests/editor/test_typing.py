"""Completion and signature help, in code as it is while being typed."""

import pytest

from godocent.base.budget import Budget
from godocent.render import hover
from support.probe import Probe
from support.world import World

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.24

    require example.com/mail v1.0.0
    -- example.com/mail@v1.0.0/mail.go --
    package mail

    type envelope struct {
    	Stamp int
    	glue  bool
    }

    // Letter is folded once.
    type Letter struct {
    	envelope
    	// To names the reader.
    	To    string
    	Pages []Page
    }

    type Page struct{ Text string; Number int }

    // Send posts a letter.
    func (l *Letter) Send(to string, grams int, stamps ...string) error { return nil }

    func New() *Letter { return nil }

    // Deprecated: use New.
    func Draft() {}

    func Weigh[T any](pages []T, round bool) int { var Local int; return Local }

    func sort() {}
    -- example.com/mail@v1.0.0/mail_windows.go --
    package mail

    func Fax() {}
    -- example.com/mail@v1.0.0/parcel/parcel.go --
    package parcel

    func Wrap() {}
    -- example.com/mail@v1.0.0/internal/van/van.go --
    package van
"""
HEAD = 'package main\n\nimport "example.com/mail"\n\nfunc main() {\n\tl := mail.New()\n\t'
LETTER = ["Pages", "Send", "To", "Stamp"]


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(World(tmp_path_factory.mktemp("mail"), PROJECT))


@pytest.mark.parametrize(
    ("rest", "labels"),
    [
        ("mail.$0\n}\n", ["Draft", "Letter", "New", "Page", "Weigh"]),
        ("mail.we$0\n}\n", ["Weigh"]),
        ("l.$0\n\tx := 1\n}\n", LETTER),
        ("defer l.$0\n}\n", LETTER),
        ("if l.$0\n}\n", LETTER),
        ("switch l.$0\n}\n", LETTER),
        ("switch {\n\tcase l.$0\n\t}\n}\n", LETTER),
        ("for i := 0; i < l.$0\n}\n", LETTER),
        ("for range len(l.Pa$0\n}\n", ["Pages"]),
        ("go func() { println(l.Pages[0].$0", ["Number", "Text"]),
        ("l.Send(\n\t\tl.\n\t\t\t$0", LETTER),
        ("l.To = = 1\n\tl.$0\n}\n", LETTER),
        ("var p mail.Pa$0\n}\n", ["Page"]),
        ("mail.Letter.$0\n}\n", ["Send"]),
        ("_ = mail.Letter{$0}\n}\n", ["To", "Pages"]),
        ('_ = mail.Letter{Pages: []mail.Page{{Text: "", $0', ["Number"]),
        ("unknown.$0\n}\n", []),
        ("// l.$0\n}\n", []),
        ('_ = "l.$0"\n}\n', []),
        ("_ = 1.$0\n}\n", []),
    ],
)
def test_completion(probe, rest, labels):
    assert probe.labels(HEAD + rest) == labels


def test_names_in_scope_come_innermost_first(probe):
    labels = probe.labels(HEAD + "maker := 1\n\tma$0\n\tmarker := 2\n}\n")
    assert labels[:3] == ["maker", "mail", "main"]
    assert {"make", "max", "maps"} < set(labels)
    assert "marker" not in labels


def test_deprecated_candidates_are_marked_and_docs_come_on_request(probe):
    found = probe.completions(HEAD + "mail.$0")
    assert [each.label for each in found.candidates if each.deprecated] == ["Draft"]
    doc = probe.library.editor.candidate_doc(found.serial, 1, Budget())
    assert hover.prose(doc) == "Letter is folded once."


def test_import_paths_leave_out_what_cannot_be_imported(probe):
    labels = probe.labels('package main\n\nimport (\n\t"fmt"\n\t"example.com/$0\n)\n')
    assert labels == ["example.com/mail", "example.com/mail/parcel"]
    assert probe.labels('package main\n\nimport "net/http/httpte$0"') == ["net/http/httptest"]


@pytest.mark.parametrize(
    ("imports", "typed", "expected"),
    [
        ("", "parcel.Wr", '\n\nimport "example.com/mail/parcel"'),
        ('\n\nimport "os"', "parc", '\n\nimport "os"\nimport "example.com/mail/parcel"'),
        (
            '\n\nimport (\n\t"fmt"\n\t"time" // why\n)',
            "strings.Cu",
            '\n\nimport (\n\t"fmt"\n\t"strings"\n\t"time" // why\n)',
        ),
        ('\n\nimport (\n\t"time"\n)', "bytes.Cu", '\n\nimport (\n\t"bytes"\n\t"time"\n)'),
        (
            '\n\nimport (\n\t"os"\n)',
            "parcel.",
            '\n\nimport (\n\t"os"\n\n\t"example.com/mail/parcel"\n)',
        ),
    ],
)
def test_a_package_that_is_not_imported_comes_with_its_import(probe, imports, typed, expected):
    body = "\n\nfunc main() {\n\t"
    edit = probe.completions(f"package main{imports}{body}{typed}$0").candidates[0].import_edit
    text = f"package main{imports}{body}"
    assert text[: edit.offset] + edit.text + text[edit.offset :] == f"package main{expected}{body}"


SEND = "Send(to string, grams int, stamps ...string) error"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("l.Send($0", (SEND, "to string")),
        ('l.Send("a, (b$0", 1)\n}\n', (SEND, "to string")),
        ('l.Send("a, (b",$0\n}\n', (SEND, "grams int")),
        ('l.Send("", len([]int{1, 2}), a, b, $0c)\n}\n', (SEND, "stamps ...string")),
        ('l.Send("", (1 + $0', (SEND, "grams int")),
        (
            'l.Send("", mail.Weigh([]int{1, 2}, $0',
            ("Weigh(pages []T, round bool) int", "round bool"),
        ),
        ("mail.Weigh[int]($0", ("Weigh(pages []int, round bool) int", "pages []int")),
        ("f := l.Send\n\tf(a, $0", ("f" + SEND.removeprefix("Send"), "grams int")),
        ("delete(m, $0", ("delete(m map[Type]Type1, key Type)", "key Type")),
        ("l.Send(func() string { $0", None),
        ('l.Send("", 1)$0\n}\n', None),
        ("_ = mail.Page($0", None),
    ],
)
def test_signature_help(probe, rest, expected):
    assert probe.call(HEAD + rest) == expected
