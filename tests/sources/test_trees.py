import os
import zipfile

import pytest

from godocent.base.errors import InvalidInput, NotFound
from godocent.sources import trees
from godocent.sources.trees import DirTree, ZipTree

NAMES = ["go.mod", "a.go", "a/x.go", "a-b/é.go", "a/b/y.go", ".git/z", "vendor/v.go", "n/go.mod"]


@pytest.fixture(params=["folder", "zip"])
def tree(request, tmp_path):
    if request.param == "zip":
        with zipfile.ZipFile(tmp_path / "m.zip", "w") as archive:
            for name in NAMES:
                archive.writestr(f"m@v1.0.0/{name}", name)
        return ZipTree(str(tmp_path / "m.zip"), "m@v1.0.0/", str(tmp_path / "out"), "key")
    for name in NAMES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    return DirTree(str(tmp_path))


def test_listings_are_sorted_and_a_missing_folder_is_empty(tree):
    assert tree.listing("") == (("a.go", "go.mod"), (".git", "a", "a-b", "n", "vendor"))
    assert tree.listing("nope") == tree.listing("a.go") == ((), ())


def test_a_walk_skips_hidden_folders_vendor_and_nested_modules(tree):
    assert [folder for folder, _ in tree.walk()] == ["", "a", "a/b", "a-b"]


def test_an_extracted_file_can_be_opened(tree):
    with open(tree.extract("a-b/é.go"), encoding="utf-8") as file:
        assert file.read() == "a-b/é.go"
    if isinstance(tree, ZipTree):
        assert os.listdir(tree.root) == ["a-b"]
        assert not os.stat(tree.path("a-b/é.go")).st_mode & 0o222


def test_missing_oversized_and_escaping_names_are_refused(tree, monkeypatch):
    with pytest.raises(NotFound):
        tree.read("a")
    with pytest.raises(InvalidInput):
        tree.extract("../m.zip")
    monkeypatch.setattr(trees, "MAX_FILE_BYTES", 3)
    with pytest.raises(InvalidInput, match="limit"):
        tree.read("a.go")


def test_a_stamp_changes_with_each_write_however_quick(tmp_path):
    tree, stamps = DirTree(str(tmp_path)), set()
    for digit in "0123456789":
        (tmp_path / "a.go").write_text(digit)
        stamps.add(tree.stamp("a.go"))
    assert len(stamps) == 10


def test_a_link_cycle_ends(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [folder for folder, _ in DirTree(str(tmp_path)).walk()] == [""]
