"""Keeps the frontier's priorities in step with the evidence, at a bounded cost for each page read."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from smartspider.collection.followed import Followed
from smartspider.store import Connection, Row, articles, evidence, examples, options
from smartspider.store.links import anchors_from
from smartspider.topics import Relevance
from smartspider.topics.belief import belief_from, strength_of, words_of
from smartspider.topics.link_priority import Clues, LinkRater
from smartspider.visits.outcomes import STORED, Kind, Status
from smartspider.visits.visit import Visit

FIRST = 10.0  # above any link's priority
RELEARNED_PAGES = 2000
_LEARNED_SHARE = 0.5
# What is learned moves every priority a little. Each page read pays for rating so many URLs again.
_SWEPT_PER_PAGE = 25
_LEADERS_PER_PAGE = 8
_NOTICEABLE = 0.02
_PAGES_AT_ONCE = 200
_URLS_AT_ONCE = 5000


class Ranking:
    def __init__(
        self, topics: Sequence[Followed], max_depth: int | None, announce: Callable[[str, float], None]
    ) -> None:
        """`announce` is told each site that has gained a URL of some priority."""
        self._rater = LinkRater({followed.key: followed.topic for followed in topics})
        self._topics = topics
        purpose = " ".join(f"{one.key}{one.topic.to_json()} {one.scorer.threshold}" for one in topics)
        self._purpose = hashlib.sha256(purpose.encode()).hexdigest()
        self._max_depth = max_depth
        self._announce = announce
        self._swept = 0
        self._stale = False

    def resume(self, connection: Connection) -> None:
        """Learns again from what earlier runs read, unless they had another topic."""
        if options.load(connection).get("ranked_for") != self._purpose:
            evidence.clear(connection)
            options.save(connection, {"ranked_for": self._purpose})
        counted = evidence.newest_counted(connection, RELEARNED_PAGES)
        links = anchors_from(connection, [row.url_id for row in counted])
        for row in counted:
            self._rater.learn(Clues.from_json(row.clues), links[row.url_id].values())
        for example in examples.load(connection)[:RELEARNED_PAGES]:
            self._rater.learn_text(example.words, belief_from(max(example.strengths.values())))

    def take_over(self, connection: Connection, after: int) -> int | None:
        """Counts the links of some pages that no best-first run has. Returns where to go on, if there may be more."""
        pages = evidence.uncounted(connection, after, _PAGES_AT_ONCE)
        beliefs = {row.id: self._stored_beliefs(connection, row) for row in pages}
        relevance = {row.id: max(beliefs[row.id].values()) if beliefs[row.id] else self._by_score(row) for row in pages}
        self._count(connection, pages, relevance, beliefs)
        self._stale |= bool(pages)
        return pages[-1].id if len(pages) == _PAGES_AT_ONCE else None

    def rate_due(self, connection: Connection, after: int) -> int | None:
        """Rates some of the due URLs whose priority may not suit this run. Returns where to go on."""
        rows = evidence.following(connection, after, _URLS_AT_ONCE, only_due=True)
        self._rate(connection, (r for r in rows if self._stale or not r.priority or self._fixed(r) is not None))
        return rows[-1].id if rows else None

    def observe(self, connection: Connection, visits: Sequence[Visit]) -> None:
        fetched = {visit.lease.id: visit for visit in visits if visit.lease and visit.fetch and not visit.unchanged}
        if not fetched:
            return
        relevance = {url_id: self._relevance(visit) for url_id, visit in fetched.items()}
        beliefs = {url_id: self._beliefs(visit) for url_id, visit in fetched.items()}
        for url_id, visit in fetched.items():
            self._rater.count_found(beliefs[url_id])
            if visit.article and (value := relevance[url_id]) is not None:
                self._rater.learn_text(words_of(visit.article), value)
        pages = evidence.of(connection, list(fetched))
        # A page that could not be checked keeps its links, and its word on them.
        pages = [row for row in pages if row.relevance is None or fetched[row.id].status != Status.FAILED]
        targets, clues = self._count(connection, pages, relevance, beliefs)
        self._rate(connection, targets, clues)

        swept = evidence.following(connection, self._swept, _SWEPT_PER_PAGE * len(fetched))
        self._swept = swept[-1].id if len(swept) == _SWEPT_PER_PAGE * len(fetched) else 0
        again = list(swept)
        for site in {row.site for row in pages}:
            count = _LEADERS_PER_PAGE * sum(row.site == site for row in pages)
            again += evidence.leaders(connection, site, count)
        self._rate(connection, again)

    def _relevance(self, visit: Visit) -> float | None:
        """Mostly by the terms: the classifier has seen few pages but the most promising, so it is too generous."""
        if visit.status == Status.FAILED:
            return 0.0
        if not visit.opinions or visit.relevance is None:
            return visit.relevance
        strength = max(opinion.strength for opinion in visit.opinions.values())
        return max(belief_from(strength), _LEARNED_SHARE * visit.relevance)

    def _beliefs(self, visit: Visit) -> dict[str, float]:
        """By the terms of each topic that the run began with."""
        opinions = visit.opinions
        return {one.key: belief_from(opinions[one.key].strength) for one in self._topics if one.key in opinions}

    def _count(
        self,
        connection: Connection,
        pages: Sequence[Row[Any]],
        relevance: Mapping[int, float | None],
        beliefs: Mapping[int, Mapping[str, float]],
    ) -> tuple[list[Row[Any]], dict[int, Clues]]:
        """Adds what `pages` say to the clues of the URLs that they link to. Returns those, and their clues."""
        links = anchors_from(connection, [row.id for row in pages])
        targets = evidence.of(connection, list({to for found in links.values() for to in found}), only_open=True)
        clues = {row.id: self._clues(row) for row in (*pages, *targets)}
        handed_on = {row.id: row.relevance for row in (*pages, *targets)}
        for page in pages:
            own, anchors = clues[page.id], list(links[page.id].values())
            if own.outcome is None:
                own.outcome = relevance[page.id]
                self._rater.learn(own, anchors)
            handed_on[page.id] = value = self._rater.handed_on(own, relevance[page.id], anchors)
            # A page without an article is about what led to it.
            about = (beliefs[page.id] or own.shares()) if len(self._topics) > 1 else {}
            for target in links[page.id].keys() & clues.keys():
                if page.relevance is not None and clues[target].parents:
                    clues[target].correct(value - page.relevance)
                elif page.status == Status.REDIRECTED and own.parents:
                    clues[target].inherit(own)
                else:
                    self._rater.add_link(clues[target], links[page.id][target], value, page.id)
                    clues[target].add_topics(about)
        evidence.save(connection, [(url_id, found.to_json(), handed_on[url_id]) for url_id, found in clues.items()])
        return targets, clues

    def _rate(self, connection: Connection, rows: Iterable[Row[Any]], known: Mapping[int, Clues] = {}) -> None:
        changed: dict[int, float] = {}
        best: dict[str, float] = {}
        for row in rows:
            if not row.due:
                continue
            priority = self._fixed(row)
            if priority is None:
                priority = self._rater.priority(known.get(row.id) or self._clues(row))
            priority /= 1 + row.id * 1e-12  # of equals, the one that was found first
            if abs(priority - row.priority) > _NOTICEABLE * row.priority:
                changed[row.id] = priority
                best[row.site] = max(priority, best.get(row.site, 0.0))
        evidence.set_priorities(connection, changed)
        for site, priority in best.items():
            self._announce(site, priority)

    def _fixed(self, row: Row[Any]) -> float | None:
        """0 keeps a URL out of the priority index, so that no lease has to step over it."""
        too_deep = row.depth is None or (self._max_depth is not None and row.depth > self._max_depth)
        if too_deep or row.turn or row.kind == Kind.SITEMAP:
            return 0.0
        announces = row.kind == Kind.FEED or (row.kind == Kind.LISTING and row.run_id is not None)
        return FIRST if row.depth == 0 or (announces and row.depth <= 1) else None

    def _clues(self, row: Row[Any]) -> Clues:
        return Clues.from_json(row.clues) if row.clues else self._rater.first_clues(row.url)

    def _stored_beliefs(self, connection: Connection, row: Row[Any]) -> dict[str, float]:
        article = articles.load(connection, row.id) if row.status in STORED else None
        scorers = {followed.key: followed.scorer for followed in self._topics}
        return {key: belief_from(strength_of(s.score(article), s.threshold)) for key, s in scorers.items() if article}

    def _by_score(self, row: Row[Any]) -> float | None:
        # One that is due again may have been scored for another topic.
        if row.status != Status.OFF_TOPIC or row.due:
            return None
        judged = Relevance(row.score or 0.0, on_topic=False, terms={}, reason="")
        return min(belief_from(strength_of(judged, max(one.scorer.threshold for one in self._topics))), 0.5)
