"""Writes a pkgsite page as Go files, so that the ordinary reader gives the ordinary model."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING

from godocent.base.errors import NotFound, StorageError
from godocent.base.files import write_atomically
from godocent.base.model.origin import Listing
from godocent.golang.modules.paths import import_path_fault
from godocent.golang.syntax.lexical import COMMENT, LITERAL
from godocent.sources.trees import DirTree

if TYPE_CHECKING:
    from godocent.sources.pkgsite_page import Declaration, Page, PageExample

_BANNER = "// Rebuilt by godocent from a documentation page. This is not the package's source.\n\n"
_TEXT = re.compile(f"{COMMENT.decode()}|{LITERAL.decode()}")
_MAIN = re.compile(r"(?m)^func main\(\) \{")
_TOP_LEVEL = re.compile(r"(?m)^(?:func|type|var|const)\b")


class PageTree(DirTree):
    """Files in memory. One is written under `parent` only when an editor wants to open it."""

    def __init__(self, parent: str, identity: str, files: Mapping[str, str]) -> None:
        self._files = {name: text.encode(errors="replace") for name, text in files.items()}
        digest = sha256(repr((identity, self._files)).encode()).hexdigest()[:24]
        super().__init__(os.path.join(parent, digest), f"pkgsite:{digest}")

    def listing(self, folder: str) -> Listing:
        prefix = f"{folder}/" if folder else ""
        inside = [name[len(prefix) :] for name in self._files if name.startswith(prefix)]
        folders = {name.partition("/")[0] for name in inside if "/" in name}
        files = (name for name in inside if "/" not in name)
        return Listing(tuple(sorted(files)), tuple(sorted(folders)))

    def read(self, name: str) -> bytes:
        if name not in self._files:
            raise NotFound(f"the package's page has no file {name}")
        return self._files[name]

    def extract(self, name: str) -> str:
        path, data = self.path(name), self.read(name)
        try:
            if not os.path.exists(path):
                write_atomically(path, data, 0o444)
        except OSError as error:
            raise StorageError(f"cannot write {path}: {error.strerror}") from None
        return path


def page_files(page: Page) -> dict[str, str]:
    """Return files by their names inside the package's folder."""
    files = dict(_declaration_files(page))
    files.update(_example_files(page))
    if page.readme.strip():
        files["README.md"] = page.readme
    for import_path, synopsis in page.subpackages:
        folder = import_path.removeprefix(f"{page.import_path}/")
        if folder != import_path and not import_path_fault(folder):
            clause = f"package {package_name(import_path, synopsis)}\n"
            files[f"{folder}/doc.go"] = _BANNER + _comment(synopsis) + clause
    return files


def package_name(import_path: str, synopsis: str) -> str:
    """Return the name that a synopsis gives, or else the one that a path has by convention."""
    stated = re.match(r"Package ([a-z]\w*) ", synopsis)
    if stated and stated[1] in import_path.lower().replace("-", ""):
        return stated[1]
    last = re.sub(r"[/.]v\d+$", "", import_path).rpartition("/")[2]
    return re.sub(r"^go-|[-.]go$|\W", "", last)


def _comment(text: str) -> str:
    return "".join(f"// {line}".rstrip() + "\n" for line in text.split("\n")) if text else ""


def _declaration_files(page: Page) -> Iterator[tuple[str, str]]:
    """Yield doc.go, and more files if declarations use one name for different imports."""
    overview = page.overview
    groups: list[tuple[dict[str, str], list[Declaration]]] = [
        (dict(overview.imports) if overview else {}, [])
    ]
    for declaration in page.declarations:
        for imports, members in groups:
            if all(imports.get(name, path) == path for name, path in declaration.imports.items()):
                imports.update(declaration.imports)
                members.append(declaration)
                break
        else:
            groups.append((dict(declaration.imports), [declaration]))
    for index, (imports, members) in enumerate(groups):
        specs = "".join(
            f'\t{name} "{path}"\n' if name != path.rpartition("/")[2] else f'\t"{path}"\n'
            for name, path in sorted(imports.items())
            if name.isidentifier() and not import_path_fault(path) and path != page.import_path
        )
        doc = _comment(overview.doc) if overview and not index else ""
        parts = [f"{_BANNER}{doc}package {page.name}\n"]
        parts += [f"import (\n{specs})\n"] if specs else []
        parts += [f"{_comment(member.doc)}{member.code}\n" for member in members]
        yield f"doc{index or ''}.go", "\n".join(parts)


def _example_files(page: Page) -> Iterator[tuple[str, str]]:
    """Yield the examples. A program with other declarations than main needs its own file."""
    clause = f"package {page.name}_test\n"
    functions = []
    for index, example in enumerate(page.examples):
        code = example.code.strip("\n")
        bare = _TEXT.sub(lambda text: re.sub(r"[^\n]", " ", text[0]), code)
        main = _MAIN.search(bare)
        if main is None:
            functions.append(_function(example, f"\n{code}"))
            continue
        end = _closing_brace(bare, main.end())
        function = _function(example, code[main.end() : end])
        if len(_TOP_LEVEL.findall(bare)) == 1:
            functions.append(function)
            continue
        before = code[: main.start()].replace("package main\n", clause, 1)
        if before.rstrip("\n").rpartition("\n")[2].startswith("//") and before[-2:] != "\n\n":
            function = _function(example._replace(doc=""), code[main.end() : end])
        yield f"example{index}_test.go", f"{before}{function}{code[end + 2 :]}\n"
    if functions:
        yield "example_test.go", "\n".join([_BANNER + clause, *functions])


def _closing_brace(bare: str, start: int) -> int:
    depth = 1
    for brace in re.compile("[{}]").finditer(bare, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.start()
    return len(bare)


def _function(example: PageExample, body: str) -> str:
    output = _comment(f"Output:\n{example.output.rstrip()}") if example.output else ""
    ending = output and "\n" + output
    return f"{_comment(example.doc)}func {example.name}() {{{body.rstrip()}\n{ending}}}\n"
