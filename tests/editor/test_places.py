"""Completion knows what can stand at the cursor, and puts the likeliest first."""

import pytest

from support.probe import Probe
from support.world import World

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.24
    -- names.go --
    package main

    import "time"

    const InfoLevel, slots = 1, 4

    var returnError, breakPoint, continued, elsewhere, rangeEnd, defaults int

    var waitName string
    var waitTime time.Duration

    type infoBox struct{ Width, Height int }

    func waitHook()                 {}
    func waitFor(time.Duration)     {}
    func waitLonger() time.Duration { return 0 }
    func run(hook func())           {}
"""
BODY = "package main\n\nfunc main() {\n\t%s\n}\n"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(World(tmp_path_factory.mktemp("names"), PROJECT))


def ranked(probe, code):
    """Complete a statement or, if the code starts with a line break, a declaration."""
    text = f"package main\n{code}\n" if code.startswith("\n") else BODY % code
    return sorted(probe.completions(text).candidates, key=lambda each: each.rank)


@pytest.mark.parametrize(
    ("code", "first"),
    [
        ("return$0", "return"),
        ("re$0", "return"),
        ("for {\n\t\tbreak$0\n\t}", "break"),
        ("for {\n\t\tif true {\n\t\t\tcontinue$0\n\t\t}\n\t}", "continue"),
        ("if true {\n\t} el$0", "else"),
        ("for _, x := ra$0", "range"),
        ("switch {\n\tde$0\n\t}", "default"),
        ("switch 1 {\n\tcase 1:\n\t\tfallthrough$0\n\t}", "fallthrough"),
        ("switch any(1).(ty$0", "type"),
        ("outer:\n\tfor {\n\t\tbreak ou$0\n\t}", "outer"),
        ("\nfu$0", "func"),
        ("\ntype T str$0", "string"),
        ("\ntype T struct$0", "struct"),
        ("\ntype T struct {\n\tcells [sl$0]\n}", "slots"),
        ("var box infoBox\n\tif waitName = box.Wi$0", "Width"),
        ("waitFor(wa$0)", "waitTime"),
        ("waitName = wa$0", "waitName"),
        ("run(waitH$0)", "waitHook"),
        ("_ = infoBox{Width: 1, h$0}", "Height"),
    ],
)
def test_the_first_item(probe, code, first):
    assert ranked(probe, code)[0].label == first


@pytest.mark.parametrize(
    ("code", "illegal"),
    [
        ("br$0", "break"),
        ("for {\n\t\tgo func() {\n\t\t\tco$0\n\t\t}()\n\t}", "continue"),
        ("x := re$0", "return"),
        ("for {\n\t} el$0", "else"),
        ("var x wa$0", "waitTime"),
        ("json.MarshalWr$0", "MarshalWrite"),
    ],
)
def test_what_cannot_stand_there_is_left_out(probe, code, illegal):
    assert illegal not in [each.label for each in ranked(probe, code)]


@pytest.mark.parametrize(
    "code",
    [
        "\nconst (\n\tDebug = iota\n\tInfo$0\n)",
        "\nconst (\n\tDebug = iota // One\n\tInfo$0\n\tWarn\n)",
        "\nvar a, info$0",
        "\ntype info$0",
        "\ntype T struct {\n\tinfo$0\n}",
        "\ntype T interface {\n\tInfo$0\n}",
        "\nfunc info$0",
        "\nfunc (b infoBox) Info$0",
        "\nfunc f(a int, info$0)",
        "\nfunc f[Info$0]",
        "var info$0",
        "info$0 := 1",
        "for _, info$0",
        "run(func(info$0))",
    ],
)
def test_nothing_is_offered_for_a_name_that_is_being_declared(probe, code):
    assert ranked(probe, code) == []


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("waitF$0", "open"),
        ("waitH$0", "empty"),
        ("defer waitH$0", "empty"),
        ("waitFor(waitL$0)", "empty"),
        ("run(waitH$0)", ""),
        ("waitF$0(1)", ""),
        ("hook := waitHook$0", ""),
    ],
)
def test_a_function_brings_parentheses_where_a_call_is_meant(probe, code, call):
    assert ranked(probe, code)[0].call == call


def test_packages_of_one_name_are_told_apart(probe):
    paths = [each.import_path for each in ranked(probe, "rand.Int$0") if each.label == "Int"]
    assert sorted(paths) == ["crypto/rand", "math/rand", "math/rand/v2"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('import "os"', 'import (\n\t"os"\n\t"strings"\n)'),
        ('import t "time" // Why.', 'import (\n\t"strings"\n\tt "time" // Why.\n)'),
        ('import ("os")', 'import (\n\t"os"\n\t"strings"\n)'),
        ('import "a.io/b"', 'import (\n\t"strings"\n\n\t"a.io/b"\n)'),
        ('import "C"', 'import "C"\nimport "strings"'),
        ('import (\n\t// Why.\n\t"time"\n)', 'import (\n\t"strings"\n\t// Why.\n\t"time"\n)'),
        ('import (\r\n\t"os"\r\n)', 'import (\r\n\t"os"\r\n\t"strings"\r\n)'),
    ],
)
def test_an_import_joins_the_block_in_order(probe, before, after):
    text = f"package main\n\n{before}\n\nvar _ = strings.Cu"
    edit = probe.completions(text + "$0").imports["strings"]
    edited = text[: edit.offset] + edit.text + text[edit.offset + edit.replaced :]
    assert edited == text.replace(before, after)
