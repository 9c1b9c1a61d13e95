import subprocess

import pytest

from godocent import Budget, Library
from godocent.base.errors import InvalidInput
from godocent.project import scan
from godocent.project.revisions import revision

WORLD = """
-- go.mod --
module example.com/app
go 1.25
ignore (
	./drafts
	node_modules
)
-- a.go --
package app
import _ "example.com/app/drafts/used"
func Old() {}
-- a_windows.go --
package app
-- a_test.go --
package app_test
-- gen.go --
//go:build ignore

package main
-- web/w.go --
package web
-- web/drafts/d.go --
package drafts
-- web/node_modules/x/x.go --
package x
-- drafts/old/old.go --
package old
-- drafts/used/used.go --
package used
-- testdata/t.go --
package t
-- _old/o.go --
package o
-- .hidden/h.go --
package h
-- nested/go.mod --
module example.com/nested
-- nested/n.go --
package nested
"""


def session_of(made, folder=""):
    library = Library(made.settings)
    return library.loader.session(library.project(made.path(folder)), Budget())


def listed(folders):
    return sorted(folder.source.import_path for folder in folders)


def test_the_scan_lists_what_go_lists(world):
    made = world(WORLD)
    session = session_of(made)
    by_go = made.go("list", "./...").split()
    assert listed(scan.project_packages(session)) == by_go and len(by_go) == 3
    assert [p.import_path for p in scan.packages_in(session.find_module(by_go[0]))] == by_go
    with_imported = made.go("list", "-deps", "./...").split()
    assert listed(scan.built_packages(session)) == sorted(with_imported) != by_go
    assert len(listed(scan.packages_under(session, made.path("drafts")))) == 2


def test_buffers_add_and_remove_packages(world):
    made = world(WORLD)
    texts = {f"{name}/new.go": b"package p" for name in ("new/p", "nested/p", "drafts", "_old/p")}
    texts |= {"web/w.go": None}
    session = session_of(made).with_buffers({made.path(n): text for n, text in texts.items()})
    found = [
        path.removeprefix("example.com/app") for path in listed(scan.project_packages(session))
    ]
    assert found == ["", "/new/p", "/web/drafts"]


def test_each_file_opens_on_a_platform_that_builds_it(world):
    session = session_of(world(WORLD, GOOS="linux"))
    folder = next(scan.project_packages(session))
    opened = {
        file.name: (sibling.context.goos, file.package.name)
        for group in scan.file_groups(session, folder, unbuilt=True)
        for sibling, file in scan.open_group(session, folder, group)
    }
    assert opened == {
        "a.go": ("linux", "app"),
        "a_test.go": ("linux", "app_test"),
        "a_windows.go": ("windows", "app"),
        "gen.go": ("linux", "main"),
    }


def git(made, *arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=made.root.parent, check=True)


@pytest.fixture
def committed(world):
    """The project is a folder inside the repository."""
    made = world(WORLD)
    made.write("../.gitignore", "*.pb.go\n")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"]):
        git(made, *arguments)
    return made


def test_a_revision_is_the_project_as_it_was(committed):
    made = committed
    made.write("a.go", "package app\nfunc New() {}\n")
    made.write("sp ace/é.go", "package added\n")
    made.write("a.pb.go", "package app\nfunc Generated() {}\n")
    made.write("go.mod", "module example.com/app\ngo 1.26\n")
    git(made, "mv", "app/web", "app/site")
    now = session_of(made).with_buffers({made.path("a_test.go"): b"package unsaved"})
    before = revision(now, "HEAD")
    then = now.with_buffers(before.files)
    package = then.package("example.com/app")
    assert package.lookup("Old") and package.lookup("Generated") and not package.lookup("New")
    assert then.project.go_version == "1.25"
    assert then.buffer(made.path("a_test.go")) == b"package app_test\n"
    assert [path[15:] for path in listed(scan.project_packages(then))] == [
        "",
        "/web",
        "/web/drafts",
    ]
    assert before.renamed[made.path("site/w.go")] == made.path("web/w.go")
    assert made.path("a_windows.go") not in before.files


@pytest.mark.parametrize("ref", ["nowhere", "", "--all", "HEAD~5", "HEAD:app", "a\0b", "^HEAD"])
def test_a_bad_ref_is_named(committed, ref):
    with pytest.raises(InvalidInput, match="names no commit"):
        revision(session_of(committed), ref)


def test_a_project_in_no_repository_has_no_revision(world):
    made = world(WORLD, GIT_CEILING_DIRECTORIES="$ROOT/..")
    with pytest.raises(InvalidInput, match="is in no git repository"):
        revision(session_of(made), "HEAD")
