import pytest

from godocent.base.budget import Budget
from godocent.base.errors import Cancelled, InvalidInput
from godocent.features.guides.terms import stem
from godocent.library import Library

FILLER = "The daemon reads its settings when it starts. " * 20


def utility(name, rows):
    table = f"<ApiTable rows={{[{rows}]}} />"
    return f'-- {name}.mdx --\nexport const title = "{name}";\n\n{table}\n'


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("-mt-4", "margin"),
        ("md:hover:mt-2.5!", "margin"),
        ("w-1/2", "width"),
        ("w-[31px]", "width"),
        ("text-2xl", "size"),
        ("text-red-500", "color"),
        ("text-black/50", "color"),
        ("grid-cols", "columns"),
    ],
)
def test_class_finds_the_table_that_defines_it(site, query, slug):
    docs = site(
        utility(
            "margin", '...["mt"].flatMap((p) => [[`${p}-<number>`, ""], [`-${p}-<number>`, ""]])'
        )
        + utility("width", '["w-<fraction>", ""], ["w-[<value>]", ""]')
        + utility("size", '["text-2xl", ""]')
        + utility("color", "...Object.entries(colors).map(([name]) => [`text-${name}`, ``])")
        + utility("columns", '["grid-cols-<number>", ""]')
        + '-- tour.md --\n```html\n<p class="-mt-4 w-1/2 text-2xl text-red-500 grid-cols-2">\n```\n'
    )
    assert docs.slugs(query)[0] == slug


def test_whole_identifier_beats_its_words(site):
    docs = site(
        """
        -- words.md --
        # Retry limits
        The limit on retry attempts. A retry past the limit fails.
        -- exact.md --
        # Settings
        Set `client.retry_limit` or call SetRetryLimit.
        -- other.md --
        # Other
        """
    )
    assert docs.slugs("RETRY_LIMIT") == ["exact", "words"]
    assert docs.slugs("SetRetryLimit")[0] == docs.slugs("setretrylimit")[0] == "exact"
    assert docs.slugs("retry limit")[0] == "words"


def test_words_together_beat_words_apart(site):
    docs = site(
        f"-- a.md --\n{FILLER} shell {FILLER} completion\n-- b.md --\n{FILLER * 2} shell completion"
    )
    assert docs.slugs("shell completions") == ["b", "a"]


def test_text_of_a_link_counts_for_its_target(site):
    docs = site(
        """
        -- start/intro.md --
        See [hot reloading](../deep/watch.md#top).
        -- deep/watch.md --
        Files are read again.
        -- deep/other.md --
        Nothing.
        """
    )
    assert set(docs.slugs("hot reloading")) == {"start/intro", "deep/watch"}


def test_snippet_is_from_the_best_section(site):
    docs = site(
        f"-- a.md --\n# Daemon\n{FILLER}\n## Logs\nRotate them.\n"
        f"## Keys\n{FILLER} You can **rotate** signing `keys` daily. {FILLER}\n"
    )
    (hit,) = docs.search("rotate signing keys").hits
    assert hit.heading == "Keys"
    assert hit.snippet.startswith("…You can rotate signing keys daily.")
    assert len(hit.snippet) <= 300


def test_scores_compare_across_sources(site):
    docs = site("-- big/a.md --\n# Caching\nCaching rules.\n-- big/b.md --\nOther.\n")
    docs.world.write("../small/only.md", f"{FILLER} It has no caching.")
    docs.guides.add("small", docs.world.path("../small"), Budget())
    docs.guides.add("again", str(docs.root), Budget())
    assert docs.slugs("caching", source=None) == ["big/a", "only"]


def test_query_that_names_a_source_favours_it(site):
    docs = site("-- a.md --\n# Flags\n")
    docs.world.write("../viper/b.md", "# Flags\n")
    docs.guides.add("viper", docs.world.path("../viper"), Budget())
    assert docs.slugs("flags", source=None) == ["a", "b"]
    assert docs.slugs("viper flags", source=None) == ["b", "a"]


def test_changelog_yields_to_a_guide_unless_it_is_asked_for(site):
    docs = site("-- CHANGELOG.md --\nAdd timeouts.\n-- usage.md --\nAdd timeouts.\n")
    assert docs.slugs("timeouts") == ["usage", "CHANGELOG"]
    assert docs.slugs("changelog timeouts") == ["CHANGELOG", "usage"]


@pytest.mark.parametrize("query", ["cafe", "CAFÉ", "配置", "work tree", "superworktree"])
def test_accents_scripts_and_compounds(site, query):
    docs = site("-- a.md --\nUn café. 如何配置代理. A worktree.\n-- b.md --\nOther.\n")
    assert docs.slugs(query) == ["a"]


@pytest.mark.parametrize(
    "forms",
    [
        "configure configured configuring configuration configurations",
        "run runs running",
        "query queries queried",
        "create creating created creates",
        "complete completion completions",
        "verify verifies verified verification",
        "cookie cookies",
        "class classes",
        "box boxes",
    ],
)
def test_forms_of_a_word_agree(forms):
    assert len({stem(word) for word in forms.split()}) == 1


@pytest.mark.parametrize(
    "query", ['"; DROP TABLE posting; --', "NEAR(a b) *", "the", "?", "\ud800"]
)
def test_odd_query_is_only_text(site, query):
    docs = site("-- a.md --\n# Hello\n")
    assert docs.slugs(query) == []
    assert docs.slugs("hello") == ["a"]


@pytest.mark.parametrize(("query", "limit"), [(" ", 5), ("x" * 1001, 5), ("a", 0), ("a", 51)])
def test_search_past_a_limit_is_refused(site, query, limit):
    with pytest.raises(InvalidInput):
        site("-- a.md --\n").search(query, limit=limit)


def test_cancelled_search_stops(site):
    budget = Budget()
    budget.cancel()
    with pytest.raises(Cancelled):
        site("-- a.md --\nword\n").guides.search(None, "word", budget)


def test_a_section_is_found_through_the_headings_above_it(world):
    page = "# Parts\n\n" + "".join(
        f"## {part}\n\nIt is a part.\n\n### Styles\n\nStyle the prompt{more}.\n\n"
        for part, more in (("List", " or the prompt of its filter"), ("Textinput", " of it"))
    )
    w = world("-- go.mod --\nmodule example.com/app\n")
    w.write("README.md", page)
    library = Library(w.settings)
    query = "style the textinput prompt"
    (hit,) = library.guides.search(library.project(w.path()), query, Budget()).hits
    assert (hit.heading, hit.snippet) == ("Styles", "Style the prompt of it.")


def test_pages_of_the_pinned_major_version_beat_those_of_older_ones(world):
    w = world("-- go.mod --\nmodule example.com/cli/v3\n")
    for major, text in ((1, "Flags flags."), (2, "Flags flags."), (3, f"Flags. {FILLER}")):
        w.write(f"docs/v{major}/flags.md", f"# Flags\n\n{text}\n")
    library = Library(w.settings)
    hits = library.guides.search(library.project(w.path()), "flags", Budget()).hits
    assert hits[0].page.slug == "docs/v3/flags"
