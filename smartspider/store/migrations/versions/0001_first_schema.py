"""The first schema."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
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


def _partial_index(name: str, table: str, columns: list[str], where: str) -> None:
    op.create_index(name, table, columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where))


def upgrade() -> None:
    op.create_table(
        "articles",
        sa.Column("url_id", ID, autoincrement=False, primary_key=True),
        sa.Column("change", sa.BigInteger(), nullable=False),
        sa.Column("language", sa.Text()),
        sa.Column("published", sa.Text()),
        sa.Column("expires", sa.Text()),
        sa.Column("author", sa.Text()),
        sa.Column("organisation", sa.Text()),
        sa.Column("place", sa.Text()),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
    )
    op.create_table(
        "collection",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("changes", sa.BigInteger(), server_default="0", nullable=False),
    )
    op.create_table(
        "examples",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("lot", sa.BigInteger(), nullable=False),
        sa.Column("strength", sa.Float(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
    )
    op.create_index("examples_lot", "examples", ["lot"], unique=True)
    op.create_table(
        "fingerprints",
        sa.Column("key", sa.BigInteger(), primary_key=True),
        sa.Column("url_id", sa.BigInteger(), primary_key=True),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "learning",
        sa.Column("basis", sa.Text(), primary_key=True),
        sa.Column("highest_lot", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "link_evidence",
        sa.Column("url_id", ID, autoincrement=False, primary_key=True),
        sa.Column("clues", sa.Text(), nullable=False),
        sa.Column("relevance", sa.Float()),
    )
    op.create_table(
        "links",
        sa.Column("source_id", sa.BigInteger(), primary_key=True),
        sa.Column("target_id", sa.BigInteger(), primary_key=True),
        sa.Column("relation", sa.SmallInteger(), nullable=False),
        sa.Column("anchor", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "options",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("value", sa.Text(), nullable=False),
    )
    op.create_table(
        "origins",
        sa.Column("origin", sa.Text(), primary_key=True),
        sa.Column("missing_page", sa.Text(), nullable=False),
    )
    op.create_table(
        "parts",
        sa.Column("url_id", ID, autoincrement=False, primary_key=True),
        sa.Column("stem", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("pager", sa.Text(), nullable=False),
        sa.Column("article", sa.Text(), nullable=False),
    )
    op.create_index("parts_stem", "parts", ["stem"])
    op.create_table(
        "reserve",
        sa.Column("url_id", ID, autoincrement=False, primary_key=True),
        sa.Column("belief", sa.Float(), nullable=False),
        sa.Column("strength", sa.Float()),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("article", sa.LargeBinary(), nullable=False),
    )
    op.create_index("reserve_belief", "reserve", ["belief"])
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("machine", sa.Text(), nullable=False),
        sa.Column("pid", sa.Integer(), nullable=False),
        sa.Column("process_started", sa.Float(), nullable=False),
        sa.Column("started", sa.Float(), nullable=False),
        sa.Column("heartbeat", sa.Float(), nullable=False),
        sa.Column("ending", sa.Text()),
        sa.Column("commits", sa.BigInteger(), server_default="0", nullable=False),
    )
    op.create_table(
        "shapes",
        sa.Column("shape", sa.Text(), primary_key=True),
        sa.Column("fruitful", sa.Integer(), server_default="0", nullable=False),
        sa.Column("barren", sa.Float(), server_default="0", nullable=False),
        sa.Column("scouted", sa.Integer(), server_default="0", nullable=False),
    )
    op.create_table(
        "sites",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("fetches", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("bytes", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("fetch_seconds", sa.Float(), server_default="0", nullable=False),
        sa.Column("crawl_seconds", sa.Float(), server_default="0", nullable=False),
        sa.Column("paused_until", sa.Float(), server_default="0", nullable=False),
        sa.Column("refresh_run", sa.Integer()),
        sa.Column("forgotten", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("holder", sa.Integer()),
        sa.Column("heir", sa.Integer()),
        sa.Column("gap", sa.Float(), server_default="0", nullable=False),
    )
    _partial_index("sites_held", "sites", ["holder"], "holder IS NOT NULL")
    _partial_index("sites_forgotten", "sites", ["name"], "forgotten")
    op.create_table(
        "synonyms", sa.Column("group_id", sa.Integer(), nullable=False), sa.Column("term", sa.Text(), nullable=False)
    )
    op.create_table(
        "urls",
        sa.Column("id", ID, primary_key=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("site", sa.Text()),
        sa.Column("kind", sa.Text(), server_default="page", nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("cause", sa.Text()),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer()),
        sa.Column("priority", sa.Float(), server_default="0", nullable=False),
        sa.Column("due", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("lease", sa.Integer()),
        sa.Column("run_id", sa.Integer()),
        sa.Column("failures", sa.Integer(), server_default="0", nullable=False),
        sa.Column("hops", sa.Integer(), server_default="0", nullable=False),
        sa.Column("doubts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("turn", sa.Integer(), server_default="0", nullable=False),
        sa.Column("shape", sa.Text()),
        sa.Column("parent_id", sa.BigInteger()),
        sa.Column("fruitful", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("fetched_at", sa.Text()),
        sa.Column("http_status", sa.Integer()),
        sa.Column("etag", sa.Text()),
        sa.Column("last_modified", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("score", sa.Float()),
        sa.Column("duplicate_of", sa.BigInteger()),
        sa.Column("redirect_to", sa.BigInteger()),
        sa.Column("canonical_key", sa.Text()),
        sqlite_autoincrement=True,
    )
    _partial_index("urls_by_depth", "urls", ["site", "turn", "depth", "id"], "due AND lease IS NULL")
    _partial_index("urls_by_priority", "urls", ["site", "priority"], "due AND lease IS NULL AND priority > 0")
    _partial_index("urls_copies", "urls", ["duplicate_of"], "duplicate_of IS NOT NULL")
    _partial_index("urls_due_by_shape", "urls", ["shape"], "due")
    _partial_index("urls_due_sitemaps", "urls", ["site", "id"], "due AND kind = 'sitemap'")
    _partial_index("urls_forgotten", "urls", ["id"], "cause = 'forgotten'")
    op.create_index("urls_key", "urls", ["key"], unique=True)
    _partial_index("urls_leased", "urls", ["lease"], "lease IS NOT NULL")
    op.create_index("urls_origin", "urls", ["origin"])
    _partial_index("urls_redirects", "urls", ["redirect_to"], "redirect_to IS NOT NULL")
    _partial_index("urls_trapped", "urls", ["shape"], "cause = 'trap'")
    op.execute(sa.text("INSERT INTO collection (id) VALUES (:id)").bindparams(id=uuid.uuid4().hex))
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
