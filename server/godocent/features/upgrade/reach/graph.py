"""The packages that a build compiles, apart from the standard library."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from godocent.base.errors import Cancelled, GodocentError, Pending
from godocent.base.model.origin import BuildContext
from godocent.features.upgrade.reach.folders import Folders, Node
from godocent.golang.modules import paths
from godocent.golang.syntax.constraints import builds, file_context
from godocent.project import scan
from godocent.project.loader import TEST_SUFFIX, Session


class Root(NamedTuple):
    """Files of the project that are built together."""

    node: Node  # With the other files of their package.
    names: frozenset[str]
    context: BuildContext


class Graph:
    """Raises Pending if a download outlasts the session's budget."""

    def __init__(self, session: Session, folders: Folders) -> None:
        self.session = session
        self.nodes: dict[str, Node] = {}  # By import path.
        self.errors: dict[str, GodocentError] = {}  # By import path, or by the project's file.
        self.roots: list[Root] = []
        self._folders = folders
        self._reader = session.fresh()

    def add_project(self) -> None:
        for folder in scan.built_packages(self._reader):
            self.roots += self._roots(folder)
        for root in self.roots:
            if root.context == self.session.context:
                self.add(root.node.imports)
            else:  # Only to learn whether they exist.
                self.add(root.node.imports, below=False)

    def add(self, imports: Iterable[str], *, below: bool = True) -> None:
        waiting = list(imports)
        while waiting:
            path = waiting.pop()
            if path in self.nodes or path in self.errors or self.is_standard(path):
                continue
            try:
                node = self._folders.node(self._reader, self._reader.find_import(None, path))
            except (Cancelled, Pending):
                raise
            except GodocentError as error:
                self.errors[path] = error
                continue
            if below:
                self.nodes[path] = node
                waiting += node.imports

    def is_standard(self, path: str) -> bool:
        project = self.session.project
        return paths.is_standard(path) and not any(
            project.main(each) or each in project.requirements for each in paths.prefixes(path)
        )

    def file_counts(self) -> Counter[str]:
        """Count the files of each module other than the project's own."""
        counts: Counter[str] = Counter()
        for node in self.nodes.values():
            if not node.origin.main:
                counts[node.origin.module] += len(node.files)
        return counts

    def _roots(self, folder: scan.GoFolder) -> Iterator[Root]:
        session, files = self._reader, {}
        for name in folder.names:
            try:
                files[name] = self._folders.file(session, folder.source, name)
            except Cancelled:
                raise
            except GodocentError as error:
                self.errors[folder.file(name)] = error
        for names in scan.file_groups(session, folder, files):
            first = files[names[0]]
            context = file_context(first.name, first.constraint, session.context)
            if context is None:
                continue
            is_test = first.name.endswith(TEST_SUFFIX)
            together = [
                each
                for each in files.values()
                if each.package == first.package
                and (is_test or not each.name.endswith(TEST_SUFFIX))
                and (each.name in names or builds(each.name, each.constraint, context))
            ]
            yield Root(Node(session, folder.source, together), frozenset(names), context)
