"""The words in which the fate of a URL is recorded."""

from enum import IntEnum, StrEnum


class Status(StrEnum):
    KEPT = "kept"
    OFF_TOPIC = "off-topic"
    DUPLICATE = "duplicate"
    NO_CONTENT = "no-content"
    EXCLUDED = "excluded"
    REDIRECTED = "redirected"
    FAILED = "failed"
    GONE = "gone"
    QUEUED = "queued"


STORED = (Status.KEPT, Status.DUPLICATE)
READ = (*STORED, Status.OFF_TOPIC, Status.NO_CONTENT)
UNCHANGED = "unchanged"  # in a summary, for a page that was found as it is stored


class Cause(StrEnum):
    """The reason as a code, where a later run or a report must act on it."""

    SCOPE = "scope"
    PATTERN = "pattern"
    FILE_TYPE = "file-type"
    LIMIT = "limit"
    ROBOTS = "robots"
    NOINDEX = "noindex"
    PRIVATE = "private"
    TRAP = "trap"
    SAMPLE = "sample"
    FORGOTTEN = "forgotten"
    MISSING = "missing"
    REFUSED = "refused"
    TEMPORARY = "temporary"
    UNREACHABLE = "unreachable"
    LOOP = "loop"
    PART = "part"
    SCRIPT = "script"  # empty until its scripts have run
    DROPPED = "dropped"  # by a component of the user's
    LEFT_OUT = "left-out"  # a stage that it needs is not in ITEM_PIPELINES
    DETOUR = "detour"  # a temporary redirect that sets a cookie
    BOT_CHECK = "bot-check"
    LOGIN = "login"
    CONSENT = "consent"
    MAINTENANCE = "maintenance"
    PARKED = "parked"


# Decided by a run's options alone, so another run may decide otherwise without a fetch.
BY_OPTIONS = (Cause.SCOPE, Cause.PATTERN, Cause.FILE_TYPE)
PASSING_WALLS = (Cause.BOT_CHECK, Cause.MAINTENANCE)
WALLS = (*PASSING_WALLS, Cause.LOGIN, Cause.CONSENT, Cause.PARKED)
TEMPORARY_REDIRECTS = (302, 303, 307)


class Kind(StrEnum):
    PAGE = "page"
    LISTING = "listing"
    SITEMAP = "sitemap"
    FEED = "feed"


DISCOVERY = (Kind.SITEMAP, Kind.FEED)


class Relation(IntEnum):
    """How one URL leads to another."""

    LINK = 0
    LISTED = 1  # by a sitemap, a feed or a page's head: a step deeper, but not a vote
    SAME_DEPTH = 2  # a redirect, another page of one article, or a sitemap inside a sitemap index
    NOFOLLOW = 3  # a link that its page does not vouch for


class Ending(StrEnum):
    """Why a run stopped."""

    FINISHED = "finished"
    MAX_PAGES = "max-pages"
    MAX_TIME = "max-time"
    CLOSED = "closed"  # by one of Scrapy's CLOSESPIDER settings
    INTERRUPTED = "interrupted"
    FAILED = "failed"
    LOST = "lost"  # it died, and another run said so
