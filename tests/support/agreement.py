"""Giving the go command and godocent the same settings, and the same question."""

import subprocess
import tempfile

from godocent.base.errors import GodocentError
from support.locating import Asker, app, release

LAMP = "example.com/lamp"
PINNED = app(f"require {LAMP} v1.0.0") + release(LAMP, "v1.0.0")


def go(world, *arguments, folder=""):
    """Run go with exactly the world's settings, but an empty module cache of its own."""
    with tempfile.TemporaryDirectory(dir=world.base) as modcache:
        flags = f"-modcacherw {world.env.get('GOFLAGS', '')}"
        env = world.env | {"GOMODCACHE": modcache, "GOFLAGS": flags}
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 120}
        return subprocess.run(["go", *arguments], cwd=world.path(folder), env=env, **options)


def both_fetch(world, module=LAMP):
    done = go(world, "mod", "download", module)
    assert done.returncode == 0, done.stderr
    origin = Asker(world).origin(module)
    assert (origin.source, origin.pinned, origin.verified) == ("download", True, True)


def both_fail(world, module=LAMP):
    """Return go's complaint, and godocent's error."""
    done = go(world, "mod", "download", module)
    assert done.returncode != 0
    try:
        Asker(world).origin(module)
    except GodocentError as error:
        return done.stderr, error
    raise AssertionError(f"only go failed: {done.stderr}")
