"""Labelled pages, and variations on them that the web has and the labelled set lacks."""

import gzip
import json
import random
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from smartspider.pages import parse_html
from smartspider.pages.body.blocks import Layout, read_layout
from smartspider.pages.metadata import find_description, find_title, meta_values
from training.labels import label_blocks

# Where Debian puts each manual, and the element that holds a page's own text. debian-handbook is kept for measuring.
MANUALS = {
    "/usr/share/doc/postgresql-doc-15/html": "body > div.sect1, body > div.refentry, body > div.chapter",
    "/usr/share/doc/python3.11/html/library": "div.body",
    "/usr/share/libreoffice/help/id/text": "#DisplayArea",
}
PAGES_OF_A_MANUAL = 15
LEAST_MATCHED = 0.7


@dataclass
class Example:
    site: str
    kind: str
    title: str
    description: str
    layout: Layout
    labels: np.ndarray
    foreign: bool = False  # its words are to count for nothing, as in a language that the model has not met


def site_of(url: str | None) -> str:
    return (urlsplit(url or "").hostname or "").removeprefix("www.")


def read_truth(folder: Path) -> list[dict]:
    return [json.loads(line) for line in (folder / "truth.jsonl").read_text("utf-8").split("\n") if line]


def page_bytes(folder: Path, row: dict) -> bytes:
    return gzip.decompress((folder / "pages" / f"{row['id']}.html.gz").read_bytes())


def labelled_pages(folder: Path, without_sites: set[str]) -> list[Example]:
    rows = (row for row in read_truth(folder) if site_of(row["url"]) not in without_sites)
    made = (_example(site_of(row["url"]), row["type"], page_bytes(folder, row), row["text"]) for row in rows)
    return list(filter(None, made))


def manual_pages() -> list[Example]:
    examples = []
    for folder, container in MANUALS.items():
        files = sorted(Path(folder).rglob("*.html"))
        if not files:
            raise SystemExit(f"{folder} is missing: install postgresql-doc-15, python3.11-doc and libreoffice-help-id")
        for file in random.Random(0).sample(files, PAGES_OF_A_MANUAL):
            body = file.read_bytes()
            examples.append(_example(folder, "documentation", body, container_text(body, container)))
    return list(filter(None, examples))


def container_text(body: bytes, selector: str) -> str:
    """The text of a manual's page by its own markup, without its table of contents."""
    tree = parse_html(body, "https://manual.test/").tree
    for contents in reversed(tree.css(".toc, .toctree-wrapper, #DEBUG")):
        contents.decompose()
    container = tree.css_first(selector)
    alone = parse_html(container.html.encode(), "https://manual.test/") if container else None
    return "\n".join(read_layout(alone.tree).texts) if alone else ""


def _example(site: str, kind: str, body: bytes, truth: str) -> Example | None:
    """None where the labelled text is mostly not in the markup, as when a script draws it."""
    document = parse_html(body, "https://saved.test/")
    layout = read_layout(document.tree)
    layout.nodes.clear()  # which would keep every page's tree in memory
    if not layout.texts or not truth:
        return None
    labels = label_blocks(layout.texts, truth)
    if labels @ np.array(list(map(len, layout.texts))) < LEAST_MATCHED * len(truth):
        return None
    meta = meta_values(document.tree)
    return Example(site, kind, find_title(document.tree, meta, document.url), find_description(meta), layout, labels)


def variation(example: Example, rng: random.Random) -> Example:
    """The page as a short news item, with little around it, without class names, or in another language."""
    keep = np.ones(len(example.labels), dtype=bool)
    content = example.labels > 0
    lengths = np.array(list(map(len, example.layout.texts)))
    if example.kind == "article" and rng.random() < 0.8:
        reached = np.cumsum(lengths * content) - lengths
        beyond = np.flatnonzero(content & (reached > rng.choice([100, 400, 800, 1200, 2000, 3000])))
        if len(beyond):
            keep[beyond[0] : beyond[-1] + 1] = False
    if rng.random() < 0.25:
        tags = np.array(example.layout.tags)[[fact[0] for fact in example.layout.facts]]
        edge = rng.choice([0, 1, 3, 8])
        place = np.arange(len(keep))
        keep &= content | (tags == "h1") | (place < edge) | (place >= len(keep) - edge)
    layout = example.layout.only(keep)
    if rng.random() < 0.3:
        layout.names = [""] * len(layout.names)
    if rng.random() < 0.3:
        layout.tags = ["div" if tag in _SEMANTIC else tag for tag in layout.tags]
    if rng.random() < 0.12:
        layout.tags = ["div" if tag == "p" else tag for tag in layout.tags]
    description = example.description if rng.random() < 0.7 else ""
    return replace(
        example, description=description, layout=layout, labels=example.labels[keep], foreign=rng.random() < 0.5
    )


_SEMANTIC = ("main", "article", "nav", "aside", "header", "footer", "figure", "figcaption")
