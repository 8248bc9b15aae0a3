"""scrapy-splash 0.11.1, made to work with today's Scrapy."""

import warnings

import scrapy.utils.url
from w3lib.url import canonicalize_url

# It imports this name from Scrapy, which no longer passes it on.
vars(scrapy.utils.url).setdefault("canonicalize_url", canonicalize_url)

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # of the parts that are not used here
    from scrapy_splash import SlotPolicy, SplashMiddleware, SplashRequest  # type: ignore[import-untyped, unused-ignore]

# The other policies call Downloader._get_slot_key, which is gone.
SLOT_POLICY = SlotPolicy.SCRAPY_DEFAULT

__all__ = ["SLOT_POLICY", "SplashMiddleware", "SplashRequest"]
