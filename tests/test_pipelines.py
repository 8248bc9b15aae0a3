"""A user's own pipelines, and stages that are left out."""

import pytest

from tests.support.command import on_both_databases
from tests.support.project import crawl, feed, on_path, scrapy, write_settings
from tests.support.site import Reply, article, listing, paragraphs

MINE = """
from scrapy.exceptions import DropItem

class Mine:
    def process_item(self, item):
        name = item["url"].rpartition("/")[2]
        item["seen"] = [item["status"], item["score"]]
        if item["text"] is None and name != "empty":
            raise DropItem("no text")
        if name == "dropped":
            raise DropItem("under embargo")
        if name == "raises":
            raise KeyError("oops")
        if name == "forgets":
            return None
        if name == "copies":
            return {**item, "title": "From a copy"}
        if name == "edits":
            item["title"], item["text"] = "New title", item["text"] + " People report more."
        if name == "empty":
            item["text"] = "People report: " + item.response.css("meta::attr(content)").get()
        if name == "blanks":
            item["text"] = None
        if name == "moves":
            return {**item, "url": "https://elsewhere.test/moved"}
        if name == "spoils":
            item["url"] = "no address"
        return item
"""
NAMES = ["dropped", "raises", "forgets", "copies", "edits", "blanks", "moves", "spoils"]
OFF_TOPIC = ["Quite another matter was talked of at length by all who were there today. " * 9]
TOPIC = "-a", "keywords=people, report", "-a", "learning=0"


def without(stage):
    return f"del ITEM_PIPELINES['smartspider.pipelines.{stage}Pipeline']"


@pytest.mark.parametrize(
    ("collection", "workers"), [("sqlite", 1), ("sqlite", 2), ("postgresql", 1)], indirect=["collection"]
)
def test_whatever_a_pipeline_does_to_a_page_becomes_its_outcome(collection, serve, workers):
    routes = {f"/{name}": article(n, [f"/behind-{name}"]) for n, name in enumerate(NAMES)}
    routes["/empty"] = listing([], head='<meta name="summary" content="only in the head">')
    site = serve({"/": listing(list(routes)), **routes})
    collection.write("mine.py", MINE)
    settings = "ITEM_PIPELINES['mine.Mine'] = 150\nLOG_LEVEL = 'CRITICAL'"
    crawl(collection, site, *TOPIC, "-a", f"workers={workers}", "-O", "out.jsonl", settings=settings)

    pages = collection.pages(site)
    for path, status, reason in [
        ("/", "no-content", "list of links"),
        ("/dropped", "excluded", "under embargo"),
        ("/raises", "failed", "KeyError('oops')"),
        ("/forgets", "failed", "must return the item"),
        ("/blanks", "no-content", "without text"),
        ("/moves", "redirected", "elsewhere.test/moved"),
        ("/spoils", "failed", "no address"),
    ]:
        assert (pages[path]["status"], reason in pages[path]["reason"]) == (status, True), pages[path]
    assert len(site.asked("/behind-")) == len(NAMES)
    assert pages["/copies"]["title"] == "From a copy"
    assert pages["/edits"]["title"] == "New title" and pages["/edits"]["text"].endswith("report more.")
    assert pages["/empty"]["text"] == "People report: only in the head"
    kept = [page for page in pages.values() if page["status"] == "kept"]
    assert {page["url"].rpartition("/")[2] for page in kept} == {"copies", "edits", "empty", "moved"}
    fed = {record["url"]: record for record in feed(collection)}
    assert [fed[page["url"]]["text"] for page in kept] == [page["text"] for page in kept] and len(fed) == 4
    assert fed[site.url + "/edits"]["seen"] == [None, None]  # relevance had not yet run


def test_a_failing_pipeline_keeps_a_stored_article_and_a_dropped_page_can_come_back(collection, serve):
    def tagged(number):
        fresh = Reply(article(number), headers={"ETag": '"1"'})
        return lambda request: Reply("", 304) if request.headers.get("If-None-Match") else fresh

    site = serve({"/": listing(["/raises"]), "/raises": article(1), "/dropped": tagged(2)})
    collection.crawl(site)
    collection.write("mine.py", MINE)
    site.routes["/"] = listing(["/raises", "/dropped"])
    write_settings(collection, "ITEM_PIPELINES['mine.Mine'] = 350\nLOG_LEVEL = 'CRITICAL'")
    collection.crawl(site, "--refresh", prepare=(on_path,), environment={"SCRAPY_SETTINGS_MODULE": "my_settings"})
    assert list(collection.pages(site, "kept")) == ["/raises"]
    collection.crawl(site, "--refresh")
    assert list(collection.pages(site, "kept")) == ["/raises", "/dropped"]


@pytest.mark.parametrize(
    ("stages", "workers", "kept"),
    [(["Duplicates"], 1, {"/a", "/copy"}), (["Relevance", "Duplicates"], 2, {"/a", "/copy", "/other"})],
)
def test_a_stage_that_is_left_out_is_not_done(collection, serve, stages, workers, kept):
    routes = {"/a": article(1), "/copy": article(1), "/other": article(2, text=OFF_TOPIC)}
    site = serve({"/": listing(list(routes)), **routes})
    crawl(collection, site, *TOPIC, "-a", f"workers={workers}", settings="\n".join(map(without, stages)))
    assert set(collection.pages(site, "kept")) == kept
    collection.add([{"url": "https://a.test/", "title": "Again", "text": "\n".join(paragraphs(1)[:2])}])
    assert collection.pages()["https://a.test/"]["status"] == "duplicate"


@pytest.mark.parametrize(("stage", "fed"), [("Storage", ["/a", "/b"]), ("Cleaning", [])])
def test_what_could_not_be_stored_is_fetched_again_once_it_can(collection, serve, stage, fed):
    routes = {"/a": article(1, ["/b"]), "/other": article(2, text=OFF_TOPIC)}
    site = serve({"/": listing(list(routes)), "/b": article(3), **routes})
    said = crawl(collection, site, *TOPIC, "-O", "out.jsonl", settings=without(stage)).err
    assert [record["url"].removeprefix(site.url) for record in feed(collection)] == fed
    assert "ITEM_PIPELINES" in said and not collection.rows("SELECT * FROM articles")
    collection.crawl(site)
    assert list(collection.pages(site, "kept")) == ["/a", "/b"]


def test_middlewares_may_answer_ignore_withhold_and_ask(collection, serve):
    collection.write(
        "mine.py",
        """
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse

class Downloads:
    def process_request(self, request):
        if request.url.endswith("/ignored"):
            raise IgnoreRequest("not today")
        if request.url.endswith("/answered"):
            return HtmlResponse(request.url, body=open("page.html", "rb").read())
        if request.url.endswith("/proxied"):
            return request.replace(url=request.url + "-by-way-of")

class Output:
    async def process_spider_output(self, response, result):
        async for item in result:
            if not response.url.endswith("/withheld"):
                yield item
            else:
                yield Request(response.urljoin("/extra"), lambda reply: None)
""",
    )
    collection.write("page.html", article(1))
    paths = ["/ignored", "/answered", "/proxied", "/withheld"]
    site = serve({"/": listing(paths), "/proxied-by-way-of": article(2), "/withheld": article(3)})
    settings = "DOWNLOADER_MIDDLEWARES['mine.Downloads'] = 500\nSPIDER_MIDDLEWARES = {'mine.Output': 500}"
    crawl(collection, site, "-a", "keywords=people, report", settings=settings)
    pages = collection.pages(site)
    assert [pages[path]["status"] for path in paths] == ["excluded", "kept", "kept", "excluded"]
    assert "not today" in pages["/ignored"]["reason"] and site.asked("/extra")


@on_both_databases
def test_an_own_spiders_articles_are_judged_and_stored_and_its_other_items_pass(collection):
    texts = {"a": paragraphs(1), "copy": paragraphs(1), "other": OFF_TOPIC}
    records = [{"url": f"https://a.test/{name}", "title": "T", "text": "\n".join(text)} for name, text in texts.items()]
    collection.write(
        "spider.py",
        f"""
import dataclasses, scrapy

@dataclasses.dataclass
class Story:
    url: str
    title: str
    text: str
    desk: str = "news"

class Mine(scrapy.Spider):
    name = "mine"
    keywords = ["people", "report"]
    learning = False

    async def start(self):
        for record in {records!r}:
            yield Story(**record)
        yield {{"text": "A quotation."}}
        yield {{"url": "no address", "text": "Lost."}}
""",
    )
    said = scrapy(collection, "runspider", "spider.py", "-O", "out.jsonl", settings="").err
    assert [page["status"] for page in collection.pages().values()] == ["kept", "off-topic", "duplicate"]
    assert feed(collection) == [records[0] | {"desk": "news"}, {"text": "A quotation."}]
    assert "no address" in said and "1 kept" in said
    for settings, names in [("", ["a"]), (without("Storage"), ["a", "copy"])]:
        scrapy(collection, "runspider", "spider.py", "-O", "out.jsonl", settings=settings)
        assert [record["url"] for record in feed(collection)[:-1]] == [f"https://a.test/{name}" for name in names]
