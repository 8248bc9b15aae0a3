"""What the names of boxes and the wording of blocks give away. The lists are model-written."""

import re
from functools import lru_cache

# Each group is one feature. Indonesian names share a group with their English twins, which the training pages have.
_NAME_GROUPS = {
    "body": "articlebody entry story prose markdown richtext rich wysiwyg hentry detail isi read bodytext postbody",
    "content": "content contents konten main body text txt description",
    "article": "article artikel post berita blog",
    "menu": "nav navigation navbar menu menus navigasi submenu dropdown breadcrumb breadcrumbs toolbar "
    "pagination pager paging",
    "header": "header masthead topbar head hero",
    "footer": "footer foot contentinfo copyright colophon bottom legal disclaimer",
    "side": "sidebar aside side widget widgets rail complementary secondary",
    "related": "related terkait recommended recommendations rekomendasi popular populer terpopuler trending latest "
    "terbaru terkini more lainnya recent next prev previous baca bacajuga similar outbrain taboola teaser recirc",
    "comments": "comment comments komentar disqus respond commentlist reply replies discussion tanggapan",
    "share": "share sharing sharedaddy social sosmed bagikan follow",
    "advert": "ad ads advert advertisement iklan sponsor sponsored promo banner adv",
    "signup": "newsletter subscribe subscription signup login register cta langganan paywall search form",
    "overlay": "cookie cookies consent gdpr modal popup dialog alertdialog overlay onetrust",
    "byline": "author byline bio penulis editor meta date time tanggal timestamp tags tag "
    "category categories signature",
    "caption": "caption credit credits figure photo foto image gallery video",
    "hidden": "hidden hide sr invisible visually",
    "card": "card cards item items list grid carousel slider slide product products",
    "contents": "toc",
    "quote": "quote blockquote tweet twitter instagram embed",
    "thread": "message thread topic forum answer question faq accordion",
}
_TAG_GROUPS = {
    "<nav>": "nav menu",
    "<header>": "header",
    "<footer>": "footer address",
    "<aside>": "aside",
    "<main>": "main",
    "<article>": "article",
    "<form>": "form fieldset",
    "<figure>": "figure figcaption",
    "<list>": "ul ol dl",
    "<table>": "table",
    "<quote>": "blockquote",
    "<control>": "button dialog",
    "<noscript>": "noscript",
    "<details>": "details",
}
GROUPS = [*_NAME_GROUPS, *_TAG_GROUPS]
_BIT_OF_NAME = {word: 1 << GROUPS.index(group) for group, words in _NAME_GROUPS.items() for word in words.split()}
BIT_OF_TAG = {tag: 1 << GROUPS.index(group) for group, tags in _TAG_GROUPS.items() for tag in tags.split()}

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_WORDING_GROUPS = (
    # Pointers to other pages
    "related terkait more selengkapnya lainnya also juga next previous sebelumnya selanjutnya berikutnya popular "
    "populer terpopuler latest terbaru terkini trending recommended rekomendasi",
    # Requests
    "subscribe newsletter sign login signup register follow share click download donate langganan berlangganan ikuti "
    "bagikan klik unduh masuk daftar facebook twitter whatsapp telegram pinterest linkedin email",
    # Small print
    "copyright rights reserved cipta privacy privasi cookies cookie terms ketentuan affiliate commission javascript "
    "advertisement iklan sponsored",
    # Credits
    "photo image credit getty foto ilustrasi dok editor reporter penulis pewarta source sumber posted published "
    "updated diperbarui tags ago wib",
    # Discussion
    "comment comments komentar reply replies balas says",
)
WORDINGS = len(_WORDING_GROUPS)
BIT_OF_WORD = {word: 1 << group for group, words in enumerate(_WORDING_GROUPS) for word in words.split()}


@lru_cache(maxsize=20_000)
def name_words(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str.lower, _NAME_WORD.findall(names))))


@lru_cache(maxsize=20_000)
def name_bits(names: str) -> int:
    bits = 0
    for word in name_words(names):
        bits |= _BIT_OF_NAME.get(word, 0)
    return bits
