"""A query word in several parts (covid-19, e-mail, pg_dump) counts in full only where the parts stand together."""

from collections.abc import Sequence
from typing import NamedTuple

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.parsing import Query
from indexer.query.variants import is_reduplication
from indexer.query.words import QueryWord
from indexer.ranking.scores import Scores
from indexer.ranking.textbook import idf_of, phrase_postings

APART = 0.5
_SHORTEST_WORD = 3


class Compound(NamedTuple):
    parts: tuple[str, ...]
    documents: Array
    saturation: Array


def is_fragment(part: str) -> bool:
    """The 19 of covid-19 and the e of e-mail say nothing by themselves."""
    return len(part) < _SHORTEST_WORD or not part[0].isalpha()


def find_compounds(model: Model, query: Query) -> list[Compound]:
    """Whole words that no article joins are just words, and anak-anak is a form of anak."""
    compounds = [
        Compound(parts, *phrase_postings(model, parts))
        for parts in dict.fromkeys(query.joined)
        if not is_reduplication(parts)
    ]
    return [one for one in compounds if len(one.documents) or any(map(is_fragment, one.parts))]


def only_parts(query: Query, compounds: Sequence[tuple[str, ...]]) -> set[str]:
    """The words that were not typed by themselves too."""
    parts = [part for joined in query.joined if joined in compounds for part in joined]
    return {part for part in parts if parts.count(part) >= query.tokens.count(part)}


def add_compounds(scores: Scores, model: Model, compounds: Sequence[Compound], words: Sequence[QueryWord]) -> None:
    for parts, documents, saturation in compounds:
        idf = sum(idf_of(model, word) for word in words if word.text in parts)
        scores.add("joined", documents, (1 - APART) * idf * saturation)
