import json

import pytest

from godocent.base.budget import Budget
from support.caches import opened, shop
from support.clients import run_cli
from support.services import VulnDatabase, status


def examine(w):
    with opened(w) as library:
        checkup = library.upkeep.doctor(library.project(), Budget(30))
    return checkup.ok, {check.name: check for check in checkup.checks}


def test_each_setting_is_shown_with_its_source(world, loopback):
    service = loopback(hook=VulnDatabase()).url
    w = shop(
        world,
        "-- ../goenv --\nGOPRIVATE=corp.example\n-- go.work --\ngo 1.21\nuse .\n",
        GOENV="$ROOT/../goenv",
        GODOCENT_VULNDB_URL=service,
    )
    proxy = w.serve()
    ok, checks = examine(w)
    assert ok and checks["Go"].value.startswith("go1.21.0 in ")
    assert checks["private"].source == f"GOPRIVATE from {w.env['GOENV']}"
    assert (checks["proxy"].value, checks["proxy"].source) == (
        proxy.url,
        "GOPROXY from environment",
    )
    assert (
        checks["go.work"].value == w.path("go.work") and w.path("go.mod") in checks["go.mod"].value
    )
    assert (checks["vulnerabilities"].value, checks["vulnerabilities"].status) == (service, "ok")
    assert checks["pkgsite"].value == "off" and "with FTS5" in checks["SQLite"].value
    assert not any("example.com" in request for request in proxy.requests)


@pytest.mark.parametrize(
    ("fault", "cause"), [(status(401), "credentials"), (status(200), "login page")]
)
def test_a_proxy_that_does_not_serve_is_broken_unless_offline(world, fault, cause):
    w = shop(world)
    proxy = w.serve(fault)
    ok, checks = examine(w)
    assert not ok and cause in checks["proxy"].fix
    w.env["GOPROXY"] = f"{proxy.url}|{w.proxy.as_uri()}"
    assert examine(w)[1]["proxy"].status == "warning"
    proxy.requests.clear()
    w.env |= {"GOPROXY": proxy.url, "GODOCENT_OFFLINE": "1"}
    assert examine(w)[0] and not proxy.requests


@pytest.mark.parametrize(
    ("name", "text", "env"),
    [
        ("proxy", "", {"GOPROXY": "nonsense"}),
        ("cache", "", {"GODOCENT_CACHE_DIR": "$ROOT/main.go/cache"}),
        ("Go", "", {"GOROOT": None, "PATH": "", "GOPROXY": None}),
        ("project", "-- go.mod --\nmodule app\nrequire example.com/kv v1.\n", {}),
    ],
)
def test_what_is_broken_comes_with_a_fix(world, name, text, env):
    ok, checks = examine(shop(world, text, **env))
    assert not ok and checks[name].status == "broken" and checks[name].fix


def test_warnings_do_not_fail(world, loopback):
    down = loopback(hook=status(403)).url
    w = world(GOPROXY="off", GODOCENT_PKGSITE_URL=down)
    ok, checks = examine(w)
    assert ok and {checks[name].status for name in ("go.mod", "proxy", "pkgsite")} == {"warning"}
    done = run_cli(w, "doctor")
    assert done.returncode == 0 and "Set GOPROXY" in done.stdout


def test_credentials_are_never_shown(world):
    w = shop(world, GOFLAGS="-tags=fast -ldflags=-X=main.key=hunter2", GOAUTH="netrc;tool hunter2")
    url = w.serve(status(401)).url.replace("//", "//ann:hunter2@")
    w.env |= {
        "GOPROXY": f"{url}|{url}/b",
        "GOSUMDB": f"sums.example {url}",
        "GODOCENT_INDEX_URL": url,
    }
    (w.base / "netrc").write_text("machine corp.example login ann password hunter2\n")
    done = run_cli(w, "doctor", "--json")
    assert done.returncode == 1 and json.loads(done.stdout)["ok"] is False
    assert "-tags=fast" in done.stdout and "hunter2" not in done.stdout + done.stderr
