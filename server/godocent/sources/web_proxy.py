"""HTTPS_PROXY, HTTP_PROXY and NO_PROXY, by the rules of Go's net/http. ALL_PROXY is not read."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from godocent.base.errors import NetworkError

_DEFAULT_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


class WebProxy(NamedTuple):
    variable: str  # The one that names it.
    url: str  # May hold credentials.


def proxy_for(scheme: str, host: str, port: int | None, env: Mapping[str, str]) -> WebProxy | None:
    """Return the proxy that a request goes through. Raises NetworkError if it is malformed."""
    if is_loopback(host):
        return None
    exemptions = filter(None, map(str.strip, _setting(env, "NO_PROXY")[1].lower().split(",")))
    if any(
        _covers(entry, host.lower(), port or _DEFAULT_PORTS.get(scheme, 0)) for entry in exemptions
    ):
        return None
    return named_proxy(scheme, env)


def named_proxy(scheme: str, env: Mapping[str, str]) -> WebProxy | None:
    variable, value = _setting(env, f"{scheme.upper()}_PROXY")
    return WebProxy(variable, _proxy_url(variable, value)) if value else None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _setting(env: Mapping[str, str], name: str) -> tuple[str, str]:
    name = name if env.get(name) else name.lower()
    return name, env.get(name, "").strip()


def _proxy_url(variable: str, value: str) -> str:
    with suppress(ValueError):
        url = urlsplit(value if "://" in value else f"http://{value}")
        port = url.port or _DEFAULT_PORTS.get(url.scheme)
        if port and re.fullmatch(r"[\w.:%-]+", url.hostname or ""):
            # Go speaks HTTP to a proxy whose scheme it does not know.
            scheme = url.scheme if url.scheme in _DEFAULT_PORTS else "http"
            return f"{scheme}://{url.netloc.rstrip(':')}" + ("" if url.port else f":{port}")
    # The value is not shown: there is no telling where its password is.
    raise NetworkError(
        f"{variable} is not the address of a proxy",
        "Write http://host:port or socks5://host:port, and percent-encode a password.",
    )


def _covers(entry: str, host: str, port: int) -> bool:
    """Tell whether one entry of NO_PROXY exempts a host. A malformed one exempts nothing."""
    address = _address(host)
    if entry == "*":
        return True
    if "/" in entry:
        with suppress(ValueError):
            return address is not None and address in ipaddress.ip_network(entry, strict=False)
        return False
    if with_port := re.fullmatch(r"(?:\[(.+)\]|([^:]+)):([^:]*)", entry):
        if with_port[3] not in ("", str(port)):
            return False
        entry = with_port[1] or with_port[2]
    if address or _address(entry):
        return address == _address(entry)
    domain = entry.removeprefix("*.").removeprefix(".")
    subdomains_only = domain != entry
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return host.endswith(f".{domain}") or (host == domain and not subdomains_only)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
