"""Finds a name, or a package, in another place of the build."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from godocent.base.errors import GodocentError
from godocent.base.model.history import Replacement
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.features.docs import lookup
from godocent.features.docs.evidence.subject import (
    Subject,
    is_same_declaration,
    other_package,
    words_of,
)
from godocent.features.docs.lookup import Found
from godocent.features.docs.symbols import deprecation_of
from godocent.features.docs.timeline import HintWait
from godocent.golang.modules import paths
from godocent.project.loader import Session, is_internal
from godocent.project.names import package_paths
from godocent.project.scan import packages_in
from godocent.sources.catalog import parse_go_mod

MAX_RIVALS = 2  # More packages with the name are no evidence for any.
MAX_CANDIDATES = 12
MAX_REQUIRED = 20
MAX_SCANNED_BYTES = 64 * 2**20
MAX_RESCANNED_BYTES = 4 * 2**20  # Of a folder that can change, and so is read for each answer.
# A superset of a file's exported names, at a small part of the cost of its outline.
_EXPORTED = re.compile(rb"\n(?:func |type |var |const |\t)([A-Z]\w*)")


class Moves:
    def __init__(self, session: Session, wait: HintWait) -> None:
        self._session = session
        self._wait = wait
        self._names: dict[ModuleSource, dict[str, str]] = {}

    def of_name(self, subject: Subject) -> list[Replacement]:
        """Look in the subject's module and then in those that it requires."""
        if subject.owner:
            return []
        namesakes: list[Found] = []
        home = subject.package.source.module
        for module in self._modules(home, everywhere=subject.known is not None):
            found = list(self._declaring(module, subject))
            known = subject.known
            if same := [f for f in found if known and is_same_declaration(known, f.symbol)]:
                return [_moved(subject, each) for each in same[:MAX_RIVALS]]
            namesakes += found
        if by_prefix := [each for each in namesakes if each.name != subject.name]:
            return [_moved(subject, each) for each in by_prefix[:MAX_RIVALS]]
        if len(namesakes) > MAX_RIVALS:
            return []
        return [
            subject.replaced_by(each, "namesake", f"{each.package.path} has this name.")
            for each in namesakes
        ]

    def of_package(self, module: ModuleSource, path: str) -> list[Replacement]:
        last = path.rpartition("/")[2]
        for each in self._modules(module, everywhere=False):
            known = package_paths(self._session, each)
            same = [p for p in known if p.rpartition("/")[2] == last and p != path]
            same = [p for p in same if each.origin.main or not is_internal(p)]
            if 0 < len(same) <= MAX_RIVALS:
                return [other_package(p, "namesake", "This package has its name.") for p in same]
        return []

    def _declaring(self, module: ModuleSource, subject: Subject) -> Iterator[Found]:
        """Yield the name, and "container.ListOptions" for "ContainerListOptions"; nearest first."""
        home, words = subject.package.path, words_of(subject.name)
        rests = {"".join(words[:at]).lower(): "".join(words[at:]) for at in range(1, len(words))}
        candidates = [
            (path, name)
            for path, names in self._names_in(module).items()
            for name in (rests.get(path.rpartition("/")[2]), subject.name)
            if name and f" {name} " in names and path != home
        ]
        candidates.sort(
            key=lambda each: (
                -len({*paths.prefixes(each[0])} & {*paths.prefixes(home)}),
                len(each[0]),
            )
        )
        for path, name in candidates[:MAX_CANDIDATES]:
            folder = (
                path if module.origin.module == STD else paths.folder_in(module.origin.module, path)
            )
            package = self._session.load(PackageSource(path, module, folder or ""))
            found = lookup.here(package, name) if package.name != "main" else None
            if found and not deprecation_of(found.symbol):
                yield found

    def _modules(self, home: ModuleSource, *, everywhere: bool) -> Iterator[ModuleSource]:
        """Yield a module, those of its authors that it requires and, if asked, the others."""
        yield home
        if home.origin.main or home.origin.module == STD:
            return
        session, required = self._session, []
        with suppress(GodocentError):
            go_mod = parse_go_mod(home.tree.read("go.mod"))
            required = [each.path for each in go_mod.requires if not each.indirect]
        kin = [each for each in required if _author(each) == _author(home.origin.module)]
        others = [each for each in required if each not in kin] if everywhere else []
        for path in [*kin, *others][:MAX_REQUIRED]:
            wait = self._wait.budget if path in kin and everywhere else session.budget.disk_only()
            with suppress(GodocentError):
                if session.pinned(path, wait):
                    yield session.find_module(path, budget=wait)

    def _names_in(self, module: ModuleSource) -> dict[str, str]:
        if module not in self._names:
            if (key := module.tree.key) is None:
                self._names[module] = self._scan(module, MAX_RESCANNED_BYTES)
            else:
                self._names[module] = self._session.memo(
                    f"exported {module.origin.module} {key}",
                    "",
                    dict[str, str],
                    lambda: self._scan(module, MAX_SCANNED_BYTES),
                )
        return self._names[module]

    def _scan(self, module: ModuleSource, limit: int) -> dict[str, str]:
        session, found = self._session, {}
        for source in packages_in(module):
            path = source.import_path
            if (is_internal(path) and not module.origin.main) or path.startswith("cmd/"):
                continue
            session.budget.check()
            names: set[bytes] = set()
            for name in session.go_files(source):
                with suppress(GodocentError):
                    text = module.tree.read(paths.join(source.folder, name))
                    names.update(_EXPORTED.findall(text))
                    limit -= len(text)
            found[path] = f" {b' '.join(sorted(names)).decode()} "
            if limit < 0:
                break
        return found


def _moved(subject: Subject, found: Found) -> Replacement:
    path = found.package.path
    if found.name == subject.name:
        return subject.replaced_by(found, "moved", f"The same declaration is now in {path}.")
    reason = f"It is the same name in {path}, without the package's name as a prefix."
    return subject.replaced_by(found, "renamed", reason)


def _author(module: str) -> list[str]:
    parts = module.split("/")
    return parts[: 2 if parts[0] in ("github.com", "gitlab.com", "bitbucket.org") else 1]
