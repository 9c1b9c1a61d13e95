"""Compares godocent's breaking changes with golang.org/x/exp/cmd/apidiff on real version pairs.

    python tests/benchmarks/apidiff_agreement.py [--keep DIR] [--held-out] [MODULE:FROM:TO ...]

The go command downloads the modules and builds apidiff; godocent reads only the module cache.
apidiff compiles both versions, which takes minutes: --keep stores its reports for the next run.

A symbol counts once. A promoted member matches under the name of the type that has it or of the
type that declares it. Two kinds of apidiff's reports can break no importer, and recall is given
both without and with them: names inside a command, and a signature in which only the major
version of the module's own path differs.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from godocent.base.budget import Budget
from godocent.base.settings import Settings
from godocent.golang.modules import paths, semver
from godocent.library import Library
from support.gotool import MACHINE_ENV, real_modules, run_go
from support.world import SERVICES_OFF

PAIRS = """
    github.com/spf13/cobra:v1.4.0:v1.10.2
    github.com/spf13/pflag:v1.0.5:v1.0.8
    github.com/go-chi/chi/v5:v5.0.0:v5.3.2
    github.com/gin-gonic/gin:v1.9.1:v1.12.0
    github.com/gin-gonic/gin:v1.6.3:v1.9.1
    github.com/samber/lo:v1.20.0:v1.38.1
    github.com/samber/lo:v1.38.1:v1.52.0
    github.com/golang-jwt/jwt/v4:v4.5.0:v5.2.1
    github.com/urfave/cli/v2:v2.3.0:v2.27.5
    github.com/yuin/goldmark:v1.1.32:v1.7.8
    go.etcd.io/bbolt:v1.3.5:v1.4.0
    github.com/miekg/dns:v1.1.25:v1.1.62
    google.golang.org/grpc:v1.58.3:v1.67.1
"""
# Not looked at while the rules were written.
HELD_OUT = """
    github.com/stretchr/testify:v1.4.0:v1.10.0
    gorm.io/gorm:v1.20.12:v1.25.12
    github.com/charmbracelet/bubbletea:v0.20.0:v1.2.4
    github.com/mark3labs/mcp-go:v0.20.0:v0.32.0
    github.com/redis/go-redis/v9:v9.0.2:v9.7.0
    github.com/labstack/echo/v4:v4.1.17:v4.13.3
"""
APIDIFF = "golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f"
GO_ENV = MACHINE_ENV | {
    "GOWORK": "off",
    "GOFLAGS": "-mod=mod -buildvcs=false",
    "GOTOOLCHAIN": "local",
    "CGO_ENABLED": "0",
}


def path_at(module, version):
    major = semver.major(version)
    return paths.with_major(module, major) if major > 1 else module


def apidiff(keep, *arguments, cwd=None):
    if not (keep / "apidiff").exists():
        run_go("install", APIDIFF, env=GO_ENV | {"GOBIN": str(keep)})
    command = [keep / "apidiff", *arguments]
    done = subprocess.run(command, cwd=cwd, env=GO_ENV, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"apidiff failed: {done.stderr[-2000:]}")
    return done.stdout


def export_data(keep, module, version):
    target = keep / f"{module.replace('/', '_')}@{version}.export"
    if not target.exists():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "go.mod").write_text(f"module user\ngo 1.26\nrequire {module} {version}\n")
            run_go("list", "-deps", f"{module}/...", cwd=folder, env=GO_ENV)
            apidiff(keep, "-m", "-w", target, module, cwd=folder)
    return target


def reference(keep, module, old, new):
    """Return apidiff's incompatible changes, each with the names that it may go by."""
    exports = export_data(keep, module, old), export_data(keep, path_at(module, new), new)
    found = {}
    for line in apidiff(keep, "-m", "-incompatible", *exports).splitlines():
        if not line.startswith("- "):
            continue
        subject = re.sub(r"\[[^\]]*\]|[(*)]", "", line[2:].partition(": ")[0])
        subject, _, holder = subject.partition(", method set of ")
        subject = subject.removesuffix(", element type")
        if subject.startswith("package "):
            symbol = subject.removeprefix("package ")
        elif subject.startswith("./"):
            symbol = module + subject[1:]
        elif "/" in subject or not is_own(subject):
            symbol = subject
        else:
            symbol = f"{module}.{subject}"
        if line.endswith("added unexported method"):
            symbol = symbol.rpartition(".")[0]
        found.setdefault((symbol, holder), line[2:])
    return found


def is_own(subject):
    """Tell "T.M" from "io.io.Closer.Close" or "sync.Mutex.Lock", which are of other packages."""
    return subject.count(".") < 2


def names_of(change):
    """Yield the (symbol, holder) pairs under which apidiff may report one of our changes."""
    yield change.symbol, ""
    holder = change.name.rpartition(".")[0]
    if change.declared_as:
        yield change.declared_as, ""
        yield change.declared_as, holder


def is_in_command(module, version, symbol):
    folder, slash, last = symbol.removeprefix(module).rpartition("/")
    root = real_modules().folder / f"{paths.escape(module)}@{version}"
    files = Path(f"{root}{folder}{slash}{last.partition('.')[0]}").glob("*.go")
    mains = [bool(re.search(rb"(?m)^package main\b", file.read_bytes())) for file in files]
    return bool(mains) and all(mains)


def is_move(preview, line):
    before, to, after = line.partition(": changed from ")[2].partition(" to ")
    old, new = preview.old.module, preview.new.module
    return bool(to) and old != new and before.replace(old, new) == after


def score(library, keep, pair):
    module, old, new = pair.split(":")
    expected = reference(keep, module, old, new)
    started = time.process_time()
    project = library.project(str(keep))
    preview = library.upgrades.preview(project, module, old, new, Budget())
    seconds = time.process_time() - started
    ours = {c.symbol: c for c in preview.changes if c.breaking}
    covered = {name for change in ours.values() for name in names_of(change)}
    extra = [c for c in ours.values() if not any(name in expected for name in names_of(c))]
    missed = {name: line for name, line in expected.items() if name not in covered}
    moot = [n for n in missed if is_in_command(module, old, n[0]) or is_move(preview, missed[n])]
    missed = [line for name, line in missed.items() if name not in moot]
    print(
        f"{module} {old} to {new}: apidiff {len(expected)}, godocent {len(ours)}, "
        f"missed {len(missed)}, extra {len(extra)}, moot {len(moot)}, {seconds:.2f} s CPU",
        flush=True,
    )
    for line in missed:
        print(f"    only apidiff:  {line[:200]}")
    for change in extra:
        print(f"    only godocent: {change.symbol}: {change.kind}: {change.detail}"[:220])
    for note in preview.notes:
        print(f"    note: {note[:200]}")
    return len(expected), len(missed), len(ours), len(extra), len(moot)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("pairs", nargs="*", metavar="MODULE:FROM:TO")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    pairs = options.pairs or (HELD_OUT if options.held_out else PAIRS).split()
    with tempfile.TemporaryDirectory() as scratch:
        keep = (options.keep or Path(scratch)).resolve()
        keep.mkdir(parents=True, exist_ok=True)
        own = {"GODOCENT_CACHE_DIR": f"{scratch}/cache", "GOMODCACHE": str(real_modules().folder)}
        library = Library(Settings.load(os.environ | SERVICES_OFF | own | {"CGO_ENABLED": "0"}))
        rows = [score(library, keep, pair) for pair in pairs]
        library.close()
    expected, missed, ours, extra, moot = map(sum, zip(*rows, strict=True))
    print(f"precision {ours - extra}/{ours} = {(ours - extra) / max(ours, 1):.1%}")
    agreed = expected - missed - moot
    for title, total in (("recall", expected - moot), ("recall with moot reports", expected)):
        print(f"{title} {agreed}/{total} = {agreed / max(total, 1):.1%}")


if __name__ == "__main__":
    main()
