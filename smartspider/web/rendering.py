"""Fills the templates. Whatever goes into one stays text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fastapi import Request, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from indexer.io.printing import printable
from indexer.model.labels import LABELS
from indexer.ranking.results import Hit
from smartspider.urls import parse_address
from smartspider.urls.sites import is_stand_in
from smartspider.web.access import Access
from smartspider.web.asking import LONGEST_QUERY, address
from smartspider.web.holdings import Holdings
from smartspider.web.jobs import Jobs
from smartspider.web.languages import LANGUAGE_COOKIE, LANGUAGES, words_for

_YEAR_SECONDS = 365 * 86400


def holdings_of(request: Request) -> Holdings:
    holdings: Holdings = request.app.state.holdings
    return holdings


def jobs_of(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


def access_of(request: Request) -> Access:
    access: Access = request.app.state.access
    return access


def render(request: Request, template: str, code: int = 200, media_type: str = "text/html", **values: Any) -> Response:
    words, access = words_for(request), access_of(request)
    common = {"request": request, "t": words, "may_act": access.may_act(request), "csrf": access.form_token(request)}
    common["may_see_collection"] = access.may_see_collection(request)
    text = _TEMPLATES.get_template(template).render(common | values)
    response = Response(text, code, {"Vary": "Accept-Language, Cookie"}, media_type)
    if request.query_params.get("hl") == words.language:
        response.set_cookie(LANGUAGE_COOKIE, words.language, max_age=_YEAR_SECONDS, httponly=True)
    return response


def link(path: str, **parameters: Any) -> str:
    return address(path, {name: str(value) for name, value in parameters.items() if value})


def web_address(url: str) -> str:
    """What may stand in a link: an http or https address, or else nothing."""
    return url.strip() if parse_address(url) and not is_stand_in(url) else ""


def _short_address(url: str) -> str:
    return unquote(url.split("://", 1)[-1]).removeprefix("www.").removesuffix("/")


def _snippet_pieces(hit: Hit) -> Iterator[tuple[str, bool]]:
    """Each stretch of the snippet, and whether it is a match."""
    done = 0
    for start, end in hit.highlights:
        yield hit.snippet[done:start], False
        yield hit.snippet[max(start, done) : end], True
        done = max(done, end)
    yield hit.snippet[done:], False


def _plain(value: object) -> object:
    """Control characters would break a feed, or reorder the text around them."""
    if not isinstance(value, str) or value.isprintable() or isinstance(value, Markup):
        return value
    return "\n".join(map(printable, value.splitlines())).replace("\ufffe", "").replace("\uffff", "")


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_plain,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.tests["stand_in"] = is_stand_in
_TEMPLATES.filters.update(web_address=web_address, short_address=_short_address, snippet_pieces=_snippet_pieces)
_TEMPLATES.globals.update(link=link, LABELS=LABELS, LANGUAGES=LANGUAGES, LONGEST_QUERY=LONGEST_QUERY)
