"""Asking a Locator about a World."""

import time

from godocent.base.budget import Budget, Loads
from godocent.project.locator import Locator
from godocent.project.workspace import Workspace


class Asker:
    """One process's view of a world. A second Asker shares nothing but the disk with it."""

    def __init__(self, world, fallback=None, folder=""):
        self.world = world
        self.folder = world.path(folder)
        self.workspace = Workspace(world.settings)
        self.workspace.set_folders([self.folder])
        self.locator = Locator(world.settings, self.workspace, Loads(), fallback)

    @property
    def project(self):
        return self.workspace.project(self.folder)

    def package(self, path, version=None, wait=30):
        return self.locator.package(self.project, path, Budget(wait), version=version)

    def origin(self, path, version=None, wait=30):
        return self.package(path, version, wait).module.origin

    def imported(self, path, importer=None, wait=30):
        return self.locator.imported(self.project, importer, path, Budget(wait))

    def of_file(self, path):
        return self.locator.of_file(self.workspace.project(str(path)), str(path))

    def versions(self, path):
        return self.locator.versions(self.project, path, Budget(30))

    def build_list(self):
        return self.locator.build_list(self.project, Budget(60))


def file_of(package):
    """Return the name of a package's first Go file inside its tree."""
    name = next(n for n in package.module.tree.listing(package.folder).files if n.endswith(".go"))
    return f"{package.folder}/{name}".lstrip("/")


def text_of(package):
    return package.module.tree.read(file_of(package)).decode()


def go_mod(module, *lines, go="1.24"):
    return "\n".join([f"module {module}", f"go {go}" if go else "", *lines, ""])


def release(module, version, *lines, go="1.24", packages=("",)):
    """Return txtar text for a published version whose Go files name that version."""
    text = f"-- {module}@{version}/go.mod --\n{go_mod(module, *lines, go=go)}"
    for folder in packages:
        name = f"{folder}/p.go".lstrip("/")
        text += f"-- {module}@{version}/{name} --\npackage p // {module}@{version}\n"
    return text


def app(*lines, go="1.24"):
    return f"-- go.mod --\n{go_mod('example.com/app', *lines, go=go)}"


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
