"""What godocent works with on this machine, where each setting came from, and what to fix."""

from __future__ import annotations

import os
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec

from godocent import __version__
from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.cache import CacheReport, Check, Health
from godocent.base.settings import DEFAULT, ENVIRONMENT, Settings, redact, saved_go_settings
from godocent.base.sync_records import KeptSets
from godocent.project.loader import Loader
from godocent.project.workspace import Project
from godocent.sources import certificates
from godocent.sources.http import Http, file_url_path
from godocent.sources.http_cache import ABSENT
from godocent.sources.proxy import not_module_data, parse_list
from godocent.sources.web_proxy import named_proxy

PROBE_SECONDS = 5.0
LOW_DISK_BYTES = 100 * 2**20
# A public module, so that asking tells a proxy nothing about the project.
PROXY_PROBE = "golang.org/x/text/@v/list"


def examine(
    loader: Loader, project: Project, cache: CacheReport, budget: Budget
) -> Iterator[Check]:
    settings = loader.settings
    probe = _Probe(settings, loader.http, budget)
    services = (
        ("pkgsite", "GODOCENT_PKGSITE_URL", settings.pkgsite_url, "v1/search?q=fmt&limit=1"),
        ("module index", "GODOCENT_INDEX_URL", settings.index_url, "index?limit=1"),
        ("vulnerabilities", "GODOCENT_VULNDB_URL", settings.vulndb_url, "index/modules.json"),
    )
    with ThreadPoolExecutor(len(services)) as pool:
        asked = [pool.submit(_service, settings, probe, *service) for service in services]
        yield Check("godocent", f"{__version__}, Python {sys.version.split()[0]}", sys.executable)
        yield from _go(msgspec.structs.replace(settings, go=project.go))
        yield from _project(settings, project)
        yield from _cache(settings, cache)
        if settings.offline:
            yield Check("network", "off: only what is on disk is used", "GODOCENT_OFFLINE")
        yield from _proxy(settings, probe)
        yield from _connection(settings)
        yield from _trust(settings)
        yield from (each.result() for each in asked)
    yield _full_text_search()
    yield _git(settings)


class _Probe:
    def __init__(self, settings: Settings, http: Http, budget: Budget) -> None:
        self._offline = settings.offline
        self._http = http
        self._budget = budget

    def fault(self, base: str, name: str, also_fine: tuple[int, ...] = ()) -> str | None:
        """Say what is wrong with a server, if anything is."""
        try:
            if base.startswith("file:"):
                return None if os.path.isdir(file_url_path(base)) else f"{base} is no folder."
            if self._offline:
                return None
            reply = self._http.get(f"{base}/{name}", self._budget.within(PROBE_SECONDS))
            if reply.status not in (200, *also_fine):
                raise self._http.refused(base, reply)
            if reply.status == 200 and reply.body.lstrip()[:1] == b"<":
                raise not_module_data(base)
        except GodocentError as error:
            return str(error)
        return None


def _go_source(settings: Settings, name: str) -> str:
    given = settings.go.values.get(name)
    source = given.source if given else DEFAULT
    return source if source in (DEFAULT, "PATH") else f"{name} from {source}"


def _own_source(settings: Settings, name: str) -> str:
    return f"{name} from {ENVIRONMENT}" if settings.env.get(name) else DEFAULT


def _go(settings: Settings) -> Iterator[Check]:
    go = settings.go
    for problem in go.problems:
        yield Check("Go", problem, status="broken", fix="Unset GOROOT, or correct it.")
    if go.doubt:
        fix = "Make `go env GOROOT` work in the project's folder, or set GOROOT."
        guess = f"a guess: {go.version} in {go.goroot}" if go.goroot else "not found"
        yield Check("Go", f"{guess}; {go.doubt}", "PATH", "warning", fix)
    elif go.goroot:
        value = f"{go.version or 'a development tree'} in {go.goroot}"
        yield Check("Go", value, _go_source(settings, "GOROOT"))
    else:
        has_others = bool(settings.pkgsite_url or go.proxy.strip() not in ("", "off", "direct"))
        fix = "Install Go, or set GOROOT. Until then the standard library needs GOPROXY or pkgsite."
        yield Check("Go", "not found", "PATH", "warning" if has_others else "broken", fix)
    names = ("GOOS", "GOARCH", "CGO_ENABLED", "GOEXPERIMENT")
    sources = [source for name in names if (source := _go_source(settings, name)) != DEFAULT]
    platform = f"{go.goos}/{go.goarch}, cgo {'on' if go.cgo else 'off'}"
    yield Check("platform", platform, "; ".join(sources) or DEFAULT)
    # Other flags are left out: they change no answer, and -ldflags may hold a secret.
    flags = [f"-{name}={go.flag(name)}" for name in ("mod", "modfile", "tags") if go.flag(name)]
    if flags:
        yield Check("flags", " ".join(flags), _go_source(settings, "GOFLAGS"))
    yield Check("toolchain", go.toolchain, _go_source(settings, "GOTOOLCHAIN"))
    moved = "GOPATH" if _go_source(settings, "GOMODCACHE") == DEFAULT else "GOMODCACHE"
    state = "" if os.path.isdir(go.modcache) else " (not there yet)"
    yield Check("module cache", go.modcache + state, _go_source(settings, moved))


def _project(settings: Settings, project: Project) -> Iterator[Check]:
    if project.work_file or settings.go.work:
        source = _go_source(settings, "GOWORK") if settings.go.work else ""
        yield Check("go.work", project.work_file or "none", source)
    for main in project.mains:
        count = len(main.go_mod.requires)
        yield Check("go.mod", f"{main.file}: {main.path}, {count} required")
    if not project.mains:
        fix = "Run godocent in a Go project to get its versions. Elsewhere docs are of the latest."
        yield Check("go.mod", f"none at or above {project.root}", status="warning", fix=fix)
    if project.vendor:
        yield Check("vendor", f"{project.vendor_folder}: {len(project.vendor.modules)} in use")
    elif project.mains and os.path.isdir(project.vendor_folder):
        yield Check("vendor", f"{project.vendor_folder} is not used, as the go command would not")
    if project.toolchain:
        yield Check("builds with", f"{project.toolchain}, not the installed Go")
    for problem in project.problems:
        if problem == project.go_too_new:
            fix = "Install a newer Go, or set GOTOOLCHAIN=auto."
            yield Check("project", problem, status="warning", fix=fix)
        elif problem in project.unsettled.values():
            fix = "Correct it: until then the module has no docs."
            yield Check("project", problem, status="broken", fix=fix)
        else:
            yield Check("project", problem, status="warning")


def _cache(settings: Settings, cache: CacheReport) -> Iterator[Check]:
    folder, source = cache.folder, _own_source(settings, "GODOCENT_CACHE_DIR")
    try:
        os.makedirs(folder, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"x")
        free = shutil.disk_usage(folder).free
    except OSError as error:
        fix = "Point GODOCENT_CACHE_DIR at a writable folder with room. Until then nothing is kept."
        yield Check("cache", f"{folder} cannot be written: {error.strerror}", source, "broken", fix)
        return
    if free < LOW_DISK_BYTES:
        fix = "Free some space, or run `godocent cache prune --all`."
        yield Check("cache", f"{folder}, on a disk with {_mib(free)} free", source, "warning", fix)
    else:
        yield Check("cache", folder, source)
    value = f"{_mib(cache.size)} of {_mib(cache.limit)}"
    source = _own_source(settings, "GODOCENT_CACHE_MAX_MB")
    if cache.kept_size > cache.limit:
        fix = "Sync keeps more than the limit. Raise it, or run `godocent cache release`."
        yield Check("cache size", value, source, "warning", fix)
    else:
        yield Check("cache size", value, source)
    for path, record in KeptSets(folder).all().items():
        if record is None:
            fix = (
                "No module is pruned meanwhile. Sync again, or run `godocent cache release --all`."
            )
            yield Check("cache", f"{path} cannot be read", status="warning", fix=fix)


def _proxy(settings: Settings, probe: _Probe) -> Iterator[Check]:
    source, shown = _go_source(settings, "GOPROXY"), redact(settings.go.proxy) or "not set"
    try:
        servers, end = parse_list(settings.go.proxy)
    except GodocentError as error:
        yield Check("proxy", shown, source, "broken", str(error))
        return
    if not servers and end == "direct" and settings.direct and settings.go.program:
        yield Check("proxy", f"{shown}: go fetches what the project requires", source)
        return
    if not servers:
        fix = "Only the module cache supplies source. Set GOPROXY to have the rest fetched."
        yield Check("proxy", shown, source, "warning", fix)
        return
    faults: list[str] = []
    status: Health = "broken"
    for server in servers:
        fault = probe.fault(server.url, PROXY_PROBE, ABSENT)
        if fault is None:
            status = "warning" if faults else "ok"
            break
        faults.append(fault)
        if not server.on_any_error and not server.url.startswith("file:"):
            break
    if status == "broken":
        faults.append("Correct GOPROXY, or set GODOCENT_OFFLINE=1 to work from the cache.")
    yield Check("proxy", shown, source, status, " ".join(faults))


def _connection(settings: Settings) -> Iterator[Check]:
    for scheme in ("https", "http"):
        try:
            if proxy := named_proxy(scheme, settings.env):
                yield Check("web proxy", redact(proxy.url), _own_source(settings, proxy.variable))
        except GodocentError as error:
            yield Check("web proxy", error.cause, status="warning", fix=error.hint)
    for fault in certificates.faults(settings.env):
        yield Check("certificates", fault, status="warning", fix="Correct it, or unset it.")


def _trust(settings: Settings) -> Iterator[Check]:
    go, source = settings.go, _go_source(settings, "GOSUMDB")
    if go.sumdb in ("", "off"):
        fix = "Downloads that go.sum does not cover stay unverified. Set GOSUMDB to check them."
        yield Check("checksums", go.sumdb or "not set", source, "warning", fix)
    else:
        yield Check("checksums", redact(go.sumdb), source)
    saved = saved_go_settings(settings.env)
    for name in ("GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOPROXY"):
        if name not in go.values or go.values[name].source == DEFAULT:
            continue
        value, source = go.values[name].value, _go_source(settings, name)
        is_exported = (
            go.values[name].source == ENVIRONMENT and saved.get(name) != settings.env[name]
        )
        if is_exported and (name != "GOPROXY" or _is_own_proxy(settings, saved)):
            fix = (
                f"An editor or agent that drops exported variables, as Codex does, loses {name} and"
                f' sends private paths to public services. Run `go env -w {name}="${name}"`.'
            )
            yield Check("private", value, source, "warning", fix)
        elif name != "GOPROXY":
            yield Check("private", value, source)
    if go.uses_netrc and os.path.isfile(go.netrc):
        yield Check("logins", go.netrc, _own_source(settings, "NETRC"))


def _is_own_proxy(settings: Settings, saved: Mapping[str, str]) -> bool:
    """Tell whether GOPROXY is all that keeps private paths from Go's default proxy."""
    go = settings.go
    return "GOPROXY" not in saved and bool(go.nosumdb) and go.nosumdb != go.noproxy


def _service(
    settings: Settings, probe: _Probe, name: str, variable: str, url: str | None, request: str
) -> Check:
    source = _own_source(settings, variable)
    if url and (fault := probe.fault(url, request)):
        return Check(
            name, redact(url), source, "warning", f"{fault} Set {variable}, or turn it off."
        )
    return Check(name, redact(url or "off"), source)


def _full_text_search() -> Check:
    try:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.execute("CREATE VIRTUAL TABLE trial USING fts5(text)")
    except sqlite3.Error:
        fix = "Symbol search needs it. Install godocent with a Python whose SQLite has FTS5."
        return Check("SQLite", f"{sqlite3.sqlite_version}, without FTS5", "", "broken", fix)
    return Check("SQLite", f"{sqlite3.sqlite_version}, with FTS5")


def _git(settings: Settings) -> Check:
    if program := shutil.which("git", path=settings.env.get("PATH", "")):
        return Check("git", program, "PATH")
    return Check(
        "git", "not found", "PATH", "warning", "Private modules and guides from git need it."
    )


def _mib(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"
