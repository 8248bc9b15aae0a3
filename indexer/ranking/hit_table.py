"""Hits as the rows of a spreadsheet, for the command and the web page alike."""

from collections.abc import Iterable, Iterator, Sequence

from indexer.io.fields import NAMES
from indexer.ranking.results import Hit

_COLUMNS = ("rank", "title", "url", "site", "published", "language", "score", "snippet", "also_at")


def hit_columns(with_meaning: bool) -> tuple[str, ...]:
    later = ("topics", "published_day", "first_seen", *NAMES, "is_match", "section", "section_url")
    return (*_COLUMNS, *["by_meaning"] * with_meaning, *later)


def hit_rows(hits: Iterable[Hit], columns: Sequence[str], first_rank: int = 1) -> Iterator[list[object]]:
    for rank, hit in enumerate(hits, first_rank):
        cells = hit._asdict() | {
            "rank": rank,
            "score": round(hit.score, 4),
            "also_at": " ".join(hit.also_at),
            "topics": ", ".join(hit.topics),
            "section": hit.section and hit.section["title"],
            "section_url": hit.section and hit.section["url"],
            # A spreadsheet takes these forms for dates, and a time with a T or an offset for text.
            "published_day": (hit.published or "")[:10],
            "first_seen": (hit.first_seen or "")[:19].replace("T", " "),
        }
        cells |= {name: _cell(hit.fields.get(name)) for name in NAMES}
        yield [cells[name] for name in columns]


def _cell(value: object) -> object:
    """Where the point sets off thousands, a spreadsheet would misread 8000000.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
