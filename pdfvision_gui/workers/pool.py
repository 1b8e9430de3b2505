"""Run tasks in child processes, so that a crash or a hang costs only that task."""

from __future__ import annotations

import itertools
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, PriorityQueue
from typing import Any, TypeVar

from pdfvision_gui.core.errors import OcrFailed, PageFailed, PdfVisionError
from pdfvision_gui.core.limits import PAGE_SECONDS, WORKER_BYTES
from pdfvision_gui.workers.forked import prepare_to_fork
from pdfvision_gui.workers.process import WorkerDied, WorkerProcess

T = TypeVar("T")

_log = logging.getLogger(__name__)

_ATTEMPTS = 3
_STARTS = 10
_MOST_WORKERS = 6
_KEPT_WHEN_IDLE = 2
_IDLE_SECONDS = 5.0


def default_size() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


@dataclass(order=True)
class _Job:
    priority: float
    sequence: int
    task: Callable[[], Any] | None = field(default=None, compare=False)
    seconds: float = field(default=0, compare=False)
    future: Future[Any] = field(default_factory=Future, compare=False)
    aborted: bool = field(default=False, compare=False)


class WorkerPool:
    """Up to `size` workers, started on demand, each watched by a thread of its own.

    `fork` is for a short command: where that is safe, its first workers are copies of it.
    With `niceness`, workers that are no copies give way to other processes.
    """

    def __init__(self, size: int | None = None, *, fork: bool = False, niceness: int = 0) -> None:
        self.size = size or default_size()
        self._niceness = niceness
        self._fork = fork
        self._queue: PriorityQueue[_Job] = PriorityQueue()
        self._sequence = itertools.count()
        self._lock = threading.RLock()
        self._threads: dict[WorkerProcess, threading.Thread] = {}
        self._running: dict[Future[Any], tuple[_Job, WorkerProcess]] = {}
        self._unfinished = 0
        self.closed = False

    def submit(
        self, task: Callable[[], T], *, priority: float = 0, seconds: float = PAGE_SECONDS
    ) -> Future[T]:
        """Queue `task`, a `functools.partial` of a module-level function. Low priority goes first.

        A task whose worker dies is tried again. The future fails with `PageFailed` if it keeps
        dying, and with `PageTimedOut` after `seconds`. Callbacks run on a pool thread.
        """
        job = _Job(priority, next(self._sequence), task, seconds)
        with self._lock:
            if self.closed:
                job.future.cancel()
                return job.future
            self._unfinished += 1
            self.warm_up(self._unfinished)
            self._queue.put(job)
        return job.future

    def warm_up(self, count: int) -> None:
        """Start workers ahead of their tasks, up to `count` in all."""
        with self._lock:
            if self.closed:
                return
            wanted = min(count, self.size) - len(self._threads)
            for worker in self._copies() or [WorkerProcess(self._niceness) for _ in range(wanted)]:
                thread = threading.Thread(
                    target=self._supervise, args=(worker,), name="pdfvision-worker", daemon=True
                )
                self._threads[worker] = thread
                thread.start()

    def abort(self, future: Future[Any]) -> None:
        """Cancel a task. If it is running, its worker is killed and replaced."""
        if future.cancel():
            return
        with self._lock:
            if future in self._running:
                job, worker = self._running[future]
                job.aborted = True
                worker.kill()

    def pids(self) -> list[int]:
        with self._lock:
            return [pid for worker in self._threads if (pid := worker.pid)]

    def close(self) -> None:
        """Cancel all tasks and end all workers."""
        with self._lock:
            self.closed = True
            for worker in self._threads:
                worker.kill()
                self._queue.put(_Job(float("inf"), next(self._sequence)))
            threads = list(self._threads.values())
        for thread in threads:
            if thread is not threading.current_thread():
                thread.join()

    def _copies(self) -> list[WorkerProcess]:
        """All at once, because no copy can be made after the first thread has started."""
        workers = []
        if self._fork and prepare_to_fork():
            workers = [WorkerProcess() for _ in range(self.size)]
            with suppress(OSError):
                for worker in workers:
                    worker.fork()
        self._fork = False
        return workers

    def _supervise(self, worker: WorkerProcess) -> None:
        while (job := self._next_job(worker)) and job.task:
            self._settle(job, worker)
            del job  # An idle thread must not keep the last result alive.
        worker.stop()

    def _next_job(self, worker: WorkerProcess) -> _Job | None:
        """None if the worker is no longer needed. An idle worker gives its memory back."""
        self._prepare(worker)
        with suppress(Empty):
            return self._queue.get(timeout=_IDLE_SECONDS)
        with self._lock:
            if len(self._threads) > _KEPT_WHEN_IDLE and self._queue.empty() and not self.closed:
                del self._threads[worker]
                return None
        if worker.resident_bytes() > WORKER_BYTES:
            worker.stop()
            self._prepare(worker)
        return self._queue.get()

    def _prepare(self, worker: WorkerProcess) -> None:
        """Take no job while starting, as another worker may be free for it sooner."""
        with suppress(OSError, WorkerDied, CancelledError):
            self._start(worker)

    def _start(self, worker: WorkerProcess) -> None:
        with self._lock:
            if self.closed:
                raise CancelledError
            worker.start()
        worker.wait_until_ready()

    def _settle(self, job: _Job, worker: WorkerProcess) -> None:
        if self.closed:
            job.future.cancel()
        with self._lock:
            if not job.future.set_running_or_notify_cancel():
                self._unfinished -= 1
                return
            self._running[job.future] = job, worker
        result = failure = None
        try:
            result = self._run(job, worker)
        except Exception as error:
            failure = error
        with self._lock:
            del self._running[job.future]
            self._unfinished -= 1
        if failure:
            job.future.set_exception(failure)
        else:
            job.future.set_result(result)

    def _run(self, job: _Job, worker: WorkerProcess) -> Any:
        assert job.task is not None
        for attempt in range(1, _ATTEMPTS + 1):
            self._start_for(job, worker)
            try:
                return worker.call(job.task, job.seconds)
            except WorkerDied:
                if not (job.aborted or self.closed):
                    _log.warning("A worker died on attempt %d of its task", attempt)
            except OcrFailed:  # Tesseract can be killed just as a worker can.
                if attempt == _ATTEMPTS:
                    raise
        if job.aborted or self.closed:
            raise CancelledError
        raise PageFailed("The PDF engine crashed on this page each time it was tried.")

    def _start_for(self, job: _Job, worker: WorkerProcess) -> None:
        """A worker that dies before it is given the task does not count against the task."""
        for _ in range(_STARTS):
            try:
                self._start(worker)
            except (OSError, WorkerDied) as error:
                reason = str(error)
                _log.info("A worker could not be started: %s", reason)
                continue
            if job.aborted:
                raise CancelledError
            return
        raise PdfVisionError(
            f"The PDF engine could not be started: {reason}.",
            "Free some memory and try again. If that does not help, reinstall pdfvision.",
        )
