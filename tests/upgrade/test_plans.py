"""A plan builds, holds back no more than it must, and judges a branch."""

import itertools
import json
import random
import subprocess

import pytest

from godocent.base.budget import Budget
from godocent.library import Library
from support.clients import call, mcp_client, run_cli
from support.releases import A, B, C, builds_after, pin, publish
from support.services import VulnDatabase


def plan_of(w):
    library = Library(w.settings)
    return library.upgrades.plan(library.project(w.path()), Budget())


@pytest.mark.parametrize("seed", range(12))
def test_no_versions_that_build_are_all_higher_than_the_plans(world, seed):
    """Each release of a module has the name F0 or F1, and may use one of a module before it."""
    draw, w, modules, count = random.Random(seed), world(), [A, B, C], 4
    offers, needs = {}, {}
    for (at, module), minor in itertools.product(enumerate(modules), range(count)):
        offers[module, minor] = draw.randrange(2) if minor else 0
        body, requires = f"const Always, F{offers[module, minor]} = 0, 0", []
        if at and draw.random() < 0.8:
            needs[module, minor] = other = draw.choice(modules[:at]), draw.randrange(minor + 1)
            body += f"\nconst _ = {other[0][-1]}.F{offers[other]}"
            requires = [f"{other[0]} v1.{other[1]}.0"]
        publish(w, module, f"v1.{minor}.0", body, *requires)
    picky = draw.choice(modules)
    uses = "".join(f"const _ = {m[-1]}.{'F0' if m == picky else 'Always'}\n" for m in modules)
    pin(w, uses, dict.fromkeys(modules, "v1.0.0"))

    def is_sound(minors):
        chosen = dict(zip(modules, minors, strict=True))
        needed = [needs[each] for each in chosen.items() if each in needs]
        return offers[picky, chosen[picky]] == 0 and all(
            chosen[module] >= minor and offers[module, chosen[module]] == offers[module, minor]
            for module, minor in needed
        )

    found = plan_of(w)
    targets = {step.path: int(step.target.split(".")[1]) for step in found.steps}
    planned = tuple(targets[module] for module in modules)
    sound = [each for each in itertools.product(range(count), repeat=3) if is_sound(each)]
    assert planned in sound and builds_after(w, found.outcome.get)
    assert [each for each in sound if all(map(int.__ge__, each, planned))] == [planned]


@pytest.fixture
def behind(world, loopback):
    database = VulnDatabase().add("GO-2025-0007", A, fixed="1.1.0")
    w = world(GODOCENT_VULNDB_URL=loopback(hook=database).url)
    publish(w, A, "v1.0.0", "func F() {}")
    publish(w, A, "v1.1.0", "func F() {}")
    publish(w, A, "v1.2.0", "func F() {}")
    publish(w, A, "v1.3.0", "func F() {}", go="1.99")
    publish(w, A, "v1.4.0", "func G() {}", extra="retract v1.2.0\n")
    publish(w, B, "v1.0.0", "func F() {}")
    publish(w, B, "v1.1.0", "func F() {}")
    pin(w, "var _, _ = a.F, b.F", {A: "v1.0.0", B: "v1.0.0"})
    return w


async def test_a_plan_skips_what_is_retracted_or_too_new_and_says_what_is_in_the_way(behind):
    before = (behind.root / "go.mod").read_text()
    async with mcp_client(behind) as client:
        found = await call(client, "plan_upgrades")
    assert (found["verdict"], found["get"]) == ("safe", [f"{A}@v1.1.0", f"{B}@v1.1.0"])
    held, free = found["modules"]
    assert (held["latest"], held["verdict"], held["fixes"]) == (
        "v1.4.0",
        "breaks",
        ["GO-2025-0007"],
    )
    assert held["obstacles"][0].startswith("main.go:4:") and free["verdict"] == "safe"
    assert run_cli(behind, "plan", "b").stdout.endswith(f"go get {B}@v1.1.0\n")
    assert (behind.root / "go.mod").read_text() == before


def test_a_version_that_cannot_be_had_makes_only_its_row_unknown(behind):
    behind.proxy_file(B, "v1.1.0.zip").unlink()
    found = plan_of(behind)
    assert found.outcome.get == (f"{A}@v1.1.0",)
    assert found.steps[1].verdict == "unknown" and f"{B}@v1.1.0" in found.steps[1].reason


def test_errors_that_the_project_has_already_are_not_blamed_on_an_upgrade(behind):
    behind.write("broken.go", f'package app\nimport "{B}"\nvar _ = b.Never\nvar _ int = ""\n')
    assert plan_of(behind).steps[1].verdict == "safe"


@pytest.mark.parametrize(
    ("version", "verdict", "status"),
    [("v1.1.0", "safe", 0), ("v1.4.0", "breaks", 1), ("v1.7.0", "unknown", 3)],
)
def test_a_branch_gets_a_verdict_and_a_status(behind, version, verdict, status):
    behind.commit()
    subprocess.run(["git", "checkout", "-qb", "bump"], cwd=behind.root, check=True)
    pin(behind, "var _, _ = a.F, b.F", {A: version, B: "v1.0.0"})
    behind.commit()
    done = run_cli(behind, "plan", "--base", "main", "--json")
    (row,) = json.loads(done.stdout)["modules"]
    assert (done.returncode, row["path"], row["verdict"]) == (status, A, verdict)
    comment = run_cli(behind, "plan", "--base", "main", "--format", "markdown").stdout
    assert f"| `{A}` | v1.0.0 → {version} | {verdict} |" in comment
    assert run_cli(behind, "plan", "--base", "nowhere").returncode == 2


def test_a_broken_dependency_is_named_with_the_smallest_upgrade_that_mends_it(world, preview_in):
    w = world()
    publish(w, A, "v1.0.0", "const Always, Old = 0, 0")
    publish(w, A, "v1.1.0", "const Always, New = 0, 0")
    for minor, (name, needed) in enumerate([("Old", 0), ("Old", 0), ("New", 1), ("New", 1)]):
        publish(w, B, f"v1.{minor}.0", f"const Always = a.{name}", f"{A} v1.{needed}.0")
    pin(w, "const _, _ = a.Always, b.Always", {A: "v1.0.0", B: "v1.0.0"})
    outcome = preview_in(w, A).outcome
    assert (outcome.verdict, list(outcome.broken_packages)) == ("breaks", [B])
    assert outcome.get == (f"{A}@v1.1.0", f"{B}@v1.2.0")
    assert builds_after(w, outcome.get) and not builds_after(w, outcome.get[:1])


def test_a_new_major_version_takes_along_the_modules_that_must_move(world, preview_in):
    w = world()
    for suffix, version in (("", "v1.0.0"), ("/v2", "v2.0.0")):
        files = {"go.mod": f"module {A}{suffix}\n", "x.go": "package a\ntype Msg struct{}\n"}
        w.publish(A + suffix, version, files | {"UPGRADE_GUIDE.md": "# Upgrading\n"})
        source = f'package b\nimport "{A}{suffix}"\nfunc Send(a.Msg) {{}}\n'
        go_mod = f"module {B}{suffix}\nrequire {A}{suffix} {version}\n"
        w.publish(B + suffix, version, {"go.mod": go_mod, "x.go": source})
    pin(w, "func _() { b.Send(a.Msg{}) }", {A: "v1.0.0", B: "v1.0.0"})
    for arguments in ((A, None, "v2.0.0"), (A, f"{A}/v2")):
        preview = preview_in(w, *arguments)
        assert preview.outcome.verdict == "safe" and preview.guide.endswith("UPGRADE_GUIDE.md")
        assert preview.outcome.get == (f"{A}/v2@v2.0.0", f"{B}/v2@v2.0.0")


def test_from_another_version_than_the_pinned_one_nothing_is_called_safe(behind):
    text = run_cli(behind, "diff", "a", "v1.1.0", "v1.2.0").stdout
    assert "unknown: This project has v1.0.0" in text and "No line" not in text


def test_the_plans_line_names_the_modules_that_come_in(world):
    """A release with no go.mod needs modules that nothing requires, and only in a subpackage."""
    w = world()
    publish(w, B, "v1.2.0", "const N = 0")
    w.publish(B, "v1.3.0", {"go.mod": "module example.com/moved\n", "x.go": "package b\n"})
    w.publish(A, "v1.0.0", {"sub/s.go": "package sub\nconst N = 0\n"})
    w.publish(A, "v1.1.0", {"sub/s.go": f'package sub\nimport "{B}"\nconst N = b.N\n'})
    pin(w, "", {A: "v1.0.0"})
    w.write("main.go", f'package app\nimport "{A}/sub"\nconst _ = sub.N\n')
    get = plan_of(w).outcome.get
    assert get == (f"{A}@v1.1.0", f"{B}@v1.2.0")
    assert builds_after(w, get) and not builds_after(w, get[:1])
