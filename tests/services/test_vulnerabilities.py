import pytest

from godocent.base.budget import Budget
from godocent.base.errors import Pending
from godocent.base.model.vulns import Vuln, VulnImport, VulnReport
from godocent.sources.vulndb import VulnDb
from support.services import VulnDatabase, hang, status

MODULE = "example.com/kv"


@pytest.fixture
def entries():
    imports = [{"path": f"{MODULE}/log", "symbols": ["Log.Flush"], "goos": ["windows"]}]
    return VulnDatabase().add("GO-1", MODULE, fixed="1.2.0", imports=imports, aliases=["CVE-1"])


@pytest.fixture
def server(loopback, entries):
    return loopback(hook=entries)


@pytest.fixture
def database(connect, server):
    return lambda **env: VulnDb(*connect(**{"GODOCENT_VULNDB_URL": server.url} | env))


def test_a_report_names_the_symbols_and_the_fix(database):
    affected = VulnImport(f"{MODULE}/log", ("Log.Flush",), ("windows",))
    url = "https://pkg.go.dev/vuln/GO-1"
    vuln = Vuln("GO-1", f"A flaw in {MODULE}", ("CVE-1",), "v1.2.0", url, (affected,))
    assert database().affecting(MODULE, "v1.1.0", Budget()) == VulnReport(True, vulns=(vuln,))


def test_an_entry_from_the_beginning_takes_in_untagged_versions(database):
    assert database().affecting(MODULE, "v0.0.0-20200101000000-0123456789ab", Budget()).vulns


def test_modules_are_matched_here_and_only_open_entries_are_fetched(database, server):
    client = database()
    assert client.affecting("example.com/other", "v1.0.0", Budget()) == VulnReport(True)
    assert client.affecting(MODULE, "v1.2.0", Budget()) == VulnReport(True)
    assert server.requests == ["/index/modules.json"]


@pytest.mark.parametrize(
    ("module", "version", "fixes"),
    [
        ("example.com/m", "v1.9.0", []),
        ("example.com/m", "v1.20.0", ["v1.20.5"]),
        ("example.com/m", "v1.20.5-0.20240101000000-0123456789ab", ["v1.20.5"]),
        ("example.com/m", "v1.20.10", []),
        ("example.com/m", "v3.0.0+incompatible", [None]),
        ("std", "go1.20", ["go1.20.5"]),
        ("std", "go1.20.5", []),
        ("std", "go1.21rc2", ["go1.21.0"]),
        ("std", "go1.21.0", []),
    ],
)
def test_ranges_include_their_start_and_exclude_their_fix(
    database, entries, module, version, fixes
):
    events = [
        *({"introduced": "1.10.0"}, {"fixed": "1.20.5"}),
        *({"introduced": "1.21.0-0"}, {"fixed": "1.21.0"}),
        {"introduced": "2.0.0"},
    ]
    entries.add("GO-2", "example.com/m", events=events).add("GO-3", "stdlib", events=events)
    report = database(GOPRIVATE="std").affecting(module, version, Budget())
    assert (report.checked, [vuln.fixed for vuln in report.vulns]) == (True, fixes)


def test_a_withdrawn_entry_goes_once_the_index_says_that_it_changed(database, entries, server):
    for _ in range(2):
        assert database(GODOCENT_CACHE_TTL="0").affecting(MODULE, "v1.0.0", Budget()).vulns
    assert server.requests.count("/ID/GO-1.json") == 1
    entries.add("GO-1", MODULE, withdrawn="2025-01-01T00:00:00Z")
    assert database(GODOCENT_CACHE_TTL="0").affecting(MODULE, "v1.0.0", Budget()).vulns == ()


@pytest.mark.parametrize(
    ("env", "version", "reason"),
    [
        ({"GOPRIVATE": "example.com"}, "v1.0.0", "private"),
        ({"GODOCENT_VULNDB_URL": "off"}, "v1.0.0", "off"),
        ({"GODOCENT_OFFLINE": "1"}, "v1.0.0", "GODOCENT_OFFLINE"),
        ({}, None, "version"),
    ],
)
def test_what_cannot_be_asked_is_not_checked(database, server, env, version, reason):
    report = database(**env).affecting(MODULE, version, Budget())
    assert (report.checked, server.requests) == (False, [])
    assert reason in report.reason


@pytest.mark.parametrize("fault", [status(500), status(404), status(200)])
def test_a_failed_index_is_not_checked_and_not_asked_for_each_module(
    database, entries, server, fault
):
    entries.faults, client = [fault] * 3, database()
    assert not client.affecting(MODULE, "v1.0.0", Budget()).checked
    asked = len(server.requests)
    assert not client.affecting("example.com/other", "v1.0.0", Budget(0)).checked
    assert len(server.requests) == asked


def test_a_missing_entry_is_not_checked(database, entries):
    entries.faults = [lambda exchange: None, status(404), status(404)]
    assert not database().affecting(MODULE, "v1.0.0", Budget()).checked


def test_with_no_time_to_wait_the_load_goes_on_and_disk_answers_next_time(
    database, entries, server
):
    entries.faults, client = [hang], database()
    with pytest.raises(Pending):
        client.affecting(MODULE, "v1.0.0", Budget(0))
    server.release()
    report = client.affecting(MODULE, "v1.0.0", Budget())
    assert report.vulns
    assert database().affecting(MODULE, "v1.0.0", Budget(0)) == report
    assert server.requests == ["/index/modules.json", "/ID/GO-1.json"]


@pytest.mark.parametrize("seconds", [0, None])
def test_an_outage_serves_the_old_report_marked_stale(database, entries, seconds):
    database().affecting(MODULE, "v1.0.0", Budget())
    entries.faults = [status(503)] * 3
    report = database(GODOCENT_CACHE_TTL="0").affecting(MODULE, "v1.0.0", Budget(seconds))
    assert (report.checked, report.stale, len(report.vulns)) == (True, True, 1)
