"""Shutting a process in, for good and without root: Landlock for files, seccomp for everything else.

Both list what is allowed, so whatever is not thought of here is refused. Run as a program, this tries it out.
"""

import ctypes
import errno
import os
import site
import struct
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gvgai import bundled

_SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/etc/ld.so.cache"),
    *("/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu", "/usr/share/zoneinfo"),
)

# These act on the caller alone, or on paths that Landlock judges. It does not judge chmod, chown, utimes,
# setxattr or (before Linux 6.2) truncate, so they are left out.
_HARMLESS_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk munmap mremap mprotect madvise msync membarrier futex set_robust_list rseq sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait nanosleep pause
    getpid gettid getppid getuid geteuid getgid getegid uname getcpu getrandom
    gettimeofday time times getrusage clock_getres recvfrom sendto sendmsg wait4 exit exit_group
"""
_CLONE_THREAD = 0x10D00  # a thread of this process, sharing its memory, folder and descriptors
_CLONE_NAMESPACES = 0x7E020000
_CLONE_FORK_BOOKKEEPING = 0x01200000
_NOTICE_RECEIVE, _NOTICE_SEND = 0xC0502100, 0xC0182101  # see seccomp_unotify(2)
_CAP_DAC_READ_SEARCH = 1 << 2


class Grant(NamedTuple):
    """Leave to read a file, or all that is in a folder."""

    path: Path
    names_only: bool = False


@cache
def obstacle() -> str:
    """Why this machine cannot confine an entrant, or nothing if it can."""
    if sys.platform != "linux":
        return "that needs Linux"
    trial = subprocess.run(python_running(__name__), capture_output=True, text=True)
    if trial.returncode == 0:
        return ""
    said = trial.stderr.strip().rpartition("\n")[2]
    return f"that needs Linux 5.13 or later with Landlock enabled, and libseccomp 2.5 ({said})"


def python_running(module: str) -> list[str]:
    """The command for a new interpreter that finds the same libraries, and nothing in its working folder."""
    here = Path.cwd()
    paths = [path for path in sys.path if Path(path).absolute() != here or here == bundled.GAMES.parent]
    paths = [str(Path(path).absolute()) for path in paths]
    code = f"import sys; sys.path[:] = {paths!r}; import {module}; {module}.main()"
    return [sys.executable, "-X", "utf8", "-c", code]


def libraries() -> list[Path]:
    """The folders of code that any entrant may read."""
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    python += [f"{sys.base_prefix}/lib", *site.getsitepackages()]
    python += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [*map(Path, python), *map(Path, _SYSTEM_FILES), Path(bundled.__file__).parent, bundled.CONTROLLERS]


def apart_from(readable: Iterable[Path], hidden: Iterable[Path]) -> list[Grant]:
    """Landlock makes no exceptions, so a folder with something hidden in it is granted piece by piece."""
    secrets = {path.resolve() for path in (*hidden, bundled.GAMES, bundled.LEVELS)}
    above_secrets = {parent for path in secrets for parent in path.parents}

    def parts(path: Path) -> Iterator[Grant]:
        if path not in secrets:
            yield Grant(path, names_only=path in above_secrets)
            for child in path.iterdir() if path in above_secrets else ():
                yield from () if child.is_symlink() else parts(child)

    roots = {path.resolve() for path in readable if os.access(path, os.R_OK)}
    return [grant for root in roots for grant in parts(root)]


def import_libraries() -> None:
    """pyseccomp runs a program to find libseccomp, which a confined process could not."""
    import landlock  # noqa: F401
    import pyseccomp  # noqa: F401


def confine(grants: Iterable[Grant], scratch: Path) -> int:
    """Confine this process, which must have one thread. Returns the descriptor for `answer_fork`."""
    import_libraries()
    _restrict_files(grants, scratch)
    _drop_capabilities()
    return _restrict_calls()


def answer_fork(gate: int, allow: bool) -> bool:
    """Let the `fork` that waits at the gate through, or make it fail. False if it had stopped waiting.

    An entry's own code runs in the process that forks for each episode, so only the referee can tell that
    fork from any other.
    """
    import fcntl

    with suppress(FileNotFoundError):
        identity = fcntl.ioctl(gate, _NOTICE_RECEIVE, bytes(80))[:8]
        fcntl.ioctl(gate, _NOTICE_SEND, identity + struct.pack("qiI", 0, 0 if allow else -errno.EPERM, allow))
        return True
    return False


def _restrict_files(grants: Iterable[Grant], scratch: Path) -> None:
    from landlock import FSAccess as Access
    from landlock import Ruleset

    ctypes.set_errno(0)  # the library takes any earlier error for its own
    rules = Ruleset()
    for path, names_only in grants:
        contents = Access(0) if names_only else Access.READ_FILE
        with suppress(FileNotFoundError):
            rules.allow(path, rules=contents | Access.READ_DIR if path.is_dir() else contents)
    rules.allow(os.devnull, rules=Access.READ_FILE | Access.WRITE_FILE)
    rules.allow(scratch, rules=Access.all() & ~Access.EXECUTE)
    rules.apply()
    os.close(rules._fd)


def _drop_capabilities() -> None:
    """Leave root, if this is root, only the means to read a Python that another user installed."""
    libc = ctypes.CDLL(None, use_errno=True)
    header, sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    libc.capget(header, sets)
    kept = sets[0] & _CAP_DAC_READ_SEARCH
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "capabilities could not be dropped")


def _restrict_calls() -> int:
    import fcntl
    import mmap
    import signal
    import termios

    import pyseccomp as seccomp

    def equal(argument: int, value: int, mask: int = 0xFFFFFFFF) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value & mask)

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: seccomp.Arg) -> None:
        rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in _HARMLESS_CALLS.split():
        allow(call)
    for call, flags in (("open", 1), ("openat", 2)):  # opening to read can truncate too
        allow(call, equal(flags, 0, os.O_TRUNC))
        allow(call, equal(flags, os.O_WRONLY, os.O_ACCMODE))
        allow(call, equal(flags, os.O_RDWR, os.O_ACCMODE))
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):  # together, they make memory that outlives an episode
        allow("mmap", equal(3, 0, flag))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", equal(1, command))  # F_SETOWN, for one, would signal other processes
    # SQLite and HDF5 lock a file even to read it. A real lock would be a signal to other entrants.
    pretend = seccomp.ERRNO(0)
    rules.add_rule(pretend, "flock")
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        rules.add_rule(pretend, "fcntl", equal(1, command))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        allow("ioctl", equal(1, request))
    for call in ("clock_gettime", "clock_nanosleep"):  # other numbers are other processes' clocks
        allow(call, equal(0, 0, 0xFFFFFFF0))
        allow(call, equal(0, -8, 0xFFFFFFF8))
    allow("recvmsg", equal(2, 0))
    allow("getsockname")
    allow("getsockopt")
    allow("sched_getaffinity", equal(0, 0))
    allow("prlimit64", equal(0, 0), seccomp.Arg(2, seccomp.EQ, 0))
    allow("clone", equal(0, _CLONE_THREAD, _CLONE_THREAD | _CLONE_NAMESPACES))
    rules.add_rule(seccomp.NOTIFY, "clone", equal(0, signal.SIGCHLD, 0xFFFFFFFF & ~_CLONE_FORK_BOOKKEEPING))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be seen; libc then uses clone

    # The library does not return the gate, which the kernel puts at the lowest free descriptor.
    os.close(gate := os.dup(0))
    rules.load()
    if "seccomp" not in str(Path(f"/proc/self/fd/{gate}").readlink()):
        raise OSError("seccomp gave no descriptor to watch")
    return gate


def main() -> None:
    confine([], Path(os.sep))
