"""A Go project with its own module proxy and caches, made from one txtar text."""

import base64
import hashlib
import json
import os
import re
import subprocess
import textwrap
import zipfile
from pathlib import Path

from godocent.base.settings import Settings
from support.gotool import MACHINE_ENV, go_env, run_go
from support.loopback import Loopback

SERVICES_OFF = {
    "GOPROXY": "off",
    "GOSUMDB": "off",
    "GODOCENT_DIRECT": "off",
    "GODOCENT_PKGSITE_URL": "off",
    "GODOCENT_INDEX_URL": "off",
    "GODOCENT_VULNDB_URL": "off",
}
FOREIGN = re.compile(r"GO|CGO_|NETRC$|LOG_LEVEL$|\w+_DOCS_DIR$|(?i:(https?|all)_proxy)$")


def split_txtar(text):
    """Return the files of a txtar text, which may be indented, by name."""
    pieces = re.split(r"(?m)^-- (.+) --$\n?", textwrap.dedent(text))
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def escaped(text):
    return "".join(f"!{letter.lower()}" if letter.isupper() else letter for letter in text)


def h1(files):
    summary = hashlib.sha256()
    for name in sorted(files, key=str.encode):
        summary.update(f"{hashlib.sha256(as_bytes(files[name])).hexdigest()}  {name}\n".encode())
    return f"h1:{base64.b64encode(summary.digest()).decode()}"


class World:
    """Plain names go in `root`, "../x/…" beside it, and "module@version/…" on the proxy.

    Each go.mod gets a go.sum for all that is published, unless the text gives it one. A keyword
    overrides a variable of `env` (None removes it), and "$ROOT" in its value stands for `root`.
    """

    def __init__(self, base, text="", **env):
        self.base = Path(base).resolve()
        self.root = self.base / "src" / "app"
        self.proxy = self.base / "proxy"
        self.modcache = self.base / "modcache"
        self.cache = self.base / "cache"
        self.sums = []
        self._servers = []
        for folder in (self.root, self.proxy, self.modcache):
            folder.mkdir(parents=True)
        self.env = self._environment(env)
        published, local = {}, {}
        for name, content in split_txtar(text).items():
            if match := re.fullmatch(r"([^.@][^@]*)@(v[^/]+)/(.+)", name):
                published.setdefault((match[1], match[2]), {})[match[3]] = content
            else:
                local[name] = self.write(name, content)
        for (module, version), files in published.items():
            self.publish(module, version, files)
        for path in local.values():
            if path.name == "go.mod" and not path.with_name("go.sum").exists():
                path.with_name("go.sum").write_text("".join(sorted(self.sums)))

    @property
    def settings(self):
        """The settings that `env` gives now."""
        return Settings.load(self.env)

    def path(self, name=""):
        """Return the absolute path of a project file, as the core takes it."""
        return os.path.normpath(self.root / name)

    def write(self, name, content):
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    def proxy_file(self, module, name):
        return self.proxy / escaped(module) / "@v" / escaped(name)

    def publish(self, module, version, files):
        """Put one module version on the proxy, and its go.sum lines in `sums`."""
        listing = self.proxy_file(module, "list")
        listing.parent.mkdir(parents=True, exist_ok=True)
        go_mod = as_bytes(files.get("go.mod", f"module {module}\n"))
        entries = {f"{module}@{version}/{name}": content for name, content in files.items()}
        target = self.proxy_file(module, f"{version}.zip")
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in entries.items():
                archive.writestr(name, content)
        commit = re.search(r"(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)-\w{12}", version)
        time = "{}-{}-{}T{}:{}:{}Z".format(*commit.groups()) if commit else "2024-01-01T00:00:00Z"
        info = json.dumps({"Version": version, "Time": time})
        self.proxy_file(module, f"{version}.mod").write_bytes(go_mod)
        self.proxy_file(module, f"{version}.info").write_text(info)
        with listing.open("a") as file:
            file.write("" if commit else f"{version}\n")
        if commit:
            (listing.parent.parent / "@latest").write_text(info)
        self.sums.append(f"{module} {version} {h1(entries)}\n")
        self.sums.append(f"{module} {version}/go.mod {h1({'go.mod': go_mod})}\n")

    def go(self, *arguments, folder="", check=True):
        """Run the go command in the project, against the world's proxy; return its output."""
        flags = f"-modcacherw {self.env.get('GOFLAGS', '')}"
        env = self.env | {"GOPROXY": self.proxy.as_uri(), "GOFLAGS": flags, "GOSUMDB": "off"}
        return run_go(*arguments, cwd=self.path(folder), env=env, check=check)

    def commit(self, folder=""):
        """Commit all that is in a folder, which becomes a git repository if it is none."""
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init", "-q", "-b", "main"], ["add", "-A"], ["commit", "-qm", "change"]):
            subprocess.run(["git", *author, *step], cwd=self.path(folder), check=True)

    def download(self, *modules):
        """Fill the world's module cache with what the project needs, or with `modules`."""
        self.go("mod", "download", *modules)

    def serve(self, hook=None, folder=None, tls=None):
        """Serve the proxy (or `folder`) on loopback, and point GOPROXY in `env` at it."""
        server = Loopback(folder or self.proxy, hook, tls)
        self._servers.append(server)
        self.env["GOPROXY"] = server.url
        return server

    def close(self):
        for server in self._servers:
            server.stop()

    def _environment(self, overrides):
        env = {name: value for name, value in MACHINE_ENV.items() if not FOREIGN.match(name)}
        env |= SERVICES_OFF | {
            "GOENV": "off",
            "GOCACHE": go_env("GOCACHE"),
            "GOPATH": self.base / "gopath",
            "GOMODCACHE": self.modcache,
            "GOPROXY": self.proxy.as_uri(),
            "GOTOOLCHAIN": "local",
            "CGO_ENABLED": "0",
            "NETRC": self.base / "netrc",
            "GODOCENT_CACHE_DIR": self.cache,
        }
        env = {name: str(value) for name, value in (env | overrides).items() if value is not None}
        return {name: value.replace("$ROOT", str(self.root)) for name, value in env.items()}
