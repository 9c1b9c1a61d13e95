"""Fit the weights of symbol ranking to queries, and write server/godocent/search/weights.py.

    python tests/benchmarks/symbol_weights.py [QUERIES ...]

By default it takes the development queries in symbol_queries/; never give it the fresh ones.
It needs numpy. Run it after any change to the measures in search/evidence.py.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent))

from symbol_ranking import QUERIES, read_cases, searcher

from godocent.base.budget import Budget
from godocent.features.search import ranking, weights
from godocent.features.search.query import parse

RESTRAINT = 0.04  # Against large weights, which would fit these queries and no others.
FOLDS = 5
HEADER = '''"""What each measure counts for. tests/benchmarks/symbol_weights.py writes this."""
'''


def examine(library, project, query):
    """Return the evidence for each candidate of a query, by symbol."""
    seen, examined = {}, ranking.examined

    def noting(*arguments):
        seen.update((f"{h.package.path}.{e.name}", found) for e, h, found in examined(*arguments))
        return ()

    ranking.examined = noting
    try:
        library.search.symbols(project, query, 10, Budget())
    finally:
        ranking.examined = examined
    return seen


def as_arrays(case, seen, names):
    measures = np.array([[float(each.get(name, 0)) for name in names] for each in seen.values()])
    fixed = [sum(w * e.get(name, 0) for name, w in ranking.POLICY.items()) for e in seen.values()]
    return measures, np.array(fixed), np.array([symbol in case["relevant"] for symbol in seen])


def fit(samples, size):
    """Make the right answers likeliest under a softmax of the scores, by Newton's method."""
    fitted = np.zeros(size)
    for _ in range(25):
        slope, curve = 2 * RESTRAINT * fitted, 2 * RESTRAINT * np.eye(size)
        for measures, fixed, right in samples:
            if right.any():
                scores = measures @ fitted + fixed
                odds = np.exp(scores - scores.max()) + 1e-300
                chances, wanted = odds / odds.sum(), odds * right / (odds @ right)
                slope += measures.T @ (chances - wanted)
                centred = measures - chances @ measures
                curve += centred.T @ (centred * chances[:, None])
        step = np.linalg.solve(curve, slope)
        fitted -= step / max(1, np.abs(step).max() / 2)
    return fitted


def rank(sample, fitted):
    measures, fixed, right = sample
    places = np.flatnonzero(right[np.argsort(-(measures @ fitted + fixed), kind="stable")][:10])
    return places[0] + 1 if len(places) else np.inf


def table(title, examples):
    names = sorted(
        {n for _, seen in examples for e in seen.values() for n in e} - {*ranking.POLICY}
    )
    samples = [as_arrays(case, seen, names) for case, seen in examples if seen]
    ranks = []
    for fold in range(FOLDS):
        fitted = fit([each for n, each in enumerate(samples) if n % FOLDS != fold], len(names))
        ranks += [rank(each, fitted) for each in samples[fold::FOLDS]]
    top, mrr = np.mean(np.array(ranks) <= 5), np.mean(1 / np.array(ranks))
    print(f"{title}: {len(samples)} queries; cross-validated top five {top:.1%}, MRR {mrr:.3f}")
    rows = zip(names, fit(samples, len(names)), strict=True)
    return f"\n{title} = {{\n" + "".join(f'    "{n}": {w:.2f},\n' for n, w in rows) + "}\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("queries", nargs="*", default=sorted(QUERIES.glob("*-dev.jsonl")))
    cases = [case for path in parser.parse_args().queries for case in read_cases(path)]
    groups = {"BY_TASK": [], "BY_NAME": []}
    with searcher() as (library, make):
        projects = {name: make(name) for name in {case["project"] for case in cases}}
        # Questions about the standard library are also asked in projects with dependencies.
        others = sorted(projects)
        for number, case in enumerate(cases):
            name = others[number % len(others)] if case["project"] == "std" else case["project"]
            seen = examine(library, projects[name], case["query"])
            groups["BY_NAME" if parse(case["query"]).name else "BY_TASK"].append((case, seen))
    Path(weights.__file__).write_text(HEADER + "".join(table(*each) for each in groups.items()))


if __name__ == "__main__":
    main()
