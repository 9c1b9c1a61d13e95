from datetime import UTC, datetime, timedelta

import pytest

from godocent.base.budget import Budget
from godocent.base.errors import NetworkError, ParseError, Unavailable
from godocent.sources.feed import Feed
from godocent.sources.http import Http
from support.services import ModuleIndex, status


@pytest.fixture
def index():
    return ModuleIndex()


@pytest.fixture
def feed(connect, loopback, index):
    url = loopback(hook=index).url

    def make(reader="", **env):
        settings = connect(**{"GODOCENT_INDEX_URL": url} | env)[0]
        return Feed(settings, Http(settings), reader, page_size=3)

    return make


def handle(feed):
    batch = feed.poll(Budget())
    feed.commit(batch)
    return [release.version for release in batch.releases]


def test_the_feed_starts_at_now_and_resumes_in_a_new_process(feed, index):
    index.publish("example.com/m", "v0.1.0", datetime.now(UTC) - timedelta(seconds=1))
    assert feed().poll(Budget()).releases == ()
    index.publish("example.com/m", "v0.2.0")
    assert handle(feed()) == ["v0.2.0"]
    assert handle(feed()) == []


def test_a_batch_comes_again_until_it_is_committed_by_that_reader(feed, index):
    handle(feed("one"))
    handle(feed("other"))
    index.publish("example.com/m", "v1.0.0")
    assert len(feed("one").poll(Budget()).releases) == 1
    assert handle(feed("one")) == handle(feed("other")) == ["v1.0.0"]


def test_paging_loses_and_repeats_nothing_when_times_are_shared(feed, index):
    handle(feed())
    now, versions = datetime.now(UTC), [f"v1.{minor}.0" for minor in range(10, 31)]
    for count, version in enumerate(versions):
        index.publish("example.com/m", version, now + timedelta(seconds=count // 2))
    assert feed().poll(Budget()).more
    assert [version for _ in range(4) for version in handle(feed())] == versions
    index.publish("example.com/m", "v2.0.0", now + timedelta(seconds=10))
    assert handle(feed()) == ["v2.0.0"]


def test_a_full_page_at_one_time_does_not_stall_the_feed(feed, index):
    handle(feed())
    now = datetime.now(UTC)
    for minor in range(4):
        index.publish("example.com/m", f"v1.{minor}.0", now + timedelta(seconds=minor // 3))
    assert handle(feed()) == ["v1.0.0", "v1.1.0", "v1.2.0", "v1.3.0"]


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (status(404), NetworkError),
        (status(200), ParseError),
        (status(200, '{"Path": "a", "Version": "v1.0.0", "Timestamp": "soon"}'), ParseError),
    ],
)
def test_a_failed_poll_loses_nothing(feed, index, fault, error):
    handle(feed())
    index.publish("example.com/m", "v1.0.0")
    index.faults = [fault]
    with pytest.raises(error):
        feed().poll(Budget())
    assert handle(feed()) == ["v1.0.0"]


def test_a_feed_that_is_off_says_so(feed):
    with pytest.raises(Unavailable, match="GODOCENT_INDEX_URL"):
        feed(GODOCENT_INDEX_URL="off").poll(Budget())
