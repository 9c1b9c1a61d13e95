import threading

import pytest
from msgspec.structs import replace

from godocent import Budget, Library
from godocent.base.errors import NotFetched

WORLD = """
-- go.mod --
module example.com/app
go 1.22
require example.com/kv v1.0.0
require example.com/log v1.0.0
-- a.go --
package app
func Saved() {}
-- a_windows.go --
package app
func OnWindows() {}
-- example.com/kv@v1.0.0/kv.go --
package kv
func Old() {}
-- example.com/kv@v1.1.0/go.mod --
module example.com/kv
go 1.22
require example.com/log v1.2.0
-- example.com/kv@v1.1.0/kv.go --
package kv
func New() {}
-- example.com/log@v1.0.0/log.go --
package log
-- example.com/log@v1.2.0/log.go --
package log
"""


@pytest.fixture
def made(world):
    made = world(WORLD, GOOS="linux")
    made.library = Library(made.settings)
    made.session = made.library.loader.session(made.library.project(made.path()), Budget())
    return made


def has(session, name, package="example.com/app"):
    return session.package(package).lookup(name) is not None


def test_other_versions_raise_what_they_require_and_leave_the_first_session_alone(made):
    old = made.session
    new = old.with_versions({"example.com/kv": "v1.1.0"})
    assert has(new, "New", "example.com/kv") and has(old, "Old", "example.com/kv")
    assert [s.pinned("example.com/log") for s in (old, new)] == ["v1.0.0", "v1.2.0"]
    assert [m.version for m in new.build_list().modules] == [None, "v1.1.0", "v1.2.0"]
    assert old.project.key != new.project.key


def test_a_file_for_another_platform_gets_a_session_of_its_own(made):
    windows, file = made.session.for_file(made.path("a_windows.go"))
    assert windows.context.goos == "windows" and file.package.lookup("Saved")
    assert made.session.context.goos == "linux" and not has(made.session, "OnWindows")
    assert has(made.session.for_platform(replace(windows.context, goarch="arm64")), "OnWindows")


def test_a_session_keeps_the_buffers_that_it_began_with(made):
    made.library.open_buffer(made.path("a.go"), b"package app\nfunc Typed() {}\n")
    assert has(made.session, "Saved") and has(made.session.fresh(), "Saved")
    assert has(made.library.loader.session(made.session.project, Budget()), "Typed")


def test_other_buffers_can_add_and_remove_files_and_change_go_mod(made):
    other = made.session.with_buffers(
        {
            made.path("a.go"): None,
            made.path("b.go"): b"package app\nfunc Added() {}\n",
            made.path("gone/g.go"): b"package gone\nfunc Was() {}\n",
            made.path("go.mod"): b"module example.com/app\nrequire example.com/kv v1.1.0\n",
        }
    )
    app = other.package("example.com/app")
    assert app.lookup("Added") and not app.lookup("Saved")
    assert other.imported(app, "example.com/app/gone").lookup("Was")
    assert other.pinned("example.com/kv") == "v1.1.0" and has(made.session, "Saved")


def test_disk_only_fetches_nothing_and_is_not_remembered_as_a_failure(made):
    with pytest.raises(NotFetched):
        made.session.find_import(None, "example.com/kv", Budget().disk_only())
    assert not (made.cache / "mod").exists()
    assert made.session.find_import(None, "example.com/kv").module.origin.version == "v1.0.0"


def test_threads_that_ask_first_get_one_service(made):
    start, editors = threading.Barrier(8), []

    def ask():
        start.wait()
        editors.append(made.library.editor)

    threads = [threading.Thread(target=ask) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(editors) == 8 and len(set(editors)) == 1
