"""Upgrades a dependency of real projects, and compares what `go build` rejects with the preview.

    python tests/benchmarks/upgrade_impact.py [PROJECT@VERSION:MODULE:NEW_MODULE@VERSION ...]

The go command downloads and compiles; godocent reads only the module cache. The compiler stops at
the packages that import a broken one, so it cannot tell how many of the preview's lines are wrong.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from godocent.base.budget import Budget
from godocent.base.settings import Settings
from godocent.golang.modules import paths
from godocent.library import Library
from support.gotool import MACHINE_ENV, real_modules, run_go
from support.upgrading import rejected_after_upgrade
from support.world import SERVICES_OFF

JWT = "github.com/golang-jwt/jwt"
UPGRADES = f"""
    github.com/spf13/cobra@v1.8.0:github.com/spf13/pflag:github.com/spf13/pflag@v1.0.8
    github.com/MicahParks/keyfunc@v1.9.0:{JWT}/v4:{JWT}/v5@v5.2.1
    gorm.io/driver/mysql@v1.0.4:gorm.io/gorm:gorm.io/gorm@v1.25.12
    github.com/cpuguy83/go-md2man@v1.0.10:github.com/russross/blackfriday:github.com/russross/blackfriday/v2@v2.1.0
    github.com/cpuguy83/go-md2man/v2@v2.0.3:github.com/russross/blackfriday/v2:github.com/russross/blackfriday@v1.6.0
    gorm.io/driver/postgres@v1.0.8:gorm.io/gorm:gorm.io/gorm@v1.25.12
    github.com/bsm/redislock@v0.5.0:github.com/go-redis/redis/v7:github.com/redis/go-redis/v9@v9.7.0
    github.com/muesli/termenv@v0.11.0:github.com/lucasb-eyer/go-colorful:github.com/lucasb-eyer/go-colorful@v1.0.3
"""
GO_ENV = MACHINE_ENV | {
    "GOWORK": "off",
    "GOFLAGS": "-mod=mod -buildvcs=false",
    "GOTOOLCHAIN": "local",
    "CGO_ENABLED": "0",
}


def score(upgrade, scratch):
    project, module, target = upgrade.split(":")
    root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
    cache = real_modules(project, target).folder
    shutil.copytree(
        cache / paths.escape(project), root, copy_function=shutil.copyfile, dirs_exist_ok=True
    )
    for folder, _, _ in os.walk(root):
        os.chmod(folder, 0o755)
    run_go("build", "./...", cwd=root, env=GO_ENV)
    own = {"GODOCENT_CACHE_DIR": f"{scratch}/cache", "GOMODCACHE": str(cache), "CGO_ENABLED": "0"}
    library = Library(Settings.load(os.environ | SERVICES_OFF | own))
    preview = library.upgrades.preview(library.project(str(root)), module, None, target, Budget())
    library.close()
    named = {
        (os.path.relpath(each.file, root), each.line) for each in preview.impact if each.breaking
    }
    rejected = rejected_after_upgrade(root, GO_ENV, module, target)
    missed = {line: message for line, message in rejected.items() if line not in named}
    print(
        f"{project}, {target}: rejected {len(rejected)}, missed {len(missed)}, "
        f"named {len(named)}, unresolved {len(preview.unresolved)}",
        flush=True,
    )
    for (file, line), message in missed.items():
        print(f"    {file}:{line}: {message[:200]}")
    return len(rejected), len(missed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [score(each, scratch) for each in sys.argv[1:] or UPGRADES.split()]
    rejected, missed = map(sum, zip(*rows, strict=True))
    print(f"named {rejected - missed} of {rejected} rejected lines")
