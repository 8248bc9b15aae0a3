"""Taking a whole collection into another."""

import secrets
from collections import Counter
from typing import Any

from smartspider.collection import provenance
from smartspider.collection.marking import Marking
from smartspider.collection.merging.pages import Pages
from smartspider.collection.merging.ties import take_ties
from smartspider.collection.merging.topics import take_topics
from smartspider.store import Connection, history, marks, merging, options, reports, tags
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import UNCHANGED, Ending


def merge(source: Connection, target: Connection, chosen: dict[str, Any]) -> Counter[str]:
    """Returns the source's pages, by the outcome that they have now. A merge that brings nothing is not recorded."""
    started, before = provenance.now(), options.changes(target)
    mark = -1 - secrets.randbits(62)  # left on the rows that are taken, as by an import
    rules, topics = take_topics(source, target, chosen)
    pages = Pages(source, target, rules.detector, topics, mark)
    for rows in merging.url_batches(source):
        pages.take(rows)
    for rows in merging.url_batches(source):
        take_ties(source, target, rows, pages.copies, topics, mark)
    for name, lacking in merging.tags_of_copies(target, mark).items():
        tags.change(target, name, gained=lacking)
    merging.copy_missing(source, target, "shapes")
    for key in dict.fromkeys([MAIN, *topics.names]):
        if marks.ids(target, key):
            Marking(target, key).share_rejections()
    counts = reports.outcomes_of(target, mark) + Counter({UNCHANGED: pages.left})
    if _take_runs(source, target) or options.changes(target) != before:
        run = provenance.begin(target, "merge", {"collection": options.collection_id(source)})
        history.change(target, run, started=started)
        provenance.end(target, run, Ending.FINISHED, counts)
    return counts


def _take_runs(source: Connection, target: Connection) -> bool:
    """Whether any was new, or has gone on since it was last taken."""
    merging.copy_missing(source, target, "topic_definitions")
    origin, is_news = options.collection_id(source), False
    for run in history.latest(source):
        known = history.find(target, run["id"])
        if not known:
            history.add(target, run | {"run_id": None, "merged_from": run["merged_from"] or origin})
        elif known["merged_from"] and _progress(run) > _progress(known):
            history.change(target, run["id"], **{n: run[n] for n in ("ended", "ending", "options", "counts", "rounds")})
        else:
            continue
        is_news = True
    return is_news


def _progress(run: dict[str, Any]) -> tuple[int, bool]:
    return run["rounds"], bool(run["ending"])
