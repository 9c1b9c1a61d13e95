import pytest

from godocent import Budget
from godocent.base.errors import NotFound
from godocent.project import newer
from support.probe import Probe
from support.world import World

WORLD = """
-- go.mod --
module example.com/app
go 1.24
require (
	example.com/go-oven v1.0.0
	example.com/yaml v1.0.0
	example.com/yaml/v2 v2.0.0
	example.com/swapped v1.0.0
	example.com/db v1.0.0 // indirect
	example.com/fresh v1.0.0 // indirect
)
replace example.com/swapped => ../swapped
-- main.go --
package main
import (
	"math/rand/v2"

	"example.com/db/dbpool"
	"example.com/go-oven"
	trayv1 "example.com/go-oven/api/tray/v1"
	"example.com/yaml/v2"
)
-- example.com/go-oven@v1.0.0/README.md --
# Baking
-- example.com/go-oven@v1.0.0/a_gen.go --
//go:build ignore

package tools
-- example.com/go-oven@v1.0.0/oven.go --
package bake
func Heat() {}
-- example.com/go-oven@v1.0.0/api/tray/v1/tray.go --
package v1
type Tray struct{}
-- example.com/go-oven@v1.1.0/oven.go --
package bake
-- example.com/go-oven@v1.2.0-rc.1/oven.go --
package bake
-- example.com/db@v1.0.0/dbpool/pool.go --
package dbpool
func New() {}
-- example.com/fresh@v1.0.0/loaf/loaf.go --
package loaf
func Slice() {}
-- example.com/yaml@v1.0.0/yaml.go --
package yaml
func Read() {}
-- example.com/yaml/v2@v2.0.0/yaml.go --
package yaml
func Read() {}
"""


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    probe = Probe(World(tmp_path_factory.mktemp("names"), WORLD))
    probe.project = probe.library.project(probe.world.path())
    return probe


@pytest.mark.parametrize(
    ("target", "package", "module"),
    [
        ("bake.Heat", "example.com/go-oven", "example.com/go-oven"),
        ("oven.Heat", "example.com/go-oven", "example.com/go-oven"),
        ("trayv1.Tray", "example.com/go-oven/api/tray/v1", "example.com/go-oven"),
        ("dbpool.New", "example.com/db/dbpool", "example.com/db"),
        ("yaml.Read", "example.com/yaml/v2", "example.com/yaml/v2"),
    ],
)
def test_every_feature_reads_a_name_as_the_project_writes_it(probe, target, package, module):
    library, project, short = probe.library, probe.project, target.partition(".")[0]
    assert probe.doc(target)["packagePath"] == package
    assert library.reference.versions(project, short, 0, Budget())[0].path == module
    assert library.review.dependencies(project, short, Budget()).need.module == module
    assert library.guides.pages(project, short, Budget()).source.name == module
    if short != "oven":  # No code could say that.
        code = f"_ = {target}\n{short}.Burn()"
        found = library.review.check_code(project, code, Budget(), kinds=["unknown"]).findings
        assert [each.symbol for each in found] == [f"{package}.Burn"]


def test_the_projects_import_leads_but_makes_no_false_alarm(probe):
    assert probe.doc("rand.Int")["packagePath"] == "math/rand/v2"
    check = probe.library.review.check_code(probe.project, "_ = rand.Reader", Budget())
    assert not check.findings and "crypto/rand" in " ".join(check.notes)


def test_a_module_that_was_just_fetched_counts_before_it_is_imported(probe):
    with pytest.raises(NotFound):
        probe.model("loaf.Slice")
    probe.world.download("example.com/fresh")
    assert probe.doc("loaf.Slice")["packagePath"] == "example.com/fresh/loaf"


def test_a_new_alias_counts_at_once(probe):
    probe.typing('package main\nimport js "encoding/json"\n$0', "other.go")
    assert probe.doc("js.Marshal")["packagePath"] == "encoding/json"


def test_a_newer_version_is_a_release_of_a_module_that_is_not_replaced(world):
    probe = Probe(world(WORLD))
    session = probe.library.loader.session(probe.library.project(probe.world.path()), Budget())
    origin = session.find_module("example.com/go-oven").origin
    assert newer.newer_source(session, origin, Budget().disk_only()) is None
    assert newer.newer_version(session, origin.module, origin.version) == "v1.1.0"
    assert newer.newer_version(session, origin.module, "v1.2.0-rc.1") is None
    assert newer.newer_version(session, "example.com/swapped", "v1.0.0") is None
    assert newer.newer_source(session, origin, Budget()).origin.version == "v1.1.0"
    session.find_module(origin.module, "v1.2.0-rc.1")
    assert newer.newer_on_disk(session, origin) == "v1.1.0"
