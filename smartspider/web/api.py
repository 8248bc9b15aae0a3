"""JSON for programs."""

import json
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, create_model

from indexer.query.suggesting import Suggestion
from indexer.ranking.results import Hit, SearchResult, StoredArticle, Term
from smartspider.api.collection import NoCollectionError
from smartspider.web.asking import ArticleUrl, AskedInUrl
from smartspider.web.rendering import access_of, holdings_of, jobs_of
from smartspider.web.turns import in_turn


class Problem(BaseModel):
    error: str


class Health(BaseModel):
    status: str
    indexed: int | None


class CollectionStatus(BaseModel):
    indexed: int | None
    stale: bool
    job: str | None
    collection: dict[str, Any] | None


def _described(result: Any, **nested: Any) -> Any:
    """A result type as the OpenAPI description shows it: an object, where a named tuple would be a list."""
    fields: dict[str, Any] = {name: (kind, ...) for name, kind in (result.__annotations__ | nested).items()}
    return create_model(result.__name__, **fields)


def json_response(value: object, code: int = 200) -> Response:
    return Response(json.dumps(value), code, media_type="application/json")


_LISTS = {name: list[_described(kind)] for name, kind in (("terms", Term), ("hits", Hit))}  # type: ignore[misc]
_OFFERED: Any = list[_described(Suggestion)]  # type: ignore[misc]
_SUGGESTIONS = create_model("Suggestions", query=(str, ...), suggestions=(_OFFERED, ...))

router = APIRouter(responses={"4XX": {"model": Problem}, 503: {"model": Problem}})


@router.get("/api/search", response_model=_described(SearchResult, **_LISTS))
@in_turn
def search(request: Request, asked: AskedInUrl) -> Response:
    """What `smartspider search --json` prints."""
    return json_response(asked.answer(holdings_of(request).searcher()).as_dict())


@router.get("/api/suggest", response_model=_SUGGESTIONS)
@in_turn
def suggest(request: Request, asked: AskedInUrl) -> Response:
    """Up to 20 completions of `q`, and titles with its words, from the articles that the filters allow."""
    found = asked.suggestions(holdings_of(request).searcher())
    return json_response({"query": asked.q, "suggestions": [one._asdict() for one in found]})


@router.get("/api/suggest/opensearch", include_in_schema=False)
@in_turn
def suggest_to_browser(request: Request, asked: AskedInUrl) -> Response:
    """A browser searches for whatever is chosen, so it is given no titles."""
    queries = [one.text for one in asked.suggestions(holdings_of(request).searcher()) if one.kind == "word"]
    return Response(json.dumps([asked.q, queries]), media_type="application/x-suggestions+json")


@router.get("/api/article", response_model=_described(StoredArticle))
def article(request: Request, url: ArticleUrl) -> Response:
    """An indexed article with its text."""
    found = holdings_of(request).searcher().article(url)
    if found is None:
        raise HTTPException(404, "error_no_article")
    return json_response(found._asdict())


@router.get("/api/status")
def status(request: Request) -> CollectionStatus:
    """`collection` is what `smartspider status --json` prints, and `job` is the state of the console's last job."""
    holdings, job = holdings_of(request), jobs_of(request).latest()
    try:
        collection = holdings.status.get()
        if access_of(request).may_act(request):
            with holdings.snapshot() as snapshot:
                collection = collection | {"alerts": holdings.alerts(), "runs": snapshot.runs()}
    except NoCollectionError:
        collection = None
    indexed = holdings.indexed()
    stale = indexed is not None and holdings.searcher().is_stale()
    return CollectionStatus(indexed=indexed, stale=stale, job=job.state if job else None, collection=collection)


@router.get("/health")
def health(request: Request) -> Health:
    """200 while the server runs. `indexed` is null until there is a model."""
    return Health(status="ok", indexed=holdings_of(request).indexed())
