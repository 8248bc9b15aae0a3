"""Titles and publication days against labels, beside trafilatura: python -m benchmarks.metadata DATA_FOLDER"""

import argparse
import gzip
import json
from collections import Counter
from pathlib import Path

import trafilatura

from smartspider.pages import extract_article, normalise_date, parse_html
from smartspider.pages.cleaning import letters

SETS = ("wcxb-train", "wcxb-dev", "indonesian-a")
Found = tuple[str | None, str | None]


def ours(body: bytes, url: str) -> Found:
    article = extract_article(parse_html(body, url))
    return article.title, article.published


def theirs(body: bytes, url: str) -> Found:
    found = trafilatura.extract_metadata(body, default_url=url)
    return found.title, found.date


def verdict(found: str | None, label: str) -> str:
    return "null" if not found else "right" if found == label else "wrong"


def measure(folder: Path) -> None:
    rows = [json.loads(line) for line in (folder / "truth.jsonl").read_text("utf-8").split("\n") if line]
    for name, read in (("SmartSpider", ours), ("trafilatura", theirs)):
        titles: Counter[str] = Counter()
        days: Counter[str] = Counter()
        unlabelled = 0
        for row in rows:
            body = gzip.decompress((folder / "pages" / f"{row['id']}.html.gz").read_bytes())
            title, published = read(body, row["url"] or "https://unknown.test/")
            if row.get("title"):
                titles[verdict(letters(title or ""), letters(row["title"]))] += 1
            if label := normalise_date(row.get("date") or ""):
                days[verdict((published or "")[:10], label[:10])] += 1
            elif not row.get("date"):
                unlabelled += bool(published)
        cells = [" / ".join(str(counts[kind]) for kind in ("right", "wrong", "null")) for counts in (titles, days)]
        print(f"| {folder.name} | {name} | {cells[0]} | {cells[1]} | {unlabelled} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds extraction/")
    parser.add_argument("sets", nargs="*", default=SETS)
    arguments = parser.parse_args()
    print("| Set | Reader | Titles right / wrong / null | Days right / wrong / null | Dated, with no label |")
    print("|---|---|---|---|---|")
    for name in arguments.sets:
        measure(arguments.data / "extraction" / name)


if __name__ == "__main__":
    main()
