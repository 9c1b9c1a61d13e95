"""Compares the standard library as read from a real pkgsite's pages with its source.

Run: python tests/benchmarks/pkgsite_agreement.py
"""

import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.declarations import is_exported
from godocent.golang.syntax.declarations import read_piece
from godocent.golang.syntax.examples import read_examples
from godocent.sources.http import Http
from godocent.sources.http_cache import HttpCache
from godocent.sources.pkgsite import Pkgsite
from support.gotool import MACHINE_ENV, go_env, run_go
from support.pkgsite import RealPkgsite
from support.world import World

LISTING = (
    '{{.ImportPath}}|{{.Dir}}|{{join .GoFiles " "}} {{join .CgoFiles " "}}'
    '|{{join .TestGoFiles " "}} {{join .XTestGoFiles " "}}'
)
KINDS = {"func": "functions and types", "method": "functions and types"}
KINDS |= {"type": "functions and types", "const": "values", "var": "values"}


def compact(code):
    return "".join(code.split())


def words(doc):
    return "".join(letter for letter in doc if letter.isalnum())


def signature(decl):
    """A type's takes in its exported members. A method's receiver is part of its name."""
    members = getattr(decl.type, "fields", ()) or getattr(decl.type, "methods", ())
    shown = [member for member in members if is_exported(member.name) and decl.kind == "type"]
    text = decl.text.partition(")")[2] if decl.receiver else decl.text
    return compact(text), [(member.name, compact(member.text)) for member in shown]


def promoted(decls):
    """Yield the methods that types get from unexported embedded ones, which a page lists too."""
    embeds, methods = defaultdict(list), defaultdict(list)
    for decl, doc in decls:
        if decl.receiver:
            methods[decl.receiver.type_name].append((decl, doc))
        elif decl.kind == "type":
            fields = getattr(decl.type, "fields", ())
            embeds[decl.name] = [field.name for field in fields if field.embedded]
    for owner in list(embeds):
        reached = [owner]
        for name in reached:
            reached += [each for each in embeds[name] if each not in reached]
            if not is_exported(name):
                yield from ((owner, *method) for method in methods[name])


def facts(sources, tests):
    """Return what is compared, by measure and name."""
    groups = [group for source in sources for group in read_piece(source).groups]
    decls = [(decl, decl.doc or group.doc) for group in groups for decl in group.decls]
    own = [(decl.receiver.type_name if decl.receiver else "", decl, doc) for decl, doc in decls]
    found = {}
    for owner, decl, doc in [*own, *promoted(decls)]:
        if is_exported(decl.name) and is_exported(owner or decl.name):
            name = f"{owner}.{decl.name}".lstrip(".")
            is_value = KINDS[decl.kind] == "values"
            found.setdefault((KINDS[decl.kind], name), decl.kind if is_value else signature(decl))
            found.setdefault(("doc words", name), words(doc))
    for source in tests:
        for example in read_examples(source):
            found["example outputs", example.name] = example.output
    return found


def from_page(site, path):
    source = site.package(path, "std", go_env("GOVERSION"), Budget())
    tree = source.module.tree
    names = [name for name in tree.listing(path).files if name.endswith(".go")]
    return facts(
        [tree.read(f"{path}/{name}") for name in names if not name.endswith("_test.go")],
        [tree.read(f"{path}/{name}") for name in names if name.endswith("_test.go")],
    )


def report_times(label, times):
    slowest, late = max(times, key=times.get), sum(seconds >= 2 for seconds in times.values())
    print(
        f"uncached answer with a full parse, {label}: "
        f"median {statistics.median(times.values()):.3f} s, "
        f"longest {times[slowest]:.3f} s ({slowest}), {late} of {len(times)} at 2 s or more"
    )


def compare(site):
    env = MACHINE_ENV | {"GOOS": "linux", "GOARCH": "amd64", "CGO_ENABLED": "1", "GOPROXY": "off"}
    total, same, times, own_times = Counter(), Counter(), {}, {}
    for line in run_go("list", "-f", LISTING, "std", env=env).splitlines():
        path, folder, *names = line.split("|")
        if {"internal", "vendor"} & set(path.split("/")):
            continue
        files = ([Path(folder, name).read_bytes() for name in each.split()] for each in names)
        wanted, start, own_start = facts(*files), time.perf_counter(), time.process_time()
        try:
            got = from_page(site, path)
        except GodocentError as error:
            got = {}
            print(path, error)
        times[path] = time.perf_counter() - start
        own_times[path] = time.process_time() - own_start
        for measure, name in sorted(wanted.keys() | got.keys()):
            agrees = wanted.get((measure, name)) == got.get((measure, name))
            total[measure] += 1
            same[measure] += agrees
            if not agrees and "-v" in sys.argv:
                print(measure, path, name, wanted.get((measure, name)), got.get((measure, name)))
    for measure, count in total.items():
        print(f"{measure}: {same[measure]} of {count} agree ({same[measure] / count:.2%})")
    report_times("wall time, pkgsite's rendering included", times)
    report_times("godocent's CPU time", own_times)
    share = same["functions and types"] / total["functions and types"]
    return share > 0.99 and max(times.values()) < 2


def main():
    with tempfile.TemporaryDirectory() as folder:
        world = World(folder, GOOS="linux")
        server = RealPkgsite(world.serve().url)
        try:
            world.env["GODOCENT_PKGSITE_URL"] = server.url
            settings = world.settings
            http = Http(settings)
            http.get(f"{server.url}/builtin", Budget())  # Waits for pkgsite to finish starting.
            met = compare(Pkgsite(settings, HttpCache(settings, http)))
        finally:
            server.stop()
            world.close()
    print(f"calls to other hosts: {len(server.outside_calls)}")
    return 0 if met and not server.outside_calls else 1


if __name__ == "__main__":
    sys.exit(main())
