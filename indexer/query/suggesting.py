"""Completes a query as it is typed, from the words and titles of the articles that it could find."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from indexer.analysis.tokens import token_spans
from indexer.model.arrays import Array, ranges
from indexer.model.fields import with_field_word
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.model.segment import Segment
from indexer.model.strings import Strings
from indexer.query.conditions import CONNECTIVES, FILTERS
from indexer.query.matching import Filter
from indexer.query.parsing import parse_query
from indexer.query.words import QueryReader, QueryWord

MOST_SUGGESTIONS = 20
LONGEST_PREFIX = 200
_WORDS_OF_CONTEXT = 8
_CANDIDATES = 32  # of each segment
_SAMPLED_ARTICLES, _SAMPLED_TOKENS = 200, 1000  # of each segment, and of each article
_TITLES_READ = 100
_ENDS_IN_A_FILTER = re.compile(rf'(?i)\b(?:{"|".join(FILTERS)}):\s?(?:"[^"]*"?|\([^)]*\)?|[^\s"]*)\Z')
_ENDS_IN_AN_EXCLUSION = re.compile(r'(?<![^\s(])-(?:\w+:)?(?:"[^"]*|[^\s"]*)\Z')


class Suggestion(NamedTuple):
    text: str  # the whole query with its last word completed, or a title
    kind: str  # word or title
    url: str | None = None  # of a title's article


def suggestions(reader: QueryReader, prefix: str, allowed: Array, limit: int) -> list[Suggestion]:
    """Words, then titles, which get half the places if both are many. `allowed` masks the articles to draw on."""
    model = reader.model
    if len(prefix) > LONGEST_PREFIX or _ENDS_IN_A_FILTER.search(prefix):
        return []
    spans = list(token_spans(prefix, model.analysis_version))
    if not spans or prefix[spans[-1][1] :] in CONNECTIVES:
        return []
    begun, start, _ = spans[-1] if spans[-1][2] == len(prefix) else ("", len(prefix), 0)
    if excluding := _ENDS_IN_AN_EXCLUSION.search(prefix):
        before = parse_query(prefix[: excluding.start()], True, model.analysis_version)
    else:
        before = parse_query(prefix[:start].removesuffix("title:"), True, model.analysis_version)
    # After OR, what came before says nothing of what may follow.
    is_plain = not set(CONNECTIVES) & set(prefix.split())
    if is_plain and (meeting := Filter(model).allowed(before.conditions)) is not None:
        allowed = allowed & meeting
    tokens = before.tokens[-_WORDS_OF_CONTEXT:] if is_plain else []
    context = [word for word in reader.read(tokens) if not all(one.is_stop_word for one in word.readings)]
    words = _completions(model, begun, tokens[-1] if tokens else "", context, allowed) if begun else []
    # One word in lower case would turn the AND of a query in capitals into an operator.
    is_capitals = prefix.isupper() and len(prefix) > 1
    completed = [Suggestion(prefix[:start] + (word.upper() if is_capitals else word), "word") for word in words]
    limit = min(limit, MOST_SUGGESTIONS)
    room = max(limit // 2, limit - len(completed)) if is_plain and not excluding and (begun or context) else 0
    titles = list(islice(_titles(model, begun, context, allowed), room))
    return completed[: limit - len(titles)] + titles


def _completions(model: Model, begun: str, previous: str, context: Sequence[QueryWord], allowed: Array) -> list[str]:
    """First those that follow the previous word, then those in the most articles with the other words."""
    near = allowed.copy()
    for word in context:
        if word.is_held:
            holding = np.zeros(model.size, bool)
            holding[with_field_word(model, word.text)] = True
            for term in word.terms:
                holding[model.term_postings(term).documents] = True
            near &= holding
    candidates = {word for segment in model.segments for word in _commonest(segment, begun)}
    following: Counter[str] = Counter()
    if previous or not near.all():
        for segment, _, documents in model.by_segment(np.flatnonzero(near)):
            seen, after_previous = _in_sample(segment, documents[-_SAMPLED_ARTICLES:], begun, previous)
            candidates.update(seen, after_previous)
            following.update(after_previous)
    candidates -= {begun, *(word.text for word in context if not following[word.text])}
    wanted = sorted(word for word in candidates if not any(word in listed for listed in model.stop_words.values()))
    holders = {word: np.append(model.word_counts(word)[0], with_field_word(model, word)) for word in wanted}
    for mask in (near, allowed):
        if counts := {word: count for word in wanted if (count := np.count_nonzero(mask.take(holders[word])))}:
            return sorted(counts, key=lambda word: (-following[word], -counts[word]))
    return []


def _commonest(segment: Segment, begun: str) -> list[str]:
    """In the texts, and in the fields."""

    def among(vocabulary: Strings, frequencies: Callable[[Array], Array]) -> list[str]:
        words = np.arange(*vocabulary.range_of(begun))
        if len(words) > _CANDIDATES:
            words = words[np.argsort(-frequencies(words), kind="stable")[:_CANDIDATES]]
        return vocabulary.at(words.tolist())

    in_fields = among(segment.field_words, segment.field_lists.sizes_of) if segment.field_words else []
    return among(segment.words, segment.word_frequencies) + in_fields


def _in_sample(segment: Segment, documents: Array, begun: str, previous: str) -> list[dict[str, int]]:
    """The commonest completions in these documents, and the commonest that come straight after `previous`."""
    starts = segment.token_starts[documents]
    words = segment.words_at(ranges(starts, np.minimum(segment.token_starts[documents + 1] - starts, _SAMPLED_TOKENS)))
    first, stop = segment.words.range_of(begun)
    completes = (words >= first) & (words < stop)
    follows = completes[1:] & np.isin(words[:-1], segment.words.numbers_of([previous]))
    tallies = (Counter(some.tolist()).most_common(_CANDIDATES) for some in (words[completes], words[1:][follows]))
    return [{segment.words[word]: count for word, count in tally} for tally in tallies]


def _titles(model: Model, begun: str, context: Sequence[QueryWord], allowed: Array) -> Iterator[Suggestion]:
    """Those with every word, each title once: the shortest first, as most of it has been typed, then the newest."""
    found = (_titled(segment, begun, context) for segment in model.segments)
    documents, _ = model.gathered((segment, one, one) for segment, one in zip(model.segments, found, strict=True))
    documents = documents[allowed[documents]]
    order = np.lexsort((-documents, -model.column("day")[documents], model.column("title_length")[documents]))
    given = set()
    for document in documents[order[:_TITLES_READ]].tolist():
        record = model.record(document)
        if (title := record.get("title")) and title not in given:
            given.add(title)
            yield Suggestion(title, "title", record["url"])


def _titled(segment: Segment, begun: str, context: Sequence[QueryWord]) -> Array:
    words, documents = _title_words(segment)
    wanted = [
        [one for term in segment.terms.numbers_of(word.terms) for one in segment.words_of(term)] for word in context
    ]
    if begun:
        typed = segment.words.numbers_of(word.text for word in context)
        wanted.append(np.setdiff1d(np.arange(*segment.words.range_of(begun)), typed, assume_unique=True).tolist())
    found = np.ones(segment.size, bool)
    for forms in wanted:
        is_form, holding = np.zeros(len(segment.words), bool), np.zeros(segment.size, bool)
        is_form[forms] = True
        holding[documents[is_form.take(words)]] = True
        found &= holding
    return np.flatnonzero(found)


@remembered()
def _title_words(segment: Segment) -> tuple[Array, Array]:
    """Every word of every title, and the document of each."""
    lengths = segment.arrays["documents.title_length"].astype(np.int64)
    documents = np.repeat(np.arange(segment.size, dtype=np.int32), lengths)
    return segment.words_at(ranges(segment.token_starts[:-1], lengths)), documents
