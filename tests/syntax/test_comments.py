import pytest
from hypothesis import given
from hypothesis import strategies as st

from godocent.base.model.comment import Code, DocLink, Heading, Item, Link, List, Paragraph
from godocent.golang.syntax.comments import deprecation, link_at, parse, synopsis


class Scope:
    def __init__(self):
        self.asked = []

    def package(self, name):
        self.asked.append(name)
        return {"json": "encoding/json", "press": ""}.get(name)

    def has(self, name):
        self.asked.append(name)
        return name in ("Dry", "Sheet.Fold")


def prose(*parts):
    return Paragraph(parts)


def items(*texts, numbers=None):
    numbers = numbers or [""] * len(texts)
    return List(tuple(Item(n, (prose(text),)) for n, text in zip(numbers, texts, strict=True)))


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("", []),
        ("  One\n  two.\n\n\n  Three.", [prose("One\ntwo."), prose("Three.")]),
        ("# Use\n\n#tag\n\n# Not\nalone", [Heading("Use"), prose("#tag"), prose("# Not\nalone")]),
        ("A.\n\nGo's Rules\n\nB.", [prose("A."), Heading("Go's Rules"), prose("B.")]),
        ("A.\n\nDon't Do\n\nB.", [prose("A."), prose("Don't Do"), prose("B.")]),
        ("A.\n\nUsage\n\n\trun", [prose("A."), prose("Usage"), Code("run\n")]),
        ("So:\n\n\ta\n\n\t\tb\nEnd.", [prose("So:"), Code("a\n\n\tb\n"), prose("End.")]),
        ("So:\n  - a\n    b\n  * c", [prose("So:"), items("a\nb", "c")]),
        ("So:\n 2. a\n 7) b\n - c", [prose("So:"), items("a", "b\n- c", numbers=["2", "7"])]),
        ("So:\n - a\n\n   b", [prose("So:"), List((Item("", (prose("a"), prose("b"))),))]),
        ("So:\n- a\n- b\n  c\n- d", [prose("So:"), items("a", "b\nc", "d")]),
        ("So:\nif x {\n\ty()\n}", [prose("So:"), Code("if x {\n\ty()\n}\n")]),
        ("run \\\n  --fast", [Code("run \\\n  --fast\n")]),
        ("``as written''", [prose("``as written''")]),
    ],
)
def test_blocks_follow_gos_rules_with_either_line_ending(text, blocks):
    assert list(parse(text)) == blocks
    assert list(parse(text.replace("\n", "\r\n"))) == blocks


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("See https://go.dev/doc.", "https://go.dev/doc"),
        ("(at http://a.b:80/x_(y)?z=1)", "http://a.b:80/x_(y)?z=1"),
        ("https://a.b/x(y and", "https://a.b/x"),
        ("<ftp://a.b>", "ftp://a.b"),
    ],
)
def test_a_url_ends_before_punctuation_and_unbalanced_brackets(text, url):
    before, _, after = text.partition(url)
    assert parse(text) == (prose(*filter(None, [before, Link(url, url), after])),)


def test_a_definition_serves_links_above_it_and_the_first_one_wins():
    text = "The [house\nrules], [other].\n\n[house rules]: https://a.b\n[house rules]: https://c.d"
    assert parse(text) == (prose("The ", Link("house\nrules", "https://a.b"), ", [other]."),)


@pytest.mark.parametrize(
    ("text", "import_path", "name"),
    [
        ("Dry", "", "Dry"),
        ("*Sheet.Fold", "", "Sheet.Fold"),
        ("press.Dry", "", "Dry"),
        ("json", "encoding/json", ""),
        ("json.Decoder.More", "encoding/json", "Decoder.More"),
        ("gopkg.in/yaml.v3.Node", "gopkg.in/yaml.v3", "Node"),
    ],
)
def test_doc_links_are_resolved_through_the_scope(text, import_path, name):
    assert parse(f"([{text}])", Scope()) == (prose("(", DocLink(text, import_path, name), ")"),)


def test_the_scope_is_asked_only_about_what_could_be_a_link():
    scope, text = Scope(), "map[Dry]int, a[Dry], [a b], [0], [], [x//y], [Wet] and [xml.Name]"
    assert parse(text, scope) == (prose(text),)
    assert scope.asked == ["Wet", "xml"]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Print runs\na sheet. Then more.", "Print runs a sheet."),
        ("By J. Doe, for HTTP. More.", "By J. Doe, for HTTP."),
        ("No stop\n\nNext one.", "No stop"),
        ("Uses a.b and [io.Reader], [x], m[K]V.", "Uses a.b and io.Reader, [x], m[K]V."),
        ("印刷する。次。", "印刷する。"),
        ("Copyright 2020 Someone.", ""),
        ("# Title\n\nText.", ""),
    ],
)
def test_the_synopsis_is_the_first_sentence(text, sentence):
    assert synopsis(text) == sentence


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("Old.\n\nDeprecated: use\n[New]. Now.\n\nMore.", "Deprecated: use [New]. Now."),
        ("Old.\r\n\r\nDeprecated: gone.\r\n\r\nMore.", "Deprecated: gone."),
        ("Deprecated: gone.", "Deprecated: gone."),
        ("A paragraph starts with\nDeprecated: and so on.", ""),
    ],
)
def test_a_deprecation_is_a_whole_paragraph(text, notice):
    assert deprecation(text) == notice


def test_the_link_under_a_cursor_has_no_brackets_or_star():
    line = "// Use [*json.Decoder], not m[Key]."
    assert link_at(line, line.index("Dec")) == (9, 21, "json.Decoder")
    assert link_at(line, line.index("Use")) is None
    assert link_at(line, line.index("Key")) is None


@given(st.lists(st.sampled_from([*"ab \t\n\r[]{}\\#-*.:\x1c", "1. ", "http://", "]: ", "A"])))
def test_any_text_parses_and_keeps_its_letters(pieces):
    text = "".join(pieces)
    blocks = parse(text, Scope())
    assert "\n" not in synopsis(text)
    if "]: " not in text and "]:\t" not in text:
        assert repr(blocks).count("A") >= text.count("A")
