"""Articles that were kept under an earlier topic: `topic apply` as a job, first as a preview."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from smartspider.web.collection_pages import ROWS, Place
from smartspider.web.console_pages import AdminForm, back, begin, require_admin
from smartspider.web.jobs import Job
from smartspider.web.rendering import holdings_of, jobs_of, render

router = APIRouter(prefix="/crawl", include_in_schema=False)


@router.post("/preview")
def preview(request: Request, _: AdminForm) -> Response:
    return begin(request, "topic", ["apply", "--remove", "--dry-run"])


@router.get("/old-articles")
def listed(request: Request, offset: Place = 0) -> Response:
    require_admin(request)
    job = _preview(request)
    return _page(request, job, offset) if job else back()


@router.post("/remove-old")
def remove(request: Request, form: AdminForm) -> Response:
    """Only what has just been previewed. The command has the guard too, should the topic have changed since."""
    job = _preview(request)
    if not job:
        return back()
    if form.get("preview") != str(job.started):
        return RedirectResponse("/crawl/old-articles", 303)
    if job.facts["needs_force"] and not form.get("force"):
        return _page(request, job, code=400)
    return begin(request, "topic", ["apply", "--remove", "--index", *(["--force"] if form.get("force") else [])])


def _preview(request: Request) -> Job | None:
    job = jobs_of(request).latest()
    return job if job and job.state == "finished" and job.facts.get("ending") == "previewed" else None


def _page(request: Request, job: Job, offset: int = 0, code: int = 200) -> Response:
    misfits = int(job.facts["misfits"])
    with holdings_of(request).snapshot() as snapshot:
        urls = jobs_of(request).printed_urls(min(offset, misfits), ROWS)
        rows = [row for url in urls if (row := snapshot.find(url))]
    following = offset + ROWS if offset + ROWS < misfits else None
    return render(request, "old_articles.html", code, job=job, rows=rows, offset=offset, following=following)
