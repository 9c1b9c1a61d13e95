"""Score check_code against go/types on small edits of real code (see README.md)."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from common import (
    SHOWN,
    Agent,
    ask_oracle,
    scratch_folder,
    server_env,
    share,
)

ERRORS = ("unknown", "mismatch")


def error_lines(agent: Agent, path: str, code: bytes) -> set[int]:
    findings = agent.whole("check_code", path=path, code=code.decode())["findings"]
    return {finding["line"] for finding in findings if finding["kind"] in ERRORS}


def judge(agent: Agent, mutant: dict) -> str:
    source = Path(mutant["file"]).read_bytes()
    edited = source[: mutant["start"]] + mutant["text"].encode() + source[mutant["end"] :]
    found = error_lines(agent, mutant["file"], edited)
    if not mutant["lines"]:
        return "false" if found else "quiet"
    expected = {*mutant["lines"], *range(mutant["first"], mutant["last"] + 1)}
    return "caught" if found & expected else "missed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="+")
    parser.add_argument("--sample", type=int, default=600, help="edits to try; 0 for all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--caught", type=float, default=98.0, help="least share, in percent")
    options = parser.parse_args()
    with scratch_folder() as scratch:
        draw = {"ORACLE_SAMPLE": str(options.sample), "ORACLE_SEED": str(options.seed)}
        mutants = ask_oracle("mutants", options.patterns, scratch, env=draw)
        with Agent(Path.cwd(), server_env(scratch)) as agent:
            rows = [
                (
                    each["kind"],
                    judge(agent, each),
                    f"{each['file']}:{each['first']} {each['text'][:40]!r}",
                )
                for each in mutants
            ]
            for path in sorted({each["file"] for each in mutants}):
                lines = error_lines(agent, path, Path(path).read_bytes())
                rows.append(("unedited", "false" if lines else "quiet", f"{path}:{sorted(lines)}"))
    for wanted in ("false", "missed"):
        for kind, verdict, where in [row for row in rows if row[1] == wanted][:SHOWN]:
            print(verdict, kind, where)
    for kind in sorted({row[0] for row in rows}):
        print(kind, dict(Counter(row[1] for row in rows if row[0] == kind)))
    tally = Counter(row[1] for row in rows)
    broken, sound = tally["caught"] + tally["missed"], tally["false"] + tally["quiet"]
    caught = share(tally["caught"], broken)
    print(
        f"{caught:.1f}% caught of {broken}; {tally['false']} false alarms in {sound} that compile"
    )
    return 0 if broken and caught >= options.caught and not tally["false"] else 1


if __name__ == "__main__":
    sys.exit(main())
