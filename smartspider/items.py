"""What the spider hands to the pipelines."""

from dataclasses import dataclass

from smartspider.pages import Document, File
from smartspider.pages.missing import Likeness
from smartspider.visits.visit import Visit


@dataclass(slots=True)
class PageItem:
    """Every URL makes one, failures too. Stages mark it and pass it on; only storage drops it."""

    visit: Visit
    document: Document | File | None = None
    missing_page: Likeness | None = None  # how its server answers for a page that it lacks
    is_judged: bool = False  # a worker process has done the stages before storage
