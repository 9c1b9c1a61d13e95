import shutil

import pytest

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NetworkError, NotFound, Timeout
from godocent.sources import git_checkouts

MIT = "Permission is hereby granted, free of charge,\nto any person"


def added(site, repository, **options):
    docs = site()
    docs.guides.add("docs", repository.url, Budget(), **options)
    return docs


def kept_files(docs):
    folder = docs.world.cache / "guides" / "checkouts"
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_moved_branch_shows_only_after_a_refresh(site, repository):
    first = repository.commit({"docs/a.md": "# apple", "docs/b.md": "# old"})
    docs = added(site, repository, ref="main", subfolder="docs/")
    assert docs.search("apple").hits[0].source.revision == first
    second = repository.commit({"docs/a.md": "# melon", "docs/b.md": "# new"})
    guide = docs.get("b")
    assert (guide.content, guide.source.revision) == ("# old", first)
    assert docs.reopen().refresh("docs", Budget()).source.revision == second
    guide = docs.get("docs/b.md")
    assert (guide.content, guide.source.revision) == ("# new", second)
    assert (docs.slugs("apple"), docs.slugs("melon")) == ([], ["a"])


def test_due_branch_refreshes_itself_and_a_commit_never_does(site, repository, monkeypatch):
    monkeypatch.setattr(git_checkouts, "FRESH_SECONDS", 0)
    first = repository.commit({"a.md": "# one"})
    docs = added(site, repository)
    docs.guides.add("fixed", repository.url, Budget(), ref=first)
    for text in ("# two", "# three", "# four"):
        commit = repository.commit({"a.md": text})
        assert (docs.get("a").content, docs.get("a").source.revision) == (text, commit)
    assert docs.get("a", source="fixed").source.revision == first
    assert kept_files(docs).count("a.md") <= 3


def test_annotated_tag_resolves_to_its_commit(site, repository):
    commit = repository.commit({"a.md": "# tagged"})
    repository.git("tag", "--annotate", "--no-sign", "--message=v1", "v1")
    repository.commit({"a.md": "# later"})
    guide = added(site, repository, ref="v1").get("a")
    assert (guide.content, guide.source.revision) == ("# tagged", commit)


def test_checkout_holds_only_pages_and_the_licence(site, repository):
    files = ["d [x]/a.MD", "d [x]/deep/b.mdx", "d [x]/logo.png", "other/c.md", "main.go"]
    repository.commit(dict.fromkeys(files, "text") | {"LICENSE": MIT})
    docs = added(site, repository, subfolder="d [x]")
    assert kept_files(docs) == ["LICENSE", "a.MD", "b.mdx", "state.json"]
    assert docs.pages().source.license == "MIT"
    docs.guides.remove("docs")
    assert kept_files(docs) == []


def test_kept_checkout_answers_when_the_repository_is_gone(site, repository, monkeypatch):
    monkeypatch.setattr(git_checkouts, "FRESH_SECONDS", 0)
    commit = repository.commit({"a.md": "# kept"})
    docs = added(site, repository)
    shutil.rmtree(repository.root)
    shutil.rmtree(docs.world.cache / "index")
    guide = docs.get("a")
    assert (guide.content, guide.source.revision) == ("# kept", commit)
    assert "may have moved on" in guide.source.notes[0]
    with pytest.raises(NotFound, match="git fetch failed"):
        docs.guides.refresh("docs", Budget())
    assert docs.get("a").content == "# kept"


def test_deleted_checkout_is_fetched_again(site, repository):
    repository.commit({"a.md": "# back"})
    docs = added(site, repository)
    shutil.rmtree(docs.world.cache / "guides" / "checkouts")
    assert docs.guides.sources(None, Budget()).sources[0].revision is None
    assert docs.get("a").content == "# back"


def test_links_in_a_repository_do_not_lead_out(site, repository, tmp_path):
    (tmp_path / "secret.md").write_text("# Secret")
    (repository.root / "leak.md").symlink_to(tmp_path / "secret.md")
    (repository.root / "out.md").symlink_to(tmp_path)
    repository.commit({"a.md": "# A"})
    assert [page.slug for page in added(site, repository).pages().pages] == ["a"]
    with pytest.raises(NotFound):
        added(site, repository, subfolder="out.md")


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"ref": "nowhere"}, NotFound),
        ({"subfolder": "nowhere"}, NotFound),
        ({"ref": "--upload-pack=x"}, InvalidInput),
        ({"ref": "main:other"}, InvalidInput),
        ({"subfolder": "../up"}, InvalidInput),
        ({"location": "ext::false"}, InvalidInput),
    ],
)
def test_bad_git_source_is_refused_and_leaves_nothing(site, repository, options, error):
    repository.commit({"a.md": "# A"})
    docs = site()
    with pytest.raises(error):
        docs.guides.add("docs", budget=Budget(), **{"location": repository.url, **options})
    assert (docs.guides.names(), kept_files(docs)) == ([], [])


def test_server_that_hangs_ends_in_a_timeout(site, loopback):
    server = loopback(hook=lambda exchange: exchange.hang())
    with pytest.raises(Timeout, match="git fetch took over"):
        site(GODOCENT_REQUEST_TIMEOUT="0.25").guides.add("docs", f"{server.url}/r.git", Budget())


def test_login_page_is_an_error_without_the_password(site, loopback):
    server = loopback(hook=lambda exchange: exchange.reply(403, "<html>Log in</html>"))
    with pytest.raises(NetworkError, match="403") as caught:
        site().guides.add("docs", server.url.replace("://", "://me:hunter2@"), Budget())
    assert "hunter2" not in str(caught.value)


def test_offline_asks_no_server(site, loopback):
    server = loopback()
    with pytest.raises(NotFound, match="GODOCENT_OFFLINE"):
        site(GODOCENT_OFFLINE="1").guides.add("docs", f"{server.url}/r.git", Budget())
    assert server.requests == []


def test_folder_in_a_repository_reports_its_commit(site, repository):
    commit = repository.commit({"docs/a.md": "# A"})
    listed = site().guides.add("docs", str(repository.root), Budget(), subfolder="docs")
    assert (listed.source.kind, listed.source.revision) == ("folder", commit)
