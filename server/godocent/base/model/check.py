"""What a check of code finds, and what is known about a project's dependencies."""

from __future__ import annotations

from typing import Literal, NamedTuple

import msgspec

from godocent.base.model.history import Replacement
from godocent.base.model.modules import BuildModule, Edge
from godocent.base.model.origin import Origin
from godocent.base.model.vulns import Vuln, VulnReport

Kind = Literal["unknown", "mismatch", "deprecated", "too_new", "vulnerable"]
KINDS: tuple[Kind, ...] = ("unknown", "mismatch", "deprecated", "too_new", "vulnerable")

SNIPPET = "<snippet>"


class Site(NamedTuple):
    """A name in a file. Lines and columns count from 1, columns in bytes as Go's tools do."""

    file: str  # An absolute path, or SNIPPET.
    line: int
    column: int
    text: str


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    kind: Kind
    symbol: str  # An import path, "path.Name" or "path.Type.Member".
    site: Site
    message: str
    origin: Origin | None = None  # The version that the symbol was looked for in.
    nearest: tuple[str, ...] = ()
    exists_in: str | None = None  # The first later version known to have the symbol.
    replacements: tuple[Replacement, ...] = ()  # The best first.
    vuln: Vuln | None = None
    source_line: str = ""  # The line that `site` is on.
    wanted: str = ""  # For a mismatch: the type or the count that the place needs, as Go.
    given: str = ""
    signature: str = ""  # The symbol's declaration in `origin`.
    synopsis: str = ""  # The first sentence of its comment.
    # The compiler puts "not enough arguments" at the last one, go/types this many lines below.
    lines_to_closer: int = 0


class Unrequired(NamedTuple):
    """An import that no module in go.mod provides, so that it has no pinned version."""

    site: Site
    message: str


class Check(msgspec.Struct, kw_only=True):
    """Filled in file by file. No findings means "sound" only as far as types were known."""

    findings: list[Finding] = []
    kinds: tuple[Kind, ...] = KINDS  # Those that were asked for.
    files: int = 0
    resolved: int = 0
    unresolved: int = 0
    unresolved_sites: list[Site] = []  # The first few.
    judged: int = 0  # Questions about types that were answered,
    unjudged: int = 0  # and those that an unknown type left open.
    unjudged_sites: list[Site] = []  # The first few.
    unrequired: list[Unrequired] = []
    notes: list[str] = []  # Why something was not checked, as plain sentences.
    skipped: bool = False  # True if a note tells of code, or of a kind, that was left out.
    ignored: int = 0  # Deprecations in generated files, or that a comment asks to ignore.
    since: str = ""  # The git revision whose findings are left out,
    preexisting: int = 0  # and how many those are.
    unchecked_vulns: dict[str, str] = {}  # The reason, by module; "" stands for all.
    stale_vulns: bool = False
    pending: bool = False  # True if the vulnerability database was still being fetched.

    @property
    def is_complete(self) -> bool:
        """Tell whether all that was asked for could be checked."""
        lacks_vulns = "vulnerable" in self.kinds and bool(self.unchecked_vulns)
        is_open = self.unresolved or self.unjudged
        return not (self.skipped or is_open or self.unrequired or lacks_vulns)


class Dependency(msgspec.Struct, frozen=True, kw_only=True):
    module: BuildModule
    vulns: VulnReport
    latest: str | None = None
    outdated: bool = False
    unchecked: str | None = None  # Why versions, retractions and deprecation may be missing.
    retracted: str | None = None  # The author's reason, which may be empty.
    deprecated: str | None = None
    newer_major: str | None = None


class Need(msgspec.Struct, frozen=True, kw_only=True):
    """Why a project has a module."""

    module: str
    chain: tuple[Edge, ...]  # From a main module.
    required_by: tuple[Edge, ...]
    imported_by: tuple[str, ...]  # The project's packages; " (test)" if only their tests do.


class Dependencies(msgspec.Struct, frozen=True, kw_only=True):
    mains: tuple[str, ...]
    modules: tuple[Dependency, ...]
    edges: tuple[Edge, ...]
    parents: dict[str, str]  # The module before each one on its shortest chain.
    go: str | None
    go_vulns: VulnReport
    need: Need | None = None
    problems: tuple[str, ...] = ()

    def narrowed(self, *, direct: bool, outdated: bool) -> Dependencies:
        """Keep the modules that are all that is asked for. One that may be outdated stays."""
        kept = tuple(
            each
            for each in self.modules
            if (each.module.direct or not direct)
            and (each.outdated or each.newer_major or each.unchecked or not outdated)
        )
        paths = {*self.mains, *(each.module.path for each in kept)}
        return msgspec.structs.replace(
            self,
            modules=kept,
            edges=tuple(each for each in self.edges if {each.module, each.requires} <= paths),
            parents={child: parent for child, parent in self.parents.items() if parent in paths},
        )
