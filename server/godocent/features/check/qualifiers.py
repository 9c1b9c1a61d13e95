"""Which package a snippet means by a name that it does not import."""

from __future__ import annotations

from collections.abc import Iterable

from godocent.base.model.check import Site
from godocent.base.model.origin import STD
from godocent.features.docs import targets
from godocent.golang.types.packages import File, Package, likely_names
from godocent.project.loader import Session, is_internal

# Names of packages that a snippet as often means as a variable of the code around it.
_ALSO_VARIABLES = frozenset(
    "ast backoff balancer binding buffer build cache client cmd color command config conn "  # noqa: SIM905
    "connection constant credentials data db doc driver encoding event file flag format hash "
    "handler heap image importer list log logger mail message metadata model node parser path "
    "peer plugin pool printer queue request resolver resource response result ring router "
    "scanner schema server service session signal stats status store stream template token "
    "trace transport url user validator value version".split()
)


def candidates(session: Session, file: File, name: str) -> list[Package]:
    """Return the packages that a qualifier with no import may mean."""
    project = session.project
    paths = [
        path
        for path in targets.importable(session)
        if name in likely_names(path)
        and (not is_internal(path) or any(path.startswith(f"{m.path}/") for m in project.mains))
    ]
    paths = paths or [path for path in project.requirements if name in likely_names(path)]
    loaded = (session.imported(file.package, path) for path in paths)
    found = [each for each in loaded if each and each.name == name]
    return [each for each in found if not each.availability] or found


def may_be_variable(package: Package, selected: Iterable[Site]) -> bool:
    """A `decoder` is likelier a Decoder than the folder "decoder", unless a use fits the latter."""
    is_folder = package.origin.module not in (STD, package.path)
    is_noun = package.name in _ALSO_VARIABLES or (
        is_folder and package.may_declare(package.name.capitalize())
    )
    return is_noun and not any(package.lookup(each.text) for each in selected)
