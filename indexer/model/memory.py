"""Keeps the work that was done for a word until the next query asks for it."""

from collections.abc import Callable
from functools import wraps
from sys import getsizeof
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])
_BYTES_OF_AN_ENTRY = 300


class _Memory(dict[tuple[Any, ...], Any]):
    size = 0


def remembered(megabytes: int = 4) -> Callable[[_Function], _Function]:
    """Keeps a function's answers in its first argument, and forgets them all once they take about this much room.

    Unlike `lru_cache`, it counts the size of arrays, and does not keep a dropped model mapped. Callers and threads
    share an answer, so none may change it.
    """

    def decorate(function: _Function) -> _Function:
        name = f"{function.__module__}.{function.__qualname__}"

        @wraps(function)
        def recall(owner: object, *arguments: object) -> object:
            try:
                return owner.__dict__[name][arguments]
            except KeyError:
                pass
            answer = function(owner, *arguments)
            parts = arguments + (answer if isinstance(answer, tuple) else (answer,))
            memory = owner.__dict__.get(name)
            if memory is None or memory.size > megabytes * 2**20:
                memory = owner.__dict__[name] = _Memory()
            memory[arguments] = answer
            memory.size += _BYTES_OF_AN_ENTRY + sum(map(getsizeof, parts))
            return answer

        return cast(_Function, recall)

    return decorate
