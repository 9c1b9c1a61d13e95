"""The step after a file's check: what its comments ask to ignore, and advice for the rest."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from godocent.base.model.check import Finding, Site
from godocent.features.check.absence import Absence
from godocent.features.check.advice import advised, with_successor
from godocent.features.check.findings import FileCheck
from godocent.features.check.run import CheckRun
from godocent.features.check.suppression import ignored_lines
from godocent.features.docs.replacements import Advisor
from godocent.golang.syntax.lexical import decode
from godocent.golang.types.packages import File
from godocent.project.loader import Session

MAX_LINE_BYTES = 2000


class SessionCheck:
    """For the files of one session."""

    def __init__(self, run: CheckRun, session: Session) -> None:
        self.session = session
        self._run = run
        self._absence = Absence(session)
        self._advisor = Advisor(session, run.hint_wait)

    def check(
        self,
        file: File,
        *,
        text: bytes | None = None,
        place: Callable[[Site], Site] = lambda site: site,
        partial: bool = False,
        detached: bool = False,
    ) -> None:
        """`text` is what the user wrote, if the file was made of it. For the rest see FileCheck."""
        run, result = self._run, self._run.result
        first, first_import = len(result.findings), len(result.unrequired)
        FileCheck(run, self.session, self._absence, file, place, partial, detached).run()
        found, imports = result.findings[first:], result.unrequired[first_import:]
        if not found and not imports:
            return
        text = file.source if text is None else text
        lines = text.split(b"\n")
        ignored = ignored_lines(text) if any(each.kind == "deprecated" for each in found) else []
        kept = [
            _with_line(each, lines)
            for each in found
            if each.kind != "deprecated" or not any(each.site.line in span for span in ignored)
        ]
        result.ignored += len(found) - len(kept)
        if run.advises:
            kept = [advised(self._advisor, file, each) for each in kept]
        del result.unrequired[first_import:]
        for unrequired in imports:
            said = (
                with_successor(self._advisor, unrequired) if "unknown" in run.kinds else unrequired
            )
            if isinstance(said, Finding):
                kept.append(_with_line(said, lines))
            else:
                result.unrequired.append(said)
        result.findings[first:] = sorted(kept, key=lambda each: each.site)


def _with_line(finding: Finding, lines: list[bytes]) -> Finding:
    line = lines[min(finding.site.line, len(lines)) - 1][:MAX_LINE_BYTES]
    return replace(finding, source_line=decode(line).rstrip("\r"))
