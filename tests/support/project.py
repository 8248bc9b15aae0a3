"""A user's own Scrapy project, in a collection's folder."""

import json
import os
import sys


def _execute(*words):
    from scrapy.cmdline import execute

    sys.path.insert(0, ".")
    sys.exit(execute(["scrapy", *words]))


def on_path():
    sys.path.insert(0, os.path.realpath("."))


def write_settings(collection, lines):
    collection.write("my_settings.py", f"from smartspider.settings import *\n{lines}\n")


def scrapy(collection, *words, settings=None, **options):
    """Runs `scrapy` with my_settings.py, which is written first if `settings` gives its lines."""
    if settings is not None:
        write_settings(collection, settings)
    environment = {"SCRAPY_SETTINGS_MODULE": "my_settings", "SMARTSPIDER_DATABASE": collection.database}
    return collection.run("scrapy", prepare=(_execute, *map(str, words)), environment=environment, **options)


def crawl(collection, site, *words, **options):
    return scrapy(collection, "crawl", "smart", "-a", f"seed={site.url}/", "-a", "delay=0", *words, **options)


def feed(collection):
    return [json.loads(line) for line in (collection.folder / "out.jsonl").read_text("utf-8").splitlines()]
