"""A real pkgsite on loopback. It serves the installed standard library and a module proxy."""

import socket
import subprocess
import tempfile
import time
from pathlib import Path

from support.gotool import MACHINE_ENV, go_env, run_go
from support.loopback import Loopback
from support.world import FOREIGN

RELEASE = "v0.6.0"
TOOLS = Path(__file__).parents[2] / ".tools" / f"pkgsite-{RELEASE}"


def pkgsite_program():
    """Return the program's path, building it on first use."""
    program = TOOLS / f"pkgsite{go_env('GOEXE')}"
    if not program.exists():
        env = MACHINE_ENV | {"GOBIN": str(TOOLS), "GOWORK": "off", "GOFLAGS": ""}
        run_go("install", f"golang.org/x/pkgsite/cmd/pkgsite@{RELEASE}", env=env)
    return program


class RealPkgsite:
    """`outside_calls` lists what it tried to fetch from other hosts; none of it is passed on."""

    def __init__(self, proxy_url):
        self._trap = Loopback()
        self.outside_calls = []
        self._trap.finish_request = self._note_outside_call
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self._address = free.getsockname()
        self.url = "http://{}:{}".format(*self._address)
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        env = {name: value for name, value in MACHINE_ENV.items() if not FOREIGN.match(name)}
        env |= {
            "GOPROXY": proxy_url,
            "GOSUMDB": "off",
            "GOPRIVATE": "*",  # Else each page asks deps.dev about its module.
            "GOTOOLCHAIN": "local",
            "GOROOT": go_env("GOROOT"),
            "HTTP_PROXY": self._trap.url,
            "HTTPS_PROXY": self._trap.url,
            "NO_PROXY": "127.0.0.1",
            "K_SERVICE": "test",  # Without it, pkgsite cannot make page tokens.
        }
        command = [pkgsite_program(), "-proxy", "-http", self.url.removeprefix("http://")]
        command += ["-gorepo", go_env("GOROOT")]  # Else it asks Go's repository for its tags.
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command, cwd=self._folder.name, env=env, stdout=log, stderr=log
            )
        self._wait_until_listening()

    def stop(self):
        self._process.kill()
        self._process.wait()
        self._trap.stop()
        self._folder.cleanup()

    def _note_outside_call(self, connection, _address):
        self.outside_calls.append(connection.recv(1000).partition(b"\r")[0].decode())

    def _wait_until_listening(self):
        deadline = time.monotonic() + 180
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(self._address) == 0:
                    return
            time.sleep(0.05)
        log = self._log.read_text()
        self.stop()
        raise AssertionError(f"pkgsite did not start:\n{log}")
