"""Relations that a comparison by spelling gets wrong."""

import pytest

from godocent.base.budget import Budget
from godocent.golang.types.answers import NO, UNKNOWN, YES
from godocent.golang.types.binding import core
from godocent.golang.types.bound import Slice, TypeParam
from godocent.golang.types.identity import identical
from godocent.golang.types.relations import assignable, comparable, convertible, satisfies
from godocent.golang.types.uses import declarations
from godocent.library import Library

SOURCE = """
-- go.mod --
module example.com/app

go 1.24
-- other/other.go --
package other

type Hidden = struct{ x int }
type Shown = struct{ X int }
-- main.go --
package main

import (
	"example.com/app/other"
	"example.com/gone"
)

type Basics interface{ ~int | ~string }
type Lists interface{ []int | []string }
type Ints interface{ []int }
type Count int

func one() { type T int; var localInt T }
func two() { type T string; var localString T }

var (
	hidden      struct{ x int }
	shown       struct{ X int }
	otherHidden other.Hidden
	otherShown  other.Shown
	number      int
	count       Count
	absent      gone.T
	anything    any
	basics      Basics
	lists       Lists
	ints        Ints
)
"""


@pytest.fixture
def of(world):
    made = world(SOURCE)
    _, file = Library(made.settings).loader.open(made.path("main.go"), Budget())
    return {
        each.checker.fragment.text(node.child_by_field_name("name")): each.checker.type_of(
            node.child_by_field_name("type")
        )
        for each in declarations(file, print)
        for node in each.nodes
        if node.type == "var_spec"
    }


@pytest.mark.parametrize(
    ("relation", "one", "other", "answer"),
    [
        (identical, "localInt", "localString", NO),
        (identical, "hidden", "otherHidden", NO),
        (identical, "shown", "otherShown", YES),
        (identical, "basics", "anything", NO),
        (satisfies, "shown", "basics", NO),
        (satisfies, "count", "basics", YES),
        (identical, "number", "absent", UNKNOWN),
        (assignable, "number", "absent", UNKNOWN),
        (assignable, "number", "count", NO),
        (convertible, "number", "count", YES),
    ],
)
def test_a_relation_answers_yes_no_or_unknown(of, relation, one, other, answer):
    assert relation(of[one], of[other]) is answer


def test_only_terms_of_one_shape_have_a_core_type(of):
    assert core(TypeParam("T", 0, of["lists"])) is None
    assert isinstance(core(TypeParam("T", 0, of["ints"])), Slice)


def test_an_unknown_type_may_or_may_not_be_comparable(of):
    assert [comparable(of[name]) for name in ("shown", "absent")] == [YES, UNKNOWN]
