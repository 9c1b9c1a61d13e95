"""A company's network on loopback: a certificate authority, and a web proxy."""

import contextlib
import datetime
import ipaddress
import socket
import socketserver
import ssl
import threading

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HOST = "mods.corp.test"  # Only a `WebProxy` leads there.


class Authority:
    """`file` holds its certificate, and `server` is a TLS context for 127.0.0.1 and HOST.

    Like some companies' own, it does not mark its basic constraints as critical.
    """

    def __init__(self, folder):
        root_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        names = [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName(HOST)]
        root = _certificate("CN=corp", root_key, root_key, x509.BasicConstraints(True, None))
        leaf = _certificate("CN=mods", key, root_key, x509.SubjectAlternativeName(names))
        pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
        self.file = folder / "certificates" / "corp.pem"
        self.file.parent.mkdir()
        self.file.write_bytes(root.public_bytes(pem))
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
        (folder / "server.pem").write_bytes(leaf.public_bytes(pem) + secret)
        self.server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.server.load_cert_chain(folder / "server.pem")


def _certificate(subject, key, signer, extension):
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    issuer, name = map(x509.Name.from_rfc4514_string, ("CN=corp", subject))
    serial = x509.random_serial_number()
    builder = x509.CertificateBuilder(issuer, name, key.public_key(), serial, now - day, now + day)
    return builder.add_extension(extension, critical=False).sign(signer, hashes.SHA256())


class _Relay(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        first, head = self.rfile.read(1), b""
        if first == b"\5":
            self._socks()
        else:
            head = first + b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n"
            self.server.asked.append(head.decode())
            if head.startswith(b"CONNECT"):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                head = b""
        with socket.create_connection(("127.0.0.1", self.server.target)) as other:
            other.sendall(head)
            threading.Thread(target=_pump, args=(other, self.request), daemon=True).start()
            _pump(self.request, other)

    def _socks(self):
        self.rfile.read(self.rfile.read(1)[0])
        self.wfile.write(b"\5\0")
        length = self.rfile.read(5)[4]
        self.server.asked.append(f"SOCKS {self.rfile.read(length + 2)[:-2].decode()}")
        self.wfile.write(b"\5\0\0\1" + bytes(6))


def _pump(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


class WebProxy(socketserver.ThreadingTCPServer):
    """Speaks HTTP and SOCKS5, and relays all to one loopback server. `asked` has each request."""

    daemon_threads = True

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = server.server_port
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.asked = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
