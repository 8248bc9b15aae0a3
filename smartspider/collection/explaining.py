"""All that a collection knows about one address, about each site, and about its topic."""

from typing import Any

from smartspider.base.errors import UsageError, UserError
from smartspider.collection.rules import build_rules, load_classifier
from smartspider.store import Connection, Row, articles, examples, frontier, options, reports, reserve, sites
from smartspider.store.records import stored_record
from smartspider.topics import Topic
from smartspider.topics.belief import words_of
from smartspider.topics.growing import FEWEST_KEPT, USUAL_TERMS, LearnedTerm, find_terms, grown
from smartspider.urls import Address, parse_address
from smartspider.visits.outcomes import READ, Status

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
    facts = stored_record(connection, row.id)
    article = articles.load(connection, row.id)
    rules = build_rules(options.load(connection))
    scorer, text_at_hand = rules.scorer, article or reserve.article(connection, row.id)
    classifier = load_classifier(connection, rules) if text_at_hand else None
    now = scorer.score(text_at_hand) if scorer and text_at_hand else None
    if now and row.outdated:
        facts["reason"] += f". By the present topic, whose terms are shown here: {now.reason}"
    del facts["text"]
    return facts | {
        "http_status": row.http_status,
        "words": len(article.text.split()) if article else None,
        "terms": now.terms if now else {},
        "learned_terms": classifier.telling_words(words_of(text_at_hand)) if classifier and text_at_hand else [],
        "redirects_to": frontier.row(connection, row.redirect_to).url if row.redirect_to else None,
        "also_at": reports.copies_of(connection, row.id),
        "linked_from": reports.linked_from(connection, row.id, _MOST_LINKING_PAGES),
    }


def status_report(connection: Connection) -> dict[str, Any]:
    remembered = options.load(connection)
    topic = build_rules(remembered).topic
    return {
        "topic": topic.name if topic else None,
        "scoring": remembered.get("scoring"),
        "duplicates": remembered.get("duplicates"),
        "articles": reports.count_kept(connection),
        "sites": site_figures(connection),
        "traps": [{"pattern": shape, "set_aside": count} for shape, count in reports.traps(connection)],
    }


def site_figures(connection: Connection) -> list[dict[str, Any]]:
    """Sitemaps and feeds count as traffic, but not among the outcomes."""
    counts, traffic = reports.outcomes_by_site(connection), sites.traffic(connection)
    return [_figures(site, counts[site], traffic.get(site)) for site in sorted(counts)]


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


def collection_topic(connection: Connection) -> Topic | None:
    saved = options.load(connection).get("topic")
    return Topic.from_json(saved) if saved else None


def learned_terms(connection: Connection, most: int = USUAL_TERMS) -> list[LearnedTerm]:
    """The best first. None where there is no topic, or too little was kept."""
    topic = collection_topic(connection)
    if not topic:
        return []
    return find_terms(
        topic, articles.spread_of_kept(connection, _PAGES_READ), examples.off_topic_words(connection), most
    )


def grown_topic(connection: Connection, most: int) -> tuple[Topic, list[LearnedTerm]]:
    topic, terms = collection_topic(connection), learned_terms(connection, most)
    if not topic:
        raise UserError("the collection has no topic to grow; crawl or import with --topic or --keywords first")
    if not terms:
        raise UserError(
            f"no new term sets the kept pages apart (it takes at least {FEWEST_KEPT} of them); crawl or import more"
        )
    return grown(topic, terms), terms
