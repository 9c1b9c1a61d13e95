"""What `go get` would do to a whole build, and plans that move many modules at once."""

from __future__ import annotations

from typing import Literal

import msgspec

from godocent.base.model.vulns import Vuln

# "safe" promises that the code compiles, not that it behaves the same.
Verdict = Literal["safe", "breaks", "unknown"]
Fate = Literal["removed", "changed", "added"]  # What became of a symbol.


class Move(msgspec.Struct, frozen=True):
    """A module whose version changes. A side is empty if the build lacks the module there."""

    module: str
    old: str
    new: str


class Fault(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An error that only the new build has, or a place that could not be judged."""

    package: str
    module: str
    version: str = ""  # In the new build; empty in a folder.
    own: bool = False  # True in the project's own modules.
    file: str  # Absolute.
    line: int  # From 1.
    code: str = ""
    symbol: str = ""
    kind: Fate = "changed"
    message: str
    only_on: str = ""  # The platform or tags that build the file, if the project's do not.


class Outcome(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The judgement of one `go get`."""

    verdict: Verdict
    reason: str  # One sentence.
    # The arguments that were judged or, if `mended`, those and the further ones that mend it.
    get: tuple[str, ...] = ()
    mended: bool = False  # True if no dependency stops compiling with `get`, though some did.
    raised: tuple[Move, ...] = ()  # The other modules that move, or that come in.
    faults: tuple[Fault, ...] = ()  # The project's first.
    doubts: tuple[Fault, ...] = ()
    notes: tuple[str, ...] = ()
    culprits: tuple[str, ...] = ()  # The modules whose new versions cause the faults.

    @property
    def was_checked(self) -> bool:
        """Tell whether `faults` has all the errors: nothing that matters was out of reach."""
        return self.verdict == "safe" or (bool(self.faults) and not self.doubts)

    @property
    def broken_lines(self) -> list[Fault]:
        return [each for each in self.faults if each.own]

    @property
    def broken_packages(self) -> dict[str, list[Fault]]:
        """The errors in dependencies, by package."""
        found: dict[str, list[Fault]] = {}
        for each in self.faults:
            if not each.own:
                found.setdefault(each.package, []).append(each)
        return found


class Step(msgspec.Struct, frozen=True, kw_only=True):
    """One module's row in a plan."""

    path: str
    version: str  # Empty if the base revision lacks the module.
    latest: str | None = None  # None if it is not known.
    target: str  # The highest version that builds; `version` if the module stays.
    verdict: Verdict  # Of going to `latest`; against a base revision, of going to `target`.
    reason: str = ""  # What stands in the way.
    faults: tuple[Fault, ...] = ()
    direct: bool = True
    fixes: tuple[Vuln, ...] = ()  # The vulnerabilities that `version` has and `target` has not.
    newer_major: str | None = None


class Plan(msgspec.Struct, frozen=True, kw_only=True):
    root: str  # The project's folder.
    outcome: Outcome  # Of all the steps together; `outcome.get` is the line to run.
    steps: tuple[Step, ...] = ()
    base: str | None = None  # The git revision, if the plan judges the changes since one.
    notes: tuple[str, ...] = ()
