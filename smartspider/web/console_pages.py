"""The crawl console, and signing in to it."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from smartspider.api.collection import Collection, NoCollectionError
from smartspider.topics import catalogue
from smartspider.visits.outcomes import Status
from smartspider.web.access import SESSION_COOKIE
from smartspider.web.crawl_form import (
    FIELDS,
    FIRST_VALUES,
    WATCH_PERIODS,
    FormError,
    crawl_arguments,
    resuming_arguments,
)
from smartspider.web.jobs import Jobs
from smartspider.web.languages import words_for
from smartspider.web.rendering import access_of, holdings_of, jobs_of, render

router = APIRouter(prefix="/crawl", include_in_schema=False)


def require_admin(request: Request) -> None:
    if not access_of(request).may_act(request):
        raise HTTPException(403, "error_sign_in" if access_of(request).has_token else "error_read_only")


async def _form(request: Request) -> dict[str, str]:
    return await access_of(request).read_form(request)


async def _admin_form(request: Request) -> dict[str, str]:
    require_admin(request)
    return await _form(request)


Form = Annotated[dict[str, str], Depends(_form)]
AdminForm = Annotated[dict[str, str], Depends(_admin_form)]


@router.get("")
def console(request: Request) -> Response:
    if not access_of(request).may_act(request):
        return render(request, "sign_in.html", has_token=access_of(request).has_token, wrong=False)
    return _console(request)


@router.get("/progress")
def progress(request: Request) -> Response:
    require_admin(request)
    return render(request, "progress.html", **_progress(request))


@router.post("/start")
def start(request: Request, form: AdminForm) -> Response:
    form = {name: form.get(name, "") for name in FIELDS}
    try:
        arguments = crawl_arguments(form, words_for(request))
    except FormError as mistake:
        return _console(request, form, mistake)
    return _begin(request, "run", arguments, form)


@router.post("/resume")
def resume(request: Request, _: AdminForm) -> Response:
    job = jobs_of(request).latest()
    # Pages that were marked to be asked for again are still due.
    return _begin(request, "run", resuming_arguments(job.form if job else {}, words_for(request)), None)


@router.post("/drop")
def drop(request: Request, form: AdminForm) -> Response:
    collection: Collection = request.app.state.collection
    # One that is gone already, as after a second click, needs no dropping.
    with suppress(NoCollectionError):
        collection.drop_sites([one["seed"] for one in collection.sites() if one["seed"] == form.get("seed")])
    return _back()


@router.post("/watch")
def watch(request: Request, form: AdminForm) -> Response:
    if form.get("every") not in WATCH_PERIODS:
        raise HTTPException(400, "form_bad_choice")
    if not _watches(request).start("watch", [f"--every={form['every']}"], {"every": form["every"]}):
        raise HTTPException(409, "error_watching")
    return _back()


@router.post("/stop-watching")
def stop_watching(request: Request, _: AdminForm) -> Response:
    _watches(request).stop()
    return _back()


@router.post("/index")
def rebuild(request: Request, _: AdminForm) -> Response:
    return _begin(request, "index", [], None)


@router.post("/stop")
def stop(request: Request, _: AdminForm) -> Response:
    jobs_of(request).stop()
    return _back()


@router.post("/sign-in")
def sign_in(request: Request, form: Form) -> Response:
    access = access_of(request)
    session = access.sign_in(form.get("token", ""))
    if not session:
        return render(request, "sign_in.html", 403, has_token=access.has_token, wrong=True)
    response = _back()
    response.set_cookie(SESSION_COOKIE, session, httponly=True, samesite="strict", secure=request.url.scheme == "https")
    return response


@router.post("/sign-out")
def sign_out(request: Request, _: Form) -> Response:
    access_of(request).sign_out(request)
    return _back()


def _watches(request: Request) -> Jobs:
    watches: Jobs = request.app.state.watches
    return watches


def _back() -> Response:
    return RedirectResponse("/crawl", 303)


def _begin(request: Request, command: str, arguments: list[str], form: dict[str, str] | None) -> Response:
    if not jobs_of(request).start(command, arguments, form):
        raise HTTPException(409, "error_busy")
    return _back()


def _progress(request: Request) -> dict[str, Any]:
    holdings, job = holdings_of(request), jobs_of(request).latest()
    active = bool(job and job.is_active)
    facts: dict[str, Any] = {
        "job": job,
        "active": active,
        "totals": None,
        "topic": None,
        "followed": [],
        "elsewhere": False,
    }
    facts |= {"seeds": [], "watcher": None, "may_resume": False}
    # The page stops asking once a job has ended, so those counts must be the last ones.
    if job and not active and request.app.state.counted_job != job.started:
        holdings.status.forget()
        request.app.state.counted_job = job.started
    with suppress(NoCollectionError), holdings.snapshot() as snapshot:
        facts |= {"totals": holdings.totals(), "topic": holdings.status.get()["topic"]}
        facts["followed"] = holdings.status.get()["topics"]
        facts |= {"seeds": snapshot.seeds(), "watcher": snapshot.watcher()}
        is_ours = active or facts["watcher"] or (job and job.state == "lost")
        facts["elsewhere"] = not is_ours and snapshot.is_being_crawled()
        waiting = {site["site"] for site in holdings.status.get()["sites"] if site["counts"][Status.QUEUED]}
        facts["may_resume"] = any(seed["site"] in waiting for seed in facts["seeds"])
    indexed, kept = holdings.indexed(), bool(facts["totals"] and facts["totals"][Status.KEPT])
    return facts | {
        "indexed": indexed,
        "stale": not holdings.is_followed() and (holdings.searcher().is_stale() if indexed is not None else kept),
    }


def _console(request: Request, form: dict[str, str] | None = None, mistake: FormError | None = None) -> Response:
    facts = _progress(request)
    values = dict.fromkeys(FIELDS, "") | (form or (facts["job"] and facts["job"].form) or FIRST_VALUES)
    facts |= {"form": values, "mistake": mistake, "topics": catalogue.NAMES, "has_token": access_of(request).has_token}
    facts |= {"watch": _watches(request).latest(), "periods": WATCH_PERIODS}
    return render(request, "console.html", 400 if mistake else 200, **facts)
