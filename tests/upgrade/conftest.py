import textwrap

import pytest

from godocent.base.budget import Budget
from godocent.library import Library


@pytest.fixture
def preview_in():
    """Preview an upgrade in a world; the arguments are those of `godocent diff`."""

    def preview(made, module="example.com/kv", old=None, new=None, progress=None):
        library = Library(made.settings)
        project = library.project(made.path())
        return library.upgrades.preview(project, module, old, new, Budget(progress=progress))

    return preview


@pytest.fixture
def two_versions(world):
    """Make a project that pins example.com/kv at `old`. A side is one file's body, or files."""

    def make(old, new, project=""):
        go_mod = "module example.com/app\ngo 1.24\nrequire example.com/kv v1.0.0\n"
        made = world(f"-- go.mod --\n{go_mod}{textwrap.dedent(project)}")
        for version, side in (("v1.0.0", old), ("v1.1.0", new)):
            files = side if isinstance(side, dict) else {"kv.go": f"package kv\n{side}\n"}
            files = {"go.mod": "module example.com/kv\ngo 1.24\n"} | files
            made.publish("example.com/kv", version, files)
        made.write("go.sum", "".join(sorted(made.sums)))
        return made

    return make
