"""The real go command, which alone may reach the module proxy that Go is set up with."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

# Taken at import, before the guard in conftest.py turns the public services off.
MACHINE_ENV = dict(os.environ)


def run_go(*arguments, cwd=None, env=None, check=True):
    """Run go and return its output, or its complaint if it may fail and does.

    Without `env` it has the machine's own settings.
    """
    if env is None:
        env = MACHINE_ENV | {"GOWORK": "off", "GOFLAGS": "-buildvcs=false", "GOTOOLCHAIN": "local"}
    done = subprocess.run(
        ["go", *map(str, arguments)],
        cwd=cwd or tempfile.gettempdir(),
        env=env,
        capture_output=True,
        text=True,
        timeout=600,
    )
    if check and done.returncode:
        raise AssertionError(f"go {' '.join(map(str, arguments))} failed:\n{done.stderr}")
    return done.stderr if done.returncode else done.stdout


@functools.cache
def go_env(name):
    return run_go("env", name).strip()


class RealModules(NamedTuple):
    folder: Path  # For GOMODCACHE.
    download: Path  # Has the layout of a proxy.

    @property
    def url(self):
        """For GOPROXY."""
        return self.download.as_uri()


@functools.cache
def real_modules(*modules):
    """Put each "module@version" in the machine's module cache, which may hold others too.

    The go command locks what it writes, so test processes can share the cache.
    """
    if modules:
        run_go("mod", "download", *modules)
    folder = Path(go_env("GOMODCACHE"))
    return RealModules(folder, folder / "cache" / "download")
