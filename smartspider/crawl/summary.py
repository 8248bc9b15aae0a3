"""What a crawl says when it ends, and whether it counts as a failure."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from smartspider.base import console
from smartspider.base.errors import UserError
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
    Ending.FINISHED: "Finished",
    Ending.MAX_PAGES: "Stopped at --max-pages",
    Ending.MAX_TIME: "Stopped at --max-time",
    Ending.CLOSED: "Stopped by a Scrapy extension, such as for a CLOSESPIDER setting",
    Ending.INTERRUPTED: "Interrupted",
}
_REMEDIES: dict[str | None, str] = {
    Status.OFF_TOPIC: "add terms to the topic or lower --threshold; `smartspider inspect URL` shows a page's score",
    Status.NO_CONTENT: "crawl more pages or deeper; `smartspider inspect URL` shows what is read from a page",
    Status.DUPLICATE: "the collection already has these articles; --duplicates off keeps copies too",
    Status.REDIRECTED: "give the address that they lead to as a seed",
    Status.FAILED: "`smartspider status --broken` lists them",
    Cause.ROBOTS: "the site does not allow these pages to be crawled; ask its owner, or choose other seeds",
    Cause.NOINDEX: "the site does not allow these pages to be indexed; ask its owner, or choose other seeds",
    Cause.SCRIPT: "run the same command with --render browser",
    Cause.DROPPED: "check your own pipelines and middlewares",
    Cause.LEFT_OUT: "put that stage back in ITEM_PIPELINES, if the articles are to be stored",
    Cause.TEMPORARY: "run the same command later to try them again",
    Cause.REFUSED: "the site refuses this crawler; ask its owner, and name yourself with --contact",
    **{wall: reason.partition("; ")[2] for wall, reason in REASONS.items()},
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
    counts = [f"{tally.statuses[Status.KEPT]:,} kept"]
    others = (outcome for outcome in (*Status, UNCHANGED) if outcome != Status.KEPT and tally.statuses[outcome])
    counts += [f"{tally.statuses[outcome]:,} {outcome}" for outcome in others]
    speed = tally.fetched / max(tally.seconds, 0.001)
    pages = f"{tally.fetched:,} page{'s' * (tally.fetched != 1)}"
    return f"{pages} in {tally.seconds:.0f} s ({speed:.1f} a second): {', '.join(counts)}."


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
        barred = 0 if kept else reports.count_barred_by_patterns(connection, crawl.sites)
    failed = [f"{url}: {problem}" for url, problem in problems.items() if problem]
    if (
        len(failed) == len(problems)
        and (not tally.answered or _met_only_walls(tally))
        and crawl.ending != Ending.INTERRUPTED
    ):
        raise NoSeedFetched(f"no seed could be fetched: {'; '.join(_some(failed))}")

    lines = [f"{_ENDINGS[crawl.ending or Ending.FINISHED]}: {counts_line(tally)}"]
    lines += _some([f"A seed could not be fetched: {line}" for line in failed])
    lines += _some(
        [f"Left {name} for a later run: {why}" for name, why in tally.held_back.items() if why not in problems.values()]
    )
    lines += _some(
        [
            f"Set aside {count:,} address{'es' * (count != 1)} like {shape} as a trap (--follow-traps fetches them)."
            for shape, count in traps
        ]
    )
    if queued:
        deeper = crawl.ending == Ending.FINISHED and crawl.options.max_depth is not None
        lines.append(f"{queued:,} still queued; {'a larger --max-depth' if deeper else 'the same command'} carries on.")
    elif not tally.fetched and not tally.statuses.total() and crawl.ending == Ending.FINISHED:
        lines.append("Nothing was left to fetch; --new looks for new pages, and --refresh asks again for every page.")
    if queued and crawl.options.order == "bfs" and crawl.ending in (Ending.MAX_PAGES, Ending.MAX_TIME):
        lines += _poor_harvest(tally)
    if shells := tally.setbacks[Status.NO_CONTENT, Cause.SCRIPT]:
        pages = "1 page needs" if shells == 1 else f"{shells:,} pages need"
        lines.append(f"{pages} JavaScript; the same command with --render browser fetches such pages again.")
    lines += [
        f"{count:,} page{'s' * (count != 1)} not read: {REASONS[Wall(wall)]}."
        for wall in WALLS
        if (count := tally.setbacks[Status.FAILED, wall] + sent_to_login * (wall == Cause.LOGIN))
    ]
    if tally.busy_replies:
        lines.append(f"Slowed down, as the answer was 429 or 503 (busy) {tally.busy_replies:,} times.")
    if (
        tally.setbacks
        and not tally.statuses[Status.KEPT]
        and not tally.statuses[UNCHANGED]
        and not (queued and tally.busy_replies)
    ):
        only_listings = all(status in (Status.NO_CONTENT, Status.REDIRECTED) for status, _ in tally.setbacks)
        quiet_day = kept and only_listings and (crawl.options.new or crawl.options.refresh)
        lines.append("No new articles were found." if quiet_day else _why_nothing_was_kept(tally, barred))
    lines.append(f"The collection holds {kept:,} article{'s' * (kept != 1)}.")
    for line in lines:
        console.say(line)
    counts = dict(tally.statuses) | ({Status.QUEUED.value: queued} if queued else {})
    return Report(crawl.ending or Ending.FINISHED, tally.fetched, counts, kept)


def _met_only_walls(tally: Tally) -> bool:
    """A sitemap may still answer while every page is walled."""
    read = any(tally.statuses[outcome] for outcome in (*READ, UNCHANGED))
    return not read and any(cause in WALLS for _, cause in tally.setbacks)


def _poor_harvest(tally: Tally) -> list[str]:
    on_topic = tally.statuses[Status.KEPT] + tally.statuses[Status.DUPLICATE]
    off_topic = tally.statuses[Status.OFF_TOPIC]
    if off_topic <= on_topic or off_topic < _FEWEST_TO_JUDGE_HARVEST:
        return []
    share = f"{on_topic:,} of {on_topic + off_topic:,}"
    return [f"Articles on topic: {share}. --order best-first fetches the most promising links first."]


def _some(lines: list[str]) -> list[str]:
    return (
        lines
        if len(lines) <= _MOST_LINES
        else [*lines[:_MOST_LINES], f"... and {len(lines) - _MOST_LINES} more like that."]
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
        return str(row.reason)
    return f"it redirects to {landing.url}: {landing.reason}"


def _why_nothing_was_kept(tally: Tally, barred: int) -> str:
    # Lists of links and redirects are on the way to articles, so in a tie they are not the reason.
    status, cause = max(
        tally.setbacks, key=lambda key: (tally.setbacks[key], key[0] not in (Status.NO_CONTENT, Status.REDIRECTED))
    )
    if barred >= tally.setbacks[status, cause]:
        return f"Nothing was kept. {barred:,} links were excluded by pattern. Remedy: loosen --include or --exclude."
    remedy = _REMEDIES.get(cause) or _REMEDIES.get(status) or "`smartspider why URL` explains any address"
    count, example = tally.setbacks[status, cause], tally.examples[status, cause]
    return f"Nothing was kept. The commonest outcome was {status} ({count:,}), such as: {example}. Remedy: {remedy}."
