"""The background threads that index, look for changed files, and learn from decisions."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pictopic.collection import Collection, IndexReport
from pictopic.collection.ingest.new_vectors import EMBEDDING
from pictopic.collection.reports import Problem
from pictopic.encoders.downloads import under_way
from pictopic.errors import FileError, PictopicError, StoreError
from pictopic.files import PathLike
from pictopic.web.job_thread import Job, JobThread
from pictopic.web.scenes import KeptScenes

_LEAST_SECONDS_BETWEEN_SCANS = 5.0
_REST_FOR_EACH_SCAN_SECOND = 20  # so that looking for changes takes a twentieth of a core
_MOST_SECONDS_BETWEEN_SCANS = 600.0
_SECONDS_TO_SETTLE = 1.0
_SECONDS_WORTH_SHOWING = 1.0
_SECONDS_TO_WAIT_FOR_SCAN = 10.0
_SECONDS_TO_STOP = 3.0  # a download or a learning is then left behind, which loses nothing

_log = logging.getLogger("pictopic")


@dataclass(frozen=True)
class Activity:
    stage: str
    done: int = 0
    total: int = 0


class Sources(NamedTuple):
    """What one run of `index` is given."""

    folders: Sequence[str] = ()
    tags: Sequence[str] = ()
    catalogue: Sequence[PathLike] = ()
    encoding: str | None = None
    column: str | None = None
    vocabulary: Sequence[str] = ()


class _CutOff(BaseException):
    """Unwinds a run of `index`, which is safe to cut off anywhere."""


class Upkeep:
    """Scans are repeated, since a network share sends no word of its changes."""

    def __init__(
        self,
        folders: Sequence[str] = (),
        tags: Sequence[str] = (),
        catalogues: Sequence[PathLike] = (),
        *,
        encoding: str | None = None,
        column: str | None = None,
        watch: bool = True,
    ) -> None:
        self._waiting = [Sources(folders, tags, catalogues, encoding, column)]
        self.scenes, self._watch = KeptScenes(), watch
        self._previews: list[Iterator[str]] = []
        """The pass that is under way, and one for what has come since it began."""
        self._has_suggested = False
        self.error: str | None = None
        self.report: IndexReport | None = None
        self.remarks: list[Problem] = []
        """On tables and catalogues that were read with a guess. Only their first scan says so."""
        self.changes = 0
        """Rises when files or a learning have changed what a client would be shown."""
        self._activity = Activity("Scanning") if folders else None
        self._shown_from = 0.0
        self._scan_at, self._learn_at = 0.0, math.inf
        self._stopping = False
        self._news, self._scanning = threading.Condition(), threading.Lock()
        self._thread: threading.Thread | None = None
        self._long_learning = JobThread(self._learn_at_length)
        self._long_activity: Activity | None = None

    @property
    def activity(self) -> Activity | None:
        if download := under_way():
            done, total = (size // 1_000_000 for size in download)
            return Activity("Downloading", done, max(done, total))
        return (
            self._activity if time.monotonic() >= self._shown_from else None
        ) or self._long_activity

    def progress(self, stage: str, done: int, total: int) -> None:
        """For `Collection.open`."""
        if threading.current_thread() not in (self._thread, self._long_learning):
            return
        if self._stopping:
            raise _CutOff
        if threading.current_thread() is self._long_learning:
            self._long_activity = Activity(stage, done, total)
            return
        if stage == EMBEDDING and len(self._waiting) > 1:
            # What was added meanwhile need not wait for hours. Its run embeds the rest.
            self._waiting.pop(0)
            raise _CutOff
        if total:
            self._activity = Activity(stage, done, total) if done < total else Activity("Preparing")

    def start(self, photos: Collection) -> None:
        self._thread = threading.Thread(target=self._run, args=[photos], daemon=True)
        photos.learn_in(self._long_learning.submit)
        self._thread.start()
        self._long_learning.start()

    def stop(self) -> None:
        with self._news:
            self._stopping = True
            self._news.notify()
        self._long_learning.end()
        for thread in (self._thread, self._long_learning) if self._thread else ():
            thread.join(_SECONDS_TO_STOP)

    def learn_soon(self) -> None:
        """Once the edits have paused."""
        with self._news:
            self._learn_at = time.monotonic() + _SECONDS_TO_SETTLE
            self._news.notify()

    @property
    def awaits_folders(self) -> bool:
        return any(sources.folders for sources in self._waiting.copy())

    def add(self, sources: Sources) -> None:
        with self._news:
            self._waiting.append(sources)
            self._activity, self._shown_from, self.error = Activity("Scanning"), 0.0, None
            self._news.notify()

    def forget(self, photos: Collection, path: str) -> int:
        """The scan that follows brings the lists of problems up to date."""
        with self.between_scans():
            dropped = photos.forget(path)
        self.remarks = [remark for remark in self.remarks if remark.path != path]
        self.changes += 1
        self.add(Sources())
        return dropped

    @contextmanager
    def between_scans(self) -> Iterator[None]:
        if not self._scanning.acquire(timeout=_SECONDS_TO_WAIT_FOR_SCAN):
            raise StoreError("photos are being indexed; try again when that has finished")
        try:
            yield
        finally:
            self._scanning.release()

    def _run(self, photos: Collection) -> None:
        with suppress(PictopicError):  # the first real search will report it
            photos.search("a first search, which loads the model", limit=1)
        while job := self._next_job():
            try:
                with self._reporting_errors():
                    job(photos)
            except _CutOff:
                continue
            with self._news:
                if not self._has_additions():
                    self._activity, self._shown_from = None, math.inf

    def _learn_at_length(self, learning: Job) -> bool:
        """A large collection's full learning takes minutes, for which no scan is to wait."""
        try:
            with suppress(_CutOff), self._reporting_errors():
                learning()
                self.changes += 1
                return True
        finally:
            self._long_activity = None
        return False

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except PictopicError as error:
            if str(error) != self.error:
                _log.warning("%s", error)
            self.error = str(error)
        except Exception as error:
            _log.exception("background work failed")
            self.error = f"background work failed ({error!r}); the terminal has the details"

    def _has_additions(self) -> bool:
        """After an error, the run is tried again only when its time has come."""
        return bool(self._waiting) and not self.error

    def _next_job(self) -> Callable[[Collection], None] | None:
        with self._news:
            while not self._stopping:
                now = time.monotonic()
                if self._has_additions():
                    self._scan_at = now
                if (wait := min(self._scan_at, self._learn_at) - now) <= 0:
                    self._shown_from = now + _SECONDS_WORTH_SHOWING * (self._activity is None)
                    if self._learn_at > now:
                        return self._scan
                    self._learn_at = math.inf
                    return self._learn
                if self._previews:
                    return self._keep_preview
                self._news.wait(min(wait, _MOST_SECONDS_BETWEEN_SCANS))
        return None

    def _keep_preview(self, photos: Collection) -> None:
        if next(self._previews[0], None) is None:
            self._previews.pop(0)

    def _learn(self, photos: Collection) -> None:
        photos.learn(thorough=False)
        self.changes += 1

    def _scan(self, photos: Collection) -> None:
        began, changed = time.monotonic(), False
        with self._news:
            self._waiting = self._waiting or [Sources()]
            sources = self._waiting[0]
        try:
            if sources.folders or photos.status().folders:
                changed = self._index(photos, sources)
            else:
                self.report = None
                photos.learn(thorough=False)  # for photos that came as vectors
                self.scenes.current(photos)
            self._waiting.pop(0)
            self.error = None
            self.changes += changed
            if changed:
                self._prepare_screens(photos)
        except FileError:
            if self.report and sources in self._waiting:  # it must not hold up the watching
                self._waiting.remove(sources)
            raise
        finally:
            # Only a scan that found nothing tells what looking costs.
            rest = 0 if changed else (time.monotonic() - began) * _REST_FOR_EACH_SCAN_SECOND
            rest = min(max(rest, _LEAST_SECONDS_BETWEEN_SCANS), _MOST_SECONDS_BETWEEN_SCANS)
            self._scan_at = time.monotonic() + rest if self._watch else math.inf

    def _index(self, photos: Collection, sources: Sources) -> bool:
        """Returns whether anything changed."""
        options = sources._asdict()
        with self._scanning:
            report = photos.index(options.pop("folders"), **options)
        for path, how in report.guessed_encodings:
            _log.warning("%s: %s; --encoding overrules it", path, how)
        remarks = [*self.remarks, *report.guessed_encodings, *report.unknown_versions]
        self.remarks = list(dict.fromkeys(remarks))
        changed, self.report = self._is_news(report) or any(sources), report
        return changed

    def _prepare_screens(self, photos: Collection) -> None:
        if self._watch:
            self._previews[1:] = [photos.keep_previews()]
        self.scenes.current(photos)
        for photo in () if self._has_suggested else islice(photos.photos(), 1):
            photos.suggest(photo.path, relearn=False)  # a model reads the built-in terms once
            self._has_suggested = True

    def _is_news(self, report: IndexReport) -> bool:
        counts = report.added, report.updated, report.moved, report.removed, report.embedded
        is_new = self.report is None or report.status != self.report.status
        return is_new or any(counts) or report.retagged > 0
