"""Which addresses are the same page, and which of them a crawl may fetch."""

from smartspider.urls.address import Address, parse_address
from smartspider.urls.scope import Scope, Target

__all__ = ["Address", "Scope", "Target", "parse_address"]
