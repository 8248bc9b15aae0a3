"""One run's shared state: the spider, the middlewares and the pipelines all work through it."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.base.phrases import phrase
from smartspider.collection import provenance, queueing, runs
from smartspider.collection.judging import Judging
from smartspider.collection.recorder import Recorded, Recorder
from smartspider.collection.rules import ALL_STAGES, Stage, adopt_rules, chosen_values
from smartspider.collection.seeds import DAYS_TO_ANSWER, drop_unanswered
from smartspider.crawl.extras import Extras
from smartspider.crawl.fetch.pace import LONGEST_WAIT, Pace
from smartspider.crawl.frontier.plan import Plan, remember
from smartspider.crawl.frontier.preparing import feeder_for, prepare_frontier, seeds_by_site, without_forgotten
from smartspider.crawl.frontier.sharing import Grant, Sharing
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.provenance import record_start
from smartspider.crawl.tally import Tally, TrafficLog
from smartspider.crawl.writer import Writer
from smartspider.store import Connection, Database, frontier, reports, revisits, sites
from smartspider.visits.outcomes import DISCOVERY, Cause, Ending
from smartspider.visits.visit import Lease, Outcome, Visit

HEARTBEAT_SECONDS = 5.0
_SHARING_SECONDS = 1.0
_SEARCH_SECONDS = 30.0
_POLL_SECONDS = 0.25


class Crawl:
    def __init__(self, options: CrawlOptions, stages: frozenset[Stage] = ALL_STAGES) -> None:
        """Raises UserError for bad seeds, topics and folders, before anything is fetched."""
        asked, self.plan = options, Plan.of(options)
        self.options = options = self.plan.options
        self.extras = Extras(options)
        chosen = chosen_values(options.rules, options.data, options.database)
        self.database = Database.open(options.data, create=True, url=options.database)
        self.tally = Tally()
        self.ending: Ending | None = None
        self.error: Exception | None = None
        with self.database.write() as connection:
            self.plan = self.plan.narrowed(without_forgotten(connection, self.plan.seeds))
            self.seeds, self.scope = self.plan.seeds, self.plan.scope
            # None stands for every site.
            self.sites = None if options.follow_external else self.scope.sites
            self.rules = adopt_rules(connection, chosen, stages=stages)
            self.run = runs.begin(connection)
            self._record_id = record_start(connection, self.run, asked, self.plan)
            self.feeder = feeder_for(options, self.run, self.rules)
            prepare_frontier(connection, self.run, self.seeds, self.scope, options)
            if not (options.new or options.refresh or options.thrifty):  # these go by what is due, not by links
                for site, seed_ids in seeds_by_site(connection, self.seeds, self.scope).items():
                    self.feeder.share_between(site, seed_ids)
            if options.names_seeds:
                remember(connection, self.seeds, options)
            if {Stage.CLEANING, Stage.STORAGE} <= stages and not options.thrifty:
                revisits.retry(connection, self.sites, Cause.LEFT_OUT)
            work = self._sites_with_work(connection)
            pauses = sites.pauses(connection)

        self.feeder.max_depth_of = lambda site: self.plan.options_for(site).max_depth
        self.feeder.prepare(self.database, self.sites)
        self.feeder.offer(work)
        self.writer = Writer(self.database, self.run, self._record, self._committed, self._start_recording)
        self._start_recording()
        self._sharing = Sharing(self.run, self.pace)
        self._last_beat = self._last_search = time.monotonic()
        self.database.keep_waiting = lambda: (
            self.ending not in (Ending.INTERRUPTED, Ending.FAILED) and self.time_left() > 0
        )
        self._traffic = TrafficLog()
        self._paces = {site: Pace(self.plan.options_for(site).delay, seconds) for site, seconds in pauses.items()}
        self._follow_ups: list[Lease] = []
        self._grant = Grant()  # of the latest batch's follow-ups
        self._wake = asyncio.Event()
        for site in set(pauses).intersection(work):
            self.leave_if_hopeless(site)

    def pace(self, site: str) -> Pace:
        if site not in self._paces:
            self._paces[site] = Pace(self.plan.options_for(site).delay)
        return self._paces[site]

    def time_left(self) -> float:
        return float("inf") if self.options.max_time is None else self.options.max_time - self.tally.seconds

    async def leases(self) -> AsyncIterator[Lease]:
        """Yields URLs to fetch until the run is over, which `ending` then says."""
        try:
            async for lease in self._leases():
                yield lease
        except asyncio.CancelledError:
            self.stop(Ending.INTERRUPTED)
            raise

    async def commit(self, visit: Visit) -> Outcome | None:
        """None if the database failed, which ends the run."""
        try:
            return await self.writer.commit(visit)
        except Exception as error:
            self.fail(error)
            return None

    async def transact(self, work: Callable[[Connection], Any]) -> Any:
        """None if the database failed, which ends the run."""
        try:
            return await self.writer.transact(work)
        except Exception as error:
            self.fail(error)
            return None

    def postpone(self, lease: Lease) -> None:
        """Leaves a URL due. It stays leased until this run ends, so this run does not meet it again."""
        self.feeder.settle(lease, tried=False)
        self._wake.set()

    async def hold_back(self, origin: str, reason: str, cause: Cause = Cause.UNREACHABLE) -> None:
        self.tally.held_back[origin] = reason
        await self.transact(lambda connection: queueing.hold_back(connection, self.run, origin, cause, reason))

    def leave_if_hopeless(self, site: str) -> bool:
        """Closes a site for this run if it keeps failing, or asks for too long a wait."""
        pace = self.pace(site)
        if pace.given_up:
            reason = phrase("notice.keeps_failing")
        elif pace.crawl_delay > LONGEST_WAIT:
            reason = phrase("notice.long_delay", seconds=pace.crawl_delay, limit=LONGEST_WAIT)
        elif pace.pause_left() > LONGEST_WAIT:
            until = datetime.now().astimezone() + timedelta(seconds=pace.pause_left())
            reason = phrase("notice.long_pause", until=f"{until:%Y-%m-%d %H:%M}")
        else:
            return False
        self.tally.held_back.setdefault(site, reason)
        self.feeder.close(site)
        return True

    def stop(self, ending: Ending) -> None:
        self.ending = self.ending or ending
        self._wake.set()

    def finish(self, by_extension: bool = False) -> None:
        """Gives back the leases. If that cannot be written, the next run takes them from this dead process."""
        self.stop(Ending.INTERRUPTED)
        if by_extension and self.ending == Ending.INTERRUPTED:
            self.ending = Ending.CLOSED
        self.writer.close(self._end_run)

    def _end_run(self) -> None:
        try:
            with self.database.write() as connection:
                runs.end(connection, self.run, self.ending or Ending.INTERRUPTED)
                if self.ending == Ending.FINISHED:
                    revisits.finish_refresh(connection, self.sites)
            if self.ending != Ending.FAILED:
                with self.database.write() as connection:
                    self._judging.finish(connection)
            if self.ending not in (Ending.INTERRUPTED, Ending.FAILED):
                with self.database.write() as connection:
                    for url in drop_unanswered(connection, {seed.address.key for seed in self.seeds}):
                        console.say(phrase("notice.never_answered", url=url, n=DAYS_TO_ANSWER))
            with self.database.write() as connection:
                counts = {"fetched": self.tally.fetched, **reports.outcomes_of(connection, self.run)}
                counts |= self._judging.beyond_reserve
                provenance.end(connection, self._record_id, self.ending or Ending.INTERRUPTED, counts)
        except UserError as error:
            self.error = self.error or error

    def fail(self, error: Exception) -> None:
        self.error = self.error or error
        self.stop(Ending.FAILED)

    def _is_paused(self, site: str) -> bool:
        return site in self._paces and self._paces[site].pause_left() > 0

    def _sites_with_work(self, connection: Connection) -> list[str]:
        return self.sites or list(dict.fromkeys(self.scope.sites + frontier.sites_with_work(connection)))

    async def _leases(self) -> AsyncIterator[Lease]:
        has_looked = False  # for work that other runs found, since this one last had any
        while not self.ending:
            self._wake.clear()
            while self._follow_ups:
                yield self._follow_ups.pop(0)
            if wanted := self.feeder.wanted(self._is_paused):
                grant = await self.transact(partial(self._lease, wanted=wanted)) or Grant()
                self._sharing.accept(grant)
                self.feeder.took(grant.leases)
                has_looked &= not (grant.leases or grant.refused)
                for lease in grant.leases:
                    self._traffic.opened(lease.site)
                    yield lease
            if changes := self._sharing.changes(self.feeder):
                await self.transact(changes)
            is_sharing = self._sharing.awaited or self._sharing.has_company
            if time.monotonic() - self._last_beat > (_SHARING_SECONDS if is_sharing else HEARTBEAT_SECONDS):
                await self._beat()
            if self.time_left() <= 0:
                self.stop(Ending.MAX_TIME)
            elif self.feeder.idle and self.feeder.budget_spent:
                self.stop(Ending.MAX_PAGES)
            elif self.feeder.idle and not self._sharing.awaited and has_looked:
                self.stop(Ending.FINISHED)
            elif self.feeder.idle and not self._sharing.awaited:
                await self._beat(search=True)
                has_looked = True
            elif not wanted:
                # Python 3.11's wait_for loses a Ctrl-C's cancellation if it comes together with the event.
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_POLL_SECONDS):
                        await self._wake.wait()

    def _lease(self, connection: Connection, wanted: dict[str, int]) -> Grant:
        def from_sites(free: set[str]) -> list[Lease]:
            return self.feeder.lease(connection, {site: count for site, count in wanted.items() if site in free})

        return self._sharing.lease(connection, wanted, from_sites)

    async def _beat(self, search: bool = False) -> None:
        """Another run may have found, or given up, URLs of this run's sites."""
        beat = await self.transact(self._sharing.beat)
        self._last_beat = time.monotonic()
        if not beat:
            return
        self.feeder.offer(self._sharing.review(beat))
        for site in beat.inherited.taken:
            self.leave_if_hopeless(site)
        self.feeder.offer(beat.holdings.others.intersection(self.sites) if self.sites else beat.holdings.others)
        if beat.others.lost or (
            beat.others.alive and (search or self._last_beat - self._last_search > _SEARCH_SECONDS)
        ):
            self.feeder.offer(await self.transact(self._sites_with_work) or [])
            self._last_search = time.monotonic()

    def _start_recording(self) -> None:
        self._judging = Judging(self.rules, self.run)
        self._recorder = Recorder(
            self.rules.detector,
            self.run,
            watch_traps=not self.options.follow_traps,
            judge=self._judging.judge_joined,
            thrifty=self.options.thrifty,
        )

    def _record(self, connection: Connection, visits: Sequence[Visit]) -> Recorded:
        self._traffic.write(connection, visits)
        recorded = self._judging.record(connection, visits, self._recorder)
        self.feeder.observe(connection, visits)
        self._grant = self._sharing.keep_own(connection, recorded.follow_ups)
        return recorded

    def _committed(self, visits: Sequence[Visit], recorded: Recorded) -> None:
        self.feeder.offer(site for site in recorded.sites_with_work if self.sites is None or site in self.sites)
        self._sharing.accept(self._grant)
        self.feeder.took(self._grant.leases, free=True)
        self._follow_ups += self._grant.leases
        for visit, outcome in zip(visits, recorded.outcomes, strict=True):
            self.tally.count(visit, outcome)
            if visit.lease:
                self.feeder.settle(visit.lease, tried=visit.fetch is not None and visit.kind not in DISCOVERY)
        self._wake.set()
