"""Searches take turns: threads that share the interpreter's lock spend more on passing it round than on searching."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial, wraps
from typing import Any, TypeVar

from fastapi import Request, Response

from smartspider.web.limits import account

_LONGEST_TURN_SECONDS = 0.25

Answer = TypeVar("Answer")


class Turns:
    """In order of arrival. They use the loop's own few threads, which leaves FastAPI's free for the other routes."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def take(self, work: Callable[[], Answer], is_first: bool = True) -> Answer:
        """Slow work carries on beside the next, so that it holds nobody up."""
        if paying := account.get():
            work = partial(paying.timed, work, is_first)
        async with self._turn:
            running = asyncio.get_running_loop().run_in_executor(None, work)
            await asyncio.wait([running], timeout=_LONGEST_TURN_SECONDS)
        return await running

    async def stream(self, first: bytes, rest: Iterator[bytes]) -> AsyncIterator[bytes]:
        """A turn for each further chunk, taken only once the last one is sent."""
        yield first
        while (chunk := await self.take(lambda: next(rest, None), is_first=False)) is not None:
            yield chunk


def turns_of(request: Request) -> Turns:
    turns: Turns = request.app.state.turns
    return turns


def in_turn(route: Callable[..., Response]) -> Callable[..., Awaitable[Response]]:
    @wraps(route)
    async def waiting(request: Request, **parameters: Any) -> Response:
        return await turns_of(request).take(partial(route, request, **parameters))

    return waiting
