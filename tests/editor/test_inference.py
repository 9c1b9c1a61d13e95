"""Each row is a function body. The hover at $0 must start with the declaration beside it."""

import pytest

from support.probe import Probe
from support.world import World

PROJECT = """
    -- go.mod --
    module example.com/app

    go 1.26
    -- zoo.go --
    package main

    import "iter"

    type Cat struct{ Name string }
    type Dog struct{ Name int }

    func (Cat) Speak() string { return "" }
    func (*Dog) Speak() int   { return 0 }

    type Speaker interface{ Speak() string }
    type Loud interface {
    	Speaker
    	Shout()
    }
    type Pet = Cat
    type Kitten Cat
    type CatRef *Cat
    type Litter []Cat
    type Feeder func() Cat

    func (Pet) Purr() {}

    type Left struct{ Cat }
    type Right struct{ *Dog }
    type Both struct {
    	Left
    	Right
    }
    type Near struct {
    	Left
    	Dog
    }
    type Twice struct {
    	Left
    	Other
    }
    type Other struct{ Cat }

    type Ring struct{ *Ring }
    type Egg Hen
    type Hen Egg
    type Ping = Pong
    type Pong = Ping
    type Self interface{ Self }
    type Grow[T any] struct{ *Grow[[]T] }

    var tic, tac = tac, tic

    func pair() (Cat, *Dog) { return Cat{}, nil }

    var first, second = pair()
    var byName = map[string][]*Cat{"tom": {{Name: "tom"}}}
    var options = struct{ Verbose bool }{}

    type Size uint8

    const (
    	Small Size = iota + 1
    	Medium
    	_
    	Huge
    )
    const Kilo = 1 << 10

    type Box[T any] struct{ Item T }

    func (b *Box[E]) Get() E                      { return b.Item }
    func (b Box[E]) All() iter.Seq2[int, E]       { return nil }
    func (b Box[E]) Into[R any](f func(E) R) *Box[R] { return nil }

    type Boxes[T any] = []Box[T]
    type Getter[T any] interface{ Get() T }

    func Map[A, B any](in []A, f func(A) B) []B      { return nil }
    func Last[S ~[]E, E any](s S) E                  { return s[0] }
    func Keep[S ~[]E, E any](s S) S                  { return s }
    func Make[T any, P interface{ *T }]() P          { return nil }
    func Either[T any](a ...T) T                     { return a[0] }
    func Second[A, B any](A, B) (b B)                { return }
    func Open[T any](g Getter[T]) T                  { return g.Get() }
    func Values[K comparable, V any](m map[K]V) []V  { return nil }
"""

CAT, DOG = "func (Cat) Speak() string", "func (*Dog) Speak() int"
ROWS = {
    "short declaration": ("c := Cat{}; c.Sp$0eak()", CAT),
    "inner block shadows": ("c := Cat{}; { c := &Dog{}; c.Sp$0eak() }", DOG),
    "shadow ends with its block": ("c := Cat{}; { c := &Dog{}; _ = c }; c.Sp$0eak()", CAT),
    "shadow starts after its statement": ("c := Cat{}; { c := c.Sp$0eak(); _ = c }", CAT),
    "redeclaration keeps the type": ("var s Speaker; s, d := pair(); _ = $0s", "var s Speaker"),
    "second result": ("_, d := pair(); d.Sp$0eak()", DOG),
    "package variable from a call": ("second.Sp$0eak()", DOG),
    "initialised package variable": ('byName["tom"][0].Sp$0eak()', CAT),
    "anonymous struct": ("_ = options.Ver$0bose", "field Verbose bool"),
    "comma ok": ('_, o$0k := byName[""]', "var ok bool"),
    "assertion": ("var x any; d, _ := x.(*Dog); d.Sp$0eak()", DOG),
    "type switch": ("var x any; switch v := x.(type) { case Cat: case *Dog: v.Sp$0eak() }", DOG),
    "type switch with a list": (
        "var x Speaker; switch v := x.(type) { case Cat, nil: v.Sp$0eak() }",
        "func (Speaker) Speak() string",
    ),
    "closure": ("f := func() (d *Dog) { return }; f().Sp$0eak()", DOG),
    "closure parameter": ("c := Cat{}; func(c *Dog) { c.Sp$0eak() }(nil)", DOG),
    "conversion": ("Cat(Kitten{}).Sp$0eak()", CAT),
    "pointer conversion": ("(*Dog)(nil).Sp$0eak()", DOG),
    "slicing an array": ("var a [3]Cat; s$0 := a[1:]", "var s []Cat"),
    "indexing a string": ('b$0 := "go"[0]', "var b byte"),
    "call of an indexed function": ("var fs []Feeder; i := 0; fs[i]().Sp$0eak()", CAT),
    "indexed call that looks generic": (
        "var x struct{ fs []func(int) *Dog }; i := 0; x.fs[i](i).Sp$0eak()",
        DOG,
    ),
    "receive": ("var ch <-chan Cat; (<-ch).Sp$0eak()", CAT),
    "select": ("var ch chan *Dog; select { case d, _ := <-ch: d.Sp$0eak() }", DOG),
    "range over a named slice": ("for _, c := range (Litter{}) { c.Sp$0eak() }", CAT),
    "range over a map": ("for c := range map[Cat]*Dog{} { c.Sp$0eak() }", CAT),
    "range over a channel": ("for c := range make(chan Cat) { c.Sp$0eak() }", CAT),
    "range over a string": ('for _, r$0 := range "go" {}', "var r rune"),
    "range over a number": ("for s$0 := range Huge {}", "var s Size"),
    "range over a function": ("for _, c := range (Box[Cat]{}).All() { c.Sp$0eak() }", CAT),
    "if initialiser in else": ("if c, _ := pair(); false {} else { c.Sp$0eak() }", CAT),
    "shallowest member": ("Near{}.Sp$0eak()", DOG),
    "ambiguous member": ("Both{}.Sp$0eak()", ""),
    "one type by two routes": ("Twice{}.Sp$0eak()", ""),
    "embedded field": ("_ = Left{}.C$0at", "field Cat"),
    "embedded interface": ("var l Loud; l.Sp$0eak()", "func (Speaker) Speak() string"),
    "alias": ("Pet{}.Sp$0eak()", CAT),
    "method on an alias": ("Cat{}.Pu$0rr()", "func (Pet) Purr()"),
    "defined type keeps fields": ("_ = Kitten{}.Na$0me", "field Name string"),
    "defined type drops methods": ("Kitten{}.Sp$0eak()", ""),
    "named pointer keeps fields": ("var r CatRef; _ = r.Na$0me", "field Name string"),
    "named pointer drops methods": ("var r CatRef; r.Sp$0eak()", ""),
    "method value": ("f$0 := Cat{}.Speak", "var f func() string"),
    "method expression": ("f$0 := (*Dog).Speak", "var f func(*Dog) int"),
    "elided literal": ("_ = map[Cat][]*Dog{{}: {{Na$0me: 1}}}", "field Name int"),
    "elided key": ('_ = map[Cat]Dog{{Na$0me: ""}: {}}', "field Name string"),
    "map key is an expression": (
        "_ = map[Size]int{Sm$0all: 1}",
        "const Small Size = iota + 1 // 1",
    ),
    "key of an unknown type": ("Name := 1; _ = Missing{Na$0me: 1}", ""),
    "iota": ("_ = Hu$0ge", "const Huge Size = 4"),
    "constant expression": ("_ = Ki$0lo", "const Kilo = 1 << 10 // 1024"),
    "untyped operands": ("x$0 := 1 + 2.5", "var x float64"),
    "shifted constant": ("x$0 := 2.0 << 3", "var x int"),
    "a variable named iota": ("iota := Cat{}; iota.Sp$0eak()", CAT),
    "partly instantiated": ("f$0 := Last[Litter]", "var f func(s Litter) Cat"),
    "typed operand": ("x$0 := 2 * Medium", "var x Size"),
    "new with a value": ("p$0 := new(second.Name + 1)", "var p *int"),
    "partly unknown type": ("p$0 := &missing", ""),
    "new with a literal": ("p$0 := new(Cat{})", "var p *Cat"),
    "append": ("append(Litter{}, Cat{})[0].Sp$0eak()", CAT),
    "shadowed builtin": ("make := func(int) Cat { return Cat{} }; make(1 + 1).Sp$0eak()", CAT),
    "local type": ("type T struct{ *Dog }; T{}.Sp$0eak()", DOG),
    "receiver's type parameter": ("(&Box[*Dog]{}).Get().Sp$0eak()", DOG),
    "generic alias": ("var b Boxes[Cat]; b[0].Item.Sp$0eak()", CAT),
    "generic method": ("Box[int]{}.Into(func(int) Cat { return Cat{} }).Item.Sp$0eak()", CAT),
    "inferred from a function": ("Map([]int{}, func(int) *Dog { return nil })[0].Sp$0eak()", DOG),
    "inferred from a core type": ("Last(Litter{}).Sp$0eak()", CAT),
    "named type is kept": ("l$0 := Keep(Litter{})", "var l Litter"),
    "inferred from a constraint": ("Make[Dog]().Sp$0eak()", DOG),
    "inferred from constants": ("x$0 := Either(1, 2.5)", "var x float64"),
    "typed argument beats constants": ("x$0 := Either(1, Small)", "var x Size"),
    "unknown argument is not guessed": ("x$0 := Either(1, missing)", ""),
    "spread": ("Either(Litter{}...).Sp$0eak()", CAT),
    "multi-value argument": ("Second(pair()).Sp$0eak()", DOG),
    "inferred from methods": ("Open(&Box[Cat]{}).Sp$0eak()", CAT),
    "inferred from a map": ("Values(byName)[0][0].Sp$0eak()", CAT),
    "embedding cycle": ("_ = Ring{}.No$0thing", ""),
    "definition cycle": ("var e Egg; _ = e.No$0thing", ""),
    "alias cycle": ("var p Ping; _ = p.No$0thing", ""),
    "interface cycle": ("var s Self; s.No$0thing()", ""),
    "growing instantiation": ("_ = Grow[int]{}.No$0thing", ""),
    "initialisation cycle": ("_ = tic.No$0thing", ""),
    "deep nesting": ("_ = " + "(" * 10_000 + "first" + ")" * 10_000 + ".No$0thing", ""),
    "in a string": ('_ = "first.Sp$0eak"', ""),
    "in a comment": ("// first.Sp$0eak", ""),
}


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(World(tmp_path_factory.mktemp("zoo"), PROJECT))


@pytest.mark.parametrize(("body", "expected"), ROWS.values(), ids=ROWS)
def test_hover_finds_what_go_means(probe, body, expected):
    at = probe.typing(f"package main\n\nfunc main() {{\n\t{body}\n}}\n")
    assert probe.declaration(at) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("func f[T Speaker](t T) { t.Sp$0eak() }", "func (Speaker) Speak() string"),
        ("func f[S ~[]E, E Loud](s S) { s[0].Sh$0out() }", "func (Loud) Shout()"),
        ("type G[T Loud] []T\nfunc (g G[X]) f() { g[0].Sh$0out() }", "func (Loud) Shout()"),
        ("func f[S []byte | string](s S) { b$0 := s[0] }", "var b byte"),
        ("func (b *Box[_]) f() { _ = $0b }", "var b *Box[_]"),
        ("func f(cats ...Cat) { _ = ca$0ts }", "var cats []Cat"),
        ("func f(Cat Dog, c C$0at) {}", "type Cat struct {\n\tName string\n}"),
        ("func f() (c Cat) { c, d := pair(); c.Sp$0eak() }", CAT),
        ("type T struct {\n\tSi$0ze Size\n}", "field Size Size"),
        ("func (c Cat) Na$0p(hours int) {}", "func (c Cat) Nap(hours int)"),
    ],
)
def test_hover_in_declarations(probe, code, expected):
    assert probe.declaration(probe.typing(f"package main\n\n{code}\n")) == expected


def test_hover_inside_a_table_that_is_too_large_to_parse_whole(probe):
    rows = '\t{Name: "a cat with a rather long name, to fill the table quickly"},\n' * 25_000
    at = probe.typing(f'package main\n\nvar all = []Cat{{\n{rows}\t{{Na$0me: ""}},\n{rows}}}\n')
    assert probe.declaration(at) == "field Name string"


@pytest.mark.parametrize(
    "body",
    [
        "c := Cat{}\n\tif true {\n\t\tc.Sp$0eak()\n",
        "c := Cat{}\n\tc.Sp$0eak(\n}\n",
        "c := Cat{}\n\tc.\n\tif true {\n\t\tc.Sp$0eak()\n\t}\n}\n",
        "first.\n\tc := Cat{}\n\tc.Sp$0eak()\n}\n",
        "c := Cat{}\n\tx := \n\tfor {\n\t\tc.Sp$0eak()\n\t}\n}\n",
        "c := Cat{}\n\tif c.Sp$0eak() ==\n}\n\nfunc after() {}\n",
    ],
)
def test_hover_in_half_typed_code(probe, body):
    assert probe.declaration(probe.typing(f"package main\n\nfunc main() {{\n\t{body}")) == CAT
