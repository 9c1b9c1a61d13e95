"""What people want of the standard library's symbols, for which it has no README and no guides."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from godocent.base.model.origin import STD, Origin


def purposes_of(origin: Origin, path: str, name: str) -> str:
    return _table().get(f"{path}.{name}", "") if origin.module == STD else ""


@cache
def _table() -> dict[str, str]:
    lines = files(__package__).joinpath("purposes.txt").read_text("utf-8").splitlines()
    return dict(line.split(": ", 1) for line in lines if not line.startswith("#"))
