"""The stages of a page before storage, as plain functions that a pipeline or a worker process can call."""

import logging

from smartspider.base.phrases import phrase
from smartspider.collection.rules import Rules, Stage
from smartspider.pages import Document, File
from smartspider.pages.empty import Likeness
from smartspider.visits.cleaning import clean, read_file
from smartspider.visits.outcomes import Cause, Status
from smartspider.visits.visit import Visit

logger = logging.getLogger(__name__)


def do_stage(
    stage: Stage, visit: Visit, rules: Rules, document: Document | File | None, missing_page: Likeness | None
) -> None:
    try:
        if stage is Stage.RELEVANCE:
            rules.judge_relevance(visit)
        elif stage is Stage.DUPLICATES:
            rules.fingerprint(visit)
        elif isinstance(document, File):
            read_file(visit, document)
        elif document:
            clean(visit, document, missing_page)
    except Exception as error:
        give_up_reading(visit, error)


def give_up_reading(visit: Visit, error: Exception) -> None:
    """The page still needs an outcome, or every later run would stumble on it too."""
    logger.debug("Could not read %s", visit.target.url, exc_info=True)
    visit.decide(Status.FAILED, phrase("page.unreadable", error=repr(error)[:200]), Cause.LIMIT)
