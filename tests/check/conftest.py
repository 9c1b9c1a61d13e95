import textwrap

import pytest

from godocent.base.budget import Budget
from godocent.library import Library
from support.services import VulnDatabase

KV = """
-- go.mod --
module example.com/app

go 1.21

require example.com/kv v1.2.0
-- example.com/kv@v1.2.0/kv.go --
package kv

import "example.com/kv/log"

type DB struct {
	Base
	Log *log.Log
	// Deprecated: Use Log.
	Verbose bool
	secret  int
}

type Base struct{ ID int }

func (Base) Close() error { return nil }

type Options struct{ Timeout int }

func Open(name string) *DB { return Dial(name) }

// Dial opens a database.
//
// Deprecated: Use Open.
func Dial(name string) *DB { return nil }

func (db *DB) Get(key string) string { return "" }

func hidden() {}
-- example.com/kv@v1.2.0/kv_windows.go --
package kv

func Registry() {}

func (db *DB) Handle() uintptr { return 0 }
-- example.com/kv@v1.2.0/log/log.go --
package log

type Log struct{}

func (*Log) Flush() error { return nil }
-- example.com/kv@v1.2.0/legacy/legacy.go --
// Package legacy is old.
//
// Deprecated: Use package kv.
package legacy

func Do() {}
-- example.com/kv@v1.3.0/kv.go --
package kv

type DB struct{}

func (db *DB) Watch() {}

func OpenMemory() *DB { return nil }
-- example.com/kv@v1.3.0/batch/batch.go --
package batch
"""


class Reviewed:
    """A world, checked in this process."""

    def __init__(self, world):
        self.world = world
        self.library = Library(world.settings)
        self.project = self.library.project(world.path())

    def check(self, *arguments, **options):
        return self.library.review.check(self.project, arguments, Budget(), **options)

    def code(self, text, **options):
        text = textwrap.dedent(text).removeprefix("\n")
        return self.library.review.check_code(self.project, text, Budget(), **options)

    def found(self, text, **options):
        """Return "line kind symbol" for each finding in a snippet."""
        findings = self.code(text, **options).findings
        return [f"{each.site.line} {each.kind} {each.symbol}" for each in findings]

    def dependencies(self, module=None):
        return self.library.review.dependencies(self.project, module, Budget())


@pytest.fixture
def reviewed():
    return Reviewed


@pytest.fixture
def kv_world(world):
    """Make a project that pins example.com/kv v1.2.0, with more files."""
    return lambda more="", **env: world(KV + textwrap.dedent(more), **env)


@pytest.fixture
def kv(kv_world):
    return lambda more="", **env: Reviewed(kv_world(more, **env))


@pytest.fixture
def vulns(loopback):
    """An empty vulnerability database, whose `url` is for GODOCENT_VULNDB_URL."""
    database = VulnDatabase()
    database.url = loopback(hook=database).url
    return database
