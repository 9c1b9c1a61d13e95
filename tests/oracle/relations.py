"""Score the `relations` view of get_docs against go/types (see README.md)."""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from common import (
    SHOWN,
    Agent,
    ToolError,
    ask_oracle,
    scratch_folder,
    server_env,
    share,
)

LISTS = ("implementations", "producers")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="+")
    parser.add_argument("--sample", type=int, default=300, help="types to try; 0 for all")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    tally: Counter[str] = Counter()
    faults = []
    with scratch_folder() as scratch:
        *rows, last = ask_oracle("relations", options.patterns, scratch)
        universe = set(last["universe"])
        if 0 < options.sample < len(rows):
            rows = random.Random(options.seed).sample(rows, options.sample)
        with Agent(Path.cwd(), server_env(scratch)) as agent:
            for row in rows:
                try:
                    answer = agent.whole("get_docs", targets=[row["symbol"]], view="relations")[
                        "results"
                    ][0]
                except ToolError as error:
                    print(error)
                    return 1
                for name in LISTS:
                    given = {each["symbol"] for each in answer.get(name, [])} & universe
                    missed, false = set(row[name]) - given, given - set(row[name])
                    tally.update(expected=len(row[name]), missed=len(missed), false=len(false))
                    faults += [
                        f"missed {name} of {row['symbol']}: {each}" for each in sorted(missed)
                    ]
                    faults += [f"false {name} of {row['symbol']}: {each}" for each in sorted(false)]
    print(*faults[:SHOWN], sep="\n")
    found = share(tally["expected"] - tally["missed"], tally["expected"])
    print(f"{found:.1f}% found of {tally['expected']}; {tally['false']} false")
    return 0 if tally["expected"] and found >= 99.5 and not tally["false"] else 1


if __name__ == "__main__":
    sys.exit(main())
