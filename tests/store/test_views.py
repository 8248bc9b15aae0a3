import sqlite3
from contextlib import closing

from tests.support.site import article, paragraphs, redirect


def test_links_are_credited_through_redirects_and_copies(collection, serve):
    links = '<a href="/old">moved</a> <a href="/cut">short</a> <a href="/b" rel="nofollow">advert</a>'
    site = serve(
        {
            "/": f"<title>Front</title><nav>{links}</nav>",
            "/old": redirect("/older"),
            "/older": redirect("/a"),
            "/a": article(1, text=paragraphs(1, 4)),
            "/cut": article(1, text=paragraphs(1, 3)),
            "/b": article(2),
        }
    )
    topic = collection.write("t.yaml", "concepts: [report]\nsynonyms: {report: [laporan]}\n")
    collection.crawl(site, "--topic", topic)
    with closing(sqlite3.connect(collection.data / "crawl.sqlite")) as database:
        query = "SELECT anchor, url FROM index_links JOIN index_articles ON id = target_id"
        assert dict(database.execute(query)) == {"moved": site.url + "/a", "short": site.url + "/a"}
        assert {term for (term,) in database.execute("SELECT term FROM index_synonyms")} == {"report", "laporan"}
