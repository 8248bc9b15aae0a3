"""How soon each crawl order finds a topic's pages, on a labelled link graph served over loopback HTTP."""

import argparse
import heapq
import math
import tempfile
from collections.abc import Callable
from http.client import HTTPConnection
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import lxml.html

from benchmarks.harness import Page, Site, as_html, print_table, read_graph, read_table, run, serve
from indexer.analysis import stem, tokenize
from smartspider.topics import load_topic

RECALL = 0.8
PLOTTED_FETCHES = 500


class Task(NamedTuple):
    topic: Path
    seeds: list[str]
    relevant: set[str]
    reachable: set[str]  # the relevant pages that links lead to

    def done(self, site: Site) -> bool:
        return len(site.asked) >= PLOTTED_FETCHES and self.fetches_to_recall(site.asked) is not None

    def found(self, asked: list[str]) -> list[int]:
        return list(accumulate(int(path in self.reachable) for path in dict.fromkeys(list(asked))))

    def fetches_to_recall(self, asked: list[str]) -> int | None:
        needed = math.ceil(RECALL * len(self.reachable))
        return next((fetches for fetches, found in enumerate(self.found(asked), 1) if found >= needed), None)

    def harvest(self, asked: list[str]) -> float:
        return self.found(asked)[: len(self.relevant)][-1] / len(self.relevant)


def read_tasks(topics: Path, folder: Path, graph: dict[str, Page]) -> list[Task]:
    labels = read_table(folder / "labels.tsv")
    tasks = []
    for name, dataset, prefixes, seeds in read_table(topics / "index.tsv"):
        if dataset == folder.name:
            starts = [f"/wiki/{seed}" for seed in seeds.split(",")]
            relevant = {f"/wiki/{page}" for page, label in labels if label.startswith(tuple(prefixes.split(",")))}
            reached, fresh = set(starts), set(starts)
            while fresh := {to for path in fresh for to, _ in graph[path].links} - reached:
                reached |= fresh
            tasks.append(Task(topics / f"{name}.yaml", starts, relevant, relevant & reached))
    return tasks


def crawl(task: Task, site: Site, *flags: object) -> None:
    with tempfile.TemporaryDirectory() as data:
        seeds = [site.url + seed for seed in task.seeds]
        run("crawl", Path(data), *seeds, "--delay", 0, "--concurrency", 8, *flags, until=lambda: task.done(site))


def breadth_first(task: Task, site: Site) -> None:
    crawl(task, site, "--follow-traps", "--duplicates", "off")


def best_first(task: Task, site: Site) -> None:
    crawl(task, site, "--order", "best-first", "--topic", task.topic)


def keywords_in_url(task: Task, site: Site) -> None:
    """The usual baseline: the URL with the most terms first, and otherwise breadth-first. One fetch at a time."""

    def stems(text: str) -> str:
        return f" {' '.join(stem(word, 'en') for word in tokenize(text))} "

    terms = {stems(label.text) for concept in load_topic(str(task.topic)).concepts for label in concept.labels}
    queue = [(-math.inf, number, seed) for number, seed in enumerate(task.seeds)]
    seen = set(task.seeds)
    connection = HTTPConnection(site.url.removeprefix("http://"))
    while queue and not task.done(site):
        connection.request("GET", heapq.heappop(queue)[2])
        for link in lxml.html.fromstring(connection.getresponse().read()).iter("a"):
            if (path := link.get("href", "")) not in seen:
                seen.add(path)
                words = stems(path)
                heapq.heappush(queue, (-sum(term in words for term in terms), len(seen), path))
    connection.close()


ORDERS: dict[str, Callable[[Task, Site], None]] = {
    "breadth-first": breadth_first,
    "keywords in the URL": keywords_in_url,
    "best-first": best_first,
}


def fetch_order(order: str, task: Task, graph: dict[str, Page]) -> list[str]:
    def html_at(path: str) -> str | None:
        page = graph.get(path)
        # Only best-first looks at the text, so the others are spared the time to read it.
        return page and as_html(page if order == "best-first" else page._replace(text=""))

    with serve(html_at) as site:
        ORDERS[order](task, site)
    return site.asked


def plot(tasks: list[Task], asked: dict[str, list[list[str]]], file: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2.4 * len(tasks), 3), layout="constrained")
    panels = figure.subplots(1, len(tasks), sharey=True, squeeze=False)[0]
    for number, (task, panel) in enumerate(zip(tasks, panels, strict=True)):
        for order, style in zip(ORDERS, (":", "--", "-"), strict=True):
            found = task.found(asked[order][number])[:PLOTTED_FETCHES]
            panel.plot([0, *(100 * count / len(task.reachable) for count in found)], style, label=order)
        panel.axhline(100 * RECALL, color="0.8", linewidth=0.8, zorder=0)
        panel.set(title=task.topic.stem, xlabel="pages fetched", xlim=(0, PLOTTED_FETCHES), ylim=(0, 100))
    panels[0].set_ylabel("on-topic pages found (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(ORDERS), frameon=False)
    figure.savefig(file, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds focus/wikispeedia and focus/topics")
    parser.add_argument("--topics", type=Path, help="another folder of topics, with its index.tsv")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the harvest curves (needs matplotlib)")
    arguments = parser.parse_args()
    folder = arguments.data / "focus" / "wikispeedia"
    graph = read_graph(folder)
    tasks = read_tasks(arguments.topics or folder.with_name("topics"), folder, graph)
    asked = {order: [fetch_order(order, task, graph) for task in tasks] for order in ORDERS}
    rows = []
    for order, crawls in asked.items():
        figures = [
            (task.harvest(paths), task.fetches_to_recall(paths) or math.inf)
            for task, paths in zip(tasks, crawls, strict=True)
        ]
        figures.append((mean(harvest for harvest, _ in figures), mean(fetches for _, fetches in figures)))
        rows.append([order, *(f"{harvest:.2f} / {fetches:,.0f}" for harvest, fetches in figures)])
    print(f"Harvest / fetches to {RECALL:.0%} recall")
    print_table(["Order", *(task.topic.stem for task in tasks), "Mean"], rows)
    if arguments.plot:
        plot(tasks, asked, arguments.plot)


if __name__ == "__main__":
    main()
