"""Finds a query's words in the whole of an article, in each form that the search matches."""

from collections.abc import Iterable, Sequence

from indexer.analysis.stemming import ANALYSES
from indexer.analysis.tokens import token_spans, tokenize
from indexer.model.fields import with_field_word
from indexer.model.mapped import Model
from indexer.query.conditions import leaves
from indexer.query.parsing import Query
from indexer.query.words import QueryWord
from indexer.ranking.pipeline import Ranked


class Highlighter:
    def __init__(self, phrases: Iterable[tuple[str, ...]], analysis_version: int) -> None:
        """A word is a phrase of one token."""
        self._version = analysis_version
        self._by_first: dict[str, list[tuple[str, ...]]] = {}
        for phrase in sorted(set(phrases), key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append(phrase)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each match, in order and without overlap."""
        found = list(token_spans(text, self._version)) if self._by_first else []
        tokens = tuple(token for token, _, _ in found)
        spans: list[tuple[int, int]] = []
        for at, (token, start, _) in enumerate(found):
            for phrase in self._by_first.get(token, ()):
                if tokens[at : at + len(phrase)] == phrase:
                    end = found[at + len(phrase) - 1][2]
                    if spans and start < spans[-1][1]:
                        start, end = spans[-1][0], max(end, spans.pop()[1])
                    spans.append((start, end))
                    break
        return spans


def highlighter_for(model: Model, document: int, query: Query, ranked: Ranked) -> Highlighter:
    """As in a snippet, related words are marked only in an article that has none of the query's."""
    analysis, version = ANALYSES[model.column("analysis").item(document)], model.analysis_version
    quoted = [one.words for one, negated in leaves(query.conditions) if one.field == "phrase" and not negated]
    phrases = [*quoted, *query.joined, *_forms(model, ranked.words, analysis)]
    held = set(tokenize(f"{model.record(document).get('title', '')}\n{model.text(document)}", version))
    in_a_field = any(document in with_field_word(model, word.text) for word in ranked.words if word.is_in_a_field)
    if not in_a_field and not any(map(held.issuperset, phrases)):
        phrases += _forms(model, ranked.related_words, analysis)
    return Highlighter(phrases, version)


def _forms(model: Model, words: Sequence[QueryWord], analysis: str) -> list[tuple[str, ...]]:
    terms = {term for word in words if not word.forms for term in word.terms if term.startswith(analysis)}
    singles = [form for term in terms for form in model.words_of(term)]
    singles += [word.text for word in words if word.is_in_a_field]
    return [*zip(singles), *(word.forms for word in words if word.forms)]
