"""Which kind of document some bytes are, and the article in one that is not HTML."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from smartspider.pages.pdf import read_pdf
from smartspider.pages.plain_text import Reading, read_plain_text

HTML_TYPES = ("text/html", "application/xhtml+xml")

_TEXT_TYPES = ("text/plain", "text/markdown")
_HTML_START = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"\W*<[a-z!?][^<>]*>", re.IGNORECASE)
_PDF_START = re.compile(rb"%PDF-\d\.\d\s*[\r\n%]")
_BINARY_START = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\x1f\x8b", b"RIFF", b"ID3")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")


class Form(Enum):
    HTML = auto()
    PDF = auto()
    TEXT = auto()


@dataclass(frozen=True, slots=True)
class File:
    """A PDF or a plain text, not read yet."""

    form: Form
    body: bytes = field(repr=False)
    url: str

    def read(self) -> Reading:
        """Raises Unreadable or NoArticle."""
        return read_pdf(self.body) if self.form is Form.PDF else read_plain_text(self.body, self.url)


def form_of(body: bytes, content_type: str) -> Form | None:
    """None for anything else. The bytes count for more than the type that a server claims."""
    if body.startswith(_BINARY_START):
        return None
    declared, is_marked_up = content_type.strip().lower(), bool(_HTML_START.search(body, 0, 1024))
    if body.startswith(b"%PDF-") or (not is_marked_up and _PDF_START.search(body, 0, 1024)):
        return Form.PDF
    if not declared or declared.startswith(HTML_TYPES) or is_marked_up:
        return Form.HTML
    if declared.startswith("application/pdf"):
        return Form.PDF
    return Form.TEXT if declared.startswith(_TEXT_TYPES) else None


def saved_type(body: bytes, name: str) -> str:
    """The content type that a server would give a saved file."""
    if name.lower().endswith(".pdf"):
        return "application/pdf"
    start = body[:1024].replace(b"\0", b"")
    if name.lower().endswith((".html", ".htm", ".xhtml")) or _TAG.match(start.decode("ascii", "ignore")):
        return "text/html"
    is_utf16 = body.startswith((b"\xff\xfe", b"\xfe\xff"))
    return "application/octet-stream" if not is_utf16 and len(_CONTROL.findall(start)) > 2 else "text/plain"
