"""A floor under the ranking, on real packages. Lost or broken weights fall through it."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from godocent.base.budget import Budget
from godocent.features.search import model, purposes
from support.caches import opened
from support.clients import run_cli
from support.gotool import MACHINE_ENV

QUERIES = Path(__file__).parents[1] / "benchmarks" / "symbol_queries" / "std-dev.jsonl"


def test_the_standard_librarys_queries_keep_their_scores(world):
    cases = [json.loads(line) for line in QUERIES.read_text().splitlines()]
    firsts = []
    with opened(world("-- go.mod --\nmodule example.com/app\n")) as library:
        for case in cases:
            hits = library.search.symbols(library.project(), case["query"], 5, Budget()).hits
            firsts.append([hit.symbol in case["relevant"] for hit in hits])
    assert sum(map(any, firsts)) >= 0.91 * len(cases)
    assert sum(each[0] for each in firsts) >= 0.76 * len(cases)


def test_a_standard_symbol_is_found_by_a_purpose_that_its_docs_do_not_state(world):
    with opened(world("-- go.mod --\nmodule example.com/app\n")) as library:
        found = library.search.symbols(library.project(), "who may run my script", 5, Budget())
    assert "os.Chmod" in [hit.symbol for hit in found.hits]


def test_each_symbol_with_purposes_is_in_the_standard_library(world):
    lines = Path(purposes.__file__).with_suffix(".txt").read_text().splitlines()
    listed = [line.partition(": ")[0] for line in lines if not line.startswith("#")]
    with opened(world("-- go.mod --\nmodule example.com/app\n")) as library:
        search = partial(library.search.symbols, library.project())
        unknown = [
            symbol
            for symbol in listed
            if symbol not in (hit.symbol for hit in search(symbol, 5, Budget()).hits)
        ]
    assert len(listed) > 1000 and not unknown


@pytest.fixture
def model_folder():
    """The hub's own client fetches it, with the machine's settings."""
    if not model.is_installed():
        pytest.skip("the extra `semantic` is not installed")
    files = ["onnx/model_quantized.onnx", "tokenizer.json"]
    fetch = "from huggingface_hub import snapshot_download as fetch\n"
    fetch += f"print(fetch({model.DEFAULT_MODEL!r}, allow_patterns={files}))"
    done = subprocess.run(
        [sys.executable, "-c", fetch], env=MACHINE_ENV, capture_output=True, text=True
    )
    if done.returncode:
        pytest.skip(f"the hub did not give the model: {done.stderr[-200:]}")
    return done.stdout.strip()


def test_a_word_of_a_question_has_a_vector_of_its_own(model_folder):
    files = ("onnx/model_quantized.onnx", "tokenizer.json")
    embedder = model.Model(*(f"{model_folder}/{name}" for name in files))
    text = "Feed the giraffes on Sunday"
    whole, animal, day, absent = embedder.in_context(text, ["giraffes", "sunday", "invoice"])
    same, zebra, weekend = embedder.vectors([text, "zebra", "weekend"])
    assert whole @ same > 0.98 and not absent.any()
    assert animal @ zebra > day @ zebra and day @ weekend > animal @ weekend


def test_a_model_finds_what_shares_no_word_with_the_question(world, model_folder):
    w = world("-- go.mod --\nmodule example.com/zoo\n")
    w.write(
        "zoo.go",
        "package zoo\n\n// Nourish gives a meal to a beast.\nfunc Nourish() {}\n\n"
        "// Invoice bills a visitor.\nfunc Invoice() {}\n",
    )

    def first():
        done = run_cli(w, "search", "--module", "zoo", "--json", "feed hungry animals")
        return [each["symbol"] for each in json.loads(done.stdout)["results"][:1]]

    assert first() == []
    assert run_cli(w, "model", model_folder).returncode == 0
    assert first() == ["example.com/zoo.Nourish"]
    refused = run_cli(w, "model", w.path())
    assert refused.returncode == 2 and first() == ["example.com/zoo.Nourish"]
    assert run_cli(w, "model", "--remove").returncode == 0 and first() == []
