"""One run's side of sharing sites with other runs: it leases URLs only of sites that it holds."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from smartspider.base import console
from smartspider.base.phrases import phrase
from smartspider.collection import runs
from smartspider.crawl.fetch.pace import LONGEST_WAIT, Pace
from smartspider.crawl.frontier.feeder import Feeder
from smartspider.store import Connection, claims, frontier
from smartspider.visits.visit import Lease


@dataclass
class Grant:
    leases: list[Lease] = field(default_factory=list)
    taken: dict[str, float] = field(default_factory=dict)  # newly held sites, and the pause that each came with
    refused: set[str] = field(default_factory=set)


class Beat(NamedTuple):
    others: runs.Others
    holdings: runs.Holdings
    inherited: Grant
    lost: set[str]  # taken from this run when it seemed dead


class Sharing:
    """Methods that take a connection change only the database, so the writer may run them twice."""

    def __init__(self, run: int, pace: Callable[[str], Pace]) -> None:
        self._run = run
        self._pace = pace
        self._gaps: dict[str, float] = {}  # of the sites that it holds, as the database has them
        self._leaving: set[str] = set()
        self._has_spoken = False
        self.awaited: set[str] = set()  # sites that it wants, and that another run holds
        self.has_company = False

    def lease(self, connection: Connection, names: Collection[str], lease: Callable[[set[str]], list[Lease]]) -> Grant:
        """`lease` is given the sites that may be fetched from. Only one that turns out to have work is taken."""
        standings = claims.look_up(connection, [site for site in names if site not in self._gaps])
        refused = {site for site, one in standings.items() if one.holder not in (None, self._run)}
        refused |= self._leaving.intersection(names)
        leases = lease(set(names) - refused)
        working = {each.site for each in leases}
        taken = {site: one.pause for site, one in standings.items() if site in working or one.holder == self._run}
        claims.take(connection, self._run, list(taken))
        return Grant(leases, taken, refused)

    def keep_own(self, connection: Connection, leases: list[Lease]) -> Grant:
        """For URLs that are leased already, such as where a redirect leads. Gives back those of another run's sites."""
        strange = {each.site for each in leases if each.site not in self._gaps}
        grant = self.lease(connection, strange, lambda free: [e for e in leases if e.site not in strange - free])
        for each in leases:
            if each.site in grant.refused:
                frontier.change(connection, each.id, lease=None)
        return grant

    def accept(self, grant: Grant) -> None:
        for site, pause in grant.taken.items():
            self._gaps.setdefault(site, -1.0)
            self._pace(site).pause(pause)
        self.awaited |= grant.refused
        if grant.refused and not self._gaps and not self._has_spoken:
            console.say(phrase("notice.standing_by", site=min(grant.refused)))
            self._has_spoken = True

    def changes(self, feeder: Feeder) -> Callable[[Connection], None] | None:
        """A transaction, if one is needed, that notes new gaps and lets go of the sites that it has done with."""
        spare = {
            site: _bounded(self._pace(site).wait_left())
            for site in self._gaps
            if not feeder.is_fetching(site) and (site in self._leaving or not feeder.has_in_line(site))
        }
        self._forget(spare)
        gaps = {site: _bounded(self._pace(site).set_gap) for site in self._gaps if feeder.is_fetching(site)}
        gaps = {site: gap for site, gap in gaps.items() if gap != self._gaps[site]}
        self._gaps |= gaps

        def write(connection: Connection) -> None:
            runs.give_up(connection, self._run, spare)
            claims.note_gaps(connection, gaps)

        return write if spare or gaps else None

    def beat(self, connection: Connection) -> Beat:
        others = runs.keep_alive(connection, self._run)
        holdings = runs.share_out(connection, self._run, set(self.awaited))
        inherited = self.lease(connection, holdings.own.difference(self._gaps), lambda _: [])
        return Beat(others, holdings, inherited, set(self._gaps) - holdings.own)

    def review(self, beat: Beat) -> set[str]:
        """Returns the sites to try again."""
        self._forget(beat.lost)
        self.accept(beat.inherited)
        self._leaving = beat.holdings.asked_for & self._gaps.keys()
        self.has_company = beat.others.alive > 0
        again, self.awaited = self.awaited.union(beat.inherited.taken), set()
        return again

    def _forget(self, names: Iterable[str]) -> None:
        for site in names:
            self._gaps.pop(site, None)
            self._leaving.discard(site)


def _bounded(seconds: float) -> float:
    """A site that asks for longer is left alone by every run anyway."""
    return seconds if 0 < seconds <= LONGEST_WAIT else 0.0
