from urllib.error import HTTPError, URLError
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from selectolax.lexbor import LexborHTMLParser

from indexer.analysis import stem, tokenize
from smartspider.base.article import Article
from smartspider.cli.demo.command import DEMO_QUERIES, DEMO_TOPIC
from smartspider.cli.demo.server import serve_demo_site
from smartspider.topics import load_topic, make_scorer

OFF_TOPIC = {
    "/en/sourdough-starter.html",
    "/en/garden-spiders.html",
    "/en/balcony-tomatoes.html",
    "/id/rendang-rumahan.html",
    "/id/mendaki-musim-hujan.html",
    "/id/servis-bulu-tangkis.html",
    "/id/kompos-dapur.html",
}
COPIES = {
    "/archive/colour-contrast.html": "/en/colour-contrast.html",
    "/archive/phone-first.html": "/en/responsive-layout.html",
    "/archive/palet-kecil.html": "/id/memilih-warna.html",
}


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=10) as response:
        return response.read().decode(response.headers.get_content_charset())


@pytest.fixture(scope="module")
def pages():
    """Every page that links lead to; a broken link fails the fetch."""
    found, queue = {}, ["/"]
    with serve_demo_site() as base:
        for path in queue:
            if path not in found:
                found[path] = LexborHTMLParser(fetch(urljoin(base, path)))
                queue += [link.attributes["href"] for link in found[path].css("a")]
    return found


@pytest.fixture(scope="module")
def articles(pages):
    return {
        path: Article(
            title=page.css_first("h1").text(),
            text="\n".join(paragraph.text() for paragraph in page.css("article p")),
            language=page.css_first("html").attributes["lang"],
            published=page.css_first("time").attributes["datetime"],
        )
        for path, page in pages.items()
        if page.css_first("article")
    }


def test_links_reach_every_page(pages):
    assert len(pages) == len(list(DEMO_TOPIC.with_name("site").rglob("*.html"))) == 21


def test_the_balanced_score_separates_the_articles_with_room_to_spare(articles):
    scorer = make_scorer(load_topic(DEMO_TOPIC), "balanced")
    scores = {path: scorer.score(article) for path, article in articles.items()}
    assert {path for path, relevance in scores.items() if not relevance.on_topic} == OFF_TOPIC
    assert all(abs(relevance.score / scorer.threshold - 1) > 0.2 for relevance in scores.values())


def test_copies_repeat_their_originals(articles):
    assert all(articles[original].text.startswith(articles[copy].text) for copy, original in COPIES.items())
    assert any(articles[original].text != articles[copy].text for copy, original in COPIES.items())
    assert any(articles[original].title != articles[copy].title for copy, original in COPIES.items())


def test_each_query_names_an_article_in_its_language(articles):
    for query, path in zip(DEMO_QUERIES, ["/id/memilih-warna.html", "/en/responsive-layout.html"], strict=True):
        article = articles[path]
        title = {stem(word, article.language) for word in tokenize(article.title)}
        assert {stem(word, article.language) for word in tokenize(query)} <= title


def test_it_serves_only_the_site_and_only_while_open(capfd):
    with serve_demo_site() as base:
        assert urlsplit(base).hostname == "127.0.0.1"
        assert "User-agent" in fetch(base + "robots.txt")
        with pytest.raises(HTTPError, match="404"):
            fetch(base + "../web-design.yaml")
    with pytest.raises(URLError):
        fetch(base)
    assert capfd.readouterr().err == ""
