"""What a run does to the frontier before it fetches anything."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.base.phrases import phrase
from smartspider.collection import forgetting, queueing, rounds, runs
from smartspider.collection.page_writer import timestamp
from smartspider.collection.rules import Rules
from smartspider.crawl.frontier.best_first import BestFirstFeeder
from smartspider.crawl.frontier.feeder import Feeder
from smartspider.crawl.frontier.seeds import Seed
from smartspider.crawl.options import CrawlOptions
from smartspider.store import Connection, frontier, marks, sites
from smartspider.visits.scope import Scope

_REST_BETWEEN_RETRIES = timedelta(hours=1)  # so that a command that is repeated by hand comes to an end
_CENTURY = 100 * 365 * 86400


def without_forgotten(connection: Connection, seeds: Sequence[Seed]) -> list[Seed]:
    """Says which are passed over. Raises UserError if none is left."""
    names = {seed: forgetting.covering(connection, seed.address) for seed in seeds}
    left = [seed for seed, name in names.items() if not name]
    for name in dict.fromkeys(filter(None, names.values())):
        why = phrase("error.forgotten", name=name)
        if not left:
            raise UserError(why)
        console.say(phrase("notice.seed_passed_over", reason=why))
    return left


def prepare_frontier(
    connection: Connection, run: int, seeds: Sequence[Seed], scope: Scope, options: CrawlOptions
) -> None:
    of_sites = None if options.follow_external else scope.sites
    runs.keep_alive(connection, run, is_starting=True)
    sites.register(connection, scope.sites)
    targets = filter(None, (scope.target(seed.address.url) for seed in seeds))
    seed_ids, now = queueing.plant_seeds(connection, list(targets)), time.time()
    if options.follow_traps:
        queueing.release_traps(connection, of_sites)
    if options.thrifty:
        patterns = repr((options.include, options.exclude, options.follow_external, options.allow_host))
        if unsurveyed := rounds.to_survey(connection, scope.sites, patterns, now):
            queueing.apply_scope(connection, scope.common)
            rounds.survey(connection, unsurveyed, patterns, now)
        rounds.mark_round(connection, run, seed_ids, scope.sites, now)
        if options.follow_external:
            rounds.retry_elsewhere(connection, scope.sites, now)
    else:
        sites.outdate_surveys(connection, scope.sites)
        queueing.apply_scope(connection, scope.common)
        queueing.retry_temporary(connection, of_sites)
        queueing.retry_overdue(connection, of_sites, now, timestamp(datetime.now(UTC) - _REST_BETWEEN_RETRIES))
        if options.new:
            queueing.mark_announcers(connection, run, of_sites)
    marks.ask_for_texts(connection)
    if options.new or options.refresh:
        sites.note_asking(connection, scope.sites, now)
    if options.refresh:
        age = options.older_than
        before = timestamp(datetime.now(UTC) - timedelta(seconds=min(age, _CENTURY))) if age else None
        queueing.mark_for_refresh(connection, run, of_sites, before)


def seeds_by_site(connection: Connection, seeds: Sequence[Seed], scope: Scope) -> dict[str, list[int]]:
    """Their ids, once they are planted."""
    targets = {target.key: target for seed in seeds if (target := scope.target(seed.address.url))}
    by_site: dict[str, list[int]] = {}
    for key, row in frontier.known(connection, list(targets)).items():
        if site := targets[key].site:
            by_site.setdefault(site, []).append(row.id)
    return by_site


def feeder_for(options: CrawlOptions, run: int, rules: Rules) -> Feeder:
    if options.order == "bfs":
        # Worker processes need pages in hand while a batch is written.
        lease_size = max(24 * min(options.workers, 4), 3 * options.concurrency)
        return Feeder(run, lease_size, options.max_pages, options.max_depth)
    if not rules.judges:
        raise UsageError(phrase("error.order_needs_topic"))
    return BestFirstFeeder(run, options, rules.topics)
