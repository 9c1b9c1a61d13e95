"""Programmers' English: which words stand for which. It names no package and no symbol."""

from __future__ import annotations

from itertools import permutations

from godocent.base.english import stem

# Groups end at a semicolon. In a phrase of two words, an underscore stands for the space.
_SPELLINGS = """
absolute abs; address addr; allocate alloc; argument arg argv; attribute attr;
authentication auth authenticate; boolean bool; buffer buf; certificate cert; change ch;
channel chan; character char; command cmd; compare cmp comparison comparator; concatenate concat;
configuration config conf cfg; connection conn; context ctx; convert conv conversion; copy cp;
current cur; database db; delete del; description desc; destination dst dest; directory dir folder;
document doc; duplicate dup; environment env; error err; execute exec; executable exe;
expression expr; extension ext; file_system filesystem fs; format fmt; function func fn;
generate gen; identifier id ident; index idx indices; information info; initialize init;
integer int; iterator iter iterate seq; length len; library lib; make mk; maximum max; memory mem;
message msg; millisecond milli ms msec; microsecond micro; nanosecond nano; minimum min; number num;
object obj; option opt; package pkg; parameter param; password passwd; permission perm;
permutation perm; pointer ptr; position pos; previous prev; process proc; random rand; receive recv;
reference ref; regular_expression regexp regex; remove rm; request req; response resp; second sec;
sequence seq; source src; specification spec; square_root sqrt; statement stmt; statistics stats;
string str; symbolic_link symlink; synchronize sync; temporary temp tmp; template tmpl;
transaction tx txn; unique uniq; unsigned_integer uint; value val; variable var;
white_space whitespace; working_directory wd cwd pwd; hexadecimal hex; lower_case lowercase lower;
upper_case uppercase upper; time_out timeout; look_up lookup; shut_down shutdown; clean_up cleanup;
roll_back rollback; log_in login; host_name hostname; file_name filename;
time_zone timezone zone tz; standard_input stdin; standard_output stdout; standard_error stderr;
new_line newline ln; garbage_collection garbage_collector gc; operating_system os;
floating_point float; sub_string substring substr; power pow; logarithm log; ceiling ceil;
truncate trunc; modulo mod; multiply mul product; divide div quotient quo; subtract sub; negate neg;
exponential exp; not_a nan; infinity inf; signal sig; socket sock; private priv; public pub;
read_write rw; write written wrote; child children; hold held; build built; find found; send sent;
run ran; choose chosen; log logger; color colour; cancel cancellation cancelled;
greatest_common gcd; increment inc incr; decrement dec decr; terminal tty; controller ctrl;
manager mgr; service svc; server srv; header hdr; group grp; count cnt; byte_order endian;
credential creds; properties props; preferences prefs; development dev; production prod;
asynchronous async; relative rel; separator sep; delimiter delim; declaration decl; definition def;
literal lit; operation op; interface iface; register reg; descending desc; ascending asc;
no_op noop nop; warning warn; alphabetic alpha; numeric number; equal eq equality; image img;
network net; protocol proto; average avg mean; millisecond millis; initialize initialise;
serialize serialise; time_stamp timestamp; sub_command subcommand;
sub_directory subdirectory subdir; web_socket websocket ws; check_sum checksum; back_off backoff;
wild_card wildcard; keep_alive keepalive; stack_trace stacktrace backtrace traceback;
meta_data metadata; e_mail email mail; postgres postgresql pg; sql database; command_line cli;
read_only readonly; structure struct; parent_directory dirname; cross_origin cors; sine sin;
cosine cos; tangent tan; rational rat; standard std; internationalization i18n
"""
_SYNONYMS = """
create make new construct build generate; delete remove erase drop discard unset; remove strip trim;
get fetch retrieve obtain lookup; read load; find search locate lookup; find index;
index position offset; check test verify; check whether report; verify validate valid;
validate parse; contain include has exist present member; contain inside within;
start begin prefix leading; end suffix trailing; start launch spawn run execute; run do call invoke;
stop halt terminate abort cancel kill; exit quit terminate; close shutdown stop; wait block;
sleep pause delay wait; delay after later; join concatenate combine merge; merge copy union;
split separate divide cut tokenize; add append insert push; add register attach install;
add increment increase bump plus; subtract decrement decrease minus difference;
set assign change update modify override customize configure; set store put;
replace substitute swap; copy clone duplicate; equal same identical equivalent; compare equal;
compare difference diff; sort order; size length; length count; count number how_many occurrence;
big large huge; largest biggest greatest highest maximum most; smallest least lowest minimum;
limit maximum cap restrict bound most; limit throttle rate; list slice array collection;
map dictionary; element item entry member value; text string; character rune letter;
print write output display show; save write store persist; encode marshal serialize stringify;
decode unmarshal deserialize parse; convert parse; convert format; convert transform map;
turn convert; escape quote; escape encode; escape sanitize; unescape unquote decode;
compress deflate; decompress uncompress inflate unzip; extract get find; hash digest checksum sum;
sum total; shuffle randomize; pick choose select sample;
unique distinct duplicate deduplicate dedupe; duplicate consecutive; filter keep select;
reduce fold accumulate aggregate; chunk batch; batch bulk pipeline; walk traverse visit recursive;
recursive nested all deep; iterate loop range each; all every entire whole everything full;
rename move; error failure fail; timeout deadline expire; expire expiry expiration ttl;
duration interval period; duration timeout; periodic interval repeat tick every; current now;
date time timestamp; elapsed since; lock mutex; concurrent parallel goroutine simultaneous;
thread goroutine; callback function hook; handler route endpoint; router mux;
middleware interceptor; option setting configuration; required mandatory must need; hide hidden;
ignore skip discard; empty blank zero; nil null none; clear reset empty purge; indent pretty;
send write emit publish; receive read; download get attachment; respond response reply;
secure cryptographic crypto; secret key password; permission mode; metadata information stat;
case_insensitive ignore_case fold; whitespace space blank; last final; first initial;
reverse backward invert descending; connect dial open; serve listen server; struct object;
field property attribute; field column; key field; kind type; name label; default fallback;
wrap annotate; cause underlying unwrap; cause reason why; pattern glob wildcard; pattern regexp;
normalize clean canonical simplify; resolve lookup evaluate; precision decimal; separator delimiter;
assert expect; mock fake stub; disable prevent disallow reject forbid off;
enable allow accept permit; suppress silence quiet disable; unknown unrecognized strict;
bind decode unmarshal; scan decode; retry attempt; user account;
program process executable binary application; subprocess process command; location zone;
remainder modulo; round nearest; benchmark measure; notify catch subscribe listen;
watch monitor observe notify; multiple several many multi; single one; nested sub child;
parent enclosing; body payload content; content data bytes; upload multipart;
before earlier older less; after later newer greater; less smaller fewer; greater larger bigger;
undo rollback revert; shrink truncate shorten; grow expand extend enlarge; compact minify;
seek jump rewind; floor down; ceiling up; render execute; capture submatch group;
intersect common shared overlap; approximate delta tolerance epsilon within; alias alternative;
reachable ping alive health heartbeat; throw_away discard; affect change modify;
subnet cidr network; https tls ssl; percent escape; parameter argument; parameter variable;
redirect forward; finish complete done; consume advance; peek preview; flush sync; cache memoize;
remaining until left; exclude omit without except; substitute expand interpolate; pad align;
temporary scratch; link symlink; login authenticate; authorization authentication;
encrypt cipher seal; decrypt cipher; sign signature; lazy once; only once; pair tuple; column row;
row record; query select; insert create; upsert conflict; preload eager; migrate schema;
subscribe consume; fatal exit; panic crash; recover catch; caller frame; level severity verbosity;
remote peer client; port address; free release; acquire obtain take; prepend front; pop dequeue;
push enqueue; priority heap; limit only; uppercase capitalize title; clamp bound; digit number;
flag option; help usage; description usage; version release; runtime dynamic
"""
_GLUED = """
all at by bytes case code cookie data day dial down end eq field file flag get gid group hash head
host key line link list lock log mod name net no open out over own page path pid print put read scan
set size stat sub sum sym test text time to type uid un unset up url user wait week work write
"""

_VERBS = """
add allow append apply assert build calculate call cancel change check clear close combine compare
compile compress compute connect convert copy count create decode decompress define delete derive
detect disable do enable encode encrypt escape execute expand extract fetch filter find flush format
generate get handle hide insert iterate join kill limit list listen load lock look loop make mark
match merge move open parse pick print publish read receive record redirect register remove rename
render repeat replace reset resolve respond restrict retry return reverse round run save scan
schedule search send serve set shuffle sign skip sleep sort split start stop store strip subscribe
swap trim turn update upgrade upload use validate verify wait walk watch wrap write
"""

SPELLING, SYNONYM = 0.9, 0.55


def _term(word: str) -> str:
    return "".join(map(stem, word.split("_")))


def _related() -> dict[str, dict[str, float]]:
    related: dict[str, dict[str, float]] = {}
    for groups, weight in ((_SYNONYMS, SYNONYM), (_SPELLINGS, SPELLING)):
        for group in groups.split(";"):
            for word, other in permutations(dict.fromkeys(map(_term, group.split())), 2):
                related.setdefault(word, {})[other] = weight
    return related


_RELATED = _related()
_WORDS = f"{_SPELLINGS} {_SYNONYMS}".replace(";", " ").split()

PHRASES = {tuple(map(stem, word.split("_"))): _term(word) for word in _WORDS if "_" in word}
VERBS = frozenset(_VERBS.split())
# The words that names such as Getenv are glued from.
PARTICLES = frozenset([*_SPELLINGS.replace(";", " ").split(), *_GLUED.split()])


def related(term: str) -> dict[str, float]:
    """Return the terms that may stand for one, each with how surely it does."""
    found: dict[str, float] = {}
    for near, weight in _RELATED.get(term, {}).items():
        found[near] = max(weight, found.get(near, 0))
        for far, onward in _RELATED[near].items():
            if SPELLING in (weight, onward) and weight != onward and far != term:
                found[far] = max(weight * onward, found.get(far, 0))
    return found


def kin(term: str) -> set[str]:
    """Return what a verb's doer may be called, or the verb of a doer: scan and scanner."""
    if len(term) > 5 and term.endswith(("er", "or")):
        return {term[:-2], term[:-3] if term[-3] == term[-4] else stem(term[:-2] + "e")}
    return (
        {f"{term}er", f"{term}{term[-1]}er", f"{term}ator", f"{term}or"} if len(term) > 2 else set()
    )
