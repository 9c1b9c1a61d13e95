"""The go command and godocent meet the same servers with the same settings, and agree."""

import base64
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from godocent.base.errors import NetworkError, NotFound
from godocent.sources.web_proxy import proxy_for
from support.agreement import LAMP, PINNED, both_fail, both_fetch
from support.gotool import run_go
from support.locating import Asker
from support.network import HOST, Authority, WebProxy

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Go ignores SSL_CERT_*")


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture
def secure(world, authority):
    """Make a world whose module proxy speaks TLS."""

    def make(hook=None, **env):
        w = world(PINNED, **{"SSL_CERT_FILE": authority.file, "SSL_CERT_DIR": None} | env)
        return w, w.serve(hook, tls=authority.server)

    return make


def wanting(name, value):
    def hook(exchange):
        if exchange.headers[name] != value:
            exchange.reply(401)

    return hook


def basic(login):
    return f"Basic {base64.b64encode(login).decode()}"


@pytest.mark.parametrize(
    ("env", "asked"),
    [
        ({"HTTP_PROXY": "http://{}"}, f"GET http://{HOST}/"),
        ({"http_proxy": "{}", "NO_PROXY": "fd00::/8, [::1],*.other.test"}, f"GET http://{HOST}/"),
        ({"HTTP_PROXY": "me:p%40ss@{}", "HTTPS_PROXY": "http://[bad"}, basic(b"me:p@ss")),
        ({"HTTP_PROXY": "socks5://{}", "all_proxy": "socks://127.0.0.1:1"}, f"SOCKS {HOST}"),
        pytest.param({"HTTPS_PROXY": "{}"}, f"CONNECT {HOST}:443", marks=linux_only),
        pytest.param({"https_proxy": "socks5h://{}"}, f"SOCKS {HOST}", marks=linux_only),
    ],
)
def test_a_web_proxy_carries_the_download(world, authority, env, asked):
    w, is_plain = world(PINNED, SSL_CERT_FILE=authority.file), "http_proxy" in str(env).lower()
    with WebProxy(w.serve(tls=None if is_plain else authority.server)) as relay:
        w.env |= {name: value.format(relay.address) for name, value in env.items()}
        w.env["GOPROXY"] = f"{'http' if is_plain else 'https'}://{HOST}"
        both_fetch(w)
        assert len(relay.asked) >= 2 and all(asked in each for each in relay.asked)


def test_all_proxy_is_ignored_and_loopback_needs_no_proxy(world):
    w = world(PINNED, ALL_PROXY="socks://127.0.0.1:1", HTTP_PROXY="http://[bad", NO_PROXY="::/x")
    w.serve()
    both_fetch(w)


def test_no_proxy_exempts_the_hosts_that_it_does_for_go(tmp_path):
    program = tmp_path / "proxychoice.exe"
    run_go("build", "-o", program, ".", cwd=Path(__file__).with_name("proxychoice"))
    hosts = "corp.test a.corp.test A.B.Corp.test:8443 xcorp.test 10.1.2.3 10.1.2.3:8443 11.0.0.1"
    hosts += " [fd00::1] [fd00::1]:8443 [fe80::1] localhost 127.0.0.2 [::1] xn--bcher-kva.test"
    urls = [f"{scheme}://{host}/x" for host in hosts.split() for scheme in ("https", "http")]
    lists = "* corp.test .corp.test *.corp.test CORP.test:443 .corp.test:8443 10.0.0.0/8 10.1.2.3"
    lists += " 10.1.2.3:80 fd00::/8 fd00::1 [fd00::1]:443 [::1] bücher.test 10.0.0.0/99 :80 ,,test"
    for exempt in [*lists.split(), " a.corp.test , 11.0.0.0/8", ""]:
        env = {"HTTPS_PROXY": "socks5://s:1", "http_proxy": "h:2", "no_proxy": exempt}
        expected = subprocess.check_output([program, *urls], env=env, text=True).split()
        parts = map(urlsplit, urls)
        chosen = [proxy_for(url.scheme, url.hostname, url.port, env) for url in parts]
        assert [each.url if each else "<nil>" for each in chosen] == expected, exempt


@pytest.mark.parametrize("value", ["http://me:s3cret@[bad", "http://me:s3cret@host:port", "://"])
def test_a_malformed_proxy_variable_is_named_and_stops_only_what_needs_it(world, value):
    w = world(PINNED, HTTPS_PROXY=value, GOPROXY=f"https://{HOST}")
    with pytest.raises(NetworkError, match="HTTPS_PROXY is not") as caught:
        Asker(w).origin(LAMP)
    assert "s3cret" not in str(caught.value) and Asker(w).origin("fmt").pinned


@linux_only
@pytest.mark.parametrize(
    ("netrc", "login"),
    [
        (b"\n# a comment\nmachine HOST login me password pw\n", b"me:pw"),
        (b"machine other\nprotocol https\nmachine HOST\r\n login me\r\n password pw\r\n", b"me:pw"),
        (b"# caf\xe9\nmachine HOST login me password p\xe9\n", b"me:p\xe9"),
        (b"machine HOST login a password b\nmachine HOST/example.com login c password d", b"c:d"),
        (b"machine https://HOST/ login me password pw", b"me:pw"),
        (b"machine HOST login a password b\nmachine HOST login c password d\n", b"a:b"),
        (b'machine HOST login me password "a\\b"\n', b'me:"a\\b"'),
        (b"macdef x\nmachine HOST login a password b\n\nmachine HOST login c password d", b"c:d"),
    ],
)
def test_netrc_gives_the_same_login(secure, netrc, login):
    w, server = secure(wanting("authorization", basic(login)))
    Path(w.env["NETRC"]).write_bytes(netrc.replace(b"HOST", server.url[8:].encode()))
    both_fetch(w)


@linux_only
def test_a_netrc_with_no_usable_entry_is_named_only_when_a_login_is_needed(secure):
    w, server = secure(wanting("authorization", basic(b"me:pw")))
    Path(w.env["NETRC"]).write_bytes(b"\0\xff machine\ndefault login me password pw\n")
    complaint, error = both_fail(w)
    assert "401" in complaint and "401" in error.cause and w.env["NETRC"] in error.hint
    server.hook = None
    both_fetch(w)


@linux_only
@pytest.mark.parametrize("when", ["true", '[ -n "$1" ] && head -1 | grep -q 401'])
def test_a_goauth_command_logs_in_at_once_or_after_a_refusal(secure, when):
    w, server = secure(wanting("x-token", "t0ken"), GOAUTH="netrc; '$ROOT/log in'")
    answer = f"printf '{server.url}/\\n\\nX-Token: t0ken\\n\\n'"
    w.write("log in", f"#!/bin/sh\nif {when}; then {answer}; fi\n").chmod(0o755)
    both_fetch(w)


@linux_only
def test_goauth_can_take_the_login_from_git(secure):
    w, _ = secure(wanting("authorization", basic(b"me:pw")), GOAUTH="git $ROOT")
    helper = '[credential]\nhelper = "!f() { echo username=me; echo password=pw; }; f"\n'
    w.env["GIT_CONFIG_GLOBAL"] = str(w.write("../gitconfig", helper))
    both_fetch(w)


@linux_only
@pytest.mark.parametrize(
    "env",
    [
        {"SSL_CERT_FILE": "{}/corp.pem"},
        {"SSL_CERT_FILE": None, "SSL_CERT_DIR": "{0}/absent:{0}"},
        {"SSL_CERT_FILE": "{}/absent.pem", "SSL_CERT_DIR": "{}"},
    ],
)
def test_a_companys_authority_is_trusted(secure, authority, env):
    w, _ = secure(
        **{name: text and text.format(authority.file.parent) for name, text in env.items()}
    )
    both_fetch(w)


@linux_only
@pytest.mark.parametrize("name", ["absent.pem", "go.mod", ""])
def test_a_certificate_setting_that_yields_nothing_is_named(secure, name):
    w, _ = secure(SSL_CERT_FILE=f"$ROOT/{name}")
    complaint, error = both_fail(w)
    assert "unknown authority" in complaint
    assert isinstance(error, NetworkError) and "SSL_CERT_FILE is" in error.hint
    w.serve()
    both_fetch(w)


@pytest.mark.parametrize(
    ("status", "reason", "kind"),
    [
        (403, "blocked by policy: licence", NetworkError),
        (404, "not found: fetch timed out", NetworkError),
        (410, "removed: see example.com/timeout", NotFound),
        (502, "upstream is down", NetworkError),
    ],
)
def test_a_proxys_reason_reaches_the_user(world, status, reason, kind):
    w = world(PINNED)
    w.serve(lambda exchange: exchange.reply(status, reason, {"Content-Type": "text/plain"}))
    complaint, error = both_fail(w)
    assert reason in complaint and reason in str(error) and isinstance(error, kind)
    with pytest.raises(kind, match=reason):
        Asker(w).origin("example.com/other/pkg")


def test_a_reason_is_short_plain_text_with_no_credential(world):
    w = world(PINNED)
    said = f"no\x1b[2J\nentry for s3cret or {basic(b'me:s3cret')} {'x' * 9999}"
    server = w.serve(lambda exchange: exchange.reply(403, said, {"Content-Type": "text/plain"}))
    w.env["GOPROXY"] = server.url.replace("//", "//me:s3cret@")
    error = str(both_fail(w)[1])
    assert "no[2J entry for *** or Basic ***" in error and len(error) < 1000
    server.hook = lambda exchange: exchange.reply(403, "policy", {"Content-Type": "text/html"})
    assert "policy" not in " ".join(map(str, both_fail(w)))
