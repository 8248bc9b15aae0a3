"""The article in a text without markup, whose lines may have been broken to fit a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from indexer.io.decoding import decode_page, undoubled
from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.pages.bylines import byline_dates
from smartspider.pages.cleaning import one_line
from smartspider.pages.dates import writes_day_first
from smartspider.pages.language import detect_language
from smartspider.pages.metadata import MAX_TITLE
from smartspider.pages.publication import is_past

MOST_CHARACTERS = 1_000_000

_OPENING_LINES = 12
_LONGEST_HEADING = 150
_SAMPLE = 50_000
_LEAST_LETTERS = 60
_NOT_PROSE_NAME = re.compile(
    r"\.(?:[ch](?:pp)?|cc|cs|go|rs|java|m?js|ts|css|py|rb|p[lm]|sh|bat|sql|json|ya?ml|toml|ini|conf|cfg|log|[ct]sv"
    r"|diff|patch|asc|sig|pem|srt|vtt|tex|bib|po)$|/(?:robots|ads|app-ads|security|llms|requirements|cmakelists)\.txt$",
    re.IGNORECASE,
)
_NOT_PROSE_LINE = re.compile(
    r"[{}]$|\);$|^(?:#\s?(?:include|define|if|endif)|def |class \w+[(:]|import \w|from \S+ import |//|/\*)"
    r"|^[\w.\[\]$-]+ ?[+:]?= ?\S|^.{0,40}\d\d:\d\d:\d\d"
)
_CODE_MARK = re.compile(r"[\d_=<>{}\\/|@$]|\w[(\[]|[a-z]\.[a-z]|[a-z],[a-z]")

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ITEM = re.compile(r"(?:[•◦▪●■*+–-]|\(?\d{1,2}[.)]|\(?[a-z]\)|#+) ")
_RULE = re.compile(r"[-=~_*#^+ ]*")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)]?$")
_UNSPACED = re.compile("[\u3001-\u9fff\uff01-\uff60]")
_WIDEST_WRAP = 200
_LONGEST_WORD = 40


class NoArticle(Exception):
    """A sound file with nothing to keep. The message is the reason, in plain words."""


class Reading(NamedTuple):
    article: Article
    note: str = ""  # what was left unread


def read_plain_text(body: bytes, url: str) -> Reading:
    """Raises NoArticle for what is not prose."""
    text = decode_page(body)
    if text.startswith("#!") or _NOT_PROSE_NAME.search(urlsplit(url).path) or not _is_prose(text[:_SAMPLE]):
        raise NoArticle(phrase("file.not_prose"))
    return reading_of(undoubled(text[: 2 * MOST_CHARACTERS]).splitlines())


def reading_of(
    lines: list[str], title: str = "", created: str | None = None, author: str | None = None, note: str = ""
) -> Reading:
    """A date that the opening lines show counts for more than the day on which the file was `created`."""
    paragraphs = paragraphs_of(lines)
    opening = [line for line in map(one_line, lines[: 10 * _OPENING_LINES]) if any(map(str.isalpha, line))]
    if not title and opening:
        first = next((one for one in paragraphs if one.startswith(opening[0])), opening[0])
        title = (first if len(first) <= _LONGEST_HEADING else opening[0]).strip("#=*_ ")
        title = title if len(title) <= _LONGEST_HEADING else title[:_LONGEST_HEADING].rsplit(" ", 1)[0] + "…"
    if len(paragraphs) > 1 and paragraphs[0].strip("#=*_ ") == title:
        del paragraphs[0]
    text = "\n".join(paragraphs)
    if len(text) > MOST_CHARACTERS:
        text, note = text[:MOST_CHARACTERS], phrase("file.cut", n=MOST_CHARACTERS)
    language = detect_language(f"{title}\n{text}")
    shown = byline_dates(
        [one_line(line) for line in lines if line.strip()][:_OPENING_LINES], writes_day_first(language, None)
    )
    dates = [dated.date for dated in sorted(shown, key=lambda dated: not dated.labelled) if is_past(dated.date)]
    published = dates[0] if dates and dates[0] != (created or "")[:10] else created
    return Reading(Article(title[:MAX_TITLE], text, language, published, author), note)


def _is_prose(sample: str) -> bool:
    """Whether half of it stands in lines of several plain words, and few of its lines are like code or a log."""
    lines = [line for line in map(one_line, sample.splitlines()) if any(map(str.isalnum, line))]
    prose = technical = 0
    for line in lines:
        words = line.split()
        if _NOT_PROSE_LINE.search(line):
            technical += 1
        elif len(words) >= 4:
            prose += len(line) * (sum(len(word) for word in words if _CODE_MARK.search(word)) < 0.35 * len(line))
        elif len(line) > 15 and len(line.encode()) > 2 * len(line):  # a script without spaces
            prose += len(line)
    return prose >= max(_LEAST_LETTERS, 0.5 * sum(map(len, lines))) and technical < 0.15 * len(lines)


def paragraphs_of(lines: Sequence[str]) -> list[str]:
    lines = ["" if _RULE.fullmatch(line) else line for line in map(one_line, lines)]
    lengths = sorted(map(len, filter(None, lines)))
    if not lengths:
        return []
    width = lengths[len(lengths) * 4 // 5]
    if width > _WIDEST_WRAP:
        return list(filter(None, lines))
    words = Counter(_WORD.findall(" ".join(lines).lower()))
    return [_joined(run, words) for run in _runs(lines, width)]


def _runs(lines: list[str], width: int) -> Iterator[list[str]]:
    run: list[str] = []
    for line in [*lines, ""]:
        if run and not (line and _continues(run[-1], line, width)):
            yield run
            run = []
        if line:
            run.append(line)


def _continues(line: str, following: str, width: int) -> bool:
    if _ends_in_hyphen(line):
        return True
    if _ITEM.match(following):
        return False
    # A line was wrapped if the next word would not have fitted on it.
    filled = (len(line) + len(following.partition(" ")[0][:_LONGEST_WORD])) / width
    if _SENTENCE_END.search(line):
        return filled > 0.95
    return filled > (0.4 if following[0].islower() else 0.8)


def _ends_in_hyphen(line: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalpha()


def _joined(run: list[str], words: Counter[str]) -> str:
    pieces = []
    for line, following in zip(run, [*run[1:], ""], strict=True):
        if following and _ends_in_hyphen(line):
            pieces.append(line if _hyphen_belongs(line, following, words) else line[:-1])
        else:
            pieces.append(line if _UNSPACED.match(line[-1]) else line + " ")
    return "".join(pieces).rstrip()


def _hyphen_belongs(line: str, following: str, words: Counter[str]) -> bool:
    """ "anak-anak" and "well-known" keep it, "pemerin-tah" does not. The text's own spelling decides first."""
    rest = _WORD.match(following)
    before = _WORD.findall(line[-_LONGEST_WORD:])
    if not rest or not before:
        return True
    first, second = before[-1].lower(), rest[0].lower()
    if (hyphened := words[f"{first}-{second}"]) != (solid := words[first + second]):
        return hyphened > solid
    repeated = min(len(first), len(second)) > 2 and (first.endswith(second) or second.startswith(first))
    # Each half was counted once, here.
    both_are_words = min(len(first), len(second)) > 3 and words[first] > 1 and words[second] > 1
    return repeated or both_are_words or (following[0].isupper() and not before[-1].isupper())
