"""Puts the routes together, and turns each failure into one plain sentence."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from indexer.errors import IndexerError, NoMeaningError
from smartspider.api import Collection
from smartspider.api.collection import NoCollectionError
from smartspider.base.errors import DamageError, UserError
from smartspider.web import (
    api,
    collection_pages,
    console_pages,
    digests,
    downloads,
    embedding,
    marking_pages,
    old_articles,
    reader,
    search_pages,
    signing_in,
    topic_pages,
)
from smartspider.web.access import Access, Guard, StaleFormError
from smartspider.web.asking import LONGEST_QUERY, MOST_HITS, MOST_OFFSET
from smartspider.web.holdings import Holdings
from smartspider.web.jobs import Jobs
from smartspider.web.languages import Words, words_for, words_in
from smartspider.web.limits import TooManyError
from smartspider.web.rendering import access_of, render
from smartspider.web.turns import Turns

_LIMITS = {"q": LONGEST_QUERY, "limit": MOST_HITS, "offset": MOST_OFFSET}
_EXAMPLES = {"site": "example.com", "lang": "id", "since": "24h", "url": "https://example.com/page"}


def create_app(data: Path, access: Access, database: str | None = None) -> FastAPI:
    collection = Collection(data, database)
    # FastAPI's own documentation pages load scripts from another host.
    app = FastAPI(title="SmartSpider", version=version("smartspider-search"), docs_url=None, redoc_url=None)
    app.state.holdings, app.state.jobs, app.state.access = Holdings(collection), Jobs(collection), access
    app.state.watches = Jobs(collection, "console/watch")  # apart, so that sites can be added meanwhile
    app.state.collection = collection
    app.state.turns, app.state.counted_job = Turns(), None
    app.state.digests = digests.Digests(collection)
    app.state.receipts = {}
    searching = (search_pages, reader, api, downloads, digests)
    for module in (*searching, marking_pages, collection_pages, topic_pages, console_pages):
        app.include_router(module.router, dependencies=[Depends(access.admit)])
    for module in (signing_in, old_articles):
        app.include_router(module.router, dependencies=[Depends(access.admit)])
    app.include_router(embedding.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_middleware(Guard, access=access)
    for kind in (HTTPException, RequestValidationError, UserError, IndexerError):
        app.add_exception_handler(kind, _explain)
    app.add_exception_handler(StaleFormError, signing_in.offer_again)
    return app


def _explain(request: Request, error: Exception) -> Response:
    for_program = request.url.path.startswith("/api/")
    words = words_in("en") if for_program else words_for(request)
    # A cause may name the server's folders, which are not for the public, nor for another site's script.
    is_owner = access_of(request).may_act(request) and not (for_program and "origin" in request.headers)
    detail = str(error) if isinstance(error, UserError | IndexerError) and is_owner else None
    if isinstance(error, NoCollectionError) and not for_program:
        return render(request, "no_collection.html", detail=detail)
    if isinstance(error, RequestValidationError):
        code, message = 400, _remedy(error.errors()[0], words)
    elif isinstance(error, TooManyError):
        code, message = error.status_code, words(error.detail, n=error.seconds)
    elif isinstance(error, HTTPException):
        code, message = error.status_code, words(error.detail if error.detail in words.messages else "error_no_page")
    elif isinstance(error, NoMeaningError):
        code, message = 400, words("error_no_meaning")
    elif isinstance(error, DamageError):
        code, message = 503, words("error_damaged")
    else:
        code, message = 503, words("error_no_model" if isinstance(error, IndexerError) else "error_unavailable")
    if for_program:
        response = api.json_response({"error": detail or message}, code)
    else:
        response = render(request, "error.html", code, message=message, detail=detail)
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def _remedy(mistake: dict[str, Any], words: Words) -> str:
    """Names the parameter, and what it takes."""
    name, kind = str(mistake["loc"][-1]), mistake["type"]
    if name in _LIMITS:
        return words(f"error_{name}", n=_LIMITS[name])
    if kind in ("literal_error", "enum"):
        return words("error_choice", name=name, choices=", ".join(re.findall("'(.+?)'", mistake["ctx"]["expected"])))
    if kind == "bool_parsing":
        return words("error_choice", name=name, choices="1, 0")
    if example := "2024-03-31" if kind.startswith("date") else _EXAMPLES.get(name):
        return words("error_example", name=name, example=example)
    return words("error_value", name=name)
