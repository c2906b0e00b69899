"""Running jobs through an executor, and the executor of this machine's cores."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from itertools import islice
from multiprocessing.connection import Connection
from multiprocessing.util import Finalize
from queue import Empty, SimpleQueue
from typing import Protocol

from gvgai.competition.jobs import Job, Played
from gvgai.competition.referee import Referee, Venue
from gvgai.errors import UserError

_TRIES = 4


class Pool(Protocol):
    window: int
    """How many jobs to hand out at once."""

    def submit(self, job: Job) -> "Future[Played]": ...

    def close(self, abandon: bool) -> None: ...


def play_all(pool: Pool, jobs: Iterable[Job]) -> Iterator[tuple[Job, Played]]:
    """Each job once, as it ends. One that is lost with its worker is handed out again."""
    waiting = iter(jobs)
    ended: SimpleQueue[tuple[Job, int, Future[Played]]] = SimpleQueue()

    def hand_out(job: Job, tries: int = 1) -> None:
        pool.submit(job).add_done_callback(lambda future: ended.put((job, tries, future)))

    running = 0
    while True:
        for job in islice(waiting, pool.window - running):
            hand_out(job)
            running += 1
        if not running:
            return
        try:
            job, tries, future = ended.get(timeout=0.5)  # on Windows, Ctrl-C cannot end a longer wait
        except Empty:
            continue
        try:
            played = future.result()
        except UserError:
            raise
        except Exception as error:
            if tries < _TRIES:
                hand_out(job, tries + 1)
                continue
            names = " and ".join(repr(entry.name) for entry in job.entries)
            raise UserError(
                f"The referee failed {tries} times on {job.board.name} with {names}: {error!r}\n"
                "All finished episodes are kept, and the same command resumes."
            ) from error
        running -= 1
        yield job, played


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LocalPool:
    """A referee in each of several processes."""

    def __init__(self, venue: Venue, workers: int) -> None:
        self.window = 3 * workers
        self._venue, self._workers = venue, min(workers, 61) if os.name == "nt" else workers
        self._context = multiprocessing.get_context("spawn")
        self._watched, self._held = self._context.Pipe(duplex=False)
        with _starting_workers():
            self._executor = self._new_executor()

    def submit(self, job: Job) -> "Future[Played]":
        with _starting_workers():
            try:
                return self._executor.submit(_play, job)
            except BrokenProcessPool:
                self._executor.shutdown()
                self._executor = self._new_executor()
                return self._executor.submit(_play, job)

    def close(self, abandon: bool) -> None:
        if abandon:
            self._held.close()
        self._executor.shutdown(cancel_futures=True)
        self._held.close()
        self._watched.close()

    def _new_executor(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, self._context, _start_worker, (self._venue, self._watched))


@contextmanager
def _starting_workers() -> Iterator[None]:
    """A new interpreter would import from the working folder, where a submission may be named `pickle.py`,
    and would print a traceback for a Ctrl-C that came before it was ready."""
    with ExitStack() as undo:
        if "PYTHONSAFEPATH" not in os.environ:
            os.environ["PYTHONSAFEPATH"] = "1"
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        if sys.platform != "win32":
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield


_referee: Referee


def _start_worker(venue: Venue, organiser: Connection) -> None:
    global _referee
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _referee = Referee(venue)
    Finalize(None, _referee.close, exitpriority=0)  # workers do not run `atexit`
    threading.Thread(target=_leave_with, args=(organiser, venue), daemon=True).start()


def _leave_with(organiser: Connection, venue: Venue) -> None:
    """The pipe closes when the run is abandoned or killed. Entrants in turn cannot outlive this process."""
    try:
        organiser.poll(None)
        shutil.rmtree(venue.copies, ignore_errors=True)
    finally:
        os._exit(1)


def _play(job: Job) -> Played:
    return _referee.play(job)
