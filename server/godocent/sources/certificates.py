"""Whom TLS trusts: the system's store, and what SSL_CERT_FILE and SSL_CERT_DIR add."""

from __future__ import annotations

import os
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import suppress

import truststore

VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")

_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----")
# Go reads every file of these, where OpenSSL finds only those that have a link by hash.
_SYSTEM_FOLDERS = ("/etc/ssl/certs", "/etc/pki/tls/certs")
_MAX_FILE_BYTES = 8 * 2**20


def trust(env: Mapping[str, str]) -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Like Go, take any trusted certificate as a root, and accept the small faults of company
    # authorities that Python 3.13's default context refuses.
    context.verify_flags = ssl.VERIFY_X509_TRUSTED_FIRST | ssl.VERIFY_X509_PARTIAL_CHAIN
    files = [path for name in VARIABLES for path in _files_of(name, env)]
    if not env.get("SSL_CERT_DIR"):
        inside = (path for folder in _SYSTEM_FOLDERS for path in _listing(folder))
        files += (path for path in inside if not os.path.islink(path))
    for certificate in {each for path in files for each in _certificates(path)}:
        with suppress(ssl.SSLError):  # A damaged one costs only itself.
            context.load_verify_locations(cadata=certificate)
    return context


def faults(env: Mapping[str, str]) -> Iterator[str]:
    """Name each certificate setting that yields nothing."""
    for name in VARIABLES:
        if env.get(name) and not any(map(_certificates, _files_of(name, env))):
            yield f"{name} is {env[name]}, where no PEM certificate can be read."


def _files_of(name: str, env: Mapping[str, str]) -> list[str]:
    if not (value := env.get(name)):
        return []
    if name == "SSL_CERT_FILE":
        return [value]
    return [path for folder in value.split(os.pathsep) for path in _listing(folder)]


def _listing(folder: str) -> list[str]:
    with suppress(OSError):
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    return []


def _certificates(path: str) -> list[str]:
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return [each.decode() for each in _PEM.findall(file.read(_MAX_FILE_BYTES))]
    return []
