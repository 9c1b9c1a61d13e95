"""Module paths, import paths and the names of files inside a module."""

from __future__ import annotations

import re

from godocent.base.errors import InvalidInput
from godocent.golang.modules import semver

MAX_PATH_LENGTH = 1024
MAX_ELEMENTS = 64

_ELEMENT = re.compile(r"[A-Za-z0-9._~+-]*[A-Za-z0-9_~+-]")
_HOST = re.compile(r"[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+")
_RESERVED = frozenset(
    ["CON", "PRN", "AUX", "NUL", *(f"{port}{n}" for port in ("COM", "LPT") for n in range(1, 10))]
)
# These hosts have no module at fewer path elements.
_SHORTEST = {"github.com": 3, "bitbucket.org": 3, "gitlab.com": 3, "golang.org": 2}


def import_path_fault(path: str) -> str | None:
    """Say why `path` is no import path, or return None if it is one."""
    if len(path) > MAX_PATH_LENGTH or path.count("/") >= MAX_ELEMENTS:
        return f"it is longer than {MAX_PATH_LENGTH} characters or {MAX_ELEMENTS} elements"
    if path.startswith("-"):
        return "it starts with a dash"
    for element in path.split("/"):
        if not _ELEMENT.fullmatch(element):
            return f"the element {element!r} is not allowed" if element else "an element is empty"
    return None


def check_import_path(path: str) -> None:
    if fault := import_path_fault(path):
        raise InvalidInput(
            f"{path[:200]!r} is not an import path: {fault}",
            "Write it as in an import statement, such as net/http.",
        )


def is_standard(path: str) -> bool:
    """Tell whether a path has the shape of the standard library's: no dot in its first element."""
    return "." not in path.partition("/")[0]


def is_fetchable(module: str) -> bool:
    """Tell whether a proxy could serve a module of this path."""
    host, _, rest = module.partition("/")
    if import_path_fault(module) or not _HOST.fullmatch(host) or "+" in rest or "/." in module:
        return False
    if host == "gopkg.in":
        return split_major(module)[1] is not None
    if module.count("/") + 1 < _SHORTEST.get(host, 1):
        return False
    return split_major(module)[1] is not None or not re.search(r"/v[0-9.]+$", module)


def prefixes(path: str) -> list[str]:
    """Return the path and each shorter one, longest first."""
    elements = path.split("/")
    return ["/".join(elements[:count]) for count in range(len(elements), 0, -1)]


def folder_in(module: str, import_path: str) -> str | None:
    """Return where a package would lie in a module, or None if the paths do not fit."""
    if import_path == module:
        return ""
    return import_path[len(module) + 1 :] if import_path.startswith(f"{module}/") else None


def join(module: str, folder: str) -> str:
    return f"{module}/{folder}" if module and folder else module or folder


def split_major(module: str) -> tuple[str, int | None]:
    """Split "a.com/m/v3" into ("a.com/m", 3), and "gopkg.in/m.v1" into ("gopkg.in/m", 1)."""
    if module.startswith("gopkg.in/"):
        match = re.fullmatch(r"(.+)\.v(0|[1-9][0-9]{0,8})(?:-unstable)?", module)
    else:
        match = re.fullmatch(r"(.+)/v([2-9]|[1-9][0-9]{1,8})", module)
    return (match[1], int(match[2])) if match else (module, None)


def with_major(module: str, major: int) -> str:
    return f"{split_major(module)[0]}{'.' if module.startswith('gopkg.in/') else '/'}v{major}"


def fits(module: str, version: str) -> bool:
    """Tell whether a version's major number is one that this module path can have."""
    wanted, major = split_major(module)[1], semver.major(version)
    if wanted is None:
        return major < 2 or version.endswith(semver.INCOMPATIBLE)
    return major == wanted or (wanted == 1 and version.startswith("v0.0.0-"))


def escape(text: str) -> str:
    """Write a path or version so that it survives a file system that ignores letter case."""
    return text if text.islower() else re.sub("[A-Z]", lambda m: f"!{m[0].lower()}", text)


def unescape(text: str) -> str:
    return re.sub("!([a-z])", lambda match: match[1].upper(), text)


def file_name_fault(name: str) -> str | None:
    """Say why a module may hold no file of this relative name, or return None if it may."""
    if re.search(r"""[\x00-\x1f\x7f"'*:;<>?\\`|]""", name):
        return "has a forbidden character"
    for element in name.split("/"):
        if not element or element.endswith("."):
            return "is not a clean relative path"
        if element.partition(".")[0].upper() in _RESERVED:
            return "is reserved on Windows"
    return None
