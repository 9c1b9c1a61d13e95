"""Verification against the server of golang.org/x/mod/sumdb."""

import re
import subprocess
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from godocent.base import errors
from godocent.sources import sumdb
from support.agreement import go
from support.gotool import go_env, run_go
from support.locating import Asker, app, release

LAMP, WAX = "example.com/Lamp", "example.com/wax"
UNPINNED = app() + "-- go.sum --\n" + release(LAMP, "v1.0.0") + release(WAX, "v1.0.0")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("sumdb") / "server"
    run_go("build", "-o", path, ".", cwd=Path(__file__).with_name("sumdbserver"))
    return path


@pytest.fixture
def database(program):
    """Start a database that knows what a world has published, and make it that world's GOSUMDB."""
    running = []

    def start(w, fillers=3):
        (w.base / "sums").write_text("".join(w.sums))
        command = [program, w.base / "sums", str(fillers)]
        running.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        w.env["GOSUMDB"] = running[-1].stdout.readline().decode().strip()
        return w.env["GOSUMDB"].split()

    yield start
    for process in running:
        process.communicate()


def fetch(url):
    try:
        with build_opener(ProxyHandler({})).open(url) as reply:
            return 200, reply.read()
    except HTTPError as error:
        return error.code, b""


@pytest.mark.parametrize("fillers", [0, 1, 254, 255, 256, 700, 66_000])
def test_a_download_is_proven_in_a_log_of_any_size(world, database, fillers):
    w = world(UNPINNED)
    _, url = database(w, fillers)
    assert Asker(w).origin(LAMP, "v1.0.0").verified is True
    for n in range(5):
        fetch(f"{url}/lookup/filler.test/late{n}@v1.0.0")
    origin = Asker(w).origin(WAX)
    assert (origin.verified, origin.notes) == (True, ())
    assert (w.cache / "sumdb/sums.test/latest").read_text().split("\n")[1] == str(fillers + 7)


def test_a_proxy_that_alters_a_module_is_caught(world, database):
    w = world(UNPINNED)
    database(w)
    w.publish(LAMP, "v1.0.0", {"p.go": "package altered"})
    with pytest.raises(errors.ChecksumMismatch, match="checksum database has"):
        Asker(w).package(LAMP, "v1.0.0")


def swap_case(pattern):
    return lambda body: re.sub(pattern, lambda match: match[0].swapcase(), body)


@pytest.mark.parametrize(
    ("route", "alter", "named"),
    [
        ("/lookup", swap_case(rb".{30}\n$"), "signature"),
        ("/lookup", swap_case(rb"(?<=go.mod h1:).+"), "not in the signed tree"),
        ("/lookup", lambda body: b"2" + body[1:], "not in the signed tree"),
        ("/tile", lambda body: bytes(len(body)), "not in the signed tree"),
        ("/tile", lambda body: body[:-1], "cut short"),
    ],
)
def test_an_altered_proof_is_refused(world, database, loopback, route, alter, named):
    w = world(UNPINNED)
    key, url = database(w)

    def relay(exchange):
        status, body = fetch(url + exchange.path)
        exchange.reply(status, alter(body) if exchange.path.startswith(route) else body)

    w.env["GOSUMDB"] = f"{key} {loopback(hook=relay).url}"
    with pytest.raises(errors.ChecksumMismatch, match=named):
        Asker(w).package(LAMP, "v1.0.0")


@pytest.mark.parametrize("fillers", [9, 300])
def test_a_forked_log_is_refused(world, database, fillers):
    w = world(UNPINNED)
    database(w, 5)
    Asker(w).package(LAMP, "v1.0.0")
    database(w, fillers)
    with pytest.raises(errors.ChecksumMismatch, match="not consistent"):
        Asker(w).package(WAX, "v1.0.0")


def test_the_database_is_reached_through_a_proxy_that_supports_it(world, database):
    w = world(UNPINNED)
    w.env["GOSUMDB"], url = database(w)

    def relay(exchange):
        _, mirrored, rest = exchange.path.partition("/sumdb/sums.test")
        if mirrored:
            exchange.reply(*((200,) if rest == "/supported" else fetch(url + rest)))

    w.serve(relay)
    assert Asker(w).origin(LAMP).verified


def test_a_key_that_gosumdb_only_names_is_read_from_goroot(world, database):
    w = world(UNPINNED, GOROOT="$ROOT/../go")
    key, url = database(w)
    w.write("../go/src/runtime/r.go", "package runtime")
    w.write("../go/src/cmd/go/internal/modfetch/key.go", f'{{\n\t"sums.test": "{key}",\n}}')
    w.env["GOSUMDB"] = f"sums.test {url}"
    assert Asker(w).origin(LAMP).verified


def test_with_no_go_the_default_database_has_the_key_that_go_gives_it(world, database):
    source = Path(go_env("GOROOT"), "src/cmd/go/internal/modfetch/key.go").read_text()
    name, key = re.search(r'"(\S+)":\s*"(\S+)"', source).groups()
    assert key == f"{name}+{sumdb._DEFAULT_KEY}"
    w = world(UNPINNED)
    w.env["GOSUMDB"] = f"{name} {database(w)[1]}"  # It signs with another key.
    assert "no verifiable signatures" in go(w, "mod", "download", f"{LAMP}@v1.0.0").stderr
    w.env |= {"PATH": "", "GOROOT": ""}
    assert not w.settings.go.goroot
    with pytest.raises(errors.ChecksumMismatch, match="sign"):
        Asker(w).package(LAMP, "v1.0.0")


def test_a_module_that_the_database_lacks_is_refused_unless_it_is_exempt(world, database):
    w = world(UNPINNED)
    database(w)
    w.publish("example.com/corp", "v1.0.0", {"p.go": "package p"})
    with pytest.raises(errors.ChecksumMismatch, match="GONOSUMDB"):
        Asker(w).package("example.com/corp", "v1.0.0")
    w.env["GONOSUMDB"] = "example.com/corp"
    assert Asker(w).origin("example.com/corp", "v1.0.0").verified is False


def test_an_unverified_zip_is_checked_once_a_database_is_set(world, database):
    w = world(UNPINNED)
    assert Asker(w).origin(LAMP).verified is False
    database(w)
    assert Asker(w).origin(LAMP).verified is True


def test_a_database_that_is_down_blocks_only_what_go_sum_lacks(world, database, loopback):
    w = world(UNPINNED)
    w.write("go.sum", "".join(line for line in w.sums if WAX in line))
    w.env["GOSUMDB"] = f"{database(w)[0]} {loopback(hook=lambda e: e.reply(500)).url}"
    assert Asker(w).origin(WAX).verified
    with pytest.raises(errors.NetworkError):
        Asker(w).package(LAMP, "v1.0.0")
