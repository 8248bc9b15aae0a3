"""What the process that tests fork their commands from does beforehand, so that no command has to.

It loads no extra, as tests take those away, and starts no thread or reactor, as a fork would lose them.
"""

import warnings
from importlib import import_module

from indexer.io.program import lasting_objects, tune_process

# What commands import only when they come to need it.
MODULES = """
    tests.support.command tests.support.mishaps tests.support.network tests.support.project
    smartspider.api.snapshot smartspider.commands.crawl smartspider.store.migrations smartspider.scheduler
    smartspider.exchange.importing smartspider.exchange.exporting smartspider.collection.explaining
    indexer.searcher indexer.build indexer.build.finishing indexer.build.links indexer.build.synonyms.writing
    scrapy.cmdline scrapy.core.downloader.handlers.http11 scrapy.resolver scrapy.squeues
    trafilatura rich.console platformdirs
"""


def _import_what_commands_use():
    from scrapy.settings import Settings
    from scrapy.utils.misc import load_object

    from smartspider.cli.entry import COMMANDS

    for name in [*MODULES.split(), *(place.partition(":")[0] for place, _ in COMMANDS.values())]:
        import_module(name)
    settings = Settings()
    settings.setmodule("smartspider.settings")
    for kind in ("EXTENSIONS", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES"):
        for path, order in settings.getwithbase(kind).items():
            if order is not None:
                load_object(path)


def _fill_caches():
    from indexer.analysis import stem, tokenize
    from indexer.io.decoding import decode_text
    from smartspider.pages.document import parse_html
    from smartspider.pages.extraction import extract_article
    from smartspider.pages.language_model import language_model
    from smartspider.pages.walls import is_wall, wall_at
    from smartspider.urls.sites import domain_splitter
    from tests.support.site import article, listing

    url = "http://a.test/"
    for page in (article(0), listing(["/"])):
        extract_article(parse_html(page.encode(), url))
        is_wall(page.encode(), url)
        decode_text(page.encode())
    wall_at(url)
    language_model()
    domain_splitter()(url)
    for text, language in (("rivers", "en"), ("“meluap”", "id")):
        stem(tokenize(text)[0], language)


warnings.filterwarnings("ignore", message=".*PySocks")
tune_process()
# A fork that looks for garbage among these would have to copy every page that they are on.
with lasting_objects():
    _import_what_commands_use()
    _fill_caches()
