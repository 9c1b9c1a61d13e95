"""The Go that a project uses, and its settings, are those that the go command reports."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from godocent.base.settings import Settings
from support.agreement import go
from support.clients import run_cli
from support.locating import Asker, app
from support.probe import Probe

posix_only = pytest.mark.skipif(os.name != "posix", reason="the shim is a shell script")

SHIM = """#!/bin/sh
echo asked >> "{calls}"
release=$(sed -n 's/^golang //p' .tool-versions)
[ -d "{installs}/$release" ] || {{ echo "no version $release is installed" >&2; exit 126; }}
GOROOT="{installs}/$release/go" exec "{go}" "$@"
"""


def install(folder, release, *, with_defaults=True):
    """Make a GOROOT whose package `marker` names its release."""
    for name, text in {
        "VERSION": f"go{release}\n",
        "src/runtime/r.go": "package runtime\n",
        "src/marker/m.go": f'package marker\nconst Release = "{release}"\n',
        **({"go.env": "GOPROXY=off\nGOSUMDB=off\n"} if with_defaults else {}),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def managed(world):
    """A world whose `go` is a shim, as asdf makes it, before two releases."""
    w = world(app(go="1.21"))
    installs = w.base / "asdf" / "installs" / "golang"
    for release in ("1.22.5", "1.25.1"):
        install(installs / release / "go", release)
    script = SHIM.format(calls=w.base / "calls", installs=installs, go=shutil.which("go"))
    w.write("../../asdf/shims/go", script).chmod(0o755)
    w.env["PATH"] = os.pathsep.join([str(w.base / "asdf" / "shims"), "/usr/bin", "/bin"])
    return w


def marker(w):
    return json.loads(run_cli(w, "doc", "--json", "marker.Release").stdout)


@posix_only
def test_a_version_manager_is_asked_once_until_its_choice_changes(managed):
    for release in ("1.22.5", "1.25.1"):
        managed.write(".tool-versions", f"golang {release}\n")
        assert Path(go(managed, "env", "GOROOT").stdout.strip()).parent.name == release
        (managed.base / "calls").unlink()
        for _ in range(2):
            found = marker(managed)
            assert (found["version"], found["pinned"]) == (f"go{release}", True)
            assert release in found["signature"]
        assert (managed.base / "calls").read_text() == "asked\n"


@posix_only
def test_if_the_manager_fails_the_release_is_called_a_guess(managed):
    managed.write(".tool-versions", "golang 1.23.0\n")
    assert "no version 1.23.0" in go(managed, "env", "GOROOT").stderr
    found = marker(managed)
    assert not found["pinned"]
    assert "is a guess" in found["notes"][0] and "no version 1.23.0" in found["notes"][0]


@posix_only
def test_a_go_that_hangs_is_ended_with_its_children(managed):
    child = managed.base / "child"
    managed.write("../../asdf/shims/go", f'#!/bin/sh\nsleep 600 &\necho $! > "{child}"\nwait\n')
    managed.env["GODOCENT_REQUEST_TIMEOUT"] = "1"
    assert "is a guess" in marker(managed)["notes"][0]
    status = Path(f"/proc/{child.read_text().strip()}/stat")
    time.sleep(0.2)
    assert not status.exists() or status.read_text().split()[2] == "Z"


@posix_only
def test_a_go_with_no_go_env_file_is_asked_for_its_defaults(world):
    w = world(app(go="1.19"), GOPROXY=None, GOSUMDB=None)
    install(root := w.base / "go1.19", "1.19.13", with_defaults=False)
    said = {"GOROOT": str(root), "GOPROXY": w.proxy.as_uri(), "GOSUMDB": "off"}
    w.write("../../go1.19/bin/go", f"#!/bin/sh\necho '{json.dumps(said)}'\n").chmod(0o755)
    w.env["PATH"] = os.pathsep.join([str(root / "bin"), "/bin"])
    assert Settings.load(w.env).go.proxy == json.loads(go(w, "env").stdout)["GOPROXY"]
    w.publish("example.com/lamp", "v1.0.0", {"p.go": "package p"})
    assert Asker(w).origin("example.com/lamp").version == "v1.0.0"


@pytest.mark.parametrize(
    "env",
    [
        {"GOARCH": "amd64"},
        {"GOARCH": "amd64", "GOAMD64": "v3"},
        {"GOARCH": "arm", "GOARM": "6"},
        {"GOARCH": "arm64", "GOARM64": "v9.1"},
        {"GOARCH": "386", "GO386": "softfloat"},
        {"GOARCH": "ppc64le", "GOPPC64": "power9"},
        {"GOARCH": "riscv64", "GORISCV64": "rva22u64"},
        {"GOARCH": "mips", "GOMIPS": "softfloat"},
        {"GOARCH": "amd64", "GOEXPERIMENT": "nodwarf5,arenas"},
        {"GOARCH": "amd64", "GOEXPERIMENT": "none"},
    ],
)
def test_architecture_levels_and_experiments_choose_the_same_files(world, env):
    tags = "amd64.v1 amd64.v2 amd64.v3 amd64.v4 arm.5 arm.6 arm.7 arm64.v8.0 arm64.v8.6 arm64.v8.7"
    tags += " arm64.v9.0 arm64.v9.2 386.sse2 386.softfloat ppc64le.power8 ppc64le.power9"
    tags += " ppc64le.power10 riscv64.rva20u64 riscv64.rva22u64 riscv64.rva23u64 mips.softfloat"
    tags += " mips.hardfloat goexperiment.dwarf5 goexperiment.arenas goexperiment.regabiargs"
    w = world(app(), GOOS="linux", **env)
    w.write("always.go", "package app\n")
    for number, tag in enumerate(tags.split()):
        w.write(f"f{number}.go", f"//go:build {tag}\n\npackage app\n\nconst C{number} = 0\n")
    built = w.go("list", "-f", '{{join .GoFiles " "}}').split()
    listed = {each.name for each in Probe(w).model(".").symbols}
    assert listed == {f"C{name[1:-3]}" for name in built if name != "always.go"}


def test_doctor_warns_of_a_privacy_setting_that_only_the_environment_has(world):
    w = world(app(), GOENV="$ROOT/go.env", GOPRIVATE="corp.test")

    def statuses():
        checks = json.loads(run_cli(w, "doctor", "--json").stdout)["checks"]
        return [each.get("status", "ok") for each in checks if each["name"] == "private"]

    assert statuses() == ["warning"]
    w.go("env", "-w", "GOPRIVATE=corp.test")
    assert statuses() == ["ok"]
    del w.env["GOPRIVATE"]  # As an agent's client does.
    assert w.go("env", "GOPRIVATE") == "corp.test\n" and w.settings.is_private("corp.test/x")


@pytest.mark.parametrize("code_page", ["cp1252", "cp932", "ascii"])
def test_output_is_utf_8_in_every_code_page(world, code_page):
    w = world(app(), PYTHONIOENCODING=code_page)
    w.write("a.go", "// Package app says 世界 önnek.\npackage app\n")
    assert "世界 önnek" in go(w, "doc").stdout
    for options in ([], ["--json"]):
        assert "世界 önnek" in run_cli(w, "doc", *options).stdout
