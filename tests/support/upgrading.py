"""Makes an upgrade for real, and asks the compiler what it broke."""

import os
import re
import subprocess

from support.gotool import run_go


def rejected_after_upgrade(root, env, module, target):
    """Move a project to "path@version"; return `go build`'s errors by (relative file, line)."""
    path = target.partition("@")[0]
    for file in root.rglob("*.go") if path != module else ():
        file.write_bytes(file.read_bytes().replace(f'"{module}'.encode(), f'"{path}'.encode()))
    env = env | {"GOFLAGS": "-mod=mod -buildvcs=false"}
    run_go("get", target, cwd=root, env=env)
    command = ["go", "build", "-gcflags=-e", "./..."]
    built = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, timeout=600)
    errors = re.findall(r"(?m)^(\S+\.go):(\d+):\d+: (.*)", built.stderr)
    assert errors or not built.returncode, built.stderr
    return {(os.path.normpath(file), int(line)): message for file, line, message in errors}
