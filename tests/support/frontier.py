"""A crawl without a network: the real feeder, recorder and database, on a site that is a function."""

import sqlite3
from contextlib import closing

from smartspider.base.article import Article
from smartspider.collection import queueing, runs
from smartspider.collection.recorder import Recorder
from smartspider.crawl.frontier.feeder import Feeder
from smartspider.urls import parse_address
from smartspider.visits.outcomes import Ending, Kind, Relation, Status
from smartspider.visits.scope import Scope
from smartspider.visits.visit import Fetch, Lead, Visit

ORIGIN = "http://site.test"


def rows(folder, query):
    with closing(sqlite3.connect(folder / "crawl.sqlite")) as connection:
        return connection.execute(query).fetchall()


def walk(
    collection, page, *, shuffle=None, max_depth=None, detector=None, traps=True, new=False, most=3000, stop_at=None
):
    """`page(path)` gives a text and the paths that it links to. Returns the paths that were read, in order."""
    scope = Scope([parse_address(ORIGIN + "/")], (), (), False)

    def visit(lease):
        path = lease.url.removeprefix(ORIGIN)
        text, paths = page(path)
        relation = Relation.LISTED if path == "/sitemap" else Relation.LINK
        leads = [Lead(scope.target(ORIGIN + to), "", relation) for to in paths]
        made = Visit(scope.target(lease.url), lease, Fetch(200), leads=leads, article=Article(title="", text=text))
        if not text:
            made.kind = Kind.LISTING
            return made.decide(Status.NO_CONTENT, "no text")
        made.fingerprint = detector and detector.fingerprint(made.article)
        return made

    read, flying = [], []
    with collection.open() as database, database.write() as connection:
        run = runs.begin(connection)
        queueing.plant_seeds(connection, [scope.target(ORIGIN + "/")])
        if new:
            queueing.mark_announcers(connection, run, scope.sites)
        feeder, recorder = Feeder(run, 24, None, max_depth), Recorder(detector, run, watch_traps=traps)
        feeder.offer(scope.sites)
        while not feeder.idle and stop_at not in read:
            assert len(read) < most, f"still going at {read[-5:]}"
            leases = feeder.lease(connection, feeder.wanted(lambda site: False))
            feeder.took(leases)
            flying += leases
            if shuffle:
                shuffle(flying)
            batch, flying = flying[:6], flying[6:]
            feeder.offer(recorder.record(connection, [visit(lease) for lease in batch]).sites_with_work)
            for lease in batch:
                feeder.settle(lease, tried=True)
                read.append(lease.url.removeprefix(ORIGIN))
        runs.end(connection, run, Ending.FINISHED)
    return read
