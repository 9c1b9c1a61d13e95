"""Processes that die, race, or cannot write. The next answer is right, and no original is lost."""

import ctypes
import json
import os
import resource
import signal
import subprocess
import sys

import pytest

from support.caches import (
    CLOSE_DOC,
    OPEN_DOC,
    doc,
    files_in,
    publish_bulky,
    publish_wide,
    shop,
    start,
    wait_until,
    zips,
)
from support.clients import run_cli

# Runs a command that is killed as it is about to commit for the Nth time to one database.
DYING = """
import os, signal, sqlite3, sys
from godocent.cli import main

connect, name, left = sqlite3.connect, sys.argv[1], [int(sys.argv[2])]

def die_at_commit(statement):
    left[0] -= statement == "COMMIT"
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(path, **options):
    connection = connect(path, **options)
    if os.path.basename(path).startswith(name):
        connection.set_trace_callback(die_at_commit)
    return connection

sqlite3.connect = traced
main(sys.argv[3:])
"""
PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def originals(w):
    return {path: path.read_bytes() for path in files_in(w.cache / "mod")}


def finish(process):
    out, err = process.communicate(timeout=180)
    assert "Traceback" not in err, err
    return process.returncode, out + err


def stall(name):
    def hook(exchange):
        if name in exchange.path and not exchange.server.released.is_set():
            exchange.truncate(hang=True)

    return hook


def test_a_kill_during_a_download(world):
    w = shop(world)
    big, proxy = publish_bulky(w, "big", 600), w.serve(stall("big/@v/v1.0.0.zip"))
    doc(w, "kv.Open")
    before = originals(w)
    with start(w, "doc", big) as process:
        wait_until(lambda: any(p.stat().st_size for p in w.cache.glob("mod/**/*.zip.*.partial")))
        process.kill()
    assert zips(w) >= {"kv@v1.0.0"} and "big@v1.0.0" not in zips(w)
    proxy.release()
    assert "is bulky" in run_cli(w, "doc", big).stdout
    assert originals(w).items() >= before.items()


@pytest.mark.parametrize(
    ("database", "commit", "command", "expected"),
    [
        ("docs", 1, "doc example.com/wide.F299@v1.0.0", "func F299()"),
        ("docs", 3, "doc kv.Store.Close", CLOSE_DOC),
        ("guides", 1, "guides search compaction", "midnight"),
        ("symbols", 2, "search unlock ledger", "kv.Open"),
    ],
)
def test_a_kill_during_an_index_write(world, database, commit, command, expected):
    w = shop(world)
    publish_wide(w, 300)
    arguments = [sys.executable, "-c", DYING, database, str(commit), *command.split()]
    assert subprocess.run(arguments, cwd=w.root, env=w.env).returncode == -signal.SIGKILL
    assert expected in run_cli(w, *command.split()).stdout


@pytest.mark.parametrize(("sign", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_sync_that_was_ended_goes_on_where_it_was(world, sign, status):
    w = shop(world)
    proxy = w.serve(stall("codec/@v/v1.1.0.zip"))
    # A test run in the background inherits an ignored SIGINT.
    with start(w, "sync", preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as process:
        wait_until(lambda: (w.cache / "mod/example.com/kv/@v/v1.0.0.info").exists())
        process.send_signal(sign)
        assert finish(process)[0] == status
    proxy.release()
    assert run_cli(w, "cache", "prune", "--all").returncode == 0
    assert run_cli(w, "sync").returncode == 0
    assert proxy.requests.count("/example.com/kv/@v/v1.0.0.zip") == 1
    assert CLOSE_DOC in str(doc(w, "kv.Store.Close", GODOCENT_OFFLINE="1").doc)


@pytest.mark.parametrize("room", [0, 40_000])
def test_a_full_disk(world, room):
    w = shop(world, PYTHONDONTWRITEBYTECODE=1)
    big = publish_bulky(w, "big", 100)
    doc(w, "kv.Store")
    before = originals(w)

    def run(*arguments):
        def fill():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        return finish(start(w, *arguments, preexec_fn=fill))

    assert CLOSE_DOC in run("doc", "kv.Store.Close")[1]
    assert "midnight" in run("guides", "search", "compaction")[1]
    assert "kv.Open" in run("search", "unlock", "ledger")[1]
    for command in ("doc", "sync"):
        status, text = run(command, big)
        assert status == 3 and "STORAGE_ERROR" in text
    assert originals(w).items() >= before.items() and not list(w.cache.rglob("*.partial"))
    assert "is bulky" in str(doc(w, big).doc)


def test_a_read_only_cache(world):
    w = shop(world)
    doc(w, "kv.Store")
    for path in (w.cache, *w.cache.rglob("*")):
        path.chmod(0o555)
    before = {path: path.read_bytes() for path in files_in(w.cache)}
    prctl = ctypes.CDLL(None).prctl if os.geteuid() == 0 else None

    def run(*arguments):
        # Without this capability, root has to obey permissions like anyone else.
        obey = prctl and (lambda: prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0))
        return finish(start(w, *arguments, preexec_fn=obey))

    status, text = run("doctor")
    assert status == 1 and "cannot be written" in text
    assert CLOSE_DOC in run("doc", "kv.Store.Close")[1]
    assert "takes options" in run("doc", "kv.Open@v1.1.0")[1]
    assert "kv.Open" in run("search", "unlock", "ledger")[1]
    for command in (["sync"], ["cache", "prune", "--all"]):
        status, text = run(*command)
        assert status == 3 and "STORAGE_ERROR" in text
    assert {path: path.read_bytes() for path in files_in(w.cache)} == before


def test_eight_processes_race_on_an_empty_cache(world):
    w = shop(world)
    commands = {
        "doc kv.Open": OPEN_DOC,
        "doc kv.Store.Close": CLOSE_DOC,
        "doc kv.Store.Close --json": CLOSE_DOC,
        "guides search compaction": "midnight",
        "search unlock ledger": "kv.Open",
        "search drain stream": "Stream.Close",
        "sync": "4 modules ready",
        "sync --json": '"failures":[]',
    }
    racers = {command: start(w, *command.split()) for command in commands}
    for command, (status, text) in {c: finish(racer) for c, racer in racers.items()}.items():
        assert status == 0 and commands[command] in text, (command, text)
    assert not list(w.cache.rglob("*.partial"))
    for path in w.cache.glob("mod/**/*.zip"):
        assert path.read_bytes() == (w.proxy / path.relative_to(w.cache / "mod")).read_bytes()
        assert json.loads(path.with_suffix(".receipt").read_text())["verified"]
