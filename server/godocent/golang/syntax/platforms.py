"""The systems that Go knows, and the build tags that hold on each."""

from __future__ import annotations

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

_FEATURES = {
    "386": "sse2",
    "amd64": "v1",
    "arm": "5 6 7",
    "arm64": "v8.0",
    "mips": "hardfloat",
    "mipsle": "hardfloat",
    "mips64": "hardfloat",
    "mips64le": "hardfloat",
    "ppc64": "power8",
    "ppc64le": "power8",
    "riscv64": "rva20u64",
    "wasm": "satconv signext",
}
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
    if tag in context.tags:
        return True
    if tag == "cgo":
        return context.cgo
    if tag == "unix":
        return context.goos in UNIX
    if tag.startswith(EXPERIMENT):
        return f"-{tag}" not in context.tags and _on_by_default(tag[len(EXPERIMENT) :], context)
    if (minor := release_of(tag)) is not None:
        return minor <= context.go_minor
    arch, _, feature = tag.partition(".")
    return arch == context.goarch and feature in _FEATURES.get(arch, "").split()


def _on_by_default(experiment: str, context: BuildContext) -> bool:
    if experiment in ("regabiwrappers", "regabiargs"):
        return context.go_minor >= _REGISTER_ABI_SINCE.get(context.goarch, _STILL)
    if experiment == "dwarf5" and context.goos in ("darwin", "ios", "aix"):
        return False
    first, last = _EXPERIMENTS.get(experiment, (_STILL, _STILL))
    return first <= context.go_minor <= last
