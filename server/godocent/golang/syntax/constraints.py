"""Build constraints: which files are built here, and where the others are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, islice

from msgspec.structs import replace

from godocent.base.model.origin import BuildContext
from godocent.golang.syntax.lexical import BOM, compiled, decode
from godocent.golang.syntax.platforms import (
    ARCHITECTURES,
    EXPERIMENT,
    PARENT_SYSTEM,
    PORTS,
    SYSTEM_NAMES,
    UNIX,
    holds,
    release_of,
)

NEEDS_CGO = "needs cgo"
MAX_TOKENS = 1000
MAX_DEPTH = 50
_MAX_TAG_SETS = 64
_MAX_NAMED = 4

_LEADING_COMMENT = compiled(rb"(\s*+)(//[^\n]*+|/\*(?s:.*?)\*/)")
_GO_BUILD = compiled(rb"//go:build(?:\s|$)")
_LINE_COMMENTS = compiled(rb"(?:\s*+//[^\n]*+)*+\s*+")
_BLANK_LINE = compiled(rb"(?s).*\n[ \t\r]*+\n")
_PLUS_BUILD = compiled(rb"(?m)^[ \t]*+//[ \t]*+\+build(?!\S)(.*)")
_TOKEN = compiled(r"[\w.]+|&&|\|\||\S")
_TAG = compiled(r"[\w.]+")
_OLD_TERM = compiled(r"!?[\w.]+")

# A tag, or an operator ("!", "&&" or "||") with its operands.
_Expr = str | tuple[str, tuple["_Expr", ...]]
_NEVER: _Expr = ("||", ())


def header_constraint(source: bytes) -> str:
    """Return a file's //go:build expression, its +build lines as one expression, or ""."""
    source = source.removeprefix(BOM)
    position = 0
    while comment := _LEADING_COMMENT.match(source, position):
        if (not position or b"\n" in comment[1]) and _GO_BUILD.match(comment[2]):
            return decode(comment[2]).removeprefix("//go:build").strip() or "ignore"
        position = comment.end()
    if source.find(b"+build", 0, position) < 0:
        return ""
    # The old lines count only among the first // comments, and only above a blank line.
    comments = _LINE_COMMENTS.match(source)
    header = _BLANK_LINE.match(comments[0]) if comments else None
    lines = [_converted(decode(line)) for line in _PLUS_BUILD.findall(header[0] if header else b"")]
    return " && ".join(f"({line})" if "||" in line and len(lines) > 1 else line for line in lines)


@lru_cache(maxsize=4096)
def builds(file_name: str, constraint: str, context: BuildContext) -> bool:
    """Tell whether go would build a file. A malformed constraint never holds."""
    return _evaluate(_requirement(file_name, constraint), context)


@lru_cache(maxsize=512)
def file_context(file_name: str, constraint: str, context: BuildContext) -> BuildContext | None:
    """Return the context nearest to the given one in which a file is built, if there is one."""
    requirement = _requirement(file_name, constraint)
    tags = sorted(set(_tags(requirement)))
    ports = _distinct_ports(tags, context)
    for variant in _variants(tags, context):
        for goos, goarch in ports:
            for cgo in (context.cgo, not context.cgo) if "cgo" in tags else (context.cgo,):
                candidate = replace(variant, goos=goos, goarch=goarch, cgo=cgo)
                if _evaluate(requirement, candidate):
                    return candidate
    return None


def describe(files: Sequence[tuple[str, str]], context: BuildContext) -> str:
    """Say where something is that only these files declare; "" if one of them is built here."""
    nearest = [found for file in files if (found := file_context(*file, context))]
    if not nearest:
        return "excluded from every build"
    best = min(nearest, key=lambda found: len(_needs(found, context)))
    requirements = [_requirement(*file) for file in files]
    ports = [
        (goos, goarch)
        for goos, goarch in dict.fromkeys([(context.goos, context.goarch), *PORTS])
        if any(_evaluate(each, replace(best, goos=goos, goarch=goarch)) for each in requirements)
    ]
    return ", ".join(filter(None, [_where(ports, context), *_needs(best, context)]))


def _converted(line: str) -> str:
    """In a +build line, a space is OR and a comma is AND."""
    options = [
        " && ".join(term if _OLD_TERM.fullmatch(term) else "ignore" for term in option.split(","))
        for option in line.split()
    ]
    return " || ".join(options) or "ignore"


def _requirement(file_name: str, constraint: str) -> _Expr:
    if file_name.startswith(("_", ".")):
        return _NEVER
    words = file_name.partition(".")[0].removesuffix("_test").split("_")[1:]
    terms: list[_Expr] = []
    if words and words[-1] in ARCHITECTURES:
        terms.append(words.pop())
    if words and words[-1] in SYSTEM_NAMES:
        terms.append(words[-1])
    if constraint:
        terms.append(_parse(constraint))
    return "&&", tuple(terms)


@lru_cache(maxsize=512)
def _parse(constraint: str) -> _Expr:
    tokens = [token[0] for token in islice(_TOKEN.finditer(constraint), MAX_TOKENS + 1)]
    if len(tokens) > MAX_TOKENS:
        return _NEVER
    tokens = ["", *reversed(tokens)]

    def take(token: str) -> bool:
        return tokens[-1] == token and bool(tokens.pop())

    def series(operator: str, depth: int) -> _Expr:
        terms: list[_Expr] = []
        while not terms or take(operator):
            terms.append(series("&&", depth) if operator == "||" else operand(depth))
        return terms[0] if len(terms) == 1 else (operator, tuple(terms))

    def operand(depth: int) -> _Expr:
        negated = take("!")
        if depth < MAX_DEPTH and take("("):
            term = series("||", depth + 1)
            if not take(")"):
                raise ValueError
        elif _TAG.fullmatch(tokens[-1]):
            term = tokens.pop()
        else:
            raise ValueError
        return ("!", (term,)) if negated else term

    try:
        expression = series("||", 0)
    except ValueError:
        return _NEVER
    return expression if tokens == [""] else _NEVER


def _evaluate(expression: _Expr, context: BuildContext) -> bool:
    if isinstance(expression, str):
        return holds(expression, context)
    operator, terms = expression
    values = (_evaluate(term, context) for term in terms)
    return all(values) if operator == "&&" else any(values) == (operator == "||")


def _tags(expression: _Expr) -> Iterator[str]:
    if isinstance(expression, str):
        yield EXPERIMENT + expression if expression == "boringcrypto" else expression
    else:
        for term in expression[1]:
            yield from _tags(term)


def _distinct_ports(tags: list[str], context: BuildContext) -> list[tuple[str, str]]:
    """Return ports, the nearest first, leaving out those that these tags cannot tell apart."""
    here = context.goos, context.goarch
    ports = sorted([here, *PORTS], key=lambda port: (port[0] != here[0], port[1] != here[1]))
    distinct: dict[tuple[bool, ...], tuple[str, str]] = {}
    for goos, goarch in ports:
        there = replace(context, goos=goos, goarch=goarch)
        distinct.setdefault(tuple(holds(tag, there) for tag in tags), (goos, goarch))
    return list(distinct.values())


def _variants(tags: list[str], context: BuildContext) -> Iterator[BuildContext]:
    """Yield the context with other custom tags and Go releases, the smallest changes first."""
    fixed = {"cgo", "gc", "unix", "ignore", *SYSTEM_NAMES, *ARCHITECTURES}
    custom = [tag for tag in tags if tag not in fixed and release_of(tag) is None]
    releases = {minor for tag in tags if (minor := release_of(tag))}
    edges = {minor if minor > context.go_minor else minor - 1 for minor in releases}
    others = sorted(edges, key=lambda minor: abs(minor - context.go_minor))[:3]
    subsets = chain.from_iterable(combinations(custom, size) for size in range(len(custom)))
    for flipped in [*islice(subsets, _MAX_TAG_SETS), tuple(custom)]:
        changed = set(context.tags)
        for tag in flipped:
            changed -= {tag, f"-{tag}"}
            if not holds(tag, context):
                changed.add(tag)
            elif holds(tag, replace(context, tags=frozenset())):  # It holds by default.
                changed.add(f"-{tag}")
        for minor in (context.go_minor, *others):
            yield replace(context, tags=frozenset(changed), go_minor=minor)


def _needs(found: BuildContext, context: BuildContext) -> list[str]:
    needs = []
    if found.cgo != context.cgo:
        needs.append(NEEDS_CGO if found.cgo else "only without cgo")
    if found.go_minor > context.go_minor:
        needs.append(f"needs Go 1.{found.go_minor}")
    elif found.go_minor < context.go_minor:
        needs.append(f"only before Go 1.{found.go_minor + 1}")
    changed = sorted({tag.removeprefix("-") for tag in found.tags ^ context.tags})
    for wanted, phrase in ((True, "needs"), (False, "only without")):
        tags = [tag for tag in changed if (tag in found.tags) == wanted]
        if custom := [tag for tag in tags if not tag.startswith(EXPERIMENT)]:
            needs.append(f"{phrase} the build tag{'s' * (len(custom) > 1)} {_listed(custom)}")
        if names := [tag.removeprefix(EXPERIMENT) for tag in tags if tag not in custom]:
            needs.append(f"{phrase} GOEXPERIMENT={','.join(names)}")
    return needs


def _where(ports: list[tuple[str, str]], context: BuildContext) -> str:
    if (context.goos, context.goarch) in ports:
        return ""
    if arches := [goarch for goos, goarch in ports if goos == context.goos]:
        return (
            f"{_listed(arches)} only" if len(arches) <= _MAX_NAMED else f"not on {context.goarch}"
        )
    systems = {goos for goos, _ in ports}
    if systems == UNIX:
        return "Unix only"
    names = [SYSTEM_NAMES[goos] for goos in systems if PARENT_SYSTEM.get(goos) not in systems]
    if len(names) > _MAX_NAMED + 1:
        return f"not on {SYSTEM_NAMES.get(context.goos, context.goos)}"
    familiar = ("macOS", "Linux", "Windows")
    names.sort(key=lambda name: (familiar.index(name) if name in familiar else len(familiar), name))
    return f"{_listed(names)} only"


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]
