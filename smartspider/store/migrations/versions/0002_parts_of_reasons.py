"""Columns for counts, pagination and the parts of a reason, which are filled from its unchanged wording."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

OUTDATED, LEARNED = "judged before the topic or its scoring changed: ", "learned to be on topic"
SPLIT, CHECK = "split over pages: ", "; the last check failed: "
TEXTS, FLAGS = ("verdict", "split_note", "failed_check"), ("learned", "outdated")


def upgrade() -> None:
    for name in TEXTS:
        op.add_column("urls", sa.Column(name, sa.Text()))
    for name in ("seen_by", "changed_by", "known_up_to"):
        op.add_column("urls", sa.Column(name, sa.BigInteger()))
    for index, name in (("urls_seen", "seen_by"), ("urls_changed", "changed_by")):
        where = sa.text(f"{name} IS NOT NULL")
        op.create_index(index, "urls", [name], sqlite_where=where, postgresql_where=where)
    for name in (*FLAGS, "continues"):
        op.add_column("urls", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False))
    urls = sa.table("urls", *map(sa.column, ("id", "reason", *TEXTS, *FLAGS)))
    marked = sa.or_(*(urls.c.reason.contains(mark) for mark in (OUTDATED, LEARNED, SPLIT, CHECK)))
    query = sa.select(urls.c.id, urls.c.reason).where(marked).order_by(urls.c.id).limit(1000)
    fill, connection, last = sa.update(urls).where(urls.c.id == sa.bindparam("url_id")), op.get_bind(), 0
    while rows := connection.execute(query.where(urls.c.id > last)).all():
        connection.execute(fill, [{"url_id": url_id, **_parts(reason)} for url_id, reason in rows])
        last = rows[-1].id


def _parts(reason: str) -> dict[str, Any]:
    rest, _, check = reason.removeprefix(OUTDATED).partition(CHECK)
    verdict, split, note = rest.partition(f"; {SPLIT}")
    return {
        "verdict": None if verdict == reason else verdict,
        "split_note": SPLIT + note if split else None,
        "failed_check": check or None,
        "learned": reason.startswith(LEARNED),
        "outdated": reason.startswith(OUTDATED),
    }
