import pytest
from hypothesis import given
from hypothesis import strategies as st

from godocent.golang.modules import gomod
from support.world import World

FULL = """\
// Deprecated: use example.com/new.
module "example.com/app"

go 1.22.3
toolchain go1.23.0
godebug (
	panicnil=1
)
tool example.com/a/cmd/gen

require example.com/a v1.2.3
require (
	// A remark.
	example.com/b/v2 v2.0.0-rc.1 // indirect
	gopkg.in/c.v3 v3.0.1 // indirect; for tests
	example.com/d v4.0.0+incompatible // not indirect
)
exclude example.com/a v1.2.4
replace (
	example.com/a v1.2.3 => example.com/fork v0.1.0
	example.com/b/v2 => "../my b"
)
// Both leak.
retract (
	[v1.0.0, v1.0.5]
	v1.1.0 // Wrong tag.
)
"""


def parse(text):
    return gomod.parse(text.encode())


def required(file):
    return {entry.path: entry.version for entry in file.requires}


def unsettled(file):
    return {problem.module for problem in file.problems if problem.unsettles}


def test_every_directive_is_read():
    file = parse(FULL)
    assert not file.problems
    assert (file.module, file.go, file.toolchain) == ("example.com/app", "1.22.3", "go1.23.0")
    assert file.deprecated == "use example.com/new."
    assert [entry.indirect for entry in file.requires] == [False, True, True, False]
    assert [(r.old.version, r.new.path, r.new.version) for r in file.replaces] == [
        ("v1.2.3", "example.com/fork", "v0.1.0"),
        ("", "../my b", ""),
    ]
    reasons = [file.retraction(v) for v in ("v1.0.3", "v1.1.0", "v1.0.6")]
    assert reasons == ["Both leak.", "Wrong tag.", None]


def test_spans_cover_paths_and_versions():
    file, lines = parse(FULL), FULL.split("\n")
    for entry in (*file.requires, *file.excludes):
        line, start, end = entry.path_span
        assert lines[line][start:end] == entry.path
        assert lines[line][slice(*entry.version_span[1:])] == entry.version
        assert file.entry_at(line, end + 2) is entry
    assert file.entry_at(3, 1) is None


def test_crlf_and_a_byte_order_mark_change_nothing():
    assert parse("\ufeff" + FULL.replace("\n", "\r\n")) == parse(FULL)


@pytest.mark.parametrize(
    "line",
    ["x.org/m", "x.org/m v1.", "x.org/m v1.2", "x.org/m latest", "x.org/m v2.0.0", '"x.org/m v1'],
)
def test_a_half_typed_requirement_costs_only_itself(line):
    file = parse(f"module m\nrequire (\n\ta.org/a v1.0.0\n\t{line}\n\tb.org/b v1.1.0\n)\n")
    assert required(file) == {"a.org/a": "v1.0.0", "b.org/b": "v1.1.0"}
    assert [problem.line for problem in file.problems] == [3]
    assert unsettled(file) == {"x.org/m"}


@pytest.mark.parametrize(
    "text",
    [
        "module m\nrequire (\n\ta.org/a v1.0.0 b.org/b v1.1.0\n)\n",
        "module m.org/m\rgo 1.22\rrequire (\r\ta.org/a v1.0.0\r\tb.org/b v1.1.0\r)\r",
    ],
)
def test_joined_lines_unsettle_each_module_on_them(text):
    assert unsettled(parse(text)) == {"a.org/a", "b.org/b"}


def test_a_half_typed_copy_of_a_sound_line_unsettles_nothing():
    assert not unsettled(parse("require a.org/a v1.0.0\nrequire a.org/a v\n"))


def test_an_unclosed_block_ends_at_the_next_directive():
    file = parse("require (\n\ta.org/a v1.0.0\n\ttool v1.0.0\nreplace a.org/a => ../a\n")
    assert list(required(file)) == ["a.org/a", "tool"]
    assert len(file.replaces) == 1
    assert "not closed" in file.problems[0].message


def test_a_conflict_unsettles_only_what_its_sides_dispute():
    file = parse(
        "require (\n<<<<<<< HEAD\na.org/a v1.0.0\nb.org/b v1.0.0\nc.org/c v1.0.0\n)\n"
        "replace d.org/d => ../d\n||||||| base\nb.org/b v0.1.0\n"
        "=======\na.org/a v1.1.0\nb.org/b v1.0.0\n)\n>>>>>>> topic\n"
    )
    assert unsettled(file) == {"a.org/a", "d.org/d"}
    assert required(file)["b.org/b"] == required(file)["c.org/c"] == "v1.0.0"


def test_a_replace_that_can_match_nothing_is_no_problem():
    assert not parse("replace a.org/a@v1.0.0 => ../").problems


def test_a_dependency_may_shorten_a_version():
    assert required(gomod.parse(b"require a.org/a v1.2", dependency=True)) == {"a.org/a": "v1.2.0"}


@pytest.mark.parametrize(
    "target", [".", "..", "./a", "..\\a", "/a", "C:\\a", "c:/a", "\\\\host\\a"]
)
def test_folders_of_any_system_are_told_from_modules(target):
    assert parse(f"replace a.org/a => {target}").replaces[0].new.path == target


@pytest.mark.parametrize(
    "directive",
    ["ignore ./gen", "ignore gen", 'ignore (\n"./a/gen/"\n/b\n)', "ignore a/gen", "ignore ./"],
)
def test_ignored_folders_are_those_that_go_leaves_out(tmp_path, directive):
    folders = ["", "gen", "gen/x", "general", "a", "a/gen", "a/gen/y", "b/a/gen", "c/b", "c/xgen"]
    text = f"module m\ngo 1.25\n{directive}\n"
    world = World(tmp_path, f"-- go.mod --\n{text}")
    for folder in folders:
        world.write(f"./{folder}/p.go", "package p\n")
    kept = {f"m/{folder}".rstrip("/") for folder in folders if not parse(text).ignores(folder)}
    assert len(kept) < len(folders)
    assert kept == set(world.go("list", "m/...").split())


WORDS = [*FULL.split(), "\n", "\n", "\n", '"', "`", "<<<<<<<", "=======", ">>>>>>>", "\0", "é"]


@given(st.binary() | st.lists(st.sampled_from(WORDS)).map(lambda words: " ".join(words).encode()))
def test_any_bytes_parse(data):
    file = gomod.parse(data)
    assert all(0 <= problem.line <= data.count(b"\n") for problem in file.problems)


@given(st.data())
def test_cutting_one_line_short_keeps_the_requirements_of_the_others(data):
    lines = FULL.split("\n")
    at = data.draw(st.sampled_from([n for n, line in enumerate(lines) if line != "require ("]))
    lines[at] = lines[at][: data.draw(st.integers(0, len(lines[at])))]
    kept = {e.path: e.version for e in parse(FULL).requires if e.path_span.line != at}
    assert kept.items() <= required(parse("\n".join(lines))).items()
