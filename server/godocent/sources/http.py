"""HTTP and file:// requests with a total deadline, retries, and care for credentials."""

from __future__ import annotations

import io
import os
import threading
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from godocent import __version__
from godocent.base.budget import POLL_SECONDS, Budget, Progress, wait_for
from godocent.base.errors import InvalidInput, NetworkError, StorageError, Timeout
from godocent.base.files import text_of
from godocent.base.settings import Settings, redact

if TYPE_CHECKING:
    import ssl

    import httpx

    from godocent.sources.goauth import GoAuth
    from godocent.sources.web_proxy import WebProxy

DEFAULT_LIMIT = 16 * 2**20
ATTEMPTS = 3
FIRST_BACKOFF = 0.1
MAX_REDIRECTS = 10
# Each of these bytes earns a download one more second, so a slow line ends and a drip does not.
MIN_BYTES_PER_SECOND = 32 * 1024

_CHUNK = 2**18
_REFUSAL_BYTES = 2**16
_SAYS_NOTHING = ("not found", "404 not found", "404 page not found", "gone")


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str]  # Names are in lower case.


class Offline(NetworkError):
    def __init__(self, url: str) -> None:
        super().__init__(
            f"{redact(url)} is not cached, and GODOCENT_OFFLINE is set",
            "Unset it, or run `godocent sync` while online.",
        )


class _Transient(NetworkError):
    """A failure that another attempt may not meet."""

    retry_after = 0.0


class TooManyRequests(_Transient):
    """HTTP 429. `retry_after` is 0 if the server did not say how long to stay away."""


class _Transfer:
    """One request with its attempts: where the bytes go, and how long it may still take."""

    def __init__(self, url: str, sink: BinaryIO, limit: int, seconds: float) -> None:
        self.url = url
        self.shown = redact(url)
        self.sink = sink
        self.limit = limit
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds
        self.received = 0
        self.total: int | None = None
        self.ended = threading.Event()
        self.outcome: Reply | BaseException | None = None
        self.abandoned = False

    def left(self) -> float:
        return self.deadline + self.received / MIN_BYTES_PER_SECOND - time.monotonic()

    def begin(self, total: int | None) -> None:
        self.received, self.total = 0, total
        self._check(total or 0)
        self.sink.seek(0)
        self.sink.truncate()

    def write(self, chunk: bytes) -> None:
        self._check(self.received + len(chunk))
        try:
            self.sink.write(chunk)
        except OSError as error:
            raise StorageError(f"cannot save {self.shown}: {error.strerror}") from None
        self.received += len(chunk)

    def _check(self, size: int) -> None:
        if self.abandoned:
            raise Timeout(f"nobody waits for {self.shown} any more")
        if size > self.limit:
            raise InvalidInput(f"{self.shown} is larger than the limit of {self.limit:,} bytes")


class Http:
    """Fetches URLs. It is safe to share between threads, and costs nothing until it is used."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._clients: dict[tuple[bool, WebProxy | None], httpx.Client] = {}

    def get(
        self,
        url: str,
        budget: Budget,
        *,
        limit: int = DEFAULT_LIMIT,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Return the final reply, also one with a 4xx status.

        Raises NetworkError (also for 429 and 5xx that outlast the retries), Timeout, Cancelled,
        or InvalidInput for a body past `limit`.
        """
        body = io.BytesIO()
        reply = self.download(url, body, budget, limit=limit, headers=headers)
        return reply if reply.status >= 400 else reply._replace(body=body.getvalue())

    def download(
        self,
        url: str,
        sink: BinaryIO,
        budget: Budget,
        *,
        limit: int,
        title: str | None = None,
        headers: Mapping[str, str] | None = None,
        seconds: float | None = None,
    ) -> Reply:
        """Like `get`, but write the body to `sink`, and report progress under `title`.

        The reply has a body only if it is a refusal.
        """
        budget.check()
        transfer = _Transfer(url, sink, limit, seconds or self._settings.request_timeout)

        def report(finished: bool = False) -> None:
            if title:
                budget.report(Progress(title, transfer.received, transfer.total, finished=finished))

        report()
        try:
            if url.startswith("file:"):
                return _copy_file(transfer)
            if self._settings.offline:
                raise Offline(url)
            return self._supervise(transfer, headers or {}, budget, report)
        finally:
            transfer.abandoned = True
            report(finished=True)

    def reason(self, reply: Reply) -> str:
        """Return what a refusal says in plain text, fit to be shown; "" for a page of HTML."""
        kind = reply.headers.get("content-type", "text/plain").lower()
        if not kind.startswith(("text/plain", "application/json")):
            return ""
        text = self._fit_to_show(text_of(reply.body))
        return "" if text.startswith("<") or text.lower() in _SAYS_NOTHING else text

    def refused(self, url: str, reply: Reply) -> NetworkError:
        """Return the error for a reply with an unwanted status."""
        reason, shown = self.reason(reply), redact(url)
        hint = ""
        if reply.status == 407:
            hint = "Check the credentials in HTTP_PROXY."
        elif reply.status == 401 or (reply.status == 403 and not reason):
            hint = self._login_advice(shown)
        cause = f"{shown} answered HTTP {reply.status}" + (reason and f": {reason}")
        if reply.status != 429 and reply.status < 500:
            return NetworkError(cause, hint)
        error = (TooManyRequests if reply.status == 429 else _Transient)(cause, "Try again later.")
        error.retry_after = _retry_after(reply.headers.get("retry-after", ""))
        return error

    def close(self) -> None:
        with self._lock:
            while self._clients:
                self._clients.popitem()[1].close()

    def _supervise(
        self,
        transfer: _Transfer,
        headers: Mapping[str, str],
        budget: Budget,
        report: Callable[[], None],
    ) -> Reply:
        # Socket timeouts cover neither name look-ups nor headers that drip, so a thread makes
        # the request while this one watches the clock.
        def work() -> None:
            try:
                transfer.outcome = self._with_retries(transfer, headers)
            except BaseException as error:
                transfer.outcome = error
            transfer.ended.set()

        threading.Thread(target=work, daemon=True).start()
        while not wait_for(transfer.ended, budget.within(POLL_SECONDS)):
            if transfer.left() <= 0:
                raise self._timeout(transfer)
            if budget.remaining() == 0:
                raise Timeout(f"no time is left to wait for {transfer.shown}", "Ask again.")
            report()
        if isinstance(transfer.outcome, BaseException):
            raise transfer.outcome
        assert transfer.outcome is not None
        return transfer.outcome

    def _timeout(self, transfer: _Transfer) -> Timeout:
        return Timeout(
            f"{transfer.shown} gave no full answer in {transfer.seconds:g} s",
            "Check the connection, or raise GODOCENT_REQUEST_TIMEOUT.",
        )

    def _with_retries(self, transfer: _Transfer, headers: Mapping[str, str]) -> Reply:
        import random

        for retry in range(ATTEMPTS - 1):
            try:
                return self._attempt(transfer, headers)
            except _Transient as error:
                pause = max(FIRST_BACKOFF * (2**retry + random.random()), error.retry_after)
                if transfer.abandoned or pause >= transfer.left():
                    raise
            time.sleep(pause)
        return self._attempt(transfer, headers)

    def _attempt(self, transfer: _Transfer, headers: Mapping[str, str]) -> Reply:
        import httpx

        try:
            url = httpx.URL(transfer.url)
            reply = self._follow(transfer, headers, login := self._login(url))
            if 400 <= reply.status < 500 and url.scheme == "https" and not url.userinfo:
                self._auth.renew(transfer.url, reply.status, reply.headers)
                if (renewed := self._login(url)) != login:
                    reply = self._follow(transfer, headers, renewed)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise InvalidInput(f"{transfer.shown} is not, or leads to no, valid URL") from None
        if reply.status == 429 or reply.status >= 500:
            raise self.refused(transfer.url, reply)
        return reply

    def _follow(
        self, transfer: _Transfer, headers: Mapping[str, str], login: Mapping[str, str]
    ) -> Reply:
        import httpx
        from socksio import ProtocolError

        from godocent.sources.web_proxy import proxy_for

        url = httpx.URL(transfer.url)
        home = url.scheme, url.netloc
        for _ in range(MAX_REDIRECTS + 1):
            url = url.copy_with(userinfo=b"")
            proxy = proxy_for(url.scheme, url.raw_host.decode(), url.port, self._settings.env)
            try:
                with self._client(url, proxy).stream(
                    "GET",
                    url,
                    headers={**headers, **login} if (url.scheme, url.netloc) == home else headers,
                    timeout=transfer.seconds,
                ) as response:
                    if not response.has_redirect_location:
                        return _receive(response, transfer)
                    target = url.join(response.headers["location"])
            except httpx.TimeoutException:
                raise self._timeout(transfer) from None
            except (httpx.HTTPError, ProtocolError) as error:
                raise self._failure(transfer, proxy, error) from None
            if target.scheme not in ("https", url.scheme):
                raise NetworkError(f"{transfer.shown} redirects to an insecure address")
            url = target
        raise NetworkError(f"{transfer.shown} redirects more than {MAX_REDIRECTS} times")

    def _failure(
        self, transfer: _Transfer, proxy: WebProxy | None, error: Exception
    ) -> NetworkError:
        route = f" through {redact(proxy.url)}" if proxy else ""
        reason = self._fit_to_show(str(error) or type(error).__name__)
        cause = f"cannot fetch {transfer.shown}{route}: {reason}"
        if _is_untrusted(error):
            from godocent.sources.certificates import faults

            advice = "Add its authority to the system's store, SSL_CERT_FILE or SSL_CERT_DIR."
            return NetworkError(cause, " ".join(faults(self._settings.env)) or advice)
        if proxy:
            return _Transient(cause, f"Check {proxy.variable} and NO_PROXY.")
        return _Transient(cause, "Check the connection and the address.")

    def _login(self, url: httpx.URL) -> Mapping[str, str]:
        from godocent.sources.goauth import basic
        from godocent.sources.web_proxy import is_loopback

        if not url.userinfo:
            return self._auth.headers(str(url)) if url.scheme == "https" else {}
        if url.scheme != "https" and not is_loopback(url.host):
            raise InvalidInput(f"credentials for {url.host} would travel in clear", "Use https.")
        return basic(url.username.encode(), url.password.encode())

    def _login_advice(self, url: str) -> str:
        go, advice = self._settings.go, "Check the credentials in GOPROXY"
        if go.auth != "netrc":
            return f"{advice}, and GOAUTH."
        if not url.startswith("https:"):
            return f"{advice}. As in Go, netrc is used only over https."
        if self._auth.headers(url):
            return f"{advice} or netrc ({go.netrc})."
        host = url.split("/")[2]
        return (
            f"{advice} or netrc: {go.netrc} (NETRC) has no machine, login and password for {host}."
        )

    def _fit_to_show(self, text: str) -> str:
        from godocent.base.credentials import fit_to_show

        return fit_to_show(text, self._settings.env, self._settings.go, self._auth.secrets())

    @cached_property
    def _auth(self) -> GoAuth:
        from godocent.sources.goauth import GoAuth

        return GoAuth(self._settings)

    def _client(self, url: httpx.URL, proxy: WebProxy | None) -> httpx.Client:
        import logging

        import httpx

        is_proxy_secure = proxy is not None and proxy.url.startswith("https:")
        key = url.scheme == "https", proxy
        with self._lock:
            if key not in self._clients:
                for name in ("httpx", "httpcore"):  # They log signed redirect URLs.
                    logging.getLogger(name).setLevel(logging.WARNING)
                proxy_trust = self._trust(True) if is_proxy_secure else None
                self._clients[key] = httpx.Client(
                    verify=self._trust(url.scheme == "https"),
                    proxy=httpx.Proxy(proxy.url, ssl_context=proxy_trust) if proxy else None,
                    trust_env=False,  # Its rules for proxies and netrc are not Go's.
                    headers={"user-agent": f"godocent/{__version__}"},
                )
            return self._clients[key]

    def _trust(self, is_needed: bool) -> ssl.SSLContext:
        import ssl

        if not is_needed:  # Loading certificates is slow.
            return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        from godocent.sources.certificates import trust

        return trust(self._settings.env)


def _is_untrusted(error: BaseException | None) -> bool:
    import ssl

    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _receive(response: httpx.Response, transfer: _Transfer) -> Reply:
    if response.status_code >= 400:
        start = next(response.iter_bytes(_REFUSAL_BYTES), b"")
        return Reply(response.status_code, start, dict(response.headers))
    length = response.headers.get("content-length", "")
    transfer.begin(int(length) if length.isdecimal() else None)
    for chunk in response.iter_bytes():
        transfer.write(chunk)
    return Reply(response.status_code, b"", dict(response.headers))


def _retry_after(value: str) -> float:
    from email.utils import parsedate_to_datetime

    try:
        if value.isdecimal():
            return float(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0.0


def file_url_path(url: str, windows: bool = os.name == "nt") -> str:
    """Return the local path of a file:// URL."""
    from urllib.parse import unquote

    host, _, rest = url.removeprefix("file:").removeprefix("//").partition("/")
    path, local = unquote(rest), host in ("", "localhost")
    if windows:
        return (path if local else f"//{host}/{path}").replace("/", "\\")
    if not local:
        raise InvalidInput(f"{url} names a host", "Write file:///absolute/path.")
    return f"/{path}"


def _copy_file(transfer: _Transfer) -> Reply:
    try:
        with open(file_url_path(transfer.url), "rb") as file:
            transfer.begin(os.fstat(file.fileno()).st_size)
            while chunk := file.read(_CHUNK):
                transfer.write(chunk)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return Reply(404, b"", {})
    except OSError as error:
        raise NetworkError(f"cannot read {transfer.shown}: {error.strerror}") from None
    return Reply(200, b"", {})
