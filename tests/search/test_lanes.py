"""Arithmetic on many scores at once agrees with the same on one at a time."""

from hypothesis import given
from hypothesis import strategies as st

from godocent.features.search import lanes

SCORES = st.lists(st.sampled_from([0, 0, 1, 10, 45, 92, 93, 254, 255]) | st.integers(0, 255))


@given(SCORES, st.integers(1, 12))
def test_the_highest_are_those_of_a_stable_sort(scores, count):
    ranked = sorted(range(len(scores)), key=lambda lane: -scores[lane])
    assert lanes.highest(bytes(scores), count) == [at for at in ranked if scores[at]][:count]


@given(st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 85])] * 3)))
def test_a_prior_counts_only_where_something_fits(triples):
    first, second, priors = (bytes(each[at] for each in triples) for at in range(3))
    expected = [a + b + prior if a + b else 0 for a, b, prior in triples]
    assert [*lanes.with_priors([first, second], priors)] == expected


@given(SCORES, st.floats(0, 255))
def test_scaling_keeps_every_match_and_stays_within_its_bound(scores, to):
    for before, after in zip(scores, lanes.scaled(bytes(scores), to), strict=True):
        assert bool(before) == bool(after) and abs(after - before * to / 255) <= 1.5
