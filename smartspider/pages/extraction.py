"""The article in a page."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from indexer.io.decoding import undoubled
from indexer.io.outline import carried
from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.pages.adverts import advert_items, lone_advert_items, read_advert
from smartspider.pages.authors import find_author
from smartspider.pages.body.blocks import read_line
from smartspider.pages.body.selection import main_text
from smartspider.pages.bylines import without_byline
from smartspider.pages.cleaning import one_line
from smartspider.pages.dates import writes_day_first
from smartspider.pages.descriptions import described, is_blank
from smartspider.pages.document import Document
from smartspider.pages.language import detect_language
from smartspider.pages.metadata import MAX_TITLE, find_description, find_title, meta_values, site_names
from smartspider.pages.publication import find_published
from smartspider.pages.schema_org import Schema, name_of

MOST_CHARACTERS = 8_000_000
LISTS_POSTS = phrase("page.lists_posts")


class Extract(NamedTuple):
    article: Article
    note: str = ""  # what was left unread
    lists_posts: bool = False


def extract_article(document: Document) -> Article:
    """The page's article. Its text is empty when there is none, as on a bare list of links."""
    return extract(document).article


def extract(document: Document) -> Extract:
    tree = document.tree
    meta, schema = meta_values(tree), Schema(tree, document.url)
    site = site_names(meta, document.url, schema)
    title = _with_marks_read(find_title(tree, meta, document.url, site), tree)
    main = main_text(tree, title, find_description(meta))
    text = "\n".join(main.lines)
    adverts = advert_items(schema, title, text)
    likely = adverts or (lone_advert_items(schema, title, document.url) if is_blank(tree, title, text) else [])
    if likely and (fuller := described(likely[0], main)):
        adverts, main, title = likely, fuller, name_of(likely[0])[:MAX_TITLE] or title
    text, near = "\n".join(main.lines), main.around_headline

    declared = tree.root.attrs.get("lang") or tree.root.attrs.get("xml:lang") if tree.root else None
    locale = declared or meta.get("og:locale")
    language = detect_language(f"{title}\n{text}", locale, quick=not text)
    day_first = writes_day_first(language, locale)
    items = list(schema.articles(title))
    published = find_published(tree, meta, items + adverts, title, near, day_first)
    author = find_author(tree, meta, schema, items, near, site)
    text, note = "\n".join(without_byline(main.lines, published, author, day_first)), ""
    if len(text) > MOST_CHARACTERS:
        text, note = text[:MOST_CHARACTERS], phrase("page.text_cut", n=MOST_CHARACTERS)
    article = Article(
        title=undoubled(title),
        text=text,
        outline=carried(main.outline, "\n".join(main.lines), text),
        language=language,
        published=published,
        author=author and undoubled(author),
        **(read_advert(schema, adverts, day_first) if adverts else {}),
    )
    return Extract(article, note, main.lists_posts)


def _with_marks_read(title: str, tree: LexborHTMLParser) -> str:
    """A headline's footnote marks and exponents are read as the text's are."""
    if any(map(str.isdigit, title)):
        for heading in tree.css("h1, h2")[:5]:
            if heading.css_first("sup") and one_line(heading.text()) == title:
                return one_line(read_line(heading)) or title
    return title
