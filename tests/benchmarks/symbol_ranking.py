"""Measure how well and how fast symbols are searched.

    python tests/benchmarks/symbol_ranking.py [QUERIES ...] [--misses] [--model DIR] [--keep DIR]

QUERIES has a JSON object on each line: {"query": "...", "relevant": ["importpath.Name", ...]}.
Any listed symbol counts, and MRR is taken over the first ten results. A line may name one of
PROJECTS as its "project"; by default only the standard library is searched. With no file, the
model-labelled ones in symbol_queries/ are used. The go command downloads the modules.
"""

import argparse
import json
import resource
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from symbol_projects import INDIRECT, PROJECTS, RAISED, TASK_PROJECTS

from godocent.base.budget import Budget
from godocent.features.search import model
from godocent.library import Library
from support.gotool import real_modules
from support.world import World

QUERIES = Path(__file__).with_name("symbol_queries")
ROUNDS = 3


def read_cases(path):
    lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    return [{"project": "std"} | json.loads(line) for line in lines if line.strip()]


@contextmanager
def searcher(keep=None, model_folder=None):
    """Yield a library, and a function that makes one of PROJECTS. Its cache is empty, or `keep`."""
    with tempfile.TemporaryDirectory() as base:
        cache = {"GODOCENT_CACHE_DIR": keep} if keep else {}
        world = World(base, GOMODCACHE=real_modules(*RAISED).folder, GOPROXY="off", **cache)
        library = Library(world.settings)
        model.remove(world.settings.cache_dir)
        if model_folder:
            model.set_up(world.settings.cache_dir, model_folder)

        def project(name):
            direct = PROJECTS[name]
            indirect = INDIRECT if direct else ()
            real_modules(*direct, *indirect)
            lines = [*direct, *(f"{each} // indirect" for each in indirect)]
            required = "".join(f"require {line.replace('@', ' ')}\n" for line in lines)
            path = world.write(f"{name}/go.mod", f"module example.com/app\ngo 1.24\n{required}")
            if name in TASK_PROJECTS:
                imports = "".join(f'import _ "{each.partition("@")[0]}"\n' for each in direct)
                world.write(f"{name}/main.go", f"package main\n{imports}")
            return library.project(str(path.parent))

        yield library, project
        library.close()


def timed(work, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments)
    return result, time.perf_counter() - wall, time.process_time() - cpu


def p95(values):
    return statistics.quantiles(values, n=20)[-1] * 1000


def score(cases, search, misses):
    runs = [timed(search, case["project"], case["query"]) for case in cases * ROUNDS]
    answers, walls, cpus = zip(*runs, strict=True)
    ranks = []
    for case, answer in zip(cases, answers, strict=False):
        symbols = [hit.symbol for hit in answer.hits]
        rank = next((n for n, each in enumerate(symbols, 1) if each in case["relevant"]), 0)
        ranks.append(rank)
        if misses and rank != 1:
            print(f"  rank {rank or '-'}: {case['query']!r} gave {', '.join(symbols[:3])}")
    found = sum(0 < rank <= 5 for rank in ranks)
    print(f"top five     {found} of {len(ranks)} ({found / len(ranks):.1%})")
    print(f"top thirty   {sum(map(bool, ranks)) / len(ranks):.1%}")
    print(
        f"MRR          {statistics.mean(1 / rank if 0 < rank <= 10 else 0 for rank in ranks):.3f}"
    )
    print(f"query p95    {p95(walls):.1f} ms wall, {p95(cpus):.1f} ms CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("queries", nargs="*", default=sorted(QUERIES.glob("*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="list queries not answered first")
    parser.add_argument("--model", help="a model's folder, to search by meaning too")
    parser.add_argument("--keep", help="a cache folder to use again")
    options = parser.parse_args()
    files = {Path(path).name: read_cases(path) for path in options.queries}
    names = dict.fromkeys(["std", *(case["project"] for each in files.values() for case in each)])
    with searcher(options.keep, options.model) as (library, make):
        projects = {name: make(name) for name in names}

        def search(name, query):
            return library.search.symbols(projects[name], query, 30, Budget())

        for name in names:
            found, wall, cpu = timed(search, name, "index")
            assert not found.skipped, found.skipped
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            peak /= 2**20 if sys.platform == "darwin" else 2**10
            print(f"index {name:8} {wall:.2f} s wall, {cpu:.2f} s CPU, {peak:.0f} MiB at the peak")
        for name, cases in files.items():
            print(f"\n{name}")
            score(cases, search, options.misses)


if __name__ == "__main__":
    main()
