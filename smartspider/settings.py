"""Scrapy's settings, for the spider `smart` and for your own. docs/extending.md says which apply to a run."""

from scrapy.settings import default_settings

from smartspider.crawl import options
from smartspider.crawl.fetch.requests import user_agent
from smartspider.visits.visit import DEFAULT_MEGABYTES

BOT_NAME = "smartspider"
SPIDER_MODULES = ["smartspider.spiders"]
COMMANDS_MODULE = "smartspider.commands"

# Breadth-first. The frontier table feeds these queues, and takes the place of JOBDIR and the duplicate filter.
DEPTH_PRIORITY = 1
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"
SCHEDULER_DISK_QUEUE = "scrapy.squeues.PickleFifoDiskQueue"
SCHEDULER_PRIORITY_QUEUE = "smartspider.scheduler.SiteTurnsQueue"
RETRY_PRIORITY_ADJUST = 0
# A run's options come before these.
USER_AGENT = user_agent(None)
DOWNLOAD_DELAY = options.DEFAULT_DELAY
CONCURRENT_REQUESTS_PER_DOMAIN = options.DEFAULT_CONCURRENCY
DOWNLOAD_TIMEOUT = options.DEFAULT_TIMEOUT
DOWNLOAD_MAXSIZE = int(DEFAULT_MEGABYTES * 2**20)

CONCURRENT_ITEMS = 1
SCRAPER_SLOT_MAX_ACTIVE_SIZE = 20_000_000

ITEM_PIPELINES = {
    "smartspider.pipelines.CleaningPipeline": 100,
    "smartspider.pipelines.RelevancePipeline": 200,
    "smartspider.pipelines.DuplicatesPipeline": 300,
    "smartspider.pipelines.StoragePipeline": 400,
}

ROBOTSTXT_OBEY = True
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "smartspider.middlewares.robots.RobotsMiddleware": 100,
    "smartspider.middlewares.cookies.OfflineCookiesMiddleware": 700,
    "smartspider.middlewares.pace.PaceMiddleware": 870,
    "smartspider.middlewares.addresses.PrivateAddressMiddleware": 880,
}
RETRY_HTTP_CODES = [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}

# Nothing listens, and nothing but the web is read.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_WARNSIZE = 0
# The connection takes its address from this resolver's cache, so it goes where the address check looked.
TWISTED_DNS_RESOLVER = "scrapy.resolver.CachingHostnameResolver"
# Scrapy imports an extension even to switch it off.
EXTENSIONS_BASE = {
    name: order
    for name, order in default_settings.EXTENSIONS_BASE.items()
    if not name.endswith((".TelnetConsole", ".RemoteControl"))
}
EXTENSIONS = {"smartspider.crawl.progress.Progress": 0}

LOG_LEVEL = "WARNING"
LOG_FORMATTER = "smartspider.logs.QuietLogFormatter"
LOG_VERSIONS: list[str] = []
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
DEFAULT_DROPITEM_LOG_LEVEL = "DEBUG"
WARN_ON_GENERATOR_RETURN_VALUE = False
FEED_EXPORT_ENCODING = "utf-8"
