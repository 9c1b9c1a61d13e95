"""A small seeded sample of each scorer meets the scorer's own target."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.gotool import MACHINE_ENV

HERE = Path(__file__).parent
SAMPLES = {
    "uses": "score.py uses --sample 250 encoding/json text/template/parse net/url",
    "docs": "score.py docs --sample 200 net/... encoding/... sync/... slices",
    "misuse": "misuse.py --sample 60 encoding/json text/template/parse slices",
    "relations": "relations.py --sample 60 io/... bufio bytes hash/... net/http/... go/ast",
    "upgrades": "upgrades.py $HERE/upgrades.txt statsd_exporter",
}


@pytest.mark.parametrize("command", SAMPLES.values(), ids=SAMPLES)
def test_a_sample_meets_the_target(command, tmp_path):
    script, *arguments = (word.replace("$HERE", str(HERE)) for word in command.split())
    done = subprocess.run(
        [sys.executable, HERE / script, *arguments],
        cwd=tmp_path,
        env=MACHINE_ENV | {"GOWORK": "off", "GOTOOLCHAIN": "local"},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
