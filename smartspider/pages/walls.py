"""Pages that answer 200 but stand in the way of the one that was asked for."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from smartspider.base.phrases import phrase
from smartspider.pages import Document, Unreadable, parse_html
from smartspider.pages.dates import dates_in
from smartspider.pages.wall_phrases import (
    EXPLAINING,
    ON_THE_WEB,
    SIGNS,
    SMALL_TALK,
    SPEAKS_TO_VISITOR,
    TELLING,
    TO_COME,
)
from smartspider.pages.wall_phrases import Wall as Wall

REASONS = {
    Wall.BOT_CHECK: phrase("wall.bot_check"),
    Wall.LOGIN: phrase("wall.login"),
    Wall.CONSENT: phrase("wall.consent"),
    Wall.MAINTENANCE: phrase("wall.maintenance"),
    Wall.PARKED: phrase("wall.parked"),
}

_LONGEST = 3000  # characters; consent walls are wordy
_LONGEST_UNTITLED = 1000
_MOST_MATTER = 300  # about one paragraph, as a log-in wall shows of its article
_NEXT_TO_NOTHING = 60
_MOST_LINKS = 200
_HEADLINE_WORDS = 4
_MENUS = "nav, footer, aside, template, script, svg, select, pre, code, blockquote, q, header:has(a):not(:has(h1))"
_BOX_NAMES = ", ".join(
    f"[{key}*={name} i]"
    for key in ("id", "class")
    for name in ("cookie", "consent", "comment", "newsletter", "sidebar", "modal", "banner")
)
_BOXES = f":is(div, section):is({_BOX_NAMES}):not(:has(h1))"
_BLOCKS = "p, div, h1, h2, h3, li, td, br, button, label, form, section, noscript"
_DATED = "meta[property='article:published_time'], [itemprop~=datePublished], article time"
_CAPTCHA = ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form"
_CONTROLS = {Wall.LOGIN: "input[type=password i]", Wall.BOT_CHECK: _CAPTCHA}
# A site may put these under an article's own headline, date and first lines.
_TEASING = (Wall.LOGIN, Wall.CONSENT)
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
    matter: int  # characters that are not small talk

    @property
    def length(self) -> int:
        return sum(map(len, self.sentences))


def find_wall(body: bytes, document: Document) -> Wall | None:
    # Most pages leave here, at almost no cost.
    if len(document.links) > _MOST_LINKS or _has_much_prose(document.tree):
        return None
    page = _read(document.tree)
    if not page or page.matter > 3 * _MOST_MATTER or EXPLAINING.search(page.headline):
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


def names_login_page(url: str) -> bool:
    name = urlsplit(url.lower()).path.rstrip("/").rpartition("/")[2].partition(".")[0]
    return bool(_pattern(SIGNS[Wall.LOGIN].path).fullmatch(name))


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


def _read(whole: LexborHTMLParser) -> _Page | None:
    """None if it says too much to be a wall."""
    title = _plain(node.text()) if (node := whole.css_first("title")) else ""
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
        return None
    for node in tree.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    lines = (line for part in tree.text().split(_BREAK) if (line := _plain(part)) and line != headline)
    sentences = [one for line in lines for one in _SENTENCE_END.split(_QUOTED.sub("_", line))]
    names = [name.strip(" .!…") for whole_name in (title, headline) for name in _TITLE_PARTS.split(whole_name[:300])]
    matter = sum(len(one) for one in sentences if not SMALL_TALK.search(one))
    is_dated = bool(whole.css_first(_DATED)) or any("datePublished" in node.text() for node in whole.css("script"))
    return _Page(list(dict.fromkeys(names)), headline or title, sentences, tree, is_dated, matter)


def _is_said(wall: Wall, sentence: str) -> bool:
    return bool(_pattern(SIGNS[wall].says).search(sentence)) and not TELLING.search(sentence)


def _is_worded_as(wall: Wall, page: _Page) -> bool:
    if page.is_dated and wall not in _TEASING:
        return False
    if any(_is_said(wall, name) or _pattern(SIGNS[wall].title).fullmatch(name) for name in page.names):
        return _bears_out_its_title(wall, page)
    if page.length > _LONGEST_UNTITLED or page.matter > _MOST_MATTER:
        return False
    said = next((one for one in page.sentences if _is_said(wall, one)), None)
    if not said:
        return False
    has_headline = len(page.headline.split()) >= _HEADLINE_WORDS
    if wall == Wall.MAINTENANCE:
        is_ours = ON_THE_WEB.search(said) or (not has_headline and not page.matter)
        if not is_ours or _announces_work(page):
            return False
    return not has_headline or page.sentences.index(said) <= (3 if wall in _TEASING else 0)


def _bears_out_its_title(wall: Wall, page: _Page) -> bool:
    if page.matter > (3 if wall == Wall.CONSENT else 1.5) * _MOST_MATTER:
        return False
    if any(_is_said(wall, one) for one in page.sentences):
        return True
    if wall in _CONTROLS and page.tree.css_first(_CONTROLS[wall]):
        return True
    if page.is_dated or (wall == Wall.MAINTENANCE and _announces_work(page)):
        return False
    if wall == Wall.BOT_CHECK and not page.length and "just a moment" in page.names:
        return True
    speaks = page.length <= _NEXT_TO_NOTHING or any(map(SPEAKS_TO_VISITOR.search, page.sentences))
    if speaks and page.matter <= _MOST_MATTER / 2 and any(_is_said(wall, name) for name in page.names):
        return True
    hinted = any(_pattern(SIGNS[wall].hint).search(one) and not TELLING.search(one) for one in page.sentences)
    return hinted and (speaks or wall == Wall.PARKED)


def _announces_work(page: _Page) -> bool:
    return any(TO_COME.search(one) or any(dates_in(one, True)) for one in page.sentences)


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
    if tree.css_first(_CONTROLS[Wall.LOGIN]):
        return Wall.LOGIN
    return Wall.BOT_CHECK if tree.css_first(_CAPTCHA) and not tree.css_first(_FIELDS) else None
