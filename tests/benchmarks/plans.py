"""Plan the upgrades of real projects, then let the go command judge the plan.

    python tests/benchmarks/plans.py [PROJECT@VERSION ...]

The plan's `go get` line must build, and each module that it holds back must fail to build at its
latest version. cgo is off, and the installed Go may not switch to another.
"""

import json
import sys
import tempfile
from pathlib import Path

from published import checkout, filling_proxy
from wire import GODOCENT, offline, spent

from support.gotool import MACHINE_ENV

PROJECTS = (
    "github.com/charmbracelet/gum@v0.13.0",
    "github.com/prometheus/blackbox_exporter@v0.23.0",
    "github.com/charmbracelet/glow@v1.5.1",
    "github.com/go-task/task/v3@v3.20.0",
    "github.com/mikefarah/yq/v4@v4.30.8",
)
GO = MACHINE_ENV | {
    "GOTOOLCHAIN": "local",
    "CGO_ENABLED": "0",
    "GOFLAGS": "-buildvcs=false",
}


def complaint_after(root, get):
    """Return why `go get` and `go build ./...` fail, or "", and put the project back."""
    saved = {path: path.read_bytes() for path in (root / "go.mod", root / "go.sum")}
    try:
        for command in (["get", *get], ["build", "-o", "/dev/null", "./..."])[not get :]:
            if (done := spent(["go", *command], root, GO)).status:
                lines = (line for line in done.output.split("\n") if "downloading" not in line)
                return " ".join(lines)[:300]
        return ""
    finally:
        for path, data in saved.items():
            path.write_bytes(data)


def main():
    proxy, wrong = filling_proxy(), 0
    with tempfile.TemporaryDirectory() as scratch:
        env = offline(Path(scratch), GOPROXY=proxy.url, CGO_ENABLED="0")
        for project in sys.argv[1:] or PROJECTS:
            root = checkout(project, scratch)
            done = spent(
                [GODOCENT, "plan", "--json"], root, env | {"GODOCENT_REQUEST_TIMEOUT": "300"}
            )
            plan = json.loads(done.output)
            held = [row for row in plan["modules"] if row["latest"] not in (None, row["target"])]
            faults = (
                [f"the plan fails: {why}"] if (why := complaint_after(root, plan["get"])) else []
            )
            for row in held:
                others = [each for each in plan["get"] if not each.startswith(f"{row['path']}@")]
                if not complaint_after(root, [*others, f"{row['path']}@{row['latest']}"]):
                    why = row.get("obstacles") or row["reason"]
                    faults.append(
                        f"{row['path']}@{row['latest']} builds, not {row['verdict']}: {why}"
                    )
            wrong += len(faults)
            print(
                f"{project}: {len(plan['modules'])} outdated, {len(held)} held back,",
                f"{len(faults)} wrong; {done.cpu:.0f} s of CPU, {done.memory:.0f} MiB",
                *(f"\n  {each}" for each in faults),
                flush=True,
            )
    raise SystemExit(bool(wrong))


if __name__ == "__main__":
    main()
