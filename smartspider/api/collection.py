"""`Collection`. Each method imports what it needs, so a search loads neither Scrapy nor SQLAlchemy."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import wraps
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeVar

from indexer import command as indexing
from indexer.errors import IndexerError
from indexer.io.location import MODEL_NAME, default_data_folder
from indexer.io.postgres import VARIABLE, is_like_an_address
from indexer.io.program import lasting_objects
from indexer.io.when import When, parse_when
from smartspider.base import console
from smartspider.base.errors import DamageError, UsageError, UserError
from smartspider.base.keywords import listed, parse_keywords
from smartspider.base.phrases import LANGUAGES, worded
from smartspider.exchange.options import add_export_arguments, add_import_arguments
from smartspider.monitoring.digest.options import USUAL_PERIOD

if TYPE_CHECKING:
    from argparse import Namespace

    from indexer.query.suggesting import Suggestion
    from indexer.ranking.results import SearchResult
    from indexer.searcher import Searcher
    from smartspider.api.following import TopicAdded, TopicRemoved
    from smartspider.api.snapshot import Snapshot
    from smartspider.collection.applying import Reapplied
    from smartspider.collection.choices import RuleChoices
    from smartspider.crawl.options import CrawlOptions
    from smartspider.exchange.importing import Added
    from smartspider.monitoring.digest.report import Digest
    from smartspider.monitoring.sending import Delivery
    from smartspider.store import Database
    from smartspider.topics.classifier import Classifier

P = ParamSpec("P")
T = TypeVar("T")
Place = str | os.PathLike[str]
Record = Mapping[str, Any]
Facts = dict[str, Any]

_LARGE_TABLE = 50_000


class Crawled(NamedTuple):
    ending: str  # such as finished, max-pages or max-time
    pages: int  # fetched in this run
    counts: dict[str, int]  # this run's pages, by outcome
    articles: int  # in the whole collection


class NoCollectionError(UserError):
    """The database could not be opened, most often because nothing has been crawled."""


def _public(method: Callable[P, T]) -> Callable[P, T]:
    """Makes a UserError of a mistaken keyword, and of the indexer's errors."""
    parameters = signature(method)

    @wraps(method)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            parameters.bind(*args, **kwargs)
        except TypeError as error:
            raise UsageError(f"{error}; see help({method.__qualname__})") from None
        try:
            return method(*args, **kwargs)
        except IndexerError as error:
            raise UserError(str(error)) from None

    return checked


def _worded(report: dict[str, Any], language: str) -> dict[str, Any]:
    if language not in LANGUAGES:
        raise UsageError(f"there is no wording in {language!r}; choose from {', '.join(LANGUAGES)}")
    return dict(worded(report, language))


class Collection:
    """Articles, and the model that searches them.

    Keyword options are the flags of the command of the same name: `--max-pages 5` is `max_pages=5`.
    Progress goes to sys.stderr, and a mistake raises UserError.
    """

    @_public
    def __init__(self, folder: Place | None = None, database: str | None = None) -> None:
        """`folder` is `--data` and `database` is `--database`, with their defaults. Nothing is opened yet."""
        if not isinstance(folder, str | os.PathLike | None) or not isinstance(database, str | None):
            raise UsageError("give the folder as a path, and the database as a postgresql:// address")
        if is_like_an_address(str(folder)):
            raise UsageError("that is an address, not a folder; name a server with database=")
        self.folder = default_data_folder() if folder is None else Path(folder).expanduser()
        self.database = os.environ.get(VARIABLE, "") if database is None else database
        self._searcher: Searcher | None = None
        self._opening = threading.Lock()

    def __repr__(self) -> str:
        return f"Collection({str(self.folder)!r})"

    @_public
    def crawl(self, seed: str | Iterable[str] = (), *more: str, **options: Any) -> Crawled:
        """Fetches sites and keeps their on-topic articles, in a child process that KeyboardInterrupt stops."""
        from smartspider.api.child import crawl_in_child

        return Crawled(**crawl_in_child(self._crawl_options([*listed(seed), *more], options)))

    @_public
    def run(self, seed: str | Iterable[str] = (), *more: str, **options: Any) -> Crawled:
        """`crawl` and `index`, with the options of both. Articles can be searched seconds after they are kept."""
        from smartspider.api.child import crawl_in_child

        crawling, arguments = self._run_options([*listed(seed), *more], options)
        updates = indexing.beside_a_crawl(arguments)
        try:
            with updates:
                crawled = Crawled(**crawl_in_child(crawling))
        except KeyboardInterrupt:  # which is how a crawl without limits usually ends
            with suppress(IndexerError):
                indexing.run(arguments)
            raise
        indexing.run(arguments)
        self.send_alerts()
        return crawled

    @_public
    def watch(
        self,
        seed: str | Iterable[str] = (),
        *more: str,
        every: str | timedelta | None = None,
        rounds: int | None = None,
        **options: Any,
    ) -> None:
        """Looks for new articles round after round, until KeyboardInterrupt or SIGTERM. Takes the options of `run`."""
        from smartspider.api.watching import watch
        from smartspider.monitoring.options import add_watch_arguments

        period = f"{every.total_seconds():f}s" if isinstance(every, timedelta) else every
        own = parse_keywords("watch", add_watch_arguments, {"every": period, "rounds": rounds})
        watch(*self._run_options([*listed(seed), *more], options), own.every, own.rounds)

    @_public
    def sites(self) -> list[dict[str, Any]]:
        """The remembered seeds, as `sites --json` prints them."""
        with self.snapshot() as snapshot:
            return list(worded(snapshot.seeds()))

    @_public
    def drop_sites(self, names: str | Iterable[str]) -> list[str]:
        """Stops crawling these sites or seeds, and keeps their articles. Returns the seeds that were dropped."""
        from smartspider.collection.seeds import drop

        with self._open() as database, database.write() as connection:
            return drop(connection, list(map(str, listed(names))))

    @_public
    def add(self, source: Place | Record | Iterable[Place | Record], **options: Any) -> Added:
        """Takes in records with `url`, `title` and `text`, files, folders or other collections, as `import` does."""
        from smartspider.api.merging import merge_and_import

        arguments = parse_keywords("import", add_import_arguments, options)
        arguments.data, arguments.database = self.folder, self.database
        return merge_and_import(source, arguments, lambda: self._open(True))

    @_public
    def index(self, **options: Any) -> int:
        """Builds the search model, and returns the number of articles in it."""
        from indexer.io.views import awaits_upgrade

        arguments = self._index_arguments(options)
        if awaits_upgrade(self.folder, self.database):
            with suppress(UserError), self._open():  # One that cannot be upgraded can still be read.
                pass
        indexing.run(arguments)
        return len(self.searcher())

    @_public
    def search(self, query: str = "", *, similar: str | None = None, **options: Any) -> SearchResult:
        """As `indexer.Searcher.search` on the newest model. With `similar`, a URL, as `Searcher.similar`."""
        if not isinstance(query, str) or not all(isinstance(options.get(n, 0), Integral) for n in ("limit", "offset")):
            raise UsageError("give the query as text, and limit and offset as whole numbers")
        searcher = self.searcher()
        try:
            return (
                searcher.similar(str(similar), query=query, **options) if similar else searcher.search(query, **options)
            )
        except (TypeError, ValueError) as error:
            raise UsageError(f"{error}; see help(indexer.Searcher)") from error

    @_public
    def suggest(self, prefix: str, *, limit: int = 10) -> list[Suggestion]:
        """As `indexer.Searcher.suggest` on the newest model."""
        if not isinstance(prefix, str) or not isinstance(limit, Integral) or limit < 0:
            raise UsageError("give the prefix as text, and limit as a whole number from 0")
        return self.searcher().suggest(prefix, limit=limit)

    @_public
    def articles(
        self,
        *,
        all: bool = False,
        since: When | None = None,
        status: str | Iterable[str] | None = None,
        sample: int | None = None,
        seed: int | None = None,
    ) -> Iterator[dict[str, Any]]:
        """The records of `export`, one at a time: the kept articles, or with `all` every URL."""
        from smartspider.exchange.exporting import selection_in

        moment = None if since is None else parse_when(since)
        options = {"all": bool(all), "since": moment, "status": status, "sample": sample, "seed": seed}
        selection = selection_in(parse_keywords("export", add_export_arguments, options))

        def records() -> Iterator[dict[str, Any]]:
            with self.snapshot() as snapshot:
                yield from snapshot.records(selection)

        return records()

    @_public
    def passages(
        self,
        *,
        since: When | None = None,
        status: str | Iterable[str] | None = None,
        sample: int | None = None,
        seed: int | None = None,
    ) -> Iterator[dict[str, Any]]:
        """The records of `export --passages`, one at a time."""
        from smartspider.exchange.passages import passage_records

        return passage_records(self.articles(since=since, status=status, sample=sample, seed=seed))

    @_public
    def why(self, url: str, *, language: str = "en") -> dict[str, Any]:
        """What became of one address, as `why --json` prints it."""
        with self.snapshot() as snapshot:
            return _worded(snapshot.why(str(url)), language)

    @_public
    def status(self, *, broken: bool = False, language: str = "en") -> dict[str, Any]:
        """What became of each site's pages, or the dead links, as `status --json` prints it."""
        with self.snapshot() as snapshot:
            if broken:
                return _worded({"broken": snapshot.broken_links()}, language)
            return _worded(snapshot.status() | {"alerts": snapshot.alerts(), "runs": snapshot.runs()}, language)

    @_public
    def add_alert(self, name: str, query: str, *, to: str | Iterable[str]) -> None:
        """Saves a query whose new matches are sent to Apprise addresses. "$VARIABLE" is read at each sending."""
        from smartspider.monitoring.alerts import add_alert, check_alert

        check_alert(name, query, addresses := listed(to))
        with self._open(create=True) as database, database.write() as connection:
            add_alert(connection, name, query, addresses)

    @_public
    def alerts(self) -> list[dict[str, Any]]:
        """Each alert and the state of its targets, as `alert list --json` prints them."""
        with self.snapshot() as snapshot:
            return snapshot.alerts()

    @_public
    def remove_alert(self, name: str) -> None:
        """Drops an alert, with what it has not sent yet."""
        from smartspider.monitoring.alerts import remove_alert

        with self._open() as database, database.write() as connection:
            remove_alert(connection, name)

    @_public
    def test_alert(self, name: str) -> list[Delivery]:
        """Sends a test message to each of an alert's targets."""
        from smartspider.api.alerting import try_alert

        with self._open() as database:
            return try_alert(database, name)

    @_public
    def send_alerts(self) -> list[Delivery]:
        """Sends the new matches in the model. A delivery that fails has an `error`, and is tried again next time."""
        from smartspider.api.alerting import send_alerts

        with self._open() as database:
            return send_alerts(database, self.searcher)

    @_public
    def export(self, output: Place | None, **options: Any) -> None:
        """Writes the articles to a file in the format that its ending names, or with None to standard output."""
        from smartspider.exchange.exporting import export

        if options.get("since") is not None:
            options["since"] = parse_when(options["since"])
        export(self.folder, parse_keywords("export", add_export_arguments, options | {"output": output}), self._open)

    @_public
    def evaluate(
        self,
        folder: Place | None = None,
        *,
        queries: Place | None = None,
        judgements: Place | None = None,
        split: str | None = None,
        ranking: str | Iterable[str] | None = None,
        meaning: bool | None = None,
        meaning_model: str | None = None,
        per_query: bool = False,
        compare: Iterable[str] | None = None,
    ) -> dict[str, Any]:
        """Measures the rankings against judgements, as `evaluate --json` prints it."""
        from smartspider.api.evaluating import evaluate

        beir, asked, judged = (None if one is None else Path(one).expanduser() for one in (folder, queries, judgements))
        choices = (split, listed(ranking), meaning, meaning_model)
        pair = list(map(str, listed(compare)))
        return evaluate(self.folder, self.database, beir, asked, judged, *choices, per_query=per_query, compare=pair)

    @_public
    def digest(self, since: When = USUAL_PERIOD, *, topic: str | None = None) -> Digest:
        """The articles first seen since then, as stories. Its `text` and `save` give Markdown, HTML or JSON."""
        from smartspider.monitoring.digest.compiling import compile_digest

        with self._open() as database, database.read() as connection:
            return compile_digest(connection, since, topic)

    @_public
    def forget(self, names: str | Iterable[str], *, undo: bool = False) -> int:
        """Removes pages or sites for good, or with `undo` lets them be crawled again. Counts their addresses."""
        from smartspider.api.forgetting import forget_named

        with self._open() as database:
            return forget_named(database, self.folder, self.database, list(map(str, listed(names))), undo)

    @_public
    def mark(self, urls: str | Iterable[str], relevant: bool | None = True, topic: str | None = None) -> list[Facts]:
        """Has the last word on these pages, or with `relevant=None` takes it back. Returns what became of each."""
        from smartspider.api.marking import mark_named

        with self._open() as database:
            return mark_named(database, self.folder, self.database, list(map(str, listed(urls))), relevant, topic)

    @_public
    def marks(self, topic: str | None = None) -> list[Facts]:
        """The marks, newest first, as `marks --json` prints them."""
        with self.snapshot() as snapshot:
            return snapshot.marks(topic)

    @_public
    def add_topic(
        self,
        name: str,
        topic: Place | None = None,
        keywords: str | Iterable[str] | None = None,
        *,
        replace: bool = False,
    ) -> TopicAdded:
        """Follows one more topic, and tags the stored articles that fit it. May start the collection."""
        from smartspider.api.following import add_topic

        return add_topic(lambda: self._open(True), str(name), topic, keywords, replace)

    @_public
    def remove_topic(self, name: str) -> TopicRemoved:
        """Stops following a topic. Its articles stay."""
        from smartspider.api.following import remove_topic

        with self._open() as database, database.write() as connection:
            return remove_topic(connection, str(name))

    @_public
    def topics(self) -> list[dict[str, Any]]:
        """Each topic's `name`, `title` and number of `articles`, and whether it is the `main` one."""
        with self.snapshot() as snapshot:
            return snapshot.topics()

    @_public
    def review(self, limit: int = 10, topic: str | None = None) -> list[dict[str, Any]]:
        """The unmarked pages whose answer would teach a topic most: `url`, `title`, `status`, `topic`, `opening`."""
        from smartspider.collection.reviewing import questions

        with self._open() as database, database.read() as connection:
            return questions(connection, limit, topic)

    # The methods below serve the commands and the web page. They are not in the manual, and may change.

    def crawl_here(self, options: CrawlOptions) -> Crawled:
        """Crawls in this process, which can be done once."""
        with lasting_objects():
            from smartspider.commands.crawl import run_crawl

        report = run_crawl(options)
        # Scrapy leaves its own handlers behind.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        return Crawled(**report._asdict())

    def searcher(self) -> Searcher:
        """Raises IndexerError until there is a model. From then on the old one serves until a new one is open."""
        from indexer.searcher import Searcher

        held = self._searcher
        try:
            if not (held is not None and held.is_current()) and self._opening.acquire(blocking=held is None):
                try:
                    self._searcher = Searcher.open(self.folder, database=self.database)
                finally:
                    self._opening.release()
        except IndexerError:
            if held is None:
                raise
        assert self._searcher is not None
        return self._searcher

    def is_followed(self) -> bool:
        """Whether a `run` is keeping the model up to date, so that nobody need be told that it is stale."""
        from indexer.io.locks import is_followed

        return is_followed(self.folder / MODEL_NAME)

    def exists(self) -> bool:
        from smartspider.store import Database

        return Database.is_named(self.folder, self.database)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """Opened each time, since a collection may appear, or be replaced, at any moment."""
        from smartspider.api.snapshot import Snapshot

        with self._open() as database, database.read() as connection:
            yield Snapshot(connection, self.folder / MODEL_NAME)

    def inspect(self, sources: Iterable[str], choices: RuleChoices) -> Iterator[dict[str, Any]]:
        """What would be read from each file or address. One that fails has an `error`."""
        from smartspider.collection.rules import build_rules, chosen_values, merged
        from smartspider.crawl.inspecting import inspect

        chosen = chosen_values(choices, self.folder, self.database)
        rules = build_rules(merged({}, chosen))
        classifiers: dict[str, Classifier] = {}
        if self.exists():
            with self.snapshot() as snapshot:
                rules, classifiers = snapshot.judges(chosen)
        rules.check_meaning()
        return (inspect(source, rules, classifiers) for source in sources)

    def apply_topic(self, choices: RuleChoices, dry_run: bool, remove: bool, force: bool) -> Reapplied:
        from smartspider.collection.applying import reapply
        from smartspider.collection.rules import chosen_values

        chosen = chosen_values(choices, self.folder, self.database)
        with self._open() as database, database.write() as connection:
            return reapply(connection, chosen, dry_run, remove, force)

    def copy_to(self, target: Collection) -> tuple[int, str]:
        """The number of kept articles, and the name of their new database."""
        from smartspider.store import reports
        from smartspider.store.copying import copy_collection

        def report(table: str, rows: int) -> None:
            if rows >= _LARGE_TABLE:
                console.say(f"Copied {rows:,} rows of {table}")

        with self._open() as source, target._open(create=True) as copy:
            source.check_every_page()
            copy_collection(source, copy, report)
            with copy.read() as connection:
                return reports.count_kept(connection), copy.name

    def _crawl_options(self, seeds: list[str], options: dict[str, Any]) -> CrawlOptions:
        from smartspider.crawl.options import CrawlOptions

        return CrawlOptions.from_keywords(options | {"seed": seeds}, self.folder, self.database)

    def _run_options(self, seeds: list[str], options: dict[str, Any]) -> tuple[CrawlOptions, Namespace]:
        names = vars(self._index_arguments({})).keys() - {"data", "database"}
        arguments = self._index_arguments({n: value for n, value in options.items() if n.removeprefix("no_") in names})
        names -= {"meaning", "meaning_model"}  # the crawl takes them too
        options = {n: value for n, value in options.items() if n.removeprefix("no_") not in names}
        return self._crawl_options(seeds, options), arguments

    def _index_arguments(self, options: dict[str, Any]) -> Namespace:
        arguments = parse_keywords("index", indexing.add_arguments, options)
        arguments.data, arguments.database = self.folder, self.database
        return arguments

    def _open(self, create: bool = False) -> Database:
        from smartspider.store import Database

        try:
            return Database.open(self.folder, create=create, url=self.database)
        except DamageError:
            raise
        except UserError as error:
            raise NoCollectionError(str(error)) from None
