import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from godocent.base.errors import InvalidInput, NotFound
from support.probe import Probe
from support.samples import TWO_TEAS
from support.world import World

PIECES = ["tea", "example.com", "Brew", "errors", "v1.0.0", "v1", "latest", "go1", "é", "\0"]
PIECES += [*"./@ *()\\%#?\n", "..", "/v2", "example.com/tea"]


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(World(tmp_path_factory.mktemp("targets"), TWO_TEAS))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=20))
def test_any_target_gets_docs_or_a_typed_error(probe, target):
    try:
        origin = probe.model(target).origin
    except (NotFound, InvalidInput) as error:
        assert error.cause
    else:
        assert origin.pinned or "@" in target


@given(
    st.sampled_from(["tea", "example.com/tea"]),
    st.sampled_from(["{}.Brew@{}", "{}@{}.Brew", "{}@{} Brew", "  {}.Brew@{}\n"]),
    st.sampled_from(["v1.0.0", "v1.1.0"]),
)
def test_each_spelling_gives_the_version_that_it_names(probe, package, form, version):
    doc = probe.model(form.format(package, version))
    assert (doc.name, doc.origin.version) == ("Brew", version)
