import base64
import datetime
import ipaddress
import logging
import ssl
import threading
import time

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from godocent.base.budget import Budget
from godocent.base.errors import Cancelled, InvalidInput, NetworkError, Timeout
from godocent.sources.http import Http
from godocent.sources.http_cache import HttpCache

BASIC = "Basic " + base64.b64encode(b"me:s3cret").decode()


def ok(exchange):
    exchange.reply(200, "fine")


@pytest.fixture
def get(world):
    return lambda url, limit=2**20, **env: Http(world(**env).settings).get(
        url, Budget(), limit=limit
    )


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server context with a certificate for 127.0.0.1 that this process trusts."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=loopback"), datetime.timedelta(1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, path = serialization.Encoding.PEM, tmp_path / "loopback.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + secret)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_a_passing_failure_is_retried_after_the_time_that_the_server_asks(get, loopback):
    times = []

    def busy(exchange):
        times.append(time.monotonic())
        exchange.reply(
            *[(503, ""), (429, "<html>", {"Retry-After": 1}), (200, "fine")][len(times) - 1]
        )

    assert get(loopback(hook=busy).url).body == b"fine"
    assert times[2] - times[1] >= 1


def test_a_retry_after_past_the_deadline_is_not_waited_for(get, loopback):
    server = loopback(hook=lambda exchange: exchange.reply(429, headers={"Retry-After": 3600}))
    with pytest.raises(NetworkError, match="429"):
        get(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "fault", [lambda e: e.hang(), lambda e: e.drip(), lambda e: e.drip(headers=True)]
)
def test_a_server_that_never_finishes_gives_a_timeout(get, loopback, fault):
    with pytest.raises(Timeout, match="GODOCENT_REQUEST_TIMEOUT"):
        get(loopback(hook=fault).url, GODOCENT_REQUEST_TIMEOUT=0.3)


def test_cancelling_ends_the_wait(world, loopback):
    budget = Budget()
    threading.Timer(0.1, budget.cancel).start()
    with pytest.raises(Cancelled):
        Http(world().settings).get(loopback(hook=lambda e: e.hang()).url, budget)


def test_a_body_past_the_limit_is_refused(get, loopback):
    with pytest.raises(InvalidInput, match="limit"):
        get(loopback(hook=ok).url, limit=3)


def test_offline_asks_nobody(get, loopback):
    server = loopback(hook=ok)
    with pytest.raises(NetworkError, match="GODOCENT_OFFLINE"):
        get(server.url, GODOCENT_OFFLINE=1)
    assert not server.requests


def test_endless_redirects_end(get, loopback):
    with pytest.raises(NetworkError, match="redirects more"):
        get(loopback(hook=lambda exchange: exchange.redirect("/again")).url)


def test_credentials_reach_no_other_host_no_error_and_no_log(get, loopback, caplog):
    caplog.set_level(logging.DEBUG)
    other = loopback(hook=lambda exchange: exchange.reply(500))
    first = loopback(hook=lambda exchange: exchange.redirect(other.url))
    with pytest.raises(NetworkError) as caught:
        get(first.url.replace("//", "//me:s3cret@"))
    assert first.headers[0]["authorization"] == BASIC
    assert other.headers and not any("authorization" in sent for sent in other.headers)
    assert "s3cret" not in f"{caught.value} {caplog.text}" and BASIC not in caplog.text


def test_https_never_redirects_to_http_or_to_a_file(get, loopback, tls, tmp_path):
    plain = loopback(hook=ok)
    for target in (plain.url, (tmp_path / "loopback.pem").as_uri()):
        with pytest.raises(NetworkError, match="insecure"):
            get(loopback(hook=lambda e, target=target: e.redirect(target), tls=tls).url)
    assert not plain.requests


def test_netrc_is_used_over_https_unless_goauth_is_off(get, loopback, tls, tmp_path):
    netrc = tmp_path / "netrc"
    netrc.write_text("machine 127.0.0.1 login me password s3cret\ndefault login x password y\n")
    secure, plain = loopback(hook=ok, tls=tls), loopback(hook=ok)
    get(secure.url, NETRC=netrc)
    get(secure.url, NETRC=netrc, GOAUTH="off")
    get(plain.url, NETRC=netrc)
    sent = [headers.get("authorization") for headers in secure.headers + plain.headers]
    assert sent == [BASIC, None, None]


def test_a_reply_is_kept_and_outlives_its_service(world, loopback):
    server, settings = loopback(hook=ok), world().settings

    def ask(**options):
        return HttpCache(settings, Http(settings)).get(server.url, Budget(), **options)

    assert (ask().body, ask().stale, len(server.requests)) == (b"fine", False, 1)
    server.hook = lambda exchange: exchange.reply(500)
    assert (ask(ttl=0).body, ask(ttl=0).stale) == (b"fine", True)


def test_a_refused_reply_does_not_replace_a_good_one(world, loopback):
    server, settings = loopback(hook=ok), world().settings
    replies = HttpCache(settings, Http(settings))

    def refuse(reply):
        raise NetworkError("a login page")

    replies.get(server.url, Budget())
    server.hook = lambda exchange: exchange.reply(200, "<html>")
    assert replies.get(server.url, Budget(), ttl=0, check=refuse).stale
    assert replies.stored(server.url).body == b"fine"
