"""A spreadsheet saved as CSV: a row for each term, or a column for each level or language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from indexer.io.tables import Cells, OpenQuote, readings, split_rows
from smartspider.topics import terms
from smartspider.topics.formats.ontology import as_tree
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Concept, Label, Topic
from smartspider.topics.typed_line import typed_term

_HEADINGS = {
    "term": "term, keyword, concept, istilah, kata kunci, konsep, preflabel, label, name, word, phrase, nama, kata",
    "parent": "parent, parent term, parent id, parent concept, broader, broader term, category, induk, kategori",
    "weight": "weight, score, importance, bobot",
    "synonyms": "synonym, alias, aliases, altlabel, alt label, alternative, translation, sinonim",
    "exclude": ", ".join(terms.EXCLUDE_HEADINGS),
    "language": "language, lang, bahasa",
    "id": "id",
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split(", ")}
_PLAINLY_HEADINGS = ("term", "keyword", "concept", "istilah", "kata kunci")
_NUMBER = re.compile(r"-?(?:\d+[.,]?\d*|[.,]\d+)%?")
_NO_VALUE = {"", "-", "–", "—", "n/a", "#n/a", "none", "null", "(none)"}
_TOTALS = ("total", "grand total", "sum", "jumlah")
_NO_TERMS = "the table has a heading but no terms: add a row for each"

Record = tuple[int, dict[str, str]]
_NUMBERED = re.compile(r"(?:level|lvl|l|tier|tingkat|category|kategori) ?(\d)")
_NESTED = re.compile(r"((?:sub ?)*)(?:category|categorie|kategori|topic|topik|theme|tema|group)")


def read_table(text: str, name: str, suffix: str) -> Topic | None:
    """None when the text is no table."""
    samples = {delimiter: _cleaned(rows) for delimiter, rows in readings(text).items()}
    if wide := _wide_records(text, samples):
        return Topic(name, None, _tree(wide)).in_tree_order()
    layout = _layout(text, samples, suffix)
    if not layout:
        return None
    delimiter, columns, heading_line = layout
    rows = _rows(text, delimiter)
    heading = next((cells for line, cells in rows if line == heading_line), None)
    records = []
    for line, cells in rows:
        if line > heading_line and cells != heading:
            if heading and any(cells[len(heading) :]):
                raise Mistake(line, f"this row has more cells than the heading: quote a cell that holds {delimiter!r}")
            records.append((line, {column: cells[at] for column, at in columns.items() if at < len(cells)}))
    # A row that is empty in every known column holds only a note.
    records = [(line, record) for line, record in records if set(record.values()) - {"", "-"}]
    if records and records[-1][1].get("term", "").lower() in _TOTALS and not records[-1][1].get("parent"):
        records = records[:-1] if records[-1][1].get("weight") else records
    if not records:
        raise Mistake(heading_line, _NO_TERMS)
    return Topic(name, None, _tree(records)).in_tree_order()


def _wide_records(text: str, samples: dict[str, list[Cells]]) -> list[Record]:
    """Empty unless the heading gives each level, or each language, a column."""
    for delimiter, sample in samples.items():
        for heading_line, heading in sample[:5]:
            headings = [_heading(cell) for cell in heading]
            columns = _known_columns(headings)
            levels = level_columns(headings)
            if levels and "term" in columns:
                levels.append(columns["term"])
            if not (wide := levels or ([] if "term" in columns else language_columns(headings))):
                continue
            columns = {column: at for column, at in columns.items() if at not in wide}
            rows = []
            for line, cells in _rows(text, delimiter):
                if line > heading_line and cells != heading:
                    cells = ["" if cell in ("-", "–", "—") else cell for cell in cells] + [""] * len(heading)
                    record = {column: cells[at] for column, at in columns.items()}
                    rows.append(((line, record), [cells[at] for at in wide]))
            if not (records := list(by_level(rows) if levels else by_language(rows))):
                raise Mistake(heading_line, _NO_TERMS)
            return records
    return []


def _known_columns(headings: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for heading, column in _COLUMNS.items():
        if heading in headings:
            columns.setdefault(column, headings.index(heading))
    return columns


def _tree(records: list[Record]) -> tuple[Concept, ...]:
    ids = {record["id"]: record.get("term", "") for _, record in records if record.get("id")}
    concepts: dict[str, Concept] = {}
    parents: dict[str, list[str]] = {}
    named_parents: dict[str, Concept] = {}
    for line, record in records:
        concept = _concept(record, line)
        key = concept.name.casefold()
        if earlier := concepts.get(key):
            labels = tuple(dict.fromkeys(earlier.labels + concept.labels[1:]))
            weight = concept.weight if earlier.weight is None else earlier.weight
            concept = Concept(labels, None, weight, earlier.excludes or concept.excludes)
        concepts[key] = concept
        if (typed := record.get("parent", "")).lower() not in _NO_VALUE and (typed in ids or typed != "0"):
            parent = typed_term(terms.without_exclusion_mark(ids.get(typed, typed))[0], line)
            parents.setdefault(key, []).append(parent.casefold())
            named_parents.setdefault(parent.casefold(), Concept((Label(parent),)))
    tree = list(as_tree(concepts | {k: c for k, c in named_parents.items() if k not in concepts}, parents))
    for position, concept in enumerate(tree):
        if concept.parent is not None and tree[concept.parent].excludes:
            tree[position] = replace(concept, excludes=True)
    return tuple(tree)


def _concept(record: dict[str, str], line: int) -> Concept:
    if not record.get("term"):
        raise Mistake(line, "this row has no term: fill it in, or remove the row")
    # A spreadsheet needs an apostrophe before a minus sign.
    typed, excludes = terms.without_exclusion_mark(re.sub("^'(?=[-+=])", "", record["term"]))
    language = terms.checked_language(record["language"], line) if record.get("language") else None
    labels = [Label(typed_term(typed, line), language)]
    for synonym in map(str.strip, re.split("[,;|]", record.get("synonyms", ""))):
        if synonym.lower() not in _NO_VALUE:
            labels.append(Label(typed_term(synonym, line)))
    weight = None
    if (number := record.get("weight", "").replace("−", "-")).lower() not in _NO_VALUE:
        weight = terms.weight_of(number.removeprefix("-"), typed, line)
        if number.startswith("-"):
            weight, excludes = None, True
    excludes |= terms.is_yes(record.get("exclude", ""), "exclude", line)
    return Concept(tuple(dict.fromkeys(labels)), None, weight, excludes)


def _rows(text: str, delimiter: str) -> list[Cells]:
    try:
        return _cleaned(split_rows(text, delimiter))
    except OpenQuote as error:
        raise Mistake(error.line, str(error)) from None


def _cleaned(rows: Iterable[Cells]) -> list[Cells]:
    return [(line, cleaned) for line, cells in rows if any(cleaned := list(map(terms.clean, cells)))]


def _heading(cell: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", cell.lower().partition("(")[0]))
    return words if words in _COLUMNS else words.removesuffix("s")


def _layout(text: str, samples: dict[str, list[Cells]], suffix: str) -> tuple[str, dict[str, int], int] | None:
    """The delimiter, each column's place, and the line of the heading, which is 0 where there is none."""
    for delimiter, sample in samples.items():
        for place, (line, cells) in enumerate(sample[:5]):
            headings = [_heading(cell) for cell in cells]
            columns = _known_columns(headings)
            if "term" not in columns and {"parent", "weight"} & set(headings) and (place == 0 or len(columns) > 1):
                unknown = [at for at, heading in enumerate(headings) if heading and heading not in _COLUMNS]
                if len(columns) > 1 and not unknown:
                    raise Mistake(line, "the table has no column of terms: add one headed 'term'")
                if unknown and (len(columns) > 1 or suffix in (".csv", ".tsv")):
                    columns["term"] = unknown[0]
            if "term" not in columns:
                continue
            plain = headings[columns["term"]] in _PLAINLY_HEADINGS
            if len(cells) == 1:
                is_heading = place == 0 and plain and not re.search(r"^[ \t*•-]|[,;]", text, re.MULTILINE)
            else:
                alone = place == 0 and len(sample) > 1 and (plain or suffix in (".csv", ".tsv"))
                is_heading = alone or (len(columns) > 1 and (plain or bool(columns.keys() & {"parent", "weight"})))
            if is_heading:
                return delimiter, columns, line
    for delimiter, sample in samples.items():
        if guessed := _columns_without_heading([cells for _, cells in sample]):
            return delimiter, guessed, 0
    return None


def _columns_without_heading(rows: list[list[str]]) -> dict[str, int] | None:
    """Rows are a table, not lines of keywords, when a column holds numbers or the terms of other rows."""
    if len(rows) < 2 or not all(cells[0] and not any(cells[3:]) for cells in rows):
        return None
    if any(re.search(r"[=:] ?-?\d+$", cells[0]) for cells in rows):  # "layout = 0,5"
        return None
    names = {cells[0].casefold() for cells in rows}
    columns = {"term": 0}
    unexplained = []
    for at in (1, 2):
        values = [cells[at].casefold() for cells in rows if at < len(cells) and cells[at].lower() not in _NO_VALUE]
        if values and 2 * sum(bool(_NUMBER.fullmatch(value)) for value in values) > len(values):
            columns.setdefault("weight", at)
        elif values and 2 * sum(value in names or values.count(value) > 1 for value in values) >= len(values):
            columns.setdefault("parent", at)
        elif values:
            unexplained.append(at)
    if unexplained == [1] and columns.get("weight") == 2:
        return columns | {"parent": 1}
    return columns if len(columns) > 1 and not unexplained else None


def level_columns(headings: Sequence[str]) -> list[int]:
    """Broadest first, from `Level 1, Level 2` or `Category, Subcategory`. Empty unless there are two."""
    numbered = {int(found[1]): at for at, text in enumerate(headings) if (found := _NUMBERED.fullmatch(text))}
    nested = {found[1].count("sub"): at for at, text in enumerate(headings) if (found := _NESTED.fullmatch(text))}
    levels = max(numbered, nested, key=len)
    return [levels[depth] for depth in sorted(levels)] if len(levels) > 1 else []


def language_columns(headings: Sequence[str]) -> list[int]:
    """From `English, Indonesian` or `en, id`. Empty unless there are both."""
    codes = [terms.language_code(text) for text in headings]
    return [at for at, code in enumerate(codes) if code in ("en", "id")] if {"en", "id"} <= set(codes) else []


def by_level(rows: Iterable[tuple[Record, list[str]]]) -> Iterator[Record]:
    """Takes each row with its levels' cells. Empty cells on the left mean "as above"; the last term gets the rest."""
    path: list[str] = []
    for (line, record), cells in rows:
        filled = [at for at, cell in enumerate(cells) if cell]
        if not filled:
            continue
        path = path[: filled[0]] + cells[filled[0] :]
        for at in filled:
            parent = next((term for term in reversed(path[:at]) if term), "")
            yield line, (record if at == filled[-1] else {}) | {"term": cells[at], "parent": parent}


def by_language(rows: Iterable[tuple[Record, list[str]]]) -> Iterator[Record]:
    """Takes each row with its languages' cells, which are names for one concept."""
    for (line, record), cells in rows:
        if names := [cell for cell in cells if cell]:
            yield line, record | {"term": names[0], "synonyms": ",".join([*names[1:], record.get("synonyms", "")])}
