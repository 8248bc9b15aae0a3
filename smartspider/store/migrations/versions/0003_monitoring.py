"""What it takes to follow several subjects from day to day."""

import json
import time
from datetime import datetime

import sqlalchemy as sa
from alembic import op

from smartspider.topics import Topic
from smartspider.topics.naming import name_from

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _topics()
    _marks()
    _seeds()
    _freshness()
    _alerts()
    _first_sight()


def _topics() -> None:
    """Several topics, and which of them each article fits."""
    op.create_table(
        "tags",
        sa.Column("url_id", sa.BigInteger(), primary_key=True),
        sa.Column("topic", sa.Text(), primary_key=True),
        sqlite_with_rowid=False,
    )
    for table in ("examples", "reserve"):
        op.add_column(table, sa.Column("strengths", sa.Text()))
    connection = op.get_bind()
    saved = json.loads(connection.scalar(sa.text("SELECT value FROM options WHERE name = 'topic'")) or "null")
    if saved:
        name = name_from(Topic.from_json(saved).name)
        connection.execute(sa.text("INSERT INTO options VALUES ('topic_name', :name)"), {"name": json.dumps(name)})
        # Those that were kept under an earlier topic wait for `topic apply`. A copy goes with its kept page.
        tagging = """INSERT INTO tags SELECT page.id, :name FROM urls AS page
            JOIN urls AS kept ON kept.id = coalesce(page.duplicate_of, page.id)
            WHERE page.status IN ('kept', 'duplicate') AND NOT kept.outdated
            AND kept.reason NOT LIKE 'stored under an earlier topic%'"""
        connection.execute(sa.text(tagging), {"name": name})


def _marks() -> None:
    """The user's answers."""
    op.create_table(
        "marks",
        sa.Column("url_id", sa.BigInteger(), primary_key=True),
        sa.Column("topic", sa.Text(), primary_key=True),
        sa.Column("relevant", sa.Boolean(), nullable=False),
        sa.Column("marked_at", sa.Text(), nullable=False),
        sa.Column("copy_of", sa.BigInteger()),
        sa.Column("fitted_by", sa.Text()),
        sqlite_with_rowid=False,
    )
    shared = sa.text("copy_of IS NOT NULL")
    op.create_index("marks_shared", "marks", ["copy_of"], sqlite_where=shared, postgresql_where=shared)
    op.create_table(
        "marked_texts",
        sa.Column("url_id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        sa.Column("article", sa.LargeBinary(), nullable=False),
    )


def _seeds() -> None:
    """The sites that a collection remembers, and its watcher's schedule."""
    from smartspider.store.migrations.earlier_seeds import earlier_seeds

    seeds = op.create_table(
        "seeds",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("scheme_guessed", sa.Boolean(), nullable=False),
        sa.Column("added", sa.Float(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("not_stored", sa.Text(), nullable=False),
    )
    op.bulk_insert(seeds, earlier_seeds(op.get_bind()))
    op.create_table(
        "watcher", sa.Column("every", sa.Float(), nullable=False), sa.Column("next_round", sa.Float(), nullable=False)
    )


def _freshness() -> None:
    """When to ask again, and when each site last gave something new."""
    for name in ("asked_at", "answered_at", "news_at", "kept_at"):
        op.add_column("sites", sa.Column(name, sa.Float()))
    for name in ("unanswered", "lulls"):
        op.add_column("sites", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    for name in ("longest_lull", "surveyed_at"):
        op.add_column("sites", sa.Column(name, sa.Float(), nullable=False, server_default="0"))
    op.add_column("sites", sa.Column("surveyed_for", sa.Text()))
    op.add_column("urls", sa.Column("lane", sa.Text()))
    op.add_column("urls", sa.Column("asked_in", sa.Integer()))
    op.add_column("urls", sa.Column("idle_turns", sa.Integer()))
    op.add_column("urls", sa.Column("retry_at", sa.Float()))
    for name, *columns, needed in (
        ("urls_rota", "site", "lane", "asked_in", "id", "lane"),
        ("urls_retries", "site", "retry_at", "retry_at"),
    ):
        where = sa.text(f"{needed} IS NOT NULL")
        op.create_index(name, "urls", columns, sqlite_where=where, postgresql_where=where)
    for name, statuses in (("news_at", "'kept', 'off-topic'"), ("kept_at", "'kept'")):
        latest = f"SELECT site, max(fetched_at) FROM urls WHERE status IN ({statuses})"
        crawled = "run_id IS NOT NULL AND fetched_at IS NOT NULL"
        for site, moment in op.get_bind().execute(sa.text(f"{latest} AND {crawled} GROUP BY site")).all():
            setting = sa.text(f"UPDATE sites SET {name} = :at WHERE name = :site")
            op.execute(setting.bindparams(at=datetime.fromisoformat(moment).timestamp(), site=site))
    # Pages that had been given up get their chance again.
    failed = "status = 'failed' AND (cause IN ('temporary', 'bot-check', 'maintenance') OR http_status = 403)"
    op.execute(sa.text(f"UPDATE urls SET retry_at = :now WHERE {failed}").bindparams(now=time.time()))


def _alerts() -> None:
    """Saved queries, and what has been sent for them."""
    op.create_index("articles_change", "articles", ["change"])
    op.create_table(
        "alerts",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("added", sa.Text(), nullable=False),
        sa.Column("matched_up_to", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "alert_targets",
        sa.Column("alert", sa.Text(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("sent", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("last_sent", sa.Text()),
        sa.Column("failures", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("error", sa.Text()),
        sa.Column("machine", sa.Text()),
        sa.Column("pid", sa.Integer()),
        sa.Column("process_started", sa.Float()),
        sa.Column("claimed_until", sa.Float(), nullable=False, server_default="0"),
    )
    op.create_table(
        "alert_matches",
        sa.Column("url_id", sa.BigInteger(), primary_key=True),
        sa.Column("alert", sa.Text(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "alert_queue",
        sa.Column("alert", sa.Text(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("url_id", sa.BigInteger(), primary_key=True),
        sqlite_with_rowid=False,
    )


def _first_sight() -> None:
    """When each article was first seen, and the views that show it."""
    op.add_column("urls", sa.Column("first_seen", sa.Text()))
    op.add_column("urls", sa.Column("first_url", sa.Text()))
    # Only the latest fetch was recorded. Articles that were stored together were all there by the earliest of theirs,
    # and a kept article is as old as its oldest copy.
    op.execute("""
        UPDATE urls SET first_seen = known.moment FROM (
            SELECT a.url_id, min(u.fetched_at) OVER (PARTITION BY a.change) AS moment
            FROM articles a JOIN urls u ON u.id = a.url_id
        ) AS known WHERE id = known.url_id""")
    op.execute("""
        UPDATE urls SET first_seen = copies.moment FROM (
            SELECT duplicate_of AS kept, min(first_seen) AS moment FROM urls
            WHERE duplicate_of IS NOT NULL GROUP BY duplicate_of
        ) AS copies WHERE id = copies.kept AND copies.moment < first_seen""")
    op.execute("UPDATE urls SET first_seen = fetched_at WHERE status = 'gone'")
    op.execute("DROP VIEW index_articles")
    op.execute("""
        CREATE VIEW index_articles AS
        SELECT u.id, u.url, u.site, a.title, a.text, a.language, a.published, a.expires,
               a.author, a.organisation, a.place, u.fetched_at, a.change, u.first_seen, u.first_url
        FROM urls u JOIN articles a ON a.url_id = u.id WHERE u.status = 'kept'""")
    op.execute("""
        CREATE VIEW index_topics AS
        SELECT t.url_id AS article_id, t.topic FROM tags t JOIN urls u ON u.id = t.url_id WHERE u.status = 'kept'""")
    op.execute("CREATE VIEW index_options AS SELECT name, value FROM options WHERE name = 'meaning'")
