"""All that a collection knows about one address, about each site, and about its topics."""

from dataclasses import replace
from typing import Any

from smartspider.base.article import Article
from smartspider.base.errors import UsageError, UserError
from smartspider.base.phrases import Phrase, described, phrase
from smartspider.collection import freshness, lessons
from smartspider.collection.followed import saved_topics, topic_names
from smartspider.collection.page_writer import visit_of
from smartspider.collection.reasons import reason_of
from smartspider.collection.rules import build_rules
from smartspider.store import (
    Connection,
    Row,
    articles,
    examples,
    frontier,
    marks,
    options,
    reports,
    revisits,
    sites,
    sizes,
    tags,
)
from smartspider.store.records import held_article, stored_record
from smartspider.topics import Topic
from smartspider.topics.belief import words_of
from smartspider.topics.growing import FEWEST_KEPT, USUAL_TERMS, LearnedTerm, find_terms, grown
from smartspider.topics.naming import MAIN, folded
from smartspider.urls import Address, parse_address
from smartspider.visits.outcomes import READ, Status
from smartspider.visits.visit import Opinion

_MOST_LINKING_PAGES = 5
_PAGES_READ = 1000


def typed_addresses(text: str) -> list[Address]:
    """What a user may mean: without a scheme, either of the two."""
    text = text.strip()
    spellings = [text] if "://" in text else [f"https://{text}", f"http://{text}"]
    addresses = [address for spelling in spellings if (address := parse_address(spelling))]
    if not addresses:
        raise UsageError(f"{text!r} is not a web address such as https://example.com/page")
    return addresses


def find_row(connection: Connection, text: str) -> Row[Any] | None:
    fragment = text[text.index("#") :].strip() if "#" in text else ""
    keys = [address.key + ending for ending in (fragment, "") for address in typed_addresses(text)]
    return next((row for key in keys if (row := frontier.find(connection, key))), None)


def explain(connection: Connection, text: str) -> dict[str, Any]:
    row = find_row(connection, text)
    if not row:
        raise UserError(f"{text} is not in the collection: no fetched page links to it; give it as a seed to fetch it")
    facts = stored_record(connection, row.id) | {"reason": reason_of(row)}
    article = articles.load(connection, row.id)
    text_at_hand = article or held_article(connection, row.id)
    verdicts = _verdicts(connection, row, text_at_hand)
    best = verdicts[0] if verdicts else {"terms": {}, "learned_terms": []}
    if verdicts and row.outdated:
        facts["reason"] = phrase("why.by_present_topic", reason=facts["reason"], now=best["reason"])
    del facts["text"], facts["outline"]
    names = topic_names(options.load(connection))
    return facts | {
        "marks": [
            {"topic": names.get(mark.topic), "relevant": mark.relevant, "marked_at": mark.marked_at}
            for mark in marks.of_page(connection, row.id)
        ],
        "http_status": row.http_status,
        "next_try": freshness.moment(row.retry_at),
        "held_text": text_at_hand.text if text_at_hand and row.status != Status.KEPT else None,
        "terms": best["terms"],
        "learned_terms": best["learned_terms"],
        "verdicts": verdicts,
        "redirects_to": frontier.row(connection, row.redirect_to).url if row.redirect_to else None,
        "also_at": reports.copies_of(connection, row.id),
        "linked_from": reports.linked_from(connection, row.id, _MOST_LINKING_PAGES),
        "reason_code": described(facts["reason"]) if isinstance(facts["reason"], Phrase) else None,
    }


def _verdicts(connection: Connection, row: Row[Any], article: Article | None) -> list[dict[str, Any]]:
    """What each topic makes of a text today, the best fit first."""
    rules = build_rules(options.load(connection) | {"meaning": None})  # the encoder takes seconds to load
    if not (article and rules.topics):
        return []
    visit, words, tagged = visit_of(row, article), words_of(article), tags.of(connection, row.id)
    classifiers = lessons.load_classifiers(connection, replace(rules, basis=examples.basis(connection)))
    rules.judge_relevance(visit)
    lessons.revise(visit, words, classifiers, rules.may_reject)
    said = {mark.topic: mark.relevant for mark in marks.of_page(connection, row.id)}
    # A rejection that is for no topic is for them all.
    for_all = False if MAIN not in visit.opinions and said.get(MAIN) is False else None
    return [
        {
            "topic": opinion.name,
            "tagged": opinion.name in tagged,
            "score": opinion.by_terms.score,
            "reason": _as_marked(opinion, said.get(key, for_all)),
            "terms": opinion.by_terms.terms,
            "learned_terms": classifiers[key].telling_words(words) if key in classifiers and opinion.on_topic else [],
        }
        for key, opinion in sorted(visit.opinions.items(), key=lambda p: (p[1].name not in tagged, -p[1].belief))
    ]


def _as_marked(opinion: Opinion, relevant: bool | None) -> str:
    """What was learned is left out of a marked page's reason, as it was learned from that very mark."""
    if relevant is None:
        return opinion.reason
    said = phrase("mark.relevant" if relevant else "mark.irrelevant")
    return phrase("why.marked", mark=said, reason=opinion.by_terms.reason)


def topic_figures(connection: Connection) -> list[dict[str, Any]]:
    values, counts = options.load(connection), tags.counts(connection)
    saved = saved_topics(values)
    return [
        {"name": name, "title": Topic.from_json(saved[key]).name, "main": key == MAIN, "articles": counts.get(name, 0)}
        for key, name in topic_names(values).items()
    ]


def status_report(connection: Connection) -> dict[str, Any]:
    remembered, topics = options.load(connection), topic_figures(connection)
    return {
        "topic": next((topic["title"] for topic in topics if topic["main"]), None),
        "topics": topics,
        "scoring": remembered.get("scoring"),
        "duplicates": remembered.get("duplicates"),
        "articles": reports.count_kept(connection),
        **sizes.figures(connection),
        "marks": marks.count(connection),
        "sites": site_figures(connection),
        "traps": [{"pattern": shape, "set_aside": count} for shape, count in reports.traps(connection)],
    }


def site_figures(connection: Connection) -> list[dict[str, Any]]:
    """Sitemaps and feeds count as traffic, but not among the outcomes."""
    counts, traffic = reports.outcomes_by_site(connection), sites.traffic(connection)
    retries = revisits.retries_by_site(connection)
    return [
        _figures(site, counts[site], traffic.get(site)) | freshness.figures(traffic.get(site), retries.get(site))
        for site in sorted(counts)
    ]


def _figures(site: str, counts: dict[str, int], traffic: Row[Any] | None) -> dict[str, Any]:
    def ratio(part: float, whole: float) -> float | None:
        return round(part / whole, 4) if whole else None

    fetches = traffic.fetches if traffic else 0
    return {
        "site": site,
        "counts": counts,
        "harvest_rate": ratio(counts[Status.KEPT] + counts[Status.DUPLICATE], sum(counts[status] for status in READ)),
        "fetches": fetches,
        "mean_fetch_seconds": ratio(traffic.fetch_seconds, fetches) if traffic else None,
        "pages_per_second": ratio(fetches, traffic.crawl_seconds) if traffic else None,
        "bytes": traffic.bytes if traffic else 0,
    }


def topic_key(values: dict[str, Any], name: str | None) -> str | None:
    """Of the topic with that name among a collection's options. Without a name, of the main or the only one."""
    names = topic_names(values)
    if name is None:
        if MAIN not in names and len(names) > 1:
            raise UserError(f"the collection has several topics; add --topic with one of {', '.join(names.values())}")
        return next(iter(names), None)
    for key, known in names.items():
        if known == folded(name):
            return key
    remedy = f"choose from {', '.join(names.values())}" if names else "add one with `smartspider topic add`"
    raise UserError(f"the collection has no topic {name!r}; {remedy}")


def collection_topic(connection: Connection, name: str | None = None) -> Topic | None:
    values = options.load(connection)
    key = topic_key(values, name)
    return None if key is None else Topic.from_json(saved_topics(values)[key])


def learned_terms(connection: Connection, most: int = USUAL_TERMS, name: str | None = None) -> list[LearnedTerm]:
    """The best first. None where there is no topic, or too little was kept."""
    values = options.load(connection)
    key, names = topic_key(values, name), topic_names(values)
    if key is None:
        return []
    tag = None if names.keys() == {MAIN} else names[key]
    kept = articles.spread_of_kept(connection, _PAGES_READ, tag, outdated=False)
    # What an earlier topic kept speaks for this one only where it fits this one's terms.
    if earlier := articles.spread_of_kept(connection, _PAGES_READ - len(kept), tag, outdated=True):
        scorer = next(one.scorer for one in build_rules(values | {"meaning": None}).topics if one.key == key)
        kept += [article for article in earlier if scorer.score(article).on_topic]
    others = examples.off_topic_words(connection, tag)
    return find_terms(Topic.from_json(saved_topics(values)[key]), kept, others, most)


def grown_topic(connection: Connection, most: int, name: str | None = None) -> tuple[Topic, list[LearnedTerm]]:
    topic, terms = collection_topic(connection, name), learned_terms(connection, most, name)
    if not topic:
        raise UserError("the collection has no topic to grow; crawl or import with --topic or --keywords first")
    if not terms:
        raise UserError(
            f"no new term sets the kept pages apart (it takes at least {FEWEST_KEPT} of them); crawl or import more"
        )
    return grown(topic, terms), terms
