"""The options of a crawl. `smartspider crawl --max-pages 5` and `scrapy crawl -a max_pages=5` share one parser."""

import argparse
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import urlsplit

from indexer.io.program import add_data_argument
from smartspider.base.errors import UsageError
from smartspider.base.keywords import is_many, listed, parse_keywords
from smartspider.collection.choices import RuleChoices, add_rule_arguments, at_least
from smartspider.visits.visit import DEFAULT_MEGABYTES

if TYPE_CHECKING:
    from smartspider.urls import Address

DEFAULT_DELAY = 1.0
DEFAULT_CONCURRENCY = 2
DEFAULT_TIMEOUT = 30.0
MOST_WORKERS = 32
DEFAULT_SPLASH_URL = "http://127.0.0.1:8050"

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_NEVER_SECRET = ("user-agent", "accept", "accept-language", "from")
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*([^\x00-\x1f\x7f]*)", re.ASCII)
# A comma is legal in a URL, so it only divides seeds where the next one plainly begins.
_BETWEEN_SEEDS = re.compile(r",?\s+|,(?=https?://)")
_SWITCH_VALUES = {"1": True, "true": True, "yes": True, "on": True, "": True}
_SWITCH_VALUES |= {"0": False, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class CrawlOptions:
    data: Path
    seed: Sequence[str] = ()
    seeds: Path | None = None
    rules: RuleChoices = field(default_factory=RuleChoices)
    order: str = "bfs"
    max_pages: int | None = None
    max_depth: int | None = None
    max_time: float | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    follow_external: bool = False
    follow_traps: bool = False
    no_sitemaps: bool = False
    allow_host: Sequence[str] = ()
    new: bool = False
    thrifty: bool = field(default=False, kw_only=True)
    refresh: bool = False
    older_than: float | None = None
    delay: float = DEFAULT_DELAY
    concurrency: int = DEFAULT_CONCURRENCY
    timeout: float = DEFAULT_TIMEOUT
    max_size: float = DEFAULT_MEGABYTES
    contact: str | None = None
    header: Sequence[tuple[str, str]] = ()
    proxy: str | None = None
    insecure: bool = False
    workers: int = 1
    render: str = "off"
    splash_url: str | None = None
    warc: Path | None = None
    database: str | None = field(default=None, repr=False)  # None is $SMARTSPIDER_DATABASE, and "" is SQLite
    given: frozenset[str] = frozenset()  # the names of those that the user chose; Scrapy's settings may set others
    # For the rounds of a watch: the keys of the remembered seeds to take, and the seeds that secret headers are for.
    only: frozenset[str] | None = None
    headers_for: "Sequence[Address] | None" = None

    def __post_init__(self) -> None:
        if self.older_than is not None and not self.refresh:
            raise UsageError("--older-than chooses the pages to refresh; add --refresh")
        if self.thrifty and not self.new:
            raise UsageError("--thrifty is a way to look for new pages; add --new")
        if self.splash_url and self.render != "splash":
            raise UsageError("--splash-url says where Splash is; add --render splash")

    @property
    def names_seeds(self) -> bool:
        """Otherwise the run takes those that the collection remembers."""
        return bool(self.seed or self.seeds)

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        given: dict[str, Any] = {one.name: getattr(arguments, one.name, None) for one in fields(cls)}
        given["rules"] = RuleChoices.from_arguments(arguments)
        given = {name: value for name, value in given.items() if value is not None and value is not False}
        return cls(**given, given=frozenset(given))

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any], data: Path, database: str | None = None) -> Self:
        return replace(cls.from_arguments(_parsed(keywords, data)), database=database)

    @classmethod
    def from_spider_arguments(cls, arguments: Mapping[str, Any]) -> Self:
        return cls.from_arguments(spider_arguments(arguments))


def is_secret(header_name: str) -> bool:
    return header_name.lower() not in _NEVER_SECRET


def spider_arguments(arguments: Mapping[str, Any]) -> argparse.Namespace:
    """The flags as text, where a switch is 1 or 0."""
    values: dict[str, Any] = {name.replace("-", "_"): str(value) for name, value in arguments.items()}
    data = parse_keywords("crawl", add_data_argument, {"data": values.pop("data", None)}).data
    defaults = vars(parse_keywords("crawl", add_crawl_arguments, {}))
    for name, text in values.items():
        if defaults.get(name) is False or name.removeprefix("no_") in ("learning", "meaning"):
            if text.lower() not in _SWITCH_VALUES:
                raise UsageError(f"-a {name}={text} is neither on nor off; use {name}=1 or {name}=0")
            values[name] = _SWITCH_VALUES[text.lower()]
    return _parsed(values, data)


def _parsed(keywords: Mapping[str, Any], data: Path) -> argparse.Namespace:
    """The flags as Python values. `seeds` is a file, or else the seeds themselves."""
    values = {"header" if name == "headers" else name: value for name, value in keywords.items()}
    seeds = listed(values.pop("seed", None)) + listed(values.pop("seeds") if is_many(values.get("seeds")) else None)
    if isinstance(age := values.get("older_than"), timedelta):
        values["older_than"] = f"{age.total_seconds():f}s"
    arguments = parse_keywords("crawl", add_crawl_arguments, values)
    arguments.seed = [seed for text in seeds for seed in _BETWEEN_SEEDS.split(str(text).strip()) if seed]
    arguments.data = data
    return arguments


def add_crawl_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", metavar="FILE", type=_path, help="a list of seeds, as text or CSV")
    add_rule_arguments(parser)

    add = parser.add_argument_group("where to go").add_argument
    add("--order", choices=["bfs", "best-first"], help="breadth-first, or the most promising links first (bfs)")
    add("--max-pages", metavar="N", type=at_least(1), help="the most pages to try in this run")
    add("--max-depth", metavar="N", type=at_least(0), help="the most links away from a seed, which is 0")
    add("--max-time", metavar="TIME", type=_duration, help="stop after this long, such as 90, 30m or 2h")
    add("--include", metavar="PATTERN", action="append", help="follow only links that match; may be repeated")
    add("--exclude", metavar="PATTERN", action="append", help="never follow links that match; may be repeated")
    add("--follow-external", action="store_true", help="follow links to other sites too")
    add("--follow-traps", action="store_true", help="keep following URL patterns that yield nothing new")
    add("--no-sitemaps", action="store_true", help="do not look for sitemaps and feeds")
    add("--allow-host", metavar="HOST", type=_host, action="append", help="may have a private address; may be repeated")

    add = parser.add_argument_group("asking again").add_argument
    add("--new", action="store_true", help="look for new pages: revisit seeds, listings, feeds and sitemaps")
    add("--thrifty", action="store_true", help="with --new, ask a few of each site's listings, in turn, as watch does")
    add("--refresh", action="store_true", help="ask again for every page")
    add("--older-than", metavar="TIME", type=_age, help="refresh only pages fetched this long ago, such as 12h or 7d")

    add = parser.add_argument_group("how to ask").add_argument
    add("--delay", metavar="SECONDS", type=at_least(0, float), help=f"between requests to a site ({DEFAULT_DELAY:g})")
    add("--concurrency", metavar="N", type=at_least(1), help=f"connections to a site ({DEFAULT_CONCURRENCY})")
    add("--workers", metavar="N", type=_workers, help="processes that read pages; sites are asked no more often (1)")
    add("--timeout", metavar="SECONDS", type=at_least(0.1, float), help=f"for a whole download ({DEFAULT_TIMEOUT:g})")
    add("--max-size", metavar="MB", type=at_least(0.001, float), help=f"of a page, unpacked ({DEFAULT_MEGABYTES:g})")
    add("--contact", metavar="URL|EMAIL", type=_contact, help="put in the user agent, for site owners")
    add("--header", metavar="'NAME: VALUE'", type=_header, action="append", help="sent to the seeds' sites")
    add("--proxy", metavar="URL", type=_proxy, help="an HTTP proxy, such as http://user:password@host:3128")
    add("--insecure", action="store_true", help="do not verify TLS certificates")
    add("--render", choices=["off", "browser", "splash"], help="run pages' scripts in Chromium or in Splash (off)")
    add("--splash-url", metavar="URL", type=_splash_url, help=f"where Splash listens ({DEFAULT_SPLASH_URL})")
    add("--warc", metavar="FILE", type=_path, help="add all that is fetched to this archive, such as crawl.warc.gz")


def _workers(text: str) -> int:
    if (count := int(at_least(1)(text))) > MOST_WORKERS:
        raise argparse.ArgumentTypeError(f"the limit is {MOST_WORKERS}; to use more cores, start several crawls")
    return count


def _duration(text: str) -> float:
    parts = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhdw]?)", text.strip().lower())
    if not parts:
        raise argparse.ArgumentTypeError(f"{text!r} is not a length of time; write it like 90s, 30m, 12h or 7d")
    return float(parts[1]) * _UNITS[parts[2]]


def _age(text: str) -> float:
    if text.strip("0") and text[-1].isdigit():
        raise argparse.ArgumentTypeError(f"{text!r} needs a unit, such as {text}h for hours or {text}d for days")
    return _duration(text)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _host(text: str) -> str:
    from smartspider.urls import parse_address

    address = parse_address(text) or parse_address(f"http://{text}") or parse_address(f"http://[{text}]")
    if not address:
        raise argparse.ArgumentTypeError(f"{text!r} is not one host, such as wiki.example.com or 192.168.1.20")
    return address.host


def _contact(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise argparse.ArgumentTypeError("a user agent holds one line of ASCII; give a plain URL or e-mail address")
    return text


def _header(text: str) -> tuple[str, str]:
    parts = _HEADER.fullmatch(text.strip()) if text.strip().replace("\t", " ").isprintable() else None
    if not parts:
        raise argparse.ArgumentTypeError("write a header as 'Name: value', on one line")
    return parts[1], parts[2]


def _proxy(text: str) -> str:
    return _server(text, "a proxy")


def _splash_url(text: str) -> str:
    return _server(text, "Splash's address")


def _server(text: str, what: str) -> str:
    url = text if "://" in text else f"http://{text}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    # The value is not repeated, as it may hold a password.
    raise argparse.ArgumentTypeError(f"write {what} as http://host:port or http://user:password@host:port")
