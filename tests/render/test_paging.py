import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from godocent.base.errors import InvalidInput
from godocent.render.paging import paged, text_page, to_json
from godocent.render.terminal import Screen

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


@settings(max_examples=60)
@given(st.lists(st.integers(0, 1500), min_size=1, max_size=12), st.integers(1500, 6000))
def test_a_batch_fills_each_page_and_names_what_is_left(lengths, max_chars):
    docs = {f"pkg.F{n}": "word " * length for n, length in enumerate(lengths)}
    batch = {"results": [{"target": name, "documentation": doc} for name, doc in docs.items()]}
    read = dict.fromkeys(docs, "")
    pages = all_pages(batch, max_chars)
    for number, page in enumerate(pages, 1):
        for each in page["results"]:
            read[each["target"]] += each["documentation"]
        assert len(to_json(page)) <= max_chars
        if number < len(pages):
            assert len(to_json(page)) > 0.85 * max_chars
            assert {name for name in docs if read[name] != docs[name]} <= set(page["remaining"])
    assert read == docs
    assert "remaining" not in pages[-1]


@settings(max_examples=60)
@given(st.lists(st.integers(1, 1500), min_size=2, max_size=12), st.integers(600, 6000))
def test_pages_of_text_fit_lose_nothing_and_name_what_is_left(lengths, max_chars):
    screen = Screen()
    for number, length in enumerate(lengths):
        screen.line("word " * length + f"end{number}.")
        screen.end_of(f"T{number}")
    read = ""
    for number in range(1, 1000):
        page = text_page(str(screen), max_chars, number, screen.ends)
        assert len(page) <= max_chars
        body, _, footer = page.partition("\n[Continues on page=")
        read += f" {body}"
        if not footer:
            break
        left = [f"T{n}" for n in range(len(lengths)) if f"end{n}." not in read]
        assert footer == f"{number + 1}. Left: {', '.join(left)}.]"
    assert read.split() == str(screen).split()
    with pytest.raises(InvalidInput):
        text_page(str(screen), max_chars, number + 1, screen.ends)
