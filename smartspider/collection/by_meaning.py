"""Which pages are judged by meaning, and by which encoder. Nothing heavy is imported until one is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.errors import IndexerError
from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.topics import Relevance, Topic

if TYPE_CHECKING:
    from smartspider.topics.meaning import TopicMeaning

StoredModel = dict[str, str]  # a ModelId, as the option `meaning` holds it

_SAMPLE = 60  # terms, which are plenty to tell a language by


class MeaningJudge:
    """Has a say on the pages that a topic's terms turn down, in the languages that it has no words in."""

    def __init__(self, topic: Topic, model: StoredModel) -> None:
        self._topic, self._model = topic, model

    def check(self) -> None:
        """Raises UserError now for what would otherwise fail page after page."""
        _ = self._meaning

    def covers(self, article: Article) -> bool:
        return article.language not in self._languages

    def revise(self, relevance: Relevance, article: Article) -> Relevance:
        from smartspider.topics.meaning import page_vector, with_meaning

        return with_meaning(relevance, self._meaning.strength(page_vector(self._meaning.encoder, article)))

    @cached_property
    def _languages(self) -> frozenset[str]:
        return worded_languages(self._topic)

    @cached_property
    def _meaning(self) -> TopicMeaning:
        from indexer.meaning import ModelId, load_encoder
        from smartspider.topics.meaning import TopicMeaning

        with _as_user_error():
            return TopicMeaning(self._topic, self._languages, load_encoder(ModelId.from_json(self._model)))


def chosen_model(name: str | None, before: StoredModel | None) -> StoredModel:
    """Ready to run. Without a name it is the collection's own, or else the default."""
    from indexer.meaning import ModelId, resolve

    own = ModelId.from_json(before) if before else None
    with _as_user_error():
        # A folder that is named again is read again, as its files may have changed.
        if own and (name is None or (name == own.name and not own.is_folder)):
            return resolve(own.name, own.revision).to_json()
        return resolve(name).to_json()


@contextmanager
def _as_user_error() -> Iterator[None]:
    try:
        yield
    except IndexerError as error:
        raise UserError(str(error)) from None


def worded_languages(topic: Topic) -> frozenset[str]:
    """Those in which at least half of the topic's concepts have a name.

    Names that fit any language, such as `MotoGP, Rossi`, give none: a doubt costs less as work than as lost pages.
    """
    from smartspider.pages.language import language_of_terms

    concepts = [concept for concept in topic.concepts if not concept.excludes and not concept.learned]
    counts = Counter(language for c in concepts for language in {label.language for label in c.labels})
    names = [c.name for c in concepts if not c.labels[0].language]
    if names:
        counts[topic.language or language_of_terms(names[:_SAMPLE])] += len(names)
    # A synonym seldom says what language it is in, and a translation tends to come last.
    synonyms = [c.labels[-1].text for c in concepts if c.labels[1:] and not c.labels[-1].language]
    if synonyms:
        counts[language_of_terms(synonyms[:_SAMPLE])] += len(synonyms)
    return frozenset(language for language, count in counts.items() if language and 2 * count >= len(concepts))
