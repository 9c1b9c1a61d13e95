"""The benchmarks are run by hand, so a name that moves would break them unseen."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def test_every_benchmark_imports():
    scripts = [file.stem for file in HERE.glob("*.py") if not file.stem.startswith("test_")]
    done = subprocess.run(
        [sys.executable, "-c", f"import {', '.join(scripts)}"],
        cwd=HERE,
        env=os.environ | {"PYTHONPATH": str(HERE.parent)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
