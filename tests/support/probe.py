"""Asks the library about a world in process. In a snippet, $0 is the cursor."""

from pathlib import Path

import msgspec

from godocent.base.budget import Budget
from godocent.base.model.editing import Cursor
from godocent.library import Library
from godocent.render import hover, results


class Probe:
    def __init__(self, world):
        self.world = world
        self.library = Library(world.settings)

    def cursor(self, snippet, name="main.go"):
        path = self.world.path(name)
        text = self.library.file_text(path)
        before, _, after = (part.encode() for part in snippet.partition("$0"))
        assert text.count(before + after) == 1, f"{snippet!r} must occur once"
        return Cursor(path, text, text.index(before + after) + len(before))

    def typing(self, text, name="main.go"):
        """Return the cursor in an unsaved buffer."""
        before, _, after = (part.encode() for part in text.partition("$0"))
        self.library.workspace.open(self.world.path(name), before + after)
        return Cursor(self.world.path(name), before + after, len(before))

    def hover(self, snippet, name="main.go", render=hover.full):
        at = snippet if isinstance(snippet, Cursor) else self.cursor(snippet, name)
        found = self.library.editor.hover(at, Budget())
        return render(found) if found else ""

    def declaration(self, snippet, name="main.go"):
        """Return the Go at the top of a hover."""
        return self.hover(snippet, name).removeprefix("```go\n").partition("\n```")[0]

    def definition(self, snippet, name="main.go"):
        """Return the file's name, and its line from the declared name on."""
        found = self.library.editor.definition(self.cursor(snippet, name), Budget())
        line = Path(found.path).read_text("utf-8-sig").split("\n")[found.position.line]
        return Path(found.path).name, line.encode()[found.position.utf8 :].decode()

    def completions(self, text, name="main.go"):
        return self.library.editor.completions(self.typing(text, name), Budget())

    def labels(self, text, name="main.go"):
        return [each.label for each in self.completions(text, name).candidates]

    def call(self, text):
        """Return the label of the signature help and its active parameter."""
        found = self.library.editor.call_help(self.typing(text), Budget())
        if found is None:
            return None
        active = found.parameters[found.active :][:1]
        return found.label, found.label[slice(*active[0])] if active else None

    def model(self, target):
        return self.library.reference.doc(self.library.project(self.world.path()), target, Budget())

    def doc(self, target):
        """Return what a tool gives for a target, whole."""
        return msgspec.json.decode(msgspec.json.encode(results.doc_result(self.model(target))))
