"""The lines of a project that an upgrade affects."""

import os
import re

from godocent.base.budget import Budget
from godocent.library import Library
from support.upgrading import rejected_after_upgrade

OLD = {
    "kv.go": """package kv
type DB struct{ Path string; Size int }
func (*DB) Flush() {}
func (*DB) Keep() {}
func Open(name string, size int) *DB { return nil }
func Count() int { return 0 }
type Point struct{ X, Y int }
type Key struct{ ID int }
type Store interface{ Get() }
func Use(...Store) {}
type Base struct{}
type Name int
func (Name) String() string { return "" }
""",
    "old/old.go": "package old\nfunc F() {}\n",
}
NEW = {
    "kv.go": """package kv
type DB struct{ Size int }
func (*DB) Keep() {}
func Open(name string, size int64, sync bool) *DB { return nil }
func Count() string { return "" }
type Point struct{ X, Y, Z int }
type Key struct{ ID int; parts []int }
type Store interface{ Get(); Put() }
func Use(...Store) {}
type Name int
func (*Name) String() string { return "" }
""",
}
PROJECT = """
    -- store/store.go --
    package store

    type Mem struct{}

    func (*Mem) Get() {}

    type Full struct{ Mem }

    func (Full) Put() {}
    -- main.go --
    package main

    import (
    	"example.com/app/store"
    	"example.com/kv"
    )

    type wrapper struct{ *kv.DB }
    type own struct{ Path string }
    type embeds struct{ kv.Base }
    type named interface{ String() string }

    func (own) Flush() {}

    func pick() kv.Store {
    	return &store.Mem{}
    }

    func main() {
    	size := 1
    	db := kv.Open(
    		"a",
    		size,
    	)
    	wrapper{db}.Flush()
    	db.Keep() // fine
    	own{Path: ""}.Flush() // fine
    	_ = kv.DB{
    		Path: "",
    		Size: 1, // fine
    	}
    	_ = []kv.Point{{1, 2}, {
    		3,
    		4,
    	}}
    	_ = kv.Point{X: 1} // fine
    	n := kv.Count()
    	_ = n * 2
    	var a, b kv.Key
    	_ = a == b
    	kv.Use(
    		&store.Full{}, // fine
    		new(store.Mem),
    	)
    	var s kv.Store
    	s = &store.Mem{}
    	_ = map[string]kv.Store{"": s} // fine
    	var name kv.Name
    	var _ named = name
    }
    -- main_test.go --
    package main

    func helper(w wrapper) string { return w.Path }
"""


def lines(preview):
    return {(os.path.relpath(each.file, preview.root), each.line) for each in preview.impact}


def breaking_lines(preview):
    return {(os.path.relpath(i.file, preview.root), i.line) for i in preview.impact if i.breaking}


def test_every_line_that_the_compiler_rejects_after_an_upgrade_was_in_the_preview(
    two_versions, preview_in
):
    made = two_versions(OLD, NEW, PROJECT)
    made.go("build", "./...")
    preview = preview_in(made)
    rejected = rejected_after_upgrade(
        made.root, made.env, "example.com/kv", "example.com/kv@v1.1.0"
    )
    assert len(rejected) >= 12, rejected
    assert rejected.keys() - breaking_lines(preview) == set()
    assert {("main_test.go", 3), (os.path.join("store", "store.go"), 3)} <= lines(preview)
    assert not [each for each in preview.impact if "fine" in each.code or "Full" in each.code]
    assert preview.unresolved == ()


def test_a_call_is_breaking_only_if_the_compiler_rejects_it(two_versions, preview_in):
    old = """
        type T struct{}
        func New(a, b int) T
        func Set(key string, v int) error
        func Log(format string, more ...int)
        func Get(key string) int
        func (T) Put(string)
    """
    new = """
        type T struct{}
        func New(a, b int, options ...string) T
        func Set(key any, v int) error
        func Log(format string, more ...any)
        func Get(key any) string
        func (*T) Put(any)
    """
    project = """
        -- a.go --
        package a
        import "example.com/kv"
        func f(numbers []int) {
        	kv.New(1, 2)
        	_ = kv.Set("a", len(numbers))
        	kv.Log("", 1, 2)
        	kv.Log("", numbers...)
        	var _ func(int, int) kv.T = kv.New
        	var _ int = kv.Get("a")
        	kv.T{}.Put("a")
        }
    """
    bodies = (re.sub(r"(?m)^\s*func .*", r"\g<0> { panic(0) }", each) for each in (old, new))
    made = two_versions(*bodies, project)
    preview = preview_in(made)
    rejected = rejected_after_upgrade(
        made.root, made.env, "example.com/kv", "example.com/kv@v1.1.0"
    )
    assert breaking_lines(preview) == rejected.keys()
    assert lines(preview) - rejected.keys() == {("a.go", 4), ("a.go", 5), ("a.go", 6)}


def test_the_preview_of_a_real_major_version_has_every_line_that_then_breaks(
    world, real_modules, preview_in
):
    old, new = "github.com/golang-jwt/jwt/v4", "github.com/golang-jwt/jwt/v5@v5.2.1"
    made = world(
        f"""
        -- go.mod --
        module example.com/app
        go 1.24
        require {old} v4.5.0
        -- a.go --
        package a
        import "{old}"
        type session struct{{}}
        func (session) Valid() error {{ return nil }}
        func sign(claims jwt.MapClaims) string {{
        	token := jwt.NewWithClaims(
        		jwt.SigningMethodHS256,
        		session{{}},
        	)
        	signature, err := token.Method.Sign("text", nil)
        	if failed, ok := err.(*jwt.ValidationError); ok {{
        		return failed.Error()
        	}}
        	if claims.VerifyIssuer("me", true) {{
        		return token.Signature
        	}}
        	return signature
        }}
        """,
        GOPROXY=real_modules(f"{old}@v4.5.0", new).url,
    )
    preview = preview_in(made, "jwt", new="v5.2.1")
    rejected = rejected_after_upgrade(made.root, made.env, old, new)
    assert len(rejected) >= 5, rejected
    assert rejected.keys() - breaking_lines(preview) == set()


def test_unsaved_text_other_platforms_and_removed_packages_count(two_versions):
    project = """
        -- a_windows.go --
        package a
        import "example.com/kv/old"
        var _ = old.F
        -- a.go --
        package a
    """
    made = two_versions(OLD, NEW, project)
    library = Library(made.settings)
    text = 'package a\nimport "example.com/kv"\nvar _ kv.Base\nfunc f() { unknown().Flush() }\n'
    library.workspace.open(made.path("a.go"), text.encode())
    preview = library.upgrades.preview(library.project(made.path()), "kv", None, None, Budget())
    assert lines(preview) == {("a.go", 3), ("a_windows.go", 2), ("a_windows.go", 3)}
    assert [each.line for each in preview.unresolved] == [4]
    assert [each.symbol for each in preview.changes[:2]] == [
        "example.com/kv.Base",
        "example.com/kv/old",
    ]


def test_real_upgrades_name_the_lines_that_use_what_changes(world, real_modules, preview_in):
    pflag, chi = "github.com/spf13/pflag", "github.com/go-chi/chi/v5"
    modules = real_modules(f"{pflag}@v1.0.5", f"{pflag}@v1.0.8", f"{chi}@v5.2.3", f"{chi}@v5.3.2")
    made = world(
        f"""
        -- go.mod --
        module example.com/app
        go 1.24
        require {pflag} v1.0.5
        require {chi} v5.2.3
        -- main.go --
        package main
        import "{pflag}"
        import "{chi}/middleware"
        var _ = pflag.ParseErrorsWhitelist{{UnknownFlags: true}}
        var _ = middleware.RealIP
        var _ = middleware.Logger
        var _ = pflag.Parse
        """,
        GOPROXY=modules.url,
    )
    found = [
        {(each.symbol, each.line) for each in preview_in(made, module, new=version).impact}
        for module, version in (("pflag", "v1.0.8"), (f"{chi}/middleware", "v5.3.2"))
    ]
    assert (f"{pflag}.ParseErrorsWhitelist", 4) in found[0]
    assert {line for _, line in found[0]} == {4}
    assert found[1] == {(f"{chi}/middleware.RealIP", 5)}
