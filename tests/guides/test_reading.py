"""One page in, plain Markdown out."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from godocent.base.errors import InvalidInput, ParseError
from godocent.markdown import layout
from godocent.markdown.page import MAX_PAGE_BYTES, markdown_of, plain_text, read_page
from godocent.markdown.tailwind.apitable import table_rows

DOCUSAURUS = """\
---
title: "Set up"
description: >
  Install it,
  then run it.
---
import Tabs from '@theme/Tabs';
import {
  TabItem,
} from "@theme/TabItem";

{/* Generated. */}

# Installing {#install}

:::tip[Quick way]
Use `<tool> --fast`.
:::

<Tabs groupId="os">
  <TabItem value="mac" label="macOS" default>
    Use brew.

    ```sh
    brew install tool
    ```
  </TabItem>
  <TabItem value="linux">Use apt.</TabItem>
</Tabs>

````md
---
title: false
---
import X from 'y';
# Not a heading
```
<b>kept</b>
```
````

## Next
"""

TAILWIND = """\
import { ApiTable } from "@/components/api-table.tsx";

export const title = "inset";
export const description =
  "Move an element's \\"edges\\".";

<ApiTable
  rows={[
    ["edge-none", "inset: auto;"],
    ...[["et", "top"], ["eb", "bottom"]].flatMap(([prefix, side]) => [
      [`-${prefix}-<number>`, `${side}: -<number>;`],
    ]),
    ...Object.entries(colors).map(([name]) => [`edge-${name}`, `color: var(--${name});`]),
  ]}
/>

<h3 id="basic">
  <a href="#basic">Basic use</a>
</h3>

<Figure>

<Example>
  {
    <div className="unrelated-class">Don't index me</div>
  }
</Example>

```html
<!-- [!code classes:et-4] -->
<div class="et-4"></div>
```

</Figure>

<TipBad>{<>Never nest them</>}</TipBad>

{

<table>
  <tr><th>Name</th><th>CSS</th></tr>
  <tr><td><code className={style}>sm</code></td><td>a {"{ b }"} | c</td></tr>
</table>

}

<CodeBlock example={css`
  .a { top: 0; }
`} />

<ResponsiveDesign property="top" />
"""


def read(text, name="page.md"):
    return read_page(name, text.encode())


def shown(text, name="page.md"):
    return markdown_of(read(textwrap.dedent(text), name).sections)


def html_in(markdown):
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    tokens += [child for token in tokens for child in token.children or ()]
    return [token.content for token in tokens if token.type.startswith("html")]


def test_docusaurus_page_becomes_plain_markdown():
    page = read(DOCUSAURUS, "start/setup.mdx")
    assert page[:3] == ("start/setup", "Set up", "Install it, then run it.")
    assert [(s.title, s.anchor) for s in page.sections[1:]] == [
        ("Installing", "install"),
        ("Next", "next"),
    ]
    assert markdown_of(page.sections) == (
        "# Installing\n\n**[!TIP] Quick way**\n\nUse `<tool> --fast`.\n\n"
        "**macOS**\n\nUse brew.\n\n```sh\nbrew install tool\n```\n\n**linux**\n\nUse apt.\n\n"
        + DOCUSAURUS[DOCUSAURUS.index("````md") :].rstrip()
    )


def test_tailwind_page_keeps_tables_and_code_and_drops_demos():
    page = read(TAILWIND, "inset.mdx")
    assert (page.title, page.description) == ("inset", 'Move an element\'s "edges".')
    assert page.rows == [
        ("edge-none", "inset: auto;"),
        ("-et-<number>", "top: -<number>;"),
        ("-eb-<number>", "bottom: -<number>;"),
        ("edge-<color>", "color: var(--<color>);"),
    ]
    assert page.sections[1][:3] == ("Basic use", 3, "basic")
    assert "| `-et-<number>` | `top: -<number>;` |" in markdown_of(page.sections)
    assert markdown_of(page.sections, api=False) == (
        '### Basic use\n\n```html\n<!-- [!code classes:et-4] -->\n<div class="et-4"></div>\n```\n\n'
        "**Bad:** Never nest them\n\n| Name | CSS |\n| --- | --- |\n| `sm` | a { b } \\| c |\n\n"
        "```css\n.a { top: 0; }\n```\n\nResponsive design: property `top`."
    )


@pytest.mark.parametrize("text", [DOCUSAURUS, TAILWIND])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: f"\n\n{text}\n\n",
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("\n", "  \n"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(text, saved):
    clean, other = read(text, "a.mdx"), read(saved(text), "a.MDX")
    assert other[:4] == clean[:4]
    assert re.sub(" +\n", "\n", markdown_of(other.sections)) == markdown_of(clean.sections)


@pytest.mark.parametrize(
    ("name", "settings", "slug"),
    [
        ("a/b.md", "", "a/b"),
        ("a/index.mdx", "", "a"),
        ("README.MD", "", "README"),
        ("index.md", "slug: /", "index"),
        ("a/b.md", "id: c", "a/c"),
        ("a/b.md", "id: c\nslug: d", "a/d"),
        ("a/b.md", "slug: /x/y/", "x/y"),
        ("a/b.md", "slug: ../../../etc/passwd", "etc/passwd"),
    ],
)
def test_slug_follows_path_id_and_frontmatter(name, settings, slug):
    assert read(f"---\n{settings}\n---\ntext", name).slug == slug


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: 1.10\n---\n# Other", "1.10"),
        ('+++\ntitle = "From TOML"\n+++\n', "From TOML"),
        ("The `x_y` *tool*\n===\n", "The x_y tool"),
        ('<h1 align="center"><img src="a.png"> Logo </h1>', "Logo"),
        ("# lib [![CI](a.svg)](b)", "lib"),
        ("```\n# comment\n```", "page"),
        ("---\n\nJust a rule.\n\n---\n# Real", "Real"),
    ],
)
def test_title(text, title):
    assert read(text).title == title


def test_repeated_headings_get_numbered_anchors():
    page = read("## Use it!\n## Use it!\n| a |\n|---|\n| b |\n---\n")
    assert [section.anchor for section in page.sections[1:]] == ["use-it", "use-it-1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <script>alert(1)</script>b", "a b"),
        ("<style>\np {}\n\n</style>\n\ntext", "text"),
        ("a<!-- hidden\n\n# too -->b", "ab"),
        (
            '<p><a href="https://x.example/a b"><b>Go</b></a></p>',
            "[**Go**](https://x.example/a%20b)",
        ),
        ('<a href="javascript:alert(1)">x</a> [y](javascript:z)', "x [y]\\(javascript:z)"),
        (
            "<details><summary>More</summary>\n```go\na<b>c\n```\n</details>",
            "More\n\n```go\na<b>c\n```",
        ),
        ("<pre>\nif a &lt; b {\n  c\n}\n</pre>", "```\nif a < b {\n  c\n}\n```"),
        ("| a<br>b | <kbd>C</kbd> |\n|-|-|", "| a b | `C` |\n|-|-|"),
        ("run <name> on List<String>", "run \\<name> on List\\<String>"),
        ("a \x1b[31mred", "a red"),
    ],
)
def test_html_gives_way_to_its_text(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Code:\n\n    v := <-ch\n    <b>x</b>",
        "- item\n\n  ```go\n  import X from 'y'\n  <b>\n  ```\n- next",
        "> ```\n> <i>\n> ```",
        'import "fmt"\n\nexport PATH=/bin\n\nimport the rest from there',
        "a < b, ``x`<b>``, <https://example.com>, <me@example.com> and {braces}",
        "```\nnever closed\n\n\n\n<b>",
    ],
)
def test_plain_markdown_is_left_as_it_is(text):
    assert shown(text) == text


def test_plain_text_keeps_identifiers():
    text = "- **Set** `a_b*c` or _this one_, not __init__ or snake_case_ &amp; [more](x)"
    assert plain_text(text) == "Set a_b*c or this one, not __init__ or snake_case_ & more"


def test_long_page_reads_the_same_in_windows(monkeypatch):
    text = "## T\n\n- a\n- b\n- c\n\n  ```\n  # no\n\n  ```\n\ntext\n\n```\n\n# no\n\n```\n" * 30
    whole = read(text)
    monkeypatch.setattr(layout, "WINDOW_LINES", 7)
    assert read(text) == whole
    assert len(whole.sections) == 31


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (b"---\ntitle: [a\n---\n", ParseError, "frontmatter of a.md is not YAML"),
        (b"---\na: " + b"[" * 900 + b"\n---\n", ParseError, "not YAML"),
        ("# Title".encode("utf-16"), ParseError, "not UTF-8"),
        (b"x" * (MAX_PAGE_BYTES + 1), InvalidInput, "larger than 8 MiB"),
        (b"<ul>" + b"<div>" * 6000 + b"</ul>", InvalidInput, "elements open at once"),
    ],
    ids=["yaml", "deep", "utf-16", "large", "nested"],
)
def test_broken_page_names_its_cause(data, error, cause):
    with pytest.raises(error, match=cause):
        read_page("a.md", data)


def test_frontmatter_builds_no_objects(tmp_path):
    page = read(f"---\ntitle: !!python/object/apply:os.mkdir ['{tmp_path}/made']\n---\n")
    assert page.title == f"{tmp_path}/made"
    assert not (tmp_path / "made").exists()


def test_table_rows_with_objects_choices_and_helpers():
    rows = table_rows(
        """[{ p: "x", minus: true }, { p: "y" }].flatMap(({ p, minus }) => {
            const css = (v) => [p, v].join(": ").concat(";");  // A helper.
            return [[`${minus ? "-" : ""}${p}-1`, dedent`${css("1px")}`]];
        })"""
    )
    assert rows == [("-x-1", "x: 1px;"), ("y-1", "y: 1px;")]


@pytest.mark.parametrize(
    "clever",
    [
        "...rows.filter(Boolean)",
        "((f) => f(f))((f) => f(f))",
        "((d) => " + "d(" * 40 + '["a"]' + ")" * 40 + ")((a) => [...a, ...a])",
        "((d) => " + "d(" * 40 + '"a"' + ")" * 40 + ")((a) => `${a}${a}`)",
    ],
)
def test_table_that_cannot_be_unrolled_keeps_its_literal_rows(clever):
    assert table_rows(f'[["a", "b: c;"], {clever}]') == [("a", "b: c;")]


PIECES = [
    *"`\\<>{}[]()|\"'#*-=/ \t",
    *["\n", "\n\n", "    ", "```", "~~~", "> ", "- ", "---\n", ":::tip ", ":::", "text", "&lt;"],
    *["<b>", "</b>", "<div>", "</div>", "<script>", "</script>", "<!--", "-->", "<pre>", "</pre>"],
    *["<table><tr><td>", "</table>", "<a href='x'>", "</a>", "<img alt='<i>' ", "<h2>", "</h2>"],
    *["<Tabs>", "</Tabs>", "<Example>", "</Example>", "<ApiTable rows={[", "]} />", "<>", "</>"],
    *["{/*", "*/}", "${", "=>", "...", ".map(", "import a from 'b'\n", "export const title = "],
    *["<?", "<!X", "&#27;", "\\u", '"\\ud800"', "\u2028", "\u00a0", "\n[a]: ", "`x`", "_"],
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@st.composite
def mutated(draw):
    text = draw(st.sampled_from([DOCUSAURUS, TAILWIND, ""]))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(SOUP) + text[at + draw(st.integers(0, 20)) :]
    return text


@settings(max_examples=300)
@given(mutated(), st.sampled_from(["a.md", "a.mdx"]))
def test_any_page_is_read_or_refused_and_shows_no_html(text, name):
    try:
        page = read(text, name)
    except ParseError as error:
        assert "frontmatter" in error.cause
        return
    markdown = markdown_of(page.sections)
    assert html_in(markdown) == []
    assert "\n" not in plain_text(markdown)
    assert "\x1b" not in markdown + page.title
    assert markdown.encode().decode() == markdown
