"""A small world for tests of the cache: a project, its modules, and a Go of a few files."""

import os
import random
import subprocess
import time
from contextlib import contextmanager

from godocent.base.budget import Budget
from godocent.library import Library
from support.clients import GODOCENT

KV = "example.com/kv"
SHOP = """
-- go.mod --
module example.com/app
go 1.21
require example.com/kv v1.0.0
require example.com/codec v1.1.0 // indirect
-- main.go --
package main

import "example.com/kv"

func main() { kv.Open("data").Close() }
-- example.com/kv@v1.0.0/go.mod --
module example.com/kv
go 1.21
require example.com/codec v1.1.0
require example.com/lint v1.0.0
-- example.com/kv@v1.0.0/kv.go --
// Package kv stores values by key.
package kv

import "example.com/codec"

// Store is an open database.
type Store struct{ codec.Stream }

// Open unlocks the ledger in a folder.
func Open(folder string) *Store { return nil }
-- example.com/kv@v1.0.0/README.md --
# kv

Compaction runs at midnight.
-- example.com/kv@v1.1.0/go.mod --
module example.com/kv
go 1.21
-- example.com/kv@v1.1.0/kv.go --
package kv

// Open now takes options.
func Open(folder string, options ...string) {}
-- example.com/codec@v1.1.0/go.mod --
module example.com/codec
go 1.21
-- example.com/codec@v1.1.0/codec.go --
package codec

type Stream struct{}

// Close drains the stream.
func (Stream) Close() error { return nil }
-- example.com/lint@v1.0.0/lint.go --
package lint
-- ../go/VERSION --
go1.21.0
-- ../go/src/runtime/runtime.go --
package runtime
-- ../go/src/builtin/builtin.go --
package builtin

type string string

type error interface{ Error() string }
-- ../go/src/fmt/print.go --
package fmt

// Println writes a line.
func Println() {}
"""
OPEN_DOC = "Open unlocks the ledger in a folder."
CLOSE_DOC = "Close drains the stream."


def shop(world, text="", **env):
    """Later files of `text` take the place of those above."""
    return world(SHOP + text, **{"GOROOT": "$ROOT/../go"} | env)


def publish_bulky(w, name, kib):
    """Publish example.com/NAME v1.0.0, whose zip has a little more than this many KiB."""
    module, noise = f"example.com/{name}", random.Random(name).randbytes(kib * 1024)
    source = f"// Package {name} is bulky.\npackage {name}\n"
    w.publish(module, "v1.0.0", {"a.go": source, "noise.bin": noise})
    return f"{module}@v1.0.0"


def publish_wide(w, files):
    """Publish example.com/wide v1.0.0, with one function and its long comment in each file."""
    noise = random.Random(0)
    sources = {
        f"f{n}.go": f"package wide\n\n// F{n} is {noise.randbytes(900).hex()}.\nfunc F{n}() {{}}\n"
        for n in range(files)
    }
    w.publish("example.com/wide", "v1.0.0", sources)


@contextmanager
def opened(w, **env):
    """A Library with nothing in memory, as a new process has it."""
    from godocent.base.settings import Settings
    from godocent.sources import trees

    trees._archives.clear()
    trees._listings.clear()
    library = Library(Settings.load(w.env | env))
    library.use_folders([w.path()])
    try:
        yield library
    finally:
        library.close()


def doc(w, target, **env):
    with opened(w, **env) as library:
        return library.reference.doc(library.project(), target, Budget(30))


def zips(w):
    """Name the zips in the cache, as "kv@v1.0.0"."""
    return {f"{path.parts[-3]}@{path.stem}" for path in w.cache.glob("mod/**/*.zip")}


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def size_of(folder):
    return sum(path.stat().st_size for path in files_in(folder))


def age(files, days):
    for path in files:
        os.utime(path, (time.time() - days * 86400,) * 2)


def start(w, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*GODOCENT, *arguments], cwd=w.root, env=w.env, **pipes, **options)


def wait_until(condition, seconds=120, pause=0.01):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
