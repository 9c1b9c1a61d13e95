"""Measure how well and how fast symbols are searched.

    python tests/benchmarks/symbol_ranking.py [QUERIES ...] [--misses] [--model DIR] [--keep DIR]

QUERIES has a JSON object on each line: {"query": "...", "relevant": ["importpath.Name", ...]}.
Any listed symbol counts, and MRR is taken over the first ten results. A line may name one of
PROJECTS as its "project"; by default only the standard library is searched. With no file, the
model-labelled ones in symbol_queries/ are used. The go command downloads the modules.
"""

import argparse
import json
import resource
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from godocent.base.budget import Budget
from godocent.features.search import model
from godocent.library import Library
from support.gotool import real_modules
from support.world import World

QUERIES = Path(__file__).with_name("symbol_queries")
ROUNDS = 3
INDIRECT = (
    "golang.org/x/sys@v0.48.0",
    "golang.org/x/net@v0.60.0",
    "golang.org/x/text@v0.42.0",
    "google.golang.org/protobuf@v1.36.12",
)
# The direct dependencies of each. No development query is about the modules of the last two.
PROJECTS = {
    "std": (),
    "tool": (
        "github.com/spf13/cobra@v1.10.2",
        "github.com/spf13/pflag@v1.0.9",
        "github.com/samber/lo@v1.53.0",
        "github.com/go-chi/chi/v5@v5.2.3",
        "gopkg.in/yaml.v3@v3.0.1",
        "golang.org/x/sync@v0.23.0",
        "google.golang.org/grpc@v1.85.0",
    ),
    "service": (
        "github.com/gin-gonic/gin@v1.10.1",
        "github.com/jackc/pgx/v5@v5.7.2",
        "go.uber.org/zap@v1.27.0",
        "github.com/stretchr/testify@v1.10.0",
        "github.com/google/uuid@v1.6.0",
        "github.com/gorilla/websocket@v1.5.3",
        "github.com/golang-jwt/jwt/v5@v5.2.1",
    ),
    "client": (
        "github.com/go-resty/resty/v2@v2.16.2",
        "github.com/rs/zerolog@v1.33.0",
        "github.com/jmoiron/sqlx@v1.4.0",
        "github.com/robfig/cron/v3@v3.0.1",
        "github.com/tidwall/gjson@v1.18.0",
        "github.com/cenkalti/backoff/v4@v4.3.0",
        "github.com/PuerkitoBio/goquery@v1.10.0",
        "golang.org/x/oauth2@v0.24.0",
        "github.com/pkg/errors@v0.9.1",
    ),
    "worker": (
        "github.com/urfave/cli/v2@v2.27.5",
        "github.com/nats-io/nats.go@v1.37.0",
        "github.com/go-playground/validator/v10@v10.20.0",
        "github.com/spf13/afero@v1.11.0",
        "github.com/Masterminds/semver/v3@v3.3.1",
        "github.com/hashicorp/golang-lru/v2@v2.0.7",
        "github.com/fatih/color@v1.18.0",
        "go.uber.org/mock@v0.5.0",
        "golang.org/x/term@v0.46.0",
    ),
    "shop": (
        "github.com/labstack/echo/v4@v4.13.3",
        "gorm.io/gorm@v1.25.12",
        "github.com/redis/go-redis/v9@v9.7.0",
        "github.com/shopspring/decimal@v1.4.0",
        "github.com/sirupsen/logrus@v1.9.3",
        "golang.org/x/crypto@v0.57.0",
    ),
    "daemon": (
        "github.com/gorilla/mux@v1.8.1",
        "github.com/spf13/viper@v1.19.0",
        "github.com/prometheus/client_golang@v1.20.5",
        "github.com/fsnotify/fsnotify@v1.8.0",
        "go.etcd.io/bbolt@v1.3.11",
        "golang.org/x/time@v0.9.0",
        "github.com/google/go-cmp@v0.7.0",
    ),
}
# These have a program that imports each module. Only fresh queries are about the last four.
TASK_PROJECTS = {
    "cluster": (
        "github.com/hashicorp/raft@v1.7.1",
        "github.com/hashicorp/memberlist@v0.5.1",
        "github.com/dgraph-io/badger/v4@v4.5.0",
    ),
    "queue": (
        "go.mongodb.org/mongo-driver@v1.17.1",
        "github.com/rabbitmq/amqp091-go@v1.10.0",
        "github.com/hibiken/asynq@v0.25.1",
    ),
    "desk": (
        "github.com/rivo/tview@v0.42.0",
        "github.com/yuin/goldmark@v1.7.8",
        "github.com/alecthomas/kong@v1.6.0",
    ),
    "bot": (
        "github.com/go-rod/rod@v0.116.2",
        "github.com/google/go-github/v66@v66.0.0",
        "github.com/slack-go/slack@v0.15.0",
    ),
    "edge": (
        "github.com/valyala/fasthttp@v1.58.0",
        "go.opentelemetry.io/otel@v1.33.0",
        "go.opentelemetry.io/otel/trace@v1.33.0",
        "go.opentelemetry.io/otel/metric@v1.33.0",
        "go.opentelemetry.io/otel/sdk@v1.33.0",
        "github.com/eclipse/paho.mqtt.golang@v1.5.0",
    ),
    "api": (
        "github.com/gin-gonic/gin@v1.10.1",
        "github.com/jackc/pgx/v5@v5.7.2",
        "go.uber.org/zap@v1.27.0",
        "google.golang.org/grpc@v1.85.0",
    ),
    "events": (
        "github.com/segmentio/kafka-go@v0.4.47",
        "github.com/Masterminds/squirrel@v1.5.4",
        "github.com/gorilla/sessions@v1.4.0",
    ),
    "mailer": (
        "github.com/miekg/dns@v1.1.62",
        "github.com/pkg/sftp@v1.13.7",
        "github.com/wneessen/go-mail@v0.5.2",
    ),
    "reports": (
        "github.com/blevesearch/bleve/v2@v2.4.4",
        "github.com/go-pdf/fpdf@v0.9.0",
        "github.com/disintegration/imaging@v1.6.2",
    ),
    "planner": (
        "github.com/go-co-op/gocron/v2@v2.14.0",
        "github.com/charmbracelet/huh@v0.6.0",
        "go.etcd.io/etcd/client/v3@v3.5.17",
    ),
}
PROJECTS |= TASK_PROJECTS


def read_cases(path):
    lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    return [{"project": "std"} | json.loads(line) for line in lines if line.strip()]


@contextmanager
def searcher(keep=None, model_folder=None):
    """Yield a library, and a function that makes one of PROJECTS. Its cache is empty, or `keep`."""
    with tempfile.TemporaryDirectory() as base:
        cache = {"GODOCENT_CACHE_DIR": keep} if keep else {}
        world = World(base, GOMODCACHE=real_modules().folder, GOPROXY="off", **cache)
        library = Library(world.settings)
        model.remove(world.settings.cache_dir)
        if model_folder:
            model.set_up(world.settings.cache_dir, model_folder)

        def project(name):
            direct = PROJECTS[name]
            indirect = INDIRECT if direct else ()
            real_modules(*direct, *indirect)
            lines = [*direct, *(f"{each} // indirect" for each in indirect)]
            required = "".join(f"require {line.replace('@', ' ')}\n" for line in lines)
            path = world.write(f"{name}/go.mod", f"module example.com/app\ngo 1.24\n{required}")
            if name in TASK_PROJECTS:
                imports = "".join(f'import _ "{each.partition("@")[0]}"\n' for each in direct)
                world.write(f"{name}/main.go", f"package main\n{imports}")
            return library.project(str(path.parent))

        yield library, project
        library.close()


def timed(work, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments)
    return result, time.perf_counter() - wall, time.process_time() - cpu


def p95(values):
    return statistics.quantiles(values, n=20)[-1] * 1000


def score(cases, search, misses):
    runs = [timed(search, case["project"], case["query"]) for case in cases * ROUNDS]
    answers, walls, cpus = zip(*runs, strict=True)
    ranks = []
    for case, answer in zip(cases, answers, strict=False):
        symbols = [hit.symbol for hit in answer.hits]
        rank = next((n for n, each in enumerate(symbols, 1) if each in case["relevant"]), 0)
        ranks.append(rank)
        if misses and rank != 1:
            print(f"  rank {rank or '-'}: {case['query']!r} gave {', '.join(symbols[:3])}")
    found = sum(0 < rank <= 5 for rank in ranks)
    print(f"top five     {found} of {len(ranks)} ({found / len(ranks):.1%})")
    print(f"top thirty   {sum(map(bool, ranks)) / len(ranks):.1%}")
    print(
        f"MRR          {statistics.mean(1 / rank if 0 < rank <= 10 else 0 for rank in ranks):.3f}"
    )
    print(f"query p95    {p95(walls):.1f} ms wall, {p95(cpus):.1f} ms CPU", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("queries", nargs="*", default=sorted(QUERIES.glob("*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="list queries not answered first")
    parser.add_argument("--model", help="a model's folder, to search by meaning too")
    parser.add_argument("--keep", help="a cache folder to use again")
    options = parser.parse_args()
    files = {Path(path).name: read_cases(path) for path in options.queries}
    names = dict.fromkeys(["std", *(case["project"] for each in files.values() for case in each)])
    with searcher(options.keep, options.model) as (library, make):
        projects = {name: make(name) for name in names}

        def search(name, query):
            return library.search.symbols(projects[name], query, 30, Budget())

        for name in names:
            found, wall, cpu = timed(search, name, "index")
            assert not found.skipped, found.skipped
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            peak /= 2**20 if sys.platform == "darwin" else 2**10
            print(f"index {name:8} {wall:.2f} s wall, {cpu:.2f} s CPU, {peak:.0f} MiB at the peak")
        for name, cases in files.items():
            print(f"\n{name}")
            score(cases, search, options.misses)


if __name__ == "__main__":
    main()
