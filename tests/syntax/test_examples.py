import pytest

from godocent.base.model.example import Example
from godocent.golang.syntax.example_names import example_names, split_name
from godocent.golang.syntax.examples import read_examples

SOURCE = b"""package press_test

// Two sheets.
func ExamplePrint_twice() {
	// Once is too few.
again:
	if press.Print(`a
	// Output: not this`) {
/*
old()
*/
		goto again
	}

	// Unordered OUTPUT:
	// a
	//   b
}

func Example() { press.Dry() }

func ExampleDry() {
	press.Dry() // trailing
	// Output: dry
}

func ExampleStamp() {
	// Output: early
	press.Stamp()

	// The last comment decides.
}

func Examples()               {}
func ExampleArgs(n int)       {}
func ExampleResult() error    { return nil }
func (s suite) ExampleMethod() {}
"""

WHOLE = b"""// Copyright Someone.

//go:build linux

package press_test

type sheet struct{}

func ExampleSheet() {
	print(sheet{})
	// Output: {}
}
"""


def test_an_example_has_its_doc_dedented_code_and_output():
    assert read_examples(SOURCE)[0] == Example(
        name="Print_twice",
        doc="Two sheets.",
        code="// Once is too few.\nagain:\nif press.Print(`a\n\t// Output: not this`) {\n"
        "/*\nold()\n*/\n\tgoto again\n}",
        output="a\n  b",
        unordered=True,
        line=3,
        whole_file=False,
    )


def test_only_the_last_comment_group_is_the_output():
    _, one_line, trailing, early = read_examples(SOURCE)
    assert (one_line.name, one_line.code, one_line.output) == ("", "press.Dry()", "")
    assert (trailing.code, trailing.output) == ("press.Dry() // trailing", "dry")
    assert early.output == ""
    assert early.code.startswith("// Output: early")


def test_a_lone_example_with_other_declarations_is_the_whole_file():
    (example,) = read_examples(WHOLE)
    assert (example.whole_file, example.output) == (True, "{}")
    assert example.code.startswith("package press_test\n\ntype sheet")
    assert example.code.endswith("\tprint(sheet{})\n}")
    (beside_test,) = read_examples(WHOLE + b"func TestSheet(t *testing.T) {}\n")
    assert beside_test.code == "print(sheet{})"


@pytest.mark.parametrize("source", [SOURCE, WHOLE])
def test_crlf_and_a_bom_change_nothing(source):
    saved = b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n")
    assert read_examples(saved) == read_examples(source)
    assert {example.name for example in read_examples(saved)} <= set(example_names(saved))


def test_a_broken_function_does_not_cost_the_others():
    broken = b"package p\nfunc ExampleA() {\n\ta()\n}\nfunc ExampleB() {\n\tb(\n"
    assert read_examples(broken)[0].code == "a()"


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("", ("", "")),
        ("_basic", ("", "basic")),
        ("T", ("T", "")),
        ("T_M", ("T.M", "")),
        ("T_M_two_words", ("T.M", "two_words")),
        ("T_m", ("T", "m")),
        ("A_b", ("A_b", "")),
        ("A_b_M", ("A_b.M", "")),
        ("T_Gone", None),
        ("T_", None),
        ("_Upper", None),
    ],
)
def test_a_name_splits_into_its_target_and_suffix(name, split):
    assert split_name(name, {"T", "T.M", "T.m", "A", "A_b", "A_b.M"}.__contains__) == split
