"""Reading pages: bytes in; links and an article out."""

from smartspider.pages.dates import normalise_date
from smartspider.pages.document import Document, parse_html
from smartspider.pages.extraction import extract_article
from smartspider.pages.files import File, Form, form_of
from smartspider.pages.language import detect_language
from smartspider.pages.links import MAX_LINKS, Link
from smartspider.pages.nesting import MAX_NESTING, Unreadable
from smartspider.pages.plain_text import NoArticle

__all__ = [
    "MAX_LINKS",
    "MAX_NESTING",
    "Document",
    "File",
    "Form",
    "Link",
    "NoArticle",
    "Unreadable",
    "detect_language",
    "extract_article",
    "form_of",
    "normalise_date",
    "parse_html",
]
