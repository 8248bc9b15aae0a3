"""The tables as the newest migration leaves them. docs/database.md describes them and the indexer's views."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    false,
    text,
)

from indexer.io.fields import FIELDS

REVISION = "0005"

metadata = MetaData()

# SQLite only numbers rows by itself for the type INTEGER, which is 64 bits wide there.
Id = BigInteger().with_variant(Integer, "sqlite")


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


def _counter(name: str, kind: type[Integer] | type[Float[float]] = Integer) -> Column[int]:
    return Column(name, kind, nullable=False, server_default="0")  # type: ignore[arg-type]


collection = Table(
    "collection",
    metadata,
    Column("id", Text, primary_key=True),
    _counter("changes", BigInteger),
)

options = Table(
    "options",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

synonyms = Table(
    "synonyms",
    metadata,
    Column("group_id", Integer, nullable=False),
    Column("term", Text, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("process_started", Float, nullable=False),
    Column("started", Float, nullable=False),
    Column("heartbeat", Float, nullable=False),
    Column("ending", Text),
    _counter("commits", BigInteger),
)

# How the corpus was made. `runs` only says who is crawling.
history = Table(
    "history",
    metadata,
    Column("id", Text, primary_key=True),  # the same in every collection that it is merged into
    Column("number", Integer, nullable=False),  # in the order of recording
    Column("command", Text, nullable=False),
    Column("started", Text, nullable=False),
    *(Column(name, Text) for name in ("ended", "ending", "release")),
    *(Column(name, Text) for name in ("options", "rules", "topics", "encoder", "counts")),  # in JSON
    Column("rounds", Integer, nullable=False, server_default="1"),
    Column("run_id", Integer),
    Column("merged_from", Text),  # the id of the collection in which it ran
)

topic_definitions = Table(
    "topic_definitions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("definition", Text, nullable=False),
)

sites = Table(
    "sites",
    metadata,
    Column("name", Text, primary_key=True),
    _counter("fetches", BigInteger),
    _counter("bytes", BigInteger),
    _counter("fetch_seconds", Float),
    _counter("crawl_seconds", Float),
    _counter("paused_until", Float),
    Column("refresh_run", Integer),
    Column("forgotten", Boolean, nullable=False, server_default=false()),
    Column("holder", Integer),
    Column("heir", Integer),
    _counter("gap", Float),
    # When it was last asked for news, answered, gave a new article, and gave one on topic.
    Column("asked_at", Float),
    Column("answered_at", Float),
    Column("news_at", Float),
    Column("kept_at", Float),
    _counter("unanswered"),
    _counter("lulls"),
    _counter("longest_lull", Float),
    # When all its URLs were last looked over, and under which patterns.
    _counter("surveyed_at", Float),
    Column("surveyed_for", Text),
    _partial_index("sites_forgotten", "name", where="forgotten"),
    _partial_index("sites_held", "holder", where="holder IS NOT NULL"),
)

seeds = Table(
    "seeds",
    metadata,
    Column("key", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("scheme_guessed", Boolean, nullable=False),
    Column("added", Float, nullable=False),
    Column("options", Text, nullable=False),
    Column("not_stored", Text, nullable=False),
)

# One row, which counts only while a watcher holds its lock.
watcher = Table(
    "watcher",
    metadata,
    Column("every", Float, nullable=False),
    Column("next_round", Float, nullable=False),
)

origins = Table(
    "origins",
    metadata,
    Column("origin", Text, primary_key=True),
    Column("missing_page", Text, nullable=False),
)

urls = Table(
    "urls",
    metadata,
    Column("id", Id, primary_key=True),
    Column("key", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("site", Text),
    Column("kind", Text, nullable=False, server_default="page"),
    Column("status", Text, nullable=False),
    Column("cause", Text),
    Column("reason", Text, nullable=False),
    Column("depth", Integer),
    _counter("priority", Float),
    Column("due", Boolean, nullable=False, server_default=false()),
    Column("lease", Integer),
    Column("run_id", Integer),
    _counter("failures"),
    _counter("hops"),
    _counter("doubts"),
    _counter("turn"),
    Column("shape", Text),
    Column("parent_id", BigInteger),
    Column("fruitful", Boolean, nullable=False, server_default=false()),
    Column("fetched_at", Text),
    Column("http_status", Integer),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("title", Text),
    Column("score", Float),
    Column("duplicate_of", BigInteger),
    Column("redirect_to", BigInteger),
    Column("canonical_key", Text),
    Column("verdict", Text),
    Column("split_note", Text),
    Column("failed_check", Text),
    Column("learned", Boolean, nullable=False, server_default=false()),
    Column("outdated", Boolean, nullable=False, server_default=false()),
    Column("reason_code", Text),  # the parts of the reason as codes with values, in JSON
    # The marks of the latest crawls or imports that came to it, and that gave it an outcome.
    Column("seen_by", BigInteger),
    Column("changed_by", BigInteger),
    # Of a listing: whether it is a later page of one, and the highest URL id that is no news to it.
    Column("continues", Boolean, nullable=False, server_default=false()),
    Column("known_up_to", BigInteger),
    # Of what may name new pages: its queue in the rota, the run of its last turn, and its turns since it gave news.
    Column("lane", Text),
    Column("asked_in", Integer),
    Column("idle_turns", Integer),
    Column("retry_at", Float),
    # When it first became a stored article, in ISO 8601 and UTC.
    Column("first_seen", Text),
    Column("first_url", Text),  # of the article whose place it took
    Index("urls_key", "key", unique=True),
    Index("urls_origin", "origin"),
    _partial_index("urls_by_depth", "site", "turn", "depth", "id", where="due AND lease IS NULL"),
    # Only best-first crawls give a priority, so others pay nothing for this.
    _partial_index("urls_by_priority", "site", "priority", where="due AND lease IS NULL AND priority > 0"),
    _partial_index("urls_due_sitemaps", "site", "id", where="due AND kind = 'sitemap'"),
    _partial_index("urls_rota", "site", "lane", "asked_in", "id", where="lane IS NOT NULL"),
    _partial_index("urls_retries", "site", "retry_at", where="retry_at IS NOT NULL"),
    _partial_index("urls_leased", "lease", where="lease IS NOT NULL"),
    _partial_index("urls_due_by_shape", "shape", where="due"),
    _partial_index("urls_trapped", "shape", where="cause = 'trap'"),
    _partial_index("urls_forgotten", "id", where="cause = 'forgotten'"),
    _partial_index("urls_copies", "duplicate_of", where="duplicate_of IS NOT NULL"),
    _partial_index("urls_redirects", "redirect_to", where="redirect_to IS NOT NULL"),
    _partial_index("urls_seen", "seen_by", where="seen_by IS NOT NULL"),
    _partial_index("urls_changed", "changed_by", where="changed_by IS NOT NULL"),
    sqlite_autoincrement=True,
)

articles = Table(
    "articles",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("change", BigInteger, nullable=False),
    Column("language", Text),
    Column("published", Text),
    *(Column(field.name, Float if field.kind == "number" else Text) for field in FIELDS),
    Column("title", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("outline", Text),
    Column("extra", Text),
    Index("articles_change", "change"),
    _counter("words"),
    Index("articles_sizes", "language", "words", "url_id"),
)

# The topics that each stored article fits, by name.
tags = Table(
    "tags",
    metadata,
    Column("url_id", BigInteger, primary_key=True),
    Column("topic", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# Articles that the run which stored them has yet to judge for the last time.
unsettled = Table(
    "unsettled",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("run", BigInteger, nullable=False),  # the mark of a crawl or import
    Column("basis", Text, nullable=False),
    Column("since", Text, nullable=False),
    Column("note", Text, nullable=False),
)

parts = Table(
    "parts",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("stem", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("pager", Text, nullable=False),
    Column("article", Text, nullable=False),
    Index("parts_stem", "stem"),
)

links = Table(
    "links",
    metadata,
    Column("source_id", BigInteger, primary_key=True),
    Column("target_id", BigInteger, primary_key=True),
    Column("relation", SmallInteger, nullable=False),
    Column("anchor", Text, nullable=False),
    sqlite_with_rowid=False,
)

alerts = Table(
    "alerts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("query", Text, nullable=False),
    Column("added", Text, nullable=False),
    Column("matched_up_to", BigInteger, nullable=False),  # a change count
)

alert_targets = Table(
    "alert_targets",
    metadata,
    Column("alert", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("address", Text, nullable=False),
    _counter("sent", BigInteger),
    Column("last_sent", Text),
    _counter("failures"),
    Column("error", Text),
    # The process that is sending to it.
    Column("machine", Text),
    Column("pid", Integer),
    Column("process_started", Float),
    _counter("claimed_until", Float),
)

alert_matches = Table(
    "alert_matches",
    metadata,
    Column("url_id", BigInteger, primary_key=True),
    Column("alert", Text, primary_key=True),
    sqlite_with_rowid=False,
)

alert_queue = Table(
    "alert_queue",
    metadata,
    Column("alert", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("url_id", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

link_evidence = Table(
    "link_evidence",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("clues", Text, nullable=False),
    Column("relevance", Float),
)

learning = Table(
    "learning",
    metadata,
    Column("basis", Text, primary_key=True),
    Column("highest_lot", BigInteger, nullable=False),
    Column("last_look", Text),  # a digest of all that the reserve was last judged with
)

examples = Table(
    "examples",
    metadata,
    Column("key", Text, primary_key=True),
    Column("lot", BigInteger, nullable=False),
    Column("strength", Float, nullable=False),
    Column("words", Text, nullable=False),
    Column("strengths", Text),
    Index("examples_lot", "lot", unique=True),
)

reserve = Table(
    "reserve",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("belief", Float, nullable=False),
    Column("strength", Float),
    Column("note", Text, nullable=False),
    Column("article", LargeBinary, nullable=False),
    Column("strengths", Text),
    Index("reserve_belief", "belief"),
)

marks = Table(
    "marks",
    metadata,
    Column("url_id", BigInteger, primary_key=True),
    Column("topic", Text, primary_key=True),
    Column("relevant", Boolean, nullable=False),
    Column("marked_at", Text, nullable=False),
    Column("copy_of", BigInteger),
    Column("fitted_by", Text),
    _partial_index("marks_shared", "copy_of", where="copy_of IS NOT NULL"),
    sqlite_with_rowid=False,
)

marked_texts = Table(
    "marked_texts",
    metadata,
    Column("url_id", Id, primary_key=True, autoincrement=False),
    Column("article", LargeBinary, nullable=False),
)

fingerprints = Table(
    "fingerprints",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("url_id", BigInteger, primary_key=True),
    Column("digest", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

shapes = Table(
    "shapes",
    metadata,
    Column("shape", Text, primary_key=True),
    _counter("fruitful"),
    _counter("barren", Float),
    _counter("scouted"),
)
