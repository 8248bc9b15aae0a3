"""The article in a page."""

from smartspider.article import Article
from smartspider.pages.cleaning import one_line
from smartspider.pages.document import Document
from smartspider.pages.language import detect_language
from smartspider.pages.main_text import main_paragraphs
from smartspider.pages.metadata import find_published, find_title, meta_values


def extract_article(document: Document) -> Article:
    """The page's article. Its text is empty when there is none, as on a bare list of links."""
    tree = document.tree
    meta = meta_values(tree)
    title = find_title(tree, meta, document.url)
    paragraphs = main_paragraphs(tree)
    headline = tree.css_first("h1")
    headlines = {title, one_line(headline.text()) if headline else title}
    text = "\n".join([line for line in paragraphs[:3] if line.rstrip("¶ ") not in headlines] + paragraphs[3:])
    declared = tree.root.attrs.get("lang") or tree.root.attrs.get("xml:lang") if tree.root else None
    return Article(
        title=title,
        text=text,
        language=detect_language(f"{title}\n{text}", declared or meta.get("og:locale")),
        published=find_published(tree, meta),
    )
