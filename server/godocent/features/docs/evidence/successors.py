"""The module of the build that took the place of an old import path."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from godocent.base.errors import GodocentError
from godocent.base.model.history import Replacement
from godocent.base.model.origin import ModuleSource
from godocent.features.docs.evidence.passages import passages_naming
from godocent.features.docs.evidence.subject import other_package
from godocent.features.docs.timeline import HintWait
from godocent.golang.modules import paths, semver
from godocent.golang.types.packages import likely_names
from godocent.project.loader import Session

_TOOK_OVER = re.compile(
    r"(?i)\b(?:fork|moved?|renamed|formerly|previously|migrat\w+|successor|replace\w*|originat\w+"
    r"|continuation|import path|clone)\b|→"
)


def successors(session: Session, path: str, wait: HintWait) -> list[Replacement]:
    """For an import that no required module provides. A mere namesake is marked as one."""
    found = []
    for old in paths.prefixes(path):
        for new in session.project.requirements if paths.is_fetchable(old) else ():
            if new == old or likely_names(new)[0] != likely_names(old)[0]:
                continue
            with suppress(GodocentError):
                package = session.find_import(None, new + path.removeprefix(old), wait.budget)
                reason = next(_signs(session, old, package.module, wait), None)
                if reason:
                    return [other_package(package.import_path, "successor", reason)]
                if paths.split_major(old)[0] != paths.split_major(new)[0]:
                    reason = f"go.mod requires {new}, which has a package of this name."
                    found.append(other_package(package.import_path, "namesake", reason))
    return found


def _signs(session: Session, old: str, module: ModuleSource, wait: HintWait) -> Iterator[str]:
    new, version = module.origin.module, module.origin.version
    (base, major), (new_base, new_major) = paths.split_major(old), paths.split_major(new)
    requires = f"go.mod requires {new}{f'@{version}' if version else ''}"
    if base == new_base:
        if (major or 1) < (new_major or semver.major(version or "v1")):
            yield f"{requires}, a later major version."
        return
    passage = next(iter(passages_naming(session, module, base)), None)
    if passage and (passage.new or passage.in_guide or _TOOK_OVER.search(passage.old)):
        yield f"{requires}, whose {passage.file} names the old path."
    with suppress(GodocentError):
        repository = base.partition("/")[2].encode()
        paragraphs = re.split(rb"\n\s*\n", module.tree.read("README.md"))
        naming = (each for each in paragraphs if b"/" in repository and repository in each)
        if any(_TOOK_OVER.search(each.decode(errors="replace")) for each in naming):
            yield f"{requires}, whose README.md says that it comes from the old path."
    with suppress(GodocentError):
        go_mod = session.go_mod_at(old, session.latest(old, wait.budget), wait.budget)
        if (
            new_base in (go_mod.deprecated or "")
            or paths.split_major(go_mod.module or "")[0] == new_base
        ):
            yield f"{requires}, to which the latest go.mod of {old} points."
