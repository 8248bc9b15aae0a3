"""The search page."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import MAXYEAR, date
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from indexer.errors import IndexerError
from indexer.model.labels import label_key
from indexer.query.conditions import FIELD_FILTERS
from indexer.ranking.results import SearchResult, Term
from smartspider.api.collection import NoCollectionError
from smartspider.web.asking import MOST_OFFSET, Asked, asked_in
from smartspider.web.digests import front_page
from smartspider.web.holdings import Condition
from smartspider.web.languages import Words, words_for
from smartspider.web.marking_pages import marks_on
from smartspider.web.rendering import access_of, holdings_of, jobs_of, render
from smartspider.web.turns import in_turn

_NEWEST_SHOWN = 6
_PAGES_AROUND = 2

router = APIRouter(include_in_schema=False)
MOST_BARS = 36


@router.get("/")
@in_turn
def search(request: Request) -> Response:
    asked = asked_in(request)
    try:
        searcher = holdings_of(request).searcher()
    except IndexerError as error:
        return render(request, "welcome.html", detail=str(error), kept=_kept(request), busy=_is_busy(request))
    if not len(searcher):
        return render(request, "welcome.html", detail=None, kept=_kept(request), busy=_is_busy(request))
    condition = holdings_of(request).checkup.of(searcher) if access_of(request).may_act(request) else Condition()
    busy = condition.stale and _is_busy(request)
    if asked.is_blank:
        newest = asked.or_everything().answer(searcher, limit=_NEWEST_SHOWN, offset=0)
        digest = front_page(request, searcher)
        return render(request, "home.html", newest=newest, digest=digest, condition=condition, busy=busy)
    result = asked.answer(searcher, counts=True)
    page, last = asked.offset // asked.limit, min(result.total - 1, MOST_OFFSET) // asked.limit
    return render(
        request,
        "results.html",
        asked=asked,
        result=result,
        said=marks_on(request, [hit.url for hit in result.hits]),
        meant=_topics_of_every_hit(asked, result)[:1],
        condition=condition,
        busy=busy,
        original=searcher.article(asked.similar) if asked.similar else None,
        periods=periods((result.counts or {})["month"], words_for(request)),
        facets=_facets(result.counts or {}, result.total),
        offers_since=searcher.knows_first_sight(),
        offers_meaning=searcher.has_vectors() and asked.ranking == "best",
        added=_added_words(result.terms),
        page=page,
        pages=range(max(0, page - _PAGES_AROUND), min(last, page + _PAGES_AROUND) + 1),
    )


def _topics_of_every_hit(asked: Asked, result: SearchResult) -> list[str]:
    """A mark on a hit is most likely meant for the topic that the search was narrowed to."""
    topics = (result.counts or {}).get("topic", {})
    if asked.topic:
        return [name for name in topics if label_key(name) == label_key(asked.topic)]
    return [name for name, hits in topics.items() if hits == result.total]


def _facets(counts: Mapping[str, dict[str, int]], total: int) -> dict[str, dict[str, int]]:
    """By their parameters. A field is not offered where its one value is that of every hit."""
    labels = {name: counts[name] for name in FIELD_FILTERS if list(counts.get(name, {}).values()) not in ([], [total])}
    return {name: one for name, one in (labels | {"site": counts["site"], "lang": counts["language"]}).items() if one}


def _added_words(terms: Sequence[Term]) -> dict[str, list[str]]:
    """By the switch that added them, and without those that were typed."""
    typed = {term.term for term in terms if term.source == "query"}
    added: dict[str, list[str]] = defaultdict(list)
    for word, _, source in terms:
        if word not in typed and word not in added[source]:
            added[source].append(word)
    return added


def _is_busy(request: Request) -> bool:
    job = jobs_of(request).latest()
    return bool(job and job.is_active)


def _kept(request: Request) -> int:
    try:
        return int(holdings_of(request).status.get()["articles"])
    except NoCollectionError:
        return 0


class Period(NamedTuple):
    """A bar of the chart of hits over time."""

    label: str
    hits: int
    start: date
    end: date | None  # the first day after it


def periods(by_month: Mapping[str, int], words: Words) -> list[Period]:
    """Months, or the latest years where months would be too many. Empty ones are included."""
    months = {int(name[:-3]) * 12 + int(name[-2:]) - 1: hits for name, hits in by_month.items()}
    if not months:
        return []
    length = 1 if max(months) - min(months) < MOST_BARS else 12
    hits: Counter[int] = Counter()
    for month, count in months.items():
        hits[month - month % length] += count
    first = min(month for month in hits if month > max(hits) - MOST_BARS * length)
    return [
        Period(
            words.month(_first_day(month)) if length == 1 else str(month // 12),
            hits[month],
            _first_day(month),
            _first_day(month + length) if (month + length) // 12 <= MAXYEAR else None,
        )
        for month in range(first, max(hits) + 1, length)
    ]


def _first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)
