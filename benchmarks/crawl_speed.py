"""CPU a page for a whole crawl, start-up included, beside the obvious Scrapy build and two floors.

    python -m benchmarks.crawl_speed DATA MANUAL [--rounds 3]

MANUAL is the html folder of Debian's postgresql-doc-15. Each crawler's best round counts.
"""

import argparse
import gzip
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Timing, print_table, run, serve, timed

PEERS = str(Path(__file__).with_name("peer_crawlers.py"))
NO_LIMIT = 99


def manual_pages(folder: Path) -> dict[str, bytes]:
    return {f"/{file.name}": file.read_bytes() for file in folder.glob("*.html")}


def news_pages(data: Path) -> dict[str, bytes]:
    files = [file for name in ("scrapinghub", "indonesian-a") for file in (data / "extraction" / name).glob("pages/*")]
    return {f"/{file.name.removesuffix('.gz')}": gzip.decompress(file.read_bytes()) for file in sorted(files)}


def compare(title: str, pages: dict[str, bytes], front: bytes, depth: int, rounds: int) -> None:
    with serve((pages | {"/": front}).get) as site:
        seed = site.url + "/"

        def ours(folder: Path, *flags: object) -> Timing:
            return run("crawl", folder, seed, "--delay", 0, "--concurrency", 8, "--max-depth", depth, *flags)

        def empty(folder: Path) -> Timing:
            (folder / "urls").write_text("\n".join(site.url + path for path in pages))
            return timed([sys.executable, PEERS, "empty", folder / "urls"])

        crawlers = {
            "the obvious build": lambda folder: timed([sys.executable, PEERS, "obvious", seed, depth, folder]),
            "SmartSpider": ours,
            "SmartSpider `--workers 2`": lambda folder: ours(folder, "--workers", 2),
            "an empty Scrapy spider": empty,
            "`wget -r`": lambda folder: timed(["wget", "-qr", "-l", depth, "-P", folder, seed], accept=(0, 8)),
        }
        timings: dict[str, list[Timing]] = {name: [] for name in crawlers}
        fetched = {}
        for _ in range(rounds):
            for name, crawl in crawlers.items():
                site.asked.clear()
                with tempfile.TemporaryDirectory() as folder:
                    timings[name].append(crawl(Path(folder)))
                fetched[name] = len(pages.keys() & set(site.asked))
    cpu = {name: min(one.cpu_seconds for one in several) / fetched[name] for name, several in timings.items()}
    print_table(
        [title, "Pages", "Seconds", "CPU ms a page", "Times less CPU"],
        [
            [
                name,
                fetched[name],
                f"{min(one.seconds for one in timings[name]):.1f}",
                f"{1000 * cpu[name]:.1f}",
                f"{cpu['the obvious build'] / cpu[name]:.1f}",
            ]
            for name in crawlers
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("manual", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    manual, news = manual_pages(arguments.manual), news_pages(arguments.data)
    compare("PostgreSQL's manual", manual, manual["/index.html"], NO_LIMIT, arguments.rounds)
    # The news pages' own links lead nowhere here, so they are read but not followed.
    compare("Saved news pages", news, "".join(f'<a href="{p}">news</a>' for p in news).encode(), 1, arguments.rounds)


if __name__ == "__main__":
    main()
