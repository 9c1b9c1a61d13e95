"""The manual's snippet in real Helix, on a pseudo-terminal."""

import itertools
import os
import pty
import select
import subprocess
import termios
import time
from pathlib import Path

import pyte
import pytest

from support.editors import documented, until

pytestmark = pytest.mark.xdist_group("editors")

ROWS, COLUMNS = 60, 120
KEY_INTERVAL = 1.0  # Seconds between tries, so that a hover has time to be drawn.


def test_the_snippet_adds_the_extras_to_the_hover_of_gopls(project, tool):
    tool("gopls")
    project.download()
    config = Path(project.env["HOME"], ".config", "helix")
    config.mkdir(parents=True)
    (config / "languages.toml").write_text(documented("toml"))
    screen = pyte.Screen(COLUMNS, ROWS)
    stream = pyte.ByteStream(screen)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))

    def after(keys):
        os.write(ours, keys)
        deadline = time.monotonic() + KEY_INTERVAL
        while select.select([ours], [], [], max(deadline - time.monotonic(), 0))[0]:
            stream.feed(os.read(ours, 1 << 16))
        return "\n".join(screen.display)

    def hover_with(text):
        """Helix shows one server's hover at a time; Alt-n turns to the next."""
        keys = itertools.cycle([b" k", b"\x1bn", b"\x1b"])
        after(b"\x1b")
        return until(lambda: after(next(keys)), text)

    with subprocess.Popen(
        [tool("hx"), "main.go:6:12"],
        cwd=project.root,
        env=project.env | {"TERM": "xterm-256color"},
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
    ) as helix:
        try:
            until(lambda: after(b""), "kv.Open")
            assert "in a folder" not in hover_with("example.com/kv@v1.2.0")
            assert "from-the-example" not in hover_with("in a folder")
        finally:
            helix.terminate()
            os.close(ours)
            os.close(theirs)
