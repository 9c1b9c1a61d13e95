"""Checks code and dependencies against the versions that a project builds with."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Cancelled, GodocentError, InvalidInput
from godocent.base.model.check import KINDS, SNIPPET, Check, Dependencies, Kind, Site
from godocent.base.model.origin import STD, Origin
from godocent.features.check import selection
from godocent.features.check.absence import Absence
from godocent.features.check.advice import advised
from godocent.features.check.findings import FileCheck
from godocent.features.check.qualifiers import may_be_variable
from godocent.features.check.run import CheckRun, Options
from godocent.features.check.selection import Folder
from godocent.features.deps.graph import dependencies
from godocent.features.docs.replacements import Advisor
from godocent.golang.syntax.constraints import builds, file_context
from godocent.golang.types.packages import File
from godocent.golang.types.snippets import Snippet
from godocent.project.loader import TEST_SUFFIX, Loader, Session
from godocent.project.locator.standard import pinned_release
from godocent.project.names import packages_named
from godocent.project.workspace import Project
from godocent.sources.vulndb import VulnDb

PROGRESS_FROM = 4  # Folders.
_SNIPPET_FILE = "godocent-snippet"


class Review:
    def __init__(self, loader: Loader, vulndb: VulnDb) -> None:
        self._loader = loader
        self._vulndb = vulndb

    def check(
        self,
        project: Project,
        arguments: Sequence[str],
        budget: Budget,
        *,
        base: str | None = None,
        kinds: Collection[Kind] = KINDS,
    ) -> Check:
        """Check files, folders, import paths and patterns; with none, the whole project."""
        inquiry = self._inquiry(project, Options(kinds), budget)
        session = self._loader.session(project, budget)
        folders = selection.select(session, base or project.folder, arguments)
        step = Progress("Checking", 0, len(folders), "packages")
        try:
            for done, folder in enumerate(folders):
                if len(folders) >= PROGRESS_FROM:
                    budget.report(step._replace(done=done))
                path = os.path.join(folder.path, folder.names[0])
                owner = project if folder.imported else self._project_of(project, path)
                first = len(inquiry.result.findings)
                self._check_folder(inquiry, owner, folder)
                findings = inquiry.result.findings
                findings[first:] = sorted(findings[first:], key=lambda each: each.site)
        finally:
            if len(folders) >= PROGRESS_FROM:
                budget.report(step._replace(done=len(folders), finished=True))
        return inquiry.result

    def check_code(
        self,
        project: Project,
        code: str,
        budget: Budget,
        *,
        path: str | None = None,
        base: str | None = None,
        kinds: Collection[Kind] = KINDS,
    ) -> Check:
        """Check a snippet. With a path, a whole file stands for that one, and less joins it."""
        snippet = Snippet(code)
        if path is None:
            home = project.mains[0].folder if project.mains else project.root
            shown, folder = SNIPPET, os.path.join(home, _SNIPPET_FILE)
        else:
            target = selection.absolute(base or project.folder, path)
            if os.path.isdir(target):
                shown, folder = SNIPPET, target
            elif target.lower().endswith(".go"):
                shown, folder = target, os.path.dirname(target)
            else:
                raise InvalidInput(f"{path} is neither a Go file nor a folder")
            project = self._project_of(project, os.path.join(folder, "_.go"))
        inquiry = self._inquiry(project, Options(kinds), budget)
        if snippet.is_file and shown != SNIPPET:
            self._check_text(inquiry, project, shown, snippet.text)
        else:
            self._check_snippet(inquiry, project, snippet, folder, shown)
        inquiry.result.findings.sort(key=lambda each: each.site)
        return inquiry.result

    def check_buffer(
        self, project: Project, path: str, text: bytes, budget: Budget
    ) -> Check | None:
        """Check what an editor holds; None for a file that is not the user's own."""
        origin = self._loader.locator.of_file(project, path).module.origin
        if not origin.main:
            return None
        inquiry = CheckRun(self._loader, self._vulndb, Options(KINDS, hurried=True), budget)
        self._check_text(inquiry, project, path, text)
        return inquiry.result

    def dependencies(self, project: Project, module: str | None, budget: Budget) -> Dependencies:
        """Describe the build list or, given a module, the part that leads to it."""
        return dependencies(self._loader.session(project, budget), self._vulndb, module)

    def _inquiry(self, project: Project, options: Options, budget: Budget) -> CheckRun:
        inquiry = CheckRun(self._loader, self._vulndb, options, budget)
        for problem in project.problems:
            inquiry.note(problem)
        if "vulnerable" in options.kinds:  # So that "checked" is never said of no look-up at all.
            inquiry.vulns(Origin(module=STD, version=pinned_release(project), source="goroot"))
        else:
            inquiry.result.unchecked_vulns[""] = "they were not asked for"
        return inquiry

    def _project_of(self, project: Project, path: str) -> Project:
        """A file outside the project is checked against its own go.mod."""
        with suppress(GodocentError):
            if self._loader.locator.of_file(project, path).module.origin.main:
                return project
        return self._loader.workspace.project(path)

    def _check_folder(self, inquiry: CheckRun, project: Project, folder: Folder) -> None:
        """Use one session for each set of files that are built together, and then drop it."""
        session = self._loader.session(project, inquiry.budget)
        source = self._loader.locator.of_file(project, os.path.join(folder.path, folder.names[0]))
        outlines = {o.name: o for t in (False, True) for o in session.outlines(source, tests=t)}
        groups: dict[object, list[str]] = {}
        for name in folder.names:
            key: object = name
            if outline := outlines.get(name):
                context = file_context(name, outline.constraint, project.context)
                if context is None and not folder.named:
                    continue  # No build has it.
                is_here = builds(name, outline.constraint, project.context)
                if context and (is_here or outline.package != "main"):
                    key = context, outline.package, name.endswith(TEST_SUFFIX)
            groups.setdefault(key, []).append(name)
        for names in groups.values():
            session = self._loader.session(project, inquiry.budget)
            path = os.path.join(folder.path, names[0])
            try:
                files = {file.name: file for file in session.open(path).package.files}
                absence = Absence(session)
                for name in names:
                    path = os.path.join(folder.path, name)
                    _check_file(inquiry, session, absence, files.get(name) or session.open(path))
            except Cancelled:
                raise
            except GodocentError as error:
                if folder.named:
                    raise
                inquiry.note(f"{path} was not checked: {error.cause}.")

    def _check_text(self, inquiry: CheckRun, project: Project, path: str, text: bytes) -> None:
        session = self._loader.session(project, inquiry.budget)
        _check_file(inquiry, session, Absence(session), session.open(path, text))

    def _check_snippet(
        self, inquiry: CheckRun, project: Project, snippet: Snippet, folder: str, shown: str
    ) -> None:
        session = self._loader.session(project, inquiry.budget)
        suffix = TEST_SUFFIX if shown.endswith(TEST_SUFFIX) else ".go"
        path = os.path.join(folder, _SNIPPET_FILE + suffix)
        package = session.load(self._loader.locator.of_file(project, path)).name or "main"
        draft = session.open(path, snippet.as_file(package, {}))
        imports = _supplied_imports(inquiry, session, draft, snippet)
        session = self._loader.session(project, inquiry.budget)
        file = session.open(path, snippet.as_file(package, imports))
        place = partial(snippet.placed, shown)
        is_program = snippet.is_file and file.package.may_declare("main")
        _check_file(inquiry, session, Absence(session), file, place, not is_program)


def _check_file(
    inquiry: CheckRun,
    session: Session,
    absence: Absence,
    file: File,
    place: Callable[[Site], Site] = lambda site: site,
    partial: bool = False,
) -> None:
    findings = inquiry.result.findings
    first = len(findings)
    FileCheck(inquiry, session, absence, file, place, partial).run()
    advisor = Advisor(session, inquiry.hint_wait)
    findings[first:] = [advised(advisor, file, each) for each in findings[first:]]


def _supplied_imports(
    inquiry: CheckRun, session: Session, draft: File, snippet: Snippet
) -> dict[str, Site]:
    """Choose the imports that a snippet leaves out, each with the place of its first use."""
    imports = {}
    for name, selected in snippet.qualifiers().items():
        used = [each.text for each in selected]
        found = [] if draft.lookup(name) else packages_named(session, draft, name, used)
        if len(found) > 1:
            choices = " or ".join(each.path for each in found)
            inquiry.note(f"{name} may be {choices}; add an import to have it checked.")
        elif found and may_be_variable(found[0], selected):
            inquiry.note(f"{name} may be a variable; import {found[0].path} to have it checked.")
        elif found:
            imports[found[0].path] = selected[0]._replace(text=name)
    if imports:
        inquiry.note(f"These imports were assumed: {', '.join(imports)}.")
    return imports
