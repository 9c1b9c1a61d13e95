"""A project's dependencies as a tool's JSON, a table, a tree, Mermaid or DOT."""

from __future__ import annotations

import re
from collections.abc import Iterator

import msgspec

from godocent.base.model.check import Dependencies, Dependency, Need
from godocent.base.model.modules import Edge
from godocent.base.model.origin import STD
from godocent.base.model.vulns import VulnReport
from godocent.render.check import counted, coverage
from godocent.render.escape import printable
from godocent.render.results import Result
from godocent.render.terminal import INDENT, Screen

NOT_CHECKED = "not checked"
_ACTIVE_IN_MERMAID = re.compile(r"[^\w ./@+:,()-]")

Styled = tuple[str, str]


class VulnResult(Result, kw_only=True):
    id: str
    summary: str
    fixed: str | None
    aliases: tuple[str, ...] = ()
    url: str


class ModuleResult(Result, kw_only=True):
    path: str
    version: str | None
    latest: str | None  # None if it is not known.
    direct: bool
    vulnerabilities: list[VulnResult] | str  # NOT_CHECKED, or the list of those known.
    replacement: str | None = None
    retracted: str | None = None
    deprecated: str | None = None
    newer_major: str | None = None
    versions_not_checked: str | None = None


class GoResult(Result, kw_only=True):
    version: str | None
    vulnerabilities: list[VulnResult] | str


class EdgeResult(Result, kw_only=True):
    source: str = msgspec.field(name="from")
    to: str
    version: str  # The least that `from` asks for.


class WhyResult(Result, kw_only=True):
    module: str
    chain: list[str]
    imported_by: tuple[str, ...]


class DependenciesResult(Result, kw_only=True):
    main: tuple[str, ...]
    summary: str
    vulnerabilities: str
    why: WhyResult | None = None
    modules: list[ModuleResult]
    go: GoResult
    edges: list[EdgeResult]
    notes: tuple[str, ...] = ()


def dependencies_result(found: Dependencies) -> DependenciesResult:
    """The direct modules come first, so that the first page has them."""
    need = found.need
    modules = found.modules if need else _direct_first(found)
    return DependenciesResult(
        main=found.mains,
        summary=_summary(found),
        vulnerabilities=_coverage(found),
        why=_why(need) if need else None,
        modules=[*map(_module, modules)],
        go=GoResult(version=found.go, vulnerabilities=_vulns(found.go_vulns)),
        edges=[
            EdgeResult(source=edge.module, to=edge.requires, version=edge.required_version)
            for edge in found.edges
        ],
        notes=found.problems,
    )


def show_table(screen: Screen, found: Dependencies) -> None:
    """What does not fit beside a module goes on a line below it."""
    modules = found.modules if found.need else _direct_first(found)
    versions = max((len(_short(each.module.version or "")) for each in modules), default=0)
    latests = max((len(_short(_latest(each)[0])) for each in modules), default=0)
    versions, latests = max(versions, 6) + 2, max(latests, 6)
    paths = max((len(each.module.path) for each in modules), default=0)
    paths = min(max(paths, 6) + 2, screen.width - versions - latests - len("  indirect"))

    def row(path: Styled, version: Styled, latest: Styled, remarks: list[Styled]) -> None:
        if len(path[0]) >= paths:
            screen.line(path)
            path = "", ""
        said = [(f"  {text}", style) for text, style in remarks]
        fits = paths + versions + latests + sum(len(text) for text, _ in said) <= screen.width
        screen.line(
            (path[0].ljust(paths), path[1]),
            (_short(version[0]).ljust(versions), version[1]),
            (_short(latest[0]).ljust(latests * bool(said and fits)), latest[1]),
            *said * fits,
        )
        if not fits:
            screen.line(*said)

    row(("MODULE", "bold"), ("PINNED", "bold"), ("LATEST", "bold"), [])
    for each in modules:
        module, indirect = each.module, [("indirect", "dim")] * (not each.module.direct)
        remarks = indirect + _remarks(each)
        row((module.path, ""), (module.version or "", ""), _latest(each), remarks)
    _details(screen, found)


def show_tree(screen: Screen, found: Dependencies) -> None:
    """Each module stands once, below the one before it on its shortest chain."""
    children: dict[str, list[Dependency]] = {}
    for each in found.modules:
        children.setdefault(found.parents.get(each.module.path, found.mains[0]), []).append(each)

    def branches(parent: str, margin: str) -> list[tuple[Dependency, str, bool]]:
        below = children.get(parent, [])
        return [(each, margin, each is below[-1]) for each in reversed(below)]

    for main in found.mains:
        screen.line((main, "bold"))
        waiting = branches(main, "")
        while waiting:
            each, margin, last = waiting.pop()
            newer = [(f"→ {each.latest}", "green")] * each.outdated
            screen.line(
                (margin + ("└── " if last else "├── "), "dim"),
                f"{each.module.path} {each.module.version}",
                *((f"  {text}", style) for text, style in newer + _remarks(each)),
            )
            waiting += branches(each.module.path, margin + (INDENT if last else "│   "))
    _details(screen, found)


def mermaid(found: Dependencies) -> str:
    labels = _labels(found)
    ids = {path: f"m{index}" for index, path in enumerate(labels)}
    lines = ["graph LR"]
    for path, parts in labels.items():
        text = "<br>".join(_ACTIVE_IN_MERMAID.sub(lambda c: f"#{ord(c[0])};", p) for p in parts)
        lines.append(f'  {ids[path]}["{text}"]')
    lines += (f"  {ids[source]} --> {ids[target]}" for source, target in _arrows(found))
    return "\n".join([*lines, *(f"  %% {_one_line(note)}" for note in _caveats(found))])


def dot(found: Dependencies) -> str:
    def quoted(*parts: str) -> str:
        escaped = (re.sub(r'["\\]', r"\\\g<0>", _one_line(p)).replace("&", "&amp;") for p in parts)
        return '"' + "\\n".join(escaped) + '"'

    lines = ["digraph dependencies {", "  rankdir=LR;", "  node [shape=box];"]
    lines += (f"  {quoted(path)} [label={quoted(*text)}];" for path, text in _labels(found).items())
    lines += (f"  {quoted(source)} -> {quoted(target)};" for source, target in _arrows(found))
    return "\n".join([*lines, *(f"  // {_one_line(note)}" for note in _caveats(found)), "}"])


def _why(need: Need) -> WhyResult:
    return WhyResult(module=need.module, chain=_chain(need), imported_by=need.imported_by)


def _module(each: Dependency) -> ModuleResult:
    module = each.module
    return ModuleResult(
        path=module.path,
        version=module.version,
        latest=each.latest,
        direct=module.direct,
        vulnerabilities=_vulns(each.vulns),
        replacement=module.replacement,
        retracted=each.retracted if each.retracted != "" else "No reason was given.",
        deprecated=each.deprecated,
        newer_major=each.newer_major,
        versions_not_checked=each.unchecked,
    )


def _vulns(report: VulnReport) -> list[VulnResult] | str:
    if not report.checked:
        return NOT_CHECKED
    return [
        VulnResult(id=v.id, summary=v.summary, fixed=v.fixed, aliases=v.aliases, url=v.url)
        for v in report.vulns
    ]


def _direct_first(found: Dependencies) -> tuple[Dependency, ...]:
    return tuple(sorted(found.modules, key=lambda each: not each.module.direct))


def _latest(each: Dependency) -> Styled:
    if each.latest is None:
        return ("unknown" if each.unchecked else "none"), "dim"
    return each.latest, "green" if each.outdated else "dim"


def _remarks(each: Dependency) -> list[Styled]:
    remarks = [
        (f"=> {each.module.replacement}" * bool(each.module.replacement), "cyan"),
        ("retracted" * (each.retracted is not None), "red"),
        ("deprecated" * (each.deprecated is not None), "yellow"),
        ("vulnerable" * bool(each.vulns.vulns), "red"),
        (f"newer major: {each.newer_major}" * bool(each.newer_major), "cyan"),
    ]
    return [remark for remark in remarks if remark[0]]


def _details(screen: Screen, found: Dependencies) -> None:
    if found.need:
        _show_need(screen, found.need)
    for each in found.modules:
        warnings = []
        if each.retracted is not None:
            warnings.append(f"Retracted: {each.retracted}".rstrip(": "))
        if each.deprecated is not None:
            warnings.append(f"Deprecated: {each.deprecated}".rstrip(": "))
        _warn(screen, f"{each.module.path} {each.module.version}", warnings, each.vulns)
    if not found.need:
        _warn(screen, f"The standard library of {found.go}", [], found.go_vulns)
    screen.gap()
    screen.line(_summary(found))
    for note in _caveats(found):
        screen.line((note, "yellow"))


def _warn(screen: Screen, title: str, warnings: list[str], report: VulnReport) -> None:
    if warnings or report.vulns:
        screen.heading(title)
    for warning in warnings:
        screen.line(INDENT, (_one_line(warning), "yellow"))
    for vuln in report.vulns:
        remedy = f"fixed in {vuln.fixed}" if vuln.fixed else "no fix is known"
        screen.line(INDENT, (vuln.id, "red"), f": {vuln.summary} ({remedy})")


def _show_need(screen: Screen, need: Need) -> None:
    screen.heading(f"Why {need.module} is needed")
    screen.line(
        INDENT, " → ".join(_chain(need)) or "No requirement that could be read leads to it."
    )
    screen.heading("Required by")
    for edge in need.required_by:
        screen.line(INDENT, _requirer(edge), (f" (asks for {edge.required_version})", "dim"))
    screen.heading("Imported by")
    for package in need.imported_by or ["no package of this project"]:
        screen.line(INDENT, package)


def _requirer(edge: Edge) -> str:
    return f"{edge.module} {edge.version}" if edge.version else edge.module


def _chain(need: Need) -> list[str]:
    return [*(edge.module for edge in need.chain), need.module] if need.chain else []


def _summary(found: Dependencies) -> str:
    modules = found.modules
    counts = {
        "direct": sum(each.module.direct for each in modules),
        "with a newer version": sum(each.outdated for each in modules),
        "retracted": sum(each.retracted is not None for each in modules),
        "deprecated": sum(each.deprecated is not None for each in modules),
        "vulnerable": sum(bool(each.vulns.vulns) for each in modules),
        "with versions not checked": sum(bool(each.unchecked) for each in modules),
    }
    parts = (f"{count} {what}" for what, count in counts.items() if count)
    return ", ".join([counted(len(modules), "module"), *parts]) + "."


def _coverage(found: Dependencies) -> str:
    reports = {STD: found.go_vulns} | {each.module.path: each.vulns for each in found.modules}
    reasons = {module: report.reason for module, report in reports.items() if not report.checked}
    return coverage(reasons, any(report.stale for report in reports.values()))


def _caveats(found: Dependencies) -> Iterator[str]:
    yield from found.problems
    if reasons := {each.module.path: each.unchecked for each in found.modules if each.unchecked}:
        yield f"Latest versions, retractions and deprecations: {coverage(reasons, False)}."
    yield f"Vulnerabilities: {_coverage(found)}."


def _labels(found: Dependencies) -> dict[str, list[str]]:
    labels = {main: [main] for main in found.mains}
    for each in found.modules:
        version = f"{each.module.version}" + f" (latest {each.latest})" * each.outdated
        labels[each.module.path] = [each.module.path, version, *(r for r, _ in _remarks(each))]
    for edge in found.edges:
        labels.setdefault(edge.module, [edge.module, edge.version or ""])
    return labels


def _arrows(found: Dependencies) -> list[tuple[str, str]]:
    return list(dict.fromkeys((edge.module, edge.requires) for edge in found.edges))


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _short(version: str) -> str:
    """A pseudo-version keeps its day."""
    return re.sub(r"(\d{8})\d{6}-[0-9a-f]{12}", r"\1…", version)
