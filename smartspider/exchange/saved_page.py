"""From the bytes of a page that was fetched earlier to its visit."""

from smartspider.exchange.entries import Entry
from smartspider.exchange.fields import name_original, target_of
from smartspider.pages import Document, File, extract_article
from smartspider.pages.missing import says_it_is_missing
from smartspider.pages.shells import looks_empty
from smartspider.visits.cleaning import read_file
from smartspider.visits.outcomes import Cause, Status
from smartspider.visits.visit import DEFAULT_MEGABYTES, Visit

MOST_PAGE_BYTES = int(DEFAULT_MEGABYTES * 2**20)
TOO_LARGE = f"larger than {DEFAULT_MEGABYTES:g} MB, the limit for a page"


def page_entry(place: str, url: str, page: Document | File, body: bytes) -> Entry:
    """Raises ValueError for an address that cannot be used."""
    visit = Visit(target_of(url))
    if isinstance(page, File):
        read_file(visit, page)
    elif page.refresh:
        return Entry(place)
    elif "noindex" in page.robots:
        visit.decide(Status.EXCLUDED, "its robots directive says noindex", Cause.NOINDEX)
    elif looks_empty(body, page):  # not recorded, as that would replace an article that a crawl has drawn
        return Entry(place, problem=f"{url} needs JavaScript; `crawl --render browser` runs its scripts")
    elif says_it_is_missing(article := extract_article(page)):
        return Entry(place)
    else:
        visit.article = article
        name_original(visit, page.canonical)
        if not article.text:
            visit.decide(Status.NO_CONTENT, "it has no article text")
    return Entry(place, visit=visit)
