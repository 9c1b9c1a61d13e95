"""Proxies, zips and caches that misbehave."""

import json
import os
import resource
import shutil
import subprocess
import sys
import zipfile

import pytest

from godocent.base import errors
from godocent.base.budget import Budget
from godocent.sources import modzip, trees
from support.locating import Asker, app, eventually, release, text_of

LAMP, WAX = "example.com/lamp", "example.com/wax"
PINNED = (
    app(f"require {LAMP} v1.0.0", f"require {WAX} v1.0.0")
    + release(LAMP, "v1.0.0")
    + release(WAX, "v1.0.0")
)
ASK = f"""
import os, sys
from godocent.base.budget import Budget, Loads
from godocent.base.settings import Settings
from godocent.base.errors import GodocentError
from godocent.project.locator import Locator
from godocent.project.workspace import Workspace
workspace = Workspace(Settings.load())
locator = Locator(workspace.settings, workspace, Loads())
try:
    found = locator.package(workspace.project(os.getcwd()), "{LAMP}", Budget())
    print(found.module.tree.read("p.go").decode())
except GodocentError as error:
    print(error)
"""


def start(w, **options):
    command = [sys.executable, "-c", ASK]
    return subprocess.Popen(
        command, cwd=w.root, env=w.env, stdout=subprocess.PIPE, text=True, **options
    )


def on_lamp_zip(fault):
    return lambda exchange: exchange.path.endswith("lamp/@v/v1.0.0.zip") and fault(exchange)


def kept_zip(w):
    return w.cache / "mod" / LAMP / "@v" / "v1.0.0.zip"


def is_right(asker):
    return f"{LAMP}@v1.0.0" in text_of(asker.package(LAMP))


def test_a_tidy_project_fetches_one_zip_and_nothing_else(world):
    w = world(PINNED)
    server = w.serve()
    origin = Asker(w).origin(LAMP)
    assert (origin.source, origin.verified, origin.notes) == ("download", True, ())
    assert server.requests == [f"/{LAMP}/@v/v1.0.0.zip"]
    assert not list(w.modcache.iterdir())


def test_a_slow_download_is_pending_goes_on_and_holds_up_nothing_else(world):
    w = world(PINNED)
    server = w.serve(on_lamp_zip(lambda exchange: exchange.hang()))
    asker = Asker(w)
    for _ in range(3):
        with pytest.raises(errors.Pending, match=f"{LAMP}@v1.0.0"):
            asker.package(LAMP, wait=0.05)
    assert asker.origin(WAX).version == "v1.0.0"
    server.release()
    eventually(kept_zip(w).with_suffix(".receipt").exists)
    assert asker.origin(LAMP, wait=0).version == "v1.0.0"
    assert server.requests.count(f"/{LAMP}/@v/v1.0.0.zip") == 1


def test_a_download_reports_its_progress(world):
    w, reports = world(PINNED), []
    w.serve()
    asker = Asker(w)
    asker.locator.package(asker.project, LAMP, Budget(30, reports.append))
    size = kept_zip(w).stat().st_size
    assert reports[-1] == (f"{LAMP}@v1.0.0", size, size, "bytes", True)


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda e: e.drip(), errors.Timeout),
        (lambda e: e.truncate(), errors.NetworkError),
        (lambda e: e.reply(429), errors.NetworkError),
        (lambda e: e.reply(502), errors.NetworkError),
        (lambda e: e.reply(401), errors.NetworkError),
        (lambda e: e.reply(200, "<html>Sign in</html>"), errors.NetworkError),
        (lambda e: e.reply(410), errors.NotFound),
    ],
)
def test_a_proxy_fault_is_a_typed_error_and_leaves_no_trace(world, fault, error):
    w = world(PINNED, GODOCENT_REQUEST_TIMEOUT=1.5)
    server = w.serve(on_lamp_zip(fault))
    asker = Asker(w)
    with pytest.raises(error):
        asker.package(LAMP)
    assert not list(kept_zip(w).parent.iterdir())
    server.hook = None
    assert is_right(asker)


def test_a_login_page_is_no_version_list(world):
    w = world(app() + release(LAMP, "v1.0.0"))
    w.serve(lambda exchange: exchange.reply(200, "\n<!doctype html>"))
    with pytest.raises(errors.NetworkError, match="login page"):
        Asker(w).versions(LAMP)


@pytest.mark.parametrize(
    ("status", "separator", "works"), [(404, ",", 1), (403, ",", 0), (403, "|", 1)]
)
def test_the_separator_decides_when_the_next_proxy_is_asked(
    world, loopback, status, separator, works
):
    w = world(PINNED)
    w.env["GOPROXY"] = loopback(hook=lambda e: e.reply(status)).url + separator + w.proxy.as_uri()
    if works:
        assert is_right(Asker(w))
    else:
        with pytest.raises(errors.NetworkError, match="403"):
            Asker(w).package(LAMP)


def test_a_zip_may_come_from_another_host(world, loopback):
    w = world(PINNED)
    storage = loopback(w.proxy)
    w.serve(lambda exchange: exchange.redirect(storage.url + exchange.path))
    assert is_right(Asker(w))


@pytest.mark.parametrize(
    "name",
    [
        "../../evil.go",
        "a/../../evil.go",
        "/evil.go",
        "a\\..\\evil.go",
        "P.GO",
        "p.go/x",
        "aux.go",
        "a/go.mod",
    ],
)
def test_a_zip_with_a_bad_name_is_refused(world, name):
    w = world(app())
    w.publish(LAMP, "v1.0.0", {"p.go": "package p", name: "package evil"})
    with pytest.raises(errors.ParseError, match="refused"):
        Asker(w).package(LAMP)
    assert not list(w.base.rglob("evil.go")) and not kept_zip(w).exists()


def test_an_entry_of_another_module_is_refused(world):
    w = world(app() + release(LAMP, "v1.0.0"))
    with zipfile.ZipFile(w.proxy_file(LAMP, "v1.0.0.zip"), "a") as archive:
        archive.writestr(f"{WAX}@v1.0.0/p.go", "package p")
    with pytest.raises(errors.ParseError, match="outside"):
        Asker(w).package(LAMP)


@pytest.mark.parametrize(
    ("limit", "value", "named"),
    [
        ("MAX_BYTES", 100, "larger than"),
        ("MAX_BYTES", 50_000, "unpacked"),
        ("MAX_ENTRIES", 1, "entries"),
        ("MAX_DIRECTORY_BYTES", 50, "names"),
    ],
)
def test_a_zip_past_a_limit_is_refused(world, monkeypatch, limit, value, named):
    w = world(app())
    w.publish(LAMP, "v1.0.0", {"p.go": "package p", "zeros": bytes(100_000)})
    monkeypatch.setattr(modzip, limit, value)
    with pytest.raises(errors.InvalidInput, match=named):
        Asker(w).package(LAMP)


@pytest.mark.parametrize("cached_by", [None, "godocent", "go"])
def test_go_sum_is_obeyed_wherever_the_module_comes_from(world, cached_by):
    w = world(PINNED)
    if cached_by:
        w.download() if cached_by == "go" else Asker(w).package(LAMP)
        w.env["GOPROXY"] = "off"
    w.write("go.sum", f"{LAMP} v1.0.0 h1:{'A' * 43}=\n")
    asker = Asker(w, fallback=pytest.fail)
    for version in (None, "v1.0.0"):
        with pytest.raises(errors.ChecksumMismatch):
            asker.package(LAMP, version)


def test_a_wrong_copy_gives_way_to_a_download_that_matches(world):
    w = world(PINNED)
    good, sums = w.proxy_file(LAMP, "v1.0.0.zip").read_bytes(), (w.root / "go.sum").read_text()
    w.publish(LAMP, "v1.0.0", {"p.go": "package altered"})
    w.write("go.sum", "")
    origin = Asker(w).origin(LAMP)
    assert origin.verified is False and "GOSUMDB is off" in origin.notes[0]
    w.proxy_file(LAMP, "v1.0.0.zip").write_bytes(good)
    w.write("go.sum", sums)
    assert is_right(Asker(w))


def test_an_altered_go_mod_cannot_raise_a_version(world):
    w = world(app(f"require {LAMP} v1.0.0", go="1.16") + release(LAMP, "v1.0.0"))
    w.proxy_file(LAMP, "v1.0.0.mod").write_text(f"module {LAMP}\nrequire {WAX} v1.0.0\n")
    listed = Asker(w).build_list()
    assert len(listed.modules) == 2 and "CHECKSUM_MISMATCH" in listed.problems[0]


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"p.go") + 8] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(path.read_bytes()[:40]),
        lambda path: path.with_suffix(".receipt").write_bytes(b"\xff{"),
        lambda path: shutil.rmtree(path.parents[4]),
        flip_a_byte,
    ],
)
def test_a_damaged_or_deleted_cache_heals(world, damage):
    w = world(PINNED)
    asker = Asker(w)
    held = asker.package(LAMP)
    damage(kept_zip(w))
    trees._archives.clear()  # As if other zips had been opened since.
    assert LAMP in text_of(held)
    assert is_right(asker)


def test_an_unwritable_cache_gives_way_to_a_temporary_folder(world):
    w = world(PINNED)
    w.cache.write_text("a file where the folder should be")
    assert f"{LAMP}@v1.0.0" in start(w).communicate()[0]
    asker = Asker(w)
    with pytest.raises(errors.StorageError):
        asker.locator.keep(asker.project, LAMP, "v1.0.0", Budget())


def test_a_full_disk_is_a_typed_error(world):
    w = world(PINNED)
    full = start(w, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)))
    assert full.communicate()[0].startswith("STORAGE_ERROR")
    assert is_right(Asker(w))


def test_a_process_killed_in_a_download_harms_nothing(world):
    w = world(PINNED)
    server = w.serve(on_lamp_zip(lambda exchange: exchange.truncate(hang=True)))
    with start(w) as process:
        eventually(lambda: server.requests)
        process.kill()
    server.hook = None
    assert not kept_zip(w).exists()
    assert is_right(Asker(w))


def test_eight_processes_race_on_an_empty_cache(world):
    w = world(PINNED)
    for process in [start(w) for _ in range(8)]:
        assert f"{LAMP}@v1.0.0" in process.communicate()[0]
    assert sorted(os.listdir(kept_zip(w).parent)) == ["v1.0.0.receipt", "v1.0.0.zip"]


def test_what_came_from_gos_cache_outlives_it(world):
    w = world(PINNED, GOPROXY="off")
    w.download()
    assert LAMP in start(w).communicate()[0]
    assert kept_zip(w).exists()
    asker = Asker(w)
    before = asker.imported(LAMP).module
    shutil.rmtree(w.modcache)
    after = asker.imported(LAMP).module
    assert (before.origin.source, after.origin.source) == ("modcache", "download")
    assert before.tree.key == after.tree.key


def test_a_half_unpacked_module_is_read_from_its_zip(world):
    w = world(PINNED, GOPROXY="off")
    w.download()
    (w.modcache / f"{LAMP}@v1.0.0" / "p.go").write_text("package half")
    (w.modcache / "cache" / "download" / LAMP / "@v" / "v1.0.0.partial").touch()
    assert is_right(Asker(w))


def test_keep_stores_all_three_files_and_use_renews_the_zips_time(world):
    w = world(PINNED)
    asker = Asker(w)
    asker.locator.keep(asker.project, LAMP, "v1.0.0", Budget())
    assert json.loads(kept_zip(w).with_suffix(".info").read_text())["Version"] == "v1.0.0"
    assert LAMP in kept_zip(w).with_suffix(".mod").read_text()
    os.utime(kept_zip(w), (1, 1))
    Asker(w).package(LAMP, wait=0)
    assert kept_zip(w).stat().st_mtime > 1


def test_a_private_path_reaches_no_proxy_and_no_fallback(world):
    private = "example.com/corp/secret"
    w = world(app(f"require {private} v1.0.0") + release(private, "v1.0.0"), GOPRIVATE=private)
    server = w.serve()
    asker = Asker(w, fallback=pytest.fail)
    for path, version in [(private, None), (f"{private}/x", "latest"), (private, "v1.1.0")]:
        with pytest.raises(errors.Unavailable, match="go mod download"):
            asker.package(path, version)
    w.env["GOPRIVATE"] = ""
    w.download()
    assert asker.origin(private).private and asker.versions(private).stale
    assert not server.requests


def test_direct_names_the_command_that_would_help(world):
    with pytest.raises(errors.Unavailable, match=f"go mod download {LAMP}@v1.0.0"):
        Asker(world(PINNED, GOPROXY="direct")).package(LAMP)
