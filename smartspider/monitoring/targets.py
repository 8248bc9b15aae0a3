"""Where an alert goes: Apprise's addresses. They hold secrets, so neither they nor Apprise's words are ever shown."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import TYPE_CHECKING

from smartspider.base.errors import UserError

if TYPE_CHECKING:
    from apprise import NotifyBase, NotifyFormat

_VARIABLE = re.compile(r"^\$(\w+)$|\$\{(\w+)\}", re.ASCII)
_SCHEME = re.compile(r"[a-z][a-z0-9]{1,19}(?=://)", re.IGNORECASE)
_HTTP_STATUS = re.compile(r"\berror=([1-5]\d\d)\b")
_overheard: ContextVar[list[str] | None] = ContextVar("overheard", default=None)


class UnsetVariableError(UserError):
    pass


def require_extra() -> None:
    if not find_spec("apprise"):
        raise UserError('alerts need an extra; in the project\'s folder, run: pip install ".[alerts]"')


def shown(address: str) -> str:
    """No more than the scheme: with many services, the token stands where a host would."""
    if _VARIABLE.fullmatch(address):
        return address
    scheme = _SCHEME.match(address)
    return f"{scheme[0].lower()}://..." if scheme else "..."


def open_service(address: str) -> NotifyBase:
    """Contacts nobody."""
    require_extra()
    from apprise import Apprise

    address = _VARIABLE.sub(_value, address).strip()
    with _overhearing():
        try:
            service = Apprise.instantiate(address)
        except Exception:  # whose text may quote the address
            service = None
    if service is None:
        hint = "a webhook is json://HOST/PATH, or jsons:// with TLS"
        if not address.lower().startswith("http"):
            hint = "see its documentation for the form, such as mailtos://USER:PASSWORD@HOST or tgram://TOKEN/CHAT"
        raise UserError(f"Apprise cannot use this address; {hint}")
    return service


def escaped(service: NotifyBase, text: str) -> tuple[str, NotifyFormat]:
    """Plain text in the format that the service takes, and that format."""
    from apprise import NotifyFormat
    from apprise.conversion import convert_between

    form = service.resolve_format(NotifyFormat.TEXT)
    return convert_between(NotifyFormat.TEXT, form, text), form  # type: ignore[no-untyped-call]


def deliver(service: NotifyBase, title: str, body: str) -> None:
    """One message of plain text. It is escaped here: Telegram's plugin, told that it is text, reads it as HTML."""
    body, form = escaped(service, body)
    if service.title_maxlen <= 0:  # it becomes a part of the body
        title, _ = escaped(service, title)
    with _overhearing() as log:
        try:
            if service.notify(body=body, title=title, body_format=form, body_passthrough=False, overflow="upstream"):
                return
        except Exception as error:
            raise UserError(f"Apprise failed with {type(error).__name__}; check the address") from None
    if status := _HTTP_STATUS.search("\n".join(log)):
        raise UserError(f"the service answered HTTP {status[1]}")
    raise UserError("the service could not be reached, or refused the message")


def _value(variable: re.Match[str]) -> str:
    name = variable[1] or variable[2]
    if not os.environ.get(name):
        raise UnsetVariableError(f"${name} is not set; set it for the command that sends")
    return os.environ[name]


@contextmanager
def _overhearing() -> Iterator[list[str]]:
    """Collects what this thread logs, in place of any handler. A program's own use of Apprise is logged as ever."""
    for name in ("apprise", "urllib3.connectionpool", "urllib3.connection", "urllib3.util.retry"):
        logging.getLogger(name).addFilter(_is_for_handlers)
    log: list[str] = []
    token = _overheard.set(log)
    try:
        yield log
    finally:
        _overheard.reset(token)


def _is_for_handlers(record: logging.LogRecord) -> bool:
    log = _overheard.get()
    if log is not None and record.levelno >= logging.WARNING:
        log.append(record.getMessage())
    return log is None
