"""Scrapy's settings and a run's options, brought into line: a setting works, or is refused by name."""

from dataclasses import replace
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from smartspider.base.errors import UsageError
from smartspider.crawl.fetch.requests import user_agent
from smartspider.crawl.options import CrawlOptions
from smartspider.visits.directives import PRODUCT

# Each stands in for an option that is not given: the option, and the least value that makes sense.
_AS_OPTIONS = {
    "DEPTH_LIMIT": ("max_depth", 0),
    "DOWNLOAD_DELAY": ("delay", 0.0),
    "CONCURRENT_REQUESTS_PER_DOMAIN": ("concurrency", 1),
    "DOWNLOAD_TIMEOUT": ("timeout", 0.1),
    "DOWNLOAD_MAXSIZE": ("max_size", 1024),
}
_BY_THE_FRONTIER = "the frontier table decides the order; see --order"
# The values that a run honours, and why it takes no other.
_REFUSED: dict[str, tuple[tuple[Any, ...], str]] = {
    "JOBDIR": ((), "the collection is the crawl's state, so the same command carries on without one"),
    "SCHEDULER": (("scrapy.core.scheduler.Scheduler",), _BY_THE_FRONTIER),
    "SCHEDULER_PRIORITY_QUEUE": (("smartspider.scheduler.SiteTurnsQueue",), _BY_THE_FRONTIER),
    "DUPEFILTER_CLASS": (("scrapy.dupefilters.BaseDupeFilter",), "the frontier table knows every address"),
    "DOWNLOAD_DELAY_JITTER": ((), "each site has a steady pace; see --delay"),
    "RANDOMIZE_DOWNLOAD_DELAY": ((), "each site has a steady pace; see --delay"),
    "HTTPERROR_ALLOW_ALL": ((), "an error page is recorded as failed, and never read"),
    "HTTPERROR_ALLOWED_CODES": ((), "an error page is recorded as failed, and never read"),
    "HTTPAUTH_USER": ((), "send credentials with --header 'Authorization: ...'"),
    "REDIRECT_MAX_TIMES": ((10, "10"), "a chain of redirects is followed for 10 steps"),
    "REFERER_ENABLED": ((), "no Referer is sent, unless --header gives one"),
    "REFERRER_POLICY": (("no-referrer",), "no Referer is sent, unless --header gives one"),
    "ROBOTSTXT_USER_AGENT": ((PRODUCT, "SmartSpider"), f"robots.txt is read for the name {PRODUCT}"),
    "URLLENGTH_LIMIT": ((2048, "2048"), "an address may have 2048 characters; --exclude leaves out others"),
    "DEPTH_STATS_VERBOSE": ((), "`smartspider export --all` gives the depth of each page"),
}
_OFF: tuple[Any, ...] = (None, False, "", "0", "False", "false", [], {})
# Settings files written for earlier releases turn these off, and mean the same as those that do not.
_ALWAYS_FOLLOWED = ("REDIRECT_ENABLED", "METAREFRESH_ENABLED")
_ABOVE_ALL = max(SETTINGS_PRIORITIES.values())


def options_under(settings: BaseSettings, options: CrawlOptions) -> CrawlOptions:
    """Fills in the options that were not given. Raises UsageError for a setting that a run would ignore."""
    for name, (honoured, why) in _REFUSED.items():
        if settings.getpriority(name) and settings[name] not in (honoured or _OFF):
            raise UsageError(f"the Scrapy setting {name} does not apply to this crawl: {why}; take it out")
    for name in _ALWAYS_FOLLOWED:
        if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"] and settings[name] in _OFF:
            raise UsageError(f"the Scrapy setting {name} does not apply to this crawl, which follows every redirect")
    found: dict[str, Any] = {
        option: _number(settings, name, least)
        for name, (option, least) in _AS_OPTIONS.items()
        if settings.getpriority(name) and option not in options.given
    }
    if "max_size" in found:
        found["max_size"] /= 2**20
    if found.get("max_depth") == 0:  # Scrapy's way to say "no limit"
        del found["max_depth"]
    if settings.getpriority("DOWNLOAD_VERIFY_CERTIFICATES") and not settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
        found["insecure"] = True
    return replace(options, **found)


def configure(settings: BaseSettings, options: CrawlOptions) -> None:
    """Sets Scrapy up for a run, whose frontier records scope, depth, redirects and error statuses itself."""
    own_agent = settings.getpriority("USER_AGENT") and settings["USER_AGENT"] != user_agent(None)
    contact = f" (+{options.contact})" if options.contact else ""
    required = dict.fromkeys(_ALWAYS_FOLLOWED, False) | {
        "USER_AGENT": f"{settings['USER_AGENT']}{contact}" if own_agent else user_agent(options.contact),
        "DOWNLOAD_DELAY": 0,  # the pace middleware waits, as it knows Crawl-delay and Retry-After too
        "CONCURRENT_REQUESTS_PER_DOMAIN": options.concurrency,
        "DOWNLOAD_MAXSIZE": int(options.max_size * 2**20),
        "DOWNLOAD_VERIFY_CERTIFICATES": not options.insecure,
    }
    settings.setdict(required, _ABOVE_ALL)
    # The feeder bounds the sites and the queue bounds each site. A limit on all would let slow sites hold up the rest.
    settings.setdict({"CONCURRENT_REQUESTS": 0, "DOWNLOADER_STATS": False}, "default")
    settings["SPIDER_MIDDLEWARES_BASE"].clear()
    for name in ("offsite.OffsiteMiddleware", "httpauth.HttpAuthMiddleware"):
        settings["DOWNLOADER_MIDDLEWARES_BASE"].pop(f"scrapy.downloadermiddlewares.{name}", None)


def _number(settings: BaseSettings, name: str, least: float) -> float:
    try:
        if least <= (number := type(least)(settings[name] or 0)) < 2**40:
            return number
    except (TypeError, ValueError):
        pass
    raise UsageError(f"the Scrapy setting {name} cannot be {settings[name]!r}: give a number of {least:g} or more")
