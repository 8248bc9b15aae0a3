"""Lets replies through in groups: a step costs less when its code is still in the processor's cache."""

import asyncio
import time

_PAUSE_SECONDS = 0.005
_IDLE_CPU_SECONDS = 0.0005  # in one pause
_LONGEST_WAIT = 0.5
_MOST_REPLIES = 32
_MOST_BYTES = 2 << 20  # a group's pages are all parsed before the first is let go


class Gate:
    """Opens as soon as the event loop has nothing else to do, or enough replies wait."""

    def __init__(self) -> None:
        self._sizes: list[int] = []
        self._opening: asyncio.Task[None] | None = None

    async def wait(self, size: int) -> None:
        if not self._opening or self._opening.done() or self._is_full(self._sizes):
            self._sizes = []
            self._opening = asyncio.create_task(self._gather(self._sizes))
        self._sizes.append(size)
        await asyncio.shield(self._opening)

    async def _gather(self, sizes: list[int]) -> None:
        deadline = time.monotonic() + _LONGEST_WAIT
        while not self._is_full(sizes) and time.monotonic() < deadline:
            used = time.thread_time()
            await asyncio.sleep(_PAUSE_SECONDS)
            if time.thread_time() - used < _IDLE_CPU_SECONDS:
                break

    @staticmethod
    def _is_full(sizes: list[int]) -> bool:
        return len(sizes) >= _MOST_REPLIES or sum(sizes) >= _MOST_BYTES
