"""netrc as the go command reads it, and keeping secrets out of what other programs say."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import unquote

from godocent.base.settings import GoSettings, redact

MAX_REASON = 600

_MAX_NETRC_BYTES = 2**20
_SECRET_VARIABLE = re.compile(r"(?i)token|passw|secret|credential|api_?key")
_MIN_SECRET = 4  # Masking a shorter one would garble ordinary words.
_LABELLED_SECRET = re.compile(
    r"(?i)(authorization:\s*\w+\s+|\b\w*(?:token|password|secret|signature|key)=)[^\s&'\"]+"
)

Login = tuple[bytes, bytes]


def fit_to_show(text: str, env: Mapping[str, str], go: GoSettings, more: Iterable[str] = ()) -> str:
    """Make a server's or a program's words one short line, with no credential in it."""
    for secret in sorted({*_secrets(env, go), *more}, key=len, reverse=True):
        if len(secret) >= _MIN_SECRET:
            text = text.replace(secret, "***")
    words = text[: 4 * MAX_REASON].split()
    line = " ".join(redact(word) if "://" in word else word for word in words)
    line = _LABELLED_SECRET.sub(r"\1***", "".join(filter(str.isprintable, line)))
    return line if len(line) <= MAX_REASON else f"{line[:MAX_REASON]}…"


def _secrets(env: Mapping[str, str], go: GoSettings) -> Iterator[str]:
    logins = [login for _, login in netrc_entries(go)]
    for name, value in (*env.items(), ("GOPROXY", go.proxy)):
        if _SECRET_VARIABLE.search(name):
            yield value
        for user, password in re.findall(r"://([^\s/:@]*):([^\s/]+)@", value):
            yield password
            logins.append((unquote(user).encode(), unquote(password).encode()))
    for user, password in logins:
        yield password.decode(errors="replace")
        yield b64encode(b"%s:%s" % (user, password)).decode()


def netrc_entries(go: GoSettings) -> Iterator[tuple[str, Login]]:
    """Words pair up within a line. Nothing is quoted, and what is not understood is skipped."""
    data = b""
    with suppress(OSError), open(go.netrc, "rb") as file:
        data = file.read(_MAX_NETRC_BYTES)
    lines = iter(data.removeprefix(b"\xef\xbb\xbf").splitlines())
    entry: dict[bytes, bytes] = {}
    for line in lines:
        words = line.split()
        for key, value in zip(words[::2], words[1::2], strict=False):
            entry = {key: value} if key == b"machine" else entry | {key: value}
            if entry.keys() >= {b"machine", b"login", b"password"}:
                machine = entry[b"machine"].decode(errors="replace")
                login, entry = (entry[b"login"], entry[b"password"]), {}
                yield machine, login
            if key == b"macdef":  # Its body ends at an empty line.
                while next(lines, b""):
                    pass
        if len(words) % 2 and words[-1] == b"default":
            return
