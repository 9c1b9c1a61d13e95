"""The projects that the queries in symbol_queries/ are asked in."""

INDIRECT = (
    "golang.org/x/sys@v0.48.0",
    "golang.org/x/net@v0.60.0",
    "golang.org/x/text@v0.42.0",
    "google.golang.org/protobuf@v1.36.12",
)
# Some projects have dependencies that raise those.
RAISED = (
    *(f"golang.org/x/sys@v0.{minor}.0" for minor in range(49, 52)),
    *(f"golang.org/x/net@v0.{minor}.0" for minor in range(61, 66)),
    *(f"golang.org/x/text@v0.{minor}.0" for minor in range(43, 46)),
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
# These have a program that imports each module.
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
    "store": (
        "github.com/go-chi/chi/v5@v5.2.3",
        "github.com/jmoiron/sqlx@v1.4.0",
        "github.com/rs/zerolog@v1.34.0",
    ),
    "relay": (
        "github.com/nats-io/nats.go@v1.50.0",
        "github.com/go-resty/resty/v2@v2.16.5",
        "github.com/robfig/cron/v3@v3.0.1",
    ),
    "platform": (
        "github.com/hashicorp/consul/api@v1.33.0",
        "github.com/hashicorp/vault/api@v1.22.0",
        "github.com/sony/gobreaker@v1.0.0",
    ),
    "tooling": (
        "github.com/spf13/cobra@v1.10.1",
        "github.com/spf13/afero@v1.15.0",
        "github.com/stretchr/testify@v1.11.1",
    ),
    "screen": (
        "github.com/gdamore/tcell/v2@v2.8.1",
        "github.com/jedib0t/go-pretty/v6@v6.7.5",
        "github.com/schollz/progressbar/v3@v3.18.0",
    ),
    "gate": (
        "github.com/golang-jwt/jwt/v5@v5.3.0",
        "golang.org/x/oauth2@v0.32.0",
        "github.com/gorilla/websocket@v1.5.3",
        "github.com/casbin/casbin/v2@v2.135.0",
    ),
    "stream": (
        "github.com/twmb/franz-go@v1.22.3",
        "github.com/gocql/gocql@v1.7.0",
        "github.com/klauspost/compress@v1.20.5",
    ),
    "chat": (
        "github.com/bwmarrin/discordgo@v0.28.1",
        "gopkg.in/telebot.v3@v3.3.8",
        "github.com/tidwall/gjson@v1.21.0",
    ),
    "scraper": (
        "github.com/PuerkitoBio/goquery@v1.14.0",
        "github.com/mxschmitt/playwright-go@v0.6401.0",
        "github.com/fogleman/gg@v1.3.0",
    ),
    "storage": (
        "github.com/golang-migrate/migrate/v4@v4.20.1",
        "github.com/go-sql-driver/mysql@v1.11.0",
        "github.com/cockroachdb/pebble@v1.1.5",
    ),
    "console": (
        "github.com/charmbracelet/bubbles@v1.0.0",
        "github.com/pterm/pterm@v0.12.84",
        "github.com/urfave/cli/v2@v2.27.7",
    ),
    "workflow": (
        "go.temporal.io/sdk@v1.51.0",
        "github.com/panjf2000/ants/v2@v2.12.1",
        "github.com/go-playground/validator/v10@v10.30.6",
    ),
    "directory": (
        "github.com/go-ldap/ldap/v3@v3.4.15",
        "github.com/shirou/gopsutil/v4@v4.26.10",
        "github.com/getsentry/sentry-go@v0.50.0",
    ),
    "assistant": (
        "github.com/sashabaranov/go-openai@v1.43.0",
        "github.com/hashicorp/go-retryablehttp@v0.7.8",
        "github.com/knadh/koanf/v2@v2.4.1",
    ),
    "fixtures": (
        "github.com/DATA-DOG/go-sqlmock@v1.5.2",
        "github.com/brianvoe/gofakeit/v7@v7.18.11",
        "github.com/dop251/goja@v0.0.0-20260311135729-065cd970411c",
    ),
    "pipeline": (
        "github.com/ThreeDotsLabs/watermill@v1.5.1",
        "github.com/allegro/bigcache/v3@v3.1.0",
        "github.com/beevik/etree@v1.8.1",
    ),
    "chatbot": (
        "xorm.io/xorm@v1.4.3",
        "github.com/go-telegram-bot-api/telegram-bot-api/v5@v5.5.1",
        "github.com/hashicorp/hcl/v2@v2.25.0",
    ),
    "atlas": (
        "github.com/neo4j/neo4j-go-driver/v5@v5.28.4",
        "github.com/paulmach/orb@v0.14.0",
        "github.com/getkin/kin-openapi@v0.154.0",
    ),
    "gateway": (
        "github.com/sourcegraph/conc@v0.3.0",
        "github.com/failsafe-go/failsafe-go@v0.9.8",
        "github.com/emicklei/go-restful/v3@v3.14.0",
    ),
    "archive": (
        "github.com/looplab/fsm@v1.0.3",
        "github.com/riverqueue/river@v0.51.3",
        "github.com/jarcoal/httpmock@v1.4.2",
    ),
    "ledger": (
        "gopkg.in/ini.v1@v1.68.0",
        "github.com/tetratelabs/wazero@v1.12.0",
        "github.com/parquet-go/parquet-go@v0.34.0",
    ),
    "playground": (
        "github.com/yuin/gopher-lua@v1.1.2",
        "github.com/coder/websocket@v1.8.17",
        "github.com/alexedwards/scs/v2@v2.9.0",
    ),
    "goqu": (
        "github.com/doug-martin/goqu/v9@v9.19.0",
        "github.com/alecthomas/chroma/v2@v2.27.0",
        "github.com/godbus/dbus/v5@v5.2.4",
    ),
    "nsq": (
        "github.com/nsqio/go-nsq@v1.1.0",
        "github.com/tealeg/xlsx/v3@v3.3.13",
        "github.com/gomodule/redigo@v1.9.3",
    ),
    "graphql": (
        "github.com/graphql-go/graphql@v0.8.1",
        "github.com/go-zookeeper/zk@v1.0.4",
        "github.com/manifoldco/promptui@v0.9.0",
    ),
    "webrtc": (
        "github.com/pion/webrtc/v4@v4.2.30",
        "github.com/danielgtaylor/huma/v2@v2.40.0",
        "github.com/mattn/go-sqlite3@v1.14.55",
    ),
    "gobwas": (
        "github.com/gobwas/ws@v1.6.1",
        "github.com/go-jose/go-jose/v4@v4.1.9",
        "github.com/gavv/httpexpect/v2@v2.17.0",
    ),
    "netlink": (
        "github.com/vishvananda/netlink@v1.3.1",
        "github.com/emersion/go-imap@v1.2.1",
        "github.com/olekukonko/tablewriter@v1.1.5",
    ),
    "portal": (
        "github.com/caddyserver/certmagic@v0.25.6",
        "github.com/hashicorp/go-plugin@v1.8.0",
        "github.com/gliderlabs/ssh@v0.3.8",
    ),
    "importer": (
        "github.com/go-viper/mapstructure/v2@v2.6.0",
        "github.com/goccy/go-yaml@v1.19.2",
        "github.com/jlaffaye/ftp@v0.2.4",
    ),
    "documents": (
        "github.com/pdfcpu/pdfcpu@v0.16.4",
        "github.com/nyaruka/phonenumbers@v1.8.1",
        "github.com/jellydator/ttlcache/v3@v3.4.1",
    ),
    "monitor": (
        "github.com/julienschmidt/httprouter@v1.3.0",
        "github.com/syndtr/goleveldb@v1.0.0",
        "github.com/dgraph-io/ristretto/v2@v2.4.2",
    ),
    "proxy": (
        "github.com/lib/pq@v1.12.3",
        "github.com/elazarl/goproxy@v1.9.5",
        "github.com/vbauerster/mpb/v8@v8.17.0",
    ),
    "images": (
        "github.com/onsi/ginkgo/v2@v2.37.0",
        "github.com/google/go-containerregistry@v0.22.1",
        "github.com/microcosm-cc/bluemonday@v1.0.27",
    ),
    "studio": (
        "github.com/antchfx/xmlquery@v1.6.0",
        "github.com/wcharczuk/go-chart/v2@v2.1.2",
        "github.com/expr-lang/expr@v1.18.2",
    ),
    "billing": (
        "github.com/kardianos/service@v1.3.0",
        "github.com/avast/retry-go/v4@v4.7.0",
        "github.com/Rhymond/go-money@v1.0.15",
    ),
    "metrics": (
        "github.com/AlecAivazis/survey/v2@v2.3.7",
        "github.com/jessevdk/go-flags@v1.6.1",
        "github.com/influxdata/influxdb-client-go/v2@v2.14.0",
    ),
    "messaging": (
        "github.com/gocraft/dbr/v2@v2.7.6",
        "github.com/nicksnyder/go-i18n/v2@v2.7.0",
        "github.com/apache/pulsar-client-go@v0.21.0",
    ),
    "passkeys": (
        "github.com/go-webauthn/webauthn@v0.18.2",
        "github.com/quic-go/quic-go@v0.67.0",
        "github.com/pressly/goose/v3@v3.30.2",
    ),
    "netmon": (
        "github.com/gosnmp/gosnmp@v1.47.0",
        "github.com/alicebob/miniredis/v2@v2.41.0",
        "github.com/onsi/gomega@v1.47.1",
    ),
    "lookup": (
        "github.com/olivere/elastic/v7@v7.0.32",
        "github.com/emersion/go-smtp@v0.26.0",
        "github.com/google/cel-go@v0.32.0",
    ),
    "quota": (
        "github.com/ulule/limiter/v3@v3.11.2",
        "github.com/docker/go-units@v0.5.0",
        "github.com/h2non/gock@v1.2.0",
    ),
    "factory": (
        "github.com/gocarina/gocsv@v0.0.0-20240520201108-78e41c74b4b1",
        "github.com/gopcua/opcua@v0.9.4",
        "github.com/charmbracelet/log@v1.0.0",
    ),
    "dashboard": (
        "github.com/markbates/goth@v1.82.0",
        "github.com/redis/rueidis@v1.0.80",
        "github.com/go-echarts/go-echarts/v2@v2.6.7",
    ),
    "site": (
        "github.com/kataras/iris/v12@v12.2.12",
        "github.com/go-pg/pg/v10@v10.15.0",
        "github.com/bradfitz/gomemcache@v0.0.0-20260422231931-4d751bb6e37c",
    ),
    "invoices": (
        "github.com/signintech/gopdf@v0.38.6",
        "github.com/upper/db/v4@v4.10.2",
        "github.com/go-ozzo/ozzo-validation/v4@v4.5.0",
    ),
    "reader": (
        "github.com/awesome-gocui/gocui@v1.1.0",
        "github.com/charmbracelet/glamour@v1.0.1",
        "github.com/hashicorp/go-getter@v1.8.10",
    ),
    "catalog": (
        "github.com/go-kit/kit@v0.13.0",
        "github.com/meilisearch/meilisearch-go@v0.37.0",
        "github.com/flosch/pongo2/v6@v6.0.0",
    ),
    # Only the fresh questions are asked in the rest.
    "tracker": (
        "github.com/99designs/gqlgen@v0.17.98",
        "github.com/andygrunwald/go-jira@v1.16.1",
        "github.com/dustin/go-humanize@v1.1.0",
    ),
    "warehouse": (
        "github.com/ClickHouse/clickhouse-go/v2@v2.51.0",
        "github.com/confluentinc/confluent-kafka-go/v2@v2.14.1",
        "github.com/gofrs/flock@v0.13.2",
    ),
    "arcade": (
        "github.com/hajimehoshi/ebiten/v2@v2.8.8",
        "github.com/gizak/termui/v3@v3.1.0",
        "github.com/mmcdole/gofeed@v1.4.2",
    ),
    "agent": (
        "github.com/lestrrat-go/jwx/v2@v2.1.7",
        "github.com/mark3labs/mcp-go@v1.6.0",
        "github.com/go-redsync/redsync/v4@v4.18.1",
    ),
    "compiler": (
        "github.com/alecthomas/participle/v2@v2.1.4",
        "github.com/dave/jennifer@v1.7.1",
        "github.com/bitfield/script@v0.25.2",
    ),
    "probe": (
        "github.com/google/gopacket@v1.1.19",
        "github.com/cilium/ebpf@v0.22.0",
        "github.com/cheggaaa/pb/v3@v3.3.0",
    ),
    "inbox": (
        "github.com/huandu/go-sqlbuilder@v1.44.1",
        "github.com/jhillyerd/enmime@v1.3.0",
        "github.com/davidbyttow/govips/v2@v2.16.0",
    ),
    "realtime": (
        "github.com/centrifugal/centrifuge@v0.40.1",
        "github.com/cucumber/godog@v0.16.0",
        "github.com/alecthomas/kingpin/v2@v2.4.0",
    ),
    "ingest": (
        "github.com/go-jet/jet/v2@v2.14.1",
        "github.com/hamba/avro/v2@v2.31.0",
        "github.com/nxadm/tail@v1.4.11",
    ),
    "publisher": (
        "github.com/mholt/archives@v0.1.5",
        "github.com/gomarkdown/markdown@v0.0.0-20261107153045-a51d70be185e",
        "github.com/c-bata/go-prompt@v0.2.6",
    ),
    "broker": (
        "github.com/mochi-mqtt/server/v2@v2.7.9",
        "github.com/hashicorp/go-memdb@v1.3.5",
        "github.com/coreos/go-oidc/v3@v3.22.0",
    ),
    "campus": (
        "github.com/montanaflynn/stats@v0.14.0",
        "github.com/crewjam/saml@v0.6.3",
        "github.com/emirpasic/gods@v1.18.1",
    ),
}
PROJECTS |= TASK_PROJECTS
