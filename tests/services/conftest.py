import pytest

from godocent.base.budget import Loads
from godocent.sources.http import Http
from godocent.sources.http_cache import HttpCache


@pytest.fixture
def connect(world):
    """Return settings, replies and loads as a new process would have them, on one shared cache."""
    place = world()
    opened = []

    def make(**env):
        place.env = base | env
        settings, loads = place.settings, Loads()
        opened.append(Http(settings))
        return settings, HttpCache(settings, opened[-1], loads), loads

    base = dict(place.env)
    yield make
    for http in opened:
        http.close()
