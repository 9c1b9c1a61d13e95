"""HTTP and file:// requests with a total deadline, retries, and care for credentials."""

from __future__ import annotations

import io
import os
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from godocent import __version__
from godocent.base.budget import POLL_SECONDS, Budget, Progress
from godocent.base.errors import InvalidInput, NetworkError, StorageError, Timeout
from godocent.base.settings import Settings, redact

if TYPE_CHECKING:
    import httpx
    import tenacity

DEFAULT_LIMIT = 16 * 2**20
ATTEMPTS = 3
FIRST_BACKOFF = 0.1
MAX_REDIRECTS = 10
# Each of these bytes earns a download one more second, so a slow line ends and a drip does not.
MIN_BYTES_PER_SECOND = 32 * 1024

_CHUNK = 2**18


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


class _Transfer:
    """One request with its attempts: where the bytes go, and how long it may still take."""

    def __init__(self, url: str, sink: BinaryIO, limit: int, seconds: float) -> None:
        self.url = url
        self.shown = redact(url)
        self.sink = sink
        self.limit = limit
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
        self._clients: dict[tuple[str, bool], httpx.Client] = {}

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
        return reply._replace(body=body.getvalue())

    def download(
        self,
        url: str,
        sink: BinaryIO,
        budget: Budget,
        *,
        limit: int,
        title: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Like `get`, but write the body to `sink`, and report progress under `title`."""
        budget.check()
        transfer = _Transfer(url, sink, limit, self._settings.request_timeout)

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
        while not transfer.ended.wait(POLL_SECONDS):
            budget.check()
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
            f"{transfer.shown} gave no full answer in {self._settings.request_timeout:g} s",
            "Check the connection, or raise GODOCENT_REQUEST_TIMEOUT.",
        )

    def _with_retries(self, transfer: _Transfer, headers: Mapping[str, str]) -> Reply:
        import tenacity

        backoff = tenacity.wait_exponential(FIRST_BACKOFF) + tenacity.wait_random(0, FIRST_BACKOFF)

        def wait(state: tenacity.RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            return max(backoff(state), getattr(error, "retry_after", 0.0))

        def stop(state: tenacity.RetryCallState) -> bool:
            out_of_time = state.upcoming_sleep >= transfer.left()
            return state.attempt_number >= ATTEMPTS or transfer.abandoned or out_of_time

        retry = tenacity.retry_if_exception_type(_Transient)
        retrying = tenacity.Retrying(retry=retry, wait=wait, stop=stop, reraise=True)
        return retrying(self._attempt, transfer, headers)

    def _attempt(self, transfer: _Transfer, headers: Mapping[str, str]) -> Reply:
        import httpx

        try:
            return self._follow(transfer, headers)
        except httpx.TimeoutException:
            raise self._timeout(transfer) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise InvalidInput(f"{transfer.shown} is not, or leads to no, valid URL") from None
        except httpx.HTTPError as error:
            cause = f"cannot fetch {transfer.shown}: {error or type(error).__name__}"
            raise _Transient(cause, "Check the connection and the address.") from None

    def _follow(self, transfer: _Transfer, headers: Mapping[str, str]) -> Reply:
        import httpx

        url = httpx.URL(transfer.url)
        login, home = self._login(url), (url.scheme, url.netloc)
        for _ in range(MAX_REDIRECTS + 1):
            url = url.copy_with(userinfo=b"")
            with self._client(url).stream(
                "GET",
                url,
                headers=headers,
                auth=login if (url.scheme, url.netloc) == home else None,
            ) as response:
                if not response.has_redirect_location:
                    return _receive(response, transfer)
                target = url.join(response.headers["location"])
            if target.scheme not in ("https", url.scheme):
                raise NetworkError(f"{transfer.shown} redirects to an insecure address")
            url = target
        raise NetworkError(f"{transfer.shown} redirects more than {MAX_REDIRECTS} times")

    def _login(self, url: httpx.URL) -> tuple[str, str] | None:
        if url.userinfo:
            if url.scheme != "https" and not _is_loopback(url.host):
                raise InvalidInput(
                    f"credentials for {url.host} would travel in clear", "Use https."
                )
            return url.username, url.password
        go = self._settings.go
        if url.scheme != "https" or "netrc" not in map(str.strip, go.auth.split(";")):
            return None
        import netrc

        try:
            machines = netrc.netrc(go.netrc).hosts
        except OSError:
            return None
        except netrc.NetrcParseError as error:  # Its message may quote a password.
            raise InvalidInput(f"{go.netrc} is malformed near line {error.lineno}") from None
        entry = machines.get(url.netloc.decode()) or machines.get(url.host)
        return (entry[0], entry[2] or "") if entry else None

    def _client(self, url: httpx.URL) -> httpx.Client:
        import logging
        import ssl

        import httpx

        key = url.scheme, _is_loopback(url.host)
        with self._lock:
            if key not in self._clients:
                for name in ("httpx", "httpcore"):  # They log signed redirect URLs.
                    logging.getLogger(name).setLevel(logging.WARNING)
                trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                if url.scheme == "https":
                    trust = httpx.create_ssl_context()
                    trust.load_default_certs()  # Go trusts the system's, a company's among them.
                self._clients[key] = httpx.Client(
                    verify=trust,
                    trust_env=not key[1],
                    timeout=self._settings.request_timeout,
                    headers={"user-agent": f"godocent/{__version__}"},
                )
            return self._clients[key]


def _is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or (host.startswith("127.") and host[-1].isdigit())


def _receive(response: httpx.Response, transfer: _Transfer) -> Reply:
    status = response.status_code
    if status == 429 or status >= 500:
        error = _Transient(f"{transfer.shown} answered HTTP {status}", "Try again later.")
        error.retry_after = _retry_after(response.headers.get("retry-after", ""))
        raise error
    length = response.headers.get("content-length", "")
    transfer.begin(int(length) if length.isdecimal() else None)
    for chunk in response.iter_bytes():
        transfer.write(chunk)
    return Reply(status, b"", dict(response.headers))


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
