"""The systems that Go knows, and the build tags that hold on each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from godocent.base.model.origin import BuildContext

# Each system's name for people and its architectures, the most used first.
_SYSTEMS = {
    "linux": (
        "Linux",
        "amd64 arm64 386 arm riscv64 ppc64le ppc64 s390x loong64 mips mipsle mips64 mips64le"
        " amd64p32 armbe arm64be mips64p32 mips64p32le ppc riscv s390 sparc sparc64",
    ),
    "darwin": ("macOS", "arm64 amd64"),
    "windows": ("Windows", "amd64 arm64 386 arm"),
    "freebsd": ("FreeBSD", "amd64 arm64 386 arm riscv64"),
    "openbsd": ("OpenBSD", "amd64 arm64 386 arm ppc64 riscv64 mips64"),
    "netbsd": ("NetBSD", "amd64 arm64 386 arm"),
    "dragonfly": ("DragonFly BSD", "amd64"),
    "solaris": ("Solaris", "amd64"),
    "illumos": ("illumos", "amd64"),
    "aix": ("AIX", "ppc64 ppc"),
    "android": ("Android", "arm64 amd64 386 arm"),
    "ios": ("iOS", "arm64 amd64"),
    "js": ("js/wasm", "wasm"),
    "wasip1": ("WASI", "wasm"),
    "plan9": ("Plan 9", "amd64 386 arm"),
    "zos": ("z/OS", "s390x"),
    "hurd": ("Hurd", "386 amd64"),
    "nacl": ("NaCl", "amd64p32 386 arm"),
}
SYSTEM_NAMES = {goos: name for goos, (name, _) in _SYSTEMS.items()}
PORTS = tuple((goos, arch) for goos, (_, arches) in _SYSTEMS.items() for arch in arches.split())
ARCHITECTURES = frozenset(arch for _, arch in PORTS)
UNIX = frozenset(_SYSTEMS) - {"windows", "js", "wasip1", "plan9", "zos", "nacl"}
PARENT_SYSTEM = {"android": "linux", "ios": "darwin", "illumos": "solaris"}

EXPERIMENT = "goexperiment."


class _Levels(NamedTuple):
    variable: str
    default: str
    ladder: Sequence[str] = ()  # Each of these includes the ones before it.


_POWER = _Levels("GOPPC64", "power8", ("power8", "power9", "power10"))
_LEVELS = {
    "386": _Levels("GO386", "sse2"),
    "amd64": _Levels("GOAMD64", "v1", ("v1", "v2", "v3", "v4")),
    "arm": _Levels("GOARM", "7", ("5", "6", "7")),
    "arm64": _Levels("GOARM64", "v8.0", [f"v8.{minor}" for minor in range(10)]),
    "mips": _Levels("GOMIPS", "hardfloat"),
    "mipsle": _Levels("GOMIPS", "hardfloat"),
    "mips64": _Levels("GOMIPS64", "hardfloat"),
    "mips64le": _Levels("GOMIPS64", "hardfloat"),
    "ppc64": _POWER,
    "ppc64le": _POWER,
    "riscv64": _Levels("GORISCV64", "rva20u64", ("rva20u64", "rva22u64", "rva23u64")),
    "wasm": _Levels("", "signext", ("satconv", "signext")),
}
_REGISTER_ABI = ("regabiwrappers", "regabiargs")
_STILL = 10**9
# The first and last Go 1.N in which each experiment is on by default.
_EXPERIMENTS = {
    "pacerredesign": (18, 18),
    "unified": (20, 20),
    "coverageredesign": (20, 24),
    "allocheaders": (22, 22),
    "exectracer2": (22, 22),
    "aliastypeparams": (24, 25),
    "spinbitmutex": (24, 24),
    "swissmap": (24, 25),
    "synchashtriemap": (24, 25),
    "dwarf5": (25, _STILL),
    "greenteagc": (26, _STILL),
    "randomizedheapbase64": (26, _STILL),
    "jsonv2": (27, _STILL),
}
_REGISTER_ABI_SINCE = {
    "amd64": 17,
    "arm64": 18,
    "ppc64": 18,
    "ppc64le": 18,
    "riscv64": 19,
    "loong64": 23,
    "s390x": 26,
}


def release_of(tag: str) -> int | None:
    """Return N for the release tag go1.N."""
    minor = tag[4:] if tag.startswith("go1.") else ""
    return int(minor) if minor.isdecimal() and len(minor) < 6 and minor[0] != "0" else None


def holds(tag: str, context: BuildContext) -> bool:
    if tag == "boringcrypto":
        tag = EXPERIMENT + tag
    if tag in (context.goos, context.goarch, "gc", PARENT_SYSTEM.get(context.goos)):
        return True
    arch, _, feature = tag.partition(".")
    if feature and arch in _LEVELS:
        by_default = feature in _features(arch, "") and f"-{tag}" not in context.tags
        return arch == context.goarch and (by_default or tag in context.tags)
    if tag in context.tags:
        return True
    if tag == "cgo":
        return context.cgo
    if tag == "unix":
        return context.goos in UNIX
    if tag.startswith(EXPERIMENT):
        return f"-{tag}" not in context.tags and _on_by_default(tag[len(EXPERIMENT) :], context)
    minor = release_of(tag)
    return minor is not None and minor <= context.go_minor


def tool_tags(context: BuildContext, setting: Callable[[str], str]) -> frozenset[str]:
    """Return the tags that GOEXPERIMENT, and GOAMD64 or its kin, give a build.

    "-tag" turns off one that holds by default.
    """
    defaults = {name for name in (*_EXPERIMENTS, *_REGISTER_ABI) if _on_by_default(name, context)}
    chosen = set(defaults)
    for word in filter(None, setting("GOEXPERIMENT").lower().split(",")):
        name = word.removeprefix("no")
        names = set(_REGISTER_ABI) if name == "regabi" else {name}
        chosen = set() if word == "none" else chosen | names if name == word else chosen - names
    if context.goarch != "s390x":  # Elsewhere the register ABI is no longer a choice.
        chosen = chosen.difference(_REGISTER_ABI) | defaults.intersection(_REGISTER_ABI)
    tags = {EXPERIMENT + name for name in chosen}
    tags |= {f"-{EXPERIMENT}{name}" for name in defaults - chosen}
    if levels := _LEVELS.get(arch := context.goarch):
        usual, given = _features(arch, ""), _features(arch, setting(levels.variable))
        tags |= {f"{arch}.{feature}" for feature in given - usual}
        tags |= {f"-{arch}.{feature}" for feature in usual - given}
    return frozenset(tags)


def _features(arch: str, setting: str) -> set[str]:
    _, default, ladder = _LEVELS[arch]
    level = setting.partition(",")[0] or default  # Options, as in "7,softfloat", set no tag.
    if arch == "arm64" and level[:3] == "v9." and level[3:].isdecimal():
        minor = min(int(level[3:]), 9)  # v9.N has all of v8.(N+5).
        return {*ladder[: minor + 6], *(f"v9.{each}" for each in range(minor + 1))}
    return set(ladder[: ladder.index(level) + 1]) if level in ladder else {level}


def _on_by_default(experiment: str, context: BuildContext) -> bool:
    if experiment in _REGISTER_ABI:
        return context.go_minor >= _REGISTER_ABI_SINCE.get(context.goarch, _STILL)
    if experiment == "dwarf5" and context.goos in ("darwin", "ios", "aix"):
        return False
    first, last = _EXPERIMENTS.get(experiment, (_STILL, _STILL))
    return first <= context.go_minor <= last
