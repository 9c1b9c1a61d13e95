"""Score search_symbols on questions in the words of a task (see README.md)."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from common import (
    Agent,
    scratch_folder,
    server_env,
    share,
)

DEPTH = 30
INDEX_SECONDS = 900


def make_project(entry: dict, root: Path) -> None:
    root.mkdir()
    imports = "".join(f'import _ "{path}"\n' for path in entry["require"])
    (root / "main.go").write_text(f"package main\n\n{imports}\nfunc main() {{}}\n")
    (root / "go.mod").write_text("module example.com/app\n\ngo 1.24\n")
    targets = [f"{path}@{version}" for path, version in entry["require"].items()]
    for command in (["get", *targets], ["mod", "tidy"], ["mod", "download"]):
        subprocess.run(["go", *command], cwd=root, check=True, capture_output=True)


def rank(agent: Agent, question: dict, root: Path) -> float:
    """Return the place of the first right answer, once the index is complete."""
    deadline = time.monotonic() + INDEX_SECONDS
    while True:
        answer = agent.whole(
            "search_symbols", query=question["query"], limit=DEPTH, project=str(root)
        )
        if not answer.get("partial") or time.monotonic() > deadline:
            break
        time.sleep(1)
    names = [each["symbol"] for each in answer["results"]]
    return min(
        (names.index(each) + 1 for each in question["relevant"] if each in names),
        default=float("inf"),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--top5", type=float, default=55.0, help="least share, in percent")
    parser.add_argument("--top30", type=float, default=80.0, help="least share, in percent")
    options = parser.parse_args()
    ranks = []
    with scratch_folder() as scratch, Agent(scratch, server_env(scratch)) as agent:
        for number, entry in enumerate(json.loads(options.questions.read_text())):
            make_project(entry, root := scratch / f"project{number}")
            for question in entry["queries"]:
                ranks.append(rank(agent, question, root))
                if ranks[-1] > 5:
                    print(f"{ranks[-1]:>3} {question['query']}: {question['relevant'][0]}")
    top = {
        depth: share(sum(each <= depth for each in ranks), len(ranks)) for depth in (1, 5, DEPTH)
    }
    print(
        ", ".join(f"top {depth} {value:.0f}%" for depth, value in top.items()), f"of {len(ranks)}"
    )
    return 0 if ranks and top[5] >= options.top5 and top[DEPTH] >= options.top30 else 1


if __name__ == "__main__":
    sys.exit(main())
