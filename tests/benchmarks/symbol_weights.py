"""Fit the weights of symbol ranking to queries, and write features/search/weights.py.

    python tests/benchmarks/symbol_weights.py MODEL_FOLDER [QUERIES ...] [--keep DIR]

By default it takes the development queries in symbol_queries/; never give it the fresh ones.
It needs the extra `semantic`. Run it after any change to the measures in signals.py.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent))

from symbol_ranking import QUERIES, read_cases, searcher

from godocent.base.budget import Budget
from godocent.features.search import ranking, signals, weights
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
    right = np.array([symbol in case["relevant"] for symbol in seen])
    return measures, np.array(fixed), right


def fit(samples, size):
    """Make the right answers likeliest under a softmax of the scores, by Newton's method."""
    fitted = np.zeros(size)
    for _ in range(14):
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
    """A measure whose weight comes out with the wrong sign is left out."""
    names = {n for _, seen in examples for e in seen.values() for n in e} - {*ranking.POLICY}
    while True:
        kept = sorted(names)
        samples = [as_arrays(case, seen, kept) for case, seen in examples if seen]
        rows = dict(zip(kept, fit(samples, len(kept)), strict=True))
        names = {n for n, weight in rows.items() if (weight < 0) == (n in signals.AGAINST)}
        if len(names) == len(kept):
            break
    ranks = []
    for fold in range(FOLDS):
        fitted = fit([each for n, each in enumerate(samples) if n % FOLDS != fold], len(kept))
        ranks += [rank(each, fitted) for each in samples[fold::FOLDS]]
    top, mrr = np.mean(np.array(ranks) <= 5), np.mean(1 / np.array(ranks))
    print(f"{title}: {len(samples)} queries; cross-validated top five {top:.1%}, MRR {mrr:.3f}")
    return f"\n{title} = {{\n" + "".join(f'    "{n}": {w:.2f},\n' for n, w in rows.items()) + "}\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("queries", nargs="*", default=sorted(QUERIES.glob("*-dev.jsonl")))
    parser.add_argument("--keep", help="a cache folder to use again")
    options = parser.parse_args()
    cases = [case for path in options.queries for case in read_cases(path)]
    # Half of the questions about the standard library are asked in projects with dependencies.
    others = sorted({case["project"] for case in cases})
    for number, case in enumerate(cases):
        if case["project"] == "std" and number % 2:
            case["project"] = others[number % len(others)]
    groups = {"BY_TASK": [], "BY_MEANING": [], "BY_NAME": []}
    for title, model in (("BY_TASK", None), ("BY_MEANING", options.model)):
        with searcher(options.keep, model) as (library, make):
            projects = {name: make(name) for name in others}
            for case in sorted(cases, key=lambda case: case["project"]):
                is_name = parse(case["query"]).name
                if not (is_name and model):
                    seen = examine(library, projects[case["project"]], case["query"])
                    groups["BY_NAME" if is_name else title].append((case, seen))
    Path(weights.__file__).write_text(HEADER + "".join(table(*each) for each in groups.items()))


if __name__ == "__main__":
    main()
