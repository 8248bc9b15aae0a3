"""The crawl console: its page, and the actions of its forms."""

import json
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from smartspider.api.collection import Collection, NoCollectionError
from smartspider.topics import catalogue
from smartspider.web.access import StaleFormError
from smartspider.web.crawl_form import (
    FIELDS,
    FIRST_VALUES,
    WATCH_PERIODS,
    FormError,
    crawl_arguments,
    resuming_arguments,
    still_true,
    widening_arguments,
)
from smartspider.web.happenings import progress_facts
from smartspider.web.jobs import Job, Jobs
from smartspider.web.languages import words_for
from smartspider.web.rendering import access_of, holdings_of, jobs_of, render

router = APIRouter(prefix="/crawl", include_in_schema=False)


def require_admin(request: Request) -> None:
    if not access_of(request).may_act(request):
        raise HTTPException(403, "error_sign_in" if access_of(request).has_token else "error_read_only")


async def _form(request: Request) -> dict[str, str]:
    return await access_of(request).read_form(request)


async def _admin_form(request: Request) -> dict[str, str]:
    access = access_of(request)
    if access.has_token and not access.may_act(request):  # a restart signs everyone out
        raise StaleFormError(await _form(request))
    require_admin(request)
    return await _form(request)


Form = Annotated[dict[str, str], Depends(_form)]
AdminForm = Annotated[dict[str, str], Depends(_admin_form)]


@router.get("")
def console(request: Request) -> Response:
    if not access_of(request).may_act(request):
        return render(
            request, "sign_in.html", has_token=access_of(request).has_token, wrong=False, carried={}, token=""
        )
    return show_console(request)


@router.get("/progress")
def progress(request: Request) -> Response:
    require_admin(request)
    return render(request, "progress.html", **_progress(request))


@router.post("/start")
def start(request: Request, form: AdminForm) -> Response:
    return _crawl(request, form, resumes=False)


@router.post("/resume")
def resume(request: Request, form: AdminForm) -> Response:
    if "with_form" not in form:
        job = jobs_of(request).latest()
        form = (job and job.form) or FIRST_VALUES
        form = {name: form.get(name, "") for name in ("seeds", "max_pages", "order")}
    return _crawl(request, form, resumes=True)


@router.post("/drop")
def drop(request: Request, form: AdminForm) -> Response:
    collection: Collection = request.app.state.collection
    # One that is gone already, as after a second click, needs no dropping.
    with suppress(NoCollectionError):
        collection.drop_sites([one["seed"] for one in collection.sites() if one["seed"] == form.get("seed")])
    return back()


@router.post("/watch")
def watch(request: Request, form: AdminForm) -> Response:
    if form.get("every") not in WATCH_PERIODS:
        raise HTTPException(400, "form_bad_choice")
    if not _watches(request).start("watch", [f"--every={form['every']}"], {"every": form["every"]}):
        raise HTTPException(409, "error_watching")
    return back()


@router.post("/stop-watching")
def stop_watching(request: Request, _: AdminForm) -> Response:
    _watches(request).stop()
    return back()


@router.post("/index")
def rebuild(request: Request, _: AdminForm) -> Response:
    return begin(request, "index", [])


@router.post("/stop")
def stop(request: Request, _: AdminForm) -> Response:
    jobs_of(request).stop()
    return back()


def _watches(request: Request) -> Jobs:
    watches: Jobs = request.app.state.watches
    return watches


def back() -> Response:
    return RedirectResponse("/crawl", 303)


def begin(request: Request, command: str, arguments: list[str]) -> Response:
    if not jobs_of(request).start(command, arguments):
        raise HTTPException(409, "error_busy")
    return back()


def _crawl(request: Request, typed: dict[str, str], resumes: bool) -> Response:
    jobs, words, topic, remembered = jobs_of(request), words_for(request), None, []
    form = {name: typed.get(name, "") for name in FIELDS}
    asked = json.dumps([resumes, form])
    with jobs.lock:
        job = jobs.latest()
        if job and job.is_active:
            return back() if job.asked == asked else show_console(request, 409, form, notice="error_busy")
        with suppress(NoCollectionError), holdings_of(request).snapshot() as snapshot:
            remembered = [seed["seed"] for seed in snapshot.seeds()]
            topic = snapshot.main_topic()
        has_own_words = bool(form["keywords"].strip() and not form["topic"])
        # The form comes back as it is kept here, and must mean the same when it is sent again.
        kept = form | ({} if not has_own_words else {"keywords": ""} if topic else {"topic": "none"})
        try:
            last = job.form if job else {}
            arguments = resuming_arguments(kept, last, remembered, words) if resumes else crawl_arguments(kept, words)
            if topic and has_own_words:
                arguments[:0] = widening_arguments(topic, form["keywords"], jobs.topic_file, words)
        except FormError as mistake:
            return show_console(request, 400, form, mistake)
        jobs.start("run", arguments, kept, asked)
    return back()


def _progress(request: Request) -> dict[str, Any]:
    job = jobs_of(request).latest()
    # The page stops asking once a job has ended, so those counts must be the last ones.
    if job and not job.is_active and request.app.state.counted_job != job.started:
        holdings_of(request).forget()
        request.app.state.counted_job = job.started
    return progress_facts(holdings_of(request), job, _watches(request).latest())


def _last_form(request: Request, job: Job | None) -> dict[str, str]:
    if job and not job.is_active and job.state != "failed":  # Otherwise the collection may not have taken it yet.
        with suppress(NoCollectionError), holdings_of(request).snapshot() as snapshot:
            return still_true(job.form, snapshot.main_topic(), snapshot.options())
    return job.form if job else {}


def show_console(
    request: Request,
    code: int = 200,
    form: dict[str, str] | None = None,
    mistake: FormError | None = None,
    notice: str | None = None,
) -> Response:
    facts = _progress(request)
    values = dict.fromkeys(FIELDS, "") | (form or _last_form(request, facts["job"]) or FIRST_VALUES)
    facts |= {"form": values, "mistake": mistake, "topics": catalogue.NAMES, "has_token": access_of(request).has_token}
    return render(request, "console.html", code, notice=notice, periods=WATCH_PERIODS, **facts)
