"""An Example function of a test file."""

from __future__ import annotations

import msgspec


class Example(msgspec.Struct, frozen=True):
    name: str  # The text after "Example": "", "F", "T_M" or any of them with "_suffix".
    doc: str
    code: str  # The dedented body, or the whole file, without the output comment.
    output: str  # Empty if none is expected.
    unordered: bool
    line: int  # Of the func keyword, from 0.
    whole_file: bool
