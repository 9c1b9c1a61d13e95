import signal
import threading
from contextlib import contextmanager

import pytest

from godocent.base.budget import Budget
from support.caches import KV, opened, shop, start, wait_until
from support.clients import call, mcp_client, run_cli
from support.services import ModuleIndex, status


@pytest.fixture
def w(world, loopback):
    made, index = shop(world), ModuleIndex()
    made.index, made.feed, made.served = index, loopback(hook=index), None
    made.env["GODOCENT_INDEX_URL"] = made.feed.url
    made.served = made.serve()
    return made


@contextmanager
def watching(w):
    """Yield a library whose watcher has made its first poll, and the releases that it announces."""
    budget, news, polls = Budget(), [], len(w.feed.requests)
    with opened(w) as library:
        arguments = library.project, budget, news.append, 0.01
        thread = threading.Thread(target=library.sync.watch, args=arguments)
        thread.start()
        try:
            wait_until(lambda: len(w.feed.requests) > polls)
            yield library, news
        finally:
            budget.cancel()
            thread.join()


def latest(library):
    return library.locator.latest(library.project(), KV, Budget(30))


def release(w, version):
    w.publish(KV, version, {"kv.go": "package kv\n"})
    w.index.publish(KV, version)


def test_a_release_of_a_used_module_refreshes_its_versions(w):
    with watching(w) as (library, news):
        assert latest(library) == "v1.1.0"
        w.index.publish("example.com/stranger", "v1.0.0")
        w.index.publish(KV, "v1.1.1-0.20240101000000-abcdefabcdef")
        release(w, "v1.2.0")
        wait_until(lambda: f"/{KV}/@v/v1.2.0.mod" in w.served.requests)
        assert latest(library) == "v1.2.0" and [each.version for each in news] == ["v1.2.0"]
    assert not any("stranger" in request for request in w.served.requests)
    assert "example.com/stranger" in run_cli(w, "search", "--packages", "stranger").stdout


def test_a_proxy_that_lags_behind_the_index_is_asked_again(w):
    with watching(w) as (library, _):
        w.index.publish(KV, "v1.2.0")
        wait_until(lambda: f"/{KV}/@v/list" in w.served.requests)
        w.publish(KV, "v1.2.0", {"kv.go": "package kv\n"})
        wait_until(lambda: latest(library) == "v1.2.0", 30)


def test_nothing_is_missed_over_an_outage_or_a_restart(w):
    with watching(w) as (_, news):
        w.index.faults += [status(403), status(200, "<html>"), status(404)]
        release(w, "v1.2.0")
        wait_until(lambda: f"/{KV}/@v/v1.2.0.mod" in w.served.requests and not w.index.faults)
    release(w, "v1.3.0")
    with watching(w) as (_, later):
        wait_until(lambda: later)
    assert [each.version for each in (*news, *later)] == ["v1.2.0", "v1.3.0"]


def test_the_command_announces_releases_until_it_is_interrupted(w):
    with watching(w):
        pass
    release(w, "v1.2.0")
    # A test run in the background inherits an ignored SIGINT.
    with start(w, "sync", "--watch", preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as run:
        lines = [run.stdout.readline(), run.stdout.readline()]
        run.send_signal(signal.SIGINT)
    assert lines[1] == f"New: {KV} v1.2.0\n" and run.returncode == 0
    w.env["GODOCENT_INDEX_URL"] = "off"
    assert "GODOCENT_INDEX_URL is off" in run_cli(w, "sync", "--watch").stderr


async def test_a_server_follows_the_index_when_asked_to(w):
    with watching(w) as (library, _):
        assert latest(library) == "v1.1.0"
    release(w, "v1.2.0")
    w.env["GODOCENT_WATCH_INDEX"] = "1"
    async with mcp_client(w) as client:
        wait_until(lambda: f"/{KV}/@v/v1.2.0.mod" in w.served.requests)
        assert (await call(client, "get_package_versions", package=KV))["latest"] == "v1.2.0"
