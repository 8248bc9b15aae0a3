"""The terms that a collection's kept pages add to its topic."""

from smartspider.store import Connection, articles, examples, options
from smartspider.topics import Topic
from smartspider.topics.growing import LearnedTerm, find_terms

USUAL_TERMS = 20
_PAGES_READ = 1000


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
