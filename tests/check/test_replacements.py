"""What to write instead, with each kind of evidence."""

import pytest

from support.clients import run_cli

PRESS = """
-- go.mod --
module example.com/app

go 1.24

require example.com/press/v2 v2.2.0
-- example.com/press/v2@v2.0.0/press.go --
package press

var Fonts = []string{}

func Start() {}

func Quick() {}

func WithColour() {}

type Job struct{ Width, Margin int }
-- example.com/press/v2@v2.1.0/press.go --
package press

var Fonts = []string{}

// Deprecated: Use [Run].
func Start() {}

func Run() {}

func Fast() {}

//go:fix inline
func Quick() { Fast() }

func WithColour() {}

type Job struct{ Width, Margin int }
-- example.com/press/v2@v2.2.0/press.go --
package press

func Run() {}

func Fast() {}

type Paper struct{ Margin int }

type Job struct {
	Paper2 Paper
	Inked  bool
}

func (Job) Width() int { return 0 }

func (*Job) SetWidth(int) {}
-- example.com/press/v2@v2.2.0/types/types.go --
package types

var Fonts = []string{}
-- example.com/press/v2@v2.2.0/UPGRADING.md --
# Upgrading

| Before | After |
|---|---|
| `press.WithColour()` | `Job.Inked` |
-- example.com/press/v2@v2.3.0/press.go --
package press
-- example.com/press/v2@v2.4.0/press.go --
package press

func Bind() {}
-- example.com/press/v2@v2.5.0/press.go --
package press

func Bind() {}
"""
V2 = "example.com/press/v2"


@pytest.mark.parametrize(
    ("code", "symbol", "evidence"),
    [
        ("_ = press.Fonts", f"{V2}/types.Fonts", "moved"),
        ("press.Start()", f"{V2}.Run", "notice"),
        ("press.Quick()", f"{V2}.Fast", "inline"),
        ("_ = press.Job{}.Margin", f"{V2}.Job.Paper2.Margin", "nested"),
        ("var j press.Job; j.Width = 1", f"{V2}.Job.SetWidth", "method"),
        ("press.WithColour()", f"{V2}.Job.Inked", "guide"),
        ("press.Runn()", f"{V2}.Run", "spelling"),
    ],
)
def test_the_first_replacement_names_its_evidence(world, reviewed, code, symbol, evidence):
    (found,) = reviewed(world(PRESS)).code(f'import "{V2}"\n{code}').findings
    assert (found.replacements[0].symbol, found.replacements[0].evidence) == (symbol, evidence)


def test_a_newer_name_comes_with_the_first_version_that_has_it(world, reviewed):
    (found,) = reviewed(world(PRESS)).code(f'import "{V2}"\npress.Bind()').findings
    assert found.exists_in == "v2.4.0"


def test_an_old_import_path_is_sent_to_its_pinned_successor(world, reviewed):
    check = reviewed(world(PRESS)).code('package main\nimport _ "example.com/press"')
    assert [each.replacements[0].symbol for each in check.findings] == [V2]
    assert not check.unrequired


def test_not_found_gives_the_same_advice(world):
    assert f"Use {V2}/types.Fonts" in run_cli(world(PRESS), "doc", "press.Fonts").stderr
