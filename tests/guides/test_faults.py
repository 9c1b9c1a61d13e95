"""The index is derived: whatever happens to it, the next answer is right."""

import shutil
import signal
import subprocess
import sys

import pytest

from godocent.base.budget import Budget
from godocent.features.guides import indexer

PAGES = "".join(f"-- p{n}.md --\n# Page {n}\nword{n} and more.\n" for n in range(150))
SEARCH = """
from godocent.base.budget import Budget, Loads
from godocent.base.settings import Settings
from godocent.features.guides.service import Guides
found = Guides(Settings.load(), None, Loads()).search(None, "word7", Budget(), "docs")
print(found.pages, found.hits[0].page.slug)
"""
KILL_IN_SECOND_WRITE = """
import os, sqlite3
connect, begun = sqlite3.connect, []
def watch(sql):
    begun.extend([sql] * sql.startswith("BEGIN"))
    if len(begun) == 2 and sql.startswith("INSERT INTO excerpt"):
        os.kill(os.getpid(), 9)
def watched(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(watch)
    return connection
sqlite3.connect = watched
"""
FULL_DISK = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
"""


def start(docs, before=""):
    command = [sys.executable, "-B", "-c", before + SEARCH]
    return subprocess.Popen(command, env=docs.world.env, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def unindexed(site):
    docs = site(PAGES)
    docs.guides.close()
    shutil.rmtree(docs.world.cache / "index")
    return docs


@pytest.fixture
def reads(monkeypatch):
    names, read_page = [], indexer.read_page
    monkeypatch.setattr(indexer, "read_page", lambda *a: names.append(a[0]) or read_page(*a))
    return names


def test_tree_is_read_once_and_an_edit_reads_only_a_part_again(site, reads):
    docs = site(PAGES)
    while reads:  # The stamp of a file that was only just written changes once more.
        reads.clear()
        docs.slugs("word7")
    assert docs.reopen().search(None, "word7", Budget(), "docs").pages == 150
    assert reads == []
    docs.world.write("p7.md", "changed")
    assert docs.slugs("changed") == ["p7"]
    assert "p7.md" in reads
    assert len(set(reads)) < 60


def test_kill_during_an_index_write(unindexed):
    with start(unindexed, KILL_IN_SECOND_WRITE) as process:
        assert process.wait() == -signal.SIGKILL
    assert unindexed.slugs("word7") == ["p7"]
    assert all(unindexed.search(f"word{n}").hits[0].snippet for n in range(0, 150, 10))


def test_eight_processes_race_on_an_empty_index(unindexed):
    processes = [start(unindexed) for _ in range(8)]
    assert [process.communicate()[0] for process in processes] == ["150 p7\n"] * 8


def test_full_disk(unindexed):
    assert start(unindexed, FULL_DISK).communicate()[0] == "150 p7\n"


def test_index_folder_that_cannot_be_written(unindexed):
    (unindexed.world.cache / "index").write_text("a file is in the way")
    assert unindexed.slugs("word7") == ["p7"]


def test_index_deleted_while_in_use(site):
    docs = site(PAGES)
    shutil.rmtree(docs.world.cache / "index")
    assert docs.slugs("word7") == ["p7"]


@pytest.mark.parametrize("kept", [0, 8192])
def test_corrupt_index(site, kept):
    docs = site(PAGES)
    docs.guides.close()
    (file,) = (docs.world.cache / "index").glob("guides-*.sqlite")
    file.write_bytes(file.read_bytes()[:kept].ljust(file.stat().st_size, b"\xa5"))
    assert docs.slugs("word7") == ["p7"]


def test_kill_during_a_git_refresh_keeps_the_old_commit(site, repository):
    first = repository.commit({"a.md": "# old"})
    docs = site()
    docs.guides.add("docs", repository.url, Budget())
    second = repository.commit({"a.md": "# new"})
    script = (
        "import os; os.rename = lambda *_: os.kill(os.getpid(), 9)\n"
        "from godocent.cli import main; main(['guides', 'refresh'])"
    )
    killed = subprocess.run([sys.executable, "-c", script], env=docs.world.env)
    assert killed.returncode == -signal.SIGKILL
    assert (docs.get("a").content, docs.get("a").source.revision) == ("# old", first)
    docs.guides.refresh("docs", Budget())
    assert (docs.get("a").content, docs.get("a").source.revision) == ("# new", second)
