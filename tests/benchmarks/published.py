"""Copies of published projects, and a loopback proxy that the go command fills on demand."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import unquote

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.gotool import real_modules, run_go
from support.loopback import Loopback

_ASKED = re.compile(r"/(.+)/@(?:v/list|latest|v/(.+)\.(zip|mod|info))")


def checkout(project, work):
    """Copy a module version, less its `replace` lines, and download what it needs."""
    root = Path(work, re.sub(r"\W", "-", project))
    shutil.rmtree(root, ignore_errors=True)
    source = json.loads(run_go("mod", "download", "-json", project))["Dir"]
    shutil.copytree(source, root, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(root):
        os.chmod(folder, 0o755)
    shutil.rmtree(root / "vendor", ignore_errors=True)
    for each in json.loads(run_go("mod", "edit", "-json", cwd=root)).get("Replace") or []:
        run_go("mod", "edit", f"-dropreplace={each['Old']['Path']}", cwd=root)
    run_go("list", "-mod=mod", "-deps", "-test", "./...", cwd=root, check=False)
    run_go("mod", "download", cwd=root)
    return root


def filling_proxy():
    """Serve the module cache. What it lacks, the go command fetches first."""
    answers = {}

    def ask(*arguments):
        if arguments not in answers:
            answers[arguments] = run_go(*arguments, check=False)
        return answers[arguments]

    def hook(exchange):
        asked = _ASKED.fullmatch(re.sub(r"!(.)", lambda m: m[1].upper(), unquote(exchange.path)))
        if asked is None:
            return
        module, version, kind = asked.groups()
        if version and exchange.file() is None:
            ask(*(("mod", "download") if kind == "zip" else ("list", "-m")), f"{module}@{version}")
        elif not version:
            flags = ["-versions", "-retracted"] if exchange.path.endswith("list") else []
            text = ask("list", "-m", "-json", *flags, f"{module}@latest")
            found = json.loads(text) if text.startswith("{") else None
            if found is None:
                exchange.reply(404, "not found")
            else:
                exchange.reply(200, "\n".join(found.get("Versions", [])) if flags else text)

    return Loopback(real_modules().download, hook)
