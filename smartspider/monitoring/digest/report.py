"""A digest as a value. Its fields are the keys of its JSON."""

from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path

from smartspider.base.console import json_line
from smartspider.base.errors import UsageError
from smartspider.exchange.exporting import replacing
from smartspider.monitoring.digest import forms
from smartspider.monitoring.digest.options import FORMATS, LANGUAGES, USUAL_LIMIT
from smartspider.monitoring.digest.rising import Rising
from smartspider.store.database import FILE_NAME


@dataclass(slots=True)
class Entry:
    url: str
    title: str
    site: str
    published: str | None
    first_seen: str
    also_at: list[str]


@dataclass(slots=True)
class Story:
    title: str
    lead: str
    language: str | None
    sites: list[str]  # that told it, or carried a copy
    topics: list[str]
    articles: list[Entry]  # the most typical first


@dataclass(slots=True, repr=False)
class Digest:
    since: str
    until: str
    topic: str | None
    language: str  # of the wording, unless another is asked for
    articles: int  # first seen in the period
    left_out: int  # the oldest of those, where there were too many to group
    last_new: str | None  # when any article was last first seen
    days: dict[str, int]
    rising: list[Rising] | None  # None without enough earlier articles
    stories: list[Story]

    def __repr__(self) -> str:
        return f"<Digest since {self.since}: {self.articles} articles in {len(self.stories)} stories>"

    def text(self, format: str = "markdown", *, language: str | None = None, limit: int = USUAL_LIMIT) -> str:
        """`limit` is the number of stories shown under each topic. JSON has them all."""
        if format not in FORMATS:
            raise UsageError(f"a digest has no format {format!r}; choose from {', '.join(FORMATS)}")
        if language not in (None, *LANGUAGES):
            raise UsageError(f"a digest has no wording in {language!r}; choose from {', '.join(LANGUAGES)}")
        if not isinstance(limit, int) or limit < 1:
            raise UsageError(f"the limit is {limit!r}; give a whole number of stories, 1 or more")
        if format == "json":
            return json_line(asdict(self)) + "\n"
        return forms.fill(f"digest.{FORMATS[format]}", self, language or self.language, limit)

    def save(
        self,
        path: str | PathLike[str],
        format: str | None = None,
        *,
        language: str | None = None,
        limit: int = USUAL_LIMIT,
    ) -> None:
        """Writes `text`, by default in the format that the file's ending names."""
        path = Path(path).expanduser()
        text = self.text(format or format_of(path), language=language, limit=limit)
        if path.resolve().name.startswith(FILE_NAME):
            raise UsageError(f"{path} is the name of a collection's database; choose another")
        with replacing(path) as file:
            file.write(text.encode())


def format_of(path: Path) -> str:
    endings = {ending: name for name, ending in FORMATS.items()} | {"htm": "html", "txt": "markdown", "": "markdown"}
    ending = path.suffix[1:].lower()
    if ending not in endings and ending not in FORMATS:
        raise UsageError(f"a digest is not written as .{ending}; name the file .md, .html or .json, or add --format")
    return endings.get(ending, ending)
