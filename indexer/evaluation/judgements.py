"""Reads relevance judgements (BEIR's TSV, TREC qrels or CSV), and joins them to queries and documents."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from indexer.errors import IndexerError
from indexer.io.table_file import QUERY_ID, QUERY_TEXT, Row, file_rows, headed_rows, read_text
from indexer.io.tables import readings
from indexer.model.mapped import Model

_COLUMNS = {
    "id": f"{QUERY_ID}|topic",
    "text": QUERY_TEXT,
    "url": "(?:page|article|document|doc)?(?:url|link|address)|alamat|tautan",
    "document": "(?:corpus|doc|document)(?:id|no)?|dokumen",
    "grade": "score|grade|rel|relevan(?:ce|t|si|cy)?(?:score|grade)?|isrelevant|label|judge?ment|rating|nilai|skor",
}
_NEEDED = [{query, document} for query in ("id", "text") for document in ("url", "document")]
_BY_WIDTH = {2: ("id", "document"), 3: ("id", "document", "grade"), 4: ("id", "iteration", "document", "grade")}
_WORDS = dict.fromkeys(("yes", "y", "true", "x", "relevant", "ya", "benar", "relevan"), 1) | dict.fromkeys(
    ("no", "n", "false", "not relevant", "irrelevant", "tidak", "salah", "tidak relevan"), 0
)


class Judgement(NamedTuple):
    query: str  # its id, or failing that its text
    text: str  # of the query, where the file gives it
    document: str
    grade: int  # relevant from 1 up


def read_judgements(path: Path) -> list[Judgement]:
    """A row with an empty grade is not judged yet. Without a column of grades, every row is relevant."""
    content = read_text(path)
    rows = headed_rows(path, content, _COLUMNS, _NEEDED)
    if rows and "grade" not in rows[0][1]:
        _refuse_unnamed_grades(path, rows)
    judgements = []
    for line, row in _bare_rows(path, content) if rows is None else rows:
        query, document = row.get("id") or row.get("text"), row.get("url") or row.get("document")
        if row.get("grade") == "":
            continue
        if not query or not document:
            raise IndexerError(f"{path}, line {line}: the query or the document is missing. Fill in both on each row.")
        judgements.append(Judgement(query, row.get("text", ""), document, _grade(row.get("grade", "1"), path, line)))
    if not judgements:
        raise IndexerError(f"{path} has no judgements. Write one a line, under the heading `query,url,relevance`.")
    return judgements


def _refuse_unnamed_grades(path: Path, rows: list[Row]) -> None:
    """Grades under a heading that we do not know would otherwise all be read as relevant."""
    negative = {"0", *(word for word, grade in _WORDS.items() if not grade)}
    for column in (column for column in rows[0][1] if column not in _COLUMNS):
        values = {row[column].lower() for _, row in rows} - {""}
        if values & negative and values <= {*_WORDS, *"01234"}:
            raise IndexerError(f"{path}: the column {column} looks like grades. Name it `relevance`, or remove it.")


def _bare_rows(path: Path, content: str) -> list[Row]:
    """Without a heading the number of columns tells the form, and the way of splitting that fits most lines wins."""
    spaced = [(number, line.split()) for number, line in enumerate(content.split("\n"), 1)]
    splits = [file_rows(path, content, delimiter) for delimiter in readings(content)]
    splits.append([(number, cells) for number, cells in spaced if cells and cells[0] != "#"])
    rows = max(splits, key=lambda rows: sum((len(cells) in _BY_WIDTH) + _is_graded(cells) for _, cells in rows))
    for line, cells in rows:
        is_heading = re.fullmatch("|".join(_COLUMNS.values()), cells[-1].lower())
        if is_heading or len(cells) not in _BY_WIDTH or len(cells) != len(rows[0][1]):
            raise IndexerError(
                f"{path}, line {line}: not a judgement. Write TREC qrels (`q1 0 DOCUMENT 1`), "
                "or a table with the heading `query,url,relevance`."
            )
    return [(line, dict(zip(_BY_WIDTH[len(cells)], cells, strict=True))) for line, cells in rows]


def _is_graded(cells: list[str]) -> bool:
    return len(cells) in (3, 4) and cells[-1].lstrip("-").isdigit()


def _grade(written: str, path: Path, line: int) -> int:
    if number := re.fullmatch(r"([+-]?[0-9]{1,6})(?:[.,]0+)?", written):
        return int(number[1])
    if written.lower() in _WORDS:
        return _WORDS[written.lower()]
    raise IndexerError(f"{path}, line {line}: {written[:40]!r} is not a grade. Write a whole number, or yes or no.")


class Question(NamedTuple):
    text: str
    grades: dict[int, int]  # of its relevant documents


class Joined(NamedTuple):
    questions: list[Question]
    unknown_documents: list[str]
    unknown_queries: list[str]  # judged, but not among the queries
    unanswered_queries: list[str]  # judged, but with no relevant document in the collection
    ids: list[str]  # of the questions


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
        [name for name, relevant in grades.items() if relevant],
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
