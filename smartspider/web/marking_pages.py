"""Marking a page, and the pages that are most worth an answer."""

import re
import secrets
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import URL

from smartspider.api import Collection
from smartspider.api.collection import NoCollectionError
from smartspider.base.errors import DamageError, UserError
from smartspider.web.console_pages import AdminForm, require_admin
from smartspider.web.languages import words_for
from smartspider.web.rendering import access_of, holdings_of, link, render

_ANSWERS = {"relevant": True, "irrelevant": False, "clear": None}
_ASKED_AT_ONCE = 10
_MARKS_SHOWN = 20
_RECEIPTS_KEPT = 100
# A browser reads //host and /\host as another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")

router = APIRouter(include_in_schema=False)


@router.post("/mark")
def mark(request: Request, form: AdminForm) -> Response:
    if form.get("answer") not in _ANSWERS:
        raise HTTPException(400, "error_form")
    topic = form.get("topic") or None
    try:
        (page,) = _collection(request).mark(form.get("url", ""), _ANSWERS[form["answer"]], topic)
    except (NoCollectionError, DamageError):
        raise
    except UserError as error:
        return render(request, "error.html", 400, message=words_for(request)("mark_refused"), detail=str(error))
    holdings_of(request).status.forget()
    back = URL(form["back"] if _OWN_PATH.fullmatch(form.get("back", "")) else "/")
    if back.path == "/article" and page["status"] != "kept":  # the reader has it no longer
        back = URL(link("/collection/url", url=page["url"]))
    receipt = _file(request, page | {"answer": form["answer"], "topic": topic})
    return RedirectResponse(back.include_query_params(marked=receipt), 303)


@router.get("/collection/review")
def review(request: Request, topic: str = "") -> Response:
    require_admin(request)
    collection, pages, detail = _collection(request), [], None
    with collection.snapshot() as snapshot:
        names = snapshot.topic_names()
        topic = topic if topic in names else next(iter(names), "")
        marks = snapshot.marks(topic)
    try:
        pages = collection.review(_ASKED_AT_ONCE, topic or None)
    except UserError as error:
        detail = str(error)
    facts: dict[str, Any] = {"pages": pages, "marks": marks[:_MARKS_SHOWN], "count": len(marks), "detail": detail}
    return render(request, "review.html", names=names, topic=topic, **facts)


def marks_on(request: Request, urls: Sequence[str]) -> dict[str, dict[str, bool]]:
    if not urls or not access_of(request).may_act(request):
        return {}
    try:
        with holdings_of(request).collection.snapshot() as snapshot:
            return snapshot.marks_on(urls)
    except UserError:  # a model is searched without its database too
        return {}


def _collection(request: Request) -> Collection:
    return holdings_of(request).collection


def _file(request: Request, receipt: dict[str, Any]) -> str:
    """What was done is held here for the next page to tell of, so that no link can put words into it."""
    receipts, key = request.app.state.receipts, secrets.token_urlsafe(6)
    receipts[key] = receipt
    for old in list(receipts)[:-_RECEIPTS_KEPT]:
        receipts.pop(old, None)
    return key
