import gc
import weakref

import pytest

from godocent import workers
from godocent.base.budget import Requests


class Cycle:
    def __init__(self, size):
        self.parts = [self, *([each] for each in range(size))]


@pytest.fixture
def no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_automatic_collection")
def test_garbage_is_collected_only_when_it_has_piled_up():
    pool = workers.Workers(Requests())

    def survives(size):
        left = weakref.ref(Cycle(size))
        pool._collect_if_piled_up()
        return left() is not None

    pool._collect_if_piled_up()
    assert survives(10) and not survives(workers.PILE_BLOCKS)
