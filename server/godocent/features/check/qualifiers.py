"""Whether a name that a snippet does not import is a package at all."""

from __future__ import annotations

from collections.abc import Iterable

from godocent.base.model.check import Site
from godocent.base.model.origin import STD
from godocent.golang.types.packages import Package

# Names of packages that a snippet as often means as a variable of the code around it.
_ALSO_VARIABLES = frozenset(
    "ast backoff balancer binding buffer build cache client cmd color command config conn "  # noqa: SIM905
    "connection constant credentials data db doc driver encoding event file flag format hash "
    "handler heap image importer list log logger mail message metadata model node parser path "
    "peer plugin pool printer queue request resolver resource response result ring router "
    "scanner schema server service session signal stats status store stream template token "
    "trace transport url user validator value version".split()
)


def may_be_variable(package: Package, selected: Iterable[Site]) -> bool:
    """A `decoder` is likelier a Decoder than the folder "decoder", unless a use fits the latter."""
    is_folder = package.origin.module not in (STD, package.path)
    is_noun = package.name in _ALSO_VARIABLES or (
        is_folder and package.may_declare(package.name.capitalize())
    )
    return is_noun and not any(package.lookup(each.text) for each in selected)
