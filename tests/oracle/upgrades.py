"""Score diff_versions against a real `go get` and go/types (see README.md)."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from common import (
    Agent,
    ToolError,
    ask_oracle,
    scratch_folder,
    server_env,
    share,
)

GO_ENV = {"GOWORK": "off", "GOFLAGS": "-mod=mod -buildvcs=false", "GOTOOLCHAIN": "local"}
Line = tuple[str, int]


class Truth(NamedTuple):
    files: set[str]  # The project's files that were checked, relative to its root.
    packages: set[str]  # Its dependencies' packages that were checked.
    lines: set[Line]
    unjudged: set[str]  # Files with a failed import, whose other errors go/types hides.
    broken: set[str]
    raised: set[tuple[str, str]]


def go(*arguments: str, cwd: Path) -> str:
    command = ["go", *arguments]
    done = subprocess.run(command, cwd=cwd, env=os.environ | GO_ENV, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{shlex.join(command)}: {' '.join(done.stderr.split())[-300:]}")
    return done.stdout


def go_mod(root: Path) -> dict:
    return json.loads(go("mod", "edit", "-json", cwd=root))


def required(root: Path) -> dict[str, str]:
    return {each["Path"]: each["Version"] for each in go_mod(root)["Require"] or []}


def fetch_all(root: Path) -> None:
    """Bring the sources and the go.mod files of the whole graph into the module cache."""
    go("mod", "download", cwd=root)
    go("mod", "graph", cwd=root)


def type_errors(root: Path, scratch: Path) -> list[dict]:
    try:
        return ask_oracle("errors", ["./..."], scratch, root, GO_ENV)
    except subprocess.CalledProcessError:  # Looking for a vanished package, go met a newer Go.
        return ask_oracle(
            "errors", ["./..."], scratch, root, GO_ENV | {"GOPROXY": "off", "GOSUMDB": "off"}
        )


def check_out(project: str, scratch: Path) -> Path:
    """Copy a published module, less the `replace` lines that lead out of it."""
    root = scratch / project.replace("/", "_")
    if not root.exists():
        source = json.loads(go("mod", "download", "-json", project, cwd=scratch))["Dir"]
        shutil.copytree(source, root, copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(root):
            os.chmod(folder, 0o755)
        for each in go_mod(root)["Replace"] or []:
            go("mod", "edit", f"-dropreplace={each['Old']['Path']}", cwd=root)
        rows = type_errors(root, scratch)
        if errors := [error for row in rows for error in row["errors"]]:
            raise RuntimeError(f"{project} is broken before any upgrade: {errors[0]}")
        fetch_all(root)
    return root


def truth_of(root: Path, upgrade: str, scratch: Path) -> Truth:
    """Make the upgrade, ask go/types, and put go.mod and go.sum back."""
    saved = {path: path.read_bytes() for path in (root / "go.mod", root / "go.sum")}
    before = required(root)
    try:
        go("get", upgrade, cwd=root)
        after = required(root)
        fetch_all(root)
        rows = type_errors(root, scratch)
    finally:
        for path, data in saved.items():
            path.write_bytes(data)
    own = [row for row in rows if row["own"]]
    errors = [
        each | {"file": os.path.relpath(each["file"], root)}
        for row in own
        for each in row["errors"]
    ]
    moved = {
        (path, after[path]) for path in before if after.get(path, before[path]) != before[path]
    }
    return Truth(
        files={
            os.path.relpath(f"{row['dir']}/{name}", root) for row in own for name in row["files"]
        },
        packages={row["package"] for row in rows if not row["own"]},
        lines={(each["file"], each["line"]) for each in errors},
        unjudged={each["file"] for each in errors if "could not import" in each["message"]},
        broken={row["package"] for row in rows if not row["own"] and row["errors"]},
        raised={each for each in moved if each[0] != upgrade.partition("@")[0]},
    )


def compare(truth: Truth, preview: dict, root: Path) -> tuple[Counter[str], list[str]]:
    named = {
        (os.path.relpath(root / each["file"], root), each["line"])
        for each in preview.get("impact", [])
        if each["breaking"]
    }
    lines = {each for each in named if each[0] in truth.files}
    broken = {each["package"] for each in preview.get("dependencyImpact", [])} & truth.packages
    raised = {(each["module"], each["to"]) for each in preview.get("raised", [])}
    faults = {
        "missed line": truth.lines - lines,
        "false line": {each for each in lines - truth.lines if each[0] not in truth.unjudged},
        "missed package": truth.broken - broken,
        "false package": broken - truth.broken,
        "missed raise": truth.raised - raised,
    }
    breaks, said = bool(truth.lines or truth.broken), bool(lines or broken)
    tally = Counter({name: len(found) for name, found in faults.items()})
    tally.update(
        {
            "upgrade": 1,
            "breaks": int(breaks),
            "called safe": int(breaks and not said),
            "called broken": int(said and not breaks),
            "line": len(truth.lines),
            "package": len(truth.broken),
            "raise": len(truth.raised),
        }
    )
    return tally, [
        f"{name} ({len(found)}) {sorted(found)[:3]}" for name, found in faults.items() if found
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="lines of PROJECT@VERSION MODULE@VERSION")
    parser.add_argument("only", nargs="?", default="", help="only the lines that have this text")
    options = parser.parse_args()
    entries = [
        line.split("#")[0].split()
        for line in options.list.read_text().splitlines()
        if options.only in line
    ]
    total: Counter[str] = Counter()
    with scratch_folder() as scratch:
        downloads = Path(go("env", "GOMODCACHE", cwd=scratch).strip(), "cache", "download")
        env = server_env(scratch) | {"GOPROXY": downloads.as_uri()}
        with Agent(scratch, env) as agent:
            for project, upgrade in filter(None, entries):
                root = check_out(project, scratch)
                truth = truth_of(root, upgrade, scratch)
                module, _, version = upgrade.partition("@")
                try:
                    preview = agent.whole(
                        "diff_versions", module=module, to_version=version, project=str(root)
                    )
                except ToolError as error:
                    print(f"{project} {upgrade}: {error}")
                    preview = {}
                    total["error"] += 1
                tally, faults = compare(truth, preview, root)
                total.update(tally)
                for fault in faults:
                    print(f"{project} {upgrade}: {fault}", flush=True)
    found = {
        name: share(total[name] - total[f"missed {name}"], total[name])
        for name in ("line", "package", "raise")
    }
    false = total["false line"] + total["false package"]
    print(
        f"{total['upgrade']} upgrades, {total['breaks']} break: "
        f"{total['called safe']} called safe, "
        f"{total['called broken']} safe ones called broken, {total['error']} errors; found "
        + ", ".join(f"{found[name]:.0f}% of {total[name]} {name}s" for name in found)
        + f"; {false} false"
    )
    wrong = total["called safe"] + total["called broken"] + total["error"]
    exact = min(found.values()) >= 98 and false <= 0.02 * (total["line"] + total["package"])
    return 0 if total["upgrade"] and not wrong and exact else 1


if __name__ == "__main__":
    sys.exit(main())
