"""What a corpus needs to be audited and made again."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    _runs()
    _imports()
    _judging()
    _sizes()


def _runs() -> None:
    """How each run was made."""


def _imports() -> None:
    """What an imported record says beyond our own fields."""
    op.add_column("articles", sa.Column("extra", sa.Text()))


def _judging() -> None:
    """What it takes to judge a run's doubtful pages again."""


def _sizes() -> None:
    """Each article's number of words, in an index from which `status` adds them up."""
    op.add_column("articles", sa.Column("words", sa.Integer(), nullable=False, server_default="0"))
    connection, last = op.get_bind(), -1
    texts = sa.text("SELECT url_id, text FROM articles WHERE url_id > :last ORDER BY url_id LIMIT 500")
    while rows := connection.execute(texts, {"last": last}).all():
        counts = [{"id": url_id, "words": len(text.split())} for url_id, text in rows]
        connection.execute(sa.text("UPDATE articles SET words = :words WHERE url_id = :id"), counts)
        last = rows[-1].url_id
    op.create_index("articles_sizes", "articles", ["language", "words", "url_id"])
