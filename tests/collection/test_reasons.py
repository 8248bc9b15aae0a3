"""What later steps do depends on a reason's columns, whatever its words are."""

from smartspider.base.article import Article
from smartspider.collection import runs
from smartspider.collection.page_writer import PageWriter, visit_of
from smartspider.collection.reasons import OUTDATED, Reason
from smartspider.collection.recorder import Recorder
from smartspider.store import frontier
from smartspider.visits.outcomes import Cause, Status
from smartspider.visits.scope import Target
from smartspider.visits.visit import Fetch, Visit
from tests.support.command import on_both_databases

PAGE = Target("http://a.test/", "http://a.test/", "http://a.test", "a.test")
ARTICLE = Article("Owls", "They hunt at night.")
# A topic's terms are quoted in reasons, and may be anything.
VERDICT = "matched: owl; split over pages: x; the last check failed: y"


@on_both_databases
def test_each_part_comes_and_goes_without_touching_the_others(collection):
    with collection.open() as database, database.write() as connection:
        recorder = Recorder(None, runs.begin(connection))

        def told(visit=None):
            if visit:
                recorder.record(connection, [visit])
            return frontier.find(connection, PAGE.key).reason

        assert told(Visit(PAGE, article=ARTICLE, reason=VERDICT, learned=True)) == VERDICT
        assert Reason.stored(frontier.find(connection, PAGE.key)) == Reason(VERDICT, learned=True)
        for code in (500, 503):
            failure = Visit(PAGE, fetch=Fetch(code)).decide(Status.FAILED, f"HTTP {code}", Cause.TEMPORARY)
            assert told(failure) == f"{VERDICT}; the last check failed: HTTP {code}"
        for _ in range(2):
            frontier.mark_outdated(connection, [Status.KEPT], OUTDATED)
        row = frontier.find(connection, PAGE.key)
        joined = visit_of(row, ARTICLE)
        joined.split_note = "2 joined"
        PageWriter(connection, None, None).amend(joined, row)
        assert told() == f"{OUTDATED}{VERDICT}; 2 joined; the last check failed: HTTP 503"
        assert told(Visit(PAGE, fetch=Fetch(304), unchanged=True)) == f"{OUTDATED}{VERDICT}; 2 joined"
        told(Visit(PAGE, article=Article("Owls", "They sleep by day."), reason="fits"))
        assert Reason.stored(frontier.find(connection, PAGE.key)) == Reason("fits")
