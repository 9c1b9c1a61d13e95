"""Questions and answers about a position in a file. Offsets count bytes of the cursor's text."""

from __future__ import annotations

from typing import Literal

import msgspec

from godocent.base.model.comment import Block
from godocent.base.model.declarations import Kind
from godocent.base.model.docs import PackageDoc, SymbolDoc

CandidateKind = Kind | Literal["package", "struct", "interface", "keyword", "label"]
# The parentheses that follow a function's name: none, closed ones, or ones to type arguments in.
Call = Literal["", "empty", "open"]


class Cursor(msgspec.Struct, frozen=True):
    path: str
    text: bytes  # The whole file as the editor has it, without a byte order mark.
    offset: int


class Hover(msgspec.Struct, frozen=True, kw_only=True):
    start: int
    end: int
    subject: SymbolDoc | PackageDoc | None = None  # None if something is missing.
    method_names: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()  # Sentences on newer versions, changes and vulnerabilities.
    fetching: str = ""  # What is still being downloaded.
    problem: str = ""  # Why a package that the answer needs cannot be had.
    since: str = ""  # The version that added the symbol, if that is known.
    implementations: tuple[str, ...] = ()  # An interface's nearest, as code names them.
    more_implementations: int = 0
    all_counted: bool = True  # False if there may be more implementations still.


class Edit(msgspec.Struct, frozen=True):
    offset: int
    text: str
    replaced: int = 0  # How many bytes from the offset give way to the text.


class Candidate(msgspec.Struct, frozen=True):
    label: str
    kind: CandidateKind
    detail: str = ""
    deprecated: bool = False
    suffix: str = ""  # Inserted after the label, such as the ": " of a key.
    import_edit: Edit | None = None  # Only ever inserts; see `Completions.imports`.
    import_path: str = ""  # If the file has yet to import it.
    rank: int = 0  # 0 for the likeliest.
    call: Call = ""


class Completions(msgspec.Struct, frozen=True):
    """Candidates, nearest scope first, for the text from `start` to the cursor."""

    serial: int  # Names this list when asking for a candidate's docs.
    start: int
    candidates: tuple[Candidate, ...]
    partial: bool  # True if typing more may bring up others.
    in_import: bool = False  # True if the candidates are import paths.
    finished: bool = False  # True if the word is a candidate already, and ends its line.
    imports: dict[str, Edit] = {}  # By path: the edit that leaves the file's imports in one block.


class CallHelp(msgspec.Struct, frozen=True):
    label: str
    parameters: tuple[tuple[int, int], ...]  # Where each one is in the label, in characters.
    active: int
    doc: tuple[Block, ...]
