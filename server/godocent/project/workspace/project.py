"""What go.mod, go.work, go.sum and vendor say, taken together. Asking costs no I/O."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

from godocent.base.model.origin import STD, BuildContext
from godocent.base.settings import GoSettings
from godocent.golang.modules import gomod, releases, semver, vendoring
from godocent.golang.modules.selection import Node
from godocent.golang.modules.sums import Sums
from godocent.project.workspace.inputs import Inputs
from godocent.sources.goroot import Goroot, build_tags

CMD = "cmd"


class MainModule(NamedTuple):
    path: str  # Empty if the module line cannot be read.
    folder: str
    go_mod: gomod.GoMod
    file: str  # The go.mod, or what -modfile puts in its place.


class Requirement(NamedTuple):
    version: str
    direct: bool


class Replacement(NamedTuple):
    path: str  # A module path, or a folder, if relative then to the project's root.
    version: str  # Empty for a folder.
    folder: str | None  # Absolute.

    def __str__(self) -> str:
        return f"{self.path}@{self.version}" if self.version else self.path


class Project:
    """A main module, a go.work workspace, or a folder with neither.

    What it says never changes: an edit to one of its files makes a new Project. Only `memo` does,
    where the locator keeps what it has worked out for this one.
    """

    def __init__(
        self,
        go: GoSettings,
        inputs: Inputs,
        root: str,
        *,
        work_file: str | None = None,
        problems: Iterable[str] = (),
        is_module: bool = True,
        versions: Mapping[str, str] | None = None,
    ) -> None:
        self.go = go
        self.root = root
        self.overrides = dict(versions or {})  # See `with_versions`.
        self.work_file = work_file
        self.requirements: dict[str, Requirement] = {}
        self.excluded: set[Node] = set()
        self.replacements: dict[Node, Replacement] = {}  # An empty version covers all versions.
        self.unsettled: dict[str, str] = {}  # Why a module's version cannot be known.
        self.doubts: dict[str, str] = {}  # A skipped line that was about this module.
        self.memo: dict[object, Any] = {}  # For results that hold as long as the project does.
        self._inputs = inputs
        self._problems = list(problems)
        self._remake = partial(
            Project,
            go,
            root=root,
            work_file=work_file,
            problems=(*self._problems,),
            is_module=is_module,
        )

        work = self._parse(work_file) if work_file else None
        if work is None:
            self.mains = self._read_mains([root] if is_module else [], go.flag("modfile"))
        else:
            self.mains = self._read_mains([_resolve(root, use.path) for use in work.uses], None)
        lines = work or (self.mains[0].go_mod if self.mains else gomod.GoMod())
        self.go_version = lines.go
        self._merge(work)
        self.sums = self._read_sums()
        self.vendor_folder = os.path.join(root, "vendor")
        self.vendor = None if self.overrides.keys() - {STD} else self._read_vendor(go.flag("mod"))

        # The Go tree that this project is a part of, if it is the standard library or cmd.
        self.own_goroot = self._enclosing_goroot()
        self.goroot = self.own_goroot or Goroot.of(go)
        self.toolchain = self._other_toolchain(go, lines)
        release = self.toolchain or (self.goroot and self.goroot.version)
        minor = releases.minor(release) if release else 1000
        tags = build_tags(go, self.goroot, self.toolchain)
        self.context = BuildContext(go.goos, go.goarch, go.cgo, tags, minor)
        self.go_too_new = None
        if release and releases.key(self.go_version) > releases.key(release):
            self.go_too_new = f"The project needs go {self.go_version}, but its Go is {release}."
            self._problems.append(self.go_too_new)
        self.problems = tuple(dict.fromkeys([*inputs.problems, *self._problems]))

    def __repr__(self) -> str:
        return f"Project({self.root!r})"

    @property
    def folder(self) -> str:
        """Where a relative path starts."""
        return self.root

    @cached_property
    def key(self) -> str:
        """Changes whenever an input does. Equal inputs give the same key in every process."""
        from hashlib import sha256

        context = self.context
        target = context.goos, context.goarch, context.cgo, sorted(context.tags), self.toolchain
        digest = sha256(ascii((self.root, target, self.goroot, self.vendor is None)).encode())
        if self.overrides:
            digest.update(ascii(sorted(self.overrides.items())).encode())
        for path, data in self._inputs.contents.items():
            digest.update(f"{path!a} {data and len(data)}".encode() + (data or b""))
        return digest.hexdigest()[:32]

    def with_versions(self, versions: Mapping[str, str]) -> Project:
        """Return the project as it would be with exactly these versions; "std" takes a release.

        Every other module is at the version that the module graph then selects.
        """
        return self._remake(Inputs(self._inputs.contents), versions={**self.overrides, **versions})

    def with_files(self, files: Mapping[str, bytes | None]) -> Project:
        """Return the project as it would be with these contents; None is for an absent file."""
        known = self._inputs.contents
        if all(files.get(path, data) == data for path, data in known.items()):
            return self
        return self._remake(Inputs({**known, **files}), versions=self.overrides)

    def main(self, module: str) -> MainModule | None:
        return next((main for main in self.mains if main.path == module), None)

    def requires(self, module: str) -> bool:
        """Tell whether go.mod or go.sum names a module as one that has to be fetched."""
        if required := self.requirements.get(module):
            target = self.replacement(module, required.version)
            return target is None or target.path == module
        targets = (target.path for target in self.replacements.values() if target.version)
        return module in targets or bool(self.sums.versions(module))

    def replacement(self, module: str, version: str) -> Replacement | None:
        return self.replacements.get((module, version)) or self.replacements.get((module, ""))

    def replaced_go_mod(self, folder: str) -> bytes | None:
        """Return the go.mod of one of `replace_folders`."""
        return self._inputs.contents.get(os.path.join(folder, "go.mod"))

    @cached_property
    def replace_folders(self) -> dict[str, str]:
        """The module path that each folder stands in for."""
        return {
            target.folder: module
            for (module, version), target in self.replacements.items()
            if target.folder and version in ("", self.requirements.get(module, (version,))[0])
        }

    def _parse(self, path: str) -> gomod.GoMod | None:
        data = self._inputs.read(path)
        if data is None:
            return None
        file = gomod.parse(data)
        for problem in file.problems:
            sentence = f"{path}:{problem.line + 1}: {problem.message}."
            self._problems.append(sentence)
            if problem.module:
                about = self.unsettled if problem.unsettles else self.doubts
                about.setdefault(problem.module, sentence)
        return file

    def _read_mains(self, folders: list[str], modfile: str | None) -> tuple[MainModule, ...]:
        mains: dict[str, MainModule] = {}
        for folder in dict.fromkeys(folders):
            path = _resolve(folder, modfile or "go.mod")
            file = self._parse(path)
            if file is None:
                self._problems.append(f"{path} cannot be read, so its module is left out.")
                continue
            if file.module is None:
                self._problems.append(f"{path} has no module line.")
            main = MainModule(file.module or "", folder, file, path)
            if mains.setdefault(main.path, main) is not main:
                self._problems.append(f"{self.work_file} uses the module {main.path} twice.")
        return tuple(mains.values())

    def _merge(self, work: gomod.GoMod | None) -> None:
        for main in self.mains:
            self.excluded.update((entry.path, entry.version) for entry in main.go_mod.excludes)
        for main in self.mains:
            for path, version, direct in self._usable_requirements(main):
                known = self.requirements.get(path, Requirement(version, False))
                highest = max(version, known.version, key=semver.key)
                self.requirements[path] = Requirement(highest, direct or known.direct)
        for path, version in self.overrides.items():
            if path != STD:
                known = self.requirements.get(path, Requirement(version, False))
                self.requirements[path] = known._replace(version=version)
        overrides = _replacements(work, self.root, self.root) if work else {}
        overridden = {module for module, _ in overrides}
        for main in self.mains:
            for node, target in _replacements(main.go_mod, main.folder, self.root).items():
                if node[0] in overridden:
                    continue
                other = self.replacements.setdefault(node, target)
                if (other.folder or other) != (target.folder or target):
                    sentence = (
                        f"The workspace's modules replace {node[0]} with both {other} and "
                        f"{target}, and {self.work_file} does not choose."
                    )
                    self.unsettled.setdefault(node[0], sentence)
                    self._problems.append(sentence)
        self.replacements |= overrides
        for target in self.replacements.values():
            if target.folder:
                self._inputs.read(os.path.join(target.folder, "go.mod"))

    def _usable_requirements(self, main: MainModule) -> Iterable[tuple[str, str, bool]]:
        for entry in main.go_mod.requires:
            if (entry.path, entry.version) in self.excluded:
                self._problems.append(
                    f"{main.file} requires {entry.path} {entry.version}, which is excluded."
                )
            elif not self.main(entry.path):
                yield entry.path, entry.version, not entry.indirect

    def _read_sums(self) -> Sums:
        names = [main.file.removesuffix(".mod") + ".sum" for main in self.mains]
        names += [f"{self.work_file}.sum"] if self.work_file else []
        return Sums(*filter(None, map(self._inputs.read, names)))

    def _read_vendor(self, mode: str | None) -> vendoring.VendorList | None:
        by_default = not mode and releases.key(self.go_version) >= releases.key("1.14")
        if not self.mains or not (mode == "vendor" or by_default):
            return None
        data = self._inputs.read(os.path.join(self.vendor_folder, "modules.txt"))
        if data is None:
            return None
        vendor = vendoring.parse(data)
        if vendor.workspace != bool(self.work_file):
            return None
        for module, entry in list(vendor.modules.items()):
            wanted = self.requirements.get(module, entry).version
            target = self.replacement(module, wanted)
            # In a workspace, a sibling's dependency can raise a version.
            raised = vendor.workspace and semver.key(entry.version) > semver.key(wanted)
            if (entry.version != wanted and not raised) or entry.replacement != (
                target and str(target)
            ):
                self._problems.append(
                    f"The vendored {module} is not the one that go.mod asks for, so it is not "
                    "used; run `go mod vendor`."
                )
                del vendor.modules[module]
        return vendor

    def _enclosing_goroot(self) -> Goroot | None:
        if len(self.mains) != 1 or self.mains[0].path not in (STD, CMD):
            return None
        main = self.mains[0]
        source = main.folder if main.path == STD else os.path.dirname(main.folder)
        return Goroot.at(os.path.dirname(source))

    def _other_toolchain(self, go: GoSettings, lines: gomod.GoMod) -> str | None:
        """Return the release that builds the project, unless it is the installed one."""
        if self.goroot:
            self._inputs.read(os.path.join(self.goroot.folder, "VERSION"))
            if self.own_goroot or self.goroot.version is None:
                return None
        installed = self.goroot.version if self.goroot else None
        chosen = self.overrides.get(STD) or releases.select(
            go.toolchain, installed, lines.go, lines.toolchain
        )
        return None if chosen == installed else chosen


def _resolve(base: str, written: str) -> str:
    return os.path.normpath(os.path.join(base, written.replace("\0", "")))


def _replacements(file: gomod.GoMod, base: str, root: str) -> dict[Node, Replacement]:
    found = {}
    for directive in file.replaces:
        path, version = directive.new.path, directive.new.version
        folder = None if version else _resolve(base, path)
        if folder and base != root and not os.path.isabs(path):
            with suppress(ValueError):  # It is on another drive.
                path = os.path.relpath(folder, root).replace(os.sep, "/")
            path = path if gomod.is_folder(path) else f"./{path}"
        found[directive.old.path, directive.old.version] = Replacement(path, version, folder)
    return found
