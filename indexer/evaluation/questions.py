"""Joins queries, judgements and a collection's documents."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from indexer.evaluation.judgements import Judgement
from indexer.model.mapped import Model


class Question(NamedTuple):
    text: str
    grades: dict[int, int]  # of its relevant documents


class Joined(NamedTuple):
    questions: list[Question]
    unknown_documents: list[str]
    unknown_queries: list[str]  # judged, but not among the queries
    unanswered_queries: list[str]  # judged, but with no relevant document in the collection


def join(
    queries: Mapping[str, str] | None,
    judgements: Sequence[Judgement],
    find: Callable[[str], int | None],
    *,
    count_unknown: bool,
) -> Joined:
    """Without `queries`, the judgements hold the texts. With `count_unknown`, an absent document counts as missed."""
    if queries is None:
        queries = {one.query: one.query for one in judgements} | {one.query: one.text for one in judgements if one.text}
    ids_of_texts = {text: name for name, text in queries.items()}
    grades: defaultdict[str, dict[int, int]] = defaultdict(dict)
    unknown_documents: dict[str, int] = {}
    unknown_queries: dict[str, None] = {}
    for judgement in judgements:
        name = judgement.query if judgement.query in queries else ids_of_texts.get(judgement.query)
        if name is None:
            unknown_queries[judgement.query] = None
            continue
        relevant, document = grades[name], find(judgement.document)
        if document is None:
            document = unknown_documents.setdefault(judgement.document, -1 - len(unknown_documents))
        # An article and its copies are one document, which takes the best of their grades.
        if judgement.grade > relevant.get(document, 0) and (document >= 0 or count_unknown):
            relevant[document] = judgement.grade
    return Joined(
        [Question(queries[name], relevant) for name, relevant in grades.items() if relevant],
        list(unknown_documents),
        list(unknown_queries),
        [name for name, relevant in grades.items() if not relevant],
    )


def finder_by_url(model: Model, key_of: Callable[[str], str]) -> Callable[[str], int | None]:
    """Finds an article by its own address or a copy's. `key_of` gives the same for every spelling of an address."""

    @cache
    def by_key() -> dict[str, int]:
        records = enumerate(map(model.record, range(model.size)))
        return {key_of(url): number for number, one in records for url in (one["url"], *one.get("also_at", ()))}

    def find(url: str) -> int | None:
        document = model.document_at(url)
        return by_key().get(key_of(url)) if document is None else document

    return find
