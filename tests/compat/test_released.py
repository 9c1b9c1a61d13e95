"""Whatever a release offered is still offered. `surface.py` writes a release's record."""

import json
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from compat import surface

RELEASES = sorted(Path(__file__).parent.glob("*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def accepts(now, then):
    """Tell whether each call that fitted the old parameters fits the new."""
    if now is None or then is None:
        return True
    positional = [[p.rstrip("=") for p in each if p[0] != "*"] for each in (now, then)]
    optional = [{p.strip("*="): p.endswith("=") for p in each} for each in (now, then)]
    return (
        positional[0][: len(positional[1])] == positional[1]
        and optional[1].keys() <= optional[0].keys()
        and all(has or not optional[1].get(name, True) for name, has in optional[0].items())
    )


def test_python_names_import_and_take_the_same_arguments(released):
    broken = []
    for module, names in released["python"].items():
        for name, then in names.items():
            try:
                value = reduce(getattr, name.split("."), import_module(module))
            except (ImportError, AttributeError):
                broken.append(f"{module}:{name} is gone")
                continue
            if not accepts(now := surface.parameters(value), then):
                broken.append(f"{module}:{name} took {then} and takes {now}")
    assert not broken, "\n".join(broken)


def test_commands_keep_their_flags(released):
    now = surface.commands()
    for command, flags in released["commands"].items():
        assert set(flags) <= set(now[command]), command


async def test_tools_and_lsp_commands_keep_their_arguments_and_results(released, tmp_path):
    now = await surface.served(tmp_path)
    assert set(released["lsp"]) <= set(now["lsp"])
    for name, then in released["tools"].items():
        tool = now["tools"][name]
        assert set(then["arguments"]) <= set(tool["arguments"]), name
        assert set(tool["required"]) <= set(then["required"]), name
        assert set(then["result"]) <= set(tool["result"]), name


def test_an_old_module_is_the_new_one_and_not_a_copy():
    from godocent.errors import NotFound
    from godocent.resolve import types

    from godocent.base import errors
    from godocent.golang.types import bound

    assert NotFound is errors.NotFound and types is bound
    with pytest.raises(ModuleNotFoundError):
        import_module("godocent.resolve.nothing")


def test_a_command_reads_neither_the_table_nor_the_old_code():
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules));"
        "from godocent.cli import main; main(['doc', 'strings.Cut'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "func Cut" in done.stdout and "godocent.library" in done.stdout
    assert "godocent.moved" not in done.stdout and "godocent.legacy" not in done.stdout
