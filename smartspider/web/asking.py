"""A search as a URL states it. The page, the API, the feed and the download all read it here."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache
from typing import Annotated, Any, Literal
from urllib.parse import quote_plus

from fastapi import HTTPException, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from indexer.errors import IndexerError
from indexer.io.when import parse_when
from indexer.model.labels import LABELS, LONGEST_NAME, SEARCHABLE, label_key
from indexer.query.amounts import parse_pay
from indexer.query.conditions import FIELD_FILTERS, PAY
from indexer.query.suggesting import Suggestion
from indexer.ranking.results import Hit, SearchResult
from indexer.searcher import Searcher

LONGEST_QUERY = 1000
LONGEST_URL = 4096
MOST_HITS = 100
MOST_OFFSET = 10_000
# No site has this name (RFC 2606), and operators alone list the newest articles first.
_EVERYTHING = "-site:none.invalid"
_FILTERS = ("site", "lang", *FIELD_FILTERS, "after", "before", "since")
_SWITCH = "By default on for the ranking `best`, and off for the others"
# A page of results has some eighty links, which repeat the query and each hit's address.
_quoted = lru_cache(maxsize=256)(quote_plus)


class Asked(BaseModel):
    q: str = Field(default="", max_length=LONGEST_QUERY, description="Words, phrases and operators")
    similar: str = Field(default="", max_length=LONGEST_URL, description="List articles like the one at this address")
    site: str = Field(default="", max_length=300, pattern=r'^[^\s"]*$', description="Only this host and its subdomains")
    lang: str = Field(default="", pattern=r"^[a-zA-Z]{0,3}$", description="Only this language (ISO 639-1)")
    topic: str = Field(default="", max_length=LONGEST_NAME, description="Only articles with this topic")
    author: str = Field(default="", max_length=LONGEST_NAME, description="Only this author, by the whole name")
    org: str = Field(default="", max_length=LONGEST_NAME, description="Only this employer or organiser, likewise")
    place: str = Field(default="", max_length=LONGEST_NAME, description="Only this place, likewise")
    type: str = Field(default="", max_length=LONGEST_NAME, description="article, job or event")
    employment: str = Field(default="", max_length=LONGEST_NAME, description="full-time, part-time, contract, …")
    salary: str = Field(default="", max_length=60, description="Pay a month, as after salary: in a query")
    after: date | None = Field(default=None, description="Published on this day or later")
    before: date | None = Field(default=None, description="Published before this day")
    since: str = Field(default="", max_length=60, description="First seen since then: 24h, 7d, or an ISO 8601 time")
    sort: Literal["score", "date", "seen"] = "score"
    ranking: Literal["best", "bm25", "cosine"] = "best"
    thesaurus: bool | None = Field(default=None, description=_SWITCH)
    feedback: bool | None = Field(default=None, description=_SWITCH)
    pagerank: bool | None = Field(default=None, description=_SWITCH)
    meaning: bool | None = Field(default=None, description="By default on for `best`, where the model has vectors")
    limit: int = Field(default=10, ge=1, le=MOST_HITS)
    offset: int = Field(default=0, ge=0, le=MOST_OFFSET)
    counts: bool = Field(default=False, description="Count the hits by site, language, month, topic and field")
    explain: bool = Field(default=False, description="Give each score in parts")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        return {name: value for name, value in given.items() if value != ""}

    @field_validator("since")
    @classmethod
    def _readable(cls, since: str) -> str:
        try:
            parse_when(since)
        except IndexerError as error:
            raise ValueError(error) from None
        return since

    @field_validator(PAY)
    @classmethod
    def _an_amount(cls, amount: str) -> str:
        if parse_pay(amount) is None:
            raise ValueError("give an amount such as >=8000000, or a range such as 5jt..8jt")
        return "".join(amount.split())

    @property
    def filters(self) -> dict[str, str]:
        return {name: str(value) for name in _FILTERS if (value := getattr(self, name))}

    @property
    def is_blank(self) -> bool:
        return not (self.q.strip() or self.similar or self.filters)

    def is_on(self, switch: str) -> bool:
        return self.ranking == "best" if (chosen := getattr(self, switch)) is None else bool(chosen)

    def parameters(self, **changes: Any) -> dict[str, str]:
        """What differs from the defaults. Any change starts again from the first page."""
        values = vars(self) | {"offset": 0} | changes
        return {
            name: str(int(value) if isinstance(value, bool) else value)
            for name, value in values.items()
            if value is not None and value != _DEFAULTS.get(name)
        }

    def link(self, path: str = "/", **changes: Any) -> str:
        return address(path, self.parameters(**changes))

    def days_within(self, start: date, end: date | None) -> dict[str, date | None]:
        """`after` and `before` for the part of a period that is within the dates already chosen."""
        return {"after": max(start, self.after or start), "before": min(filter(None, (end, self.before)), default=None)}

    def reader_link(self, url: str) -> str:
        """It carries the whole search, so that the reader can mark its words and lead back to this page."""
        return self.link("/article", url=url, offset=self.offset) + ("#match" if self.q.strip() else "")

    def answer(self, searcher: Searcher, **changes: Any) -> SearchResult:
        self._check(searcher)
        operators = self._operators
        page = self.model_dump(include={"limit", "offset", "sort", "counts", "meaning"}) | changes
        page.setdefault("since", self.since or None)
        if self.similar:
            result = searcher.similar(self.similar, query=self.q, filters=operators, **page)
        else:
            method = self.model_dump(include={"ranking", "thesaurus", "feedback", "pagerank", "explain"})
            result = searcher.search(self.q, filters=operators, **page, **method)
        return result._replace(query=operators + self.q or result.query)

    def every_hit(self, searcher: Searcher) -> Iterator[Hit]:
        self._check(searcher)
        method = self.model_dump(include={"similar", "ranking", "sort", "thesaurus", "feedback", "pagerank", "meaning"})
        return searcher.every_hit(self.q, filters=self._operators, since=self.since or None, **method)

    def suggestions(self, searcher: Searcher) -> list[Suggestion]:
        self._check(searcher)
        return searcher.suggest(self.q, limit=self.limit, filters=self._operators, since=self.since or None)

    def or_everything(self) -> "Asked":
        return self.model_copy(update={"q": _EVERYTHING}) if self.is_blank else self

    @property
    def _operators(self) -> str:
        values = {name: _operand(name, one) for name, one in self.filters.items()}
        return "".join(f"{name}:{value} " for name, value in values.items() if name != "since")

    def _check(self, searcher: Searcher) -> None:
        if self.meaning and self.ranking != "best":
            raise HTTPException(400, "error_meaning_ranking")
        if self.since and not searcher.knows_first_sight():
            raise HTTPException(409, "error_older_model")
        if self.similar and searcher.article(self.similar) is None:
            raise HTTPException(404, "error_no_article")


def _operand(name: str, value: str) -> str:
    """A parameter means a whole name, as a facet gives it."""
    return f'{"=" * (name in SEARCHABLE)}"{label_key(value)}"' if name in LABELS else value


def address(path: str, parameters: Mapping[str, str]) -> str:
    query = "&".join([f"{name}={_quoted(value)}" for name, value in parameters.items()])
    return f"{path}?{query}" if query else path


def asked_in(request: Request) -> Asked:
    """As `AskedInUrl`, without FastAPI's study of each field's type, for a route that OpenAPI does not describe."""
    try:
        return Asked.model_validate(dict(request.query_params))
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


_DEFAULTS = {name: field.default for name, field in Asked.model_fields.items()}
AskedInUrl = Annotated[Asked, Query()]
ArticleUrl = Annotated[str, Query(max_length=LONGEST_URL, description="The article's address, or that of a copy")]
