"""Which version of which module an import path means."""

import shutil

import pytest

from godocent.base import errors
from godocent.base.budget import Budget
from godocent.base.model.origin import ModuleSource, Origin, PackageSource
from godocent.sources.trees import DirTree
from support.locating import Asker, app, go_mod, release, text_of

A, B, C = "example.com/a", "example.com/b", "example.com/c"
PSEUDO = "v0.0.0-20240506070809-0123456789ab"
SERIES = "".join(release(A, v) for v in ("v1.2.0", "v1.2.7", "v1.10.0", "v1.11.0-rc.1"))


@pytest.mark.parametrize("downloaded", [False, True])
def test_the_pin_wins_over_newer_versions(world, downloaded):
    w = world(app(f"require {A} v1.2.0") + SERIES)
    if downloaded:
        w.download(f"{A}@v1.2.0", f"{A}@v1.10.0")
    found = Asker(w).package(A, wait=0 if downloaded else 30)
    assert found.module.origin.pinned and f"{A}@v1.2.0" in text_of(found)


@pytest.mark.parametrize(
    ("query", "version"),
    [
        ("latest", "v1.10.0"),
        ("1.2.7", "v1.2.7"),
        ("v1.2", "v1.2.7"),
        ("v1", "v1.10.0"),
        ("v1.2.0", "v1.2.0"),
    ],
)
def test_a_version_query_overrides_the_pin(world, query, version):
    origin = Asker(world(app(f"require {A} v1.2.0") + SERIES)).origin(A, query)
    assert (origin.version, origin.pinned) == (version, version == "v1.2.0")


@pytest.mark.parametrize(
    ("path", "query", "error"),
    [
        (A, "v1.2.1", errors.NotFound),
        (A, "v1.3", errors.NotFound),
        (f"{A}/nope", None, errors.NotFound),
        (B, None, errors.NotFound),
        ("nope", None, errors.NotFound),
        (A, "v1.2.3.4", errors.InvalidInput),
        (A, "../x", errors.InvalidInput),
        (A, "go1.24.0", errors.InvalidInput),
        ("fmt", "banana", errors.InvalidInput),
        (f"{A}/../b", None, errors.InvalidInput),
    ],
)
def test_what_does_not_exist_has_no_stand_in(world, path, query, error):
    with pytest.raises(error):
        Asker(world(app() + SERIES), fallback=pytest.fail).package(path, query)


def test_a_package_that_only_a_newer_version_has_is_not_found(world):
    text = (
        app(f"require {A} v1.0.0") + release(A, "v1.0.0") + release(A, "v1.1.0", packages=["new"])
    )
    with pytest.raises(errors.NotFound, match=f"{A}@v1.0.0 has no package"):
        Asker(world(text)).package(f"{A}/new")


def test_an_import_never_falls_to_the_latest(world):
    asker = Asker(world(app() + SERIES))
    assert not asker.origin(A).pinned
    with pytest.raises(errors.NotFound, match="go get"):
        asker.imported(A)


def test_latest_skips_what_is_retracted_or_excluded(world):
    notices = "retract [v1.11.0, v1.12.0] // Broken."
    asker = Asker(world(app(f"exclude {A} v1.10.0") + SERIES + release(A, "v1.12.0", notices)))
    assert asker.origin(A).version == "v1.2.7"
    assert asker.versions(A).versions[0].retracted == "Broken."
    assert asker.origin(A, "v1.12.0").version == "v1.12.0"


@pytest.mark.parametrize(
    ("has_go_mod", "latest"), [(True, "v1.0.0"), (False, "v2.0.0+incompatible")]
)
def test_an_incompatible_version_is_latest_only_before_a_go_mod(world, has_go_mod, latest):
    w = world(app())
    w.publish(A, "v1.0.0", {"p.go": "package p"} | ({"go.mod": go_mod(A)} if has_go_mod else {}))
    w.publish(A, "v2.0.0+incompatible", {"p.go": "package p"})
    assert Asker(w).origin(A).version == latest == w.go("list", "-m", f"{A}@latest").split()[1]
    assert Asker(w).origin(A, "v2.0.0").version == "v2.0.0+incompatible"


def test_an_untagged_module_has_its_last_commit(world):
    w = world(app() + release(A, PSEUDO))
    shutil.copy(w.proxy_file(A, f"{PSEUDO}.info"), w.proxy_file(A, "0123456.info"))
    assert Asker(w).origin(A, "0123456").version == Asker(w).origin(A).version == PSEUDO


def test_versions_tell_of_deprecation_later_majors_and_times(world):
    w = world(
        app(f"require {A} v1.2.0")
        + SERIES
        + release(f"{A}/v3", "v3.0.0")
        + release(f"{A}/v4", "v4.0.0")
    )
    w.publish(A, "v1.12.0", {"go.mod": f"// Deprecated: moved.\nmodule {A}\n"})
    asker = Asker(w)
    listed = asker.versions(A)
    assert (listed.latest, listed.pinned, listed.deprecated) == ("v1.12.0", "v1.2.0", "moved.")
    assert listed.newer_major == f"{A}/v4"
    times = asker.locator.times(A, ["v1.2.0", PSEUDO, "v1.9.9"], Budget())
    assert times == {"v1.2.0": "2024-01-01T00:00:00Z", PSEUDO: "2024-05-06T07:08:09Z"}


def test_a_list_is_kept_until_it_is_refreshed(world):
    w = world(app() + SERIES)
    asker = Asker(w)
    asker.package(A)
    w.publish(A, "v1.20.0", {"p.go": "package p"})
    assert asker.origin(A, wait=0).version == "v1.10.0"
    asker.locator.refresh(A)
    assert asker.origin(A).version == "v1.20.0"
    assert asker.locator.cached_versions(A) == ["v1.20.0", "v1.10.0"]


@pytest.mark.parametrize("outage", ["off", "offline", "stopped", "deleted"])
def test_the_latest_is_answered_again_with_its_proxy_gone(world, outage):
    w = world(app() + release(A, "v1.0.0", packages=["sub"]), GODOCENT_CACHE_TTL=0)
    server = w.serve() if outage != "deleted" else None
    Asker(w).package(f"{A}/sub")
    w.env |= {"off": {"GOPROXY": "off"}, "offline": {"GODOCENT_OFFLINE": "1"}}.get(outage, {})
    server.stop() if server else shutil.rmtree(w.proxy)
    origin = Asker(w).origin(f"{A}/sub")
    assert origin.version == "v1.0.0" and "may be a newer" in origin.notes[-1]


def test_a_package_belongs_to_the_module_that_has_it(world):
    w = world(
        app(f"require {A} v0.9.0", f"require {A}/barn v1.5.0")
        + release(A, "v0.2.0", packages=["barn/hay"])
        + release(A, "v0.9.0", packages=["barn/owl", "v2"])
        + release(f"{A}/barn", "v1.5.0", packages=["hay"])
    )
    server = w.serve()
    asker = Asker(w)
    assert asker.origin(f"{A}/barn/hay").version == "v1.5.0"
    assert server.requests == [f"/{A}/barn/@v/v1.5.0.zip"]
    assert asker.origin(f"{A}/barn/owl").module == asker.origin(f"{A}/v2").module == A
    assert asker.origin(f"{A}/barn/hay", "v0.2.0").module == A
    assert asker.versions(f"{A}/barn/hay").path == f"{A}/barn"


def test_a_package_that_two_modules_have_is_ambiguous(world):
    lines = f"require {A} v1.0.0", f"require {A}/x v1.0.0"
    w = world(app(*lines) + release(A, "v1.0.0", packages=["x"]) + release(f"{A}/x", "v1.0.0"))
    w.download()
    with pytest.raises(errors.NotFound, match="ambiguous"):
        Asker(w).package(f"{A}/x")


def test_capitals_and_gopkg_in(world):
    big, yaml = "example.com/BigTop", "gopkg.in/yaml.v3"
    w = world(
        app(f"require {big} v1.0.0-RC1") + release(big, "v1.0.0-RC1") + release(yaml, "v3.0.1")
    )
    asker = Asker(w)
    assert asker.origin(yaml).version == "v3.0.1"
    path = asker.package(big).module.tree.extract("p.go")
    assert path == str(w.cache / "src/example.com/!big!top@v1.0.0-!r!c1/p.go")
    assert asker.of_file(path) == asker.package(big)


def test_replacements(world):
    fork = "example.com/fork"
    asker = Asker(
        world(
            app(
                *(f"require {module} v1.0.0" for module in (A, B, C)),
                f"replace {A} => ../a",
                f"replace {B} => {fork} v1.4.0",
                f"replace {C} v0.9.0 => ../a",
                f"replace {C} v1.0.0 => {C} v1.1.0",
            )
            + f"-- ../a/go.mod --\nmodule {A}\n-- ../a/p.go --\npackage local\n"
            + "".join(release(*r) for r in [(A, "v1.0.0"), (fork, "v1.4.0"), (C, "v1.1.0")])
        )
    )
    assert "local" in text_of(asker.package(A)) and asker.origin(A).version is None
    assert not asker.origin(A, "v1.0.0").pinned
    forked = asker.package(B)
    assert fork in text_of(forked) and forked.module.origin.replacement == f"{fork}@v1.4.0"
    assert asker.of_file(forked.module.tree.extract("p.go")) == forked
    assert asker.origin(C).version == "v1.1.0"


OLD_GRAPH = (
    release(A, "v1.0.0", f"require {C} v1.1.0")
    + release(B, "v1.0.0", f"require {C} v1.2.0")
    + "".join(release(C, v) for v in ("v1.1.0", "v1.2.0", "v1.3.0"))
)


@pytest.mark.parametrize("go", ["1.16", None, "1.24"])
def test_an_unlisted_module_has_the_highest_required_version(world, go):
    asker = Asker(world(app(f"require {A} v1.0.0", f"require {B} v1.0.0", go=go) + OLD_GRAPH))
    assert asker.imported(C).module.origin.version == "v1.2.0"


def test_an_untidy_go_mod_is_corrected_with_a_note(world):
    origin = Asker(world(app(f"require {B} v1.0.0", f"require {C} v1.1.0") + OLD_GRAPH)).origin(C)
    assert origin.version == "v1.2.0" and "go mod tidy" in origin.notes[0]


def test_a_graph_with_a_hole_answers_with_a_note(world):
    w = world(app(f"require {A} v1.0.0", f"require {B} v1.0.0", go="1.16") + OLD_GRAPH)
    shutil.rmtree(w.proxy / B)
    origin = Asker(w).origin(C)
    assert origin.version == "v1.1.0" and f"{B}@v1.0.0" in origin.notes[0]


def test_the_imports_of_another_version_follow_that_version(world):
    asker = Asker(
        world(
            app(f"require {A} v1.0.0", f"require {C} v1.1.0")
            + release(A, "v1.0.0", f"require {C} v1.1.0", packages=["", "sub"])
            + release(A, "v1.5.0", f"require {C} v1.3.0", packages=["", "sub"])
            + release(C, "v1.1.0")
            + release(C, "v1.3.0")
        )
    )
    for version, needs in (("v1.0.0", "v1.1.0"), ("v1.5.0", "v1.3.0")):
        importer = asker.package(A, version)
        assert asker.imported(f"{A}/sub", importer).module.origin.version == version
        assert asker.imported(C, importer).module.origin.version == needs
        assert asker.imported("fmt", importer).module.origin.module == "std"


def test_the_fallback_stands_in_for_an_outage_and_keeps_the_pin(world):
    asked = []

    def fallback(path, module, version, budget):
        asked.append((path, module, version))
        if path == C:
            raise errors.NotFound("nor here")
        origin = Origin(module=path, version=version, source="pkgsite")
        return PackageSource(path, ModuleSource(origin, DirTree("/none")), "")

    asker = Asker(world(app(f"require {A} v1.2.0"), GOPROXY="off"), fallback)
    assert asker.origin(A).pinned and not asker.origin(B).pinned
    assert asked == [(A, A, "v1.2.0"), (B, None, None)]
    with pytest.raises(errors.Unavailable, match="GOPROXY is off"):
        asker.package(C)
