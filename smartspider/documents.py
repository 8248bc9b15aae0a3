"""Gives a visit the article of a PDF or a plain text, or the reason why there is none."""

from smartspider.outcomes import Cause, Status
from smartspider.pages import File, NoArticle, Unreadable
from smartspider.visit import Visit


def read_file(visit: Visit, file: File) -> None:
    try:
        visit.article, visit.note = file.read()
    except NoArticle as error:
        visit.decide(Status.NO_CONTENT, str(error))
    except Unreadable as error:
        visit.decide(Status.FAILED, str(error), Cause.LIMIT)
