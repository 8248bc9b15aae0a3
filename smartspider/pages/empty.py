"""Pages that answer 200 and hold nothing: missing ones, and those that wait for their scripts."""

import json
import re
from typing import NamedTuple, Self
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.pages import Document, extract_article, parse_html
from smartspider.pages.descriptions import PLACEHOLDER, SHORTEST_DESCRIPTION
from smartspider.pages.nesting import Unreadable

_LONGEST_NOTICE = 1000
_MOST_WORDS = 2000
_WORD = re.compile(r"[^\W\d]+")
_NOT_THERE = (
    r"(?:(?:is |was )?not found|(?:could ?n[o']t|can ?n[o']t|can't) be found|does ?n[o']t exist|no longer exists"
    r"|(?:tidak|tak) (?:(?:dapat|bisa) )?(?:kami )?(?:ditemukan|temukan|tersedia|ada))"
)
_PAGE = (
    r"(?:(?:that|this|the) )?(?:page|file|article|post|content|halaman|laman|artikel|berita|konten)(?: ini| tersebut)?"
)
_SOUGHT = r"(?:you(?: are|'re| were)? (?:looking for|requested)|yang (?:anda|kamu) (?:cari|tuju|minta|maksud))"
_SORRY = r"(?:(?:(?:we are |we're )?sorry|oo?ps|whoops|(?:mohon )?maaf|ups|error|galat|404)\W+){0,4}"
# The whole title, so that "Korban tidak ditemukan" and "How to mend 404 Not Found" are left alone.
_TITLE = re.compile(
    rf"(?:(?:.* [|–—·-] )?{_SORRY}{_PAGE} (?:{_SOUGHT} )?{_NOT_THERE}"
    rf"|{_SORRY}(?:not found|(?:tidak|tak) ditemukan|nothing found|(?:error )?404(?: error| page)?))"
    r"(?:\W+404)?\W*(?:[|–—·-] .*)?"
)
_OPENING = re.compile(rf"{_SORRY}(?:but )?{_PAGE} {_SOUGHT} {_NOT_THERE}")

NEEDS_JAVASCRIPT = phrase("page.needs_javascript")
DRAWN = phrase("render.drawn")
_SCRIPT = re.compile(rb"<script\b(?![^<>]{0,200}json)|<body\b[^<>]{0,500}\bonload\b", re.IGNORECASE)
_AROUND_CONTENT = "head, nav, header, footer, aside, noscript, template, script, svg, select"
_MOUNT_POINTS = "div[id], ul[id], section[id], tbody[id], main, article, app-root"
_MOST_PARAGRAPHS = 8
_MOST_LINKS = 60
_MOST_LETTERS = 150


def says_it_is_missing(article: Article) -> bool:
    if len(article.text) > _LONGEST_NOTICE:
        return False
    title, text = (part.lower().replace("’", "'") for part in (article.title, article.text))
    return bool(_TITLE.fullmatch(title[:200]) or _OPENING.match(text))


class Likeness(NamedTuple):
    """A page's words and links, less what only repeats its own address."""

    phrases: frozenset[str]
    links: frozenset[str]
    has_text: bool

    @classmethod
    def of(cls, document: Document, article: Article) -> Self:
        echoed = set(_WORD.findall(unquote(document.url).lower()))
        words = _WORD.findall(f"{article.title} {article.text}".lower())[:_MOST_WORDS]
        pairs = zip(["", *words], words, strict=False)
        phrases = frozenset(f"{a} {b}" for a, b in pairs if a not in echoed and b not in echoed)
        # A relative link leads somewhere else from each address, but it ends the same.
        endings = (link.url.rstrip("/").rpartition("/")[2] for link in document.links if link.url != document.url)
        return cls(phrases, frozenset(endings), bool(article.text))

    @classmethod
    def from_json(cls, text: str) -> Self:
        phrases, links, has_text = json.loads(text)
        return cls(frozenset(phrases), frozenset(links), has_text)

    def to_json(self) -> str:
        return json.dumps([sorted(self.phrases), sorted(self.links), self.has_text])

    def resembles(self, other: Self) -> bool:
        # Sidebars vary, but where there is no text the links are all that tells two listings apart.
        links_needed = 0.5 if self.has_text else 0.9
        return (
            self.has_text == other.has_text
            and _jaccard(self.links, other.links) >= links_needed
            and _jaccard(self.phrases, other.phrases) >= 0.7
        )


def _jaccard(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / len(a | b) if a or b else 1.0


def has_scripts(body: bytes) -> bool:
    return bool(_SCRIPT.search(body))


def looks_empty(body: bytes, document: Document) -> bool:
    """Whether it has scripts, and next to nothing between its menus."""
    # Most pages leave here, at almost no cost.
    if len(document.links) > _MOST_LINKS or body.count(b"</p>") > _MOST_PARAGRAPHS or not has_scripts(body):
        return False
    content, text = _between_menus(document)
    if len(text) > _MOST_LETTERS:
        return False
    if not text or PLACEHOLDER.search(text):
        return True
    if content.css_first("a[href]") or all(node.text(strip=True) for node in content.css(_MOUNT_POINTS)):
        return False
    # From a copy, as extraction may prune the tree.
    article = extract_article(parse_html(body, document.url))
    return article.text in ("", article.title)


def needs_scripts(body: bytes, document: Document) -> bool:
    """Whether it looks empty, and has no vacancy or event in its markup to be read instead."""
    return looks_empty(body, document) and not _describes_an_advert(body, document.url)


def is_advert_shell(body: bytes, url: str) -> bool:
    """Whether, without its scripts, the description in its markup would be read in place of the page."""
    try:
        return _describes_an_advert(body, url) and looks_empty(body, parse_html(body, url))
    except Unreadable:
        return False


def _describes_an_advert(body: bytes, url: str) -> bool:
    if b"ld+json" not in body.lower():
        return False
    article = extract_article(parse_html(body, url))
    return article.type != "article" and len(article.text) >= SHORTEST_DESCRIPTION


def says_little(document: Document) -> bool:
    """As a page does that has drawn only a notice, because its data did not come."""
    content, text = _between_menus(document)
    return len(text) <= _MOST_LETTERS and len(content.css("a[href]")) <= 1


def _between_menus(document: Document) -> tuple[LexborHTMLParser, str]:
    content = LexborHTMLParser(document.tree.html or "")
    for node in reversed(content.css(_AROUND_CONTENT)):
        node.decompose()
    return content, " ".join(content.text(separator=" ").split())
