"""Keeps whole pages, and what the database already records, out of the log."""

import logging
from typing import Any

from scrapy.logformatter import LogFormatter, LogFormatterResult


class QuietLogFormatter(LogFormatter):
    def scraped(self, item: Any, *_: Any) -> LogFormatterResult:
        return {"level": logging.DEBUG, "msg": "Kept %(item)r", "args": {"item": _named(item)}}

    def dropped(self, item: Any, exception: BaseException, *others: Any) -> LogFormatterResult:
        arguments = {"item": _named(item), "reason": str(exception)}
        return super().dropped(item, exception, *others) | {"msg": "Not kept %(item)r: %(reason)r", "args": arguments}

    def item_error(self, item: Any, *_: Any) -> LogFormatterResult:
        return {"level": logging.ERROR, "msg": "A pipeline failed on %(item)r", "args": {"item": _named(item)}}


def _named(item: Any) -> Any:
    if isinstance(item, dict):
        return item.get("url") or item
    from itemadapter import ItemAdapter  # slow to import

    return (ItemAdapter.is_item(item) and ItemAdapter(item).get("url")) or item
