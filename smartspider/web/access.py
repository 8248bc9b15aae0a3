"""Who may reach the server, and who may act through it."""

import hmac
import re
import secrets
from collections.abc import Sequence
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smartspider.base.errors import UsageError
from smartspider.urls import parse_address
from smartspider.urls.address import ip_literal

TOKEN_VARIABLE = "SMARTSPIDER_ADMIN_TOKEN"
SHORTEST_TOKEN = 16
MOST_FORM_BYTES = 2**16
SESSION_COOKIE = "smartspider_session"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_STRANGE_HOST = "This server does not answer to that name. Start it with --public-name NAME to allow one.\n"


class Access:
    def __init__(self, host: str = "127.0.0.1", names: Sequence[str] = (), token: str | None = None) -> None:
        if token and len(token) < SHORTEST_TOKEN:
            raise UsageError(f"${TOKEN_VARIABLE} is too easy to guess; use {SHORTEST_TOKEN} characters or more")
        self._names = {_host_in(name) for name in names}
        if None in self._names:
            raise UsageError("--public-name takes one host name, such as search.example.com")
        # A public name means that a proxy brings other people to this address.
        self.is_private = _is_loopback(host) and not names
        self._own_name = _host_in(host)
        self._token = token or None
        self._secret = secrets.token_bytes(32)
        self._sessions: set[str] = set()

    @property
    def has_token(self) -> bool:
        return self._token is not None

    def knows_host(self, header: str) -> bool:
        """A strange name may be another site's, pointed at this machine. A bare address cannot be."""
        host = _host_in(header) if re.fullmatch(r"[\w.:\[\]-]+", header, re.ASCII) else None
        if not host or self.is_private:
            return bool(host and _is_loopback(host))
        return host in (*self._names, self._own_name, "localhost") or bool(ip_literal(host))

    def may_act(self, request: Request) -> bool:
        return request.cookies.get(SESSION_COOKIE) in self._sessions if self._token else self.is_private

    def sign_in(self, token: str) -> str | None:
        """The value of the session cookie, if `token` is right."""
        if not self._token or not _same(token, self._token):
            return None
        self._sessions.add(session := secrets.token_urlsafe(32))
        return session

    def sign_out(self, request: Request) -> None:
        self._sessions.discard(request.cookies.get(SESSION_COOKIE, ""))

    def form_token(self, request: Request) -> str:
        """Proves that a form came from one of this server's pages, which other sites cannot read."""
        return hmac.new(self._secret, request.cookies.get(SESSION_COOKIE, "").encode(), "sha256").hexdigest()

    async def read_form(self, request: Request) -> dict[str, str]:
        if origin := request.headers.get("origin"):
            sender = origin.partition("://")[2]
            if sender != request.headers["host"] and _host_in(sender) not in self._names:
                raise HTTPException(403, "error_form")
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_FORM_BYTES:
                raise HTTPException(413, "error_form_size")
        form = dict(parse_qsl(body.decode(errors="replace")))
        if not _same(form.get("csrf", ""), self.form_token(request)):
            raise HTTPException(403, "error_form")
        return form


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


def _host_in(authority: str) -> str | None:
    address = parse_address(authority if "://" in authority else f"http://{authority}")
    return address.host if address else None


def _is_loopback(host: str) -> bool:
    address = ip_literal(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Demands a known Host, and adds the headers that keep a page from loading or running anything else."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            if not self._access.knows_host(Headers(scope=scope).get("host", "")):
                app = PlainTextResponse(_STRANGE_HOST, 400)
            # FastAPI has no HEAD routes. The server still knows the real method, and leaves the body out.
            scope = {**scope, "method": "GET"} if scope["method"] == "HEAD" else scope
        await app(scope, receive, send_with_headers)
