"""From a server's reply to a visit: its outcome so far, and the URLs that it leads to."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from scrapy.http import Response

from smartspider.base.phrases import phrase
from smartspider.crawl.fetch import discovery
from smartspider.crawl.fetch.failures import cause_of_status, describe_status
from smartspider.crawl.fetch.requests import REDIRECTS, header, location, served_in
from smartspider.crawl.frontier.plan import Plan
from smartspider.pages import Document, File, Form, Unreadable, extract_article, form_of, parse_html
from smartspider.pages.document import encoding_in_a_browser
from smartspider.pages.files import HTML_TYPES
from smartspider.pages.walls import find_wall, wall_at
from smartspider.urls.resolving import Resolver
from smartspider.visits.cleaning import stop_at_wall
from smartspider.visits.directives import header_directives, heed_noindex
from smartspider.visits.outcomes import DISCOVERY, TEMPORARY_REDIRECTS, Cause, Kind, Relation, Status
from smartspider.visits.scope import Scope
from smartspider.visits.visit import Lead, Lease, Visit

# Blog software gives each post a feed of its comments, so feeds are only taken near the seeds.
_DEEPEST_FEED_PAGE = 1
_SECTION = re.compile(r"/(?:categor(?:y|ies)|kategori|rubrik|kanal|section|topi[ck]s?|tags?|author)/|[?&](?:cat|tag)=")
_COMMENTS_FEED = re.compile(r"//[^/]+/.*\bcomments?\b", re.IGNORECASE)


class ReplyReader:
    def __init__(self, scope: Scope, finds_listings: Callable[[str], bool]) -> None:
        self._scope = scope
        self._finds_listings = finds_listings

    @classmethod
    def following(cls, plan: Plan) -> Self:
        return cls(plan.scope, lambda site: not plan.options_for(site).no_sitemaps)

    def read(self, visit: Visit, lease: Lease, response: Response, sitemaps: Sequence[str]) -> Document | File | None:
        """Fills in `visit`. Returns the parsed page or the unread file, if there is one to look for an article in."""
        if response.status == 304 and (lease.etag or lease.last_modified):
            if lease.kind not in DISCOVERY:
                heed_noindex(visit, _header_directives(response))  # RFC 9111, 4.3.4
            visit.unchanged = not visit.status
        elif response.status in REDIRECTS:
            self._redirect(visit, lease, location(response), f"HTTP {response.status}")
            if visit.redirect and response.status in TEMPORARY_REDIRECTS and "Set-Cookie" in response.headers:
                visit.cause = Cause.DETOUR
        elif response.status == 200 and (to := _refresh(response)):
            self._redirect(visit, lease, to, phrase("redirect.refresh_header"))
        elif not 200 <= response.status < 300:
            self._failure(visit, lease, response.status)
        else:
            try:
                return self._content(visit, lease, response, sitemaps)
            except Unreadable as error:
                visit.decide(Status.FAILED, str(error), Cause.LIMIT)
            except discovery.TooLarge as error:
                visit.decide(Status.FAILED, str(error), Cause.LIMIT)
        return None

    @staticmethod
    def _failure(visit: Visit, lease: Lease, status: int) -> None:
        if (
            lease.kind == Kind.SITEMAP
            and lease.url.endswith("/sitemap.xml")
            and cause_of_status(status) != Cause.TEMPORARY
        ):
            visit.decide(Status.NO_CONTENT, phrase("listing.no_sitemap", reason=describe_status(status)))
        else:
            visit.decide(Status.FAILED, describe_status(status), cause_of_status(status))

    def _redirect(self, visit: Visit, lease: Lease, url: str, how: str) -> None:
        scope = self._scope.seen_from(lease.site)
        target = visit.redirect = scope.target(url, lease.depth > 0 and lease.kind not in DISCOVERY)
        if not target:
            visit.decide(Status.FAILED, phrase("redirect.no_address", how=how), Cause.REFUSED)
        elif target.cause == Cause.SCOPE and (wall := wall_at(target.url)):
            stop_at_wall(visit, wall, target.url)
        elif target.cause == Cause.SCOPE:
            visit.decide(Status.REDIRECTED, phrase("redirect.other_site", url=target.url))
        else:
            visit.decide(Status.REDIRECTED, phrase("redirect.to", how=how, url=target.url))

    def _content(
        self, visit: Visit, lease: Lease, response: Response, sitemaps: Sequence[str]
    ) -> Document | File | None:
        content_type = header(response, "Content-Type")
        if listing := discovery.read_listing(
            response.body, response.url, content_type, expected=lease.kind in DISCOVERY
        ):
            self._listing(visit, listing)
        elif lease.kind in DISCOVERY:
            visit.decide(Status.NO_CONTENT, phrase("listing.not_one", kind=phrase(f"kind.{lease.kind}")))
        elif not (form := form_of(response.body, content_type)):
            named = content_type.partition(";")[0].strip()[:100]
            kind = phrase("kind.binary") if not named or named in HTML_TYPES else named
            visit.decide(Status.EXCLUDED, phrase("file.not_a_page", kind=kind), Cause.FILE_TYPE)
        elif form is not Form.HTML:
            heed_noindex(visit, _header_directives(response))
            return None if visit.status else File(form, response.body, response.url)
        else:
            document = parse_html(response.body, response.url, content_type, served_in(response))
            if wall := find_wall(response.body, document):  # its noindex, links and refresh are not the page's
                stop_at_wall(visit, wall)
                return None
            if not document.refresh:
                self._page(visit, lease, document, response, sitemaps)
                return document
            self._redirect(visit, lease, document.refresh, "meta refresh")
        return None

    def _listing(self, visit: Visit, listing: discovery.Listing) -> None:
        visit.kind = listing.kind
        scope = self._scope.seen_from(visit.target.site)
        for entry in listing.entries:
            if target := scope.target(entry.url, entry.kind == Kind.PAGE):
                relation = Relation.LISTED if entry.kind == Kind.PAGE else Relation.SAME_DEPTH
                visit.leads.append(Lead(target, entry.title, relation, entry.kind))
        visit.decide(Status.NO_CONTENT, phrase("listing.read", kind=phrase(f"kind.{listing.kind}"), n=len(visit.leads)))
        if listing.cut:
            visit.note = phrase("listing.cut", n=discovery.MOST_ENTRIES)

    def _page(self, visit: Visit, lease: Lease, page: Document, response: Response, sitemaps: Sequence[str]) -> None:
        visit.kind = Kind.PAGE
        target_of, finds_listings = self._scope.seen_from(lease.site).target, self._finds_listings(lease.site)
        in_headers = _header_directives(response)
        heed_noindex(visit, in_headers, page.robots)
        if finds_listings and lease.depth == 0:
            visit.leads = self._listings(lease, sitemaps, Kind.SITEMAP)
            # robots.txt often still names the sitemap of a former domain.
            if all(lead.target.cause == Cause.SCOPE for lead in visit.leads):
                visit.leads += self._listings(lease, [f"{visit.target.origin}/sitemap.xml"], Kind.SITEMAP)
        if (in_headers | page.robots) & {"nofollow", "none"}:
            visit.note = phrase("robots.nofollow")
            return
        visit.leads += [
            Lead(target, anchor, Relation.NOFOLLOW if nofollow else Relation.LINK)
            for url, anchor, nofollow in page.links
            if (target := target_of(url))
        ]
        if page.canonical and (canonical := target_of(page.canonical)) and canonical.key != visit.target.key:
            visit.canonical = canonical
            visit.leads.append(Lead(canonical, "", Relation.NOFOLLOW))
        if finds_listings and lease.depth <= _DEEPEST_FEED_PAGE:
            visit.leads += self._listings(lease, _feeds(page, response.body, lease), Kind.FEED)

    def _listings(self, lease: Lease, urls: Iterable[str], kind: Kind) -> list[Lead]:
        scope = self._scope.seen_from(lease.site)
        return [Lead(target, "", Relation.LISTED, kind) for url in urls if (target := scope.target(url, False))]


def _feeds(page: Document, body: bytes, lease: Lease) -> list[str]:
    """Under a section's own path is its feed. Under a post's is the feed of its comments."""
    feeds = [url for url in page.feeds if not _COMMENTS_FEED.search(url)]
    own = page.url.partition("?")[0].rstrip("/") + "/"
    others = [url for url in feeds if not url.startswith(own)]
    if others == feeds or lease.depth == 0 or _SECTION.search(page.url):
        return feeds
    # From a copy, as extraction may prune the tree.
    return others if extract_article(parse_html(body, page.url)).text else feeds


def _refresh(response: Response) -> str | None:
    if not (content := header(response, "Refresh")):
        return None
    encoding = encoding_in_a_browser(response.body, header(response, "Content-Type"))
    return Resolver(response.url, encoding).refresh(content, response.url)


def _header_directives(response: Response) -> frozenset[str]:
    return header_directives(value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag"))
