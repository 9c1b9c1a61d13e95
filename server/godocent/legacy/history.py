"""`reference.history`, whose look-up took a loader."""

import os

from godocent.base.budget import Budget
from godocent.features.docs import history
from godocent.golang.types.packages import Package
from godocent.project.loader import Loader

CHUNK_BYTES = history.CHUNK_BYTES


def added_in(loader: Loader, package: Package, name: str = "") -> int:
    return history.added_in(loader.session(loader.project_of(os.getcwd()), Budget()), package, name)
