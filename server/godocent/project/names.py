"""The one reading of a short name, such as "chi", "corev1" or "pgx/pgxpool".

A name means first what the project's code means by it, and then what a path suggests.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from godocent.base.budget import Budget
from godocent.base.errors import GodocentError
from godocent.base.model.origin import STD, ModuleSource, PackageSource
from godocent.golang.modules import paths
from godocent.golang.types.packages import File, Package, likely_names
from godocent.project import scan
from godocent.project.loader import Session, is_internal
from godocent.project.workspace import Project

_MAJOR = re.compile(r"/v\d+(?=/|$)")


def is_short(package: str) -> bool:
    return paths.is_standard(package)


def expansions(session: Session, short: str) -> Iterator[str]:
    """Yield the import paths that a short name may mean, the likeliest first.

    Each later one costs more to find, so take no more than are needed.
    """
    seen = set()
    for path in _Reading(session, short).paths():
        if path not in seen:
            seen.add(path)
            yield path


def packages_named(
    session: Session, file: File, name: str, selected: Collection[str] = ()
) -> list[Package]:
    """Return the packages that a qualifier with no import may mean; several if that is open.

    `selected` are the names that follow the qualifier. They decide where the project uses a name
    for one package and the code fits only another.
    """
    reading, project = _Reading(session, name), session.project

    def load(candidates: Iterable[str]) -> list[Package]:
        loaded = (session.imported(file.package, path) for path in dict.fromkeys(candidates))
        return [each for each in loaded if each]

    likely = [
        path
        for path in importable(session)
        if name in likely_names(path)
        and (not is_internal(path) or any(path.startswith(f"{m.path}/") for m in project.mains))
    ]
    likely = likely or [path for path in project.requirements if name in likely_names(path)]
    guessed = [each for each in load(likely) if each.name == name]
    guessed = [each for each in guessed if not each.availability] or guessed
    written = load(reading.written())
    if not written:
        return guessed or load(reading.declared())
    for group in (written, guessed):
        if fitting := [each for each in group if all(map(each.lookup, selected))]:
            return fitting
    return written


def modules_named(session: Session, short: str, among: Collection[str] = ()) -> list[str]:
    """Return the modules that a short name may mean; several if that is open.

    They are the project's own and those that it requires, or those `among` a build list. A package
    stands for its module, which may be "std".
    """
    project = session.project
    known = [*_mains(project), *project.requirements, *among]
    if short == STD or short in known:
        return [short]
    named = [path for path in dict.fromkeys(known) if short in likely_names(path)]
    used = [path for path in named if project.main(path) or path in _direct(project)]
    if short in std_packages(session) and not used:
        return [STD]
    if len(used) == 1:
        return used
    if named:
        written = {module_of(path, known) for path in _Reading(session, short).written()}
        return [path for path in named if path in written] or used or named
    path = next(expansions(session, short), None)
    return [module_of(path, known) or STD] if path else []


def module_of(import_path: str, modules: Collection[str]) -> str | None:
    """Return the module whose path fits a package best."""
    return next((prefix for prefix in paths.prefixes(import_path) if prefix in modules), None)


def importable(session: Session) -> list[str]:
    """List the standard library, the project's packages and those of its direct dependencies."""
    modules = [*_mains(session.project), *_direct(session.project)]
    others = (path for module in modules for path in module_packages(session, module))
    return list(dict.fromkeys([*std_packages(session), *others]))


def std_packages(session: Session) -> list[str]:
    return [path for path in module_packages(session, STD) if not path.startswith("cmd/")]


def module_packages(session: Session, module: str, budget: Budget | None = None) -> list[str]:
    """Return the import paths in a module of the project; none if it cannot be had now."""
    try:
        return package_paths(session, session.find_module(module, budget=budget))
    except GodocentError:
        return []


def package_paths(session: Session, module: ModuleSource) -> list[str]:
    def walk() -> list[str]:
        return [package.import_path for package in scan.packages_in(module)]

    if module.tree.key is None:
        session.volatile = True
        return walk()
    return session.memo(f"packages {module.origin.module} {module.tree.key}", "", list[str], walk)


def declared_name(session: Session, source: PackageSource) -> str:
    """Return the name in a package's clauses, reading as few of its files as will do."""

    def read() -> str:
        from godocent.golang.syntax.outline import outline, read_header

        for name in session.go_files(source):
            text = session.read(source, name)
            head = outline(name, text[: read_header(text).clause_end])
            if head.package not in ("", "main", "documentation") and head.constraint != "ignore":
                return head.package
        return ""

    key = source.module.tree.key
    return read() if key is None else session.memo(f"name {key} {source.folder}", "", str, read)


class _Reading:
    def __init__(self, session: Session, short: str) -> None:
        self._session = session
        self._short = short
        self._counted: Counter[tuple[str, str]] | None = None

    def paths(self) -> Iterator[str]:
        session, short = self._session, self._short
        project, std = session.project, std_packages(session)
        mains, direct = _mains(project), _direct(project)
        first, slash, below = short.partition("/")
        if short in std or any(f"{short}/".startswith(f"{main}/") for main in mains):
            yield short
        named = [path for path in project.requirements if first in likely_names(path)]
        if len(directly := [path for path in named if path in direct]) == 1:
            yield directly[0] + slash + below
        yield from self.written()
        yield from (path + slash + below for path in directly)
        yield from (main + slash + below for main in mains if first in likely_names(main))
        ending = [path for path in std if _ends_with(path, short)]
        yield from sorted(ending, key=lambda path: (is_internal(path), path.count("/"), path))
        yield from (path + slash + below for path in named)
        if short in std:
            return
        yield from self.declared()
        for module in [*mains, *direct]:
            for path in module_packages(session, module):
                if _ends_with(path, short) and (module in mains or not is_internal(path)):
                    yield path
        if not (ending or named or self.written()):
            yield from self._just_fetched()

    def written(self) -> list[str]:
        """Return the imports with this alias, or this name in their path; the most used first."""
        short = self._short

        def fits(path: str, alias: str) -> bool:
            if "/" in short:
                return _ends_with(path, short)
            if alias:
                return alias == short and alias not in "._"
            return short in likely_names(path) and self._name_of(path) in (short, None)

        return list(dict.fromkeys(path for path, alias in self._imports() if fits(path, alias)))

    def declared(self) -> Iterator[str]:
        """Yield the packages in use that declare this name, whatever their paths or aliases."""
        if self._short.isidentifier():
            project = self._session.project
            imported = [path for path, _ in self._imports()]
            for path in dict.fromkeys([*imported, *_mains(project), *_direct(project)]):
                is_std = paths.is_standard(path) and not module_of(path, _mains(project))
                if not is_std and self._name_of(path) == self._short:
                    yield path

    def _just_fetched(self) -> Iterator[str]:
        """After `go get`, a module is marked indirect, and nothing imports it yet."""
        project, on_disk = self._session.project, self._session.budget.disk_only()
        for module in (path for path, each in project.requirements.items() if not each.direct):
            for path in module_packages(self._session, module, on_disk):
                fits = path == module and self._name_of(path) == self._short
                if fits or (_ends_with(path, self._short) and not is_internal(path)):
                    yield path

    def _name_of(self, path: str) -> str | None:
        with suppress(GodocentError):
            return declared_name(self._session, self._session.find_import(None, path))
        return None

    def _imports(self) -> list[tuple[str, str]]:
        if self._counted is None:
            self._counted, session = Counter(), self._session
            # With no go.mod the folder may be a home directory, which is too much to read.
            for folder in scan.project_packages(session) if session.project.mains else ():
                for path, alias, files in scan.imports_of(session, folder):
                    self._counted[path, alias] += files
        return [spelling for spelling, _ in self._counted.most_common()]


def _mains(project: Project) -> list[str]:
    return [main.path for main in project.mains if main.path]


def _direct(project: Project) -> list[str]:
    return [path for path, requirement in project.requirements.items() if requirement.direct]


def _ends_with(path: str, short: str) -> bool:
    if short.rpartition("/")[2] not in path:
        return False
    return any(f"/{each}".endswith(f"/{short}") for each in (path, _MAJOR.sub("", path)))
