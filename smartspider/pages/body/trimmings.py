"""What is never the article, however like it: notices, comments and inserts. The lists are model-written."""

import re
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from smartspider.pages.body import cues
from smartspider.pages.body.blocks import Layout
from smartspider.pages.body.page import Floats, Page

Marks = NDArray[np.bool_]

_OVERLAY, _COMMENTS = (1 << cues.GROUPS.index(group) for group in ("overlay", "comments"))
_NOTICE_NAME = re.compile(
    r"consent|gdpr|onetrust|dialog|modal|popup|cookies?[\W_]*(?:ba[nr]|noti|law|pop|msg|mess|warn)|(?<!\S)cookies?\s",
    re.I,
)
_NOTICE_WORDS = re.compile(r"cookie|consent|kuki|persetujuan", re.I)
_FORUM_NAME = re.compile(
    r"forum|discourse|bbcode|postbit|topic-?(?:body|post)|(?<![a-z])(?:question|answer)\s|signature"
    r"|(?:topic|thread)-?view|ctopic|block--messages|nestedlisting",
    re.I,
)
_BLOG_COMMENTS = re.compile(r"comments?[-_]?list|comments?[-_](?:area|holder|block)|komentar|disqus", re.I)
_COMMENTS_HEADING = re.compile(
    r"(?:(?:[\d.,]+|all|readers?['’]?s?|semua) )?(?:comments|komentar|tanggapan)(?: pembaca)?\W*\d*\W*$"
    r"|[\d.,]+ (?:comments?|responses?|replies|thoughts?|komentar|tanggapan|balasan|pemikiran)"
    r"(?:\W*$| (?:on|to|untuk|pada) [“\"‘])",
    re.I,
)
_MANY_REPLIES = 20
_SHORTEST_POST, _SHORTEST_BLOG_POST = 250, 60

_POINTER = (
    r"(?:(?:baca|lihat|simak|tonton|cek) (?:juga|pula|lagi)|baca(?: selengkapnya)?|(?:baca |simak |tonton )?"
    r"(?:juga )?(?:berita|artikel|video|topik) (?:terkait|lain(?:nya)?|sebelumnya|pilihan)"
    r"|pilihan (?:editor|redaksi)|jangan lewatkan"
    r"|read(?: also| more| next)?|also read|(?:see|watch) (?:also|more)|also see|watch|more"
    r"|don['’]t miss|must read|recommended"
    r"|related(?: articles?| stor(?:y|ies)| posts?| news| reading| content)?|you (?:may|might) also like)"
)
_POINTER_LINE = re.compile(rf"\W{{0,4}}{_POINTER}(?: ?[:|>»→]| ?[-–—] |\W*$)", re.I)
# These need no link or colon to be known.
_PLAIN_POINTER = re.compile(r"\W{0,4}(?:baca juga|read also|also read)\b(?:\s*:|\W*$|(?-i: [A-Z0-9]))", re.I)
_POINTER_IN_TEXT = re.compile(
    r" ?[(\[](?:baca|lihat|simak|read|related|also read)(?: juga| also| more)? ?:(?:[^()\[\]]|\([^()]*\)){3,250}[)\]]"
    r"|(?<=[.!?”\"]) ?(?:baca juga|read also|also read) ?:.{3,160}$",
    re.I,
)
_MARKER = re.compile(
    r"\W*(?:ads?|adverti[sz]e?ments?|advertising|advert|sponsored(?: content| links?)?"
    r"|promoted(?: content)?|iklan|pariwara"
    r"|(?:(?:adverti[sz]ement|iklan)\W+)?(?:scroll|gulir|geser) (?:down |ke bawah )?"
    r"(?:to|untuk) (?:continue|melanjutkan|lanjut)[\w ]{0,30}"
    r"|(?:the )?(?:story|article|content) continues(?: (?:below|after))?(?: (?:this |the )?(?:ad|advertisement))?"
    r"|continue reading(?: below| the main story)?"
    r"|(?:lanjutkan|lanjut) (?:membaca|baca)(?: artikel)?(?: di bawah(?: ini)?)?"
    r"|(?:(?:baca |klik |simak |bersambung )?(?:di |ke )?halaman|next page) ?"
    r"(?:selanjutnya|berikutnya|[:\d ]*(?:show all|semua)?)"
    r")\W*",
    re.I,
)
# Whole lines in which a portal speaks of itself.
_PLUG = re.compile(
    r"\[\w+:[^\]]{1,40}\]$|(?:simak|tonton|saksikan|lihat) (?:juga )?video\b.*(?::|di bawah(?: ini)?\W*)$"
    r"|(?:©|(?:copyright|hak cipta) (?:©|\(c\)|\d{4})).{0,100}$"
    r"|(?:artikel|berita) ini (?:telah|sudah) (?:tayang|terbit|dimuat) di "
    r"|(?:cek|ikuti|dapatkan|baca|simak|follow|get) .{0,60}\b(?:berita|artikel|news|updates?)\b.*"
    r"\b(?:google news|telegram|whatsapp)\b",
    re.I,
)
_LONGEST_INSERT = 300


def without_notices(layout: Layout) -> Layout:
    """A cookie notice can be the longest prose of a page, so it goes before the rest is weighed."""
    keep = np.ones(len(layout.texts), dtype=bool)
    for box, (tag, names) in enumerate(zip(layout.tags, layout.names, strict=True)):
        if tag == "dialog" or (cues.name_bits(names) & _OVERLAY and _NOTICE_NAME.search(names)):
            start, end = layout.starts[box], layout.ends[box]
            inner = (layout.tags[n] for n in range(box, bisect_left(layout.starts, end)))
            whole_page = end - start > 0.7 * len(keep) and not {"h1", "main", "article"}.isdisjoint(inner)
            if not whole_page and any(map(_NOTICE_WORDS.search, layout.texts[start : min(end, start + 4)])):
                keep[start:end] = False
    return layout if keep.all() else layout.only(keep)


def comments(page: Page) -> Marks:
    """What is named or headed as readers' replies."""
    named = page.cues & _COMMENTS > 0
    if page.headline is not None:
        # "has-comments" around the whole post, or an opinion column.
        named &= (page.starts > page.headline) | (page.ends <= page.headline)
    marks: Marks = page.most_above(named.astype(np.float32)) > 0 if named.any() else np.zeros(page.count, dtype=bool)
    for heading in page.headings:
        if (
            heading > (page.headline or 0)
            and not marks[heading]
            and _COMMENTS_HEADING.match(page.layout.texts[heading])
        ):
            end = page.ends[page.rings[0][heading]]
            if _are_replies(page, heading, end):
                marks[heading:end] = True
                break
    return marks


def _are_replies(page: Page, heading: int, end: int) -> bool:
    """A manual may have a section on comments, but gives no count of them and no box to each."""
    below = slice(heading + 1, end)
    if any(page.layout.tags[box] == "pre" for box in page.box[below]):
        return False
    boxes, lengths = page.rings[0][below], page.length[below]
    is_boxed = len(set(boxes)) > 1 and lengths @ (boxes != page.rings[0][heading]) > 0.8 * lengths.sum()
    is_counted = any(map(str.isdigit, page.layout.texts[heading]))
    own_box = page.starts[page.rings[0][heading]] == heading
    return bool(is_boxed or (is_counted and own_box) or (own_box and len(boxes) >= _MANY_REPLIES))


def are_under_a_post(page: Page, post: float, mass: Floats) -> bool:
    """On a forum the replies are the page. `post` counts the article's characters; `mass` is where text lies."""
    names = [page.layout.names[box] for box in np.flatnonzero(page.box_sums(mass) > 0.05 * mass.sum())]
    least = _SHORTEST_BLOG_POST if any(map(_BLOG_COMMENTS.search, names)) else _SHORTEST_POST
    return post >= least and not any(map(_FORUM_NAME.search, names))


def inserts(page: Page, among: Marks) -> Marks:
    """Advert markers, and "Baca juga" lines with the links that they introduce."""
    marks = np.zeros(page.count, dtype=bool)
    texts, linked = page.layout.texts, page.link_share
    near = among | np.append(among[1:], False)
    for block in np.flatnonzero(near & (page.length < _LONGEST_INSERT)).tolist():
        text = texts[block]
        if page.layout.tags[page.box[block]] in ("pre", "tr"):
            continue
        if _MARKER.fullmatch(text) or _PLUG.match(text):
            marks[block] = True
        elif pointer := _PLAIN_POINTER.match(text) or _POINTER_LINE.match(text):
            alone = pointer.end() == len(text)
            end = block + 1
            while alone and end < page.count and linked[end] > 0.8:
                end += 1
            marks[block:end] |= end > block + 1 or linked[block] > 0.4 or pointer.re is _PLAIN_POINTER
    return marks


def without_pointers(text: str) -> str:
    return _POINTER_IN_TEXT.sub("", text) if ":" in text else text
