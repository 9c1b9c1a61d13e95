from support.probe import Probe
from support.world import split_txtar

FILLER = "".join(f"    \tprintln({number})\n" for number in range(30))
PROJECT = f"""
    -- go.mod --
    module example.com/app

    go 1.24

    require example.com/tea v1.0.0
    -- example.com/tea@v1.0.0/tea.go --
    package tea

    type Pot struct{{}}
    type Cup struct{{}}

    func NewPot() *Pot {{ return nil }}
    func (*Pot) Fill() {{}}
    func (*Cup) Fill() {{}}
    func (*Pot) Pour() *Cup {{ return nil }}
    -- example.com/tea@v1.0.0/README.MD --
    # Tea

    ```sh
    tea.NewPot()
    ```

    ```go
    pot := tea.NewPot()
    pot.Fill()
    ```

    ```go
    unknown.Pour()
    ```
    -- example.com/tea@v1.0.0/_examples/party/main.go --
    package main

    import hot "example.com/tea"

    func main() {{
{FILLER}    	cup := hot.NewPot().Pour()
    	cup.Fill()
    }}
    -- example.com/tea@v1.1.0/tea.go --
    package tea

    func NewPot(size int) {{}}
    -- example.com/tea@v1.1.0/examples/main.go --
    package main

    import "example.com/tea"

    func main() {{ tea.NewPot(2) }}
"""


def origins(doc):
    return [each["origin"] for each in doc.get("usages", ())]


def test_usages_come_from_the_readme_and_example_programs(world):
    doc = Probe(world(PROJECT)).doc("tea.NewPot")
    assert doc["examples"] == []
    assert origins(doc) == ["README.MD:8", "_examples/party/main.go:31"]
    assert doc["usages"][0]["code"] == "pot := tea.NewPot()\npot.Fill()"
    assert doc["usages"][1]["code"].endswith("\ncup := hot.NewPot().Pour()\ncup.Fill()")


def test_a_namesake_or_an_unknown_receiver_is_no_usage(world):
    probe = Probe(world(PROJECT))
    assert origins(probe.doc("tea.Pot.Fill")) == ["README.MD:8"]
    assert origins(probe.doc("tea.Cup.Fill")) == ["_examples/party/main.go:32"]
    assert origins(probe.doc("tea.Pot.Pour")) == ["_examples/party/main.go:31"]


def test_usages_are_those_of_the_version_asked_for(world):
    probe = Probe(world(PROJECT))
    assert origins(probe.doc("example.com/tea.NewPot@v1.1.0")) == ["examples/main.go:1"]
    (of_package,) = probe.model("example.com/tea@v1.1.0").usages
    assert "tea.NewPot(2)" in of_package.code


def test_line_endings_change_nothing(world):
    made = world(PROJECT)
    clean = Probe(made).doc("tea.NewPot")["usages"]
    files = {
        name.partition("v1.0.0/")[2]: "\ufeff" + text.replace("\n", "\r\n")
        for name, text in split_txtar(PROJECT).items()
        if "@v1.0.0" in name
    }
    made.publish("example.com/tea", "v1.0.1", files)
    assert Probe(made).doc("example.com/tea.NewPot@v1.0.1")["usages"] == clean
