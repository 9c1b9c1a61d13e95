import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from godocent.base.model.declarations import ANY_NAME
from godocent.golang.syntax.declarations import read_piece
from godocent.golang.syntax.outline import outline, read_header


def declared(text):
    """Read a file span by span, checking that the scan announced each name."""
    source = text.encode()
    found = {}
    for span in outline("a.go", source).spans:
        for group in read_piece(source[span.start : span.end], span.line).groups:
            for decl in group.decls:
                name = f"{decl.receiver.type_name}.{decl.name}" if decl.receiver else decl.name
                assert span.names == ANY_NAME or f" {name} " in span.names
                found[name] = decl
    return found


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("func (T) M() {}\nfunc (t *G[K, V]) N() {}\nfunc (G[K]) O() {}", "T.M G.N G.O"),
        ("const (a = 1; b = 2)\nvar c, d = 1, 2", "a b c d"),
        ("var (\n\ta = `\n)\n`\n\tb int\n)", "a b"),
        ("type (\n\tA int\n\tB = A\n)", "A B"),
        ("  func Indented() {}\n\tvar tabbed int", "Indented tabbed"),
        ("var a int; func F() {}; type T int", "a F T"),
        ("/* lead */ func F() {}\nfunc /* mid */ G() {}", "F G"),
        ("func (\n\tt T,\n) M() {}", "T.M"),
        ("func Größe() {}", "Größe"),
        ("var p = new(1 + 2)\nfunc After() {}", "p After"),
        ("func (s S) Map[R any](f func() R) R { return f() }\nfunc After() {}", "S.Map After"),
        ("func Broken() {\n\tif x {\n\nfunc After() {}\n\ntype T int", "Broken After T"),
        ("func A() {\n\t}\n\ttype T struct {\n}\n", "A T"),
        ("func A() {\n\t_ = `\n}\n`\n}\n\nfunc After() {}", "A After"),
        ("func Half(a int,\n\nfunc After() {}", "Half After"),
        ("type T struct {\n\tA int\n\nfunc After() {}", "T After"),
        ("<<<<<<< ours\nfunc A() {}\n=======\nfunc B() {}\n>>>>>>> theirs\nfunc C() {}", "A B C"),
    ],
)
def test_every_sound_declaration_is_found(code, names):
    assert list(declared(f"package p\n\n{code}")) == names.split()


def test_code_in_a_string_or_a_comment_stays_whole():
    code = "\nfunc main() {\n\trun()\n}\n"
    found = declared(f"package p\n\nconst Program = `{code}`\n\n/*{code}*/\nfunc F() {{}}\n")
    assert "run()" in found["Program"].value.text and "run()" in found["F"].doc


def test_a_generic_method_keeps_its_type_parameters():
    method = declared("package p\n\nfunc (s S) Map[R ~int | ~uint](R) {}\n")["S.Map"]
    assert method.text == "func (s S) Map[R ~int | ~uint](R)"
    assert [each.name for each in method.type_params] == ["R"]


@pytest.mark.parametrize("opener", ["`", "/*"])
def test_a_long_file_is_never_cut_inside_text(opener):
    closer = "`" if opener == "`" else '*/ ""'
    functions = "".join(f"// F{n} counts.\nfunc F{n}() {{\n\treturn\n}}\n\n" for n in range(1000))
    quoted = functions.replace("F", "Quoted")
    text = f"package p\n\nvar template = {opener}\n{quoted}{closer}\n\n{functions}"
    found = declared(text)
    assert len(outline("a.go", text.encode()).spans) > 3
    assert list(found) == ["template", *(f"F{n}" for n in range(1000))]
    assert found["F999"].doc == "F999 counts."
    assert text.split("\n")[found["F999"].position.line] == "func F999() {"


def test_a_huge_table_keeps_its_type_and_the_lines_after_it():
    text = (
        "package p\n\nvar Table = []byte{\n" + "\t1, 2, 3, 4,\n" * 50_000 + "}\nfunc After() {}\n"
    )
    found = declared(text)
    assert found["Table"].value.text.startswith("[]byte{")
    assert found["After"].position.line == 50_004


@pytest.mark.parametrize(
    "data", ["[]byte{" + "1," * 1_500_000 + "}", '"' + "x" * 3_000_000 + '"'], ids=["bytes", "text"]
)
def test_data_past_the_parsers_limit_costs_no_declaration(data):
    assert list(declared(f"package p\n\nvar (\n\tData = {data}\n\tNext int\n)\n")) == [
        "Data",
        "Next",
    ]


def test_a_declaration_past_the_limit_is_refused_unparsed():
    piece = read_piece(b"var x = " + b"1 + " * 1_000_000 + b"1\n")
    assert (piece.groups, piece.sound) == ((), False)


def test_comments_attach_as_go_says():
    found = declared(
        "package p\n\n// Stray.\n\nvar A int // after A\nvar B int\n\n"
        "/* C is\nblocky. */\nfunc C() {}\n\n"
        "// D is kept.\n//\n//go:noinline\n//nolint:all\nfunc D() {}\n"
    )
    assert [(each.doc, each.comment) for each in found.values()] == [
        ("", "after A"),
        ("", ""),
        (" C is\nblocky.", ""),
        ("D is kept.", ""),
    ]


@pytest.mark.parametrize("ending", ["\r\n", " \n"])
def test_line_endings_change_nothing(ending):
    text = "package p\n\n// T is\n// a type.\ntype T struct {\n\tA int // one\n}\n\n"
    text += "func F(\n\ta int,\n) {\n}\n"
    assert declared(text.replace("\n", ending)) == declared(text)


def test_the_header_has_the_package_comment_and_imports():
    header = read_header(
        b'// Licence.\n\n// Package p is "here".\npackage p\n\nimport "a"\nimport (\n'
        b'\t// "not/this"\n\tx "b/c"; . `d`\n\t_ "e" // )\n)\n\nvar s = "nor/this"\n'
    )
    assert header.doc == 'Package p is "here".'
    imports = [(each.alias, each.path) for each in header.imports]
    assert imports == [("", "a"), ("x", "b/c"), (".", "d"), ("_", "e")]


TOKENS = [
    "func ",
    "type ",
    "var ",
    "const ",
    "A",
    "b",
    " ",
    "\n",
    "\t",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*TOKENS, "=", ",", ";", "`", '"', "/*", "*/", "//", "struct"])))
def test_spans_cover_any_text_and_reading_never_fails(tokens):
    source = ("package p\n" + "".join(tokens)).encode()
    spans = outline("a.go", source).spans
    assert b"".join(source[each.start : each.end] for each in spans) == source
    for group in read_piece(source).groups:
        assert all(0 <= decl.position.line <= source.count(b"\n") + 1 for decl in group.decls)
