"""godocent's settings, and Go's own as the go command would read them."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from godocent.base.errors import InvalidInput
from godocent.base.files import text_of

if TYPE_CHECKING:
    from godocent.base.go_command import Answer

ENVIRONMENT = "environment"
GO_ENV = "go env"
DEFAULT = "default"
LOG_LEVELS = ("debug", "info", "warning", "error", "critical")
MAX_LOOKUP_TTL = 300.0
# A proxy that first has to fetch a module from its repository may be silent this long.
COLD_FETCH_SECONDS = 120.0

_LEVEL_ALIASES = {"trace": "debug", "warn": "warning", "fatal": "critical"}
_TIMEOUT_NAMES = ("GODOCENT_REQUEST_TIMEOUT", "GODOC_MCP_REQUEST_TIMEOUT")
_GO_NAMES = (
    *("GOMODCACHE", "GOPATH", "GOPROXY", "GOSUMDB", "GOFLAGS", "GOWORK", "GOOS", "GOARCH"),
    *("CGO_ENABLED", "CC", "GOEXPERIMENT", "GOTOOLCHAIN", "GOPRIVATE", "GONOPROXY", "GONOSUMDB"),
    *("GOAUTH", "GO386", "GOAMD64", "GOARM", "GOARM64", "GOMIPS", "GOMIPS64", "GOPPC64"),
    "GORISCV64",
)
_ARCHITECTURES = {
    "x86_64": "amd64",
    "aarch64": "arm64",
    "i386": "386",
    "i686": "386",
    "x86": "386",
    "armv6l": "arm",
    "armv7l": "arm",
    "loongarch64": "loong64",
}
# Where version managers keep Go, relative to the folder above their shims.
_SHIM_TARGETS = ("installs/golang/*/go", "installs/go/*", "versions/*", "go/current")


class GoValue(msgspec.Struct, frozen=True):
    """One of Go's settings, fit to be shown: credentials are already removed."""

    value: str
    source: str  # "environment", "PATH", "go env", "default" or the path of an env file.


class GoSettings(msgspec.Struct, frozen=True, kw_only=True):
    goroot: str | None
    version: str | None  # Of the installed Go, as "go1.26.3"; None for a development tree.
    modcache: str
    proxy: str  # May hold credentials: show `values["GOPROXY"]` instead.
    sumdb: str
    flags: tuple[str, ...]
    work: str
    goos: str
    goarch: str
    cgo: bool
    experiment: str
    toolchain: str
    private: str
    noproxy: str
    nosumdb: str
    auth: str
    netrc: str
    values: Mapping[str, GoValue]  # By variable name, for those that have a value.
    problems: tuple[str, ...] = ()
    program: str | None = None  # The go command that can be run in any folder.
    doubt: str = ""  # Set if a version manager did not say which Go it selects.

    def __repr__(self) -> str:
        return f"GoSettings({dict(self.values)!r})"

    @property
    def uses_netrc(self) -> bool:
        return "netrc" in map(str.strip, self.auth.split(";"))

    def value(self, name: str) -> str:
        """Return a variable as it may be shown, or "" if it is not set."""
        return self.values[name].value.strip() if name in self.values else ""

    def flag(self, name: str) -> str | None:
        """Return the last value that GOFLAGS gives `-name=`."""
        for word in reversed(self.flags):
            key, equals, value = word.lstrip("-").partition("=")
            if key == name and equals:
                return value
        return None


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    cache_dir: str
    offline: bool
    watch_index: bool
    pkgsite_url: str | None  # Each service's URL has no final slash, and is None when off.
    index_url: str | None
    vulndb_url: str | None
    cache_ttl: float
    request_timeout: float
    cache_max_bytes: int
    log_level: str  # One of LOG_LEVELS.
    go: GoSettings
    env: Mapping[str, str]
    direct: bool = True  # Whether go may be run to fetch a module from its repository.
    ask_shim: Callable[[str], GoSettings] | None = None

    def __repr__(self) -> str:
        return f"Settings(cache_dir={self.cache_dir!r}, go={self.go!r})"

    @classmethod
    def load(cls, env: Mapping[str, str] = os.environ) -> Settings:
        """Read the environment and Go's env files. Raises InvalidInput for a bad value."""
        env = dict(env)
        cache_dir, timeout = _cache_dir(env), _number(env, *_TIMEOUT_NAMES, 30)
        go, ask_shim = _find_go(env, cache_dir, timeout)
        return cls(
            cache_dir=cache_dir,
            offline=_switch(env, "GODOCENT_OFFLINE"),
            watch_index=_switch(env, "GODOCENT_WATCH_INDEX"),
            pkgsite_url=_service(env, "GODOCENT_PKGSITE_URL", "https://pkg.go.dev"),
            index_url=_service(env, "GODOCENT_INDEX_URL", "https://index.golang.org"),
            vulndb_url=_service(env, "GODOCENT_VULNDB_URL", "https://vuln.go.dev"),
            cache_ttl=_number(env, "GODOCENT_CACHE_TTL", "GODOC_MCP_CACHE_TTL", 3600, zero=True),
            request_timeout=timeout,
            cache_max_bytes=int(_number(env, "GODOCENT_CACHE_MAX_MB", "", 2048) * 2**20),
            log_level=_log_level(env),
            go=go,
            env=env,
            direct=_switch(env, "GODOCENT_DIRECT", default="1"),
            ask_shim=ask_shim,
        )

    def go_in(self, folder: str) -> GoSettings:
        """Return the settings of the Go that a version manager selects in a folder."""
        return self.ask_shim(folder) if self.ask_shim and os.path.isdir(folder) else self.go

    @property
    def lookup_ttl(self) -> float:
        """Seconds that a search or a version list stays fresh."""
        return min(self.cache_ttl, MAX_LOOKUP_TTL)

    @property
    def download_timeout(self) -> float:
        """Seconds for a module's zip: more than for other requests, unless a limit is set."""
        is_set = any(self.env.get(name, "").strip() for name in _TIMEOUT_NAMES)
        return self.request_timeout if is_set else COLD_FETCH_SECONDS

    def is_private(self, path: str) -> bool:
        """Tell whether a package or module path must be kept from public services."""
        go = self.go
        return any(matches_prefix(globs, path) for globs in (go.private, go.noproxy, go.nosumdb))


def matches_prefix(globs: str, path: str) -> bool:
    """Match comma-separated globs against the leading elements of a path, as GOPRIVATE does."""
    if not globs:
        return False
    from fnmatch import fnmatchcase

    elements = path.split("/")
    for glob in globs.split(","):
        parts = glob.strip().rstrip("/").replace("[^", "[!").split("/")
        if parts[0] and len(parts) <= len(elements) and all(map(fnmatchcase, elements, parts)):
            return True
    return False


def redact(urls: str) -> str:
    """Remove the user and password from a URL, or from each URL of a GOPROXY list."""
    parts = re.split(r"([,|](?=\s*\w+://)|\s+)", urls)
    return "".join(re.sub(r"^(?!file:)((?:.*?://)?).*@(?!v/|latest)", r"\1", p) for p in parts)


def quoted_words(text: str) -> list[str]:
    """Split a setting as Go does: quotes group words, and nothing is escaped."""
    return ["".join(word) for word in re.findall(r"""'([^']*)'|"([^"]*)"|(\S+)""", text)]


def home_folder(env: Mapping[str, str], platform: str = sys.platform) -> str:
    return env.get("USERPROFILE" if platform == "win32" else "HOME") or os.path.expanduser("~")


def go_env_file(env: Mapping[str, str], platform: str = sys.platform) -> str | None:
    """Return the file that `go env -w` writes."""
    if named := env.get("GOENV"):
        return None if named == "off" else named
    home = home_folder(env, platform)
    if platform == "win32":
        folder = env.get("APPDATA") or env.get("AppData")
    elif platform == "darwin":
        folder = os.path.join(home, "Library", "Application Support")
    else:
        folder = env.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    return os.path.join(folder, "go", "env") if folder else None


def saved_go_settings(env: Mapping[str, str]) -> dict[str, str]:
    """Return what `go env -w` has written, which every program sees. It may hold credentials."""
    return {name: saved.value for name, saved in _env_file(go_env_file(env)).items()}


def netrc_file(env: Mapping[str, str], platform: str = sys.platform) -> str:
    home = home_folder(env, platform)
    legacy = os.path.join(home, "_netrc")
    if platform == "win32" and os.path.exists(legacy):
        return env.get("NETRC") or legacy
    return env.get("NETRC") or os.path.join(home, ".netrc")


def host_platform() -> tuple[str, str]:
    """Return this machine's GOOS and GOARCH."""
    if sys.platform == "win32":
        system, machine = "windows", os.environ.get("PROCESSOR_ARCHITECTURE", "amd64").lower()
    else:
        system, machine = sys.platform.rstrip("0123456789"), os.uname().machine
    return system, _ARCHITECTURES.get(machine, machine)


def is_goroot(folder: str) -> bool:
    return bool(folder) and os.path.isdir(os.path.join(folder, "src", "runtime"))


def goroot_version(goroot: str) -> str | None:
    """Return the release in a GOROOT, or None for a development tree."""
    release = re.match(r"go1(\.\d+){0,2}((rc|beta)\d+)?", _read(os.path.join(goroot, "VERSION")))
    return release[0] if release and "-devel" not in release.string else None


def _cache_dir(env: Mapping[str, str]) -> str:
    if named := env.get("GODOCENT_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(named))
    import platformdirs

    return platformdirs.user_cache_dir("godocent", appauthor=False)


def _switch(env: Mapping[str, str], name: str, default: str = "0") -> bool:
    value = env.get(name, "").strip().lower() or default
    if value not in ("0", "false", "no", "off", "1", "true", "yes", "on"):
        raise InvalidInput(f"{name} is {value!r}", "Set it to 1 or 0.")
    return value in ("1", "true", "yes", "on")


def _service(env: Mapping[str, str], name: str, default: str) -> str | None:
    value = env.get(name, "").strip() or default
    if value.lower() == "off":
        return None
    if not re.match(r"https?://[^/\s]|file://", value):
        raise InvalidInput(f"{name} is {redact(value)!r}", "Give an http(s) URL, or off.")
    return value.rstrip("/")


def _number(
    env: Mapping[str, str], name: str, alias: str, default: float, *, zero: bool = False
) -> float:
    name = name if env.get(name, "").strip() else alias
    text = env.get(name, "").strip()
    if not text:
        return default
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+", text) or not (zero or float(text)):
        raise InvalidInput(f"{name} is {text!r}", "Give a positive number.")
    return float(text)


def _log_level(env: Mapping[str, str]) -> str:
    own = env.get("GODOCENT_LOG_LEVEL", "").strip().lower()
    level = own or env.get("LOG_LEVEL", "").strip().lower()
    level = _LEVEL_ALIASES.get(level, level)
    if level in LOG_LEVELS:
        return level
    if own:
        raise InvalidInput(f"GODOCENT_LOG_LEVEL is {own!r}", f"Use {', '.join(LOG_LEVELS)}.")
    return "info"  # LOG_LEVEL may be meant for another program.


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return text_of(file.read(2**20))
    except OSError:
        return ""


def _env_file(path: str | None) -> dict[str, GoValue]:
    if path is None:
        return {}
    pairs = (line.strip().partition("=") for line in _read(path).splitlines())
    return {name: GoValue(value, path) for name, _, value in pairs if value}


def _on_path(env: Mapping[str, str], program: str) -> Iterator[str]:
    suffix = ".exe" if sys.platform == "win32" else ""
    for folder in env.get("PATH", "").split(os.pathsep):
        if os.path.isabs(folder) and os.path.isfile(path := os.path.join(folder, program + suffix)):
            yield path


def _goroot_around(program: str) -> str | None:
    above = os.path.dirname(os.path.dirname(os.path.realpath(program)))
    # A cross-compiled go lies in bin/GOOS_GOARCH.
    return next(filter(is_goroot, (above, os.path.dirname(above))), None)


def _goroot_candidates(env: Mapping[str, str]) -> Iterator[str]:
    for program in _on_path(env, "go"):
        yield _goroot_around(program) or ""
        import glob

        manager = glob.escape(os.path.dirname(os.path.dirname(program)))
        installed = [root for where in _SHIM_TARGETS for root in glob.glob(f"{manager}/{where}")]
        yield from sorted(installed, key=lambda root: [-int(n) for n in re.findall(r"\d+", root)])


def _find_go(
    env: Mapping[str, str], cache_dir: str, seconds: float
) -> tuple[GoSettings, Callable[[str], GoSettings] | None]:
    """Read Go's settings from its files. The go command is asked only if they cannot tell."""
    go, first = _go_settings(env, {}), next(_on_path(env, "go"), None)
    is_named = "GOROOT" in go.values and go.values["GOROOT"].source != "PATH"
    shim = first if first and not is_named and not _goroot_around(first) else None
    # Before Go 1.21 the defaults were compiled in.
    is_old = go.goroot and not os.path.isfile(os.path.join(go.goroot, "go.env"))
    program = shim or (go.program if is_old and not (go.proxy and go.sumdb) else None)
    if program is None:
        return go, None
    from godocent.base.go_command import GoCommand

    def interpret(answer: Answer) -> GoSettings:
        if not (shim and answer.failure):
            return _go_settings(env, answer.values)
        from godocent.base.credentials import fit_to_show

        reason = fit_to_show(answer.failure, env, go).rstrip(".")
        return msgspec.structs.replace(go, doubt=f"`{shim} env` failed ({reason})")

    home = home_folder(env)
    config = env.get("XDG_CONFIG_HOME") or os.path.join(home, ".config")
    files = [go_env_file(env) or "", os.path.join(config, "mise", "config.toml")]
    files += (os.path.join(home, name) for name in (".tool-versions", ".asdfrc"))
    command, folder = GoCommand(program, env, files, cache_dir, seconds, interpret), os.sep
    if shim:
        with suppress(OSError):  # It has been deleted.
            folder = os.getcwd()
    return command.ask(folder), command.ask if shim else None


def _program(env: Mapping[str, str], goroot: str | None) -> str | None:
    """Prefer PATH's go, which may be a company's wrapper. A shim may need a project to work."""
    found = [*_on_path(env, "go")][:1]
    own = [*_on_path({"PATH": os.path.join(goroot, "bin")}, "go")] if goroot else []
    is_shim = found and os.path.basename(os.path.dirname(found[0])) == "shims"
    return next(iter(own + found if is_shim else found + own), None)


def _go_settings(env: Mapping[str, str], answer: Mapping[str, str]) -> GoSettings:
    given = {name: GoValue(env[name], ENVIRONMENT) for name in env if env[name]}
    known = _env_file(go_env_file(env)) | given
    problems = []
    root = known.get("GOROOT")
    if root and not is_goroot(root.value):
        problems.append(f"GOROOT is {root.value}, which holds no Go installation.")
        root = None
    if root is None and "GOROOT" in answer:
        root = GoValue(answer["GOROOT"], GO_ENV)
    if root is None and (found := next(filter(is_goroot, _goroot_candidates(env)), None)):
        root = GoValue(found, "PATH")
    goroot = os.path.abspath(root.value) if root else None
    if goroot:
        known = _env_file(os.path.join(goroot, "go.env")) | known
    for name, said in answer.items():  # A manager can set variables, too.
        by_default = answer.get("GOPRIVATE") if name in ("GONOPROXY", "GONOSUMDB") else None
        if said != (known[name].value if name in known else by_default):
            known[name] = GoValue(said, GO_ENV)
    values = {name: known[name] for name in _GO_NAMES if name in known}
    if root:
        values["GOROOT"] = root

    def value(name: str, default: str = "") -> str:
        if default:
            values.setdefault(name, GoValue(default, DEFAULT))
        return values[name].value.strip() if name in values else ""

    gopath = value("GOPATH", os.path.join(home_folder(env), "go")).split(os.pathsep)[0]
    host = host_platform()
    target = value("GOOS", host[0]), value("GOARCH", host[1])
    compilers = (path for name in ("gcc", "clang") for path in _on_path(env, name))
    cgo = value("CGO_ENABLED") or str(int(target == host and bool(value("CC") or any(compilers))))
    return GoSettings(
        goroot=goroot,
        version=goroot_version(goroot) if goroot else None,
        modcache=os.path.abspath(value("GOMODCACHE", os.path.join(gopath, "pkg", "mod"))),
        proxy=value("GOPROXY"),
        sumdb=value("GOSUMDB"),
        flags=tuple(quoted_words(value("GOFLAGS"))),
        work=value("GOWORK"),
        goos=target[0],
        goarch=target[1],
        cgo=value("CGO_ENABLED", cgo) == "1",
        experiment=value("GOEXPERIMENT"),
        toolchain=value("GOTOOLCHAIN", "local" if goroot else "auto"),
        private=value("GOPRIVATE"),
        noproxy=value("GONOPROXY", value("GOPRIVATE")),
        nosumdb=value("GONOSUMDB", value("GOPRIVATE")),
        auth=value("GOAUTH", "netrc"),
        netrc=netrc_file(env),
        values={
            name: GoValue(redact(v.value), v.source) if name in ("GOPROXY", "GOSUMDB") else v
            for name, v in values.items()
        },
        problems=tuple(problems),
        program=_program(env, goroot),
    )
