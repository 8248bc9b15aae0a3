"""Spreadsheets that hold several terms a row: one column a level, or one a language."""

import re
from collections.abc import Iterable, Iterator, Sequence

from smartspider.topics import terms

Record = tuple[int, dict[str, str]]

_NUMBERED = re.compile(r"(?:level|lvl|l|tier|tingkat|category|kategori) ?(\d)")
_NESTED = re.compile(r"((?:sub ?)*)(?:category|categorie|kategori|topic|topik|theme|tema|group)")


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
