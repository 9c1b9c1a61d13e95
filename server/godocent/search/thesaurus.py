"""Programmers' English: which words stand for which. It names no package and no symbol."""

from __future__ import annotations

from itertools import permutations

from godocent.guides.terms import stem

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
run ran; choose chosen; log logger; color colour; cancel cancellation cancelled; greatest_common gcd
"""
_SYNONYMS = """
create make new construct build generate; delete remove erase drop discard unset; remove strip trim;
get fetch retrieve obtain lookup read load; find search locate lookup index;
check test report verify whether; verify validate valid; contain include has exist present member;
start begin prefix leading; end suffix trailing; start launch spawn run execute;
stop halt terminate abort cancel kill; exit quit terminate; close shutdown stop;
wait block sleep pause delay; join concatenate combine merge; split separate divide cut tokenize;
add append insert push; add register attach; set assign change update modify;
replace substitute swap; copy clone duplicate; equal same identical equivalent; compare equal;
sort order; size length count; count number how_many; big large huge;
largest biggest greatest highest maximum; smallest least lowest minimum;
limit maximum cap restrict bound; list slice array collection; map dictionary;
element item entry member; text string; character rune letter; print write output display show;
encode marshal serialize stringify; decode unmarshal deserialize parse; convert parse;
convert format; convert transform map; escape quote encode; unescape unquote decode;
compress deflate; decompress uncompress inflate unzip extract; hash digest checksum sum;
sum total add; random pseudo; shuffle randomize; pick choose select sample;
unique distinct duplicate deduplicate dedupe; filter keep select; reduce fold accumulate;
chunk batch; walk traverse visit recursive; iterate loop range each; all every entire whole;
rename move; error failure fail; timeout deadline expire; duration interval period;
periodic interval repeat tick; current now; date time timestamp; elapsed since; lock mutex;
concurrent parallel goroutine; thread goroutine; callback function hook; handler route endpoint;
option setting configuration; required mandatory; hide hidden; ignore skip discard;
empty blank zero; nil null; clear reset empty; indent pretty; send write emit post; receive read;
download get; respond response reply; secure cryptographic crypto; secret key password;
permission mode; metadata information stat; case_insensitive ignore_case ignoring_case fold;
whitespace space blank; last final; first initial; reverse backward invert; connect dial open;
serve listen server; struct structure object; field property attribute; kind type; name label;
default fallback; custom own; trace stack backtrace; wrap annotate; cause underlying unwrap;
pattern glob wildcard; normalize clean canonical; resolve lookup evaluate; precision decimal;
separator delimiter; assert require expect; mock fake stub; disable prevent disallow; enable allow;
unknown unrecognized; cookie session; bind decode; retry attempt; user account;
program process executable binary application; location zone; remainder modulo; round nearest;
benchmark measure; notify catch subscribe listen; environment getenv; multiple several many multi;
single one once; nested sub child; parent enclosing; body payload content; upload multipart
"""
_GLUED = """
all at by bytes case code cookie data day dial down end eq field file flag get gid group hash head
host key line link list lock log mod name net no open out over own page path pid print put read scan
set size stat sub sum sym test text time to type uid un unset up url user wait week work write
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
