import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from godocent.golang.syntax.comments import parse
from godocent.render import escape
from godocent.render.comment import markdown, text

READER = MarkdownIt("commonmark").enable(["strikethrough", "table"])
READER.validateLink = lambda url: True
PIECES = [*"ab *_~`\\<>[]()!#&;-+=|.:\n\t\x1b", "1.", "<b>", "&lt;", "```", "\n\n", "](command:x)"]
TEXTS = st.lists(st.sampled_from(PIECES)).map("".join)
COMMENTS = st.lists(st.sampled_from([*PIECES, "[a/b.C]", "https://a.b/", "\n  - "])).map("".join)

COMMENT = """Print runs one sheet
through [a/b.Rollers]. See the [rules] or https://a.b/x_y.

# Steps

 1. lock the forme and tighten every quoin
 2. damp

Then:

	area := 2*w*h

[rules]: https://a.b/rules
"""


def tokens(source):
    return [each for token in READER.parse(source) for each in token.children or [token]]


def test_markdown_unwraps_prose_and_links_it():
    assert markdown(parse(COMMENT), link=lambda link: f"https://p/{link.name}") == (
        "Print runs one sheet through [a/b.Rollers](https://p/Rollers). "
        "See the [rules](https://a.b/rules) or <https://a.b/x_y>.\n\n"
        "### Steps\n\n"
        "1. lock the forme and tighten every quoin\n2. damp\n\n"
        "Then:\n\n"
        "```go\narea := 2*w*h\n```"
    )


def test_terminal_text_wraps_and_lists_link_targets():
    assert text(parse(COMMENT), width=40, indent="  ").split("\n") == [
        "  Print runs one sheet through",
        "  a/b.Rollers. See the [rules] or",
        "  https://a.b/x_y.",
        "",
        "  # Steps",
        "",
        "   1. lock the forme and tighten every",
        "      quoin",
        "   2. damp",
        "",
        "  Then:",
        "",
        "      area := 2*w*h",
        "",
        "  [rules]: https://a.b/rules",
    ]


@pytest.mark.parametrize(
    "clean",
    [
        "snake_case_name and _private, a * b * c, *T or (*U).M",
        "x < y && y > z, <-chan int, ~int | ~uint, []byte, m[k], C:\\dir, #1 (ok!)",
        "`a_*b*_<c>` and ``a ` b``",
        "`see [a/b.C] at https://a.b`",
    ],
)
def test_ordinary_text_is_not_escaped(clean):
    assert markdown(parse(clean), link=lambda link: "https://p") == clean


def test_a_doc_link_without_a_url_and_a_link_off_the_web_are_plain():
    comment = "[a/b.C] and [this] at file://host/x\n\n[this]: file:///x"
    assert markdown(parse(comment)) == "a/b.C and this (file:///x) at file://host/x"


def test_old_style_quotes_do_not_become_code():
    assert "<code>" not in READER.render(escape.inline("``one'' or ``two'', `a' `b'"))


def test_control_characters_never_reach_a_terminal():
    comment = "a\x1b[2Jb\u202e\n\n# c\x07\n\n\td\x9b"
    assert text(parse(comment)) == "a[2Jb\n\n# c\n\n    d"


@settings(max_examples=400)
@given(TEXTS)
def test_inline_text_reads_back_as_written(written):
    shown = [each for each in tokens(escape.inline(written)) if "paragraph" not in each.type]
    assert {each.type for each in shown} <= {"text", "code_inline"}
    read = "".join(
        f"{each.markup}{each.content}{each.markup}" if each.tag == "code" else each.content
        for each in shown
    )
    assert read.replace(" ", "") == "".join(escape.printable(written).split())


@settings(max_examples=400)
@given(COMMENTS)
def test_a_comment_makes_no_html_image_or_foreign_link(comment):
    for token in tokens(markdown(parse(comment), link=lambda link: "https://p")):
        assert token.type.split("_")[0] not in ("html", "image", "em", "strong", "blockquote")
        assert token.attrs.get("href", "https://").startswith("https://")


@given(TEXTS.filter(lambda written: escape.printable(written).strip()))
def test_code_and_labels_cannot_break_out(written):
    (block,) = READER.parse(escape.fence(written))
    assert block.content.strip() == escape.printable(written).strip()
    assert [each.type for each in tokens(escape.code_span(written))[1:-1]] == ["code_inline"]
    opening, *label, closing = tokens(escape.link(written, "https://a.b/x (y)"))[1:-1]
    assert (opening.attrs["href"], closing.type) == ("https://a.b/x%20%28y%29", "link_close")
    assert {each.type for each in label} <= {"text", "code_inline"}
