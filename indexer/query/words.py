"""Reads a query against a model. Each word is read in every language of the collection."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from indexer.analysis.stemming import stem_in
from indexer.model.fields import field_spans
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.model.vectors import Vectors


class Reading(NamedTuple):
    """One word, as one analysis takes it."""

    analysis: str
    stem: str
    term: str | None  # None when no article holds it
    is_stop_word: bool


class QueryWord(NamedTuple):
    text: str
    weight: float
    readings: tuple[Reading, ...]
    terms: tuple[str, ...]  # those of the readings that are to be matched
    forms: tuple[str, ...] = ()  # for a snippet: in place of the terms, words that must stand together
    is_in_a_field: bool = False

    @property
    def is_held(self) -> bool:
        """Whether some article has it, in its text or in a field."""
        return bool(self.terms) or self.is_in_a_field


class QueryReader:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.vectors = Vectors(model)

    @remembered(8)
    def readings(self, word: str) -> tuple[Reading, ...]:
        model = self.model
        terms = {analysis: model.term(word, analysis) for analysis in model.stop_words}
        return tuple(
            Reading(name, stem_in(term), term if model.frequency(term) else None, word in model.stop_words[name])
            for name, term in terms.items()
        )

    def read(self, tokens: Sequence[str]) -> list[QueryWord]:
        """Stop words are left out, unless they are all that a language sees in the query."""
        counts = dict.fromkeys(tokens, 0.0)
        for word in tokens:
            counts[word] += 1
        has_content = frozenset().union(*map(self._is_content_in, counts))
        words = [one for word, count in counts.items() if (one := self._word(word, count, has_content))]
        in_fields = {token for span in field_spans(self.model, tokens) for token in span}
        return [word._replace(is_in_a_field=True) if word.text in in_fields else word for word in words]

    @remembered()
    def _is_content_in(self, word: str) -> set[str]:
        return {one.analysis for one in self.readings(word) if not one.is_stop_word}

    @remembered()
    def _word(self, word: str, count: float, has_content: frozenset[str]) -> QueryWord | None:
        readings = self.readings(word)
        wanted = [one for one in readings if not (one.is_stop_word and one.analysis in has_content)]
        terms = tuple(one.term for one in wanted if one.term is not None)
        return QueryWord(word, count, readings, terms) if wanted else None

    def terms_of(self, word: str) -> list[str]:
        """Wherever it is not a stop word."""
        return [one.term for one in self.readings(word) if one.term is not None and not one.is_stop_word]

    def read_as_vector(self, tokens: Sequence[str]) -> list[QueryWord]:
        """As the vectorizer reads it: its stop words never count."""
        stop_lists = self.model.vector_stop_words
        words = []
        for word, count in Counter(tokens).items():
            if wanted := tuple(one for one in self.readings(word) if word not in stop_lists[one.analysis]):
                terms = tuple(one.term for one in wanted if one.term is not None)
                words.append(QueryWord(word, float(count), wanted, terms))
        return words


def known_share(words: Sequence[QueryWord]) -> float:
    """How many of them the collection has. One language's stop word is not counted as another's unknown word."""
    held = [word.is_held for word in words if word.is_held or not any(one.is_stop_word for one in word.readings)]
    return sum(held) / len(held) if held else 0.0


def is_foreign(words: Sequence[QueryWord]) -> bool:
    """Whether the collection lacks most of them, as it does those of another language."""
    return known_share(words) < 0.5


def is_telling(word: str) -> bool:
    """A number or a single letter is not, so it is never added to a query. A Chinese character is a word."""
    return any(map(str.isalpha, word)) and (len(word) > 1 or east_asian_width(word) == "W")


def main_analysis(model: Model, terms: Sequence[str]) -> str:
    """That of the most articles with one of a word's terms."""
    return max(terms, key=model.frequency)[:2]
