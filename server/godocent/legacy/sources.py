"""What `sources` offered and no longer needs."""

from godocent.base.errors import NetworkError
from godocent.base.settings import redact


def refused(url: str, status: int) -> NetworkError:
    hint = "Check the credentials in GOPROXY or netrc." if status in (401, 403, 407) else ""
    return NetworkError(f"{redact(url)} answered HTTP {status}", hint)
