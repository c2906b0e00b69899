"""A whole competition, from its file to its report."""

import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from gvgai import bundled
from gvgai.competition import confinement, report, tables
from gvgai.competition.config import CompetitionFile
from gvgai.competition.event import Event
from gvgai.competition.pools import LocalPool, Pool, available_cores, play_all
from gvgai.competition.referee import Venue, cannot_confine, rehearse
from gvgai.competition.standings import Results
from gvgai.competition.store import FILE_NAME, Store
from gvgai.errors import UserError, printable
from gvgai.vgdl.diagnostics import suggestion

DEFAULT = "quick"


def compete(
    file: str | Path = DEFAULT,
    out: str | Path | None = None,
    *,
    jobs: int | None = None,
    phases: Collection[str] = (),
    scheduler: str | None = None,
    trusted: bool = False,
    retry_loading: bool = False,
) -> Results:
    """Play what the record in `out` still lacks, and publish the results there.

    The workers are new interpreters, so a script must call this under `if __name__ == "__main__":`.
    """
    event = Event(CompetitionFile(find_competition(file)), phases, trusted)
    out = Path(out or Path("results", tables.file_names([event.name])[event.name]))
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    with workspace() as copies:
        event.copy_entries(copies, out)
        with console.status("Preparing the bundled controllers. The first time, they are compiled."):
            _check_entries(event, here=not scheduler)
        with _holding(out), Store(out, writing=True) as store:
            secret = store.secret_seed() if event.seed is None else event.seed
            store.set_schedule(_describe(event, secret), event.fixtures(secret))
            if retry_loading:
                store.forget_failures_to_load()
            for line in (*event.notes, *_introduction(event, store)):
                console.print(printable(line))
            if unplayed := store.unplayed():
                venue = Venue(copies, event.readable, tuple(event.private))
                wanted = (
                    one.job for number, one in enumerate(event.fixtures(secret), 1) if number in unplayed
                )
                columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
                with (
                    _pool(venue, min(jobs or available_cores(), len(unplayed)), scheduler, console) as pool,
                    Progress(*columns, console=console, refresh_per_second=2, transient=True) as progress,
                ):
                    total = store.scheduled()
                    bar = progress.add_task("Playing", total=total, completed=total - len(unplayed))
                    for job, played in play_all(pool, wanted):
                        store.add(job, played)
                        progress.advance(bar)
            return publish(store, out)


def publish(store: Store, out: Path) -> Results:
    """Write every file that derives from the record."""
    results = Results(store)
    try:
        tables.write_csv_files(results, out)
        tables.write_feedback(results, store, out)
        report.write(results, store, out)
    except OSError as error:  # on Windows, a file that is open in a spreadsheet
        raise UserError(
            f"Cannot write to {out}: {error}. The record is safe; the same command resumes."
        ) from None
    return results


def find_competition(file: str | Path) -> Path:
    """A file, or the name of a bundled one."""
    ours = {path.stem: path for path in sorted(bundled.COMPETITIONS.glob("*.yaml"))}
    if str(file) in ours:
        return ours[str(file)]
    if not (path := Path(file).expanduser()).exists():
        near = suggestion(str(file), [*ours, *map(str, path.parent.glob("*.y*ml"))])
        raise UserError(f"There is no competition file {file}.{near} The bundled ones: {', '.join(ours)}.")
    if path.is_dir():
        raise UserError(
            f"{file} is a folder. Name a YAML file, with lines such as\n"
            f"    games: training\n    controllers: {file}"
        )
    return path


@contextmanager
def workspace() -> Iterator[Path]:
    """A private folder for the entries' copies and their scratch folders."""
    folder = Path(tempfile.mkdtemp(prefix="gvgai-")).resolve()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _check_entries(event: Event, here: bool) -> None:
    for entry in event.entries:
        if here and entry.copy and not entry.trusted and confinement.obstacle():
            raise cannot_confine(entry)
    for players in {game.players for phase in event.phases for game in phase.games}:
        for entry in event.entries:
            rehearse(entry, players)


@contextmanager
def _holding(out: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    if not (out / FILE_NAME).exists():
        for name in (*tables.CSV_FILES, tables.FEEDBACK, report.FILE_NAME):
            if (out / name).exists():
                raise UserError(
                    f"{out / name} would be overwritten, and it is no earlier competition's. "
                    "Move it, or choose another folder with --out."
                )
    lock = FileLock(out / f".{FILE_NAME}.lock", timeout=0)
    try:
        out.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UserError(f"Another competition is running in {out}.") from None
    except OSError as error:
        raise UserError(f"Cannot put the results in {out}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _pool(venue: Venue, workers: int, scheduler: str | None, console: Console) -> Iterator[Pool]:
    pool: Pool
    if scheduler:
        try:
            from gvgai.competition.cluster import ClusterPool
        except ImportError:
            raise UserError(
                "A cluster needs Dask. Install gvgai's `cluster` extra: pip install '.[cluster]'"
            ) from None
        pool = cluster = ClusterPool(venue, scheduler)
        console.print(f"The cluster has {cluster.threads} worker thread(s) so far.")
    else:
        pool = LocalPool(venue, workers)
    try:
        yield pool
    except BaseException:
        pool.close(abandon=True)
        raise
    pool.close(abandon=False)


def _describe(event: Event, secret: int) -> dict[str, Any]:
    return {
        "name": event.name,
        "rules": asdict(event.rules),
        "is_final": event.is_final,
        "entries": {
            entry.name: "trusted" if entry.trusted else "confined" if entry.copy else "bundled"
            for entry in event.entries
        },
        "phases": [
            {"name": phase.name, "secret": phase.secret, "games": list(phase.published_games(secret))}
            for phase in event.phases
        ],
    }


def _introduction(event: Event, store: Store) -> Iterator[str]:
    games, total = sum(len(phase.games) for phase in event.phases), store.scheduled()
    yield f"{event.name}: {len(event.entries)} controller(s), {games} game(s), {total:,} episode(s)."
    yield report.describe(event.rules)
    if unconfined := [entry.name for entry in event.entries if entry.trusted]:
        yield f"Trusted, and so not confined: {', '.join(unconfined)}."
    if (left := len(store.unplayed())) < total:
        yield f"{total - left:,} episode(s) are in the record already; {left:,} to play."
