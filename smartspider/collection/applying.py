"""Judging the stored articles by the collection's present topics."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any, NamedTuple

from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.collection import provenance
from smartspider.collection.followed import Followed
from smartspider.collection.judging import MOST_EXAMPLES, Judging
from smartspider.collection.page_writer import PageWriter, visit_of
from smartspider.collection.reasons import Reason
from smartspider.collection.rules import Rules, adopt_rules
from smartspider.store import Connection, articles, examples, frontier, options, reports, reserve, tags
from smartspider.topics.belief import words_of
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit

_BATCH = 500
_NEARLY_ALL = 0.9


@dataclass
class Applied:
    fitting: int = 0
    misfits: list[str] = field(default_factory=list)  # the URLs of stored articles that are off topic
    promoted: int = 0


def apply_topic(connection: Connection, rules: Rules, remove: bool) -> Applied:
    """Articles that do not fit are only named, unless `remove` is given."""
    judging, applied = Judging(rules), Applied()
    if rules.basis:
        _study(connection, rules, judging)
        judging.fit(connection)
    fitting: dict[str, list[int]] = {followed.name: [] for followed in rules.topics}
    writer = PageWriter(connection, rules.detector, None)
    for url_id, article in articles.with_status(connection, *STORED):
        visit, row = _scored(connection, rules, url_id, article), frontier.row(connection, url_id)
        judging.revise(visit, words_of(article), rules.may_reject)
        visit = writer.marks.overrule(visit, row)
        if not visit.status:
            applied.fitting += 1
            for name in visit.topics:
                fitting[name].append(url_id)
            reason = Reason.given(visit) if row.status == Status.KEPT else Reason.stored(row)
            frontier.change(connection, url_id, score=visit.score, **reason.columns())
            continue
        applied.misfits.append(row.url)
        if remove:
            writer.amend(replace(visit, article=None), row)
            # Its text is gone, so "not modified" would be no answer to a later refresh.
            frontier.change(connection, url_id, etag=None, last_modified=None)
            if rules.basis:
                judging.reserving.hold(connection, [(url_id, visit)])
    for name, ids in fitting.items():
        tags.give_only_to(connection, name, ids)
    if rules.basis:
        applied.promoted = len(judging.look_again(connection))
    return applied


def learn_new_topic(connection: Connection, rules: Rules) -> int:
    """Gives the texts in reserve their chance. Returns how many of them came in."""
    judging = Judging(rules)
    if rules.basis:
        if not examples.count(connection)[0]:
            _study(connection, rules, judging, step=1 + reports.count_kept(connection) // MOST_EXAMPLES)
        judging.fit(connection)
    return len(judging.look_again(connection))


def fitting_ids(connection: Connection, rules: Rules, followed: Followed) -> set[int]:
    """The stored articles that one topic accepts. It writes nothing, so a crawl need not wait for it."""
    judging, alone, fitting = Judging(rules), replace(rules, topics=(followed,)), set()
    judging.fit(connection)
    for url_id, article in articles.with_status(connection, *STORED):
        visit = _scored(connection, alone, url_id, article)
        judging.revise(visit, words_of(article), rules.may_reject)
        if visit.topics:
            fitting.add(url_id)
    return fitting


def _study(connection: Connection, rules: Rules, judging: Judging, step: int = 1) -> None:
    held = ((page.url_id, page.article) for page in reserve.held(connection))
    texts = chain(islice(articles.with_status(connection, *STORED), 0, None, step), held)
    for batch in _batches(_scored(connection, rules, url_id, article) for url_id, article in texts):
        judging.study(connection, batch)


def _scored(connection: Connection, rules: Rules, url_id: int, article: Article) -> Visit:
    visit = visit_of(frontier.row(connection, url_id), article)
    rules.judge_relevance(visit)
    return visit


def _batches(visits: Iterator[Visit]) -> Iterator[list[Visit]]:
    while batch := list(islice(visits, _BATCH)):
        yield batch


class Reapplied(NamedTuple):
    applied: Applied
    changes: list[str]  # to the collection's rules, in words
    needs_force: bool


def reapply(connection: Connection, chosen: dict[str, Any], dry_run: bool, remove: bool, force: bool) -> Reapplied:
    before, had_learned = options.load(connection), examples.basis(connection)
    rules = adopt_rules(connection, chosen, announce=False)
    if not rules.topics:
        raise UserError("there is no topic to apply; give one with --topic or --keywords")
    applied = apply_topic(connection, rules, remove)
    stored = applied.fitting + len(applied.misfits)
    refused = remove and not force and len(applied.misfits) >= max(_NEARLY_ALL * stored, 1)
    if refused and not dry_run:
        raise UserError(
            f"this would remove {len(applied.misfits):,} of the {stored:,} stored articles, so nothing was changed;"
            " check the topic's spelling, list them with --dry-run, or add --force"
        )
    changes = _changes(before, options.load(connection), rules.topics[0].topic.name)
    if had_learned and had_learned != rules.basis:
        changes.append("what was learned before is dropped")
    if dry_run:
        connection.rollback()
    else:
        counts = {"fitting": applied.fitting, "misfits": len(applied.misfits), "taken_in": applied.promoted}
        provenance.note(connection, "topic apply", {"remove": remove, "force": force}, **counts)
    return Reapplied(applied, changes, refused)


def _changes(before: dict[str, Any], after: dict[str, Any], topic: str) -> list[str]:
    changes = []
    if before.get("topic") != after.get("topic"):
        changes.append(f'the topic becomes "{topic}"' if after["topic"] else "the main topic is dropped")
    for name in ("scoring", "threshold", "learning"):
        if before.get(name) != (value := after.get(name)):
            shown = ("on" if value else "off") if name == "learning" else "automatic" if value is None else value
            changes.append(f"{name} becomes {shown}")
    if before.get("meaning") != (model := after.get("meaning")):
        changes.append(f"meaning is judged by {model['name']}" if model else "meaning becomes off")
    return changes
