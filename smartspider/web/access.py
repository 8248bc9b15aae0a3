"""Who may reach the server, and who may act through it."""

import hmac
import re
import secrets
from collections.abc import Sequence
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smartspider.base.errors import UsageError
from smartspider.urls import parse_address
from smartspider.urls.address import ip_literal
from smartspider.web.limits import COSTS, Account, Allowances, account, client_at

TOKEN_VARIABLE = "SMARTSPIDER_ADMIN_TOKEN"
SHORTEST_TOKEN = 16
MOST_FORM_BYTES = 2**16
SESSION_COOKIE = "smartspider_session"
PUBLIC_SEARCHES_A_MINUTE = 120
_MOST_SEARCHES_A_MINUTE = 1_000_000
_SEARCH_API = ("/api/search", "/api/suggest")
_ABOUT_THE_COLLECTION = re.compile(r"/(collection|api/status)(/|$)")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_STRANGE_HOST = "This server does not answer to that name. Start it with --public-name NAME to allow one.\n"


class StaleFormError(HTTPException):
    """Its token is not this server's, as after a restart. Nothing in it may be acted on, but it may be shown again."""

    def __init__(self, form: dict[str, str]) -> None:
        super().__init__(403, "error_form")
        self.form = form


class Access:
    def __init__(
        self,
        host: str = "127.0.0.1",
        names: Sequence[str] = (),
        token: str | None = None,
        *,
        origins: Sequence[str] = (),
        hide_collection: bool = False,
        rate_limit: int | None = None,
    ) -> None:
        token = token and (token.strip() or token)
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
        self.origins = [_origin_in(origin) for origin in origins]
        self._hides_collection = hide_collection
        if rate_limit is None:
            rate_limit = 0 if self.is_private else PUBLIC_SEARCHES_A_MINUTE
        if not 0 <= rate_limit <= _MOST_SEARCHES_A_MINUTE:
            raise UsageError(f"--rate-limit takes up to {_MOST_SEARCHES_A_MINUTE:,} searches a minute, or 0 for any")
        self.rate_limit = rate_limit
        self._allowances = Allowances(rate_limit) if rate_limit else None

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

    def may_see_collection(self, request: Request) -> bool:
        return not self._hides_collection or self.may_act(request)

    async def admit(self, request: Request) -> None:
        """Comes before every route, and refuses a client that has used its allowance or asks for what is hidden."""
        path = request.scope["path"]
        account.set(None)
        if self._allowances and (cost := COSTS.get(path, 1)) and not (self._token and self.may_act(request)):
            # The server has put a trusted proxy's X-Forwarded-For in the place of its address.
            client = client_at(request.client.host if request.client else "")
            self._allowances.spend(client, cost)
            account.set(Account(self._allowances, client, cost))
        if _ABOUT_THE_COLLECTION.match(path) and not self.may_see_collection(request):
            raise HTTPException(403, "error_hidden")

    def sign_in(self, token: str) -> str | None:
        """The value of the session cookie, if `token` is right."""
        if not self._token or not _same(token.strip(), self._token):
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
            raise StaleFormError(form)
        return form


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))


def _host_in(authority: str) -> str | None:
    address = parse_address(authority if "://" in authority else f"http://{authority}")
    return address.host if address else None


def _origin_in(given: str) -> str:
    """As a browser writes it in the Origin header."""
    address = parse_address(given)
    if not address:
        raise UsageError(f"--allow-origin cannot be {given!r}: name each site in full, such as https://www.example.com")
    if address.url != f"{address.origin}/":
        raise UsageError(f"--allow-origin opens the search to a whole site, not to one page: give {address.origin}")
    return address.origin


def _is_loopback(host: str) -> bool:
    address = ip_literal(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Guard:
    """Demands a known Host, lets the named sites read the search API, and keeps a page from loading anything else."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._for_other_sites = CORSMiddleware(app, access.origins, expose_headers=["Retry-After"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            if not self._access.knows_host(Headers(scope=scope).get("host", "")):
                app = PlainTextResponse(_STRANGE_HOST, 400)
            elif self._access.origins and scope["path"] in _SEARCH_API:
                app = self._for_other_sites
            # FastAPI has no HEAD routes. The server still knows the real method, and leaves the body out.
            scope = {**scope, "method": "GET"} if scope["method"] == "HEAD" else scope
        await app(scope, receive, send_with_headers)
