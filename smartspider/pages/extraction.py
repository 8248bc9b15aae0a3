"""The article in a page."""

from smartspider.article import Article
from smartspider.pages.body.selection import main_text
from smartspider.pages.document import Document
from smartspider.pages.language import detect_language
from smartspider.pages.metadata import find_description, find_published, find_title, meta_values


def extract_article(document: Document) -> Article:
    """The page's article. Its text is empty when there is none, as on a bare list of links."""
    tree = document.tree
    meta = meta_values(tree)
    title = find_title(tree, meta, document.url)
    text = "\n".join(main_text(tree, title, find_description(meta)).lines)
    declared = tree.root.attrs.get("lang") or tree.root.attrs.get("xml:lang") if tree.root else None
    return Article(
        title=title,
        text=text,
        language=detect_language(f"{title}\n{text}", declared or meta.get("og:locale")),
        published=find_published(tree, meta),
    )
