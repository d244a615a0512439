"""A thread for one long job at a time."""

import threading
from collections.abc import Callable

_SECONDS_AFTER_FAILURE = 600.0

Job = Callable[[], None]


class JobThread(threading.Thread):
    """Of the jobs that come while one runs, only the last is kept."""

    def __init__(self, attempt: Callable[[Job], bool]) -> None:
        """`attempt` runs a job, and returns whether it succeeded."""
        super().__init__(daemon=True)
        self._attempt, self._news = attempt, threading.Condition()
        self._next: Job | None = None
        self._is_ending = False

    def submit(self, job: Job) -> None:
        with self._news:
            self._next = job
            self._news.notify()

    def end(self) -> None:
        """After the job that is running."""
        with self._news:
            self._is_ending = True
            self._news.notify()

    def run(self) -> None:
        while job := self._next_job():
            if not self._attempt(job):
                with self._news:
                    self._news.wait_for(lambda: self._is_ending, _SECONDS_AFTER_FAILURE)

    def _next_job(self) -> Job | None:
        with self._news:
            self._news.wait_for(lambda: self._is_ending or self._next)
            job, self._next = self._next, None
        return None if self._is_ending else job
