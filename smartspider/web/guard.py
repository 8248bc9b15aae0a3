"""What holds for every request: a known Host, and headers that keep a page from loading or running anything else."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from smartspider.web.access import Access

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_STRANGE_HOST = "This server does not answer to that name. Start it with --public-name NAME to allow one.\n"


class Guard:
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
