"""Checks code and dependencies against the versions that a project builds with."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

from godocent.base.budget import Budget, Progress
from godocent.base.errors import Cancelled, GodocentError, InvalidInput, NotFound
from godocent.base.model.check import KINDS, SNIPPET, Check, Dependencies, Kind, Site
from godocent.base.model.origin import STD, Origin
from godocent.features.check import selection
from godocent.features.check.baseline import new_findings
from godocent.features.check.finishing import SessionCheck
from godocent.features.check.qualifiers import may_be_variable
from godocent.features.check.run import CheckRun, Options
from godocent.features.check.selection import Folder
from godocent.features.deps.graph import dependencies
from godocent.golang.types.packages import File
from godocent.golang.types.snippets import Snippet
from godocent.project import scan
from godocent.project.loader import TEST_SUFFIX, Loader, Session
from godocent.project.locator.standard import pinned_release
from godocent.project.names import packages_named
from godocent.project.revisions import Revision, revision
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
        since: str | None = None,
    ) -> Check:
        """Check files, folders, import paths and patterns; with none, the whole project.

        Relative paths start at `base`. With `since`, a git revision, only what is new counts.
        """
        run = self._start(project, Options(kinds), budget)
        session = self._loader.session(project, budget)
        then = None if since is None else revision(session, since, fork_point=True)
        folders = selection.select(session, base or project.folder, arguments)
        step = Progress("Checking", 0, len(folders), "packages")
        try:
            for done, folder in enumerate(folders):
                if len(folders) >= PROGRESS_FROM:
                    budget.report(step._replace(done=done))
                path = os.path.join(folder.path, folder.names[0])
                owner = project if folder.imported else self._project_of(project, path)
                _check_folder(run, self._loader.session(owner, budget), folder)
        finally:
            if len(folders) >= PROGRESS_FROM:
                budget.report(step._replace(done=len(folders), finished=True))
        if then:
            run.result.since = since or ""
            self._drop_old(run, session, then)
        return run.result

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
        run = self._start(project, Options(kinds), budget)
        if snippet.is_file and shown != SNIPPET:
            self._check_text(run, project, shown, snippet.text)
        else:
            self._check_snippet(run, project, snippet, folder, shown)
        run.result.findings.sort(key=lambda each: each.site)
        return run.result

    def check_buffer(
        self, project: Project, path: str, text: bytes, budget: Budget
    ) -> Check | None:
        """Check what an editor holds; None for a file that is not the user's own."""
        session, file = self._loader.session(project, budget).for_file(path, text)
        return self.check_open(session, file, KINDS) if file.package.origin.main else None

    def check_open(self, session: Session, file: File, kinds: Collection[Kind]) -> Check:
        """Check a file at an edit, without a download for the sake of a hint."""
        run = CheckRun(self._loader, self._vulndb, Options(kinds, hurried=True), session.budget)
        SessionCheck(run, session).check(file)
        return run.result

    def dependencies(self, project: Project, module: str | None, budget: Budget) -> Dependencies:
        """Describe the build list or, given a module, the part that leads to it."""
        return dependencies(self._loader.session(project, budget), self._vulndb, module)

    def _start(self, project: Project, options: Options, budget: Budget) -> CheckRun:
        run = CheckRun(self._loader, self._vulndb, options, budget)
        for problem in project.problems:
            run.note(problem)
        if "vulnerable" in options.kinds:  # So that "checked" is never said of no look-up at all.
            run.vulns(Origin(module=STD, version=pinned_release(project), source="goroot"))
        else:
            run.result.unchecked_vulns[""] = "they were not asked for"
        return run

    def _project_of(self, project: Project, path: str) -> Project:
        """A file outside the project is checked against its own go.mod."""
        with suppress(GodocentError):
            if self._loader.session(project, Budget(0)).find_file(path).module.origin.main:
                return project
        return self._loader.project_of(path)

    def _drop_old(self, run: CheckRun, now: Session, then: Revision) -> None:
        """Check the files with findings again as a revision had them, and keep what is new."""
        result, past = run.result, now.with_buffers(then.files)
        earlier = CheckRun(
            self._loader, self._vulndb, Options(run.kinds, advises=False), now.budget
        )
        files = {then.renamed.get(each.site.file, each.site.file) for each in result.findings}
        for path in {os.path.dirname(each) for each in files}:
            with suppress(NotFound):
                found = scan.package_at(past, past.find_file(os.path.join(path, "_.go")))
                if found.names:
                    _check_folder(earlier, past, Folder(path, found.names))
        new = new_findings((now, result.findings), (past, earlier.result.findings), then.renamed)
        result.preexisting, result.findings = len(result.findings) - len(new), new

    def _check_text(self, run: CheckRun, project: Project, path: str, text: bytes) -> None:
        session, file = self._loader.session(project, run.budget).for_file(path, text)
        SessionCheck(run, session).check(file)

    def _check_snippet(
        self, run: CheckRun, project: Project, snippet: Snippet, folder: str, shown: str
    ) -> None:
        start = self._loader.session(project, run.budget)
        suffix = TEST_SUFFIX if shown.endswith(TEST_SUFFIX) else ".go"
        path = os.path.join(folder, _SNIPPET_FILE + suffix)
        package = start.load(start.find_file(path)).name or "main"
        draft = start.for_file(path, snippet.as_file(package, {}))
        imports = _supplied_imports(run, *draft, snippet)
        session, file = start.for_file(path, snippet.as_file(package, imports))
        is_program = snippet.is_file and file.package.may_declare("main")
        SessionCheck(run, session).check(
            file,
            text=snippet.text,
            place=partial(snippet.placed, shown),
            partial=not is_program,
            detached=True,
        )


def _check_folder(run: CheckRun, session: Session, folder: Folder) -> None:
    """Use one session for each set of files that are built together, and then drop it."""
    findings = run.result.findings
    first = len(findings)
    source = session.find_file(os.path.join(folder.path, folder.names[0]))
    found = scan.GoFolder(source, folder.names)
    for names in scan.file_groups(session, found, unbuilt=folder.named):
        check: SessionCheck | None = None
        path = found.file(names[0])
        try:
            for sibling, file in scan.open_group(session, found, names):
                if check is None or check.session is not sibling:
                    check = SessionCheck(run, sibling)
                path = file.path
                check.check(file)
        except Cancelled:
            raise
        except GodocentError as error:
            if folder.named:
                raise
            run.note(f"{path} was not checked: {error.cause}.")
    findings[first:] = sorted(findings[first:], key=lambda each: each.site)


def _supplied_imports(
    run: CheckRun, session: Session, draft: File, snippet: Snippet
) -> dict[str, Site]:
    """Choose the imports that a snippet leaves out, each with the place of its first use."""
    imports = {}
    for name, selected in snippet.qualifiers().items():
        used = [each.text for each in selected]
        found = [] if draft.lookup(name) else packages_named(session, draft, name, used)
        if len(found) > 1:
            choices = " or ".join(each.path for each in found)
            run.note(f"{name} may be {choices}; add an import to have it checked.")
        elif found and may_be_variable(found[0], selected):
            run.note(f"{name} may be a variable; import {found[0].path} to have it checked.")
        elif found:
            imports[found[0].path] = selected[0]._replace(text=name)
    if imports:
        run.note(f"These imports were assumed: {', '.join(imports)}.", skipped=False)
    return imports
