"""A folder served on loopback, with the faults that real servers have."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Exchange(BaseHTTPRequestHandler):
    """One request. A hook answers it with one of the methods below, or leaves it alone."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.answered = False
        self.server.requests.append(unquote(self.path))
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        if self.server.hook:
            self.server.hook(self)
        if not self.answered:
            body = self.file()
            self.reply(*((404, b"not found") if body is None else (200, body)))

    def file(self):
        """Return what the folder holds for this request, or None."""
        name = unquote(urlsplit(self.path).path).lstrip("/")
        if self.server.folder is None or ".." in name.split("/"):
            return None
        path = self.server.folder / name
        return path.read_bytes() if path.is_file() else None

    def reply(self, status, body=b"", headers=None):
        body = body.encode() if isinstance(body, str) else body
        self._start(status, len(body), headers)
        self.wfile.write(body)

    def redirect(self, location):
        self.reply(302, headers={"Location": location})

    def hang(self):
        """Wait for the server's `release()`; then the request is answered as usual."""
        self.server.released.wait(120)

    def drip(self, headers=False):
        """Send a byte now and then for ever, in the body or already in the headers."""
        if headers:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        else:
            self._start(200, 100_000)
        self.answered = self.close_connection = True
        while not self.server.released.wait(0.05):
            self.wfile.write(b"x")

    def truncate(self, hang=False):
        """Send half of the file; then close the connection, with `hang` only on `release()`."""
        body = self.file()
        self._start(200, len(body))
        self.wfile.write(body[: len(body) // 2])
        self.close_connection = True
        if hang:
            self.hang()

    def _start(self, status, length, headers=None):
        self.answered = True
        self.send_response(status)
        for name, value in {"Content-Length": length, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Loopback(ThreadingHTTPServer):
    """`requests` lists the paths asked for, and `headers` what came with each."""

    request_queue_size = 64

    def __init__(self, folder=None, hook=None, tls=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.folder = folder and Path(folder)
        self.hook = hook
        self.requests = []
        self.headers = []
        self.released = threading.Event()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def release(self):
        self.released.set()

    def stop(self):
        """Refuse new connections, and drop those that were kept alive."""
        self.hook = lambda exchange: exchange.connection.shutdown(2)
        self.release()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # Clients hang up on purpose.
