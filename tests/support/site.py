"""Web sites on loopback that remember what they were asked, and pages to fill them with."""

import random
import threading
import time
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_NOUNS = (
    "river market teacher bridge harvest village engine library garden council harbour festival railway orchard "
    "clinic workshop museum forest bakery station island valley school factory kitchen theatre meadow lantern"
)
_VERBS = "repaired visited described measured opened painted followed praised crossed mapped cleaned funded moved"
_ADJECTIVES = "old quiet narrow busy northern wooden famous small distant modern crowded sunny damaged local"


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    path: str
    headers: dict
    at: float


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.log.append(Asked(self.path, dict(self.headers), time.monotonic()))
        reply = site.routes.get(self.path, None if self.path == "/robots.txt" else site.otherwise)
        reply = reply(self) if callable(reply) else reply
        if reply is Site.ANSWERED:
            return
        if not isinstance(reply, Reply):
            reply = Reply(reply) if reply else Reply("No such page", 404)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        pass  # a crawler may hang up at any moment


class Site:
    """A route is HTML, a Reply, or a function of the request handler that returns one of those (None is 404)."""

    ANSWERED = object()  # from a function that has written to the connection itself

    def __init__(self, routes=None, otherwise=None, tls=None):
        self.routes, self.otherwise, self.log = routes or {}, otherwise, []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, prefix=""):
        return [request.path for request in self.log if request.path.startswith(prefix)]


def redirect(to, status=302, **headers):
    return Reply("", status, {"Location": to, **headers})


def text_file(text):
    return Reply(text, headers={"Content-Type": "text/plain"})


def paragraphs(number, count=3):
    """Made-up English, different for each number. The first paragraph holds the word `marker<number>`."""
    pick = random.Random(number).choice

    def thing():
        return f"the {pick(_ADJECTIVES.split())} {pick(_NOUNS.split())}"

    def sentence():
        return f"{thing()} near {thing()} was {pick(_VERBS.split())} by people from {thing()}.".capitalize()

    made = [" ".join(sentence() for _ in range(4)) for _ in range(count)]
    return [f"{made[0]} This report is filed as marker{number}.", *made[1:]]


def link_list(paths):
    return "<ul>" + "".join(f'<li><a href="{escape(path)}">more</a></li>' for path in paths) + "</ul>"


def listing(paths, head=""):
    return f"<!doctype html><html><head><title>Contents</title>{head}</head><body>{link_list(paths)}</body></html>"


def article(number, links=(), head="", title=None, text=None, end=""):
    text = text or paragraphs(number)
    title = escape(title or " ".join(text[0].split()[:7]))
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text)
    return (
        f'<!doctype html><html lang="en"><head><title>{title}</title>{head}</head><body>'
        f"<article><h1>{title}</h1>{body}{end}</article><nav>{link_list(links)}</nav></body></html>"
    )
