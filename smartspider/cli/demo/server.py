"""Serves the demo site on loopback."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

from smartspider.base.errors import UserError

_SITE = Path(__file__).with_name("site")
# Not `mimetypes`, which on Windows answers from the registry.
_CONTENT_TYPES = {".html": "text/html; charset=utf-8", ".txt": "text/plain; charset=utf-8"}


class _Server(ThreadingTCPServer):
    """Not HTTPServer, which looks its own address up in DNS and can stall on it."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self) -> None:
        files = (file for file in _SITE.rglob("*") if file.suffix in _CONTENT_TYPES)
        self.files = {f"/{file.relative_to(_SITE).as_posix()}".removesuffix("index.html"): file for file in files}
        super().__init__(("127.0.0.1", 0), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # an interrupted crawl hangs up in mid-answer
            super().handle()

    def do_GET(self) -> None:
        file = self.server.files.get(self.path.partition("?")[0])
        if file is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = file.read_bytes()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", _CONTENT_TYPES[file.suffix])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet: the crawl reports its own progress."""


@contextmanager
def serve_demo_site() -> Iterator[str]:
    """Serve the site on a free port of 127.0.0.1 and yield its front page's URL, which ends in a slash."""
    try:
        server = _Server()
    except OSError as error:
        raise UserError(f"Cannot serve the demo on 127.0.0.1 ({error.strerror}): allow local connections.") from error
    with server:
        thread = threading.Thread(target=server.serve_forever, args=(0.05,), name="demo site", daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/"
        finally:
            server.shutdown()
            thread.join()
