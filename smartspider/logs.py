"""Keeps whole pages, and what the database already records, out of the log."""

import logging
from typing import Any

from scrapy.logformatter import LogFormatter, LogFormatterResult


class QuietLogFormatter(LogFormatter):
    def scraped(self, item: Any, *_: Any) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "Kept %(url)s", "args": {"url": item["url"]}}

    def dropped(self, item: Any, exception: BaseException, *_: Any) -> LogFormatterResult:
        arguments = {"url": item.visit.target.url, "reason": exception}
        return {"level": logging.DEBUG, "msg": "Not kept %(url)s: %(reason)r", "args": arguments}
