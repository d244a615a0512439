"""Read files in other processes, so that a decoder that crashes or hangs costs only that file.

Each serves several threads within one memory budget, and more are started only while all are busy.
They are plain interpreters, not `multiprocessing` children, which would run the caller's script.
"""

import atexit
import faulthandler
import gc
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import count
from pathlib import Path
from pkgutil import resolve_name
from queue import Empty, SimpleQueue
from typing import IO, Any, ParamSpec, TypeVar

from pictopic.errors import FileError, PictopicError
from pictopic.media.containers import name_of
from pictopic.media.decode.budget import MemoryBudget
from pictopic.parallel import core_count

PATIENCE_SECONDS = 90.0

_CRASHED = "its decoder crashed"
_THREADS = 64
_CORES_A_DECODER = 2  # decoders release the interpreter's lock for about half of the time
_READY = b"!"

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def isolated(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Run a function of a photo in another process. If that fails, a FileError names the photo.

    The photo is the first argument, as a Path or an open file. Threads may call at the same time.
    """

    @wraps(function)
    def call(*arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        if _supervisor is None:
            return function(*arguments, **options)
        [outcome] = each_isolated(function, [(*arguments,)], options)
        if isinstance(outcome, FileError):
            raise outcome
        return outcome

    return call


def each_isolated(
    function: Callable[..., _Result],
    calls: Sequence[tuple[Any, ...]],
    options: Mapping[str, Any] = {},
    *,
    on_every_core: bool = False,
) -> list[_Result | FileError]:
    """Several quick calls for the price of one message.

    `on_every_core` allows a process a core: more memory, for callers that leave the cores to them.
    """
    name = _name(function)
    portable = [list(map(_portable, arguments)) for arguments in calls]
    named = {key: _portable(value) for key, value in options.items()}
    if _supervisor is None:
        return [_outcome(name, arguments, named) for arguments in portable]
    with _supervisor.least_busy(on_every_core) as worker:
        return worker.call(name, portable, named)


def in_other_process(function: Callable[..., _Result], *arguments: Any) -> _Result:
    """For work that holds the interpreter's lock and little memory: it gets a process a core."""
    if _supervisor is None:
        return function(*arguments)
    with _supervisor.least_busy(on_every_core=True) as worker:
        return worker.compute(_name(function), list(arguments))


def _name(function: Callable[..., Any]) -> str:
    return f"{function.__module__}:{function.__qualname__}"


def _portable(argument: Any) -> Any:
    """The other process has neither this one's open files nor its working folder."""
    if isinstance(argument, Path):
        return argument.absolute()
    if hasattr(argument, "read") and not isinstance(argument, io.BytesIO):
        if argument.seekable():
            argument.seek(0)
        copy = io.BytesIO(argument.read())
        copy.name = name_of(argument)
        return copy
    return argument


class _Lost(Exception):
    """The process ended before it answered. The message says how."""


class _Process:
    def __init__(self) -> None:
        popen: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as it; it._serve({PATIENCE_SECONDS})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._popen = popen
        if self._popen.stdout.read(1) != _READY:  # or every photo would be blamed for it
            self._popen.communicate()
            raise PictopicError(f"cannot start {sys.executable} to read photos")
        self._answers: dict[int, SimpleQueue[list[Any] | Exception]] = {}
        self._numbers, self._sending = count(), threading.Lock()
        self.alive = True
        threading.Thread(target=self._listen, daemon=True).start()

    def ask(self, function: str, calls: list[list[Any]], options: dict[str, Any]) -> list[Any]:
        """Slow calls are answered one by one, so that the patience is for each and not for all."""
        number, outcomes = next(self._numbers), list[Any]()
        answers = self._answers[number] = SimpleQueue()
        try:
            with self._sending:
                if not self.alive:
                    raise _Lost(_CRASHED)
                with suppress(OSError):  # the listener learns of its end, too
                    _send(self._popen.stdin, (number, function, calls, options))
            while len(outcomes) < len(calls):
                if isinstance(answer := answers.get(timeout=PATIENCE_SECONDS), Exception):
                    raise answer
                outcomes += answer
        except Empty:
            self.kill()
            raise _Lost(f"its decoder did not finish in {PATIENCE_SECONDS:g} seconds") from None
        finally:
            del self._answers[number]
        return outcomes

    def kill(self) -> None:
        self.alive = False
        self._popen.kill()
        with suppress(subprocess.TimeoutExpired):  # a dead share can hold it in the kernel
            self._popen.wait(1)

    def _listen(self) -> None:
        try:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    number, answer = pickle.load(self._popen.stdout)
                    if answers := self._answers.get(number):
                        answers.put(answer)
        finally:
            self.kill()
            with self._sending, suppress(OSError), self._popen:
                for answers in list(self._answers.values()):
                    answers.put(_Lost(_CRASHED))


class _Supervisor:
    def __init__(self) -> None:
        self._workers = [_Worker() for _ in range(core_count())]
        self._choosing = threading.Lock()

    @contextmanager
    def least_busy(self, on_every_core: bool) -> Iterator["_Worker"]:
        among = None if on_every_core else max(len(self._workers) // _CORES_A_DECODER, 1)
        with self._choosing:
            worker = min(self._workers[:among], key=lambda worker: worker.callers)
            worker.callers += 1
        try:
            yield worker
        finally:
            with self._choosing:
                worker.callers -= 1

    def stop(self) -> None:
        for worker in self._workers:
            if worker.process:
                worker.process.kill()


class _Worker:
    """A process, started again whenever it has ended."""

    def __init__(self) -> None:
        self.process: _Process | None = None
        self.callers = 0
        self._starting = threading.Lock()
        self._seats = MemoryBudget(_THREADS)

    def call(self, function: str, calls: list[list[Any]], options: dict[str, Any]) -> list[Any]:
        with self._seats.reserve(1), suppress(_Lost):
            return self._running().ask(function, calls, options)
        outcomes = []
        for arguments in calls:  # each alone this time, to find the file that is to blame
            with self._seats.reserve(_THREADS):
                try:
                    outcomes += self._running().ask(function, [arguments], options)
                except _Lost as lost:
                    outcomes.append(FileError(name_of(arguments[0]), str(lost)))
        return outcomes

    def compute(self, function: str, arguments: list[Any]) -> Any:
        """A decoder beside it may end the process, so it is then tried alone."""
        for seats in 1, _THREADS:
            with self._seats.reserve(seats), suppress(_Lost):
                return self._running().ask(function, [arguments], {})[0]
        raise PictopicError(f"the process that ran {function} ended twice")

    def _running(self) -> _Process:
        with self._starting:
            if not (self.process and self.process.alive):
                self.process = _Process()
            return self.process


def stop() -> None:
    """End the other processes. The next call starts another."""
    if _supervisor:
        _supervisor.stop()


def _start_afresh() -> None:
    global _supervisor
    _supervisor = _Supervisor()


_supervisor: _Supervisor | None = _Supervisor()  # None in the other processes
atexit.register(stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _outcome(function: str, arguments: list[Any], options: dict[str, Any]) -> Any:
    try:
        return resolve_name(function)(*arguments, **options)
    except FileError as error:
        return error


def _serve(patience: float) -> None:
    """Answer until the caller is gone, or nothing has happened for long."""
    global _supervisor
    _supervisor = None
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)  # as in the command line: imports make no garbage
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a decoder prints must not mix with the answers
    sending, resetting, pool = threading.Lock(), threading.Lock(), ThreadPoolExecutor(_THREADS)

    def reset_watchdog() -> None:
        """This watchdog needs no interpreter lock, which a decoder that hangs may hold."""
        with resetting:
            faulthandler.dump_traceback_later(2 * patience, exit=True)

    def send(message: object) -> None:
        reset_watchdog()
        with sending:
            _send(answers, message)

    def answer(number: int, function: str, calls: list[list[Any]], options: dict[str, Any]) -> None:
        outcomes, sent_at = [], time.monotonic()
        try:
            for done, arguments in enumerate(calls, 1):
                outcomes.append(_outcome(function, arguments, options))
                if done == len(calls) or time.monotonic() > sent_at + patience / 100:
                    send((number, outcomes))
                    outcomes, sent_at = [], time.monotonic()
        except Exception as error:
            send((number, error))

    try:
        answers.write(_READY)
        answers.flush()
        while True:
            reset_watchdog()
            pool.submit(answer, *pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # without waiting for a decoder that hangs
