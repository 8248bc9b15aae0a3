"""The crawlers that ours is compared with. Each is run as a program of its own.

python benchmarks/peer_crawlers.py obvious SEED DEPTH FOLDER
python benchmarks/peer_crawlers.py empty LIST_OF_URLS
"""

import sys
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.crawler import CrawlerProcess

SETTINGS = {"LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}


def obvious(seed: str, depth: str, folder: str) -> None:
    """CrawlSpider, LinkExtractor, trafilatura with metadata, and a SQLAlchemy commit for each item."""
    import trafilatura
    from scrapy.linkextractors import LinkExtractor
    from scrapy.spiders import CrawlSpider, Rule
    from sqlalchemy import create_engine
    from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

    class Base(DeclarativeBase):
        pass

    class Article(Base):
        __tablename__ = "articles"
        url: Mapped[str] = mapped_column(primary_key=True)
        title: Mapped[str | None]
        date: Mapped[str | None]
        text: Mapped[str | None]

    engine = create_engine(f"sqlite:///{folder}/obvious.sqlite")
    Base.metadata.create_all(engine)

    class Store:
        def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
            with Session(engine) as session, session.begin():
                session.add(Article(**item))
            return item

    class Obvious(CrawlSpider):
        name = "obvious"
        rules = (Rule(LinkExtractor(allow=f"^{seed}"), callback="read", follow=True),)

        def read(self, response: Any) -> dict[str, Any] | None:
            found = trafilatura.bare_extraction(response.text, url=response.url, with_metadata=True)
            return found and {"url": response.url, "title": found.title, "date": found.date, "text": found.text}

    _crawl(Obvious, [seed], ITEM_PIPELINES={Store: 100}, DEPTH_LIMIT=int(depth))


def empty(urls: str) -> None:
    """Downloads known addresses and reads nothing."""

    class Empty(Spider):
        name = "empty"

        def parse(self, response: Any) -> None:
            pass

    _crawl(Empty, Path(urls).read_text().split())


def _crawl(spider: type[Spider], urls: list[str], **settings: Any) -> None:
    process = CrawlerProcess(SETTINGS | settings)
    process.crawl(spider, start_urls=urls)
    process.start()


if __name__ == "__main__":
    {"obvious": obvious, "empty": empty}[sys.argv[1]](*sys.argv[2:])
