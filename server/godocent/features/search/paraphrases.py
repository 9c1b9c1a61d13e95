"""Everyday English, and the words that programming interfaces have for it. It names no symbol.

Unlike the thesaurus it runs one way, from a question to the docs, so the index does not need it.
"""

from __future__ import annotations

from godocent.base.english import stem

# A line has the words of a question, a colon, and what docs may say. An underscore joins a phrase.
_ACTIONS = """
abandon give_up bail: abort cancel timeout deadline max attempts fail stop
accept: allow valid permit support
act behave pretend impersonate spoof: emulate fake override user agent mock
adjust tweak alter edit tune amend: set update modify option configure
announce: publish broadcast advertise notify
answer reply: response respond write send
appear show_up: visible show exist wait
apply: use set execute
approve confirm: accept ack verify
archive bundle: zip tar pack
arrange lay_out: layout order align place
arrive come_in: receive incoming event
ask: prompt request query input
attach: add set upload bind
authorize: allow permission enforce policy token
avoid prevent: disable skip no without ignore
back_up: backup snapshot dump save copy
ban forbid refuse deny: reject block disallow deny
become: set change transition state
begin kick_off fire_up spin_up bring_up boot: start run new launch init
belong: member contain owner
blank_out censor redact obscure: mask hide sanitize
break_up chop: split chunk
bring_back recover undelete: restore recover revert load
browse: list walk navigate
bump: increment increase update
bypass circumvent: skip disable insecure ignore
calculate work_out figure_out: compute get determine
call_off: cancel abort
carry pass_along: propagate context value metadata inject
carry_on continue: resume next continue
catch trap: handle recover hook notify error
catch_up: sync replay
chain compose: pipe middleware wrap multi then
clean_up tidy: close release remove purge cleanup prune defer
collapse flatten: flat inline merge squash
collect gather: all list aggregate accumulate
come_back: reconnect retry return
comment: note remark
communicate talk speak: client connect dial send
consist: contain
convert cast coerce: parse
cool_down: backoff delay timeout
crop: cut trim clip rect
cut_off: truncate trim limit
debug troubleshoot diagnose: debug trace dump log verbose
declare define: new create register add
deliver: send publish dispatch
depend: require dependency
describe: description info detail
destroy wipe nuke get_rid throw_away tear_down: delete remove drop purge clear close
detect notice recognize: check has detect
determine decide: get check select
disconnect hang_up: close disconnect shutdown
discover: find list lookup discovery
display show: print render view visible show
distribute spread: balance partition shard round robin
draw paint: render draw fill stroke
dump: print write export string
duplicate: copy clone
embed inline: include embed nested anonymous
emit fire trigger raise: event send publish dispatch trigger
empty: clear reset truncate flush
enforce insist demand: require must validate strict
ensure guarantee make_sure: assert require verify must check
enumerate: list all each
evict expel: remove delete expire evict
examine inspect: get info stat describe dump
exceed overflow: limit max exceeded
export: write save encode dump
expose: serve handler export
fail break go_wrong blow_up: error fail panic
fall_back: fallback default
fill fill_in populate: set decode scan input value load
filter narrow: where match select filter
finish wrap_up: end done close commit complete wait
flip mirror: reverse flip invert
follow tail: watch stream follow redirect
force: must override
forget: delete remove clear expire
forward relay: proxy forward redirect
freeze: lock immutable pause pane
give hand: set pass provide
go_back: back previous rollback
go_through step_through: iterate each range walk next
grab pull_out: get extract fetch
grant: allow permission add
group bucket: group aggregate
guess infer sniff: detect auto
hand_over: transfer
handle deal react: handler callback hook
hang stall stuck: timeout deadline block
happen occur: event
hear listen: subscribe notify watch
hide conceal: hidden mask invisible secret
highlight emphasize: style color bold select
hold: contain keep retain
hook intercept: middleware interceptor before after callback
hover: mouse move
identify: id name
import: load read
include: add contain
inject: set provide context
inherit: parent copy persistent
invalidate revoke: delete expire remove revoke
keep retain preserve: keep retain persist
keep_going: continue ignore
kick: remove ban disconnect
label tag annotate: attribute label tag field metadata
leave: exit remove close
leave_out omit: exclude skip omit ignore
let: allow enable
line_up: align
link associate: relation join bind
log_in sign_in: auth login credentials password
log_out sign_out: logout revoke delete session
look_for look_up: find search get lookup
make_up invent: random generate fake
measure time: duration metric elapsed observe latency
mention: reference
modify: update set
mount: sub group prefix route
move: rename set position seek
navigate visit go_to: open navigate url goto
obey respect honor: ignore policy enable
obtain: get
offer: provide option
overwrite: replace force set truncate
page paginate: offset limit cursor next page token
pass supply provide: set argument param
pause suspend: pause stop
perform: execute run
persist remember: save store write cache
pick: select choose
pin: fix lock
place put: set insert add position
plug plug_in: register use custom set
poll: fetch interval tick wait
post: send create publish
prefer favor: priority default weight
prepare: init new setup
press hit: key click
pretty_print prettify beautify: indent format pretty
produce: send write generate
protect guard secure: auth middleware lock encrypt protect
prove: verify sign
pull: fetch get
put_back: release return requeue
queue: enqueue submit push
reach: connect dial ping
read_back: get read
rebuild: reset reindex
reconnect: retry backoff
record: log write save track
reduce lower shrink: decrease limit min compact
refresh renew: refresh renew extend reload update
reject: error invalid nack deny disallow
reload: refresh watch read
rename: name alias move
reorder rank: sort order
repeat recur: every interval periodic cron loop
report: error log notify result
reproduce: seed deterministic
reserve: allocate acquire
resize scale: size width height resize
restart: reset
restrict confine: limit allow only max
resume: continue offset restart
retry try_again: retry backoff attempt
reuse recycle: pool cache reset keepalive
rewrite: replace transform
roll_out deploy: apply create
rotate: roll angle
run_out: timeout expire exhausted limit
say tell: send message notify
scrape crawl: visit find select fetch
scroll: offset viewport
see view: get list show
set_up: new init configure setup
share: shared common global
shorten abbreviate: truncate short
shut_off turn_off switch_off deactivate: disable no off stop
sign_up: register create
silence mute: quiet silent discard disable
simulate imitate: mock fake emulate test
slow_down: rate limit throttle delay
specify: set option
speed_up: cache fast parallel pool
stack: vertical join
stick: persist pin
stream: reader writer chunk
submit: send post form
succeed: success ok
supervise: monitor restart
survive: persist durable
swallow: ignore discard
switch: change set use checkout select
take: get accept
take_over: hijack acquire
throw: panic error
tick: check select
toggle: enable disable switch
track: trace watch metric count
transform translate turn: convert map
treat: handle
trust: root certificate verify trusted
try: attempt retry
turn_on switch_on activate: enable use
type: key input text
undo take_back: rollback revert reset restore
unpack: extract decode decompress
unregister: remove deregister unsubscribe
wait: until block timeout
wake: signal notify
want need: require
warn alert: warning notify
weigh: weight priority
work: support use
wrap: middleware width
"""

_THINGS = """
account: user
admin: permission role
age: time duration since ttl
alive liveness: health ping heartbeat keepalive
amount quantity: count number size
app application: server program
arrow: key up down
attachment: file attach upload
background: async goroutine
backend upstream: server host target
bandwidth traffic: rate bytes limit
banner: header startup message
bar: progress
beginning: start first oldest prefix earliest
blob binary: bytes raw data
body payload: data value message
border outline: border frame stroke
bottom: footer end
box: border rect field panel
browser: client user agent
bug: error
button: click key
capacity room: size max limit
case capital: upper lower fold insensitive
cause: reason error
cell: value column
chart graph plot diagram: chart plot
checkbox: check bool
choice: option select enum
clock: time now
code: status
contents: body data read text
copy: clone replica
core cpu: cpu procs
corner: round radius
credentials login: auth username password token
customer visitor caller: client user remote
date day: time date
deadline: timeout
defaults: default
detail: info description
dialog popup: modal dialog alert prompt
difference: diff compare
disk: file path storage persist
domain site website: host domain url
dropdown menu: select list option
edge: border margin
emoji: unicode reaction
end: last newest latest suffix
entry: item record key
exception: error panic
failure problem issue trouble mistake: error err fail invalid
font typeface: font face
form: field input
gap spacing: padding margin space
heading title caption: title header
history: log list previous revision
hour minute week: duration time
icon picture photo thumbnail logo: image
input: read stdin
instance: new node server
ip: address addr remote
job: task worker func
keyboard keystroke shortcut hotkey keypress: key binding
language locale: locale translate lang
latency: duration time
leader master: leader primary
letter: character rune alpha
lifetime lifespan: ttl expire age duration timeout
line: row newline
link: url href
location place spot: path position location
machine computer: host node system
meaning: description
member: field user node
memory ram: mem memory buffer
menu: list select
money price: decimal amount currency
mouse: click
neighbor sibling: next prev sibling peer
newest latest recent: last latest newest
notification: notify event message
oldest earliest: first oldest start
outcome: result status
output: write stdout writer out
owner author: user owner author
page: html url
part piece portion fragment: part chunk range slice sub
password passphrase: password secret auth credentials
people person someone: user member
percentage: percent ratio
performance: benchmark metric profile
placeholder: param bind
plugin: extension hook middleware
point: position coordinate
priority importance: priority weight level
progress: percent
question: prompt input
reason: cause error
recipient: address
replica follower: replica secondary
result: response return
rights privilege: permission role policy acl
role: group permission
rule: policy constraint
schedule: cron interval time
screen: terminal window display
screenshot: capture image
secret: key password token
section: group block
session: cookie
setting preference: option config
shape: type schema
shell: command exec completion
signature: sign
size: len bytes width
speed: rate
spinner: progress
spreadsheet: sheet workbook
state status: state status
step: next
storage: store
style look appearance: style theme format
subject: topic
summary overview: stats summary
tab: page target
task: job func
template: render
terminal console: terminal console tty stdout
test: mock assert
thing stuff: value object item
timestamp: time
top: header first
topic: subject channel
total: sum count
tree hierarchy: tree child parent walk
typo: suggest
url: uri address path
usage: help stats
username: user name auth
variable: var value env
wheel: scroll
width: size
window: size
word: text token
worker: goroutine concurrency pool
"""

_QUALITIES = """
again: retry repeat reset re
ahead beforehand in_advance: before pre
already: exist duplicate
anonymous: public unauthenticated
asynchronously nonblocking without_blocking without_waiting: async try nonblocking background
at_least: min
at_most no_more up_to: max limit
at_once one_go one_call one_request: batch bulk multi all many
atomically all_or: transaction atomic tx
automatically: auto
available: list exist ready
bad wrong broken malformed corrupt incorrect: invalid error
behind: proxy lag
big large huge: max size stream limit
bold italic underline: style attribute
busy: blocked full active
by_hand manually: manual auto disable
centered middle: center align
closed gone dead lost dropped: close disconnect lost
colored colorful red green blue yellow: color foreground
compact: minify compress
correct: valid
custom own: custom func register set
dark light: theme background
delayed later postpone: delay after schedule
different another other: set override custom
done finished: done complete wait
each_time every_time whenever: hook callback
early: before abort stop
encrypted: tls encrypt
exactly: equal exact
expired stale outdated: expire ttl stale
extra additional: add extra append
fake dummy: mock fake test
fast quick: fast
few: limit
first: head
forever indefinitely: infinite unlimited never
friendly readable human: format pretty string human console
full whole: full all
gracefully cleanly: graceful shutdown drain close
globally everywhere: global default all
hidden invisible: hidden visible
horizontally side_by next_to: horizontal row
how_big how_much: size len
how_long: duration timeout ttl
how_many: count len num max size
how_often: interval frequency period rate
idle unused inactive: idle
immediately right_away: now flush immediate
in_memory: mem memory
incoming: request receive server
left right: align position
long: length max timeout duration
many lot: batch multi bulk
maximum: max limit
missing absent nonexistent not_exist not_found: not found exist missing
more_than: max greater
nested deep: nested path sub recursive
new: create add
newer: after since
nothing: empty nil none no
often: interval
old older: age before expire previous
one_by: each iterate next
only: filter allow
optional: default nullable omit
outgoing: request send client
over_time: interval
per: each
permanent durable: persist durable
plain: text raw
private: secret
randomly: random rand
raw: bytes
ready: wait
rounded: round
running: active
safely: safe escape atomic
same_time simultaneously concurrently in_parallel: concurrent parallel max goroutine
self_signed: insecure skip verify tls
sensitive: secret redact mask
slow too_long: timeout slow deadline threshold
small tiny: min size
sorted alphabetically: sort order
specific certain particular: filter
temporarily: temporary temp
too_big too_large: max size limit
too_many too_fast: limit max rate
transparent opacity see_through: alpha opacity transparent
twice: duplicate unique once
unexpected: unknown error
unlimited: limit max
until: wait deadline
verbose noisy: debug level log
vertically: vertical column
visible: show
wide: width
tall high: height
without: no disable skip omit
"""

# Each field has its own terms of art: the web, databases, messaging, terminals, and so on.
_TRADES = """
301 302 307: redirect
400: bad request
401: unauthorized auth
403: forbidden origin
404: not found
405: method not allowed
413: body size limit
429: too many rate limit
500 503: internal error unavailable
bearer api_key: authorization token header
browser_tab: page target
cross_site: csrf cors origin
css js asset static: static file server
download: get attachment fetch save
frontend other_domain another_domain: cors origin
gzip: compress encoding
load_balancer reverse_proxy: proxy forwarded real
path_parameter path_variable: param
query_string: query param
route endpoint: route path handler
route_group prefix: group mount
server_sent: stream flush event
trailing_slash: slash strict redirect
upload: multipart form file put
virtual_host: host
webhook: hook callback
ajax xhr: request network
anchor: link href
div span tag: element node selector
headless: visible
javascript: evaluate script js
tap: click callback
autoincrement: sequence id
case_insensitive: ilike fold
column: field
constraint violation: error duplicate
foreign_key related: relation join association
if_exists not_exist already_exists: upsert conflict exists
many_rows several_rows: bulk batch
order_by: sort order
primary_key: pk id
row record: row record model
soft_delete: deleted
statement: query exec sql
table schema: table schema migrate model
transaction: tx commit begin
acknowledge processed: ack commit mark offset
broker: server cluster
consumer subscriber: consumer subscribe receive
dead_letter poison: dead retry archive
exactly_once: idempotent transaction
fan_out: broadcast publish
in_order ordering: partition key order
lag: offset watermark
redeliver requeue: nack nak retry
replay rewind: offset seek reset
expiring_link temporary_link temporary_url signed_url: presigned
file object: file object
folder: prefix directory path
large_file: multipart stream part
branch: reference ref head
changes modified: diff status patch
check_out: checkout
commit: hash
repo: repository
stage: add index
uncommitted dirty: status worktree clean
version revision: revision version rev
alt_screen full_screen fullscreen: alt screen
autocomplete suggest: completion suggestion autocomplete
ctrl: key interrupt signal abort
cursor: position
enter escape: key
flag: option
foreground text_color: foreground color
help: usage
layout pane panel: layout flex grid view
positional: args
quit: exit stop
redraw repaint: draw render refresh update
subcommand: command sub
cell sheet: cell sheet
formula: calc
background_color: fill background
circle: ellipse arc
grayscale black_and: gray
pixel: width point
thumbnail: resize fit
checksum fingerprint: hash sum digest
certificate: tls cert
hash_password: bcrypt generate
mutual: client cert tls
sign tamper: signature hmac verify
token jwt: token claims
cron nightly daily hourly: schedule cron interval
ago: since sub before
second minute millisecond: duration timeout
today yesterday tomorrow: now time date
time_zone utc: location
alert: notify
counter: inc add
gauge: set
log_line log_message: log entry event
request_id correlation: id trace context
span: trace
stack_trace: stack caller
file_name line_number: caller source
expect expectation: expect assert
fixture: load setup
mock stub: mock expect return
cache_miss: miss not found
eviction: evict remove
lock mutex one_at: lock mutex
race thread_safe goroutine_safe: sync concurrent lock safe
semaphore: limit concurrency acquire
worker_pool: pool
env_var environment: env
config_file: config load file
default_value: default
required_field: required validate
unknown_field unknown_key: unknown strict undecoded disallow
zero_value: empty omit zero
camel_case snake_case: name case
struct: unmarshal decode bind scan
json yaml toml xml: marshal unmarshal
bytes wire: marshal bytes encode
string: text format
enum: value
pointer: ptr
deep_copy: clone
not never: no disable skip ignore
stop: disable skip
instead: custom override
all everything: all each list
"""

_VAGUE = """
across actually after against along already anymore anything app application around away been before
bit currently doing done during either ever few gets getting goes got instead kind later less longer
new nobody nothing now old once part per real right say somebody sure things think user whole yet
"""


def _read() -> dict[tuple[str, ...], frozenset[str]]:
    found: dict[tuple[str, ...], frozenset[str]] = {}
    for line in f"{_ACTIONS}{_THINGS}{_QUALITIES}{_TRADES}".split("\n"):
        asked, _, said = line.partition(":")
        for phrase in asked.split():
            key = tuple(map(stem, phrase.split("_")))
            found[key] = found.get(key, frozenset()).union(map(stem, said.split()))
    return found


# By the stems of one word, or of two in a row.
PARAPHRASES = _read()
# Rare in docs, which would make them seem telling, and common in questions of every kind.
VAGUE = frozenset(map(stem, _VAGUE.split()))
