"""What godocent derives is kept under a stamp of the code and the word lists that made it."""

import pytest

from godocent.base import stamps


@pytest.mark.parametrize("name", ["reader.py", "words.txt"])
def test_the_stamp_changes_with_a_file(tmp_path, monkeypatch, name):
    monkeypatch.setattr(stamps, "_PACKAGE", str(tmp_path))

    def stamp_of(text):
        (tmp_path / name).write_text(text)
        return stamps.code_stamp.__wrapped__(name)

    assert stamp_of("one") == stamp_of("one") != stamp_of("two")
