"""A small SQLite file with tables in the shape of the views that the indexer reads."""

import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS index_state (schema_version INTEGER, collection TEXT, changes INTEGER);
    CREATE TABLE IF NOT EXISTS index_articles (
        id INTEGER PRIMARY KEY, url, site, title, text, language, published, expires, author, organisation, place,
        fetched_at, change
    );
    CREATE TABLE IF NOT EXISTS index_copies (article_id INTEGER, url);
    CREATE TABLE IF NOT EXISTS index_links (source_id INTEGER, target_id INTEGER, anchor);
    CREATE TABLE IF NOT EXISTS index_synonyms (group_id INTEGER, term);
    CREATE TABLE IF NOT EXISTS index_outlines (article_id INTEGER, outline);
    DELETE FROM index_articles;
    DELETE FROM index_outlines;
    DELETE FROM index_copies;
    DELETE FROM index_links;
    DELETE FROM index_synonyms;
"""


def write_views(data, articles, schema_version=1, links=(), synonyms=()):
    """Makes `articles` the collection in `data`. Each is a text, or a dict of columns and `also_at` or `outline`.

    A link is (source, target, anchor), by places in `articles`; a place beyond them is a page that is not kept.
    """
    data.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(data / "crawl.sqlite")) as connection, connection:
        connection.executescript(_SCHEMA)
        (changes,) = connection.execute("SELECT coalesce(max(changes), 0) + 1 FROM index_state").fetchone()
        connection.execute("DELETE FROM index_state")
        connection.execute("INSERT INTO index_state VALUES (?, 'test', ?)", (schema_version, changes))
        connection.executemany("INSERT INTO index_links VALUES (3 * ? + 2, 3 * ? + 2, ?)", links)
        terms = [(number, term) for number, group in enumerate(synonyms) for term in group]
        connection.executemany("INSERT INTO index_synonyms VALUES (?, ?)", terms)
        for number, article in enumerate(articles):
            row = {"id": 3 * number + 2, "url": f"https://news.test/{number}", "title": "", "language": "id"}
            row |= {"fetched_at": "2024-01-01T00:00:00+00:00", "change": changes}
            row |= {"text": article} if isinstance(article, str) else article
            row.setdefault("site", urlsplit(row["url"]).netloc)
            copies = [(row["id"], url) for url in row.pop("also_at", [])]
            connection.executemany("INSERT INTO index_copies VALUES (?, ?)", copies)
            if outline := row.pop("outline", None):
                connection.execute("INSERT INTO index_outlines VALUES (?, ?)", (row["id"], outline))
            marks = ", ".join("?" * len(row))
            connection.execute(f"INSERT INTO index_articles ({', '.join(row)}) VALUES ({marks})", list(row.values()))
    return data
