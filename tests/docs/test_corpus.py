"""Runs the walk-through in docs/corpus.md."""

import csv
import json
import re
import shlex
from hashlib import sha256
from pathlib import Path

import pyarrow.parquet

from tests.support.site import article, listing, paragraphs

PAGE = (Path(__file__).parents[2] / "docs" / "corpus.md").read_text("utf-8")
SECTION = PAGE.partition("## A walk-through")[2].partition("\n## ")[0]
ABOUT_FLOODS = "The flood and the landslide led to an evacuation, as the flood rose and a second landslide followed."


def test_the_walk_through(collection, serve):
    floods = {f"/flood-{n}": article(n, text=[ABOUT_FLOODS, *paragraphs(n), ABOUT_FLOODS]) for n in range(3)}
    pages = floods | {"/dam-opened": article(10), "/football": article(11)}
    site = serve({"/": listing(list(pages)), **pages})
    text = SECTION.replace("https://news.example.com", site.url).replace(" --data floods", "")
    crawl, *others = map(shlex.split, re.findall(r"^smartspider (.*)", text, re.MULTILINE))
    collection.run(*crawl, "--delay", 0)
    printed = {words[0]: collection.run(*words).out for words in others}
    assert "Articles by language: en (3)." in printed["status"] and paragraphs(10)[0] in printed["why"]

    def sampled(name):
        with (collection.folder / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["url"].removeprefix(site.url) for row in csv.DictReader(file) if row["text"]}

    assert sampled("kept.csv") == set(floods) and sampled("turned-down.csv") == {"/dam-opened", "/football"}
    corpus = collection.folder / "floods.parquet"
    rows = pyarrow.parquet.read_table(corpus).to_pylist()
    assert {row["url"].removeprefix(site.url) for row in rows} == {*floods, "/dam-opened"}
    assert all(row["digest"] == sha256(row["text"].encode()).hexdigest() for row in rows)
    manifest = json.loads((collection.folder / re.search(r"`(\S+\.manifest\.json)`", SECTION)[1]).read_text())
    assert manifest["files"][0]["sha256"] == sha256(corpus.read_bytes()).hexdigest()
    assert manifest["counts"]["records"] == 4 and manifest["runs"] and "landslide" in json.dumps(manifest["topics"])
