"""An entrant's process as the referee sees it from outside, and the referee's patience with it."""

import os
import select
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from gvgai.competition.rules import Fault, Offence

SLICE_SECONDS = 0.02
"""How often the referee looks at a process that it is waiting for."""
STALL_SECONDS = 60.0
"""How long a process may get no CPU time at all, be it from a hung disk or a starved machine."""


class Process:
    """On any system. Its clock moves in steps of up to 16 ms, and it is not stopped between ticks."""

    unbilled_ms = 35.0
    """What is allowed for transport, and for the coarseness of the clock."""

    def __init__(self, pid: int, exit_status: Callable[[], int]) -> None:
        self.pid = pid
        self._process = psutil.Process(pid)
        self._exit_status = exit_status

    def cpu_ms(self) -> float:
        """The time of all its threads together."""
        return sum(self._process.cpu_times()[:2]) * 1000

    def memory_mb(self) -> float:
        return self._process.memory_info().rss / 2**20

    def threads(self) -> int:
        return self._process.num_threads()

    def is_asleep(self) -> bool:
        return self._process.status() == psutil.STATUS_SLEEPING

    def unnamed_file_bytes(self) -> int:
        return 0

    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass

    def kill(self) -> None:
        with suppress(psutil.Error):
            self._process.kill()
        self._exit_status()

    def ending(self) -> Fault:
        """How it ended, now that its line has closed."""
        deadline = time.monotonic() + 2
        while self.is_alive():
            if time.monotonic() > deadline:
                return Fault(Offence.TAMPERING, "it closed its line to the referee")
            time.sleep(0.001)
        status = self._exit_status()
        if status >= 0:
            return Fault(Offence.EXIT, f"its process exited with status {status}")
        offence = Offence.KILLED if -status in (9, signal.SIGTERM) else Offence.CRASH
        return Fault(offence, f"its process ended with signal {-status} ({signal.strsignal(-status)})")

    def is_alive(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE
        return False


class LinuxProcess(Process):
    """Timed to the microsecond, and stopped whenever it is not its turn."""

    unbilled_ms = 1.0

    def __init__(self, pid: int) -> None:
        super().__init__(pid, self._status_of_remains)
        self._clock = ~pid << 3 | 2  # what clock_getcpuclockid(3) returns
        self._proc = Path(f"/proc/{pid}")

    def cpu_ms(self) -> float:
        return time.clock_gettime_ns(self._clock) / 1e6

    def is_asleep(self) -> bool:
        return set(self._thread_states()) <= set("SZ")

    def unnamed_file_bytes(self) -> int:
        """The size of files that it holds open after removing them."""
        total = 0
        for descriptor in (self._proc / "fd").iterdir():
            with suppress(FileNotFoundError):
                status = descriptor.stat()
                total += 0 if status.st_nlink else status.st_size
        return total

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def wait_until_paused(self) -> None:
        while not set(self._thread_states()) <= set("TtZ"):
            time.sleep(0.0001)
            self.pause()  # a job scheduler may have resumed it

    def open_files(self) -> set[str]:
        with suppress(OSError):  # a path can be too long to read
            return {str(descriptor.readlink()) for descriptor in (self._proc / "fd").iterdir()}
        return set()

    def maps_a_file_in(self, folder: Path) -> bool:
        return bytes(folder) in (self._proc / "maps").read_bytes()

    def kill(self) -> None:
        with suppress(psutil.Error, FileNotFoundError, ProcessLookupError):
            self._process.kill()  # psutil checks that the number has not passed to another process
            while set(self._thread_states()) - set("ZX"):
                time.sleep(0.0005)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def _thread_states(self) -> list[str]:
        states = []
        for thread in (self._proc / "task").iterdir():
            with suppress(FileNotFoundError, ProcessLookupError):
                states.append(_fields(thread)[0].decode())
        return states

    def _status_of_remains(self) -> int:
        with suppress(OSError, ValueError):
            return os.waitstatus_to_exitcode(int(_fields(self._proc)[49]))
        return -signal.SIGKILL


class Patience:
    """The limits on a wait for an answer. Time in the queue for a core counts against none of them."""

    def __init__(self, process: Process, sleep_ms: float, check_use: Callable[[Process], None]) -> None:
        self.process = process
        self._sleep_ms = self._sleep_left_ms = sleep_ms
        self._check_use = check_use
        self._looked_at = time.monotonic()
        self._cpu_ms = self._most_cpu_ms = self._stalled_seconds = 0.0
        self._call = self._limit = ""

    def begin(self, call: str, cpu_ms_now: float, most_ms: float, limit: str) -> None:
        self._call, self._limit = call, limit
        self._cpu_ms, self._most_cpu_ms = cpu_ms_now, cpu_ms_now + most_ms
        self._stalled_seconds = 0.0
        self._began_at = now = time.monotonic()
        if now - self._looked_at > SLICE_SECONDS:  # quick answers must not escape inspection
            self._looked_at = now
            self._check_use(self.process)

    def wait(self, has_answered: Callable[[], bool]) -> None:
        """Call this while there is no answer. Raises the fault once a limit has passed."""
        now, cpu_ms = time.monotonic(), self.process.cpu_ms()
        # Capped, so that a suspended machine or a starved referee is not held against the entrant.
        waited = min(now - max(self._looked_at, self._began_at), 2 * SLICE_SECONDS)
        worked_ms, self._cpu_ms, self._looked_at = cpu_ms - self._cpu_ms, cpu_ms, now
        self._check_use(self.process)
        if cpu_ms > self._most_cpu_ms:
            raise Fault(Offence.TIME, f"{self._call} had not returned at its limit of {self._limit}")
        if self.process.is_asleep() and not has_answered():
            self._sleep_left_ms -= max(0.0, waited * 1000 - worked_ms)
        self._stalled_seconds = 0.0 if worked_ms else self._stalled_seconds + waited
        if self._sleep_left_ms < 0:
            raise Fault(
                Offence.SLEEP, f"{self._call} slept or was blocked; the limit is {self._sleep_ms:g} ms in all"
            )
        if self._stalled_seconds > STALL_SECONDS + self._sleep_ms / 1000:
            raise Fault(Offence.SLEEP, f"{self._call} did nothing for {STALL_SECONDS:g} s")


def is_readable(descriptor: int, seconds: float = 0) -> bool:
    if not hasattr(select, "poll"):
        return bool(select.select([descriptor], [], [], seconds)[0])
    poll = select.poll()  # unlike select, it takes the high descriptors of a busy cluster worker
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(seconds * 1000))


def _fields(folder: Path) -> list[bytes]:
    """Those of proc_pid_stat(5) from the third on."""
    return (folder / "stat").read_bytes().rpartition(b")")[2].split()
