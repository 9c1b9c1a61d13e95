"""Score a server against go/types and go/doc on real packages (see README.md)."""

import argparse
import html
import random
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from common import (
    SHOWN,
    Agent,
    Editor,
    ToolError,
    ask_oracle,
    scratch_folder,
    server_env,
)

Verdict = tuple[str, str, str]  # The group, then right, silent or wrong, then where.

HOVER_WORDS = 6


def words(text: str) -> list[str]:
    """Return the words of a text, whatever its links, escapes and wrapping."""
    text = re.sub(r"(?m)^\[[^\]]+\]:\s+\S+$", "", text)  # Link definitions are not rendered.
    text = re.sub(r"\]\(\w+:[^)\s]*\)|https?://[^\s\])]+", " ", text.replace("\\", ""))
    return re.findall(r"[^\W_]+", html.unescape(text))


def holds_in_order(wanted: Iterable[str], text: str) -> bool:
    remaining = iter(words(text))
    return all(word in remaining for word in wanted)


def declared_at(result: Any) -> tuple[Path, int] | None:
    if not result:
        return None
    location = result[0] if isinstance(result, list) else result
    uri = location.get("targetUri") or location["uri"]
    start = (location.get("targetSelectionRange") or location["range"])["start"]
    return Path(unquote(urlparse(uri).path)).resolve(), start["line"]


def judge_use(use: dict, client: Editor) -> str:
    """A use is right if definition finds its declaration and hover starts its doc."""
    path, position = Path(use["file"]), {"line": use["line"], "character": use["column"]}
    found = declared_at(client.ask("definition", path, position))
    hover = client.ask("hover", path, position)
    if found is None and not hover:
        return "silent"
    if found != (Path(use["decl_file"]).resolve(), use["decl_line"]) or not hover:
        return "wrong"
    text = hover["contents"]["value"]
    named = use["name"] in text.replace("\\", "")
    return "right" if named and holds_in_order(words(use["doc"])[:HOVER_WORDS], text) else "wrong"


def score_uses(uses: list[dict], client: Editor) -> Iterator[Verdict]:
    opened = None
    for use in sorted(uses, key=lambda use: use["file"]):
        if use["file"] != opened:
            if opened:
                client.close(Path(opened))
            opened = use["file"]
            client.open(Path(opened))
        where = f"{use['file']}:{use['line'] + 1}:{use['column'] + 1} {use['name']}"
        yield use["form"], judge_use(use, client), where


def judge_entry(entry: dict, client: Agent) -> str:
    """An entry is right if all its doc, its methods and its examples are there."""
    kind = "function" if entry["kind"] == "method" else entry["kind"]
    try:
        answer = client.whole(
            f"get_{kind}_doc", **{kind: entry["name"]} | {"package": entry["package"]}
        )
    except ToolError:
        return "silent"
    text = answer.get("overview" if kind == "package" else "documentation") or ""
    complete = (
        holds_in_order(words(entry["doc"]), text)
        and set(entry["methods"]) <= {method["name"] for method in answer.get("methods", [])}
        and (kind != "function" or len(answer.get("examples", [])) == entry["examples"])
    )
    return "right" if complete else "wrong"


def score_docs(entries: list[dict], client: Agent) -> Iterator[Verdict]:
    for entry in entries:
        where = f"{entry['package']} {entry['name']}"
        yield entry["kind"], judge_entry(entry, client), where


def report(verdicts: list[Verdict], least_right: float, most_wrong: float) -> bool:
    for _, verdict, where in [each for each in verdicts if each[1] != "right"][:SHOWN]:
        print(f"{verdict} {where}")
    for group in sorted({each[0] for each in verdicts}):
        print(group, dict(Counter(each[1] for each in verdicts if each[0] == group)))
    total, tally = max(len(verdicts), 1), Counter(each[1] for each in verdicts)
    right, wrong = (100 * tally[name] / total for name in ("right", "wrong"))
    print(f"{right:.2f}% right, {wrong:.2f}% wrong, of {len(verdicts)}")
    return right >= least_right and wrong <= most_wrong


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["uses", "docs"])
    parser.add_argument("patterns", nargs="+")
    parser.add_argument("--lsp", metavar="COMMAND", help="another server, such as gopls")
    parser.add_argument("--sample", type=int, default=3000, help="rows to try; 0 for all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--right", type=float, default=99.5, help="least share right, in percent")
    parser.add_argument("--wrong", type=float, default=0.1, help="most share wrong, in percent")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    with scratch_folder() as scratch:
        rows = ask_oracle(options.mode, options.patterns, scratch)
        if 0 < options.sample < len(rows):
            picked = random.Random(options.seed).sample(range(len(rows)), options.sample)
            rows = [rows[index] for index in sorted(picked)]
        env = server_env(scratch)
        if options.mode == "uses":
            with Editor(options.lsp, Path.cwd(), env) as editor:
                verdicts = list(score_uses(rows, editor))
        else:
            with Agent(Path.cwd(), env) as agent:
                verdicts = list(score_docs(rows, agent))
    return 0 if report(verdicts, options.right, options.wrong) else 1


if __name__ == "__main__":
    sys.exit(main())
