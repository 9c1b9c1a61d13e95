import os
import threading

import pytest

from godocent.base import processes
from godocent.base.budget import Budget
from godocent.base.errors import Cancelled, Timeout


@pytest.fixture
def family(tmp_path):
    """A command whose grandchild holds a pipe open for as long as it lives, and that pipe."""
    os.mkfifo(pipe := tmp_path / "pipe")
    return ["sh", "-c", 'sleep 600 >"$0" & wait', str(pipe)], pipe


def test_input_and_output_pass_whole():
    data = bytes(range(256)) * 4000
    done = processes.run(["sh", "-c", "sleep 0.2; cat; echo no >&2; exit 4"], 60, data=data)
    assert done == (4, data, "no\n")


@pytest.mark.parametrize(("seconds", "error"), [(1.5, Timeout), (600, Cancelled)])
def test_a_child_ends_with_its_children(family, seconds, error):
    (command, pipe), budget = family, Budget()

    def watch():
        with pipe.open() as held:
            if error is Cancelled:
                budget.cancel()
            held.read()

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    with pytest.raises(error):
        processes.run(command, seconds, budget)
    watcher.join(30)
    assert not watcher.is_alive()
