"""A private module comes from its repository, through the user's go and git."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support.agreement import go
from support.clients import run_cli

# Go knows a repository from the `.git` in its path, so no host is ever asked for a page.
MODULE = "corp.test/team/billing.git"
MAIN = f'package app\n\nimport billing "{MODULE}"\n\nvar _ = billing.Charge(1)\n'


@pytest.fixture
def private(world):
    w = world(GOPRIVATE="corp.test", GODOCENT_DIRECT=None, GIT_ALLOW_PROTOCOL="file:https")
    repository = Path(w.path("../billing"))
    rule = f'[url "{repository.as_uri()}"]\n\tinsteadOf = https://corp.test/team/billing\n'
    w.env["GIT_CONFIG_GLOBAL"] = str(w.write("../gitconfig", rule))
    w.write("../billing/go.mod", f"module {MODULE}\n\ngo 1.22\n")
    for tag, parameters in (("v1.0.0", "cents int"), ("v1.1.0", "cents int, unit string")):
        source = f"package billing\n\nfunc Charge({parameters}) error {{ return nil }}\n"
        w.write("../billing/b.go", source)
        w.commit("../billing")
        subprocess.run(["git", "tag", tag], cwd=repository, check=True)
    w.write("go.mod", f"module example.com/app\n\ngo 1.22\n\nrequire {MODULE} v1.0.0\n")
    w.write("main.go", MAIN)
    tidied = go(w, "mod", "tidy")
    assert tidied.returncode == 0, tidied.stderr
    return w


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def answer(w, *arguments):
    done = run_cli(w, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_docs_versions_previews_and_plans_work_and_change_nothing(private):
    proxy, before = private.serve(), contents(private.root)
    doc = answer(private, "doc", f"{MODULE} Charge")
    assert (doc["version"], doc["pinned"], doc["verified"]) == ("v1.0.0", True, True)
    assert doc["signature"] == "func Charge(cents int) error"
    listed = [each["version"] for each in answer(private, "versions", MODULE)["versions"]]
    assert listed[::-1] == go(private, "list", "-m", "-versions", MODULE).stdout.split()[1:]
    preview = answer(private, "diff", MODULE)
    assert preview["verdict"] == "breaks"
    assert [(each["line"], each["breaking"]) for each in preview["impact"]] == [(5, True)]
    (row,) = answer(private, "plan")["modules"]
    assert (row["latest"], row["target"]) == ("v1.1.0", "v1.0.0")
    assert contents(private.root) == before and not os.listdir(private.modcache)
    assert proxy.requests == []


@pytest.fixture
def spied(private):
    """Put a `go` on PATH that only notes its arguments, and complains."""
    script = (
        f'#!/bin/sh\necho "$@" >> "{private.base}/calls"\necho "no: token=$TOKEN" >&2\nexit 1\n'
    )
    goroot = go(private, "env", "GOROOT").stdout.strip()
    private.write("../bin/go", script).chmod(0o755)
    path = os.pathsep.join([private.path("../bin"), private.env["PATH"]])
    private.env |= {"PATH": path, "GOROOT": goroot, "TOKEN": "s3cret", "GOPROXY": "direct"}
    return private


@pytest.mark.skipif(os.name != "posix", reason="the spy is a shell script")
def test_go_is_run_only_for_what_is_required_or_private_and_never_offline(spied):
    calls = spied.base / "calls"
    for target in ("stranger.test/x", "stranger.test/x@v1.0.0"):
        assert run_cli(spied, "doc", target).returncode != 0
    assert "stranger" not in calls.read_text()
    calls.unlink()
    spied.env["GODOCENT_OFFLINE"] = "1"
    assert "GODOCENT_OFFLINE" in run_cli(spied, "doc", MODULE).stderr
    assert not calls.exists()
    del spied.env["GODOCENT_OFFLINE"]
    complaint = run_cli(spied, "doc", MODULE).stderr
    assert "no: token=***" in complaint and "s3cret" not in complaint
    assert f"mod download -json {MODULE}@v1.0.0" in calls.read_text()
