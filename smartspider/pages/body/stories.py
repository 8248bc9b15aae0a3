"""Where one article ends: pages with several, and articles of great length. The lists are model-written."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.body import cues
from smartspider.pages.body.page import Floats, Page
from smartspider.pages.body.trimmings import Marks
from smartspider.pages.cleaning import letters

_POST_NAME = re.compile(r"(?<![a-z])(?:h?entry|post|blogpost|article|artikel|story|berita|tulisan)(?![a-z])", re.I)
_NEXT_NAME = re.compile(
    r"infinite|endless|auto-?load|preloaded|next[-_]?(?:story|stories|article|post|news)"
    r"|(?:story|article|post)s?[-_]*next|(?:berita|artikel)[-_]?(?:selanjutnya|berikutnya)",
    re.I,
)
_PART_NAME = re.compile(r"(?<![a-z])(?:live|update|timeline|slide|listicle|chapter|sect)|liveblog", re.I)
_NUMBERED = re.compile(
    r"(?:#|no\.? ?|(?:part|step|chapter|bab|bagian|langkah) )\d|\d{1,3}[.):] |(?:bab|chapter) [IVX]", re.I
)
_CLOCK = re.compile(
    r"\W*(?:pukul )?\d\d?[:.]\d\d\b(?!.*\d{4})|\d+ ?(?:m|h|min\w*|hours?|menit|jam) (?:ago|(?:yang )?lalu)", re.I
)
_DATE = re.compile(r"\b\d\d?\W{1,2}(?:\w{1,9}\W{1,2})?(?:19|20)\d\d\b|\b(?:19|20)\d\d-\d\d-\d\d")
_LIVE = re.compile(r"\b(?:live|langsung|as it happened)\b", re.I)
_PERMALINK = re.compile(
    r"perma(?:nent )?link|(?:tautan|pranala) (?:permanen|tetap)|^[#¶∞]$|^\w+ (?:comments?|komentar)$", re.I
)
_ADDRESS = re.compile(r"(?:(?:https?:)?//([^/#]*+))?([^#]*+)")
_LONGEST_DATE = 40
_LONGEST_DATELINE = 120
_SHORTEST_STORY = 200
_LONG_TEXT = 300  # blocks of one kind
_ASIDES = sum(
    1 << cues.GROUPS.index(group)
    for group in ("menu", "footer", "side", "related", "comments", "share", "advert", "signup", "overlay", "hidden")
) | sum(cues.BIT_OF_TAG[tag] for tag in ("nav", "aside", "footer", "form", "figure", "button"))


class _Story(NamedTuple):
    """A heading, and the blocks up to the next of its rank."""

    heading: int
    tag: str
    boxes: list[int]  # around the heading and its text but no other heading of that rank, innermost first
    start: int
    end: int


def lists_whole_posts(page: Page, tree: LexborHTMLParser) -> bool:
    """A blog's front page: nearly all of its text lies in posts that lead to pages of their own."""
    alike = defaultdict(list)
    for heading, tag in page.headings.items():
        alike[tag, bool(page.link_share[heading] > 0.9)].append(heading)
    for (_, are_links), headings in alike.items():
        if len(headings) < 2 or page.prose[headings[0] :].sum() < 2 * _SHORTEST_STORY:
            continue
        posts = [story for story in _stories(page, headings) if page.prose[story.heading + 1 : story.end].any()]
        if not are_links:
            posts = [post for post in posts if any(_is_post(page, box) for box in post.boxes)]
        if len(posts) > 1 and _are_whole_posts(page, posts):
            places = (_places if are_links else _permalinks)(page, tree, posts)
            if _lead_elsewhere(page, tree, posts, places):
                return True
    return False


def _are_whole_posts(page: Page, posts: list[_Story]) -> bool:
    bodies = [page.prose[post.heading + 1 : post.end] for post in posts]
    whole = sum((np.count_nonzero(body) > 1 and body.sum() > _SHORTEST_STORY) or body.sum() > 500 for body in bodies)
    if whole < max(len(posts) / 2, 1 + (len(posts) > 2)) or _are_parts(page, posts):
        return False
    if page.headline is not None and any(
        post.start <= page.headline < post.end and page.headline != post.heading for post in posts
    ):
        return False
    if sum(body.sum() for body in bodies) < 0.7 * (page.prose @ ~_asides(page, posts[0].heading)):
        return False
    dated = 2 * sum(_has_dateline(page, post) for post in posts) > len(posts)
    if page.headline is not None and page.headline < posts[0].start:
        # A round-up of links has an introduction, and is itself a post.
        introduction = page.prose[page.headline + 1 : posts[0].start].sum()
        own = [
            box
            for box in _ancestors(page, page.headline)
            if page.layout.tags[box] == "article" or page.ends[box] <= posts[0].start
        ]
        if introduction > (2 * _SHORTEST_STORY if dated else _SHORTEST_STORY / 2):
            return False
        if introduction and any(_is_post(page, box) for box in own):
            return False
    return dated or all(post.boxes for post in posts)


def _lead_elsewhere(page: Page, tree: LexborHTMLParser, posts: list[_Story], places: set[tuple[str, str]]) -> bool:
    """Each post leads to another page of one site, and no heading is this page's title."""
    headings = {letters(page.layout.texts[post.heading]) for post in posts}
    stated = [node.attrs.get("content") or node.text() for node in tree.css("head title, meta[property='og:title']")]
    if any(
        letters(title).startswith(one) or (len(one) > 15 and one in letters(title))
        for title in stated
        for one in headings
    ):
        return False
    return len(places) >= len(headings) == len(posts) and len({place[0] for place in places} - {""}) <= 1


def _places(page: Page, tree: LexborHTMLParser, stories: list[_Story]) -> set[tuple[str, str]]:
    """The host and the rest of each address that the headings link to, other than places within a page."""
    headings = {letters(page.layout.texts[story.heading]) for story in stories}
    links = tree.css(f"{stories[0].tag} a[href], a[href]:has({stories[0].tag})")
    found = (_ADDRESS.fullmatch(link.attrs.get("href") or "#") for link in links if letters(link.text()) in headings)
    return {(address[1] or "", address[2]) for address in found if address}


def _permalinks(page: Page, tree: LexborHTMLParser, posts: list[_Story]) -> set[tuple[str, str]]:
    """As `_places`, where it is a post's date, its count of comments or a "Permalink" that leads to its page."""
    texts = {letters(page.layout.texts[post.heading]) for post in posts}
    headings = tree.css(posts[0].tag)
    held = Counter(box.mem_id for heading in headings for box in _outwards(heading))
    places = set()
    for heading in headings:
        if letters(heading.text()) in texts:
            post = [box for box in _outwards(heading) if held[box.mem_id] == 1][-1:]
            links = (link for box in post for link in box.css("a[href]") if _is_permalink(link))
            found = (_ADDRESS.match(link.attrs.get("href") or "") for link in links)
            places.update([(address[1] or "", address[2]) for address in found if address and address[2]][:1])
    return places


def _outwards(node: LexborNode) -> Iterator[LexborNode]:
    while (parent := node.parent) is not None:
        yield (node := parent)


def _is_permalink(link: LexborNode) -> bool:
    text = " ".join(link.text().split())
    is_date = len(text) < _LONGEST_DATE and _DATE.search(text)
    return bool(is_date or _PERMALINK.search(text) or "bookmark" in (link.attrs.get("rel") or ""))


def other_stories(page: Page, tree: LexborHTMLParser) -> Marks:
    """The stories that an endless page has loaded beside the one that its title names."""
    marks = np.zeros(page.count, dtype=bool)
    if (headline := page.headline) is None:
        return marks
    own_boxes = _ancestors(page, headline)
    for headings in _rival_headings(page, headline, own_boxes):
        if headings[0] > headline and not _is_story(page, headings[0], page.count):
            continue
        found = _stories(page, sorted({headline, *(one for one in headings if not marks[one])}))
        own = next(story for story in found if story.heading == headline)
        if not _is_story(page, headline, own.end):
            continue
        others = [
            one
            for one in found
            if one is not own and _is_story(page, one.heading, one.end) and _is_twin(page, own, one)
        ]
        if not others or _are_parts(page, others):
            continue
        if others[0].tag != own.tag and page.link_share[others[0].heading] > 0.9 and not _places(page, tree, others):
            continue  # they link to themselves, as updates do
        for other in others:
            marks[other.start : other.end] = True
            for box in _ancestors(page, other.heading):
                if box in own_boxes or page.prose[page.starts[box] : other.start].any():
                    break
                marks[page.starts[box] : page.ends[box]] = True
    return marks


def _rival_headings(page: Page, headline: int, own_boxes: list[int]) -> list[list[int]]:
    """For each rank, the headings that may head a story and not a section."""
    own_tag = page.headings.get(headline)
    post = next((box for box in own_boxes if _is_post(page, box) and _is_story(page, headline, page.ends[box])), None)
    post_end = None if post is None else page.layout.ends[post]
    is_live = _LIVE.search(page.layout.texts[headline])
    rivals = defaultdict(list)
    for heading, tag in page.headings.items():
        if tag == own_tag:
            is_rival = heading != headline
        elif post_end is not None:
            is_rival = heading >= post_end and not is_live
        else:
            is_rival = heading > headline and not is_live and _is_loaded_next(page, heading, own_boxes)
        if is_rival and heading != headline:
            rivals[tag].append(heading)
    return [rivals[tag] for tag in sorted(rivals)]


def _is_loaded_next(page: Page, heading: int, own_boxes: list[int]) -> bool:
    return any(_names_next(page.layout.names[box]) for box in _ancestors(page, heading) if box not in own_boxes)


@lru_cache(maxsize=20_000)
def _names_next(names: str) -> bool:
    return bool(_NEXT_NAME.search(names))


def _is_twin(page: Page, own: _Story, other: _Story) -> bool:
    if _is_loaded_next(page, other.heading, _ancestors(page, own.heading)):
        return True
    dated = _has_dateline(page, own) and _has_dateline(page, other)
    own_looks = {_look(page, box) for box in own.boxes}
    shared = [box for box in other.boxes if _look(page, box) in own_looks]
    is_post = any(_is_post(page, box) for box in shared)
    if own.tag != other.tag:
        # Under a lower heading it may be an update or an item, unless it stands like the story or has its own page.
        beside = any(page.parents[box] in page.parents[own.boxes] for box in shared)
        is_long = int(np.count_nonzero(page.prose[own.heading + 1 : own.end])) > 2
        return is_post and bool(page.link_share[other.heading] > 0.9 or (beside and is_long))
    if (own.tag == "h1" or shared) and all(
        any(page.layout.tags[box] == "article" for box in one.boxes) for one in (own, other)
    ):
        return True
    if _look(page, page.box[own.heading]) != _look(page, page.box[other.heading]):
        return dated and is_post
    if own.tag == "h1":
        return dated or is_post or any(page.layout.tags[box] == "div" for box in shared)
    return is_post or (dated and bool(shared))


def _are_parts(page: Page, stories: list[_Story]) -> bool:
    """The updates of a live blog, the items of a list or the chapters of a book."""

    def is_part(story: _Story) -> bool:
        texts = page.layout.texts
        boxes = [*story.boxes, *page.parents[story.boxes[-1:]]]
        opening = texts[max(story.start, story.heading - 2) : story.heading + 2]
        return bool(
            _NUMBERED.match(texts[story.heading])
            or (story.tag != "h1" and page.link_share[story.heading] < 0.9 and any(map(_CLOCK.match, opening)))
            or _CLOCK.match(texts[story.heading])
            or any(_PART_NAME.search(page.layout.names[box].partition(" ")[0]) for box in boxes)
        )

    return 2 * sum(map(is_part, stories)) > len(stories)


def _stories(page: Page, headings: list[int]) -> list[_Story]:
    stories = []
    starts, ends = page.layout.starts, page.layout.ends
    for before, heading, after in zip([-1, *headings], headings, [*headings[1:], page.count], strict=False):
        boxes = []
        for box in _ancestors(page, heading):
            if starts[box] <= before or ends[box] > after:
                break
            if ends[box] > heading + 1:
                boxes.append(box)
        if boxes and page.prose[heading + 1 : ends[boxes[-1]]].any():
            start, end = starts[boxes[-1]], ends[boxes[-1]]
        else:
            start, end, boxes = heading, min(after, ends[box]), []
        stories.append(_Story(heading, page.headings.get(heading, ""), boxes, start, end))
    return stories


def _ancestors(page: Page, block: int) -> list[int]:
    parents, boxes = page.layout.parents, [box := page.layout.facts[block][0]]
    while box:
        boxes.append(box := parents[box])
    return boxes


def _look(page: Page, box: int) -> tuple[str, tuple[str, ...]]:
    return page.layout.tags[box], cues.name_words(page.layout.names[box].partition(" ")[0])


def _is_post(page: Page, box: int) -> bool:
    return page.layout.tags[box] == "article" or bool(_POST_NAME.search(page.layout.names[box]))


def _is_story(page: Page, heading: int, end: int) -> bool:
    return bool(page.prose[heading + 1 : end].sum() >= _SHORTEST_STORY)


def _has_dateline(page: Page, story: _Story) -> bool:
    texts = page.layout.texts
    near = [*texts[max(story.start, story.heading - 2) : story.heading], *texts[story.heading + 1 : story.end][:3]]
    near += texts[max(story.heading + 1, story.end - 2) : story.end]
    return any(len(text) < _LONGEST_DATELINE and text[-1] != "." and _DATE.search(text) for text in near)


def _asides(page: Page, block: int) -> Marks:
    """The blocks in boxes named as trimmings, other than the boxes around this block."""
    named = (page.cues & _ASIDES > 0) & ((page.starts > block) | (page.ends <= block))
    return page.most_above(named.astype(np.float32)) > 0


def long_text(page: Page, chances: Floats) -> Marks:
    """All of a text that is hundreds of like paragraphs: rated one by one, some would be lost."""
    marks = np.zeros(page.count, dtype=bool)
    if page.count < _LONG_TEXT:
        return marks
    unlinked = page.length * (page.link_share < 0.5) * (chances > 0)  # comments have no chance
    groups = [
        np.flatnonzero((key == np.argmax(np.bincount(key, unlinked))) & (unlinked > 0))
        for key in (page.kin, page.rings[0])
    ]
    alike = max(groups, key=len)  # of one path, or side by side in one box
    if len(alike) < _LONG_TEXT or unlinked[alike].sum() < 0.5 * unlinked.sum():
        return marks
    first, last = alike[0], alike[-1]
    is_bare = np.mean(page.rings[0][alike[1:]] == page.rings[0][alike[:-1]]) > 0.5
    if is_bare or np.mean(chances[alike]) > 0.5:
        marks[first : last + 1] = True
        marks &= (unlinked > 0) & ~_asides(page, first)
    return marks
