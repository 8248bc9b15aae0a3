"""What a search site for one field needs."""

import json
import re

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# Model-written.
_VACANCY = re.compile(r"\b(?:jobs?|vacanc(?:y|ies)|careers?|hiring|lowongan|loker|karie?r|rekrutmen)\b")
_EVENT = re.compile(r"\b(?:events?|tickets?|festival|concert|webinar|seminar|fair|expo|acara|agenda|tiket|konser)\b")


def upgrade() -> None:
    _fields()
    _sections()
    _reasons()
    _view_of_articles()


def _fields() -> None:
    """What a vacancy or an event says of itself."""
    for name in ("type", "employment", "salary_currency", "salary_period"):
        op.add_column("articles", sa.Column(name, sa.Text()))
    for name in ("salary_min", "salary_max", "salary_monthly"):
        op.add_column("articles", sa.Column(name, sa.Float()))
    op.execute("UPDATE articles SET type = 'article' WHERE coalesce(organisation, place, expires) IS NULL")
    _tell_adverts_apart()
    # The rest is in the pages, and a refresh that sent these would be answered "not modified".
    op.execute("""
        UPDATE urls SET etag = NULL, last_modified = NULL
        WHERE coalesce(etag, last_modified) IS NOT NULL AND (
            status IN ('kept', 'duplicate') OR cause IN ('script', 'part') OR (status = 'no-content' AND kind = 'page')
        )""")


def _tell_adverts_apart() -> None:
    """Whether an advert was a vacancy or an event was not stored, but its words often say."""
    connection = op.get_bind()
    adverts = """SELECT u.id, u.url, a.title, a.place FROM articles a JOIN urls u ON u.id = a.url_id
        WHERE a.type IS NULL AND u.status = 'kept'"""
    typed = []
    for url_id, url, title, place in connection.execute(sa.text(adverts)):
        words, places = f"{url} {title}".lower().replace("_", " "), (place or "").split("; ")
        is_event = "Online" in places or bool(_EVENT.search(words))
        if "Remote" in places or is_event != bool(_VACANCY.search(words)):
            typed.append({"id": url_id, "type": "event" if is_event and "Remote" not in places else "job"})
    if typed:
        op.execute("UPDATE collection SET changes = changes + 1")
        typing = "UPDATE articles SET type = :type, change = (SELECT changes FROM collection) WHERE url_id = :id"
        connection.execute(sa.text(typing), typed)


def _view_of_articles() -> None:
    op.execute("DROP VIEW index_articles")
    op.execute("""
        CREATE VIEW index_articles AS
        SELECT u.id, u.url, u.site, a.title, a.text, a.language, a.published, a.expires,
               a.author, a.organisation, a.place, u.fetched_at, a.change, u.first_seen, u.first_url,
               a.type, a.employment, a.salary_min, a.salary_max, a.salary_currency, a.salary_period, a.salary_monthly
        FROM urls u JOIN articles a ON a.url_id = u.id WHERE u.status = 'kept'""")


def _sections() -> None:
    """Each article's headings, lists and code."""
    op.add_column("articles", sa.Column("outline", sa.Text()))
    op.execute("""
        CREATE VIEW index_outlines AS
        SELECT a.url_id AS article_id, a.outline FROM articles a JOIN urls u ON u.id = a.url_id
        WHERE u.status = 'kept' AND a.outline IS NOT NULL""")


def _reasons() -> None:
    """A reason as a code with values. A note in the reserve becomes JSON, to hold one too."""
    op.add_column("urls", sa.Column("reason_code", sa.Text()))
    connection = op.get_bind()
    for url_id, note in connection.execute(sa.text("SELECT url_id, note FROM reserve WHERE note <> ''")).all():
        values = {"id": url_id, "note": json.dumps(note)}
        connection.execute(sa.text("UPDATE reserve SET note = :note WHERE url_id = :id"), values)
