"""Naming the licence of a tree."""

from __future__ import annotations

import re

from godocent.base.errors import GodocentError
from godocent.base.files import text_of
from godocent.base.model.origin import FileTree
from godocent.features.guides.files import stays_inside

FILE = re.compile(r"(licen[cs]e|copying)([-.].*)?", re.IGNORECASE)
# A licence is named if the file has all of its phrases, and those of no other.
PHRASES = {
    "MIT": ("permission is hereby granted, free of charge, to any person",),
    "Apache-2.0": ("apache license", "version 2.0"),
    "BSD-3-Clause": ("redistribution and use in source and binary", "endorse or promote"),
    "BSD-2-Clause": ("redistribution and use in source and binary",),
    "ISC": ("distribute this software for any purpose with or without fee",),
    "MPL-2.0": ("mozilla public license", "version 2.0", "covered software"),
    "CC-BY-4.0": ("creative commons attribution 4.0 international",),
    "Unlicense": ("free and unencumbered software released into the public domain",),
}
MAX_BYTES = 100_000


def license_of(tree: FileTree) -> str | None:
    """Return the usual name of the licence at a tree's root, or else point to its files."""
    names = [f for f in tree.listing("").files if FILE.fullmatch(f) and stays_inside(tree, f)]
    if not names:
        return None
    try:
        text = " ".join(text_of(tree.read(names[0])[:MAX_BYTES]).lower().split())
    except GodocentError:
        text = ""
    found = [name for name, phrases in PHRASES.items() if all(p in text for p in phrases)]
    if "BSD-3-Clause" in found:
        found.remove("BSD-2-Clause")
    return found[0] if len(found) == len(names) == 1 else f"see {', '.join(names)}"
