"""A change in module a breaks c, which knows it only through b. Go says whether it does."""

import pytest

from godocent.features.upgrade.verdict import trial
from support.releases import A, B, C, builds_after, pin, publish

LOSES_A_METHOD = "type N struct{}\nfunc (N) Old() {}", "type N struct{}\nfunc (N) New() {}"
GIVES = "type T struct{}\nfunc (T) Give() a.N { return a.N{} }"
TAKES = "type T struct{}\nfunc (T) Take(%s) {}"
TAKER = "var _ interface{ Take(%s) } = b.T{}"
CASES = {
    "a method's result": (*LOSES_A_METHOD, GIVES, "func _(t b.T) { t.Give().Old() }"),
    "a promoted method's result": (
        *LOSES_A_METHOD,
        f"{GIVES}\ntype U struct{{ T }}",
        "func _(u b.U) { u.Give().Old() }",
    ),
    "a variable that a method fills": (
        *LOSES_A_METHOD,
        f"{GIVES}\nvar V = T{{}}.Give()",
        "func _() { b.V.Old() }",
    ),
    "a variable that a field fills": (
        "type S struct{ F int }",
        "type S struct{ F string }",
        "var V = a.S{}.F",
        "func _() int { return b.V }",
    ),
    "a type that is inferred from a method": (
        *LOSES_A_METHOD,
        f"{GIVES}\nfunc From[R any](x interface{{ Give() R }}) R {{ return x.Give() }}",
        "func _(t b.T) { b.From(t).Old() }",
    ),
    "an alias in a signature": ("type N = int", "type N = string", TAKES % "a.N", TAKER % "int"),
    "an alias that becomes a type": ("type N = int", "type N int", TAKES % "a.N", TAKER % "int"),
    "a length in a signature": ("const N = 1", "const N = 2", TAKES % "[a.N]int", TAKER % "[1]int"),
    "a length that a type gives": (
        "type N [1]int",
        "type N [2]int",
        "var V a.N\n" + TAKES % "[len(V)]int",
        TAKER % "[1]int",
    ),
}


def chain(w, old, new, between, user):
    publish(w, A, "v1.0.0", f"const Here = 0\n{old}")
    publish(w, A, "v1.1.0", f"const Here = 0\n{new}")
    publish(w, B, "v1.0.0", f"const Here = 0\n{between}", f"{A} v1.0.0")
    publish(w, C, "v1.0.0", f"const Here = 0\n{user}", f"{B} v1.0.0")
    pin(w, "const _ = a.Here + b.Here + c.Here", dict.fromkeys((A, B, C), "v1.0.0"))
    assert builds_after(w, [])


@pytest.mark.parametrize("name", CASES)
def test_a_break_is_found_two_modules_away(world, preview_in, name):
    chain(w := world(), *CASES[name])
    assert not builds_after(w, [f"{A}@v1.1.0"])
    assert list(preview_in(w, A).outcome.broken_packages) == [C]


def test_a_type_is_not_checked_for_a_method_that_is_not_used(world, preview_in, monkeypatch):
    chain(w := world(), *LOSES_A_METHOD, GIVES, "func _(t b.T) b.T { return t }")
    checked, check = [], trial.new_errors

    def noting(old, before, new, node, rows):
        checked.append(node.path)
        return check(old, before, new, node, rows)

    monkeypatch.setattr(trial, "new_errors", noting)
    assert preview_in(w, A).outcome.verdict == "safe"
    assert B in checked and C not in checked
