"""Code that compiles has no unknown name, and a corrupted name in it is found."""

import pytest

from support import corruption
from support.gotool import run_go

CORRUPTIONS = 50
STD = ["net/http/httputil", "os/exec", "os/user", "go/build", "log/...", "slices", "sync/atomic"]
GRPC = [
    "./balancer/grpclb/...",
    "./credentials/alts/...",
    "./internal/profiling/...",
    "./status",
    "./stats",
]


@pytest.mark.parametrize(
    ("module", "patterns"),
    [
        pytest.param(None, STD, id="std"),
        pytest.param("github.com/gin-gonic/gin@v1.10.1", [], id="gin"),
        pytest.param("google.golang.org/grpc@v1.69.2", GRPC, id="grpc"),
    ],
)
def test_real_code_is_clean_until_it_is_corrupted(world, reviewed, real_modules, module, patterns):
    cache = real_modules(*filter(None, [module])).folder
    made = world(GOMODCACHE=str(cache), GOPROXY="off")
    if module:
        made.root = cache / module
        run_go("list", "-deps", "-test", *patterns or ["./..."], cwd=made.root)  # It downloads.
    app = reviewed(made)
    check = app.check(*patterns, kinds=["unknown"])
    assert check.findings == []
    assert check.resolved > max(3000, 100 * check.unresolved)
    sites = corruption.sample(app.library, app.project, patterns, CORRUPTIONS)
    missed = [site for site in sites if not corruption.is_found(app.library, app.project, site)]
    assert len(sites) == CORRUPTIONS
    assert len(missed) <= 0.02 * CORRUPTIONS, missed
