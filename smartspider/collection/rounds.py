"""What a thrifty look for news asks of a site: a few addresses however large it is, and all others in turn."""

from collections.abc import Mapping, Sequence, Set
from itertools import zip_longest
from typing import Any

from smartspider.collection import freshness, pagination, queueing
from smartspider.store import Connection, Row, frontier, revisits, rota, sites
from smartspider.store.rota import Lane
from smartspider.visits.outcomes import DISCOVERY, READ, Cause, Kind, Status
from smartspider.visits.visit import Outcome, Visit

TURNS = 4  # a round, or an hour where rounds are further apart
_MOST_HOURS = 24
_MOST_LIVELY = 50
_MOST_RETRIES = 200
_MOST_REDATED = 3
_STANDING = {Kind.FEED: 1, Kind.SITEMAP: 2}
_DOWN_AFTER, _FULL_ROUND_EVERY = 2, 4
_TAKING_TURNS = (Lane.PROVEN, Lane.NEAR, Lane.FAR, Lane.ARCHIVE)


def to_survey(connection: Connection, names: Sequence[str], patterns: str, now: float) -> list[str]:
    """A survey reads all of a site's rows, so it is made once a day, or when other patterns have been in force."""
    return [
        site.name
        for site in sites.named(connection, names).values()
        if site.surveyed_for != _basis(site, patterns) or abs(now - site.surveyed_at) > freshness.DAY
    ]


def survey(connection: Connection, names: Sequence[str], patterns: str, now: float) -> None:
    for cause in (Cause.PRIVATE, Cause.LEFT_OUT):
        revisits.retry(connection, names, cause)
    queueing.retry_blocked(connection, names)
    for site in sites.named(connection, names).values():
        rota.enrol_site(connection, site.name)
        rota.favour(connection, rota.ends_of_undated_indexes(connection, site.name))
        sites.change(connection, site.name, surveyed_at=now, surveyed_for=_basis(site, patterns))
    rota.favour(connection, pagination.growing_ends(connection, names))


def _basis(site: Row[Any], patterns: str) -> str:
    """Before a site's first answer there was nothing to survey."""
    return patterns if site.answered_at else ""


def mark_round(connection: Connection, run: int, seed_ids: Sequence[int], names: Sequence[str], now: float) -> None:
    seeds = frontier.rows(connection, seed_ids)
    seeds |= frontier.rows(connection, [row.redirect_to for row in seeds.values() if row.redirect_to])
    for site in sites.named(connection, names).values():
        own = [row for row in seeds.values() if row.site == site.name and row.run_id]
        revisits.ask_again(connection, [row.id for row in own], up_to_date=True)
        if site.unanswered < _DOWN_AFTER or not site.unanswered % _FULL_ROUND_EVERY:
            _mark_site(connection, run, site, own, now)


def retry_elsewhere(connection: Connection, names: Sequence[str], now: float) -> None:
    """The sites that --follow-external led to have no rounds, but their failed pages are not abandoned."""
    for name in revisits.retries_by_site(connection).keys() - set(names):
        revisits.retry_ripe(connection, name, now, TURNS)


def _mark_site(connection: Connection, run: int, site: Row[Any], seeds: Sequence[Row[Any]], now: float) -> None:
    announced = rota.announced_by(connection, [row.id for row in seeds if row.kind not in DISCOVERY])
    for kind, most in _STANDING.items():
        ranked = sorted((row for row in announced if (row.kind, row.site) == (kind, site.name)), key=_news_first)
        revisits.ask_again(connection, [row.id for row in ranked[:most]])

    def give_turn(ids: Sequence[int], up_to_date: bool) -> None:
        rota.count_turn(connection, run, ids)
        revisits.ask_again(connection, ids, up_to_date=up_to_date)

    turns = int(TURNS * min(max((now - (site.asked_at or now)) / 3600, 1), _MOST_HOURS))
    give_turn(rota.waiting(connection, site.name, Lane.LIVELY, _MOST_LIVELY), True)
    lanes = [rota.waiting(connection, site.name, lane, turns) for lane in _TAKING_TURNS]
    chosen = set([url_id for heads in zip_longest(*lanes) for url_id in heads if url_id][:turns])
    for lane, ids in zip(_TAKING_TURNS, lanes, strict=True):
        # Stories that have only moved down to a later page are no reason to read on from there.
        give_turn([url_id for url_id in ids if url_id in chosen], lane == Lane.ARCHIVE)
    # Once one page of an outage has come, the others are likely to.
    is_giving = site.news_at and site.asked_at and site.news_at >= site.asked_at
    revisits.retry_ripe(connection, site.name, now, _MOST_RETRIES if is_giving else turns)


def _news_first(row: Row[Any]) -> bool:
    return "news" not in row.key.split("/", 3)[3]


def sitemaps_to_read(
    connection: Connection, indexes: Sequence[int], before: Mapping[int, Mapping[int, str]] | None
) -> list[int]:
    """Those that may have changed. Given the indexes' anchors as they were `before`, only the likeliest few."""
    changed = revisits.changed_sitemaps(connection, indexes) if indexes else []
    if before is None:
        return [row.id for row in changed]
    # An index may stamp all its sitemaps with the present time, or give only days.
    redated = [row for row in changed if before[row.source_id].get(row.id) != row.anchor]
    return [row.id for row in redated[:_MOST_REDATED] or changed[:1]]


def credit_announcers(connection: Connection, newly_named: Mapping[int, Set[int]]) -> None:
    """A feed or sitemap is no page's parent, so it gives news by naming an address that has not been read."""
    for source, targets in newly_named.items():
        if any(row.due and not row.run_id for row in frontier.rows(connection, sorted(targets)).values()):
            rota.credit(connection, [source])


def observe(connection: Connection, run: int, written: Sequence[tuple[Visit, Row[Any], Outcome]], now: float) -> None:
    """Keeps the rota and the sites' records, from visits with their rows as they were."""
    listings = [row.id for visit, row, _ in written if visit.kind != Kind.PAGE or row.lane or row.depth == 0]
    rota.enrol(connection, run, listings)
    news = [(row, outcome) for visit, row, outcome in written if _is_news(visit, row, outcome)]
    rota.credit(connection, {row.parent_id for row, _ in news if row.parent_id}, if_asked=True)
    on_topic = {row.site for row, outcome in news if outcome.status == Status.KEPT}
    for site in {row.site for row, _ in news}:
        freshness.note_news(connection, site, now, site in on_topic)
    sites.note_answers(connection, {row.site for visit, row, _ in written if _is_answer(visit, row)}, now)


def _is_news(visit: Visit, row: Row[Any], outcome: Outcome) -> bool:
    """A copy is none: some sites give an old article a new address at every request."""
    is_article = visit.kind == Kind.PAGE and outcome.status in (Status.KEPT, Status.OFF_TOPIC)
    return is_article and row.status not in READ


def _is_answer(visit: Visit, row: Row[Any]) -> bool:
    """A sitemap may still answer while every page fails."""
    is_read = visit.unchanged or visit.status in (None, *READ) or visit.cause == Cause.NOINDEX
    return is_read and (visit.kind not in DISCOVERY or row.depth == 0)
