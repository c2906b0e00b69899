"""The referee's hold on a loaded entry. `host` is the other side, and draws the family of processes."""

import os
import pickle
import secrets
import signal
import socket
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from gvgai.competition import confinement, line
from gvgai.competition.host import Orders
from gvgai.competition.processes import SLICE_SECONDS, LinuxProcess, Patience, Process, is_readable
from gvgai.competition.rules import Fault, Offence
from gvgai.competition.scratch import MAX_FILES, Scratch
from gvgai.engine.cache import CACHE

_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
_PASSED_ON = ("LD_LIBRARY_PATH", "NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT", "OPENBLAS_CORETYPE")
_FORK_MS = 1000.0
_MAX_THREADS = 128


class HostFailure(RuntimeError):
    """A process failed before any entry's code ran in it, so no entrant is to blame."""


class Host(ABC):
    """One entry, loaded and ready to take seats."""

    process: Process

    def __init__(self, orders: Orders, scratch: Scratch) -> None:
        self.orders = orders
        self.scratch = scratch
        self.is_usable = True
        self.is_imported = False
        self._held = ExitStack()

    def load(self, practise: bool) -> None:
        limits = self.orders.rules.limits
        control, first_message = self._start()
        patience = Patience(
            self.process, max(limits.sleep_ms, limits.practice_seconds * 1000), self.check_use
        )
        with blamed(self.process):
            patience.begin(
                "loading", self.process.cpu_ms(), limits.load_seconds * 1000, f"{limits.load_seconds:g} s"
            )
            self.ask(control, first_message, patience)
            self.is_imported = True
            self.ask(control, line.PRACTISE if practise else b"", patience)
        self.process.pause()
        self.scratch.take_log()

    def ask(self, to: socket.socket, message: bytes, patience: Patience) -> line.Answer:
        def waiting() -> None:
            self._attend()
            patience.wait(lambda: is_readable(to.fileno()))

        line.send(to, message, waiting)
        return line.receive_answer(to, waiting)

    def check_use(self, process: Process) -> None:
        limits = self.orders.rules.limits
        self.scratch.trim_log()
        if not process.is_alive():  # other threads can outlast the first, and could not be inspected
            raise process.ending()
        if process.threads() > _MAX_THREADS:
            raise Fault(Offence.MEMORY, f"it ran more than {_MAX_THREADS} threads")
        if process.memory_mb() > limits.memory_mb:
            raise Fault(Offence.MEMORY, f"it used more than {limits.memory_mb} MB of memory")
        if self.scratch.bytes_used() + process.unnamed_file_bytes() > limits.scratch_mb * 2**20:
            raise Fault(Offence.DISK, f"it wrote more than {limits.scratch_mb} MB or {MAX_FILES} files")

    def close(self) -> None:
        self.is_usable = False
        self._held.close()

    @abstractmethod
    def open_seat(self) -> tuple[socket.socket, Process]:
        """The line to a process that is ready for an episode, and that process."""

    @abstractmethod
    def close_seat(self, finished: bool) -> None: ...

    @abstractmethod
    def _start(self) -> tuple[socket.socket, bytes]:
        """Start the process. Returns its line, and the message on which it loads the entry."""

    def _attend(self) -> None:  # noqa: B027
        """Called during every wait."""


class Nursery:
    """A new interpreter, which has never held a secret, to fork hosts from."""

    def __init__(self, confined: bool) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*_command(), "confined" if confined else "trusted", str(theirs.fileno())],
                env=_environment(confined),
                cwd=os.sep,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fork(self, descriptors: list[int]) -> None:
        socket.send_fds(self._control, [b"."], descriptors)
        line.receive(self._control)

    def close(self) -> None:
        """Call this after its hosts have closed."""
        self._control.close()
        self._process.wait()


class ForkingHost(Host):
    """On Linux: each episode gets a fork of the loaded entry, which shares nothing writable with it."""

    process: LinuxProcess

    def __init__(self, orders: Orders, scratch: Scratch, nursery: Nursery) -> None:
        super().__init__(orders, scratch)
        self._nursery = nursery
        self._gate: int | None = None
        self._seat = ExitStack()

    def _start(self) -> tuple[socket.socket, bytes]:
        self._control, their_control = socket.socketpair()
        lifeline, their_lifeline = socket.socketpair()
        for end in (self._control, lifeline):
            self._held.enter_context(end)
        try:
            with their_control, their_lifeline:
                theirs = [their_control.fileno(), self.scratch.log.fileno(), their_lifeline.fileno()]
                self._own_files = {
                    os.devnull,
                    *(str(Path(f"/proc/self/fd/{one}").readlink()) for one in theirs),
                }
                self._nursery.fork(theirs)
                self.process = LinuxProcess(line.receive_answer(self._control, lambda: None).number)
                self._held.callback(self.process.kill)
                self._held.callback(lifeline.close)
                _kill_group_on_hang_up(their_lifeline, self.process.pid)
            line.send(self._control, pickle.dumps(self.orders))
            ready, gates, _, _ = socket.recv_fds(self._control, 1, 1)
            if not ready:
                raise ConnectionResetError
        except (OSError, psutil.Error) as error:
            raise HostFailure(f"An entrant's process failed to start. {self.scratch.take_log()}") from error
        if self.orders.confined:
            (self._gate,) = gates
            self._held.callback(os.close, self._gate)
        self._held.callback(self._seat.close)
        self._control.settimeout(SLICE_SECONDS)
        return self._control, b""

    def open_seat(self) -> tuple[socket.socket, Process]:
        self.is_usable = False  # until the fork has passed its checks
        with blamed(self.process):
            self.process.wait_until_paused()
        self.scratch.empty()
        ours, theirs = socket.socketpair()
        self._seat.enter_context(ours).settimeout(SLICE_SECONDS)
        patience = Patience(self.process, self.orders.rules.limits.sleep_ms + _FORK_MS, self.check_use)

        def waiting() -> None:
            self._attend()
            patience.wait(lambda: is_readable(self._control.fileno()))

        with blamed(self.process):
            patience.begin("starting an episode", self.process.cpu_ms(), _FORK_MS, f"{_FORK_MS:g} ms")
            with theirs:
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            self.process.resume()
            self._let_one_fork_through(patience)
            line.receive_answer(self._control, waiting)
            pid = line.receive_answer(ours, waiting).number
            self.process.pause()
            seat = self._adopt(pid)
            if self.orders.confined:
                self._check_that_nothing_is_shared()
        self.is_usable = True
        return ours, seat

    def close_seat(self, finished: bool) -> None:
        self._seat.close()

    def _let_one_fork_through(self, patience: Patience) -> None:
        while self._gate is not None:
            if not self.process.is_alive():
                raise ConnectionResetError
            if is_readable(self._gate, SLICE_SECONDS) and confinement.answer_fork(self._gate, allow=True):
                return
            patience.wait(lambda: False)

    def _adopt(self, pid: int) -> LinuxProcess:
        """Only one fork got through, so a living child of the host is the one. Nothing else is touched."""
        with suppress(psutil.Error, OverflowError):
            is_child = psutil.pid_exists(pid) and psutil.Process(pid).ppid() == self.process.pid
            if is_child and (seat := LinuxProcess(pid)).is_alive():
                self._seat.callback(seat.kill)
                return seat
        raise Fault(Offence.TAMPERING, "it did not start the episode in a new process")

    def _check_that_nothing_is_shared(self) -> None:
        self.process.wait_until_paused()
        if self.process.open_files() != self._own_files or self.process.maps_a_file_in(self.scratch.folder):
            raise Fault(Offence.TAMPERING, "it kept a pipe or a scratch file that its episodes would share")

    def _attend(self) -> None:
        if self._gate is not None and is_readable(self._gate) and self.process.is_alive():
            confinement.answer_fork(self._gate, allow=False)


class LoneHost(Host):
    """Without fork or confinement: one process plays episode after episode, until one ends in a fault."""

    def _start(self) -> tuple[socket.socket, bytes]:
        password = secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as server:
            child = subprocess.Popen(
                [*_command(), "alone"],
                env=_environment(confined=False),
                stdin=subprocess.PIPE,
                stdout=self.scratch.log,
                stderr=subprocess.STDOUT,
                bufsize=0,
                # Ctrl-C is for the organiser's program: an entrant that died of it would be disqualified.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self._held.enter_context(child)
            assert child.stdin
            child.stdin.write(f"{server.getsockname()[1]} {password}\n".encode())
            while not is_readable(server.fileno(), SLICE_SECONDS):
                if child.poll() is not None:
                    raise HostFailure(f"An entrant's process failed to start. {self.scratch.take_log()}")
            self._control = self._held.enter_context(server.accept()[0])
        given, _, pid = line.receive(self._control, limit=100).decode().partition(" ")
        if given != password:
            raise HostFailure("Another program answered in place of an entrant's process.")
        self.process = Process(int(pid), child.wait)
        self._held.callback(self.process.kill)
        self._control.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._control.settimeout(SLICE_SECONDS)
        return self._control, pickle.dumps(self.orders)

    def open_seat(self) -> tuple[socket.socket, Process]:
        with suppress(OSError):  # Windows keeps files that are open
            self.scratch.empty()
        return self._control, self.process

    def close_seat(self, finished: bool) -> None:
        if not finished:
            self.close()


@contextmanager
def blamed(process: Process) -> Iterator[None]:
    """Turn the signs that a process has gone into its fault."""
    try:
        yield
    except (ConnectionError, TimeoutError, ProcessLookupError, FileNotFoundError, psutil.Error):
        raise process.ending() from None
    except OSError:
        if process.is_alive():
            raise
        raise process.ending() from None


def _kill_group_on_hang_up(end: socket.socket, group: int) -> None:
    """Have the kernel kill a process group when the other end closes, as it does even on `kill -9`."""
    import fcntl

    while os.getpgid(group) != group:  # it is about to start its own
        os.sched_yield()
    fcntl.fcntl(end, fcntl.F_SETOWN, -group)
    fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)


def _command() -> list[str]:
    return confinement.python_running("gvgai.competition.host")


def _environment(confined: bool) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not confined or name in _PASSED_ON}
    threads = {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD} | {"VECLIB_MAXIMUM_THREADS": "1"}
    threads["NUMBA_THREADING_LAYER"] = "workqueue"  # after a fork, its OpenMP layer skips parallel loops
    # The same hashes in every run, or the order of a set of strings would make results differ.
    return inherited | threads | {"PYTHONHASHSEED": "0", "GVGAI_CACHE": str(CACHE.parent.absolute())}
