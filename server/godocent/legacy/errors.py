"""The error tree of the first release, in which a cancel was a Timeout and so a GodocentError."""

from godocent.base.errors import (
    Cancelled,
    ChecksumMismatch,
    InvalidInput,
    NetworkError,
    NotFound,
    ParseError,
    Pending,
    StorageError,
    Unavailable,
)
from godocent.base.errors import Error as GodocentError
from godocent.base.errors import Unfinished as Timeout

__all__ = [
    "Cancelled",
    "ChecksumMismatch",
    "GodocentError",
    "InvalidInput",
    "NetworkError",
    "NotFound",
    "ParseError",
    "Pending",
    "StorageError",
    "Timeout",
    "Unavailable",
]
