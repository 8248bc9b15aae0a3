"""What the spider hands to the pipelines."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scrapy.http import Response

from indexer.io.outline import carried
from smartspider.base.article import Article, page_fields
from smartspider.base.phrases import phrase, plain
from smartspider.collection.rules import Stage
from smartspider.exchange.fields import visit_from
from smartspider.pages import Document, File
from smartspider.pages.empty import Likeness
from smartspider.visits.outcomes import DISCOVERY, Status
from smartspider.visits.scope import Target
from smartspider.visits.visit import Visit

_ARTICLE = list(page_fields(Article("", "")))


class PageItem(dict[str, Any]):
    """Every fetched URL makes one, failures too. Stages mark it and pass it on, and only storage drops it.

    A pipeline may set `url` and the article's fields, and add fields of its own. `status`, `reason` and `score`
    are there to be read.
    """

    def __init__(self, visit: Visit, response: Response | None = None) -> None:
        self.visit = visit
        self.response = response  # None if the download failed
        self.document: Document | File | None = None  # until it has been cleaned
        self.missing_page: Likeness | None = None  # how its server answers for a page that it lacks
        self.done: tuple[Stage, ...] = ()  # by a worker process
        self.moved_to: Target | None = None  # another address, which a pipeline gave it
        self._shown: dict[str, Any] = {}

    def show(self) -> None:
        """Brings the fields up to date with the visit."""
        visit = self.visit
        self._shown = {"url": (self.moved_to or visit.target).url}
        self._shown |= {name: getattr(visit.article, name, None) or None for name in _ARTICLE}
        if visit.article and visit.article.text:
            self._shown["title"] = visit.article.title
        self.update(
            self._shown, status=visit.status and visit.status.value, reason=plain(visit.reason), score=visit.score
        )

    def take_edits(self) -> None:
        """Brings the visit up to date with the fields. Raises ValueError for a value that cannot be stored."""
        visit = self.visit
        edits = {name: self.get(name) for name, shown in self._shown.items() if self.get(name) != shown}
        was_read = visit.status in (None, Status.OFF_TOPIC, Status.NO_CONTENT) and visit.kind not in DISCOVERY
        if not edits or not was_read or visit.unchanged:
            return
        old = visit.article or Article("", "")
        known = {"text": ""} | (page_fields(old) if visit.article else {}) | {"url": self["url"], "outline": None}
        edited = visit_from(known | edits, _refuse)
        if edited.article and "outline" not in edits:
            edited.article = replace(edited.article, outline=carried(old.outline, old.text, edited.article.text))
        visit.article, visit.fingerprint = edited.article, None
        if "url" in edits:
            self.moved_to = edited.target if edited.target.key != visit.target.key else None
            visit.target = visit.target if self.moved_to else visit.target._replace(url=edited.target.url)
        if not (visit.article and visit.article.text):
            if visit.status != Status.NO_CONTENT:
                visit.decide(Status.NO_CONTENT, phrase("stage.no_text"))
        elif visit.status == Status.NO_CONTENT:
            visit.status, visit.reason, visit.cause = None, "", None
        self.show()

    def visits(self) -> list[Visit]:
        """What is to be recorded. An article that was given another address is stored there, as an import would be."""
        visit = self.visit
        if not self.moved_to or visit.status not in (None, Status.OFF_TOPIC):
            return [visit]
        moved = replace(visit, target=self.moved_to, lease=None, fetch=None, leads=[], paging=None, canonical=None)
        left = replace(visit, article=None, paging=None)
        return [moved, left.decide(Status.REDIRECTED, phrase("stage.moved", url=self.moved_to.url))]


def _refuse(problem: str) -> None:
    raise ValueError(problem)


def fields_of(item: Any) -> Mapping[str, Any]:
    """Of any kind of item that Scrapy knows. Anything else has none."""
    if isinstance(item, dict):
        return item
    from itemadapter import ItemAdapter  # slow to import, as it brings pydantic

    return ItemAdapter(item) if ItemAdapter.is_item(item) else {}
