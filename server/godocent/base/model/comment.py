"""A Go doc comment as a tree, in the vocabulary of go/doc/comment."""

from __future__ import annotations

import msgspec


class Link(msgspec.Struct, frozen=True, tag=True, array_like=True):
    """A URL in running text (then `text` is the URL), or a [text] with a link definition."""

    text: str
    url: str


class DocLink(msgspec.Struct, frozen=True, tag=True, array_like=True):
    """A [Name], [Type.Member], [pkg] or [pkg.Name] that names a declaration or a package."""

    text: str
    import_path: str  # Empty for the package that the comment is in.
    name: str  # "Name" or "Type.Member"; empty for a package.


Inline = str | Link | DocLink


class Paragraph(msgspec.Struct, frozen=True, tag=True, array_like=True):
    text: tuple[Inline, ...]


class Heading(msgspec.Struct, frozen=True, tag=True, array_like=True):
    text: str


class Code(msgspec.Struct, frozen=True, tag=True, array_like=True):
    text: str


class Item(msgspec.Struct, frozen=True):
    number: str  # Empty in a bullet list.
    paragraphs: tuple[Paragraph, ...]


class List(msgspec.Struct, frozen=True, tag=True, array_like=True):
    items: tuple[Item, ...]


Block = Paragraph | Heading | Code | List
