"""Running jobs on a Dask cluster. Entries and games travel to the workers, which share no disk."""

import io
import shutil
import tempfile
import threading
import uuid
import zipfile
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from distributed import Client, Worker, WorkerPlugin, get_worker

from gvgai import engine
from gvgai.competition.entries import Entry, bundled_digest, digest_of_files
from gvgai.competition.jobs import Job, Played
from gvgai.competition.referee import Referee, Venue, rehearse
from gvgai.errors import UserError
from gvgai.library import game_folders

CONNECT_SECONDS = 10.0
IDLE_SECONDS = 60.0


class _Outpost(WorkerPlugin):
    """One event on one worker. The scheduler gives it to every worker, including those that join later."""

    def __init__(self, venue: Venue) -> None:
        self.name = f"gvgai-{uuid.uuid4().hex}"
        self._venue = venue
        self._engine = _engine_digest()
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in venue.copies.rglob("*"):
                archive.write(path, path.relative_to(venue.copies))
        self._packed = packed.getvalue()

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()
        self._referees: dict[int, Referee] = {}
        self._checked: set[str] = set()
        self._folder = Path(tempfile.mkdtemp(prefix="gvgai-", dir=worker.local_directory)).resolve()
        self._is_over = threading.Event()
        self._started = self._ended = 0
        threading.Thread(target=self._tidy, daemon=True).start()

    def teardown(self, worker: Worker) -> None:
        self._is_over.set()  # a referee may be in mid-episode, and the worker's event loop must not wait

    def play(self, job: Job) -> Played:
        with self._lock:
            if self._is_over.is_set():
                raise RuntimeError("The worker is leaving this event.")
            if self._packed:
                zipfile.ZipFile(io.BytesIO(self._packed)).extractall(self._folder)
                self._packed = b""
            for entry in job.entries:
                self._check(entry, len(job.entries))
            hidden = (*self._venue.hidden, *game_folders())
            venue = Venue(self._folder, self._venue.readable, hidden)
            referee = self._referees.setdefault(threading.get_ident(), Referee(venue))
            self._started += 1
        try:
            return referee.play(job)
        finally:
            with self._lock:
                self._ended += 1

    def _check(self, entry: Entry, players: int) -> None:
        if entry.name in self._checked:
            return
        differs = (
            not entry.copy and bundled_digest(entry.spec_under(self._folder).source.path) != entry.digest
        )
        if differs or self._engine != _engine_digest():
            raise UserError(
                f"The worker {get_worker().address} has another version of gvgai. Install the same one there."
            )
        rehearse(entry, players)
        self._checked.add(entry.name)

    def _tidy(self) -> None:
        """Unload the entries at the end, and also when idle, as a killed organiser never says so."""
        ended_before, is_over = 0, False
        while not is_over:
            is_over = self._is_over.wait(IDLE_SECONDS)
            with self._lock:
                while self._referees and (is_over or self._started == ended_before):
                    self._referees.popitem()[1].close()
                ended_before = self._ended
        shutil.rmtree(self._folder, ignore_errors=True)


class ClusterPool:
    def __init__(self, venue: Venue, address: str) -> None:
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"No Dask scheduler answers at {address}: {error}") from None
        self.threads = sum(self._client.nthreads().values())
        self.window = max(1024, 4 * self.threads)  # more workers may be on their way
        self._outpost = _Outpost(venue)
        self._client.register_plugin(self._outpost)
        self._executor = self._client.get_executor(pure=False)

    def submit(self, job: Job) -> "Future[Played]":
        if self._client.status != "running":
            raise UserError(
                "The Dask scheduler has gone. Finished episodes are kept; the same command resumes."
            )
        return self._executor.submit(_play, self._outpost.name, job)

    def close(self, abandon: bool) -> None:
        with suppress(Exception):  # the scheduler may have gone
            self._executor.shutdown(wait=not abandon)
            self._client.unregister_worker_plugin(self._outpost.name)
        self._client.close()


def _engine_digest() -> str:
    return digest_of_files(Path(engine.__file__).parent)


def _play(event: str, job: Job) -> Played:
    outpost = get_worker().plugins[event]
    assert isinstance(outpost, _Outpost)
    return outpost.play(job)
