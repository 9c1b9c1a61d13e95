import re
import subprocess
import sys

from support.editors import REPOSITORY


def test_the_manuals_example_runs(world):
    example = re.search(r"```python\n(.*?)```", (REPOSITORY / "docs/python.md").read_text(), re.S)[
        1
    ]
    w = world("-- go.mod --\nmodule example.com/app\ngo 1.24\n")
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=w.root, env=w.env)
    assert printed.decode().splitlines() == [
        "func Cut(s, sep string) (before, after string, found bool)",
        "['mismatch']",
    ]
