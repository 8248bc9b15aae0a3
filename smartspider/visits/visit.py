"""What is known about one URL on its way from the frontier to the store."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from smartspider.base.article import Article
from smartspider.visits.outcomes import Cause, Kind, Relation, Status

if TYPE_CHECKING:
    from smartspider.duplicates import Fingerprint
    from smartspider.pages.paging import Paging
    from smartspider.topics import Relevance
    from smartspider.visits.scope import Target


class Lease(NamedTuple):
    """A frontier row that one run has taken."""

    id: int
    url: str
    site: str
    depth: int
    kind: str
    etag: str | None = None
    last_modified: str | None = None


class Lead(NamedTuple):
    """A URL that a fetched one points at."""

    target: Target
    anchor: str = ""
    relation: Relation = Relation.LINK
    kind: Kind = Kind.PAGE


class Fetch(NamedTuple):
    http_status: int | None = None
    seconds: float = 0.0
    size: int = 0
    etag: str | None = None
    last_modified: str | None = None


class Opinion(NamedTuple):
    """What one topic makes of a page."""

    name: str
    by_terms: Relevance  # what its terms and meaning say, before learning
    strength: float  # the same, on a scale where 1 is the threshold
    on_topic: bool
    belief: float
    reason: str


@dataclass(slots=True)
class Visit:
    """Stages fill it in turn. `status` stays None while the article may still be kept."""

    target: Target
    lease: Lease | None = None  # None for an imported record
    fetch: Fetch | None = None  # None when nothing was asked of the site
    status: Status | None = None
    cause: Cause | None = None
    reason: str = ""
    note: str = ""  # added to the reason, whatever that turns out to be
    split_note: str | None = None  # how it stands among the pages of a split article
    kind: Kind = Kind.PAGE
    leads: list[Lead] = field(default_factory=list)
    redirect: Target | None = None
    canonical: Target | None = None
    unchanged: bool = False
    article: Article | None = None
    first_seen: str | None = None  # an imported record's own
    fetched_at: str | None = None  # the same, or its archive's
    is_saved_page: bool = False  # imported as a page, so `leads` are all its links
    paging: Paging | None = None
    part_of: int | None = None  # the URL id of the article that its text is joined to
    score: float | None = None
    relevance: float | None = None  # from 0 to 1: the belief that the page is on topic, learning included
    opinions: dict[str, Opinion] = field(default_factory=dict)  # by each topic's key
    topics: list[str] = field(default_factory=list)  # the names of those that it fits
    learned: bool = False  # on topic by what was learned, though not by the terms
    marked: bool = False  # the user has had the last word on it
    fingerprint: Fingerprint | None = None

    def decide(self, status: Status, reason: str, cause: Cause | None = None) -> Visit:
        self.status, self.reason, self.cause = status, reason, cause
        return self

    def turn_away(self, status: Status, reason: str, cause: Cause) -> None:
        """For a page that may yet be wanted as it is, so that "not modified" would be no answer to a later run."""
        self.decide(status, reason, cause)
        self.fetch = self.fetch and self.fetch._replace(etag=None, last_modified=None)


class Outcome(NamedTuple):
    status: Status
    reason: str
    cause: Cause | None = None
    changed: bool = True
    depth: int | None = None
    fetched_at: str | None = None
    is_part: bool = False  # of a split article, as its first page or another
    whole: tuple[Visit, Outcome] | None = None  # that article, if this page was the last that it waited for
    first_seen: str | None = None  # of an article that a crawl has just stored


DEFAULT_MEGABYTES = 10.0
