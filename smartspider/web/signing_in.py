"""Signing in to the console, and giving back a form that was opened before the server restarted."""

import re

from fastapi import APIRouter, Request, Response

from smartspider.web.access import SESSION_COOKIE, StaleFormError
from smartspider.web.console_pages import Form, back, show_console
from smartspider.web.rendering import access_of, render

_ACTION = re.compile(r"/(crawl|collection)/[a-z-]+")
_NOT_CARRIED = ("csrf", "token", "then")

router = APIRouter(prefix="/crawl", include_in_schema=False)


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return back() if access_of(request).may_act(request) else _ask(request, 200, {})


@router.post("/sign-in")
def sign_in(request: Request, form: Form) -> Response:
    session = access_of(request).sign_in(form.get("token", ""))
    if not session:
        return _ask(request, 403, form, wrong=True)
    request.cookies[SESSION_COOKIE] = session  # for the page that is made below
    response = _give_back(request, 200, form["then"], form) if _ACTION.fullmatch(form.get("then", "")) else back()
    response.set_cookie(SESSION_COOKIE, session, httponly=True, samesite="strict", secure=request.url.scheme == "https")
    return response


@router.post("/sign-out")
def sign_out(request: Request, _: Form) -> Response:
    access_of(request).sign_out(request)
    return back()


def offer_again(request: Request, error: Exception) -> Response:
    """Does nothing that the form asks. One from another site never gets here, as its Origin is refused first."""
    assert isinstance(error, StaleFormError)
    path, form = request.url.path, error.form
    if path == "/crawl/sign-in":
        return _ask(request, 403, form, token=form.get("token", ""))
    if not access_of(request).may_act(request):
        return _ask(request, 403, {} if path == "/crawl/sign-out" else form | {"then": path})
    return _give_back(request, 403, path, form)


def _ask(request: Request, code: int, form: dict[str, str], wrong: bool = False, token: str = "") -> Response:
    carried = _typed(form) | {"then": form["then"]} if "then" in form else {}
    has_token = access_of(request).has_token
    return render(request, "sign_in.html", code, has_token=has_token, wrong=wrong, carried=carried, token=token)


def _give_back(request: Request, code: int, path: str, form: dict[str, str]) -> Response:
    if path in ("/crawl/start", "/crawl/resume"):
        return show_console(request, code, _typed(form), notice="form_again")
    return render(request, "again.html", code, path=path, fields=_typed(form))


def _typed(form: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in form.items() if name not in _NOT_CARRIED}
