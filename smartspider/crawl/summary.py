"""What a crawl says when it ends, and whether it counts as a failure."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.base.phrases import joined, phrase
from smartspider.collection.reasons import reason_of
from smartspider.pages.walls import REASONS, Wall
from smartspider.store import Connection, frontier, reports
from smartspider.visits.outcomes import READ, UNCHANGED, WALLS, Cause, Ending, Status

if TYPE_CHECKING:
    from smartspider.crawl.session import Crawl
    from smartspider.crawl.tally import Tally
    from smartspider.urls import Address

_MOST_LINES = 5
_FEWEST_TO_JUDGE_HARVEST = 3
_ENDINGS = {
    Ending.FINISHED: phrase("summary.finished"),
    Ending.MAX_PAGES: phrase("summary.max_pages"),
    Ending.MAX_TIME: phrase("summary.max_time"),
    Ending.CLOSED: phrase("summary.closed"),
    Ending.INTERRUPTED: phrase("summary.interrupted"),
}
_REMEDIES: dict[str | None, str] = {
    Status.OFF_TOPIC: phrase("remedy.off_topic"),
    Status.NO_CONTENT: phrase("remedy.no_content"),
    Status.DUPLICATE: phrase("remedy.duplicate"),
    Status.REDIRECTED: phrase("remedy.redirected"),
    Status.FAILED: phrase("remedy.failed"),
    Cause.ROBOTS: phrase("remedy.robots"),
    Cause.NOINDEX: phrase("remedy.noindex"),
    Cause.SCRIPT: phrase("remedy.script"),
    Cause.DROPPED: phrase("remedy.dropped"),
    Cause.LEFT_OUT: phrase("remedy.left_out"),
    Cause.TEMPORARY: phrase("remedy.temporary"),
    Cause.REFUSED: phrase("remedy.refused"),
    Wall.BOT_CHECK: phrase("remedy.bot_check"),
    Wall.LOGIN: phrase("remedy.login"),
    Wall.CONSENT: phrase("remedy.consent"),
    Wall.MAINTENANCE: phrase("remedy.maintenance"),
    Wall.PARKED: phrase("remedy.parked"),
}


class NoSeedFetched(UserError):
    """The sites are at fault, and not the options."""


class Report(NamedTuple):
    """How a run ended."""

    ending: Ending
    pages: int  # fetched
    counts: dict[str, int]  # of this run's URLs, by their final outcome
    articles: int  # in the whole collection


def counts_line(tally: Tally) -> str:
    shown = (outcome for outcome in (*Status, UNCHANGED) if outcome != Status.KEPT and tally.statuses[outcome])
    counts = joined(
        ", ",
        (
            phrase("summary.count", n=tally.statuses[outcome], outcome=phrase(f"outcome.{outcome}"))
            for outcome in (Status.KEPT, *shown)
        ),
    )
    # Each URL has one outcome, which is that of the last run to fetch it.
    if (repeats := tally.fetched - tally.statuses.total()) > 0:
        counts = joined(", ", [counts, phrase("summary.repeats", n=repeats)])
    speed = tally.fetched / max(tally.seconds, 0.001)
    return phrase("summary.counts", n=tally.fetched, seconds=tally.seconds, speed=speed, counts=counts)


def report(crawl: Crawl) -> Report:
    """Says what the run did. Raises the error that ended it, or UserError if no seed could be fetched."""
    if crawl.error:
        raise crawl.error
    crawl.stop(Ending.INTERRUPTED)
    tally = crawl.tally
    with crawl.database.read() as connection:
        tally.statuses = reports.outcomes_of(connection, crawl.run)
        problems = {seed.address.url: _seed_problem(connection, crawl, seed.address) for seed in crawl.seeds}
        queued = reports.count_due(connection, crawl.sites)
        traps = reports.traps(connection, crawl.sites)
        kept = reports.count_kept(connection)
        sent_to_login = reports.count_sent_to_login(connection, crawl.run)
        left = {place: reports.count_due_at(connection, place) for place in list(tally.held_back)[:_MOST_LINES]}
        barred = 0 if kept else reports.count_barred_by_patterns(connection, crawl.sites)
    failed = [joined(": ", [url, problem]) for url, problem in problems.items() if problem]
    if (
        len(failed) == len(problems)
        and (not tally.answered or _met_only_walls(tally))
        and crawl.ending != Ending.INTERRUPTED
    ):
        raise NoSeedFetched(phrase("error.no_seed_fetched", problems=joined("; ", _some(failed))))

    lines = [joined(": ", [_ENDINGS[crawl.ending or Ending.FINISHED], counts_line(tally)])]
    lines += _some([phrase("summary.seed_failed", problem=line) for line in failed])
    lines += _some(
        [
            phrase("summary.held_back", site=name, reason=why)
            for name, why in tally.held_back.items()
            if why not in problems.values()
        ]
    )
    lines += [
        phrase("summary.held_pages", n=count, site=crawl.scope.site_of(place) or place if "://" in place else place)
        for place, count in left.items()
    ]
    lines += _some([phrase("summary.trap", n=count, pattern=shape) for shape, count in traps])
    if queued:
        deeper = crawl.ending == Ending.FINISHED and crawl.options.max_depth is not None
        lines.append(phrase("summary.queued_deeper" if deeper else "summary.queued", n=queued))
    elif not tally.fetched and not tally.statuses.total() and crawl.ending == Ending.FINISHED:
        lines.append(phrase("summary.nothing_left"))
    if queued and crawl.options.order == "bfs" and crawl.ending in (Ending.MAX_PAGES, Ending.MAX_TIME):
        lines += _poor_harvest(tally)
    if shells := tally.setbacks[Status.NO_CONTENT, Cause.SCRIPT]:
        lines.append(phrase("summary.needs_javascript", n=shells))
    lines += [
        phrase("summary.walled", n=count, reason=REASONS[Wall(wall)])
        for wall in WALLS
        if (count := tally.setbacks[Status.FAILED, wall] + sent_to_login * (wall == Cause.LOGIN))
    ]
    if tally.busy_replies:
        lines.append(phrase("summary.slowed", n=tally.busy_replies))
    if (
        tally.setbacks
        and not tally.statuses[Status.KEPT]
        and not tally.statuses[UNCHANGED]
        and not (queued and tally.busy_replies)
    ):
        only_listings = all(status in (Status.NO_CONTENT, Status.REDIRECTED) for status, _ in tally.setbacks)
        quiet_day = kept and only_listings and (crawl.options.new or crawl.options.refresh)
        lines.append(phrase("summary.nothing_new") if quiet_day else _why_nothing_was_kept(tally, barred))
    lines.append(phrase("summary.holds", n=kept))
    for line in lines:
        console.say(line)
    ending = crawl.ending or Ending.FINISHED
    console.note_progress(ending=ending, counts=counts_line(tally), failed=str(tally.statuses[Status.FAILED]))
    counts = dict(tally.statuses) | ({Status.QUEUED.value: queued} if queued else {})
    return Report(ending, tally.fetched, counts, kept)


def _met_only_walls(tally: Tally) -> bool:
    """A sitemap may still answer while every page is walled."""
    read = any(tally.statuses[outcome] for outcome in (*READ, UNCHANGED))
    return not read and any(cause in WALLS for _, cause in tally.setbacks)


def _poor_harvest(tally: Tally) -> list[str]:
    on_topic = tally.statuses[Status.KEPT] + tally.statuses[Status.DUPLICATE]
    off_topic = tally.statuses[Status.OFF_TOPIC]
    if off_topic <= on_topic or off_topic < _FEWEST_TO_JUDGE_HARVEST:
        return []
    return [phrase("summary.poor_harvest", n=on_topic, total=on_topic + off_topic)]


def _some(lines: list[str]) -> list[str]:
    return (
        lines
        if len(lines) <= _MOST_LINES
        else [*lines[:_MOST_LINES], phrase("summary.more", n=len(lines) - _MOST_LINES)]
    )


def _seed_problem(connection: Connection, crawl: Crawl, seed: Address) -> str | None:
    row = frontier.find(connection, seed.key)
    if not row:
        return None
    landing = frontier.row(connection, row.redirect_to) if row.redirect_to else row
    tally = crawl.tally
    for place in (landing.origin, landing.site):
        if place in tally.held_back and (landing.due or not tally.answered):
            return tally.held_back[place]
    if landing.key in tally.seed_problems:
        return tally.seed_problems[landing.key]
    if landing.status in (*READ, Status.QUEUED) or landing.cause in (Cause.NOINDEX, Cause.DROPPED, Cause.LEFT_OUT):
        return None
    if landing is row or landing.cause == Cause.SCOPE:
        return reason_of(row)
    return phrase("redirect.ends", url=landing.url, reason=reason_of(landing))


def _why_nothing_was_kept(tally: Tally, barred: int) -> str:
    # Lists of links and redirects are on the way to articles, so in a tie they are not the reason.
    status, cause = max(
        tally.setbacks, key=lambda key: (tally.setbacks[key], key[0] not in (Status.NO_CONTENT, Status.REDIRECTED))
    )
    if barred >= tally.setbacks[status, cause]:
        return phrase("summary.all_barred", n=barred)
    remedy = _REMEDIES.get(cause) or _REMEDIES.get(status) or phrase("remedy.why")
    count, example = tally.setbacks[status, cause], tally.examples[status, cause]
    return phrase("summary.nothing_kept", outcome=phrase(f"outcome.{status}"), n=count, reason=example, remedy=remedy)
