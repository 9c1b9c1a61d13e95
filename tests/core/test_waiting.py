import threading

import pytest

from godocent.base.background import Queue
from godocent.base.budget import BackgroundBudget, Budget, Loads, Requests
from godocent.base.errors import Cancelled, GodocentError, NetworkError, NotFetched, Pending
from godocent.base.failures import Failures

LONG = 30


@pytest.fixture
def gate():
    event = threading.Event()
    yield event
    event.set()


def test_a_child_ends_with_its_parent_and_not_the_other_way_round():
    parent = Budget(5)
    child, other = parent.within(60).no_wait(), parent.within(60)
    assert other.remaining() <= 5
    other.cancel()
    child.check()
    parent.cancel()
    assert child.cancelled
    with pytest.raises(Cancelled):
        try:
            child.check()
        except GodocentError:
            pytest.fail("a handler of failures caught a cancellation")


def test_no_wait_starts_a_load_and_disk_only_does_not(gate):
    loads, started = Loads(), threading.Event()

    def work(_):
        started.set()
        gate.wait(LONG)

    with pytest.raises(NotFetched):
        loads.run("key", "it", work, Budget().disk_only().within(LONG))
    assert not started.is_set()
    with pytest.raises(Pending):
        loads.run("key", "it", work, Budget().no_wait())
    assert started.wait(LONG)


def test_a_job_that_waits_for_a_load_lets_the_next_one_run(gate):
    queue, order, second = Queue("test"), [], threading.Event()
    queue.add(lambda: order.append(Loads().run(1, "", lambda _: gate.wait(LONG) and 1, Budget())))
    queue.add(lambda: (order.append(2), second.set()))
    queue.add(lambda: 1 / 0)
    assert second.wait(LONG)
    gate.set()
    queue.finish()
    assert order == [2, 1]


def test_a_request_that_waits_for_a_load_does_not_slow_background_work(gate, monkeypatch):
    monkeypatch.setattr("godocent.base.budget.YIELD_SECONDS", 10 * LONG)
    requests, inside, checked = Requests(), threading.Event(), threading.Event()

    def request():
        with requests:
            inside.set()
            Loads().run(1, "", lambda _: gate.wait(10 * LONG), Budget())

    def background():
        BackgroundBudget(requests).check()
        checked.set()

    threading.Thread(target=request, daemon=True).start()
    inside.wait(LONG)
    threading.Thread(target=background, daemon=True).start()
    assert checked.wait(LONG)


def test_a_failure_is_recent_for_a_time_and_known_until_forgotten():
    lasting, brief = Failures(LONG), Failures(-1)
    for each in (lasting, brief):
        each.note("key", NetworkError("down", "Wait."))
    assert str(lasting.recent("key")) == "NETWORK_ERROR: down. Wait."
    assert brief.recent("key") is None and isinstance(brief.last("key"), NetworkError)
    brief.forget("key")
    assert brief.last("key") is None
