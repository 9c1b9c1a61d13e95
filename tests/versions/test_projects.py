"""Which project a file belongs to, and what edits and breakage do to it."""

import pytest

from godocent.base import errors
from godocent.project.workspace import Workspace
from support.locating import Asker, app, file_of, go_mod, release, text_of

A, B = "example.com/a", "example.com/b"
PUBLISHED = "".join(release(m, v) for m in (A, B) for v in ("v1.0.0", "v1.1.0", "v1.2.0"))
VENDOR = f"""\
-- vendor/modules.txt --
# {A} v1.0.0
## explicit; go 1.24
{A}
-- vendor/{A}/p.go --
package vendored
"""
WORK = f"""\
-- ../go.work --
go 1.24
use (
	./app
	./b
)
-- ../b/go.mod --
{go_mod(B, f"require {A} v1.1.0")}
-- ../b/p.go --
package sibling
"""


def requiring(version):
    return go_mod("example.com/app", f"require {A} {version}")


def test_an_edit_takes_effect_at_once_saved_or_not(world):
    w = world(app(f"require {A} v1.0.0") + PUBLISHED)
    asker = Asker(w)
    first = asker.project
    assert asker.imported(A).module.origin.version == "v1.0.0"
    w.write("go.mod", (w.root / "go.mod").read_text())
    assert asker.workspace.project(w.path("deep/new.go")) is first
    w.write("go.mod", requiring("v1.1.0"))
    assert asker.imported(A).module.origin.version == "v1.1.0"
    assert asker.project.key != first.key
    asker.workspace.open(w.path("go.mod"), requiring("v1.2.0").encode())
    assert asker.origin(A).version == "v1.2.0"
    asker.workspace.close(w.path("go.mod"))
    assert asker.origin(A).version == "v1.1.0"


def test_own_packages_appear_as_they_are_written(world):
    w = world(app() + "-- tools/go.mod --\nmodule example.com/app/tools\n-- tools/t.go --\n")
    asker = Asker(w)
    with pytest.raises(errors.NotFound):
        asker.imported("example.com/app/new")
    asker.workspace.open(w.path("new/n.go"), b"package n")
    assert asker.imported("example.com/app/new").module.origin.main
    with pytest.raises(errors.NotFound):
        asker.imported("example.com/app/tools")
    assert not asker.origin("example.com/app/tools").pinned


def test_a_module_may_have_no_dot_in_its_name(world):
    text = "-- go.mod --\nmodule app\nrequire lib v0.0.0\nreplace lib => ./lib\n-- x/x.go --\n"
    asker = Asker(world(text + "-- lib/go.mod --\nmodule lib\n-- lib/l.go --\n"))
    assert [asker.origin(p).module for p in ("app/x", "lib", "fmt")] == ["app", "lib", "std"]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (f"<<<<<<< HEAD\nrequire {A} v1.0.0\n=======\nrequire {A} v1.1.0\n>>>>>>> x", "conflict"),
        (f"require {A} v1.", "v1.2.3"),
        (f"requir {A} v1.0.0", "no directive"),
    ],
)
def test_a_broken_line_costs_only_its_module(world, broken, cause):
    asker = Asker(world(app(broken, f"require {B} v1.0.0") + PUBLISHED))
    assert asker.origin(B).version == "v1.0.0" and asker.package("fmt")
    assert cause in asker.project.problems[-1]
    for ask in (asker.package, asker.imported):
        with pytest.raises(errors.ParseError, match=cause):
            ask(A)
    assert asker.origin(A, "v1.2.0").version == "v1.2.0"


def test_an_empty_go_sum_and_a_missing_dependency_leave_the_rest(world):
    w = world(app(f"require {A} v1.0.0", f"require {B} v1.0.0") + PUBLISHED, GOPROXY="off")
    w.download(A)
    w.write("go.sum", "")
    asker = Asker(w)
    assert asker.origin(A, wait=0).notes == ()
    with pytest.raises(errors.Unavailable, match=f"{B}@v1.0.0"):
        asker.imported(B, wait=0)


def test_a_workspace_prefers_siblings_and_the_highest_requirement(world):
    w = world(app(f"require {A} v1.0.0", f"require {B} v1.0.0") + WORK + PUBLISHED)
    asker = Asker(w)
    assert "sibling" in text_of(asker.package(B)) and asker.origin(A).version == "v1.1.0"
    assert asker.workspace.project(w.path("../b/p.go")) is asker.project
    w.env["GOWORK"] = "off"
    assert Asker(w).origin(B).version == Asker(w).origin(A).version == "v1.0.0"


def test_go_work_settles_replacements_that_conflict(world):
    w = world(app(f"replace {A} => {A} v1.0.0") + WORK + PUBLISHED)
    w.write("../b/go.mod", go_mod(B, f"require {A} v1.1.0", f"replace {A} => {A} v1.1.0"))
    asker = Asker(w)
    with pytest.raises(errors.ParseError, match="does not choose"):
        asker.package(A)
    w.write("../go.work", f"go 1.24\nuse ./app\nuse ./b\nreplace {A} => {A} v1.2.0\n")
    assert asker.origin(A).version == "v1.2.0"


def test_a_module_that_go_work_leaves_out_stands_alone(world):
    w = world(app(f"require {A} v1.0.0") + WORK.replace("./app", "") + PUBLISHED)
    assert Asker(w).origin(A).version == "v1.0.0"
    assert "does not use" in Asker(w).project.problems[0]


@pytest.mark.parametrize(
    ("go", "flags", "source"),
    [
        ("1.24", "", "vendor"),
        ("1.24", "-mod=mod", "download"),
        ("1.13", "", "download"),
        ("1.13", "-mod=vendor", "vendor"),
    ],
)
def test_vendor_is_used_when_go_would(world, go, flags, source):
    w = world(app(f"require {A} v1.0.0", go=go) + VENDOR + PUBLISHED, GOFLAGS=flags)
    origin = Asker(w).origin(A)
    assert (origin.source, origin.version, origin.pinned) == (source, "v1.0.0", True)


def test_vendor_that_lags_behind_go_mod_is_not_shown(world):
    asker = Asker(world(app(f"require {A} v1.1.0") + VENDOR + PUBLISHED))
    assert f"{A}@v1.1.0" in text_of(asker.package(A))
    assert "go mod vendor" in asker.project.problems[0]


def test_modfile_and_tags_come_from_goflags(world):
    w = world(app(f"require {A} v1.0.0") + PUBLISHED, GOFLAGS="-modfile=alt.mod -tags=one,two")
    w.write("alt.mod", requiring("v1.1.0"))
    assert Asker(w).origin(A).version == "v1.1.0"
    assert {"one", "two"} <= Asker(w).project.context.tags


@pytest.mark.parametrize("source", ["download", "modcache", "vendor", "directory", "goroot"])
def test_inside_a_dependency_the_main_build_list_applies(world, source):
    local = f"-- ../a/go.mod --\n{go_mod(A, f'require {B} v1.0.0')}-- ../a/p.go --\n"
    lines = [f"require {A} v1.0.0", f"require {B} v1.1.0"]
    lines += [f"replace {A} => ../a"] * (source == "directory")
    w = world(app(*lines) + local + PUBLISHED + VENDOR * (source == "vendor"))
    if source == "modcache":
        w.download()
    asker = Asker(w)
    found = asker.package("net/http" if source == "goroot" else A)
    path = found.module.tree.extract(file_of(found))
    assert found.module.origin.source == source
    assert Asker(w).of_file(path) == asker.of_file(path) == found
    assert asker.workspace.project(path) is asker.project


def test_one_workspace_serves_several_projects(world):
    w = world(
        app(f"require {A} v1.0.0") + PUBLISHED + f"-- ../two/go.mod --\n{requiring('v1.1.0')}"
    )
    asker = Asker(w)
    path = asker.package(A).module.tree.extract("p.go")
    assert asker.workspace.project(w.path("../two/x.go")).requirements[A].version == "v1.1.0"
    assert asker.workspace.project(path).root == str(w.root)


def test_a_module_cache_folder_can_be_the_project(world):
    w = world(app(f"require {A} v1.0.0") + PUBLISHED)
    w.download()
    folder = w.modcache / f"{A}@v1.0.0"
    assert Asker(w, folder=folder).of_file(folder / "p.go").module.origin.main


def test_a_file_with_no_go_mod_has_the_standard_library(world):
    w = world("-- lone.go --\npackage main\n")
    asker = Asker(w)
    lone = asker.of_file(w.root / "lone.go")
    assert (lone.module.origin.module, text_of(lone)) == ("", "package main\n")
    assert asker.imported("fmt", lone).module.origin.source == "goroot"


def test_spaces_accents_links_crlf_and_a_byte_order_mark(world):
    w = world(PUBLISHED, GODOCENT_CACHE_DIR="$ROOT/../lien", GOFLAGS=None)
    for name, text in {"go.mod": requiring("v1.0.0"), "go.sum": "".join(w.sums)}.items():
        w.write(f"mon café/{name}", "\ufeff" + text.replace("\n", "\r\n"))
    (w.root / "link").symlink_to(w.root / "mon café")
    (w.base / "mon cache é").mkdir()
    (w.root.parent / "lien").symlink_to(w.base / "mon cache é")
    asker = Asker(w, folder="link")
    found = asker.package(A)
    assert found.module.origin.verified and not asker.project.problems
    found.module.tree.extract("p.go")
    real = w.base / "mon cache é" / "src" / f"{A}@v1.0.0" / "p.go"
    opened = asker.of_file(real).module
    assert (opened.origin, opened.tree.path("p.go")) == (found.module.origin, str(real))


def test_buffers_are_listed_by_folder(world):
    w = world()
    workspace = Workspace(w.settings)
    for name in ("a.go", "sub/b.go", "../app2/c.go"):
        workspace.open(w.path(name), b"x")
    assert workspace.buffers_in(w.path()) == {"a.go": b"x"}


@pytest.mark.parametrize("command", ["mod", "work"])
def test_what_the_go_command_vendors_is_read_without_a_problem(world, command):
    w = world(
        app(f"require {A} v1.0.0", f"require {B} v1.0.0", f"replace {B} => ../b")
        + f'-- main.go --\npackage main\nimport (\n_ "{A}"\n_ "{B}"\n)\n'
        + f"-- ../b/go.mod --\n{go_mod(B)}-- ../b/p.go --\npackage local\n"
        + "-- ../go.work --\ngo 1.24\nuse ./app\n" * (command == "work")
        + PUBLISHED,
        GOPROXY="off",
    )
    w.go(command, "vendor")
    asker = Asker(w)
    assert [asker.origin(module, wait=0).source for module in (A, B)] == ["vendor", "vendor"]
    assert not asker.project.problems
