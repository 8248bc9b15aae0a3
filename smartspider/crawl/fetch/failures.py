"""Why a request came to nothing, in plain words."""

import re
import zlib
from http import HTTPStatus

from scrapy import exceptions
from scrapy.exceptions import IgnoreRequest

from smartspider.base.phrases import joined, phrase
from smartspider.crawl.options import CrawlOptions
from smartspider.visits.outcomes import Cause

_CERTIFICATE = re.compile(r"certificate|VerificationError|Mismatch", re.IGNORECASE)
_TLS = re.compile(r"SSL routines|OpenSSL")


class Postponed(IgnoreRequest):
    """The URL stays queued for a later run."""


class Unreachable(Postponed):
    """Its server's robots.txt could not be read."""

    def __init__(self, nothing_listens: bool) -> None:
        self.nothing_listens = nothing_listens


class Refusal(IgnoreRequest):
    """The crawler chose not to ask."""

    def __init__(self, cause: Cause, reason: str) -> None:
        self.cause, self.reason = cause, reason


class Unrendered(Exception):
    """A page's scripts could not be run to their end."""

    def __init__(self, cause: Cause, reason: str) -> None:
        self.cause, self.reason = cause, reason


def describe_status(status: int) -> str:
    try:
        return phrase("fetch.http", status=status, name=HTTPStatus(status).phrase)
    except ValueError:
        return phrase("fetch.http_unknown", status=status)


def cause_of_status(status: int) -> Cause:
    if status in (404, 410):
        return Cause.MISSING
    return Cause.TEMPORARY if status >= 500 or status in (407, 408, 429) else Cause.REFUSED


def nothing_listens(error: BaseException) -> bool:
    """Whether the port is closed, silent or does not speak TLS. A bad certificate is none of those."""
    details = _details(error)
    closed = isinstance(error, exceptions.DownloadConnectionRefusedError | exceptions.DownloadTimeoutError)
    return closed or bool(_TLS.search(details) and not _CERTIFICATE.search(details))


def _details(error: BaseException) -> str:
    return f"{error!r} {getattr(error.__cause__, 'reasons', '')}"


def describe_excess(options: CrawlOptions, limit: str | None = None) -> str:
    return (
        phrase("fetch.over_limit", size=limit) if limit else phrase("fetch.over_max_size", megabytes=options.max_size)
    )


def describe_exception(error: BaseException, options: CrawlOptions, limit: str | None = None) -> tuple[Cause, str]:
    """`limit` names the size limit where it is not the one for pages."""
    details = _details(error)
    # Scrapy raises a bare IgnoreRequest for a body that grows too large while it is unpacked.
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in details:
        return Cause.LIMIT, describe_excess(options, limit)
    if isinstance(error, exceptions.DownloadTimeoutError):
        return Cause.TEMPORARY, phrase("fetch.timeout", seconds=options.timeout)
    if isinstance(error, exceptions.CannotResolveHostError):
        return Cause.TEMPORARY, phrase("fetch.no_host")
    if isinstance(error, exceptions.DownloadConnectionRefusedError):
        return Cause.TEMPORARY, phrase("fetch.proxy_refused" if options.proxy else "fetch.refused")
    if "TunnelError" in details:
        if status := re.search(r"status\W+(\d{3})", details):
            return Cause.TEMPORARY, phrase("fetch.no_tunnel_because", reason=describe_status(int(status[1])))
        return Cause.TEMPORARY, phrase("fetch.no_tunnel")
    if _CERTIFICATE.search(details):
        return Cause.TEMPORARY, phrase("fetch.certificate")
    if _TLS.search(details):
        return Cause.TEMPORARY, phrase("fetch.handshake")
    if isinstance(error, exceptions.ResponseDataLossError | exceptions.DownloadFailedError):
        return Cause.TEMPORARY, phrase("fetch.broke")
    if isinstance(error, zlib.error | EOFError) or "gzip" in details.lower():
        return Cause.TEMPORARY, phrase("fetch.damaged")
    if isinstance(error, IgnoreRequest):
        return Cause.DROPPED, joined(": ", [phrase("stage.ignored"), str(error)[:200]])
    return Cause.TEMPORARY, phrase("fetch.failed", error=f"{type(error).__name__}: {error!s:.200}")
