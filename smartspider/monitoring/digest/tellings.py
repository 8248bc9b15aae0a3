"""What a digest reads of an article: its title and opening, without what its site says on every page."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import stopwordsiso

from indexer.analysis import stop_words, tokenize
from indexer.io.printing import printable

OPENING = 2500  # characters
LONGEST_TITLE, LONGEST_LEAD, _SHORTEST_LEAD = 200, 240, 100
# A sentence is boilerplate once it is in so many of a site's articles, and in this share of them.
_FEWEST_REPEATS, _LEAST_SHARE = 4, 0.1
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) +|\n+")


class Telling(NamedTuple):
    title: str
    opening: str
    language: str | None = None
    site: str = ""
    day: int = 0  # of publication, or else of first sight, as an ordinal


def words_of(text: str, language: str | None) -> list[str]:
    stops = _stop_words(language)
    return [word for word in tokenize(text) if word not in stops]


@cache
def _stop_words(language: str | None) -> frozenset[str]:
    """Those of English stopwordsiso include subjects (fire, computer), and English is quoted in every language."""
    if not language:
        return _stop_words("id")
    listed = () if language == "en" else stopwordsiso.stopwords(language)
    return stop_words("en").union(stop_words(language), *map(tokenize, listed))


def without_boilerplate(tellings: Sequence[Telling]) -> list[Telling]:
    """Each opening then has a sentence a line."""
    sizes = Counter(telling.site for telling in tellings)
    repeats = Counter(key for one in tellings for key in {hash((one.site, line)) for line in _sentences(one)})

    def cleaned(one: Telling) -> Telling:
        most = max(_FEWEST_REPEATS, _LEAST_SHARE * sizes[one.site])
        return one._replace(opening="\n".join(s for s in _sentences(one) if repeats[hash((one.site, s))] < most))

    return [cleaned(telling) for telling in tellings]


def _sentences(telling: Telling) -> list[str]:
    return _BETWEEN_SENTENCES.split(telling.opening)


def lead_of(telling: Telling) -> str:
    """The first sentence or two."""
    lead = ""
    for sentence in _sentences(telling):
        if len(lead) < _SHORTEST_LEAD and sentence.strip() != telling.title.strip():
            lead += " " + sentence
    return shortened(lead, LONGEST_LEAD)


def shortened(text: str, length: int) -> str:
    """On one line, and cut after a word where there is one."""
    text = " ".join(printable(text).split())
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length - 1].rstrip(",;:") + "…"
