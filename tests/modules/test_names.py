"""Versions, releases of Go, paths and checksums."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from godocent.base.errors import InvalidInput
from godocent.golang.modules import paths, releases, semver, sums, transparency
from godocent.sources import catalog

ASCENDING = [
    *("v0.0.0-20200101000000-abcdefabcdef", "v0.9.0", "v1.0.0-1", "v1.0.0-RC1", "v1.0.0-alpha"),
    *("v1.0.0-alpha.2", "v1.0.0-alpha.10", "v1.0.0-alpha.beta", "v1.0.0"),
    *("v1.0.1-0.20200101000000-abcdefabcdef", "v1.2.0", "v1.10.0", "v2.0.0+incompatible"),
]
PIECES = ["v1.0.0", "v1", "v", "0", "1", "01", ".", ".2", "-", "-rc", "+", "+incompatible", "٣"]
VERSION_LIKE = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


@given(st.permutations(ASCENDING))
def test_versions_sort_by_meaning(shuffled):
    assert semver.newest_first(shuffled) == ASCENDING[::-1]


@given(VERSION_LIKE)
def test_the_canonical_form_is_stable_and_keeps_the_order(text):
    canonical = semver.canonical(text)
    assert (canonical is not None) == semver.is_valid(text)
    if canonical:
        assert semver.is_canonical(canonical)
        assert semver.key(canonical) == semver.key(text)


@given(VERSION_LIKE | st.text(max_size=12))
def test_a_query_is_refused_or_safe_in_a_url(text):
    try:
        query = catalog.normalize(text)
    except InvalidInput:
        return
    assert query.isascii() and ".." not in query and not set(query) & set("/\\?#% ")


@pytest.mark.parametrize(
    "text", ["1.0.0", "v01.0.0", "v1.0.0-01", "v1.0-rc1", "v1.0.0-", "v1.0.0\n"]
)
def test_malformed_versions_are_invalid(text):
    assert not semver.is_valid(text)


def test_releases_of_go_sort_as_go_sorts_them():
    ordered = [
        "1.9",
        "1.20rc1",
        "1.20",
        "1.20.1",
        "1.21",
        "1.21beta1",
        "1.21rc2",
        "1.21.0",
        "1.21.10",
    ]
    assert all(releases.key(a) < releases.key(b) for a, b in pairwise(ordered))


@pytest.mark.parametrize(
    ("setting", "go", "toolchain", "chosen"),
    [
        ("auto", "1.22", None, "go1.23.4"),
        ("auto", "1.24", None, "go1.24.0"),
        ("auto", "1.22", "go1.25.1", "go1.25.1"),
        ("auto", "1.22", "go1.22.5", "go1.23.4"),
        ("auto", "1.24", "default", "go1.23.4"),
        ("local", "1.24", "go1.25.1", "go1.23.4"),
        ("go1.21.3", "1.24", None, "go1.21.3"),
        ("go1.21.3+auto", "1.22rc1", None, "go1.22rc1"),
        ("local+path", "1.24.2", None, "go1.24.2"),
    ],
)
def test_gotoolchain_picks_the_release(setting, go, toolchain, chosen):
    assert releases.select(setting, "go1.23.4", go, toolchain) == chosen


@given(st.text("abAB./-1", max_size=20))
def test_escaping_is_reversible_and_has_no_capitals(text):
    assert paths.unescape(paths.escape(text)) == text
    assert paths.escape(text) == paths.escape(text).lower()


@pytest.mark.parametrize(
    "path",
    ["", "/a", "a/", "a//b", "a/../b", "./a", "a b", "a\\b", "-a", "a?b", "a\n", "a/" * 99 + "a"],
)
def test_malformed_import_paths_are_refused(path):
    with pytest.raises(InvalidInput):
        paths.check_import_path(path)


def test_a_version_must_fit_the_major_of_its_path():
    assert paths.fits("a.org/m/v2", "v2.1.0") and paths.fits("gopkg.in/m.v0", "v0.1.0")
    assert paths.fits("gopkg.in/check.v1", "v0.0.0-20161208181325-20d25e280405")
    assert not paths.fits("a.org/m/v2", "v1.0.0") and not paths.fits("a.org/m", "v2.0.0")


def test_the_checksum_of_a_go_mod_is_the_one_go_gives():
    assert sums.go_mod_h1(b"module m\n") == "h1:ctOyyZcdkNeS11Bx/Hh8c9pcGuH4+y+pgNNtQl7rlJc="


def test_go_sum_survives_how_people_save_it():
    file = sums.Sums(b"\xef\xbb\xbfa.org/a  v1.0.0\th1:x=\r\n\r\n<<<<<<< HEAD\r\nhalf a\r\n")
    assert file.expected("a.org/a", "v1.0.0") == ("h1:x=",)


def test_tile_paths_group_digits_by_three():
    assert transparency.tile_path(1, 1234067, 256) == "tile/8/1/x001/x234/067"
    assert transparency.tile_path(0, 5, 17) == "tile/8/0/005.p/17"
