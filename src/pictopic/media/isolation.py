"""Read files in a second process, so that a decoder that crashes or hangs costs only that file.

One process serves all threads, which keeps decoding within one memory budget. It is a plain
interpreter, not a `multiprocessing` child, which would run the caller's script again.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, Any

from pictopic.errors import FileError, PictopicError
from pictopic.media.budget import MemoryBudget

PATIENCE_SECONDS = 90.0
CRASHED = "its decoder crashed"
HUNG = "its decoder did not finish in {seconds:g} seconds"

_IDLE_SECONDS = 30
_THREADS = 64
_READY = b"!"


class _Lost(Exception):
    """The process ended before it answered. The message says how."""


class _Process:
    def __init__(self) -> None:
        self._popen: Any = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        if self._popen.stdout.read(1) != _READY:  # or every photo would be blamed for it
            self._popen.communicate()
            raise PictopicError(f"cannot start {sys.executable} to read photos")
        self._answers: dict[int, Future[Any]] = {}
        self._numbers, self._sending = count(), threading.Lock()
        self.alive = True
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, function: str, *arguments: object) -> Any:
        number = next(self._numbers)
        answer = self._answers[number] = Future()
        with self._sending:
            if not self.alive:
                raise _Lost(CRASHED)
            with suppress(OSError):  # the listener learns of its end, too
                _send(self._popen.stdin, (number, function, arguments))
        try:
            return answer.result(PATIENCE_SECONDS)
        except TimeoutError:
            self.kill()
            raise _Lost(HUNG.format(seconds=PATIENCE_SECONDS)) from None

    def kill(self) -> None:
        self.alive = False
        self._popen.kill()

    def _listen(self) -> None:
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    number, result, error = pickle.load(self._popen.stdout)
                    answer = self._answers.pop(number)
                    answer.set_exception(error) if error else answer.set_result(result)
        finally:
            self.kill()
            with self._sending, suppress(OSError), self._popen:
                for answer in list(self._answers.values()):
                    answer.set_exception(_Lost(CRASHED))


class _Supervisor:
    def __init__(self) -> None:
        self._process: _Process | None = None
        self._starting = threading.Lock()
        self._seats = MemoryBudget(_THREADS)

    def call(self, function: str, path: Path, *arguments: object) -> Any:
        with self._seats.reserve(1), suppress(_Lost):
            return self._running().ask(function, path, *arguments)
        with self._seats.reserve(_THREADS):  # alone this time, for another file may be to blame
            try:
                return self._running().ask(function, path, *arguments)
            except _Lost as lost:
                raise FileError(path, str(lost)) from None

    def _running(self) -> _Process:
        with self._starting:
            if not (self._process and self._process.alive):
                self._process = _Process()
            return self._process

    def stop(self) -> None:
        if self._process:
            self._process.kill()


def isolated(function: str, path: Path, *arguments: object) -> Any:
    """Call "module:function" with an absolute path and more. Threads may call at the same time."""
    return _supervisor.call(function, path, *arguments)


def _start_afresh() -> None:
    global _supervisor
    _supervisor = _Supervisor()


_supervisor = _Supervisor()
atexit.register(lambda: _supervisor.stop())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    """Answer until the caller is gone, or has long been silent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a decoder prints must not mix with the answers
    sending, under_way, asked_at = threading.Lock(), set(), time.monotonic()

    def answer(number: int, function: str, arguments: tuple[Any, ...]) -> None:
        try:
            message = number, resolve_name(function)(*arguments), None
        except Exception as error:
            message = number, None, error
        with sending:
            _send(answers, message)
        under_way.discard(number)

    def leave_when_idle() -> None:
        while under_way or time.monotonic() < asked_at + _IDLE_SECONDS:
            time.sleep(_IDLE_SECONDS / 4)
        os._exit(0)

    threading.Thread(target=leave_when_idle, daemon=True).start()
    pool = ThreadPoolExecutor(_THREADS)
    try:
        answers.write(_READY)
        answers.flush()
        while True:
            request = pickle.load(sys.stdin.buffer)
            under_way.add(request[0])
            asked_at = time.monotonic()
            pool.submit(answer, *request)
    finally:
        os._exit(0)  # without waiting for a decoder that hangs


if __name__ == "__main__":
    _serve()
