"""Measure how well and how fast a tree of guides is searched.

    python tests/benchmarks/guides_ranking.py TREE QUERIES [--misses] [--growth]

QUERIES has a JSON object on each line: {"query": "...", "relevant": ["slug", ...]}.
Any listed slug counts. MRR is taken over the first ten results.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from godocent.base.budget import Budget, Loads
from godocent.base.settings import Settings
from godocent.features.guides.service import Guides

ROUNDS = 5


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, time.perf_counter() - wall, time.process_time() - cpu


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def measure(tree, queries):
    """Index a tree into an empty cache and search it. Returns each query's slugs."""
    with tempfile.TemporaryDirectory() as cache:
        env = {"GODOCENT_CACHE_DIR": cache, "GODOCENT_OFFLINE": "1", "PATH": os.environ["PATH"]}
        guides = Guides(Settings.load(env), None, Loads())
        listed, wall, cpu = timed(lambda: guides.add("tree", tree, Budget()))
        print(f"pages        {listed.total}, and {len(listed.problems)} unreadable")
        print(f"index        {wall:.2f} s wall, {cpu:.2f} s CPU")
        runs = [
            timed(lambda query=query: guides.search(None, query, Budget(), "tree"))
            for query in queries * ROUNDS
        ]
        _, walls, cpus = zip(*runs, strict=True)
        print(f"search p95   {p95(walls) * 1000:.1f} ms wall, {p95(cpus) * 1000:.1f} ms CPU")
        guides.close()
        size = sum(file.stat().st_size for file in Path(cache).rglob("*") if file.is_file())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak /= 2**20 if sys.platform == "darwin" else 2**10
    print(f"size         {size / 2**20:.0f} MiB on disk, {peak:.0f} MiB peak memory", flush=True)
    return [[hit.page.slug for hit in run[0].hits] for run in runs[: len(queries)]]


def in_new_process(tree, queries):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(measure, tree, queries).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("tree")
    parser.add_argument("queries")
    parser.add_argument("--misses", action="store_true", help="list queries not answered first")
    parser.add_argument("--growth", action="store_true", help="also time ten copies of the tree")
    options = parser.parse_args()
    lines = Path(options.queries).read_text(encoding="utf-8-sig").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    queries = [case["query"] for case in cases]
    ranks = []
    for case, slugs in zip(cases, in_new_process(options.tree, queries), strict=True):
        rank = next((n for n, slug in enumerate(slugs, 1) if slug in case["relevant"]), 0)
        ranks.append(rank)
        if options.misses and rank != 1:
            print(f"  rank {rank or '-'}: {case['query']!r} gave {', '.join(slugs[:3])}")
    found = sum(0 < rank <= 5 for rank in ranks)
    print(f"top five     {found} of {len(ranks)} ({found / len(ranks):.1%})")
    print(f"MRR          {statistics.mean(rank and 1 / rank for rank in ranks):.3f}", flush=True)
    if options.growth:
        print("\nten copies of the tree", flush=True)
        with tempfile.TemporaryDirectory() as larger:
            for copy in range(10):
                shutil.copytree(options.tree, os.path.join(larger, f"copy{copy}"))
            in_new_process(larger, queries)


if __name__ == "__main__":
    main()
