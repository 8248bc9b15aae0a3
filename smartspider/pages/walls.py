"""Pages that answer 200 but stand in the way of the one that was asked for."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages import Document, Unreadable, parse_html
from smartspider.pages.dates import dates_in
from smartspider.pages.wall_phrases import EXPLAINING, SIGNS, SMALL_TALK, TELLING
from smartspider.pages.wall_phrases import Wall as Wall

REASONS = {
    Wall.BOT_CHECK: "a bot check stands in its place; ask the site's owner to admit this crawler",
    Wall.LOGIN: "a log-in wall stands in its place; ask the site's owner for a public address or an export",
    Wall.CONSENT: "a consent wall stands in its place; ask the site's owner for a feed or an export",
    Wall.MAINTENANCE: "a maintenance page stands in its place; try again later",
    Wall.PARKED: "a parked domain's page stands in its place; check the address, as the site may have moved",
}

_LONGEST = 3000  # characters; consent walls are wordy
_LONGEST_UNTITLED = 1000
_MOST_MATTER = 300  # about one paragraph, as a log-in wall shows of its article
_NEXT_TO_NOTHING = 60
_MOST_LINKS = 200
_HEADLINE_WORDS = 4
_MENUS = "nav, footer, aside, template, script, svg, select, pre, code, blockquote, q, header:has(a):not(:has(h1))"
_BOXES = ", ".join(
    f"{tag}[{key}*={name} i]:not(:has(h1))"
    for tag in ("div", "section")
    for key in ("id", "class")
    for name in ("cookie", "consent", "comment", "newsletter", "sidebar", "modal", "banner")
)
_BLOCKS = "p, div, h1, h2, h3, li, td, br, button, label, form, section, noscript"
_DATED = "meta[property='article:published_time'], [itemprop~=datePublished], article time"
_CAPTCHA = ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form"
_FIELDS = "textarea, input[type=email i], input[type=password i]"
_QUOTED = re.compile(r"[\"“‘][^\"“”]{8,200}[\"”]|(?<!\w)['‘][^\n]{8,200}?'(?!\w)")
_SENTENCE_END = re.compile(r"(?<=[.!?…]) ")
_TITLE_PARTS = re.compile(r" [-–—·•»‹›/:]+ |\||(?<=[!.]) ")
_BREAK = "\ue000"
_SETS_COOKIE = re.compile(rb"document\.cookie\s*=")
_RELOADS = re.compile(rb"location\.reload\(")


class _Page(NamedTuple):
    """In lower case."""

    names: list[str]  # the parts of its title, and its first heading
    headline: str
    sentences: list[str]  # after the headline
    tree: LexborHTMLParser  # without menus
    is_dated: bool

    @property
    def length(self) -> int:
        return sum(map(len, self.sentences))


def find_wall(body: bytes, document: Document) -> Wall | None:
    # Most pages leave here, at almost no cost.
    if len(document.links) > _MOST_LINKS or _has_much_prose(document.tree):
        return None
    page = _read(document.tree)
    if page.length > _LONGEST or EXPLAINING.search(page.headline):
        return None
    return next((wall for wall in Wall if _is_worded_as(wall, page)), None) or _marked(body, page)


def is_wall(body: bytes, url: str) -> bool:
    try:
        return find_wall(body, parse_html(body, url)) is not None
    except Unreadable:  # which the page's reader will report
        return False


def wall_at(url: str) -> Wall | None:
    """The wall that an address names, for a redirect whose end may not be fetched."""
    address = urlsplit(url.lower())
    parts = (address.hostname or "").split(".")[:-1] + [part.partition(".")[0] for part in address.path.split("/")]
    return next((wall for wall in Wall if any(map(_pattern(SIGNS[wall].path).fullmatch, parts))), None)


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def _has_much_prose(tree: LexborHTMLParser) -> bool:
    length = 0
    for paragraph in tree.css("p"):
        length += len(paragraph.text(strip=True))
        if length > _LONGEST:
            return True
    return False


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


def _read(whole: LexborHTMLParser) -> _Page:
    title = _plain(node.text()) if (node := whole.css_first("title")) else ""
    is_dated = bool(whole.css_first(_DATED)) or any("datePublished" in node.text() for node in whole.css("script"))
    tree = whole.clone()
    for node in reversed(tree.css(f"head, {_MENUS}")):
        node.decompose()
    # A banner or a box beside a short notice does not make a wall of it.
    boxes = tree.css(f"{_BOXES}, dialog, [role=dialog]")
    if len(tree.text(strip=True)) - max((len(box.text(strip=True)) for box in boxes), default=0) > _NEXT_TO_NOTHING:
        for node in reversed(boxes):
            if node.parent is not None and not node.css_first("main, article"):
                node.decompose()
    heading = tree.css_first("h1") or tree.css_first("h2")
    headline = _plain(heading.text(separator=" ")) if heading else ""
    if len(tree.text(strip=True)) > _LONGEST:
        sentences = [tree.text()]
    else:
        for node in tree.css(_BLOCKS):
            node.insert_before(_BREAK)
            node.insert_after(_BREAK)
        lines = (line for part in tree.text().split(_BREAK) if (line := _plain(part)) and line != headline)
        sentences = [one for line in lines for one in _SENTENCE_END.split(_QUOTED.sub("_", line))]
    names = [name.strip(" .!…") for whole_name in (title, headline) for name in _TITLE_PARTS.split(whole_name[:300])]
    return _Page(names, headline or title, sentences, tree, is_dated)


def _is_worded_as(wall: Wall, page: _Page) -> bool:
    signs = SIGNS[wall]
    says, hint = _pattern(signs.says), _pattern(signs.hint)

    def is_said(sentence: str) -> bool:
        return bool(says.search(sentence)) and not TELLING.search(sentence)

    # A site may put this wall under an article's own headline, date and first lines.
    may_tease = wall in (Wall.LOGIN, Wall.CONSENT)
    matter = sum(len(one) for one in page.sentences if not SMALL_TALK.search(one)) if page.length <= _LONGEST else 0
    if (page.is_dated and not may_tease) or matter > (3 if wall == Wall.CONSENT else 1.5) * _MOST_MATTER:
        return False
    announced = any(map(is_said, page.names))
    titled = announced or any(map(_pattern(signs.title).fullmatch, page.names))
    if not titled and (page.length > _LONGEST_UNTITLED or matter > _MOST_MATTER):
        return False
    said = [place for place, sentence in enumerate(page.sentences) if is_said(sentence)]
    # A notice of work to come, or of work elsewhere, names its day.
    is_notice = wall == Wall.MAINTENANCE and any(any(dates_in(one, True)) for one in page.sentences)
    if not titled:
        if not said or is_notice:
            return False
        has_headline = len(page.headline.split()) >= _HEADLINE_WORDS
        return not has_headline or said[0] == 0 or (may_tease and said[0] <= 3)
    if said or (announced and matter <= _MOST_MATTER / 2 and not page.is_dated):
        return True
    if wall == Wall.LOGIN and page.tree.css_first("input[type=password i]"):
        return True
    if wall == Wall.BOT_CHECK and page.tree.css_first(_CAPTCHA):
        return True
    hinted = any(hint.search(one) and not TELLING.search(one) for one in page.sentences)
    return hinted and not is_notice and not page.is_dated


def _marked(body: bytes, page: _Page) -> Wall | None:
    """Walls that say next to nothing, or say it in another language."""
    if page.length > _MOST_MATTER or page.is_dated:
        return None
    for wall, signs in SIGNS.items():
        found = re.search(signs.code, body) if signs.code else None
        if found and found[0].decode(errors="replace").lower() not in " ".join(page.sentences):
            return wall
    tree = page.tree
    if not page.length and b" src=" not in body and _SETS_COOKIE.search(body) and _RELOADS.search(body):
        return Wall.BOT_CHECK
    in_forms = sum(len(_plain(form.text())) for form in tree.css("form"))
    if page.length - in_forms > _NEXT_TO_NOTHING or len(tree.css("a[href]")) - len(tree.css("form a[href]")) > 2:
        return None
    if tree.css_first("input[type=password i]"):
        return Wall.LOGIN
    return Wall.BOT_CHECK if tree.css_first(_CAPTCHA) and not tree.css_first(_FIELDS) else None
