"""From a parsed page to its article, or to the reason why it has none."""

from dataclasses import replace

from smartspider.base.article import Article
from smartspider.base.phrases import joined, phrase
from smartspider.pages import MAX_LINKS, Document, File, NoArticle, Unreadable
from smartspider.pages.empty import Likeness, says_it_is_missing
from smartspider.pages.extraction import LISTS_POSTS, extract
from smartspider.pages.paging import find_paging
from smartspider.pages.walls import REASONS, Wall, names_login_page
from smartspider.urls import parse_address
from smartspider.visits.outcomes import Cause, Kind, Status
from smartspider.visits.scope import Scope
from smartspider.visits.visit import Lead, Visit

_HEADLINE_WORDS = 3
_HEADLINES = 3
_SHORTEST_POST = 100


def clean(visit: Visit, document: Document, missing_page: Likeness | None) -> None:
    paging = find_paging(document)
    article, note, lists_posts = extract(document)
    if visit.cause == Cause.SCRIPT:
        missing_page = None  # such a site sends one shell for every address
    if says_it_is_missing(article) or (missing_page and missing_page.resembles(Likeness.of(document, article))):
        visit.leads = []
        visit.decide(Status.FAILED, phrase("page.missing"), Cause.MISSING)
        return
    if lists_posts or _announces_pages(visit, article):
        visit.kind = Kind.LISTING
    if visit.status:
        return
    visit.article = article
    if lists_posts:
        visit.decide(Status.NO_CONTENT, LISTS_POSTS)
    elif not article.text:
        visit.decide(Status.NO_CONTENT, phrase("page.only_links") if visit.leads else phrase("page.no_text"))
    # A short last page can look like a listing, so only the first page has to look like an article.
    elif paging and (visit.kind == Kind.PAGE or paging.place.number != 1):
        visit.paging = paging
    links_note = phrase("page.links_cut", n=MAX_LINKS) if document.links_cut else None
    visit.note = joined("; ", [visit.note, note, links_note])


def stop_at_wall(visit: Visit, wall: Wall, redirected_to: str | None = None) -> None:
    visit.redirect = None
    is_seed = visit.lease is not None and visit.lease.depth == 0
    if wall == Wall.LOGIN and not redirected_to and not is_seed and names_login_page(visit.target.url):
        visit.decide(Status.EXCLUDED, phrase("wall.login_page"), Cause.LOGIN)  # it stands in no other page's place
        return
    reason = phrase("redirect.ends", url=redirected_to, reason=REASONS[wall]) if redirected_to else REASONS[wall]
    visit.decide(Status.FAILED, reason, Cause(wall))


def _announces_pages(visit: Visit, article: Article) -> bool:
    """A section's front page often has enough teasers to pass for an article, but its headlines are links."""
    inside = [lead for lead in visit.leads if not lead.target.cause]
    if len(article.text) < _SHORTEST_POST and not article.published:  # such as "No posts yet"
        return bool(inside) or (bool(article.text) and visit.lease is not None and visit.lease.depth <= 1)
    headlines = {lead.anchor for lead in inside if lead.anchor.count(" ") >= _HEADLINE_WORDS - 1}
    if len(headlines.intersection(article.text.split("\n"))) >= _HEADLINES:
        return True
    return not article.published and sum(len(lead.anchor) for lead in inside) > len(article.text) / 2


def note_paging(visit: Visit, document: Document) -> None:
    """As `clean` does, for a page whose links are not followed."""
    if visit.article and (paging := find_paging(document)) and (address := parse_address(document.url)):
        target_of = Scope([address]).target
        leads = [Lead(target, anchor) for url, anchor, _ in document.links if (target := target_of(url))]
        if _announces_pages(replace(visit, leads=leads), visit.article):
            visit.kind = Kind.LISTING
        if visit.kind == Kind.PAGE or paging.place.number != 1:
            visit.paging = paging


def read_file(visit: Visit, file: File) -> None:
    try:
        visit.article, visit.note = file.read()
    except NoArticle as error:
        visit.decide(Status.NO_CONTENT, str(error))
    except Unreadable as error:
        visit.decide(Status.FAILED, str(error), Cause.LIMIT)
