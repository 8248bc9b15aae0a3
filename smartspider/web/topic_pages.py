"""The collection's topics: each one's terms, and adding and removing them."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from smartspider.base.errors import UsageError, UserError
from smartspider.topics import catalogue
from smartspider.topics.naming import LONGEST_NAME, checked_name
from smartspider.web.collection_pages import Place
from smartspider.web.console_pages import AdminForm
from smartspider.web.crawl_form import FormError, typed_keywords
from smartspider.web.languages import words_for
from smartspider.web.rendering import holdings_of, link, render

_CONCEPTS = 500
_PAGE = "/collection/topic"

router = APIRouter(include_in_schema=False)


@router.get(_PAGE)
def topic(request: Request, name: str = "", offset: Place = 0) -> Response:
    return _page(request, name, offset)


@router.post("/crawl/add-topic")
def add(request: Request, form: AdminForm) -> Response:
    holdings, words, shipped = holdings_of(request), words_for(request), form.get("topic", "")
    try:
        name = checked_name(form.get("name") or shipped)
    except UsageError:
        return _page(request, form=form, mistake=FormError("name", words("topics_bad_name", n=LONGEST_NAME)))
    try:
        if shipped and shipped not in catalogue.NAMES:
            raise FormError("topic", words("form_bad_choice"))
        if not (keywords := typed_keywords(form, words)) and not shipped:
            raise FormError("keywords", words("form_bad_keywords"))
    except FormError as mistake:
        return _page(request, form=form, mistake=mistake)
    if holdings.collection.exists() and name in [known["name"] for known in holdings.collection.topics()]:
        return _page(request, form=form, mistake=FormError("name", words("topics_taken")))
    try:
        holdings.collection.add_topic(name, catalogue.path_of(shipped) if shipped else None, keywords or None)
    except UserError as error:
        return _page(request, form=form, mistake=FormError("name", str(error)))
    holdings.forget_topics()
    return RedirectResponse(link(_PAGE, name=name), 303)


@router.post("/crawl/remove-topic")
def remove(request: Request, form: AdminForm) -> Response:
    holdings = holdings_of(request)
    if form.get("name") not in [known["name"] for known in holdings.collection.topics()]:
        raise HTTPException(404, "topics_unknown")
    holdings.collection.remove_topic(form["name"])
    holdings.forget_topics()
    return RedirectResponse(_PAGE, 303)


def _page(
    request: Request,
    name: str = "",
    offset: int = 0,
    form: dict[str, str] | None = None,
    mistake: FormError | None = None,
) -> Response:
    holdings, topics, tree = holdings_of(request), [], None
    if holdings.collection.exists() or not mistake:
        with holdings.snapshot() as snapshot:
            topics = snapshot.topics()
            if name and name not in [known["name"] for known in topics]:
                raise HTTPException(404, "topics_unknown")
            if topics:
                name = name or topics[0]["name"]
                saved = snapshot.topic(name)
                tree = saved and saved.in_tree_order()
    rows = list(zip(tree.concepts, tree.levels(), tree.weights(), strict=True)) if tree else []
    return render(
        request,
        "topic.html",
        400 if mistake else 200,
        followed=topics,
        shown=name,
        topic=tree,
        rows=rows[offset : offset + _CONCEPTS],
        learned=holdings.learned(name) if tree else [],
        offset=offset,
        following=offset + _CONCEPTS if offset + _CONCEPTS < len(rows) else None,
        shipped=catalogue.NAMES,
        form=form or {},
        mistake=mistake,
    )
