"""When a page was published: as its markup states it, else as its byline does. Never a guess."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.body.selection import Surroundings
from smartspider.pages.bylines import LONGEST_BYLINE, Dated, belongs_to_article, byline_dates
from smartspider.pages.cleaning import one_line
from smartspider.pages.dates import normalise_date
from smartspider.pages.schema_org import Item, text_of

_META_NAMES = (
    *("article:published_time", "og:article:published_time", "og:published_time", "article:published", "datepublished"),
    *("publishdate", "publish-date", "publish_date", "pubdate", "published_time", "published_at", "published-date"),
    *("publication_date", "content_publisheddate", "parsely-pub-date", "sailthru.date", "cxenseparse:publishtime"),
    *("cxenseparse:recs:publishtime", "article.published", "originalpublicationdate", "citation_publication_date"),
    *("citation_date", "dcterms.issued", "dc.date.issued", "dcterms.created", "dc.date.created", "dcterms.date"),
    *("dc.date", "date"),
)
_MARKED = "[itemprop~=datePublished], time[pubdate], time.published, abbr.published, time.entry-date, .dt-published"
_DAY, _MINUTE, _SECOND = len("2000-01-01"), len("2000-01-01T00:00"), len("2000-01-01T00:00:00")


def find_published(
    tree: LexborHTMLParser, meta: dict[str, str], items: list[Item], title: str, near: Surroundings, day_first: bool
) -> str | None:
    """`items` are the schema.org items that describe the page."""
    values = [text_of(item.get("datePublished") or item.get("datePosted")) for item in items]
    values += [meta[name] for name in _META_NAMES if name in meta]
    stated = [date for value in dict.fromkeys(values) if (date := normalise_date(value, day_first)) and is_past(date)]
    bylines = [byline_dates(lines, day_first) for lines in near]
    if not stated:
        # Under an event's name, a bare date says when it takes place.
        event = any("startDate" in item for item in items)
        shown = _shown_dates(tree, title, near, bylines, day_first)
        stated = [dated.date for dated in shown if is_past(dated.date) and (dated.labelled or not event)][:1]
    if not stated:
        return None
    best = stated[0]
    for date in stated[1:]:
        best = _completed(best, date) if len(best) <= _SECOND else best
    for dated in (*bylines[1], *bylines[0]):
        best = _completed(best, dated.date)
    return best


def is_past(date: str) -> bool:
    return date[:_DAY] <= (datetime.now(UTC) + timedelta(days=2)).isoformat()


def _completed(date: str, other: str) -> str:
    """The date with the time or zone of another that agrees with it."""
    if date[_SECOND:] == "+00:00" and other[_SECOND:]:
        local = datetime.fromisoformat(date).astimezone(datetime.fromisoformat(other).tzinfo).isoformat()
        if local[:_MINUTE] == other[:_MINUTE]:
            return local  # the same moment, on the day that the page shows
    if date[:_DAY] != other[:_DAY]:
        return date
    if len(other) > _DAY and date[_DAY:] in ("", "T00:00:00"):
        return other
    # Local time marked as UTC is a common slip: the same clock time with a named zone corrects it.
    if date[:_MINUTE] == other[:_MINUTE] and date[_SECOND:] in ("", "+00:00") and other[_SECOND:]:
        return date[:_SECOND] + other[_SECOND:]
    return date


def _shown_dates(
    tree: LexborHTMLParser, title: str, near: Surroundings, bylines: list[list[Dated]], day_first: bool
) -> Iterator[Dated]:
    before, between, after = bylines
    times = tree.css("time[datetime]")[:50] if near.between or near.before else []
    between = between + _time_elements(times, near.between, day_first)
    before = before + _time_elements(times, near.before, day_first)
    labelled = [dated for dated in (*between, *before, *after) if dated.labelled]
    for group, close in ((labelled, False), (between, False), (before[::-1], True)):
        own = [dated for dated in group[:6] if belongs_to_article(tree, dated.line, title, close=close)]
        # Several lines with different days are a list of other pages.
        if own and len({dated.date[:_DAY] for dated in own if dated.line != own[0].line} | {own[0].date[:_DAY]}) == 1:
            date = own[0].date
            for dated in own[1:]:
                date = _completed(date, dated.date)
            yield own[0]._replace(date=date)
            return
    marked = {
        node.attrs.get("datetime") or node.attrs.get("content") or node.text(): node for node in tree.css(_MARKED)
    }
    if len(marked) == 1:  # several belong to teasers or comments
        ((value, node),) = marked.items()
        line = one_line((node.parent or node).text())[:LONGEST_BYLINE]
        if (stated := normalise_date(value, day_first)) and belongs_to_article(tree, line, title, close=False):
            yield Dated(stated, line, labelled=True)


def _time_elements(times: list[LexborNode], lines: Sequence[str], day_first: bool) -> list[Dated]:
    """The exact times behind words such as "2 hours ago", judged as if they stood in the line."""
    found = []
    for node in times:
        shown, date = one_line(node.text()), normalise_date(node.attrs.get("datetime") or "", day_first)
        for previous, line in zip(["", *lines], lines, strict=False):
            if shown and date and shown in line:
                read = byline_dates([previous, line.replace(shown, f"{date} ", 1)], day_first)
                found += [Dated(date, line, dated.labelled) for dated in read if dated.date == date]
                break
    return found
