"""Code as an agent or a person pastes it."""

import pytest

from godocent.base.errors import InvalidInput
from godocent.base.model.check import SNIPPET

NOPE = "unknown example.com/kv.DB.Nope"


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ('package p\n\nimport "example.com/kv"\n\nfunc f(db kv.DB) { db.Nope() }', 5),
        ("package p\n\nfunc f(db kv.DB) { db.Nope() }", 3),
        ("func f(db *kv.DB) {\n\tdb.Nope()\n}", 2),
        ('import "os"; db := kv.Open(os.DevNull) /* ; */ ; type T int; db.Nope();', 1),
        ('db := kv.Open("")\ndefer db.Nope()', 2),
        ('import store "example.com/kv"\ndb := store.Open("")\ndb.Nope()', 3),
        ('db := get()\nvar d = db\nd.Nope()\nfunc get() *kv.DB { return kv.Open("") }', 3),
        ('Try this:\n```go\ndb := kv.Open("")\n```\nthen\n```go\ndb.Nope()\n```\nDone.', 7),
        ('```sh\nos.Gone()\n```\n  ~~~Go\r\n  kv.Open("").Nope()\r\n', 5),
        ("func f(db kv.DB) {\n\t...\n\tif true { ... }\n\tdb.Nope()\n}", 4),
        ("func f(db kv.DB) {\n\tif true {\n\t\tdb.Nope()", 3),
        ('\ufeff// Open it.\r\n\r\nkv.Open("").Nope()\r\n', 3),
        ('if db := kv.Open(""); db != nil {\n\treturn db.Nope()\n}', 2),
    ],
)
def test_every_form_of_snippet_keeps_its_own_lines_and_columns(kv, code, line):
    app = kv()
    (finding,) = app.code(code).findings
    assert f"{finding.kind} {finding.symbol}" == NOPE
    assert finding.site == (SNIPPET, line, code.split("\n")[line - 1].index("Nope") + 1, "Nope")


def test_a_supplied_import_is_said_and_judged_at_its_first_use(kv):
    check = kv().code("x := 1\nlegacy.Do()\njson.Marshall(x)")
    assert [(each.site[1:3], each.symbol) for each in check.findings] == [
        ((2, 1), "example.com/kv/legacy"),
        ((3, 6), "encoding/json.Marshall"),
    ]
    assert check.notes == ["These imports were assumed: example.com/kv/legacy, encoding/json."]


@pytest.mark.parametrize(
    "code",
    [
        "rand.Nope()",
        "log.Nope()",
        "kv := load()\nkv.Nope()",
        "codec.Decode(x)",
        "package p\ntype S struct{}\nfunc (s S) Run() { s.inAnotherFile() }",
        "use(kv)\nkv.Nope()",
        "println(user.Email, path.Nope)",
        "type S struct{}\nfunc (s S) Run() { s.definedElsewhere() }",
    ],
)
def test_a_name_that_may_mean_something_else_stays_unresolved(kv, code):
    check = kv("-- codec/codec.go --\npackage codec\ntype Codec struct{}\n").code(code)
    assert check.findings == []
    assert check.unresolved


def test_a_whole_program_has_no_methods_elsewhere(kv):
    (finding,) = kv().code("package main\ntype S int\nfunc main() { S(0).Nope() }").findings
    assert finding.message == "S has no field or method Nope."


def test_a_package_whose_name_is_also_a_noun_counts_once_one_use_fits(kv):
    assert kv().found('url.Parse("")\nurl.Nope()') == ["2 unknown net/url.Nope"]


PACKAGE = """
    -- app/a.go --
    package app
    import "example.com/kv"
    var db *kv.DB
    -- app/b.go --
    package app
    func f() { db.OnDisk() }
"""


def test_code_with_a_path_stands_for_that_file(kv):
    app = kv(PACKAGE)
    for name in ("app/b.go", "app/new.go"):
        (finding,) = app.code("package app\nfunc f() { db.Nope() }", path=name).findings
        assert finding.site == (app.world.path(name), 2, 15, "Nope")
    assert [each.site.text for each in app.check("app").findings] == ["OnDisk"]


@pytest.mark.parametrize("path", ["app", "app/a.go"])
def test_statements_with_a_path_see_that_package(kv, path):
    assert kv(PACKAGE).found("db.Nope()", path=path) == [f"1 {NOPE}"]


def test_a_snippet_needs_no_module(world, reviewed):
    assert reviewed(world()).found('strings.Revers("")') == ["1 unknown strings.Revers"]


@pytest.mark.parametrize("code", ["", " \n", "```python\nx = 1\n```", "x" * 3_000_000], ids=len)
def test_no_code_or_too_much_is_refused(kv, code):
    with pytest.raises(InvalidInput):
        kv().code(code)


def test_text_that_is_not_go_is_not_passed_silently(kv):
    check = kv().code("def main(:\n    print 'x' @ $")
    assert check.findings == []
    assert any(note.startswith("<snippet>:") and "syntax error" in note for note in check.notes)
