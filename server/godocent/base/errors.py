"""The one error tree. An error prints as its code, its cause and what to try."""


class Error(Exception):
    """A failure or a cancel. Only the outermost caller of a request may catch both."""

    code = "ERROR"
    exit_status = 3

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        text = f"{self.code}: {self.cause}"
        return f"{text.rstrip('.')}. {self.hint}" if self.hint else text


class GodocentError(Error):
    """A failure that a user can act on."""


class NotFound(GodocentError):
    code = "NOT_FOUND"
    exit_status = 1


class Unavailable(NotFound):
    """The source may exist, but nothing that is configured can supply it."""


class InvalidInput(GodocentError):
    code = "INVALID_INPUT"
    exit_status = 2


class ParseError(GodocentError):
    code = "PARSE_ERROR"


class NetworkError(GodocentError):
    code = "NETWORK_ERROR"


class StorageError(GodocentError):
    """The cache folder cannot take something that the answer needs."""

    code = "STORAGE_ERROR"


class Unfinished(Error):
    code = "TIMEOUT"


class Timeout(Unfinished, GodocentError):
    pass


class Pending(Timeout):
    """The budget ended during a load. The load goes on, so asking again later succeeds."""

    def __init__(self, what: str) -> None:
        super().__init__(f"still fetching {what}", "The work continues; ask again shortly.")
        self.what = what


class NotFetched(Pending):
    """The budget allows only what is on disk, so nothing is known and no load was started."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.cause, self.hint = f"{what} has not been fetched", ""


class Cancelled(Unfinished):
    """Nobody wants the answer any more. It is no failure, so handlers of failures let it pass."""

    def __init__(self) -> None:
        super().__init__("the request was cancelled")


class ChecksumMismatch(GodocentError):
    code = "CHECKSUM_MISMATCH"
