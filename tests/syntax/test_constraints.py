import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from godocent.base.model.origin import BuildContext
from godocent.golang.syntax.constraints import builds, describe, file_context, header_constraint
from support.gotool import MACHINE_ENV, go_env, run_go

LINUX = BuildContext("linux", "amd64", cgo=False, go_minor=26)


@pytest.mark.parametrize(
    ("header", "constraint"),
    [
        ("", ""),
        ("// Licence.\n\n//go:build a && !b\n// +build c\n\n", "a && !b"),
        ("/* x */\n//go:build a\n", "a"),
        ("/*\n//go:build a\n*/\n", ""),
        ("// go:build a\n\n//go:builder b\n\n", ""),
        ("// +build a,!b c\n//+build d\n\n", "(a && !b || c) && d"),
        ("// +build a\n", ""),
        ("/* x */\n\n// +build a\n\n", ""),
    ],
)
def test_only_the_header_holds_a_constraint_however_the_file_is_saved(header, constraint):
    source = f"{header}package p\n\n//go:build late\n".encode()
    assert header_constraint(source) == constraint
    assert header_constraint(b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n")) == constraint


@pytest.mark.parametrize(
    ("name", "constraint", "changes", "expected"),
    [
        ("windows.go", "", {}, True),
        ("a_windows_test.go", "", {}, False),
        ("a_linux_arm64.go", "", {}, False),
        ("a_windows_amd64.pb.go", "", {}, False),
        ("a_arm64_linux.go", "", {}, True),
        ("a_unix.go", "", {"goos": "windows"}, True),
        ("_a.go", "", {}, False),
        ("a_linux.go", "unix", {"goos": "android"}, True),
        ("a.go", "gc && !cgo && go1.26 && !go1.27 && amd64.v1 && !amd64.v2", {}, True),
        ("a.go", "linux || a && b", {}, True),
        ("a.go", "(linux || a) && b", {"tags": frozenset("b")}, True),
        ("a.go", "goexperiment.swissmap", {"go_minor": 24}, True),
        ("a.go", "goexperiment.swissmap", {"go_minor": 23}, False),
        ("a.go", "goexperiment.dwarf5", {"tags": frozenset(["-goexperiment.dwarf5"])}, False),
    ],
)
def test_names_and_tags_decide_what_is_built(name, constraint, changes, expected):
    assert builds(name, constraint, replace(LINUX, **changes)) is expected


@pytest.mark.parametrize(
    "constraint",
    ["linux &&", "(linux", "linux)", "linux amd64", "!!linux", "(" * 400 + "linux" + ")" * 400],
)
def test_a_malformed_constraint_never_holds(constraint):
    assert not builds("a.go", constraint, LINUX)
    assert file_context("a.go", constraint, LINUX) is None


@pytest.mark.parametrize(("goos", "goarch"), [("linux", "amd64"), ("darwin", "arm64")])
def test_the_files_of_real_packages_are_those_that_go_lists(goos, goarch):
    env = MACHINE_ENV | {"GOOS": goos, "GOARCH": goarch, "CGO_ENABLED": "0", "GOPROXY": "off"}
    minor = int(go_env("GOVERSION").split(".")[1])
    context = BuildContext(goos, goarch, cgo=False, go_minor=minor)
    listing = run_go("list", "-f", '{{.Dir}}|{{join .GoFiles " "}}', "runtime", "os", env=env)
    for folder, names in (line.split("|") for line in listing.splitlines()):
        built = [
            file.name
            for file in sorted(Path(folder).glob("*.go"))
            if not file.name.endswith("_test.go")
            and builds(file.name, header_constraint(file.read_bytes()), context)
        ]
        assert built == names.split()


@pytest.mark.parametrize(
    ("name", "constraint", "changes"),
    [
        ("a.go", "", {}),
        ("a_windows.go", "", {"goos": "windows"}),
        ("a_wasm.go", "", {"goos": "js", "goarch": "wasm"}),
        ("a.go", "windows || cgo", {"cgo": True}),
        ("a_arm64.go", "slow && !fast", {"goarch": "arm64", "tags": frozenset(["slow"])}),
    ],
)
def test_a_files_context_changes_as_little_as_it_can(name, constraint, changes):
    assert file_context(name, constraint, LINUX) == replace(LINUX, **changes)


@pytest.mark.parametrize("constraint", ["ignore", "linux", "a && !a"])
def test_an_impossible_file_has_no_context(constraint):
    assert file_context("a_windows.go", constraint, LINUX) is None


@pytest.mark.parametrize(
    ("files", "goos", "text"),
    [
        ([("a_windows.go", "")], "linux", "Windows only"),
        ([("a_linux.go", ""), ("a_darwin.go", "")], "windows", "macOS and Linux only"),
        ([("a.go", "unix")], "windows", "Unix only"),
        ([("a.go", "!windows")], "windows", "not on Windows"),
        ([("a_arm64.go", "")], "linux", "arm64 only"),
        ([("a.go", "cgo")], "linux", "needs cgo"),
        ([("a.go", "integration")], "linux", "needs the build tag integration"),
        ([("a_darwin.go", "cgo")], "linux", "macOS only, needs cgo"),
        ([("a.go", "go1.30")], "linux", "needs Go 1.30"),
        ([("a.go", "goexperiment.arenas")], "linux", "needs GOEXPERIMENT=arenas"),
        ([("a.go", "ignore")], "linux", "excluded from every build"),
        ([("a_windows.go", ""), ("a_linux.go", "")], "linux", ""),
    ],
)
def test_exclusion_is_described_in_plain_words(files, goos, text):
    assert describe(files, replace(LINUX, goos=goos)) == text


_TAGS = st.sampled_from(["linux", "windows", "amd64", "arm64", "unix", "cgo", "custom"])
_EXPRESSIONS = st.recursive(
    _TAGS,
    lambda inner: (
        st.builds("!({})".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["&&", "||"]), inner)
    ),
)


@given(_EXPRESSIONS)
def test_an_expression_means_what_boolean_logic_says(expression):
    holds = {"linux", "amd64", "unix"}
    python = re.sub(r"\w+", lambda tag: str(tag[0] in holds), expression)
    python = python.replace("&&", "and").replace("||", "or").replace("!", " not ")
    assert builds("a.go", expression, BuildContext("linux", "amd64", cgo=False)) == eval(python)


@given(st.lists(_TAGS | st.sampled_from([*"!(), \n", "&&", "||", "//go:build ", "// +build "])))
def test_a_platform_that_is_found_for_any_header_builds_it(pieces):
    constraint = header_constraint(f"//go:build {''.join(pieces)}\n\npackage p\n".encode())
    found = file_context("a.go", constraint, BuildContext("linux", "amd64", cgo=False))
    assert found is None or builds("a.go", constraint, found)
