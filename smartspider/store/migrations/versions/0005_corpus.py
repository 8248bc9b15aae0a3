"""What a corpus needs to be audited and made again."""

from datetime import UTC, datetime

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
    """How each run was made. Of earlier crawls, only the times and the ending are known."""
    history = op.create_table(
        "history",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("command", sa.Text, nullable=False),
        sa.Column("started", sa.Text, nullable=False),
        *(sa.Column(name, sa.Text) for name in ("ended", "ending", "release")),
        *(sa.Column(name, sa.Text) for name in ("options", "rules", "topics", "encoder", "counts")),
        sa.Column("rounds", sa.Integer, nullable=False, server_default="1"),
        sa.Column("run_id", sa.Integer),
        sa.Column("merged_from", sa.Text),
    )
    op.create_table(
        "topic_definitions",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("definition", sa.Text, nullable=False),
    )
    earlier = sa.text("SELECT runs.*, collection.id AS collection FROM runs, collection")
    rows = [
        {"id": f"{run.collection}-{run.id}", "number": run.id, "run_id": run.id, "command": "crawl"}
        | {"started": _time(run.started), "ended": run.ending and _time(run.heartbeat), "ending": run.ending}
        for run in op.get_bind().execute(earlier)
    ]
    op.bulk_insert(history, rows)


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _imports() -> None:
    """What an imported record says beyond our own fields."""
    op.add_column("articles", sa.Column("extra", sa.Text()))


def _judging() -> None:
    """What it takes to judge a run's doubtful pages again."""
    op.add_column("learning", sa.Column("last_look", sa.Text))
    op.create_table(
        "unsettled",
        sa.Column("url_id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False),
        sa.Column("run", sa.BigInteger, nullable=False),
        sa.Column("basis", sa.Text, nullable=False),
        sa.Column("since", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
    )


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
