"""What real module proxies and services serve, odd or not."""

import json
import socket
import subprocess
import zipfile

import pytest

from support.agreement import LAMP, PINNED, both_fetch, go
from support.clients import run_cli
from support.editors import TOOLS
from support.gotool import MACHINE_ENV, run_go
from support.locating import Asker, app, eventually, release
from support.services import SearchApi, VulnDatabase, status
from support.world import h1

GOPROXY_SERVER = "github.com/goproxy/goproxy/cmd/goproxy@v0.27.0"


def test_a_real_proxy_server_gives_docs_versions_and_a_preview(world):
    run_go("install", GOPROXY_SERVER, env=MACHINE_ENV | {"GOBIN": str(TOOLS), "GOFLAGS": ""})
    w = world(app(f"require {LAMP} v1.0.0"))
    for version, body in (("v1.0.0", "func On() {}"), ("v1.1.0", "func Light() {}")):
        w.publish(LAMP, version, {"go.mod": f"module {LAMP}\n", "l.go": f"package lamp\n{body}\n"})
    w.write("go.sum", "".join(w.sums))
    w.write("main.go", f'package app\nimport "{LAMP}"\nvar _ = lamp.On\n')
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [TOOLS / "goproxy", "server", "--address", f"127.0.0.1:{port}"]
    with subprocess.Popen(command, cwd=w.base, env=w.env) as server:
        try:
            eventually(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
            w.env["GOPROXY"] = f"http://127.0.0.1:{port}"
            both_fetch(w)
            assert "func On()" in run_cli(w, "doc", "lamp.On").stdout
            assert json.loads(run_cli(w, "versions", "lamp", "--json").stdout)["latest"] == "v1.1.0"
            preview = json.loads(run_cli(w, "diff", "lamp", "--json").stdout)
            assert (preview["verdict"], preview["impact"][0]["line"]) == ("breaks", 3)
        finally:
            server.kill()


def test_latest_is_the_newest_pseudo_version_if_the_proxy_lists_nothing_else(world):
    versions = "v0.0.0-20240101000000-aaaaaaaaaaaa", "v0.0.0-20250101000000-bbbbbbbbbbbb"
    w = world(app() + "".join(release(LAMP, each) for each in versions))
    w.proxy_file(LAMP, "list").write_text("".join(f"{each}\n" for each in versions))
    (w.proxy / LAMP / "@latest").unlink()
    expected = go(w, "list", "-m", f"{LAMP}@latest").stdout.split()[1]
    assert Asker(w).origin(LAMP).version == Asker(w).versions(LAMP).latest == expected


def test_a_name_in_a_zip_needs_no_utf_8_flag(world):
    w = world(PINNED)
    prefix, go_mod = f"{LAMP}@v1.0.0/", w.proxy_file(LAMP, "v1.0.0.mod").read_text()
    archive = w.proxy_file(LAMP, "v1.0.0.zip")
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(prefix + "go.mod", go_mod)
        file.writestr(prefix + "cafXX.go", "package p\n")
    archive.write_bytes(archive.read_bytes().replace(b"cafXX", "café".encode()))
    hashed = h1({prefix + "go.mod": go_mod, prefix + "café.go": "package p\n"})
    w.write("go.sum", f"{LAMP} v1.0.0 {hashed}\n{w.sums[1]}")
    both_fetch(w)


def test_one_404_for_a_version_list_is_not_believed_for_long(world):
    w = world(PINNED + release(LAMP, "v1.1.0"))
    w.download()
    denials = [status(404, "not found")]
    w.serve(lambda e: denials.pop()(e) if denials and e.path == f"/{LAMP}/@v/list" else None)
    run_cli(w, "versions", LAMP)
    assert not denials
    assert Asker(w).versions(LAMP).latest == "v1.1.0"
    assert go(w, "list", "-m", f"{LAMP}@latest").stdout.split()[1] == "v1.1.0"


def test_a_vulnerability_with_two_rows_in_the_index_is_listed_once(world, loopback):
    database = VulnDatabase().add("GO-2025-0001", LAMP, fixed="1.1.0")
    database.entries["again"] = database.entries["GO-2025-0001"]
    w = world(PINNED, GODOCENT_VULNDB_URL=loopback(hook=database).url)
    assert run_cli(w, "deps", "--json").stdout.count('"GO-2025-0001"') == 1


def test_pkgsite_is_left_alone_after_a_429_with_no_retry_after(world, loopback):
    from godocent.base.budget import Budget
    from godocent.base.errors import NetworkError
    from godocent.library import Library

    api = SearchApi()
    api.faults += [status(429)] * 50
    server = loopback(hook=api)
    w = world(app(), GODOCENT_PKGSITE_URL=server.url)
    library, counts = Library(w.settings), []
    for query in ("qqqa", "qqqb", "qqqc"):
        with pytest.raises(NetworkError):
            library.package_search.find(library.project(w.path()), query, 5, Budget(30))
        counts.append(len(server.requests))
    assert counts[0] == counts[-1] <= 3
