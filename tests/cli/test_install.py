"""The product works when it is installed away from this checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support.gotool import MACHINE_ENV

REPOSITORY = Path(__file__).parents[2]
PROJECT = """
    -- go.mod --
    module example.com/app

    require example.com/tea v1.0.0
    -- example.com/tea@v1.0.0/tea.go --
    package tea

    // Brew steeps the leaves.
    func Brew() {}
"""


def run(*command, cwd=None, env=MACHINE_ENV):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_installed_copy_does_the_main_job(world, tmp_path, source):
    if source == "wheel":
        run(
            sys.executable,
            "-m",
            "hatchling",
            "build",
            "-t",
            "wheel",
            "-d",
            tmp_path,
            cwd=REPOSITORY,
        )
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{REPOSITORY.as_uri()}"
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env" / "bin" / "python"
    # The wheel's install proves the list of dependencies; the other borrows them to save time.
    options = [] if source == "wheel" else ["--no-deps"]
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-compile",
        *options,
        package,
    )
    if options:
        (site,) = (tmp_path / "env" / "lib").glob("*/site-packages")
        (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    made = world(PROJECT)
    installed = run(python, "-c", "import godocent; print(godocent.__file__)", cwd=tmp_path)
    assert installed.startswith(str(tmp_path))
    shown = run(python.with_name("godocent"), "doc", "tea.Brew", cwd=made.root, env=made.env)
    assert "steeps the leaves" in shown
    for script in ("godocent-lsp", "godocent-mcp"):
        served = subprocess.run(python.with_name(script), input=b"", env=made.env, timeout=120)
        assert served.returncode == 0
