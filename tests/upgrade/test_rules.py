"""Which differences between two versions are changes, and which of those are breaking."""

import pytest

from godocent.base.errors import InvalidInput, NotFound

# Old, new, and the changes: "!" marks a breaking one.
CASES = {
    "renamed parameter": ("func F(a int) (n int)", "func F(b int) int", ""),
    "any and byte": ("func F(interface{}, []byte)", "func F(any, []uint8)", ""),
    "import alias": ('import "io"\nvar R io.Reader', 'import i "io"\nvar R i.Reader', ""),
    "renamed type parameter": ("func F[A any](A)", "func F[B any](B)", ""),
    "method now promoted": (
        "type T struct{}\nfunc (T) M()",
        "type T struct{ b }\ntype b struct{}\nfunc (b) M()",
        "",
    ),
    "renamed behind an alias": (
        "type A int\nfunc F(A)",
        "type A = b\ntype b int\nfunc F(b)",
        "",
    ),
    "same value": ("const C = 1 << 3", "const C = 8", ""),
    "rewrapped comment": ("// F is\n// a G.\nfunc F()", "// F is a [G].\nfunc F()", ""),
    "comment": ("// F is old.\nfunc F()", "// F is new.\nfunc F()", "doc F"),
    "deprecation": ("func F()", "// Deprecated: Use G.\nfunc F()", "deprecated F"),
    "signature": ("func F(int)", "func F(...int)", "!changed F"),
    "shifted iota": (
        "const (\nA = iota\nB\n)",
        "const (\nA = iota\nX\nB\n)",
        "!changed B, added X",
    ),
    "typed constant": ("const C = 1", "const C int64 = 1", "!changed C"),
    "inferred type": ("var V = 1", 'var V = "1"', "!changed V"),
    "func to var": ("func F()", "var F = func() {}", "changed F"),
    "var to func": ("var F func()", "func F()", "!changed F"),
    "comparability": ("type T struct{}", "type T struct{ s []int }", "!changed T"),
    "pointer receiver": ("type T int\nfunc (T) M()", "type T int\nfunc (*T) M()", "!changed T.M"),
    "field now promoted": (
        "type T struct{ X int }",
        "type T struct{ b }\ntype b struct{ X int }",
        "!changed T.X",
    ),
    "open interface": ("type I interface{ A() }", "type I interface{ A(); B() }", "!added I.B"),
    "one new method in many interfaces": (
        "type I interface{}\ntype J interface{ I }",
        "type I interface{ N }\ntype J interface{ I }\ntype N interface{ M() }",
        "!added N.M, added N",
    ),
    "sealed interface": ("type I interface{ a() }", "type I interface{ a(); B() }", "added I.B"),
    "newly sealed": ("type I interface{ A() }", "type I interface{ A(); b() }", "!changed I"),
    "stops implementing": (
        "type I interface{ m() }\ntype T int\nfunc (T) m()",
        "type I interface{ m() }\ntype T int",
        "!changed T",
    ),
    "channel loses direction": ("type C <-chan int", "type C chan int", "changed C"),
    "channel gains direction": ("type C chan int", "type C <-chan int", "!changed C"),
    "wider number": ("type N int32", "type N int", "changed N"),
    "narrower number": ("type N int64", "type N int", "!changed N"),
    "narrower constraint": ("func F[T ~int | ~uint](T)", "func F[T ~int](T)", "!changed F"),
    "wider constraint": ("func F[T int](T)", "func F[T ~int | ~uint](T)", "changed F"),
    "another single type": ("func F[T int](T)", "func F[T string](T)", "!changed F"),
    "newly comparable": ("func F[T any](T)", "func F[T comparable](T)", "!changed F"),
    "exposed type": (
        "type a int\nfunc (a) M()\nfunc New() a",
        "type b int\nfunc New() b",
        "!removed a.M",
    ),
    "unreadable type": (
        'import "x.test/gone"\ntype T struct{ gone.E }\nfunc F(a gone.T)\nfunc G(gone.T)',
        'import g "x.test/gone"\ntype T struct{ g.E }\nfunc F(b g.T)\nfunc G(g.U)',
        "!changed G",
    ),
}


def listed(preview):
    return ", ".join(f"{'!' * c.breaking}{c.kind} {c.name or c.package}" for c in preview.changes)


@pytest.mark.parametrize("case", CASES)
def test_meaning_is_compared_not_text(two_versions, preview_in, case):
    old, new, expected = CASES[case]
    assert listed(preview_in(two_versions(old, new))) == expected


def test_a_change_in_an_internal_package_surfaces_in_an_identical_one(two_versions, preview_in):
    same = {
        "kv.go": 'package kv\nimport "example.com/kv/internal/x"\n'
        "type A = x.T\ntype E struct{ x.T }\n",
    }
    old = {"internal/x/x.go": "package x\ntype T int\nfunc (T) M()\n", "p/p.go": "package p\n"}
    made = two_versions(same | old, same | {"internal/x/x.go": "package x\ntype T int\n"})
    assert listed(preview_in(made)) == "!removed A.M, !removed E.M, !removed example.com/kv/p"


def test_the_go_line_and_the_changelog_entries_in_between_are_given(two_versions, preview_in):
    log = "\ufeff# Log\n## Unreleased\nx\n## [1.1.0] - 2024\n### Go 1.25\nnew\n## v1.0.0\nold\n"
    new = {
        "kv.go": "package kv\n",
        "go.mod": "module example.com/kv\ngo 1.25\n",
        "ChangeLog.md": log.replace("\n", "\r\n"),
    }
    preview = preview_in(two_versions("", new))
    assert preview.go_line == ("1.24", "1.25")
    assert [each.text for each in preview.changelog] == ["## [1.1.0] - 2024\n### Go 1.25\nnew"]


@pytest.mark.parametrize("target", ["v2.0.0", "example.com/kv/v2"])
def test_the_same_symbols_in_a_new_major_version_are_unchanged(two_versions, preview_in, target):
    def files(path, more):
        return {
            "go.mod": f"module {path}\n",
            "kv.go": f"package kv\ntype T int\n{more}\n",
            "sub/s.go": f'package sub\nimport "{path}"\nfunc F(kv.T)\n',
        }

    project = '-- a.go --\npackage a\nimport "example.com/kv"\nvar _ = kv.Old\n'
    made = two_versions(files("example.com/kv", "func Old()"), "", project)
    made.publish("example.com/kv/v2", "v2.0.0", files("example.com/kv/v2", ""))
    preview = preview_in(made, "kv", new=target)
    assert (preview.new.module, listed(preview)) == ("example.com/kv/v2", "!removed Old")
    assert [(each.symbol, each.line) for each in preview.impact] == [("example.com/kv.Old", 3)]


def test_a_dependency_is_read_at_the_version_that_each_side_builds_with(two_versions, preview_in):
    def side(version):
        return {
            "go.mod": f"module example.com/kv\ngo 1.24\nrequire example.com/base {version}\n",
            "kv.go": 'package kv\nimport "example.com/base"\ntype T struct{ base.B }\n',
        }

    made = two_versions(side("v1.0.0"), side("v1.1.0"))
    for version, method in (("v1.0.0", "func (B) M()"), ("v1.1.0", "")):
        made.publish("example.com/base", version, {"b.go": f"package base\ntype B int\n{method}\n"})
    assert listed(preview_in(made)) == "!removed T.M"
    required = "require example.com/kv v1.0.0\nrequire example.com/base v1.1.0\n"
    made.write("go.mod", f"module example.com/app\ngo 1.24\n{required}")
    assert listed(preview_in(made)) == ""


def test_a_comparison_reports_progress_and_is_not_made_twice(two_versions, preview_in):
    made, first, second = two_versions("func F()", "func G()"), [], []
    answers = [preview_in(made, progress=seen.append).changes for seen in (first, second)]
    assert answers[0] == answers[1]
    assert [p.finished for p in first if p.title.startswith("Comparing")] == [False, True]
    assert not [p for p in second if p.title.startswith("Comparing")]


def test_what_cannot_be_compared_is_named(two_versions, preview_in):
    made = two_versions("", "")
    made.publish("example.com/other", "v1.0.0", {"o.go": "package other\n"})
    with pytest.raises(NotFound, match=r"v1\.9\.0"):
        preview_in(made, new="v1.9.0")
    with pytest.raises(NotFound, match="Did you mean kv"):
        preview_in(made, "kvv")
    with pytest.raises(InvalidInput, match="not a module version"):
        preview_in(made, new="v1..")
    with pytest.raises(InvalidInput, match="no pinned version"):
        preview_in(made, "example.com/other")
