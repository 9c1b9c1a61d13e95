import pytest

from godocent.base import errors
from godocent.base.settings import host_platform
from support.gotool import go_env
from support.locating import Asker, app, text_of

HPACK = "golang.org/x/net/http2/hpack"


def with_releases(w, *names):
    for name in names:
        files = {f"src/{p}/p.go": f"package p // {name}" for p in ("fmt", "io", f"vendor/{HPACK}")}
        version = "v0.0.1-{}.{}-{}".format(name, *host_platform())
        w.publish("golang.org/toolchain", version, files | {"src/_go.mod": "module std"})
    return w


def test_an_older_go_line_gets_the_installed_library(world):
    origin = Asker(world(app(go="1.21"), GOTOOLCHAIN="auto")).origin("fmt", wait=0)
    assert (origin.version, origin.pinned) == (go_env("GOVERSION").split()[0], True)


@pytest.mark.parametrize(("lines", "go"), [([], "1.99"), (["toolchain go1.99.0"], "1.21")])
def test_a_newer_release_comes_from_the_proxy(world, lines, go):
    asker = Asker(with_releases(world(app(*lines, go=go), GOTOOLCHAIN="auto"), "go1.99.0"))
    found = asker.imported("fmt")
    assert "go1.99.0" in text_of(found) and found.module.origin.pinned
    assert asker.project.context.go_minor == 99
    assert asker.of_file(found.module.tree.extract("fmt/p.go")) == found


@pytest.mark.parametrize("setting", ["auto", "local"])
def test_a_release_that_cannot_be_had_gives_way_with_a_note(world, setting):
    origin = Asker(world(app(go="1.99"), GOTOOLCHAIN=setting)).origin("fmt")
    assert origin.source == "goroot" and "1.99" in origin.notes[0]


def test_a_named_release_never_gives_way_and_keeps_its_imports(world):
    asker = Asker(with_releases(world(app()), "go1.21.0", "go1.21.3"))
    old = asker.package("fmt", "go1.21.0")
    assert not old.module.origin.pinned
    assert all("go1.21.0" in text_of(asker.imported(path, old)) for path in ("io", HPACK))
    assert [asker.origin("fmt", v).version for v in ("v1.21.3", "go1.21")] == ["go1.21.3"] * 2
    assert [v.version for v in asker.versions("fmt").versions][1:] == ["go1.21.3", "go1.21.0"]
    with pytest.raises(errors.NotFound):
        asker.package("fmt", "go1.21.1")


def test_without_go_the_library_comes_from_the_proxy_or_is_named_as_missing(world):
    w = with_releases(world(app(go="1.22"), PATH="", GOROOT=None), "go1.22.0")
    assert Asker(w).origin("fmt").version == "go1.22.0"
    with pytest.raises(errors.Unavailable, match="Install Go"):
        Asker(world(PATH="", GOROOT=None, GOPROXY=None)).package("fmt")


def test_std_and_cmd_have_their_own_vendor_folders(world):
    asker = Asker(world(app()))
    assert asker.imported(HPACK, asker.package("net/http")).folder == f"vendor/{HPACK}"
    semver = asker.imported("golang.org/x/mod/semver", asker.package("cmd/go"))
    assert semver.folder == "cmd/vendor/golang.org/x/mod/semver"
    with pytest.raises(errors.NotFound):
        asker.imported(HPACK)


def test_cmd_can_be_the_project(world):
    folder = f"{go_env('GOROOT')}/src/cmd"
    asker = Asker(world(), folder=folder)
    assert [main.path for main in asker.project.mains] == ["cmd"]
    own = asker.of_file(f"{folder}/go/main.go")
    assert own.import_path == "cmd/go" and own.module.tree.key
    assert asker.package("golang.org/x/mod/semver").folder.startswith("cmd/vendor/")
    assert asker.imported("cmd/internal/obj", own).module == own.module


def test_default_experiments_are_the_toolchains(world):
    w = world(app())
    tags = w.go("list", "-f", "{{context.ToolTags}}", "unsafe").strip("[]\n").split()
    ours = Asker(w).project.context.tags
    assert {t for t in ours if "experiment" in t} == {t for t in tags if "experiment" in t}
