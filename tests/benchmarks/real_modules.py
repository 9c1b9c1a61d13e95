"""Every public package of 40 varied real modules must give its docs without an error.

    python tests/benchmarks/real_modules.py [MODULE@VERSION ...]

The go command downloads the modules and their dependencies. godocent then reads them through a
file:// proxy, with an empty module cache. Exits with 1 if a package fails.
"""

import sys
import tempfile
import time
import traceback
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from godocent.base.budget import Budget
from godocent.features.docs.targets import Target
from godocent.library import Library
from godocent.project.loader import is_internal
from godocent.project.scan import packages_in
from godocent.render import results, terminal
from godocent.render.pages import doc_page
from godocent.render.paging import paged, to_json
from support.gotool import real_modules, run_go
from support.world import World

MODULES = {
    "no go.mod": (
        "github.com/pkg/errors@v0.8.0",
        "github.com/davecgh/go-spew@v1.1.1",
        "github.com/pmezard/go-difflib@v1.0.0",
        "github.com/dgrijalva/jwt-go@v3.2.0+incompatible",
        "github.com/boltdb/bolt@v1.3.1",
        "github.com/mitchellh/go-homedir@v1.0.0",
        "github.com/golang/groupcache@v0.0.0-20210331224755-41bb18bfe9da",
        "github.com/go-redis/redis@v6.15.9+incompatible",
    ),
    "old": (
        "github.com/BurntSushi/toml@v0.3.1",
        "github.com/gorilla/mux@v1.7.4",
        "github.com/sirupsen/logrus@v1.4.2",
        "gopkg.in/yaml.v2@v2.2.8",
        "github.com/lib/pq@v1.3.0",
        "github.com/json-iterator/go@v1.1.12",
        "github.com/Masterminds/semver@v1.5.0",
        "gopkg.in/check.v1@v1.0.0-20201130134442-10cb98267c6c",
    ),
    "new": (
        "github.com/samber/lo@v1.53.0",
        "github.com/spf13/cobra@v1.10.2",
        "github.com/gin-gonic/gin@v1.10.1",
        "github.com/go-chi/chi/v5@v5.2.1",
        "github.com/jackc/pgx/v5@v5.7.2",
        "github.com/hashicorp/golang-lru/v2@v2.0.7",
        "go.uber.org/zap@v1.27.0",
        "github.com/stretchr/testify@v1.10.0",
        "github.com/emirpasic/gods/v2@v2.0.0-alpha",
        "github.com/sourcegraph/conc@v0.3.0",
    ),
    "cgo or one platform": (
        "github.com/mattn/go-sqlite3@v1.14.24",
        "github.com/DataDog/zstd@v1.5.6",
        "github.com/miekg/pkcs11@v1.1.1",
        "github.com/google/gopacket@v1.1.19",
        "github.com/coreos/go-systemd/v22@v22.5.0",
        "github.com/Microsoft/go-winio@v0.6.2",
        "github.com/fsnotify/fsnotify@v1.8.0",
    ),
    "generated": (
        "google.golang.org/protobuf@v1.36.5",
        "github.com/gogo/protobuf@v1.3.2",
        "golang.org/x/sys@v0.30.0",
        "github.com/prometheus/client_model@v0.6.1",
        "go.opentelemetry.io/proto/otlp@v1.5.0",
        "github.com/klauspost/compress@v1.18.0",
        "github.com/miekg/dns@v1.1.63",
    ),
}
SAMPLED_SYMBOLS = 5


def download(module):
    """Fetch a module, and what its packages import as far as the go command can."""
    proxy = real_modules(module)
    with tempfile.TemporaryDirectory() as folder:
        run_go("mod", "init", "example.com/trial", cwd=folder)
        run_go("mod", "edit", f"-require={module}", cwd=folder)
        pattern = f"{module.partition('@')[0]}/..."
        run_go("list", "-mod=mod", "-e", "-deps", pattern, cwd=folder, check=False)
    return proxy


def render(doc):
    to_json(paged(results.doc_result(doc)))
    terminal.show_doc(terminal.Screen(), doc, everything=True)
    doc_page(doc)


def read(library, project, path, version):
    """Render a package, its examples and some of its symbols."""
    reference = library.reference
    doc = reference.package(project, Target(path, version=version), Budget())
    if doc.origin.version != version:
        raise AssertionError(f"the docs are of {doc.origin.version}")
    render(doc)
    examples = reference.examples(project, Target(path, version=version), Budget())
    to_json(paged(results.examples_result(examples)))
    for entry in doc.symbols[:: len(doc.symbols) // SAMPLED_SYMBOLS + 1]:
        render(reference.symbol(project, Target(path, entry.name, version), Budget()))
    return doc


def main(modules):
    packages = symbols = failures = incomplete = 0
    with tempfile.TemporaryDirectory() as folder:
        world = World(folder)
        for module in modules:
            world.env["GOPROXY"] = download(module).url
            library, started = Library(world.settings), time.process_time()
            project, (name, version) = library.project(world.path()), module.split("@")
            source = library.locator.module(project, name, Budget(), version=version)
            public = [p.import_path for p in packages_in(source) if not is_internal(p.import_path)]
            for path in public:
                try:
                    doc = read(library, project, path, version)
                    symbols += len(doc.symbols)
                    incomplete += any(note.startswith("Incomplete") for note in doc.origin.notes)
                except Exception:
                    failures += 1
                    print(f"FAILED {path}@{version}\n{traceback.format_exc(-3)}")
            library.close()
            packages += len(public)
            seconds = time.process_time() - started
            print(f"{module}: {len(public)} packages, {seconds:.1f} s of CPU", flush=True)
    print(f"{len(modules)} modules, {packages} packages, {symbols} symbols: {failures} failed")
    print(f"{incomplete} packages note an import that could not be read")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [module for group in MODULES.values() for module in group]))
