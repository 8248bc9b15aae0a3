"""Writes each download as a response record and a request record."""

import sys
from collections.abc import Container
from http.client import responses
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Headers, Response
from warcio.statusandheaders import StatusAndHeaders  # type: ignore[import-untyped, unused-ignore]
from warcio.warcwriter import BufferWARCWriter  # type: ignore[import-untyped, unused-ignore]

from smartspider.base.errors import UserError
from smartspider.crawl.fetch.requests import user_agent
from smartspider.crawl.options import CrawlOptions, is_secret
from smartspider.exchange.packing import names_a_packing
from smartspider.exchange.warc_repair import NotAnArchive, whole_length

_CREDENTIALS = {"cookie", "authorization", "proxy-authorization"}
# Scrapy has joined the chunks of the body, though it has not yet unpacked it.
_NOT_OF_REPLIES = {"set-cookie", "transfer-encoding", "content-length"}


class Archive:
    def __init__(self, path: Path, options: CrawlOptions) -> None:
        """Raises UserError if `path` cannot be added to."""
        self._path = path
        self._packed = path.suffix.lower() == ".gz"
        if names_a_packing(path) and not self._packed:
            raise UserError(f"--warc does not write {path.suffix}; name the file like crawl.warc.gz or crawl.warc")
        self._secrets = _CREDENTIALS | {name.lower() for name, _ in options.header if is_secret(name)}
        self._software: str | None = user_agent(options.contact)
        try:
            if path.exists() and not path.is_file():
                raise UserError(f"--warc {path} is not a file; name one, such as crawl.warc.gz")
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("ab", buffering=0)
            self._lock()
            self._file.truncate(whole_length(path, self._packed))
        except NotAnArchive:
            form = "a WARC file packed record by record" if self._packed else "an unpacked WARC file"
            raise UserError(f"{path} is not {form}, so it was left alone; give --warc another name") from None
        except OSError as error:
            raise self._unwritable(error) from None

    def add(self, request: Request, response: Response) -> None:
        writer = BufferWARCWriter(gzip=self._packed)
        if self._software:
            about = {"software": self._software, "format": "WARC File Format 1.0"}
            writer.write_record(writer.create_warcinfo_record(self._path.name, about))
            self._software = None
        parts = urlsplit(request.url)
        target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        sent = [("Host", parts.netloc), *_lines(request.headers, self._secrets | {"host"})]
        sent += [("Content-Length", str(len(request.body)))] if request.body else []
        received = [*_lines(response.headers, _NOT_OF_REPLIES), ("Content-Length", str(len(response.body)))]
        facts = {"WARC-IP-Address": str(response.ip_address)} if response.ip_address else {}
        if {"download_stopped", "dataloss"}.intersection(response.flags):
            facts["WARC-Truncated"] = "unspecified"
        question = StatusAndHeaders(f"{request.method} {target} HTTP/1.1", sent, is_http_request=True)
        status = f"{response.status} {responses.get(response.status, 'Unknown')}"
        answer = StatusAndHeaders(status, received, protocol=response.protocol or "HTTP/1.1")
        asked, answered = (
            writer.create_warc_record(
                request.url, kind, BytesIO(body), len(body), http_headers=head, warc_headers_dict=more
            )
            for kind, head, body, more in (
                ("request", question, request.body, {}),
                ("response", answer, response.body, facts),
            )
        )
        writer.write_request_response_pair(asked, answered)
        self._write(writer.get_contents())

    def close(self) -> None:
        self._file.close()

    def _write(self, records: bytes) -> None:
        """All of them or none."""
        end = self._file.seek(0, 2)
        try:
            while records:
                records = records[self._file.write(records) :]
        except OSError as error:
            self._file.truncate(end)
            raise self._unwritable(error) from None

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UserError(f"another crawl is writing {self._path}; give --warc another name") from None

    def _unwritable(self, error: OSError) -> UserError:
        return UserError(f"cannot write {self._path}: {error.strerror}; mend that, or give --warc another place")


def _lines(headers: Headers, without: Container[str]) -> list[tuple[str, str]]:
    pairs = ((name.decode("latin-1"), value) for name, values in headers.items() for value in values)
    return [(name, value.decode(errors="replace")) for name, value in pairs if name.lower() not in without]
