"""Knowing a missing page that answers 200: by its words, or by its likeness to a page that cannot exist."""

import json
import re
from typing import NamedTuple, Self
from urllib.parse import unquote

from smartspider.base.article import Article
from smartspider.pages import Document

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
