"""The topic that --topic and --keywords stand for."""

from dataclasses import replace

from smartspider.base.errors import UsageError
from smartspider.topics import terms
from smartspider.topics.loading import load_topic
from smartspider.topics.topic import Topic
from smartspider.topics.typed_line import concepts_in

_FEW_TERMS = 3
_LONG_PHRASE = 4


def phrase_doubt(topic: Topic) -> str | None:
    """A hint where a term looks like a list without its commas. A lone `web design` may be meant, so it is no error."""
    wanted = [concept for concept in topic.concepts if not concept.excludes]
    if not 0 < len(wanted) <= _FEW_TERMS:
        return None
    longest = max((concept.name for concept in wanted), key=lambda name: name.count(" "))
    alone = len(wanted) == len(wanted[0].labels) == 1
    if len(longest.split()) < (2 if alone else _LONG_PHRASE):
        return None
    return f'"{longest}" is read as one phrase, word for word. If these are several terms, put commas between them.'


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
