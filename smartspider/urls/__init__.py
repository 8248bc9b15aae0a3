"""Which addresses are the same page, and which site each belongs to."""

from smartspider.urls.address import Address, parse_address

__all__ = ["Address", "parse_address"]
