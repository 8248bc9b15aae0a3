"""Records a batch of visits: their outcomes, articles, links and done marks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from smartspider.collection import pagination, queueing, rounds
from smartspider.collection.page_writer import PageWriter, doubt_loss, leaves_page_as_it_was
from smartspider.collection.reasons import FORGOTTEN
from smartspider.collection.splits import Judge, Splits
from smartspider.collection.traps import TrapWatch
from smartspider.duplicates import Detector
from smartspider.store import Connection, Row, frontier, links, options, revisits, sites
from smartspider.store.statements import storable
from smartspider.urls import parse_address
from smartspider.urls.sites import is_within
from smartspider.visits.outcomes import DISCOVERY, READ, STORED, Cause, Kind, Relation, Status
from smartspider.visits.scope import Target
from smartspider.visits.visit import Lease, Outcome, Visit

_REMEMBERED_IDS = 20_000


@dataclass
class Recorded:
    outcomes: list[Outcome] = field(default_factory=list)
    sites_with_work: set[str] = field(default_factory=set)
    # Leased to this run, to be fetched at once: where redirects lead, and the other pages of split articles.
    follow_ups: list[Lease] = field(default_factory=list)


class Recorder:
    def __init__(
        self,
        detector: Detector | None,
        run: int | None = None,
        watch_traps: bool = False,
        judge: Judge | None = None,
        mark: int | None = None,
        thrifty: bool = False,
    ) -> None:
        """`judge` scores and fingerprints an article that was joined from several pages. `mark` is an import's."""
        self._judge = judge
        self._thrifty = thrifty
        self._detector = detector
        self._run = run
        self._mark = mark or run
        self._traps = TrapWatch() if watch_traps else None
        self._ids: dict[Target, int] = {}

    def record(self, connection: Connection, visits: Sequence[Visit]) -> Recorded:
        try:
            return self._record(connection, visits)
        except BaseException:
            self._ids.clear()  # some of them are about to be rolled back
            raise

    def _record(self, connection: Connection, visits: Sequence[Visit]) -> Recorded:
        recorded = Recorded()
        self._find_ids(connection, visits, recorded)
        ids = [visit.lease.id if visit.lease else self._ids[visit.target] for visit in visits]
        rows = frontier.rows(connection, ids)
        for visit, url_id in zip(visits, ids, strict=True):
            doubt_loss(connection, visit, rows[url_id])
        rewritten = [
            (visit, rows[url_id])
            for visit, url_id in zip(visits, ids, strict=True)
            # A 304 that says noindex takes the article away, and leaves the links.
            if visit.fetch and visit.fetch.http_status != 304 and not leaves_page_as_it_was(visit, rows[url_id])
        ]
        children = self._write_links(connection, rewritten, recorded)
        self._write_saved_links(connection, [(visit, rows[url_id]) for visit, url_id in zip(visits, ids, strict=True)])
        if self._run:
            recorded.sites_with_work |= pagination.follow_news(connection, self._run, rewritten)

        written = []
        recovered = []  # pages with an article that they lacked before
        writer = PageWriter(connection, self._detector, self._run, self._mark)
        pages = [visit for visit in visits if self._may_be_part(visit)]
        splits = Splits(connection, writer, self._judge, pages) if self._judge and pages else None
        with writer.batch(v for v, url_id in zip(visits, ids, strict=True) if rows[url_id].status not in STORED):
            for visit, url_id in zip(visits, ids, strict=True):
                row = rows.pop(url_id, None)
                # An earlier visit of this batch may have changed a row that has a history.
                if row is None or row.status != Status.QUEUED:
                    row = frontier.row(connection, url_id)
                redirect_id = self._ids[visit.redirect] if visit.redirect else None
                if splits and self._may_be_part(visit):
                    outcome = splits.write(visit, row, redirect_id, self._ids)
                else:
                    outcome = writer.write(visit, row, redirect_id)
                recorded.outcomes.append(outcome)
                written.append((visit, row, outcome))
                if visit.redirect and visit.lease:
                    recorded.sites_with_work.add(visit.lease.site)
                if outcome.status == Status.KEPT and outcome.changed and row.run_id and not row.fruitful:
                    recovered.append(url_id)
                if (
                    redirect_id
                    and self._run
                    and outcome.status == Status.REDIRECTED
                    and visit.redirect
                    and not visit.redirect.cause
                ):
                    recorded.follow_ups += frontier.lease_url(connection, self._run, redirect_id)
        if self._run:
            rounds.observe(connection, self._run, written, time.time())
        if splits and self._run:
            for url_id in dict.fromkeys(splits.wanted):
                recorded.follow_ups += frontier.lease_url(connection, self._run, url_id)

        if self._traps:
            read = [
                (row, visit.article.text if visit.article else "")
                for visit, row in rewritten
                if _is_first_reading(visit, row)
            ]
            recorded.sites_with_work |= self._traps.review(connection, read, children, recovered)
        return recorded

    def _may_be_part(self, visit: Visit) -> bool:
        """An imported record is a whole article, unless it was read from a page with a pager or a page number."""
        return bool(self._run or visit.paging)

    def _find_ids(self, connection: Connection, visits: Sequence[Visit], recorded: Recorded) -> None:
        if len(self._ids) > _REMEMBERED_IDS:
            self._ids.clear()
        unknown: dict[Target, str] = {}
        for visit in visits:
            if not visit.lease:
                unknown[visit.target] = Kind.PAGE
            if visit.redirect and visit.lease:
                unknown.setdefault(visit.redirect, visit.lease.kind if visit.lease.kind in DISCOVERY else Kind.PAGE)
            for lead in visit.leads:
                if lead.target not in self._ids:
                    unknown.setdefault(lead.target, lead.kind)
        if not unknown:
            return
        forgotten = sites.forgotten(connection)
        ids = queueing.add(
            connection, [(_unless_forgotten(t, forgotten), kind) for t, kind in unknown.items()], self._run
        )
        self._ids |= {target: ids[target.key] for target in unknown}
        recorded.sites_with_work |= {target.site for target in unknown if target.site and not target.cause}

    def _edges(self, source: int, visit: Visit) -> list[tuple[int, int, int, str]]:
        return [(source, self._ids[to], int(relation), storable(anchor)) for to, anchor, relation, _ in visit.leads]

    def _write_saved_links(self, connection: Connection, pages: Sequence[tuple[Visit, Row[Any]]]) -> None:
        """They give no depth, so they lead no crawl anywhere. A page that a crawl has read keeps the links it found."""
        saved = {
            row.id: visit
            for visit, row in pages
            if visit.is_saved_page and row.run_id is None and not leaves_page_as_it_was(visit, row)
        }
        if sources := list(saved):
            before = links.anchors_from(connection, sources)
            links.remove_from(connection, sources)
            links.add(connection, [edge for one in saved for edge in self._edges(one, saved[one]) if edge[1] != one])
            links.blank_forgotten(connection, sources)
            if links.anchors_from(connection, sources) != before:
                options.count_change(connection)

    def _write_links(
        self, connection: Connection, pages: Sequence[tuple[Visit, Row[Any]]], recorded: Recorded
    ) -> list[Row[Any]]:
        """Returns the URLs that no page had linked to before."""
        reread = [row.id for _, row in pages if row.run_id is not None]
        before = links.anchors_from(connection, reread)
        # A page that no crawl has read has links if it was imported.
        links.remove_from(connection, [row.id for _, row in pages if row.run_id is not None or row.fetched_at])
        edges = []
        for visit, row in pages:
            if visit.redirect:
                edges.append((row.id, self._ids[visit.redirect], Relation.SAME_DEPTH.value, ""))
            edges += self._edges(row.id, visit)
        links.add(connection, [edge for edge in edges if edge[0] != edge[1]])
        sources = [row.id for visit, row in pages if visit.leads or visit.redirect]
        if reread and self._run:
            now = links.anchors_from(connection, reread)
            newly_named = sorted({target for source in now for target in now[source].keys() - before[source].keys()})
            announcers = [row.id for visit, row in pages if row.id in now and visit.kind in DISCOVERY]
            sitemaps = rounds.sitemaps_to_read(connection, announcers, before if self._thrifty else None)
            recorded.sites_with_work |= revisits.follow_announcements(connection, self._run, sitemaps, newly_named)
            rounds.credit_announcers(connection, {one: now[one].keys() - before[one].keys() for one in announcers})
        links.blank_forgotten(connection, sources)
        recorded.sites_with_work |= links.shorten_depths(connection, sources)
        return links.adopt(connection, sources)


def _is_first_reading(visit: Visit, row: Row[Any]) -> bool:
    read = visit.status is None or visit.status in READ or visit.cause in (Cause.NOINDEX, Cause.DROPPED, Cause.LEFT_OUT)
    return read and row.run_id is None and row.shape is not None and visit.kind not in DISCOVERY


def _unless_forgotten(target: Target, forgotten_sites: Sequence[str]) -> Target:
    address = parse_address(target.origin) if forgotten_sites else None
    if address and any(is_within(address, site) for site in forgotten_sites):
        return target._replace(cause=Cause.FORGOTTEN, reason=FORGOTTEN)
    return target
