"""What ten topics cost beside one, and how best-first shares a budget among several."""

import argparse
import json
import lzma
import tempfile
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path

from benchmarks.harness import Page, as_html, print_table, read_graph, run, serve
from benchmarks.harvest import read_tasks
from smartspider import Collection

# Model-written. With the two labelled topics of the news set and the five shipped ones, they make ten.
KEYWORDS = {
    "bencana": "banjir, longsor, gempa, tsunami, erupsi, pengungsi, evakuasi, BNPB, BPBD, kebakaran",
    "hukum": "polisi, tersangka, jaksa, hakim, sidang, korupsi, KPK, vonis, penyidik, terdakwa",
    "politik": "pemilu, partai, DPR, koalisi, pilkada, kampanye, capres, KPU, fraksi, legislatif",
}
SHIPPED = ("finance", "health", "jobs-and-start-ups", "web-design", "sport")


def cpu_seconds(topics: Mapping[str, Mapping[str, str]], work: Callable[[Path], float]) -> tuple[float, int]:
    """And the number of articles kept."""
    with tempfile.TemporaryDirectory() as folder:
        collection = Collection(folder, "")
        for name, words in topics.items():
            collection.add_topic(name, words.get("topic"), words.get("keywords"))
        return work(Path(folder)), collection.status()["articles"]


def cost(focus: Path, count: int) -> None:
    with lzma.open(focus / "berita" / "pages.jsonl.xz", "rt", encoding="utf-8") as lines:
        everything = list(map(json.loads, lines))
    rows = list(islice(everything, 0, None, max(len(everything) // count, 1)))[:count]
    topics = {name: {"topic": str(focus / "topics" / f"{name}.yaml")} for name in ("olahraga", "teknologi")}
    topics |= {name: {"keywords": words} for name, words in KEYWORDS.items()}
    topics |= {name: {"topic": name} for name in SHIPPED}
    pages = {f"/{n}": as_html(Page(row["title"], row["text"], []), "id") for n, row in enumerate(rows)}
    pages["/"] = as_html(Page("Berita", "", [(path, "baca") for path in pages]), "id")
    with tempfile.TemporaryDirectory() as scratch, serve(pages.get) as site:
        file = Path(scratch) / "records.jsonl"
        records = ({"url": f"https://set.test/{n}", "title": r["title"], "text": r["text"]} for n, r in enumerate(rows))
        file.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
        works: dict[str, Callable[[Path], float]] = {
            "import": lambda data: run("import", data, file).cpu_seconds,
            "crawl": lambda data: run("crawl", data, site.url, "--delay", 0, "--follow-traps").cpu_seconds,
        }
        table = []
        for name, work in works.items():
            (one, kept), (ten, all_kept) = (cpu_seconds(dict(islice(topics.items(), n)), work) for n in (1, 10))
            table.append([name, f"{one:.1f} ({kept:,})", f"{ten:.1f} ({all_kept:,})", f"{ten / one:.2f}"])
    print(f"CPU seconds (articles kept) for {len(rows):,} pages")
    print_table(["Command", "One topic", "Ten topics", "Ratio"], table)


def fairness(focus: Path, budget: int) -> None:
    graph = read_graph(focus / "wikispeedia")
    tasks = read_tasks(focus / "topics", focus / "wikispeedia", graph)
    table = []
    for order in ("bfs", "best-first"):
        with tempfile.TemporaryDirectory() as data, serve(lambda p: as_html(graph[p]) if p in graph else None) as site:
            for task in tasks:
                Collection(data, "").add_topic(task.topic.stem, task.topic)
            seeds = [site.url + seed for task in tasks for seed in task.seeds]
            run("crawl", Path(data), *seeds, "--delay", 0, "--concurrency", 8, "--order", order, "--max-pages", budget)
        table.append([order, *(len(task.relevant.intersection(site.asked)) for task in tasks)])
    print(f"On-topic pages among {budget:,} fetched")
    print_table(["Order", *(f"{task.topic.stem} (of {len(task.reachable)})" for task in tasks)], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds focus/berita, focus/wikispeedia and focus/topics")
    parser.add_argument("--pages", type=int, default=3000, help="for the cost; 0 leaves it out")
    parser.add_argument("--budget", type=int, default=200, help="for best-first; 0 leaves it out")
    arguments = parser.parse_args()
    if arguments.pages:
        cost(arguments.data / "focus", arguments.pages)
    if arguments.budget:
        fairness(arguments.data / "focus", arguments.budget)


if __name__ == "__main__":
    main()
