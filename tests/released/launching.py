"""Runs `scrapy` in place of a command: `Collection.run(prepare=(run_scrapy_with, settings, *words))`."""

import os
import sys

from scrapy.cmdline import execute


def run_scrapy_with(settings, *words):
    os.environ["SCRAPY_SETTINGS_MODULE"] = settings
    sys.exit(execute(["scrapy", *words]))
