"""What the console tells of the latest job: how it ended, what it said on the way, and what is left to do."""

from contextlib import suppress
from typing import Any

from smartspider.api.collection import NoCollectionError
from smartspider.base.phrases import Phrase
from smartspider.visits.outcomes import Ending, Status
from smartspider.web.holdings import Holdings
from smartspider.web.jobs import Job

_MOST_SITES = 5
# These are for a terminal, or the page says the same in its own way.
_NOT_SHOWN = {
    "joined",
    *(f"notice.{name}" for name in ("crawling", "crawling_for", "stopping", "ranking_links", "second_look")),
    *(f"summary.{name}" for name in ("counts", "queued", "queued_deeper", "holds", "held_pages")),
}


def progress_facts(holdings: Holdings, job: Job | None, watch: Job | None) -> dict[str, Any]:
    active = bool(job and job.is_active)
    facts: dict[str, Any] = {"job": job, "watch": watch, "active": active, "totals": None, "topic": None}
    facts |= {"followed": [], "seeds": [], "watcher": None, "retries": [], "outdated": 0, "abandoned": 0}
    state, unreached = job.state if job else "idle", []
    with suppress(NoCollectionError), holdings.snapshot() as snapshot:
        report = holdings.status.get()
        facts |= {"totals": holdings.totals(), "topic": report["topic"], "followed": report["topics"]}
        facts |= {"seeds": snapshot.seeds(), "watcher": snapshot.watcher()}
        facts["outdated"] = holdings.outdated.get() if report["topics"] else 0
        facts["abandoned"] = sum(holdings.abandoned().values())
        facts["retries"] = [site for site in report["sites"] if site["to_retry"]][:_MOST_SITES]
        # A later crawl may have fetched what this one had to leave.
        behind = {site["site"] for site in report["sites"] if site["counts"][Status.QUEUED] or site["to_retry"]}
        unreached = [left for left in _said(job, "summary.held_pages") if left["site"] in behind]
        if not active and facts["watcher"]:
            state = "watching" if not job or (watch and watch.is_active and watch.started > job.started) else state
        elif not active and state != "lost" and snapshot.is_being_crawled():
            state = "elsewhere"
    totals, indexed = facts["totals"] or dict.fromkeys(Status, 0), holdings.indexed()
    heading = _ending(job, totals[Status.QUEUED], bool(unreached)) if job and state == "finished" else state
    lags = holdings.searcher().is_stale() if indexed is not None else bool(totals[Status.KEPT])
    is_told = job and state not in ("watching", "elsewhere")
    return facts | {
        "state": state,
        "heading": heading,
        "noted": job.facts if job and is_told else {},
        "notices": [line for line in job.said if line.code not in _NOT_SHOWN] if job and is_told else [],
        "unreached": unreached if is_told else [],
        "may_resume": bool(facts["seeds"] and (totals[Status.QUEUED] or unreached or facts["retries"])),
        "indexed": indexed,
        "stale": lags and not holdings.is_followed(),
    }


def _said(job: Job | None, code: str) -> list[dict[str, Any]]:
    lines: list[Phrase] = job.said if job else []
    return [line.values for line in lines if line.code == code]


def _ending(job: Job, waiting: int, has_left_a_site: bool) -> str:
    """It is "finished" only with nothing waiting, so that the heading and the bar agree."""
    ending = job.facts.get("ending")
    if ending in ("previewed", "applied"):
        return ending
    if job.command == "index":
        return "indexed"
    if has_left_a_site:
        return "unreached"
    if not waiting:
        return "with_failures" if int(job.facts.get("failed", 0)) else "finished"
    if ending == Ending.MAX_PAGES:
        return "page_limit"
    return "depth_limit" if _said(job, "summary.queued_deeper") else "unfinished"
