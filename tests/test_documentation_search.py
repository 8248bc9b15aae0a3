"""Sections, from a crawl to each face, and the walk-through of a documentation search in docs/search-site.md."""

import csv
import re
import shlex
from pathlib import Path

from indexer.io.outline import blocks
from tests.support.command import Collection, on_both_databases
from tests.support.project import crawl
from tests.support.site import article, listing, paragraphs
from tests.web.conftest import serving

PAGE = (Path(__file__).parents[1] / "docs" / "search-site.md").read_text("utf-8")
WALK = PAGE.partition("## A documentation search")[2].partition("\n## ")[0]


def section(number, anchor, title):
    return f'<h2 id="{anchor}">{title}</h2>' + "".join(f"<p>{text}</p>" for text in paragraphs(number))


def test_the_walk_through(collection, serve):
    body = section(2, "backup", "Making a backup") + section(3, "restore", "Restoring a backup")
    body += section(4, "&quot;><b>", "&lt;script&gt;x()&lt;/script&gt;")
    site = serve({"/": listing(["/admin"]), "/admin": article(1, title="Administration", end=body)})
    text = WALK.replace("https://docs.example.com", site.url).replace(" --data docs", "")
    crawling, search, serve_it = map(shlex.split, re.findall(r"^smartspider (.*)", text, re.MULTILINE))
    collection.run(*crawling, "--delay", 0)
    assert re.search(r"```text\n(.*?)```", text, re.DOTALL)[1] in collection.run(*search).out
    target = f"{site.url}/admin#restore"
    (row,) = csv.DictReader(collection.run(*search, "--format", "csv").out.splitlines())
    assert (row["section"], row["section_url"]) == ("Restoring a backup", target)
    assert serve_it == ["serve"]
    with serving(collection.data) as web:
        assert f'href="{target}"' in web.get("/?q=restore").text
        assert f'href="{target}"' in web.get("/feed.atom?q=restore").text
        hostile = web.get("/?q=marker4").text
    assert "/admin#%22%3E%3Cb%3E" in hostile and "&lt;script&gt;x()" in hostile and "<script>x()" not in hostile


@on_both_databases
def test_a_split_article_leads_to_its_parts_after_export_and_import(collection, serve, tmp_path):
    pager = '<div class="pager"><a href="/a">1</a> <a href="/a?page=2">2</a></div>'
    parts = {"/a": (1, section(2, "x", "Roads")), "/a?page=2": (3, section(4, "x", "Rivers"))}
    routes = {path: article(number, title="The valley", end=end + pager) for path, (number, end) in parts.items()}
    site = serve({"/": listing(["/a"]), **routes})
    collection.crawl(site)
    (record,) = collection.run("export").json_lines()
    (folder := tmp_path / "other").mkdir()
    other = Collection(folder)
    edited = record | {"url": "https://b.test/", "text": "An edit.\n" + record["text"][:900]}
    assert '"outline" is left empty' in other.add([record, edited]).err
    other.run("index")
    found = [
        next(hit["section"] for hit in other.search(word)["hits"] if site.url in hit["url"])
        for word in ("marker2", "marker3", "marker4")
    ]
    assert [(one["title"], one["url"].removeprefix(site.url)) for one in found] == [
        ("Roads", "/a#x"),
        ("Roads", "/a?page=2"),
        ("Rivers", "/a?page=2#x"),
    ]


def test_a_pipeline_that_edits_the_text_moves_the_outline(collection, serve):
    site = serve({"/": listing(["/a"]), "/a": article(1, end=section(2, "x", "Roads") + section(3, "y", "Rivers"))})
    edit = 'item["text"] and "Added.\\n" + item["text"].replace("Roads", "Lanes")'
    collection.write(
        "mine.py", f'class Mine:\n def process_item(self, item):\n  item["text"] = {edit}\n  return item\n'
    )
    crawl(collection, site, settings="ITEM_PIPELINES['mine.Mine'] = 150")
    (record,) = collection.run("export").json_lines()
    assert record["text"].startswith("Added.")
    assert [record["text"][one.start : one.end] for one in blocks(record["outline"])] == ["Rivers"]
