"""Getting and listing the pages of a folder, and presets."""

import os

import pytest

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NotFound, ParseError
from godocent.features.guides import index
from godocent.features.guides.files import guide_slugs
from godocent.sources.trees import DirTree

PAGES = """
    -- README.MD --
    # Read me
    -- guide/index.md --
    # Guide
    -- guide/tools/mcp.md --
    ---
    description: Connect servers.
    ---
    # MCP
    Intro.
    ## Set up `x` {#setup}
    Steps.
    ### Details
    More.
    ## Limits
    Few.
    -- ref/old name é.mdx --
    ---
    id: renamed
    ---
    # Reference
    -- .hidden/a.md --
    -- node_modules/x/README.md --
"""


@pytest.mark.parametrize(
    ("reference", "slug"),
    [
        ("guide/tools/mcp", "guide/tools/mcp"),
        (" /docs/Guide/Tools/MCP/ ", "guide/tools/mcp"),
        ("./guide/tools/mcp.md", "guide/tools/mcp"),
        ("guide\\tools\\mcp.md", "guide/tools/mcp"),
        ("https://example.com/docs/guide/tools/mcp?x=1#gone", "guide/tools/mcp"),
        ("https://github.com/a/b/blob/v1/guide/tools/mcp.md", "guide/tools/mcp"),
        ("guide/index", "guide"),
        ("readme", "README"),
        ("ref/renamed", "ref/renamed"),
        ("ref/old%20name%20%C3%A9", "ref/renamed"),
    ],
)
def test_page_opens_by_slug_path_or_url(site, reference, slug):
    docs = site(PAGES)
    guide = docs.get(reference)
    assert (guide.page.slug, guide.heading) == (slug, None)
    assert docs.get(guide.url).path == docs.get(guide.path).path == guide.path
    assert os.path.isfile(guide.path)


@pytest.mark.parametrize("heading", ["setup", "#setup", "## Set up `x`", "set up X", "set-up-x"])
def test_heading_gives_its_section_and_those_below(site, heading):
    docs = site(PAGES)
    guide = docs.get("guide/tools/mcp", heading)
    assert guide.content == "## Set up `x`\n\nSteps.\n\n### Details\n\nMore."
    assert guide.url.endswith("mcp.md#setup")
    assert docs.get(guide.url) == guide


def test_unknown_heading_slug_or_section_says_what_exists(site):
    docs = site(PAGES)
    with pytest.raises(NotFound, match="Its headings: MCP; Set up x; Details; Limits"):
        docs.get("guide/tools/mcp", "nothing")
    for near in ("mcp", "guide/tool/mcp", "connect-servers"):
        with pytest.raises(NotFound, match="Closest matches: guide/tools/mcp"):
            docs.get(near)
    with pytest.raises(NotFound, match="Available sections: guide, ref"):
        docs.pages("gui")


def test_list_has_the_readme_first_and_filters_by_folder(site):
    docs = site(PAGES)
    assert [(page.slug, page.section) for page in docs.pages().pages] == [
        ("README", ""),
        ("guide", "guide"),
        ("guide/tools/mcp", "guide"),
        ("ref/renamed", "ref"),
    ]
    listed = docs.pages("Guide/tools/")
    assert ([page.title for page in listed.pages], listed.total) == (["MCP"], 4)


def test_pages_that_claim_one_slug_can_all_be_opened(site):
    docs = site("-- a.md --\n# One\n-- a.mdx --\n# Two\n-- b.md --\n---\nslug: a\n---\n# Three\n")
    pages = docs.pages().pages
    assert [docs.get(page.slug).content for page in pages] == ["# One", "# Two", "# Three"]


def test_edit_addition_and_removal_show_in_the_next_answer(site):
    docs = site("-- a.md --\n# apple\n")
    assert docs.slugs("apple") == ["a"]
    docs.world.write("a.md", "# melon\n")
    assert (docs.slugs("apple"), docs.slugs("melon")) == ([], ["a"])
    docs.world.write("new/b.md", "# apple\n")
    (docs.root / "a.md").unlink()
    assert (docs.slugs("apple"), docs.slugs("melon")) == (["new/b"], [])


def test_broken_page_is_reported_and_costs_only_itself(site):
    docs = site("-- bad.md --\n---\ntitle: [\n---\nword\n-- good.md --\nword\n")
    found = docs.search("word")
    assert [hit.page.slug for hit in found.hits] == ["good"]
    assert [problem.slug for problem in found.problems] == ["bad"]
    assert docs.pages().problems == found.problems
    with pytest.raises(ParseError, match=r"frontmatter of bad\.md"):
        docs.get("bad")


def test_nothing_leads_out_of_the_tree(site):
    docs = site("-- in.md --\n# Inside\n-- ../outside/secret.md --\n# Secret\n")
    outside = docs.root.parent / "outside"
    (docs.root / "leak.md").symlink_to(outside / "secret.md")
    (docs.root / "folder").symlink_to(outside)
    (docs.root / "loop").symlink_to(docs.root)
    (docs.root / "alias.md").symlink_to("in.md")
    assert [page.slug for page in docs.pages().pages] == ["alias", "in"]
    for slug in ("leak", "folder/secret", "../outside/secret", str(outside / "secret.md")):
        with pytest.raises(NotFound):
            docs.get(slug)


def test_module_slugs_leave_out_what_is_not_its_own(world):
    made = world(
        "-- go.mod --\n-- CHANGELOG.md --\n-- Readme.md --\n-- docs/index.md --\n"
        "-- vendor/x/a.md --\n-- x/testdata/a.md --\n-- sub/go.mod --\n-- sub/a.md --\n"
    )
    assert guide_slugs(DirTree(made.path())) == ("Readme", "CHANGELOG", "docs")


def test_tree_with_too_many_pages_is_refused(site, monkeypatch):
    docs = site(PAGES)
    monkeypatch.setattr(index, "MAX_PAGES", 3)
    with pytest.raises(InvalidInput, match="more than 3 guides"):
        docs.pages()


def test_added_source_lasts_until_it_is_removed(site):
    docs = site(PAGES)
    docs.world.write("LICENSE", "Apache License\r\n  Version 2.0")
    (source,) = docs.reopen().sources(None, Budget()).sources
    assert (source.name, source.kind, source.license) == ("docs", "folder", "Apache-2.0")
    docs.reopen().remove("docs")
    with pytest.raises(NotFound, match="no guide source 'docs'"):
        docs.pages()
    assert (docs.root / "README.MD").exists()


@pytest.mark.parametrize(
    ("name", "folder", "cause"),
    [
        ("docs", "", "is taken"),
        ("hermes", "", "is taken"),
        ("../x", "", "cannot name"),
        ("example.com", "", "cannot name"),
        ("new", "missing", "not a folder"),
        ("new", "../../proxy", "no Markdown"),
    ],
)
def test_bad_addition_is_refused_and_leaves_nothing(site, name, folder, cause):
    docs = site(PAGES)
    with pytest.raises(InvalidInput, match=cause):
        docs.guides.add(name, docs.world.path(folder), Budget())
    assert docs.guides.names() == ["docs"]


def test_request_cannot_name_a_location(site):
    docs = site(PAGES)
    for location in (str(docs.root), docs.root.as_uri(), "../app"):
        with pytest.raises(InvalidInput, match="godocent guides add"):
            docs.pages(source=location)


def test_source_in_the_first_format_is_read_and_a_later_one_is_named(site):
    docs = site(PAGES)
    folder = docs.world.cache / "guides" / "sources"
    record = '{"format":%d,"location":"%s","ref":null,"subfolder":"","site":"https://x.example/d"}'
    (folder / "old.json").write_text(record % (1, docs.root))
    (folder / "new.json").write_text(record % (2, docs.root))
    assert docs.get("/d/guide", source="old").url == "https://x.example/d/guide"
    (problem,) = docs.search("guide", source=None).problems
    assert (problem.source, "newer godocent" in problem.reason) == ("new", True)


def test_preset_prefers_its_variable_then_the_usual_folder_then_upstream(site, repository):
    commit = repository.commit({"website/docs/a.md": "# Upstream"})
    redirect = {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{repository.url}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/NousResearch/hermes-agent.git",
        "GODOCENT_OFFLINE": "1",
    }
    docs = site("-- set/a.md --\n# Configured\n", HOME="$ROOT", **redirect)
    with pytest.raises(NotFound, match="--guides hermes"):
        docs.get("a", source="hermes")
    docs.guides.enable(["hermes"])
    guide = docs.get("a", source="hermes")
    assert (guide.content, guide.source.revision) == ("# Upstream", commit)
    assert guide.url == "https://hermes-agent.nousresearch.com/docs/a"
    docs.world.write(".hermes/hermes-agent/website/docs/a.md", "# Usual")
    assert docs.get(guide.url, source="hermes").content == "# Usual"
    docs.world.env["HERMES_DOCS_DIR"] = "~/set"
    assert docs.reopen().get(None, "hermes", "a", Budget()).content == "# Configured"
    docs.world.env["HERMES_DOCS_DIR"] = docs.world.path("missing")
    with pytest.raises(InvalidInput, match="HERMES_DOCS_DIR is"):
        docs.reopen().get(None, "hermes", "a", Budget())


def test_unknown_preset_is_refused(site):
    with pytest.raises(InvalidInput, match="Use tailwind or hermes"):
        site().guides.enable(["tailwind,bootstrap"])
