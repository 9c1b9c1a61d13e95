import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from godocent.base.errors import InvalidInput
from godocent.render.paging import paged, to_json

prose = st.builds(lambda text, n: text * n, st.text('ab \n"\\é', max_size=12), st.integers(0, 300))
results = st.fixed_dictionaries(
    {
        "name": st.just("x"),
        "overview": prose,
        "readme": prose,
        "symbols": st.lists(st.text("abc", max_size=30), max_size=100),
        "examples": st.lists(prose, max_size=4).map(
            lambda codes: [{"name": str(n), "code": code} for n, code in enumerate(codes)]
        ),
    }
)


def all_pages(result, max_chars):
    pages = [paged(result, max_chars)]
    while "nextPage" in pages[-1]:
        pages.append(paged(result, max_chars, pages[-1]["nextPage"]))
    return pages


@settings(max_examples=60)
@given(results, st.integers(400, 6000))
def test_pages_fit_and_add_up_to_the_whole(result, max_chars):
    pages = [json.loads(to_json(page)) for page in all_pages(result, max_chars)]
    assert all(len(to_json(page)) <= max_chars and page["name"] == "x" for page in pages)
    for key in ("overview", "readme"):
        assert "".join(page[key] for page in pages) == result[key]
    assert [each for page in pages for each in page["symbols"]] == result["symbols"]
    codes = {}
    for example in (each for page in pages for each in page["examples"]):
        codes[example["name"]] = codes.get(example["name"], "") + example["code"]
    assert codes == {each["name"]: each["code"] for each in result["examples"]}


def test_the_first_page_begins_each_main_field_before_the_readme():
    first = paged({"overview": "word " * 5000, "symbols": ["name"] * 5000, "readme": "x " * 5000})
    assert len(first["overview"]) > 2000
    assert len(first["symbols"]) > 300
    assert first["readme"] == ""


def test_zero_means_everything():
    result = {"overview": "x" * 100_000}
    assert paged(result, 0) == result


@pytest.mark.parametrize(("max_chars", "page"), [(10, 1), (6000, 2), (1000, 99), (-1, 1)])
def test_an_impossible_page_is_refused(max_chars, page):
    with pytest.raises(InvalidInput):
        paged({"name": "some name", "overview": "x" * 2000}, max_chars, page)
