import time

import pytest

from godocent.base.budget import Budget
from godocent.base.errors import InvalidInput, NetworkError, ParseError, Timeout, Unavailable
from godocent.base.model.packages import FoundPackage
from godocent.sources.pkgsite import Pkgsite
from godocent.sources.rate_limit import Pace
from support.services import SearchApi, hang, status


@pytest.fixture
def api():
    mock = SearchApi(page_size=2)
    for name in ("a", "b", "c", "d"):
        mock.add(f"example.com/{name}", "A router.")
    return mock.add("example.com/go-chi/v5", "A router & more.", version="v5.0.0")


@pytest.fixture
def server(loopback, api):
    return loopback(hook=api)


@pytest.fixture
def site(connect, server):
    return lambda **env: Pkgsite(*connect(**{"GODOCENT_PKGSITE_URL": server.url} | env)[:2])


def paths(found):
    return [package.path.removeprefix("example.com/") for package in found.packages]


def test_pages_are_followed_up_to_the_limit_and_then_cached(site, server):
    assert paths(site().search("router", 3, Budget())) == ["a", "b", "c"]
    assert paths(site().search(" router\n", 3, Budget())) == ["a", "b", "c"]
    assert len(server.requests) == 2


def test_any_text_is_sent_as_text(site):
    (found,) = site().search("& more", 10, Budget()).packages
    path = "example.com/go-chi/v5"
    assert found == FoundPackage(path, "chi", "A router & more.", path, "v5.0.0")


def test_null_items_are_no_results_and_an_empty_page_is_not_the_end(site, api):
    assert paths(site().search("nothing", 5, Budget())) == []
    api.faults = [status(200, '{"items": null, "total": -1, "nextPageToken": "3"}')]
    assert paths(site().search("router", 5, Budget())) == ["d", "go-chi/v5"]


def test_a_token_that_repeats_ends_the_search(site, api, server):
    api.faults = [status(200, '{"items": [], "nextPageToken": "same"}')] * 9
    assert paths(site().search("router", 5, Budget())) == []
    assert len(server.requests) == 2


def test_a_failure_is_retried_no_sooner_than_the_service_asks(site, api):
    api.faults = [status(503), status(429, retry_after=1)]
    start = time.monotonic()
    assert paths(site().search("router", 1, Budget())) == ["a"]
    assert time.monotonic() - start >= 1


def test_a_long_retry_after_holds_back_later_requests_too(site, api, server):
    api.faults, client = [status(429, retry_after=120)], site()
    with pytest.raises(NetworkError, match="429"):
        client.search("router", 1, Budget())
    with pytest.raises(NetworkError, match="rate limit"):
        client.search("other", 1, Budget())
    assert len(server.requests) == 1


def test_requests_past_the_burst_are_spaced():
    pace, start = Pace("a site", per_second=50, burst=3), time.monotonic()
    for _ in range(8):
        pace.wait(Budget())
    assert time.monotonic() - start >= 5 / 50


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (status(500), NetworkError),
        (status(404), NetworkError),
        (status(200, "<html>Log in</html>"), ParseError),
        (status(200, '{"results": []}'), ParseError),
        (hang, Timeout),
    ],
)
def test_a_failure_is_a_typed_error_and_never_an_empty_result(site, api, fault, error):
    api.faults = [fault] * 3
    timeout = "0.2" if fault is hang else "30"
    with pytest.raises(error):
        site(GODOCENT_REQUEST_TIMEOUT=timeout).search("router", 1, Budget())


def test_an_outage_serves_expired_results_marked_stale(site, api):
    assert not site().search("router", 2, Budget()).stale
    api.faults = [status(502)] * 3
    for env in ({}, {"GODOCENT_OFFLINE": "1"}):
        found = site(GODOCENT_CACHE_TTL="0", **env).search("router", 2, Budget())
        assert (paths(found), found.stale) == (["a", "b"], True)


def test_earlier_results_are_known_with_the_service_off(site):
    site().search("router", 2, Budget())
    off = site(GODOCENT_PKGSITE_URL="off")
    assert [package.name for package in off.cached_packages()] == ["a", "b"]
    with pytest.raises(Unavailable, match="off"):
        off.search("router", 2, Budget())


@pytest.mark.parametrize(
    "query",
    [
        "corp.example/secret",
        'like "corp.example/secret/db"?',
        "https://Corp.Example/secret.git",
        "git@corp.example:secret",
        "corp.example/secret.Open@v1.0.0",
    ],
)
def test_a_private_path_is_never_sent(site, server, query):
    client = site(GOPRIVATE="corp.example/secret")
    with pytest.raises(InvalidInput, match="private"):
        client.search(query, 5, Budget())
    with pytest.raises(Unavailable, match="private"):
        client.package("corp.example/secret/db", None, None, Budget())
    assert server.requests == []


@pytest.mark.parametrize(("query", "limit"), [(" ", 5), ("x" * 501, 5), ("x", 0), ("x", 1001)])
def test_a_bad_query_or_limit_is_refused(site, query, limit):
    with pytest.raises(InvalidInput):
        site().search(query, limit, Budget())
