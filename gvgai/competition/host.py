"""The entrants' side of the line. On Linux it is three generations of processes:

    nursery    a new interpreter with the engine loaded, which is told nothing but when to fork
      host     confines itself, loads one entry and lets it practise; stopped while episodes are played
        seat   plays one episode, and is killed

Elsewhere a host is a new interpreter, and plays its episodes itself. From the moment that an entry is
imported, the referee relies on nothing that is done here: `entrant` checks it all from outside.
"""

import faulthandler
import gc
import io
import os
import pickle
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from numba.core import config, event

from gvgai import wire
from gvgai.clocks import Clocks, Timer
from gvgai.competition import confinement, line
from gvgai.competition.rules import Fault, Offence, Rules
from gvgai.controller import Controller
from gvgai.enums import Action
from gvgai.errors import UserError
from gvgai.practice import PRACTICE_TICKS, warm_up
from gvgai.seats import LocalSeat, MakeController, seed_generators
from gvgai.specs import ControllerSpec
from gvgai.state import StateObservation

MAX_DESCRIPTORS = 64


@dataclass(frozen=True)
class Orders:
    """All that a host is told."""

    spec: ControllerSpec
    folder: Path | None
    """The copy of the entry's files, unless it is bundled."""
    rules: Rules
    players: int
    scratch: Path
    confined: bool
    grants: list[confinement.Grant]


def main() -> None:
    if sys.argv[1] == "alone":
        _host_alone()
    warm_up(_Idler)
    if sys.argv[1] == "confined":
        confinement.import_libraries()
    control, log, lifeline = _fork_on_request(socket.socket(fileno=int(sys.argv[2])))
    os.setsid()
    for output in (1, 2):
        os.dup2(log, output)
    os.close(log)
    _host(socket.socket(fileno=control), lifeline)


def _host(control: socket.socket, lifeline: int) -> NoReturn:
    orders = _take_orders(control)
    _limit_resources(orders)
    gates = [confinement.confine(orders.grants, orders.scratch)] if orders.confined else []
    socket.send_fds(control, [b"."], gates)
    for gate in gates:
        os.close(gate)
    line.receive(control)
    make, folders = _load(control, orders)
    reopen_files = _set_files_aside({control.fileno(), lifeline}) if orders.confined else lambda: None
    line.send_answer(control)
    (seat,) = _fork_on_request(control)
    os.close(lifeline)
    for folder in folders:
        with suppress(OSError):
            folder.mkdir()
    reopen_files()
    _play(referee := socket.socket(fileno=seat), make, orders)
    referee.recv(1)  # wait to be killed
    os._exit(0)


def _host_alone() -> NoReturn:
    port, password = input().split()
    threading.Thread(target=_leave_with_referee, args=(os.dup(0),), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    control = socket.create_connection(("127.0.0.1", int(port)))
    control.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    line.send(control, f"{password} {os.getpid()}".encode())
    orders = _take_orders(control)
    make, _ = _load(control, orders)
    line.send_answer(control)
    while True:
        _play(control, make, orders)


def _leave_with_referee(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


def _fork_on_request(control: socket.socket) -> list[int]:
    """Returns only in a child, with the descriptors that came with the request. The first is its line."""
    while True:
        request, descriptors, _, _ = socket.recv_fds(control, 1, 3)
        # Not sooner: the referee reads from the remains of a child how it ended.
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG if request else 0)[0]:
                pass
        if not request:
            os._exit(0)
        if not os.fork():
            control.close()
            own = socket.socket(fileno=descriptors[0])
            line.send_answer(own, os.getpid())
            own.detach()
            return descriptors
        for descriptor in descriptors:
            os.close(descriptor)
        line.send_answer(control)


def _take_orders(control: socket.socket) -> Orders:
    orders: Orders = pickle.loads(line.receive(control))
    os.chdir(orders.scratch)
    tempfile.tempdir = str(orders.scratch)
    os.environ.update(dict.fromkeys(("TMPDIR", "NUMBA_CACHE_DIR"), tempfile.tempdir))
    if orders.confined:
        os.environ["HOME"] = tempfile.tempdir
    config.reload_config()
    sys.dont_write_bytecode = True
    sys.argv[1:] = []
    faulthandler.enable(2)
    return orders


def _limit_resources(orders: Orders) -> None:
    import resource

    megabyte, limits = 2**20, orders.rules.limits
    wanted = {resource.RLIMIT_CORE: 0}
    if orders.confined:
        wanted[resource.RLIMIT_DATA] = limits.memory_mb * megabyte
        wanted[resource.RLIMIT_FSIZE] = max(limits.scratch_mb, 1024) * megabyte  # the log is a file too
        wanted[resource.RLIMIT_NOFILE] = MAX_DESCRIPTORS
    for kind, most in wanted.items():
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(kind, (most, most))


def _load(control: socket.socket, orders: Orders) -> tuple[MakeController, list[Path]]:
    """Also gives the scratch folders that importing made, which the entry will expect in each episode."""
    _bound_printing(orders)
    with _confessing(control, orders):
        if orders.spec.source.module and orders.folder:
            sys.path.insert(0, str(orders.folder))
        seed_generators(0)
        make = orders.spec.load()
        folders = [Path(folder) for folder, _, _ in os.walk(orders.scratch)]
    line.send_answer(control)
    if line.receive(control) == line.PRACTISE:
        # A controller that fails in practice may yet play the real games, and is judged on those.
        with suppress(Exception, SystemExit), _ended_if_stuck(orders.rules):
            warm_up(make, orders.rules.clocks, orders.players, orders.rules.forward_model)
    gc.freeze()
    sys.stdout.flush()
    return make, folders


class _CompilingIsFree(event.Listener):
    """Stops the practice timer while Numba compiles."""

    def __init__(self) -> None:
        self._left: list[float] = []

    def on_start(self, _: event.Event) -> None:
        self._left.append(signal.setitimer(signal.ITIMER_PROF, 0)[0])

    def on_end(self, _: event.Event) -> None:
        signal.setitimer(signal.ITIMER_PROF, self._left.pop())


@contextmanager
def _ended_if_stuck(rules: Rules) -> Iterator[None]:
    """Spare the referee the long wait that it must allow for compiling, if this is an endless loop."""
    if sys.platform == "win32":
        yield
        return
    clocks = rules.clocks
    each_game_ms = clocks.construct_ms + (PRACTICE_TICKS + 1) * clocks.act_ms + clocks.result_ms
    signal.setitimer(signal.ITIMER_PROF, 2 * each_game_ms / 1000 + rules.limits.practice_seconds)
    try:
        with event.install_listener("numba:compiler_lock", _CompilingIsFree()):
            yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _set_files_aside(kept: set[int]) -> Callable[[], None]:
    """Close what the entry left open, which its episodes would share. The result opens the files anew."""
    import fcntl

    files = []
    for descriptor in set(range(3, MAX_DESCRIPTORS)) - kept:
        with suppress(OSError):
            path, flags = (
                Path(f"/proc/self/fd/{descriptor}").readlink(),
                fcntl.fcntl(descriptor, fcntl.F_GETFL),
            )
            with suppress(OSError):
                files.append((descriptor, path, flags, os.lseek(descriptor, 0, os.SEEK_CUR)))
            os.dup2(0, descriptor)  # the null device keeps the number taken

    def reopen() -> None:
        for descriptor, path, flags, position in files:
            with suppress(OSError):
                opened = os.open(path, flags | (os.O_CREAT if flags & os.O_ACCMODE else 0))
                os.lseek(opened, position if not flags & os.O_ACCMODE else 0, os.SEEK_SET)
                os.dup2(opened, descriptor)
                os.close(opened)

    return reopen


class _Seat(LocalSeat):
    """Collects garbage on the clock, since the referee bills all that runs, but before the controller
    first looks at its timer, so that a collection cannot make a punctual one late."""

    def __init__(self, make: MakeController, clocks: Clocks) -> None:
        super().__init__(make, clocks)
        gc.disable()

    def _timed(self, call: Callable[..., Any], state: StateObservation, limit_ms: float) -> tuple[Any, float]:
        def collect_and_call(state: StateObservation, timer: Timer) -> Any:
            counts, thresholds = gc.get_count(), gc.get_threshold()
            if counts[0] > thresholds[0] > 0:
                gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
            return call(state, timer)

        return super()._timed(collect_and_call, state, limit_ms)


def _play(referee: socket.socket, make: MakeController, orders: Orders) -> None:
    seat, states = _Seat(make, orders.rules.clocks), wire.Receiver()
    _bound_printing(orders)
    with _confessing(referee, orders):
        while True:
            message = line.receive(referee)
            call = message[:1]
            if call == line.START:
                reply = seat.start(states.decode(message[9:]), int.from_bytes(message[1:9]))
            else:
                reply = (seat.act if call == line.ACT else seat.finish)(states.decode(message[1:]))
            sys.stdout.flush()
            line.send_answer(referee, reply.action, reply.elapsed_ms)
            if call == line.FINISH:
                return


@contextmanager
def _confessing(referee: socket.socket, orders: Orders) -> Iterator[None]:
    """Tell the referee what the entry raised, and end."""
    try:
        yield
    except BaseException as error:
        with suppress(Exception):
            sys.stdout.flush()
        with suppress(OSError):
            line.send_fault(referee, _as_fault(error, orders))
            line.receive(referee)  # wait to be killed
        os._exit(1)


def _as_fault(error: BaseException, orders: Orders) -> Fault:
    if isinstance(error, SystemExit):
        return Fault(Offence.EXIT, f"it called exit({error.code!r})")
    ours = (f"{Path(__file__).parent.parent}{os.sep}", "<frozen", contextmanager.__code__.co_filename)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    if isinstance(error, UserError) and not theirs:
        offence, reason = Offence.ANSWER, str(error)
    else:
        offence = Offence.MEMORY if isinstance(error, MemoryError) else Offence.EXCEPTION
        where = traceback.StackSummary.from_list(theirs).format()
        reason = "".join([*traceback.format_exception_only(error), *where])
    # The copy is somewhere else in each run.
    return Fault(offence, reason.replace(f"{orders.folder}{os.sep}", "") if orders.folder else reason)


def _bound_printing(orders: Orders) -> None:
    with suppress(Exception):
        sys.stdout.flush()
    if not isinstance(sys.stdout, _BoundedOutput):
        log = io.BufferedWriter(io.FileIO(1, "w", closefd=False))
        sys.stdout = sys.stderr = _BoundedOutput(log, "utf-8", "replace", line_buffering=True)
    _BoundedOutput.room = orders.rules.limits.log_kb * 1024 + 1


class _BoundedOutput(io.TextIOWrapper):
    """Drops at once what the log would not keep, so that printing too much costs next to no time."""

    room = 0

    def write(self, text: str) -> int:
        if _BoundedOutput.room > 0:
            _BoundedOutput.room -= super().write(text[: _BoundedOutput.room])
        return len(text)


class _Idler(Controller):
    """Practises in the nursery, so that every host starts with the engine's own work done."""

    def act(self, state: StateObservation, timer: Timer) -> Action:
        return Action.NIL
