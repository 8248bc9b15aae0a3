"""Runs the walk-through of a jobs portal in docs/search-site.md."""

import json
import re
import shlex
from pathlib import Path

from tests.support.site import article, listing
from tests.web.conftest import serving as web_serving

PAGE = (Path(__file__).parents[2] / "docs" / "search-site.md").read_text("utf-8")
SECTION = PAGE.partition("## A jobs portal")[2].partition("\n## ")[0]
VACANCIES = {
    "/1": ("Tokobaru", "Medan", "FULL_TIME", 9_000_000, "MONTH"),
    "/2": ("Lumbungku", "Medan", "PART_TIME", 60_000_000, "YEAR"),
    "/3": ("Lumbungku", "Surabaya", "FULL_TIME", 12_000_000, "MONTH"),
}


def vacancy(number, employer, town, employment, pay, period):
    posting = {
        "@context": "https://schema.org",
        "@type": "JobPosting",
        "title": f"Engineer {number}",
        "validThrough": "2099-01-31",
        "employmentType": employment,
        "hiringOrganization": {"name": employer},
        "jobLocation": {"address": {"addressLocality": town}},
        "baseSalary": {"currency": "IDR", "value": {"value": pay, "unitText": period}},
    }
    head = f'<script type="application/ld+json">{json.dumps(posting)}</script>'
    return article(number, title=posting["title"], head=head)


def test_the_walk_through(collection, serve):
    pages = {path: vacancy(int(path[1:]), *fields) for path, fields in VACANCIES.items()}
    site = serve({"/": listing(list(pages)), **pages})
    text = SECTION.replace("https://jobs.example.com", site.url).replace(" --data jobs", "")
    crawl, *searches, serving = map(shlex.split, re.findall(r"^smartspider (.*)", text, re.MULTILINE))
    collection.run(*crawl, "--delay", 0)
    printed = [collection.run(*search).out for search in searches]
    found = [re.findall(rf"{re.escape(site.url)}(/\d)", one) for one in printed]
    assert [found[0][0], *found[1:]] == ["/3", ["/1"], ["/2"]]
    assert re.search(r"```text\n(.*)", SECTION)[1] in printed[1] and "By org: Lumbungku 1" in printed[2]
    with web_serving(collection.data) as web:
        assert serving == ["serve"] and "Ditutup" in web.get("/?q=engineer&hl=id").text
