"""Does each task of a watch in a new process, which is forked from one that has done the imports.

A task can crash, hang or leak at no cost to the next. Tasks go in by standard input, whose end stops them.
"""

import os
import pickle
import queue
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from indexer.errors import IndexerError
from indexer.io.program import lasting_objects, tune_process
from smartspider.base.errors import UserError

T = TypeVar("T")

_GRACE_SECONDS = 10
_FORKS = sys.platform == "linux"  # macOS's own libraries do not outlive a fork


class Mishap(Exception):
    """A task crashed or hung."""


class Forker:
    def __init__(self, warm_up: Callable[[], None]) -> None:
        self._warm_up = warm_up
        self._process: subprocess.Popen[bytes] | None = None

    def do(self, task: Callable[[], T], seconds: float) -> T:
        """Raises the task's UserError, or Mishap."""
        try:
            if not self._process or self._process.poll() is not None:
                self._start()
            self._send(task)
            answer = self._answers.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            answer = Mishap(f"it hung, and was ended after {seconds:.0f} s")
        except OSError as error:
            answer = Mishap(f"its process could not be started: {error.strerror}")
        if isinstance(answer, Mishap) or not _FORKS:
            self.close(grace=0)
        if isinstance(answer, Exception):
            raise answer
        return answer  # type: ignore[no-any-return]

    def close(self, grace: float = _GRACE_SECONDS + 1) -> None:
        """Lets a task finish its downloads, and then ends all that it has started."""
        process, self._process = self._process, None
        if not process:
            return
        assert process.stdin
        try:
            process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(grace)
        finally:
            process.kill()
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _start(self) -> None:
        self.close(grace=0)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # out of the terminal's reach, or one Ctrl-C would come twice
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(self._process.stdout, self._answers), daemon=True).start()
        self._send(self._warm_up)

    def _send(self, value: object) -> None:
        assert self._process and self._process.stdin
        with suppress(BrokenPipeError), open(self._process.stdin.fileno(), "wb", closefd=False) as pipe:
            pickle.dump(value, pipe)


def _listen(stream: IO[bytes], answers: "queue.SimpleQueue[Any]") -> None:
    with stream, open(stream.fileno(), "rb", closefd=False) as pipe, suppress(EOFError, pickle.UnpicklingError):
        while True:
            answers.put(pickle.load(pipe))
    answers.put(Mishap("its process died"))


def serve() -> None:
    tune_process()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    with os.fdopen(os.dup(1), "wb") as answers, suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        os.dup2(2, 1)
        with lasting_objects():
            warm_up = pickle.load(sys.stdin.buffer)
            if _FORKS:
                warm_up()
        while True:
            task = pickle.load(sys.stdin.buffer)
            answers.write(_in_a_fork(task, answers) if _FORKS else _answer(task))
            answers.flush()
    os._exit(0)


def _in_a_fork(task: Callable[[], object], answers: IO[bytes]) -> bytes:
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(answers.fileno())  # so that the watcher hears of it if the parent dies
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(_answer(task))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        if 0 in select.select([0, reading], [], [])[0]:  # The watcher has gone, and a frozen task would never notice.
            select.select([reading], [], [], _GRACE_SECONDS)
            os.killpg(0, signal.SIGKILL)
        answer = pipe.read()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return answer if answer and not code else pickle.dumps(Mishap(f"its process died (code {code})"))


def _answer(task: Callable[[], object]) -> bytes:
    threading.Thread(target=_stop_when_left, daemon=True).start()
    try:
        return pickle.dumps(task())
    except UserError as error:
        return pickle.dumps(error)
    except (IndexerError, OSError) as error:
        return pickle.dumps(UserError(str(error)))
    except Exception as error:
        return pickle.dumps(Mishap(f"it crashed with {error!r}"))


def _stop_when_left() -> None:
    if _FORKS:
        select.select([0], [], [])  # A read could take the next task's first byte.
    else:
        os.read(0, 1)
    signal.raise_signal(signal.SIGINT)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)
