"""The lines of a project that an upgrade affects."""

import os
import re
import subprocess

from godocent.budget import Budget
from godocent.library import Library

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


def test_every_line_that_the_compiler_rejects_after_an_upgrade_was_in_the_preview(
    two_versions, preview_in
):
    made = two_versions(OLD, NEW, PROJECT)
    made.go("build", "./...")
    preview = preview_in(made)
    made.go("get", "example.com/kv@v1.1.0")
    command = ["go", "build", "-gcflags=-e", "./..."]
    built = subprocess.run(command, cwd=made.root, env=made.env, capture_output=True, text=True)
    rejected = {(f, int(n)) for f, n in re.findall(r"(?m)^\./(\S+\.go):(\d+):", built.stderr)}
    assert len(rejected) >= 12, built.stderr
    assert rejected - lines(preview) == set()
    assert {("main_test.go", 3), (os.path.join("store", "store.go"), 3)} <= lines(preview)
    assert not [each for each in preview.impact if "fine" in each.code or "Full" in each.code]
    assert preview.unresolved == ()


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
