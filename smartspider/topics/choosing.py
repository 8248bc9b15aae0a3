"""The topic that --topic and --keywords stand for."""

from dataclasses import replace

from smartspider.errors import UsageError
from smartspider.topics import terms
from smartspider.topics.loading import load_topic
from smartspider.topics.topic import Topic
from smartspider.topics.typed_line import concepts_in


def chosen_topic(source: str | None, keywords: str | None) -> Topic:
    """A file or a shipped topic's name, typed keywords, or the first with the second added to it."""
    topic = load_topic(source) if source and source != "none" else None
    if topic and keywords is None:
        return topic
    typed = terms.without_editor_marks(keywords or "").strip()
    # Windows' command prompt passes single quotes on.
    if typed[:1] == typed[-1:] == "'" and typed.count("'") == 2:
        typed = typed[1:-1]
    try:
        added = tuple(concepts_in(typed, None))
    except terms.Mistake as mistake:
        raise UsageError(f"--keywords: {mistake}.") from mistake
    if topic:
        return replace(topic, concepts=topic.concepts + added)
    wanted = [concept.name for concept in added if not concept.excludes]
    if not wanted:
        raise UsageError('--keywords names nothing to look for: give terms between commas, such as "css, web design".')
    return Topic(", ".join(wanted[:3]) + ", ..." * (len(wanted) > 3), None, added)
