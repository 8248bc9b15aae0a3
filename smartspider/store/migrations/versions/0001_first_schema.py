"""The first schema."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

VIEWS = {
    "index_state": "SELECT 1 AS schema_version, id AS collection, changes FROM collection",
    "index_articles": """
        SELECT u.id, u.url, u.site, a.title, a.text, a.language, a.published, a.expires,
               a.author, a.organisation, a.place, u.fetched_at, a.change
        FROM urls u JOIN articles a ON a.url_id = u.id WHERE u.status = 'kept'""",
    "index_copies": "SELECT duplicate_of AS article_id, url FROM urls WHERE duplicate_of IS NOT NULL",
    "index_links": """
        SELECT l.source_id, COALESCE(landing.duplicate_of, landing.id) AS target_id, l.anchor
        FROM links l JOIN urls linked ON linked.id = l.target_id
        JOIN urls landing ON landing.id = COALESCE(linked.redirect_to, linked.id)
        WHERE l.relation = 0""",
    "index_synonyms": "SELECT group_id, term FROM synonyms",
}


def upgrade() -> None:
    op.create_table(
        "articles",
        sa.Column("url_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("published", sa.Text(), nullable=True),
        sa.Column("expires", sa.Text(), nullable=True),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("organisation", sa.Text(), nullable=True),
        sa.Column("place", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("url_id"),
    )
    op.create_table(
        "collection",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("changes", sa.BigInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "examples",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("lot", sa.BigInteger(), nullable=False),
        sa.Column("strength", sa.Float(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("examples_lot", "examples", ["lot"], unique=True)
    op.create_table(
        "fingerprints",
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("url_id", sa.BigInteger(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("key", "url_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "learning",
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("highest_lot", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("basis"),
    )
    op.create_table(
        "link_evidence",
        sa.Column("url_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False),
        sa.Column("clues", sa.Text(), nullable=False),
        sa.Column("relevance", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("url_id"),
    )
    op.create_table(
        "links",
        sa.Column("source_id", sa.BigInteger(), nullable=False),
        sa.Column("target_id", sa.BigInteger(), nullable=False),
        sa.Column("relation", sa.SmallInteger(), nullable=False),
        sa.Column("anchor", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("source_id", "target_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "options",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "origins",
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("missing_page", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("origin"),
    )
    op.create_table(
        "parts",
        sa.Column("url_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False),
        sa.Column("stem", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("pager", sa.Text(), nullable=False),
        sa.Column("article", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("url_id"),
    )
    op.create_index("parts_stem", "parts", ["stem"])
    op.create_table(
        "reserve",
        sa.Column("url_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False, nullable=False),
        sa.Column("belief", sa.Float(), nullable=False),
        sa.Column("strength", sa.Float(), nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("article", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("url_id"),
    )
    op.create_index("reserve_belief", "reserve", ["belief"])
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
        sa.Column("process_started", sa.Float(), nullable=False),
        sa.Column("started", sa.Float(), nullable=False),
        sa.Column("heartbeat", sa.Float(), nullable=False),
        sa.Column("ending", sa.Text(), nullable=True),
        sa.Column("commits", sa.BigInteger(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "shapes",
        sa.Column("shape", sa.Text(), nullable=False),
        sa.Column("fruitful", sa.Integer(), server_default="0", nullable=False),
        sa.Column("barren", sa.Float(), server_default="0", nullable=False),
        sa.Column("scouted", sa.Integer(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("shape"),
    )
    op.create_table(
        "sites",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("fetches", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("bytes", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("fetch_seconds", sa.Float(), server_default="0", nullable=False),
        sa.Column("crawl_seconds", sa.Float(), server_default="0", nullable=False),
        sa.Column("paused_until", sa.Float(), server_default="0", nullable=False),
        sa.Column("refresh_run", sa.Integer(), nullable=True),
        sa.Column("forgotten", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("holder", sa.Integer(), nullable=True),
        sa.Column("heir", sa.Integer(), nullable=True),
        sa.Column("gap", sa.Float(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    held = sa.text("holder IS NOT NULL")
    op.create_index("sites_held", "sites", ["holder"], sqlite_where=held, postgresql_where=held)
    op.create_index(
        "sites_forgotten", "sites", ["name"], sqlite_where=sa.text("forgotten"), postgresql_where=sa.text("forgotten")
    )
    op.create_table(
        "synonyms", sa.Column("group_id", sa.Integer(), nullable=False), sa.Column("term", sa.Text(), nullable=False)
    )
    op.create_table(
        "urls",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("site", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), server_default="page", nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=True),
        sa.Column("priority", sa.Float(), server_default="0", nullable=False),
        sa.Column("due", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("lease", sa.Integer(), nullable=True),
        sa.Column("run_id", sa.Integer(), nullable=True),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("hops", sa.Integer(), server_default="0", nullable=False),
        sa.Column("doubts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("turn", sa.Integer(), server_default="0", nullable=False),
        sa.Column("shape", sa.Text(), nullable=True),
        sa.Column("parent_id", sa.BigInteger(), nullable=True),
        sa.Column("fruitful", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("fetched_at", sa.Text(), nullable=True),
        sa.Column("http_status", sa.Integer(), nullable=True),
        sa.Column("etag", sa.Text(), nullable=True),
        sa.Column("last_modified", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("score", sa.Float(), nullable=True),
        sa.Column("duplicate_of", sa.BigInteger(), nullable=True),
        sa.Column("redirect_to", sa.BigInteger(), nullable=True),
        sa.Column("canonical_key", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "urls_by_depth",
        "urls",
        ["site", "turn", "depth", "id"],
        sqlite_where=sa.text("due AND lease IS NULL"),
        postgresql_where=sa.text("due AND lease IS NULL"),
    )
    op.create_index(
        "urls_by_priority",
        "urls",
        ["site", "priority"],
        sqlite_where=sa.text("due AND lease IS NULL AND priority > 0"),
        postgresql_where=sa.text("due AND lease IS NULL AND priority > 0"),
    )
    op.create_index(
        "urls_copies",
        "urls",
        ["duplicate_of"],
        sqlite_where=sa.text("duplicate_of IS NOT NULL"),
        postgresql_where=sa.text("duplicate_of IS NOT NULL"),
    )
    op.create_index(
        "urls_due_by_shape", "urls", ["shape"], sqlite_where=sa.text("due"), postgresql_where=sa.text("due")
    )
    op.create_index(
        "urls_due_sitemaps",
        "urls",
        ["site", "id"],
        sqlite_where=sa.text("due AND kind = 'sitemap'"),
        postgresql_where=sa.text("due AND kind = 'sitemap'"),
    )
    op.create_index(
        "urls_forgotten",
        "urls",
        ["id"],
        sqlite_where=sa.text("cause = 'forgotten'"),
        postgresql_where=sa.text("cause = 'forgotten'"),
    )
    op.create_index("urls_key", "urls", ["key"], unique=True)
    op.create_index(
        "urls_leased",
        "urls",
        ["lease"],
        sqlite_where=sa.text("lease IS NOT NULL"),
        postgresql_where=sa.text("lease IS NOT NULL"),
    )
    op.create_index("urls_origin", "urls", ["origin"])
    op.create_index(
        "urls_redirects",
        "urls",
        ["redirect_to"],
        sqlite_where=sa.text("redirect_to IS NOT NULL"),
        postgresql_where=sa.text("redirect_to IS NOT NULL"),
    )
    op.create_index(
        "urls_trapped",
        "urls",
        ["shape"],
        sqlite_where=sa.text("cause = 'trap'"),
        postgresql_where=sa.text("cause = 'trap'"),
    )
    op.execute(sa.text("INSERT INTO collection (id) VALUES (:id)").bindparams(id=uuid.uuid4().hex))
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
