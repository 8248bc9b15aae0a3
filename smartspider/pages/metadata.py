"""A page's meta tags, its site's names and its title."""

import html
import re
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages.cleaning import letters, one_line
from smartspider.pages.schema_org import Schema, is_a

MAX_TITLE = 300

_SEPARATOR = re.compile(r"( (?:[-–—·•»«~/]|::|--|>>) | ?[|｜] ?)")
_PAGE_NUMBER = re.compile(r"(?: [-–|:])? \(?(?:Halaman (?:\d{1,2}|all)|Page \d{1,2} of \d{1,2})\)?$", re.I)
_NOT_A_NAME = frozenset({"www", "com", "net", "org", "co", "go", "ac", "or", "gov", "edu"})
_WORD = re.compile(r"\w+")


def meta_values(tree: LexborHTMLParser) -> dict[str, str]:
    """The first content of each meta tag, by its lower-cased name."""
    values: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        name = attributes.get("property") or attributes.get("name")
        # In the body, an itemprop may describe a teaser or a comment.
        if not name and node.parent is not None and node.parent.tag == "head":
            name = attributes.get("itemprop")
        if name and (content := attributes["content"]):
            values.setdefault(name.lower(), content)
    return values


def find_description(meta: dict[str, str]) -> str:
    return one_line(meta.get("og:description") or meta.get("description") or "")


def site_names(meta: dict[str, str], url: str, schema: Schema | None = None) -> set[str]:
    """What the site calls itself, as bare letters."""
    labels = (urlsplit(url).hostname or "").removeprefix("www.").split(".")
    names = [meta.get(key, "") for key in ("og:site_name", "application-name", "twitter:site")]
    names += ["".join(labels), "".join(labels[1:]) if len(labels) > 2 else ""]
    names += [label for label in labels[:-1] if label not in _NOT_A_NAME]
    if schema is not None:
        for item in schema.linked:
            names += schema.names(item if is_a(item, "WebSite", "Organization") else item.get("publisher"))
    return {letters(part) for name in names for part in (name, _SEPARATOR.split(name[:MAX_TITLE])[0])} - {""}


def find_title(tree: LexborHTMLParser, meta: dict[str, str], url: str, site: set[str] | None = None) -> str:
    """The headline as the page shows it, else its stated title without the site's name."""
    site = site_names(meta, url) if site is None else site
    element = tree.css_first("title:not(svg title)")
    given = (meta.get("og:title", ""), element.text() if element else "", meta.get("twitter:title", ""))
    titles = [_without_site(one_line(html.unescape(title[: 2 * MAX_TITLE])), site) for title in dict.fromkeys(given)]
    titles = [title for title in titles if title and letters(title) not in site]
    first_rank = _headings(tree, "h1", site)
    if not titles:
        return next(iter(first_rank or _headings(tree, "h2", site)), one_line(given[0] or given[1]))[:MAX_TITLE]
    heading = (
        _under_blog_name(tree, first_rank, titles, site)
        or _repeated(first_rank, titles)
        or next((heading for heading in first_rank[:2] if _rewords(heading, titles)), None)
        or _repeated(_headings(tree, "h2", site), titles)
    )
    return (heading or titles[0])[:MAX_TITLE]


def _under_blog_name(tree: LexborHTMLParser, first_rank: list[str], titles: list[str], site: set[str]) -> str | None:
    """A blog whose <h1> is its own name joins that name and a lower heading into its title."""
    if not first_rank or letters(first_rank[0]) == letters(titles[0]):
        return None
    name = letters(first_rank[0])
    rests = {letters(title).removeprefix(name).removesuffix(name) for title in titles if name in letters(title)}
    lower = (heading for tag in ("h2", "h3") for heading in _headings(tree, tag, site)) if rests else ()
    return next(
        (one for one in lower if letters(one) in rests and (len(one) > len(first_rank[0]) or one == titles[0])), None
    )


def _headings(tree: LexborHTMLParser, tag: str, site: set[str]) -> list[str]:
    headings = []
    for node in tree.css(tag)[:5]:
        text = node.text(separator=" " if node.css_first("br, div, p") else "")
        heading = one_line(text.strip()[: 4 * MAX_TITLE]).rstrip("¶ ").removesuffix(" #")
        if (bare := letters(heading)) and bare not in site:
            headings.append(_without_site(heading, site))
    return headings


def _without_site(title: str, site: set[str]) -> str:
    parts = _SEPARATOR.split(title)  # with the separators at the odd places
    while len(parts) > 1 and (not parts[-1] or _names_site(parts[-1], site)):
        del parts[-2:]
    if len(parts) > 1 and letters(parts[0]) in site:
        del parts[:2]
    return _PAGE_NUMBER.sub("", "".join(parts))


def _names_site(part: str, site: set[str]) -> bool:
    """Also with a word or two added, as in "Kabar Online" on kabar.test."""
    words = _WORD.findall(part.casefold())
    runs = ("".join(run) for size in range(1, len(words) + 1) for run in (words[:size], words[-size:]))
    return "".join(words) in site or (len(words) <= 4 and any(run in site for run in runs))


def _repeated(headings: list[str], titles: list[str]) -> str | None:
    """The heading that is a title without its trimmings: whole parts of it, or most of it."""
    for title in titles:
        parts, whole = _SEPARATOR.split(title)[::2], letters(title)
        cuts = {letters("".join(parts[:count])) for count in range(1, len(parts) + 1)} | {letters(max(parts, key=len))}
        found = [
            one
            for one in headings
            if (bare := letters(one)) in cuts or (bare in whole and len(bare) > 0.6 * len(whole))
        ]
        if found:
            return max(found, key=len)
    return None


def _rewords(heading: str, titles: list[str]) -> bool:
    """Whether the titles are this heading as reworded for search engines."""
    words = set(_WORD.findall(heading.casefold()))
    shared = words.intersection(_WORD.findall(" ".join(titles).casefold()))
    return len(shared) >= max(2, 0.4 * len(words)) and len(heading) < 200
