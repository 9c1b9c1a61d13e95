"""Fixtures for every test, and the guard that keeps tests off public services."""

import os
import socket

import pytest
from hypothesis import HealthCheck, settings

from support import gotool
from support.loopback import Loopback
from support.world import FOREIGN, SERVICES_OFF, World

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def no_public_service(tmp_path_factory):
    """Turn the services off in what tests inherit, and refuse other hosts in this process."""
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        if host not in (None, "localhost", "127.0.0.1", "::1", b"localhost", b"127.0.0.1"):
            raise AssertionError(f"a test tried to reach {host!r}")
        return look_up(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if FOREIGN.match(name) and name not in ("GOROOT", "GOPATH", "GOMODCACHE", "GOCACHE"):
                patch.delenv(name)
        for name, value in SERVICES_OFF.items():
            patch.setenv(name, value)
        patch.setenv("GODOCENT_CACHE_DIR", str(tmp_path_factory.mktemp("inherited-cache")))
        patch.setattr(socket, "getaddrinfo", loopback_only)
        yield


@pytest.fixture
def world(tmp_path_factory):
    """Make a `World` from a txtar text and environment overrides."""
    made = []

    def make(text="", **env):
        made.append(World(tmp_path_factory.mktemp("world"), text, **env))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def loopback():
    """Start a `Loopback` server that stops with the test."""
    started = []

    def start(folder=None, hook=None, tls=None):
        started.append(Loopback(folder, hook, tls))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def real_modules():
    """Download "module@version" arguments with the go command; see `support.gotool`."""
    return gotool.real_modules
