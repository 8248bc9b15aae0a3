"""What the collection holds, and what became of each address."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from smartspider.base.errors import UserError
from smartspider.collection.reasons import reason_of
from smartspider.visits.outcomes import READ, STORED, Status
from smartspider.web.asking import ArticleUrl
from smartspider.web.rendering import access_of, holdings_of, render

ROWS = 50
_COPIES_NAMED = 5
_ALWAYS_COUNTED = (Status.KEPT, Status.DUPLICATE, Status.FAILED, Status.QUEUED)

Place = Annotated[int, Query(ge=0, lt=2**63)]

router = APIRouter(prefix="/collection", include_in_schema=False)


@router.get("")
def overview(request: Request, offset: Place = 0) -> Response:
    holdings = holdings_of(request)
    report, totals = holdings.status.get(), holdings.totals()
    sites = sorted(report["sites"], key=lambda site: -site["counts"][Status.KEPT])
    read = sum(totals[status] for status in READ)
    return render(
        request,
        "collection.html",
        report=report,
        abandoned=holdings.abandoned(),
        outdated=holdings.outdated.get() if report["topics"] else 0,
        totals=totals,
        outcomes=[status for status, count in totals.items() if count or status in _ALWAYS_COUNTED],
        read=read,
        share=sum(totals[status] for status in STORED) / (read or 1),
        alerts=holdings.alerts() if access_of(request).may_act(request) else [],
        harvest=holdings.harvest.get(),
        sites=sites[offset : offset + ROWS],
        offset=offset,
        following=offset + ROWS if offset + ROWS < len(sites) else None,
    )


@router.get("/site")
def site(request: Request, name: str, status: Status | None = None, after: Place = 0) -> Response:
    holdings = holdings_of(request)
    figures = next((site for site in holdings.status.get()["sites"] if site["site"] == name), None)
    if figures is None:
        raise HTTPException(404, "error_no_site")
    with holdings.snapshot() as snapshot:
        rows = snapshot.site_urls(name, status, after, ROWS + 1)
    following = rows[ROWS - 1].id if len(rows) > ROWS else None
    return render(
        request,
        "site.html",
        site=figures,
        status=status,
        rows=rows[:ROWS],
        after=after,
        following=following,
        reason_of=reason_of,
    )


@router.get("/pages")
def pages(request: Request, status: Status, after: Place = 0) -> Response:
    holdings = holdings_of(request)
    abandoned = list(holdings.abandoned()) if status == Status.QUEUED else []
    with holdings.snapshot() as snapshot:
        rows = snapshot.urls_with(status, abandoned, after, ROWS + 1)
    following = rows[ROWS - 1].id if len(rows) > ROWS else None
    listed: dict[str, Any] = {"rows": rows[:ROWS], "after": after, "following": following, "reason_of": reason_of}
    return render(request, "pages.html", status=status, totals=holdings.totals(), **listed)


@router.get("/url")
def address(request: Request, url: ArticleUrl) -> Response:
    with holdings_of(request).snapshot() as snapshot:
        try:
            row = snapshot.find(url)
        except UserError:
            row = None
        if row is None:
            raise HTTPException(404, "error_no_url")
        facts, article = snapshot.why(url), snapshot.article(row.id)
        # What was turned down was never published, so only its owner reads it.
        if not article and access_of(request).may_act(request):
            article = snapshot.held_article(row.id)
        names = snapshot.topic_names()
    return render(request, "url.html", facts=facts, article=article, names=names, outdated=row.outdated)


@router.get("/copies")
def copies(request: Request, after: Place = 0) -> Response:
    with holdings_of(request).snapshot() as snapshot:
        groups = snapshot.copy_groups(after, ROWS + 1, _COPIES_NAMED)
    following = groups[ROWS - 1].kept.id if len(groups) > ROWS else None
    return render(request, "copies.html", groups=groups[:ROWS], after=after, following=following)
