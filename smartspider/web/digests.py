"""The digest on the front page and as a download, made once for many requests."""

import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_args

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from indexer.errors import IndexerError
from indexer.searcher import Searcher
from smartspider.api import Collection
from smartspider.base.errors import UserError
from smartspider.monitoring.digest import forms
from smartspider.monitoring.digest.options import FORMATS, USUAL_PERIOD
from smartspider.web.languages import words_for
from smartspider.web.rendering import link

if TYPE_CHECKING:
    from smartspider.monitoring.digest.report import Digest

Period = Literal["24h", "7d", "30d"]
_STORIES_SHOWN = 12
_PATIENCE_SECONDS = 1.5
_FRESH_SECONDS = 60
_QUICK_SECONDS, _REST_FACTOR = 0.5, 10

router = APIRouter()


class _Made(NamedTuple):
    digest: "Digest"
    model: int  # the identity of the searcher that was current
    ended: float
    seconds: float

    def serves(self, model: int) -> bool:
        """A new model makes a quick digest stale at once. A slow one takes a tenth of the server's time at most."""
        age = time.monotonic() - self.ended
        resting = self.seconds > _QUICK_SECONDS and age < _REST_FACTOR * self.seconds
        return resting or (model == self.model and age < _FRESH_SECONDS)


class Digests:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._lock = threading.Lock()
        self._made: dict[str, _Made] = {}
        self._making: dict[str, Future[Digest]] = {}

    def get(self, period: str, patience: float | None = None) -> "Digest | None":
        """After `patience` seconds, the last one that was made, if any; the work goes on behind."""
        model = 0
        with suppress(IndexerError):
            model = id(self._collection.searcher())
        with self._lock:
            made = self._made.get(period)
            if made and made.serves(model):
                return made.digest
            if period not in self._making:
                self._making[period] = Future()
                threading.Thread(target=self._make, args=(period, model), daemon=True).start()
            making = self._making[period]
        try:
            return making.result(0 if patience and made and made.seconds > patience else patience)
        except TimeoutError:
            return made.digest if made else None

    def _make(self, period: str, model: int) -> None:
        started, making = time.monotonic(), self._making[period]
        try:
            digest = self._collection.digest(period)
        except Exception as error:
            with self._lock:
                del self._making[period]
            making.set_exception(error)
        else:
            with self._lock:
                del self._making[period]
                self._made[period] = _Made(digest, model, time.monotonic(), time.monotonic() - started)
            making.set_result(digest)


def front_page(request: Request, searcher: Searcher) -> dict[str, Any] | None:
    """What the template needs, or None where there is a model but no database to read."""
    period = request.query_params.get("period")
    period = period if period in get_args(Period) else USUAL_PERIOD
    try:
        digest = request.app.state.digests.get(period, _PATIENCE_SECONDS)
    except UserError:
        return None

    def reader(url: str) -> str:
        return link("/article", url=url) if searcher.article(url) else forms.web_link(url)

    body = digest and forms.fill("body.html", digest, words_for(request).language, _STORIES_SHOWN, reader)
    return {"period": period, "periods": get_args(Period), "body": body and Markup(body)}


@router.get("/digest", response_class=Response)
def download(
    request: Request, period: Period = "24h", format: Literal["markdown", "html", "json"] = "html"
) -> Response:
    """The file that `smartspider digest` writes."""
    digest = request.app.state.digests.get(period)
    name = f"digest-{digest.until[:10]}.{FORMATS[format]}"
    kind = "application/json" if format == "json" else f"text/{format}"
    text = digest.text(format, language=words_for(request).language)
    return Response(text, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, kind)


@router.get("/digest.css", include_in_schema=False)
def style() -> Response:
    return Response((forms.TEMPLATES / "digest.css").read_bytes(), media_type="text/css")
