"""What `check` reports in a project's files, and what it must keep quiet about."""

import time

import pytest

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound
from godocent.base.model.origin import ModuleSource, Origin, PackageSource
from godocent.features.check.notices import VulnNotices
from godocent.project.locator import Locator
from godocent.render.check import check_result
from godocent.sources.trees import DirTree
from support.services import status

KV = "example.com/kv"


def main(body, imports='"example.com/kv"'):
    """A file whose body starts on line 4."""
    return f"package main\nimport ({imports})\nfunc main() {{\n{body}\n}}\n"


def symbols(check):
    return [each.symbol for each in check.findings]


@pytest.mark.parametrize(
    ("body", "symbol", "message"),
    [
        ("kv.Opne()", "Opne", "kv.Opne does not exist in example.com/kv@v1.2.0. Nearest: Open"),
        ("var _ kv.Option", "Option", "Nearest: Options"),
        ("kv.hidden()", "hidden", "kv.hidden is not exported"),
        ("kv.OpenMemory()", "OpenMemory", "It exists in v1.3.0."),
        ('kv.Open("").Watch()', "DB.Watch", "It exists in v1.3.0."),
        ('kv.Open("").Clsoe()', "DB.Clsoe", "Nearest: Close."),
        ('_ = kv.Open("").secret', "DB.secret", "kv.DB has no field or method secret"),
        ("_ = []*kv.Options{{Timeuot: 1}}", "Options.Timeuot", "Nearest: Timeout."),
        ("_ = kv.DB{ID: 1}", "DB.ID", "has no own field ID (it is in Base)"),
    ],
)
def test_a_name_that_the_pinned_version_lacks_is_unknown(kv, body, symbol, message):
    (finding,) = kv().code(main(body), path="main.go").findings
    assert (finding.kind, finding.symbol, finding.site.line) == ("unknown", f"{KV}.{symbol}", 4)
    assert message in finding.message
    assert body[finding.site.column - 1 :].startswith(symbol.rpartition(".")[2])


def test_a_missing_package_is_unknown_once_and_its_names_are_unresolved(kv):
    imports = '"example.com/kv/logs"; "example.com/kv/batch"; "net/htpp"; "example.com/app/gone"'
    check = kv().code(main("logs.New(); htpp.Get()", imports), path="main.go")
    assert symbols(check) == [f"{KV}/logs", f"{KV}/batch", "net/htpp", "example.com/app/gone"]
    assert check.findings[0].nearest == (f"{KV}/log",)
    assert check.findings[1].exists_in == "v1.3.0"
    assert check.findings[2].nearest[0] == "net/http"
    assert check.unresolved == 2


@pytest.mark.parametrize("path", ["example.com/other", "example.com/kv/v2"])
def test_an_import_that_go_mod_does_not_require_is_said_but_is_no_finding(kv, path):
    app = kv()
    check = app.code(main("x.Y()", f'x "{path}"'), path="main.go")
    assert (check.findings, check.unresolved) == ([], 1)
    (note,) = check_result(check, app.project.root).notes
    assert note.startswith(f"main.go:2:11: go.mod requires no module that provides {path}")


def test_a_module_that_cannot_be_had_gives_no_finding(kv):
    check = kv(GOPROXY="off").code(main("kv.Nope()", f'"{KV}"; _ "{KV}/nope"'), path="main.go")
    assert (check.findings, check.unresolved, check.unrequired) == ([], 1, [])
    assert check.notes[0].startswith("example.com/kv was not checked")


@pytest.mark.parametrize(
    "body",
    [
        "kv.Registry()",
        'kv.Open("").Handle()',
        "var s syscall.Stat_t; _ = s.Atimespec",
        "var w struct{ other.Thing; kv.DB }; w.Nope()",
        "kv := other.New(); kv.Nope()",
        "C.nope().x()",
        '\tdb := kv.Open("")\n\tdb.\n\tprintln(db)',
        '\tdb := kv.Open("")\n\tdb.\n\tx := 1',
        "\tkv := other.New(\n\tif true {\n\t\tkv.Nope()\n\t}",
        "_ = other.T{Nope: 1}",
        "const Nope = 1; _ = map[int]int{Nope: 1}",
    ],
)
def test_what_cannot_be_resolved_is_no_finding(kv, body):
    imports = '"example.com/kv"; "example.com/other"; "syscall"; "C"'
    app = kv(GOOS="linux", GOARCH="amd64")
    assert app.code(main(body, imports), path="main.go").findings == []


def test_docs_that_stand_in_for_source_prove_no_name_missing(kv):
    app = kv("-- ../docs/kv.go --\npackage kv\ntype DB struct{}\n", GOPROXY="off")
    library, origin = app.library, Origin(module=KV, version="v1.2.0", source="pkgsite")
    docs = PackageSource(KV, ModuleSource(origin, DirTree(app.world.path("../docs"))), "")
    library.loader.locator = Locator(
        library.settings, library.workspace, library.loads, lambda *_: docs
    )
    check = app.code(main("kv.Nope(); kv.DB{}.Nope()"), path="main.go")
    assert (check.findings, check.resolved, check.unresolved) == ([], 1, 2)


def test_a_package_that_is_not_vendored_yet_is_not_unknown(kv_world, reviewed):
    made = kv_world()
    made.write("main.go", main("kv.Nope()"))
    made.go("mod", "vendor")
    made.write("more.go", f'package main\nimport (_ "{KV}/legacy"; _ "{KV}/nope")\n')
    found = [each for each in reviewed(made).check().findings if each.kind == "unknown"]
    assert [each.symbol for each in found] == [f"{KV}.Nope", f"{KV}/nope"]


def test_a_workspace_is_checked_in_each_module_by_its_own_go_line(world, reviewed):
    made = world("-- go.work --\ngo 1.22\nuse (\n./a\n./b\n)\n")
    for name, go in (("a", "1.21"), ("b", "1.22")):
        made.write(f"{name}/go.mod", f"module example.com/{name}\ngo {go}\n")
        made.write(f"{name}/main.go", main("_ = slices.Concat[[]int]", '"slices"'))
    for arguments in ([], ["./..."]):
        check = reviewed(made).check(*arguments)
        assert ([f.site.file for f in check.findings], check.files) == ([made.path("a/main.go")], 2)


def test_names_before_a_syntax_error_and_in_other_functions_are_still_checked(kv):
    code = main("\tkv.One()\n\tx := (1 +\n") + "\nfunc other() {\n\tkv.Two()\n}\n"
    check = kv().code(code, path="main.go")
    assert symbols(check) == [f"{KV}.One", f"{KV}.Two"]
    assert "syntax error" in check.notes[0]


def test_a_file_with_no_package_clause_is_named(kv):
    check = kv("-- broken.go --\n// A comment.\rpackage main\r").check()
    assert ["broken.go:1" in note and "no package clause" in note for note in check.notes] == [True]


def test_a_chain_of_calls_over_several_lines_is_checked(kv):
    assert kv().found('kv.Open("").\n\tLog.\n\tFlsh()') == [f"3 unknown {KV}/log.Log.Flsh"]


def test_a_syntax_error_that_may_hide_a_declaration_silences_its_package(kv):
    app = kv("""
        -- lib/a.go --
        package lib
        type T struct{}
        -- lib/b.go --
        package lib
        fnc Hidden() {}
    """)
    code = main("lib.Hidden(); lib.T{}.Gone()", '"example.com/app/lib"')
    assert app.code(code, path="main.go").findings == []
    app.world.write("lib/b.go", "package lib\n")
    assert len(app.code(code, path="main.go").findings) == 2


def test_a_standard_library_older_than_the_file_needs_proves_nothing(kv):
    code = main("os.FromTheFuture()", '"os"; _ "future"')
    assert len(kv().code(code, path="main.go").findings) == 2
    assert kv().code(f"//go:build go1.999\n\n{code}", path="main.go").findings == []


@pytest.mark.parametrize("constraint", ["gccgo", "zos", "linux && ppc"])
def test_another_toolchain_may_have_its_own_runtime_but_not_its_own_strings(kv, constraint):
    code = main("runtime.Goid(); syscall.Odd(); strings.Nope()", '"runtime"; "syscall"; "strings"')
    app = kv()
    assert len(app.found(f"//go:build windows\n\n{code}")) == 3
    assert app.found(f"//go:build {constraint}\n\n{code}") == ["6 unknown strings.Nope"]


def test_deprecated_api_comes_with_its_notice(kv):
    body = 'db := kv.Dial("")\ndb.Verbose = true\n_ = kv.DB{Verbose: true}\nlegacy.Do()'
    check = kv().code(main(body, f'"{KV}"; "{KV}/legacy"'), path="main.go")
    assert {each.kind for each in check.findings} == {"deprecated"}
    assert [(each.site.line, each.message) for each in check.findings] == [
        (2, "example.com/kv/legacy is deprecated: Use package kv."),
        (4, "kv.Dial is deprecated: Use Open."),
        (5, "kv.DB.Verbose is deprecated: Use Log."),
        (6, "kv.DB.Verbose is deprecated: Use Log."),
    ]


def test_a_dot_import_does_not_hide_deprecated_api(kv):
    assert kv().found(main('Dial("")', f'. "{KV}"')) == [f"4 deprecated {KV}.Dial"]


def test_a_package_and_its_tests_may_use_what_it_deprecates(kv):
    app = kv("""
        -- lib/lib.go --
        package lib
        type T struct{}
        // Deprecated: Do not.
        func (T) Old() {}
        func use(t T) { t.Old() }
        -- lib/export_test.go --
        package lib
        func (T) ForTests() {}
        -- lib/lib_test.go --
        package lib_test
        import "example.com/app/lib"
        func use(t lib.T) { t.Old(); t.ForTests() }
        -- main.go --
        package main
        import "example.com/app/lib"
        func use(t lib.T) { t.Old() }
    """)
    check = app.check()
    assert [each.site.file for each in check.findings] == [app.world.path("main.go")]
    assert (check.files, check.unresolved) == (4, 0)


def test_api_newer_than_the_go_line_is_too_new_unless_the_file_asks_for_it(kv):
    body = "var t *testing.T; t.Context()\n_ = http.Request{Pattern: ``}\nslices.Sort([]int{})"
    code = main(f"{body}\n_ = slices.Concat[[]int]", '"testing"; "net/http"; "slices"; _ "iter"')
    app = kv()
    assert app.found(code) == [
        "2 too_new iter",
        "4 too_new testing.T.Context",
        "5 too_new net/http.Request.Pattern",
        "7 too_new slices.Concat",
    ]
    assert app.code(code).findings[3].message == (
        "slices.Concat needs go1.22, but go.mod says go 1.21."
    )
    assert app.found(f"//go:build go1.23\n\n{code}") == ["6 too_new testing.T.Context"]
    assert len(app.found(f"//go:build go1.23 || !js\n\n{code}")) == 4


def test_a_type_that_moved_is_as_old_as_its_alias(world, reviewed):
    app = reviewed(world("-- go.mod --\nmodule example.com/app\ngo 1.13\n"))
    code = 'info, _ := os.Stat("")\ninfo.Mode().IsDir()\nos.ReadFile("")'
    assert app.found(code) == ["3 too_new os.ReadFile"]


def test_only_vulnerable_symbols_of_this_version_and_platform_are_reported(kv, vulns):
    vulns.add("GO-1", KV, fixed="1.3.0", imports={KV: ["DB.Get", "Base.Close"]})
    vulns.add("GO-2", KV, fixed="1.1.0", imports={KV: ["Open"]})
    vulns.add("GO-3", KV, imports=[{"path": KV, "symbols": ["Open"], "goos": ["windows"]}])
    vulns.add("GO-4", KV, imports=[{"path": f"{KV}/log"}])
    vulns.add("GO-5", "stdlib", imports={"strings": ["Repeat"]})
    app = kv(GODOCENT_VULNDB_URL=vulns.url, GOOS="linux")
    body = 'db := kv.Open("")\ndb.Get("")\ndb.Close()\ndb.Log.Flush()\nstrings.Repeat("", 1)'
    code = main(body, f'"{KV}"; "strings"')
    check = app.code(code, path="main.go")
    assert [(each.site.line, each.vuln.id) for each in check.findings] == [
        (5, "GO-1"),
        (6, "GO-1"),
        (7, "GO-4"),
        (8, "GO-5"),
    ]
    assert check.findings[0].message == (
        "kv.DB.Get has the vulnerability GO-1: A flaw in example.com/kv. Fixed in v1.3.0."
    )
    assert check_result(check, "").vulnerabilities == "checked"
    assert app.code(code, path="main_windows.go").findings[0].vuln.id == "GO-3"
    assert app.found(main("", f'_ "{KV}/log"')) == [f"2 vulnerable {KV}/log"]


def test_vulnerabilities_are_not_checked_when_the_database_fails(kv, vulns):
    vulns.faults += [status(404)] * 4
    check = kv(GODOCENT_VULNDB_URL=vulns.url).code('kv.Open("")')
    assert check_result(check, "").vulnerabilities.startswith("not checked")


def test_a_hover_names_vulnerabilities_once_they_are_known(kv, vulns):
    vulns.add("GO-1", KV, fixed="1.3.0", imports={KV: ["Open"]})
    app = kv(GODOCENT_VULNDB_URL=vulns.url)
    session = app.library.loader.session(app.project, Budget())
    package, notices = session.package(KV), VulnNotices(app.library.vulndb).notices
    vulns.faults.append(lambda _: time.sleep(0.3))
    assert notices(session, package, None) == []
    app.library.vulndb.affecting(KV, "v1.2.0", Budget())
    expected = ["Known vulnerability GO-1: A flaw in example.com/kv. Fixed in v1.3.0."]
    assert notices(session, package, package.lookup("Open")) == expected
    assert notices(session, package, None) == expected
    assert notices(session, package, package.lookup("Dial")) == []
    assert notices(session, session.package(f"{KV}/log"), None) == []


TREE = {
    "a.go": "package main",
    "a_test.go": "package main",
    "a_plan9.go": "package main",
    "gen.go": "//go:build ignore\n\npackage main",
    "store/b.go": "package store",
    "store/sql/c.go": "package sql",
    "store/testdata/d.go": "package d",
    "cmd/tool/e.go": "package main",
    "nested/f.go": "package nested",
}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], "a.go a_plan9.go a_test.go e.go b.go c.go"),
        (["./..."], "a.go a_plan9.go a_test.go e.go b.go c.go"),
        (["store"], "b.go"),
        (["./cmd"], "e.go"),
        (["store/...", "store/b.go"], "b.go c.go"),
        (["./.../sql"], "c.go"),
        (["gen.go"], "gen.go"),
        (["example.com/app/store/..."], "b.go c.go"),
        (["nested"], "f.go"),
    ],
)
def test_arguments_choose_files_as_the_go_command_does(kv, arguments, expected):
    app = kv("-- nested/go.mod --\nmodule example.com/nested\n")
    for name, head in TREE.items():
        app.world.write(name, f'{head}\nimport "io"\nvar _ = io.Nope\n')
    findings = app.check(*arguments).findings
    assert " ".join(each.site.file.rpartition("/")[2] for each in findings) == expected


@pytest.mark.parametrize(
    ("argument", "files"), [(KV, 2), (f"{KV}/...", 4), ("kv/log", 1), (f"{KV}/...@v1.3.0", 2)]
)
def test_a_dependency_is_checked_in_its_download(kv, argument, files):
    check = kv().check(argument)
    assert (check.files, check.findings, check.unresolved) == (files, [], 0)


@pytest.mark.parametrize(
    ("argument", "error"),
    [
        ("gone.go", InvalidInput),
        ("store/gone.go", InvalidInput),
        ("./gone/...", InvalidInput),
        ("go.mod", InvalidInput),
        ("a\0b", InvalidInput),
        ("", InvalidInput),
        ("./...", NotFound),
        (f"{KV}/gone", NotFound),
    ],
)
def test_a_bad_argument_is_a_typed_error(kv, argument, error):
    with pytest.raises(error):
        kv().check(argument)


def test_a_file_saved_with_crlf_and_a_bom_gives_the_same_findings(kv):
    app, code = kv(), main('_ = "é"; kv.Nope()\nkv.Dial("").\n\tGone()', f'\n"{KV}"\n"no/pe"\n')
    app.world.write("main.go", code)
    clean = app.check().findings
    app.world.write("main.go", "\ufeff" + code.replace("\n", "\r\n"))
    assert app.check().findings == clean
    assert [each.site[1:3] for each in clean] == [(4, 1), (7, 14), (8, 4), (9, 2)]


def test_a_very_long_chain_does_not_overflow_the_stack(kv):
    code = f"type T struct{{ N *T }}\nvar t T\nvar _ = t{'.N' * 3000}.Nope"
    assert [each.site.text for each in kv().code(code).findings] == ["Nope"]
