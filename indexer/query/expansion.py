"""Words that may stand in for the user's own: synonyms, other spellings and cognates."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.stemming import stem_in
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.query.inflection import other_forms
from indexer.query.matching import holds_phrase
from indexer.query.spelling import nearest_word
from indexer.query.variants import spellings
from indexer.query.words import QueryReader, QueryWord, is_telling, main_analysis

# The user's own word weighs 1. The synonyms that one source gives for it share a weight; other stand-ins each have one.
_SHARED_WEIGHTS = {"own": 0.6, "starter": 0.3, "office": 0.1}
_HEAVIEST_SYNONYM = 0.4
_WEIGHTS = {"spelling": 0.7, "guess": 0.7, "cognate": 0.5, "lookalike": 0.2}
_LONGEST_PHRASE = 6
_SHORTEST_PREFIX, _PREFIX_SHARE, _WORDS_WITH_PREFIX, _MOST_COGNATES = 5, 0.6, 200, 3
# A lone word's cognates (internet, internal) would be noise. Among other words they only break near-ties.
_WORDS_FOR_COGNATES = 3
# A longer query finds enough by its own words, and LibreOffice's loose synonyms only blur it.
_WORDS_FOR_OFFICE = 4
_WORDS_FOR_GUESSES = 20
_LOOSE_SOURCES = ("office", "guess", "cognate", "lookalike")
# A word that this many articles hold has other meanings than the one it is listed for.
_COMMON_SHARE, _COMMON_LEAST = 0.05, 20


class StandIn(NamedTuple):
    original: tuple[QueryWord, ...]
    words: tuple[str, ...]  # several are a phrase
    weight: float
    is_loose: bool  # too unsure to make a hit of an article while there are real matches
    is_guess: bool = False  # the nearest spelling of a word that no article holds
    is_spelling: bool = False  # the same word, as covid19 is covid-19


def stand_ins(reader: QueryReader, tokens: Sequence[str], words: Sequence[QueryWord]) -> list[StandIn]:
    model = reader.model
    by_text = {word.text: word for word in words}
    own_terms = {term for word in words for term in word.terms}
    found: dict[tuple[str, ...], StandIn] = {}
    listed = {span: _synonyms(reader, span) for span in _spans(tokens)}
    in_a_phrase = {token for span, sources in listed.items() if sources and len(span) > 1 for token in span}
    for span, sources in listed.items():
        original = tuple(by_text[token] for token in span if token in by_text)
        if not original:
            continue
        office = sources.pop("office", [])
        if len(words) <= _WORDS_FOR_OFFICE and (len(span) > 1 or span[0] not in in_a_phrase):
            sources["office"] = [phrase for phrase in office if _is_plausible(reader, original[-1], phrase)]
        sources["spelling"] = _spellings(model, span)
        # Alone, a misspelt word is better answered by "did you mean".
        is_unknown = len(span) == 1 and not original[0].is_held and not sources["spelling"]
        if is_unknown and 1 < len(words) <= _WORDS_FOR_GUESSES and (near := nearest_word(model, span[0])):
            sources["guess"] = [(near,)]
        if len(span) == 1 and len(words) >= _WORDS_FOR_COGNATES:
            sources |= _cognates(model, original[0])
        for source, phrases in sources.items():
            # Another form of one of the query's words is matched already.
            new = [p for p in phrases if len(p) > 1 or own_terms.isdisjoint(reader.terms_of(p[0]))]
            for phrase in new:
                weight = _WEIGHTS.get(source) or min(_SHARED_WEIGHTS[source] / len(new), _HEAVIEST_SYNONYM)
                if phrase != span and (phrase not in found or found[phrase].weight < weight):
                    kind = (source in _LOOSE_SOURCES, source == "guess", source == "spelling")
                    found[phrase] = StandIn(original, phrase, weight, *kind)
    return list(found.values())


@remembered()
def _is_plausible(reader: QueryReader, word: QueryWord, phrase: tuple[str, ...]) -> bool:
    """Not for the English Lima when the word is the Indonesian five, nor an everyday word for a rarer one."""
    model = reader.model
    if len(phrase) > 1:
        return holds_phrase(model, phrase)
    if not is_telling(phrase[0]):
        return False
    terms, held = reader.terms_of(phrase[0]), model.word_frequency(phrase[0])
    if not terms or not held or (word.terms and main_analysis(model, terms) != main_analysis(model, word.terms)):
        return False
    most = max(_COMMON_LEAST, _COMMON_SHARE * model.size, *map(model.frequency, word.terms))
    return held <= most


def _spans(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    spans = (tuple(tokens[at : at + size]) for size in range(1, _LONGEST_PHRASE + 1) for at in range(len(tokens)))
    return iter(dict.fromkeys(spans))


def _synonyms(reader: QueryReader, span: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    """Each source answers for the words as typed, or else for another form of the last."""
    before = " ".join((*span[:-1], ""))
    first, stop = reader.model.thesaurus[0].range_of(before)
    return dict(_listed(reader, before, span[-1])) if first < stop else {}


@remembered()
def _listed(reader: QueryReader, before: str, last: str) -> dict[str, list[tuple[str, ...]]]:
    keys, values = reader.model.thesaurus
    sources: dict[str, list[tuple[str, ...]]] = {}
    readings = reader.readings(last)
    # LibreOffice lists derived words for themselves, and what it says of tinggal is untrue of meninggal.
    inflected = (last, *other_forms(last, readings, roots=False))
    for form in (last, *other_forms(last, readings)):
        if (entry := keys.find(before + form)) is not None:
            listed = defaultdict(list)
            for line in values[entry].split("\n"):
                source, *words = line.split()
                if source != "office" or form in inflected:
                    listed[source].append(tuple(words))
            sources = listed | sources
    return sources


@remembered()
def _spellings(model: Model, span: tuple[str, ...]) -> list[tuple[str, ...]]:
    if len(span) > 2:
        return []
    return [words for words in spellings(model, span) if len(words) == 1 or holds_phrase(model, words)]


@remembered()
def _cognates(model: Model, word: QueryWord) -> dict[str, list[tuple[str, ...]]]:
    """Words with a long beginning in common, which a stemmer leaves apart. Some only look alike."""
    if len(word.text) < _SHORTEST_PREFIX or not word.text.isalpha() or not word.terms:
        return {}
    prefix = word.text[: max(_SHORTEST_PREFIX, round(_PREFIX_SHARE * len(word.text)))]
    seen = set(word.terms)
    cognates: list[tuple[str, set[str]]] = []
    for other in _commonest_with(model, prefix, 4 * _MOST_COGNATES):
        is_alike = other.isalpha() and word.text.startswith(other[: math.ceil(_PREFIX_SHARE * len(other))])
        if is_alike and len(cognates) < _MOST_COGNATES and seen.isdisjoint(terms := model.terms_of(other)):
            seen |= terms
            cognates.append((other, terms))
    sources: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    for other, terms in cognates:
        sources["cognate" if _shares_a_stem(model, word, other, terms) else "lookalike"].append((other,))
    return sources


def _commonest_with(model: Model, prefix: str, most: int) -> list[str]:
    found: Counter[str] = Counter()
    for segment in model.segments:
        first, stop = segment.words.range_of(prefix)
        if first == stop:
            continue
        frequencies = segment.word_frequencies(np.arange(first, min(stop, first + _WORDS_WITH_PREFIX)))
        for place in np.argsort(-frequencies, kind="stable")[:most].tolist():
            found[segment.words[first + place]] += int(frequencies[place])
    return [word for word, _ in found.most_common(most)]


def _shares_a_stem(model: Model, word: QueryWord, other: str, terms: set[str]) -> bool:
    """Statistic and statistician do, install and instance do not."""
    stems = [stem_in(max(sorted(several), key=model.frequency)) for several in (word.terms, terms) if several]
    return any(word.text.startswith(one) and other.startswith(one) for one in (word.text, other, *stems))
