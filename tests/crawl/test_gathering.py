import asyncio
import time

import pytest

from smartspider.crawl import gathering


def groups(sizes, monkeypatch, cpu_clock):
    """The replies arrive one at a time. Returns how many had arrived when each was let through, in that order."""
    monkeypatch.setattr(gathering.time, "thread_time", cpu_clock)
    monkeypatch.setattr(gathering, "_LONGEST_WAIT", 3600)
    gate, arrived, passed = gathering.Gate(), [], []

    async def reply(number, size):
        arrived.append(number)
        await gate.wait(size)
        passed.append((number, len(arrived)))

    async def crawl():
        async with asyncio.timeout(30), asyncio.TaskGroup() as tasks:
            for number, size in enumerate(sizes):
                tasks.create_task(reply(number, size))
                await asyncio.sleep(2 * gathering._PAUSE_SECONDS)

    asyncio.run(crawl())
    return passed


def test_an_idle_crawl_holds_no_reply_back(monkeypatch):
    assert [number for number, _ in groups([1, 1, 1], monkeypatch, lambda: 0)] == [0, 1, 2]


@pytest.mark.parametrize("sizes", [[1] * gathering._MOST_REPLIES, [1, 1, gathering._MOST_BYTES]], ids=["many", "large"])
def test_a_busy_crawl_lets_replies_through_together_and_in_order(sizes, monkeypatch):
    assert groups(sizes, monkeypatch, time.perf_counter) == [(number, len(sizes)) for number in range(len(sizes))]
