"""A cache that is deleted or corrupt, before a process starts or under a running one."""

import random
import shutil

import pytest

from godocent.base import errors
from godocent.base.budget import Budget
from godocent.features.cache import pruning
from support.caches import CLOSE_DOC, KV, OPEN_DOC, doc, files_in, opened, shop
from support.clients import call, lsp_client, mcp_client, run_cli


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def scramble(path):
    overwrite(path, 0, random.Random(0).randbytes(path.stat().st_size))


def scramble_middle(path):
    size = path.stat().st_size
    overwrite(path, size // 3, random.Random(0).randbytes(size // 3))


def halve(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def empty(path):
    path.write_bytes(b"")


def answers(w, **env):
    with opened(w, **env) as library:
        project, budget = library.project(), Budget(30)
        docs = [library.reference.doc(project, t, budget) for t in ("kv.Store.Close", "kv@latest")]
        return (
            [(each.doc, each.origin.version) for each in docs],
            library.reference.versions(project, KV, None, budget),
            library.guides.search(project, "compaction", budget).hits,
            library.search.symbols(project, "unlock ledger", 10, budget),
        )


@pytest.mark.parametrize("damage", [scramble, scramble_middle, halve, empty])
@pytest.mark.parametrize("pattern", ["index/*.sqlite", "mod/**/*.zip", "**/*"])
def test_damaged_files_are_replaced(world, pattern, damage):
    w = shop(world)
    right = answers(w)
    # No connection of this process is open on a copy.
    shutil.copytree(w.cache.rename(w.base / "first"), w.cache)
    if "zip" in pattern:
        shutil.rmtree(w.cache / "index")
    for path in files_in(w.cache) & set(w.cache.glob(pattern)):
        damage(path)
    assert answers(w) == right
    assert answers(w, GOPROXY="off")[2:] == right[2:]


def test_one_changed_letter_in_the_index_is_never_shown(world):
    w = shop(world)
    assert OPEN_DOC in run_cli(w, "doc", "kv.Open").stdout
    changed = [path for path in files_in(w.cache / "index") if b"ledger" in path.read_bytes()]
    for path in changed:
        path.write_bytes(path.read_bytes().replace(b"ledger", b"badger"))
    assert changed and OPEN_DOC in run_cli(w, "doc", "kv.Open").stdout


@pytest.mark.parametrize("text", [b"CREATE TABLE entries", b"stamp TEXT"])
def test_a_damaged_schema_is_replaced(world, text):
    w = shop(world)
    run_cli(w, "doc", "kv.Open")
    (path,) = w.cache.glob("index/docs-*.sqlite")
    overwrite(path, path.read_bytes().index(text), b"\xff\xfe\xfd")
    assert OPEN_DOC in run_cli(w, "doc", "kv.Open").stdout
    assert b"ledger" in path.read_bytes(), "the index is in use again"


def test_a_corrupt_zip_with_no_proxy_is_an_error_and_spares_other_modules(world):
    w = shop(world)
    doc(w, "kv.Store.Close")
    shutil.rmtree(w.cache / "index")
    scramble(w.cache / "mod" / KV / "@v/v1.0.0.zip")
    with pytest.raises(errors.GodocentError, match=r"kv@v1\.0\.0"):
        doc(w, "example.com/kv.Open", GOPROXY="off")
    assert CLOSE_DOC in str(doc(w, "example.com/codec.Stream.Close", GOPROXY="off").doc)


def test_sync_repairs_a_corrupt_zip_while_it_can(world):
    w = shop(world)
    assert run_cli(w, "sync").returncode == 0
    scramble_middle(w.cache / "mod" / KV / "@v/v1.0.0.zip")
    scramble_middle(w.cache / "mod/example.com/lint/@v/v1.0.0.mod")
    assert run_cli(w, "sync").returncode == 0
    for path in (*w.cache.glob("mod/**/*.zip"), *w.cache.glob("mod/**/*.mod")):
        assert path.read_bytes() == (w.proxy / path.relative_to(w.cache / "mod")).read_bytes()


def harms(w):
    def scramble_all():
        for path in files_in(w.cache):
            scramble(path)

    def empty_the_databases():
        for path in (*w.cache.glob("index/*.sqlite"), *w.cache.glob("index/*-wal")):
            empty(path)

    def prune():
        pruning.prune(w.settings, everything=True)

    return [lambda: shutil.rmtree(w.cache), scramble_all, prune, empty_the_databases]


def numbered(count):
    """Give kv a file for each function, so that every question reads the zip anew."""
    return "".join(
        f"-- {KV}@v1.0.0/f{n}.go --\npackage kv\n\n// F{n} counts {n} sheep.\nfunc F{n}() {{}}\n"
        for n in range(count)
    )


async def test_under_a_running_mcp_server(world):
    w = shop(world, numbered(5))
    async with mcp_client(w) as client:
        for n, harm in enumerate([lambda: None, *harms(w)]):
            harm()
            found = await call(client, "get_function_doc", package=KV, function=f"F{n}")
            assert f"counts {n} sheep" in str(found), harm
            assert "midnight" in str(await call(client, "search_guides", query="compaction")), harm
            assert f"kv.F{n}" in str(await call(client, "search_symbols", query=f"F{n}")), harm


async def test_under_a_running_language_server(world):
    calls = "; ".join(f"kv.F{n}()" for n in range(5))
    main = f'-- main.go --\npackage main\nimport "{KV}"\nfunc main() {{ {calls} }}\n'
    w = shop(world, numbered(5) + main)
    async with lsp_client(w) as editor:
        for n, harm in enumerate([lambda: None, *harms(w)]):
            harm()
            assert f"counts {n} sheep" in await editor.hover("main.go", f"kv.F$0{n}"), harm
