import subprocess
from pathlib import Path

import pytest

from godocent.base.budget import Budget, Loads
from godocent.features.guides.service import Guides


class Site:
    """A folder of pages, added as the source "docs" of a world."""

    def __init__(self, made):
        self.world = made
        self.root = made.root
        self.guides = self.reopen()

    def reopen(self):
        """Return the service as another process would have it."""
        return Guides(self.world.settings, None, Loads())

    def search(self, query, source="docs", **options):
        return self.guides.search(None, query, Budget(), source, **options)

    def slugs(self, query, source="docs"):
        return [hit.page.slug for hit in self.search(query, source).hits]

    def get(self, slug, heading=None, source="docs"):
        return self.guides.get(None, source, slug, Budget(), heading)

    def pages(self, section=None, source="docs"):
        return self.guides.pages(None, source, Budget(), section)


@pytest.fixture
def site(world):
    def make(text="", **env):
        made = Site(world(text, **env))
        if text and not env:
            made.guides.add("docs", str(made.root), Budget())
        return made

    return make


class Repository:
    def __init__(self, root):
        self.root = Path(root)
        self.url = self.root.as_uri()
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("config", "uploadpack.allowFilter", "true")

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "commit.gpgSign=false", *arguments]
        done = subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self, files):
        for name, content in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=Change the pages")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path_factory):
    return Repository(tmp_path_factory.mktemp("a repository"))
