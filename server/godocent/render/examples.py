"""How examples are named and shown."""

from __future__ import annotations

from godocent.base.model.docs import ExampleDoc
from godocent.base.model.example import Example


def example_title(doc: ExampleDoc) -> str:
    return f"{doc.target or 'Package'} ({doc.suffix})" if doc.suffix else doc.target or "Package"


def example_source(example: Example) -> str:
    """Return the code with its output below it, as Go writes that."""
    if not example.output:
        return example.code.rstrip()
    heading = "// Unordered output:" if example.unordered else "// Output:"
    lines = (f"// {line}".rstrip() for line in example.output.rstrip().split("\n"))
    return "\n".join([example.code.rstrip(), heading, *lines])
