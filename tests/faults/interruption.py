"""Run a job in a forked process, and let a fault strike after a chosen step of it.

A step is a call that can change what is on disk. Between two steps, one moment is like another.
"""

import gc
import os
import resource
import signal
import sys
import traceback
from typing import NamedTuple

from pictopic import PictopicError, parallel

WRITING = {"execute", "executemany", "write", "flush", "fsync", "replace", "unlink", "rmdir"}
CLOSING = {"open", "mkdir", "close", "sendfile", "chmod"}
REFUSED = 3
DEADLOCK_SECONDS = 300


class Run(NamedTuple):
    status: int
    acknowledged: int
    steps: int


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk():
    """From now on, no file can be written past its first 100 bytes."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


def run(job, fault=None, after_step=None):
    """`job` is a generator function, which yields whenever the user would be told "done"."""
    return _finish(*_start(job, fault, after_step))


def run_together(*jobs):
    started = [_start(job, None, None) for job in jobs]
    return [_finish(*each) for each in started]


def _start(job, fault, after_step):
    reading, writing = os.pipe()
    gc.freeze()  # a fork that collected an ONNX session would wait for threads that it lacks
    if not (child := os.fork()):
        signal.alarm(DEADLOCK_SECONDS)
        status = 1
        try:
            status = _in_child(job, fault, after_step, writing)
        except BaseException:
            os.write(writing, b"\n" + traceback.format_exc().encode())
        finally:
            os._exit(status)
    gc.unfreeze()
    os.close(writing)
    return child, reading


def _finish(child, reading):
    with open(reading, "rb") as pipe:
        marks, _, failure = pipe.read().decode().partition("\n")
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert not failure, f"after {marks.count('.')} steps: {failure}"
    return Run(status, marks.count("!"), marks.count("."))


def _in_child(job, fault, after_step, pipe):
    steps = 0

    def watch(frame, event, function):
        nonlocal steps
        if event == "c_return" and function.__name__ in WRITING | CLOSING:
            owner = getattr(function, "__self__", None)
            if not isinstance(owner, str | bytes) and "importlib" not in frame.f_code.co_filename:
                steps += 1
                os.write(pipe, b".")
                if steps == after_step:
                    fault()

    parallel.BATCH_SECONDS = 0  # a transaction a photo, as in a run that takes hours
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    sys.setprofile(watch)
    try:
        for _ in job():
            os.write(pipe, b"!")
    except PictopicError:
        return REFUSED
    finally:
        sys.setprofile(None)
    return 0
