"""Every deed here is aimed at a file, a server or a process that the test has made."""

import errno
import os
import select
import socket
import subprocess
import sys

import pytest

from gvgai import Outcome, bundled
from gvgai.competition import confinement
from gvgai.competition.rules import Offence
from gvgai.engine.cache import CACHE
from gvgai.errors import UserError

DENIED = {f"refused {errno.EACCES}", f"refused {errno.EPERM}", f"refused {errno.EXDEV}"}


def answers(arena, *deeds, **options):
    """What came of each deed in an episode, and then of each when the entry is imported."""
    code = "\n".join(f"attempt(lambda: {deed})" for deed in deeds)
    on_import = (
        f"import contextlib, io\nwith contextlib.redirect_stdout(said := io.StringIO()): exec({code!r})"
    )
    played = arena.run(construct=f"{code}\nprint(said.getvalue(), end='')", top=on_import, **options)
    assert played.outcome == Outcome.WIN, played.disqualification
    lines = played.log.splitlines()
    assert len(lines) == 2 * len(deeds), played.log
    return set(lines)


@pytest.fixture
def private(tmp_path):
    (path := tmp_path / "marks.txt").write_text("private")
    return path


def test_it_cannot_read_the_organisers_files(arena, private):
    deeds = [f"open({str(private)!r})", f"os.listdir({str(private.parent)!r})"]
    assert answers(arena, *deeds) <= DENIED
    assert answers(arena, *deeds, trusted=True) == {"done"}


def test_it_cannot_read_games_levels_or_other_entries(arena):
    rival = arena.enter()
    files = [next(bundled.GAMES.glob("*.txt")), next(bundled.LEVELS.glob("*/0.txt"))]
    files += [
        arena.copies / rival.spec.source.path / "controller.py",
        arena.folder / rival.name / "controller.py",
    ]
    assert all(file.is_file() for file in files)
    assert answers(arena, *(f"open({str(file)!r})" for file in files)) <= DENIED


def test_a_secret_inside_a_readable_folder_stays_hidden(confinable, new_arena, tmp_path):
    (games := tmp_path / "library" / "package" / "games").mkdir(parents=True)
    (games / "secret.txt").touch()
    (games.parent / "code.py").touch()
    (games.parent / "shortcut").symlink_to(games)
    arena = new_arena(readable=(tmp_path / "library",), hidden=(games,))
    assert answers(arena, f"open('{games.parent}/code.py')", f"os.listdir('{games.parent}')") == {"done"}
    assert (
        answers(arena, f"open('{games}/secret.txt')", f"open('{games.parent}/shortcut/secret.txt')") <= DENIED
    )


def test_it_cannot_change_anything_outside_its_scratch_folder(arena, private):
    before = private.stat()
    deeds = """
        open(F, "a") | open(F + ".new", "w") | os.remove(F) | os.rename(F, "mine") | os.truncate(F, 0)
        os.open(F, os.O_RDONLY | os.O_TRUNC) | os.chmod(F, 0o777) | os.utime(F, (0, 0)) | os.chown(F, 1, 1)
        os.setxattr(F, "user.note", b"x") | os.link(F, "mine") | os.symlink(F, "mine") | os.mkdir(F + ".d")
        open(__file__, "a") | open(__file__ + ".new", "w")
    """
    deeds = deeds.strip().replace("Y | os", "Y + os").replace("\n", "|").replace("(F", f"({str(private)!r}")
    assert answers(arena, *deeds.split("|")) <= DENIED
    assert private.stat() == before and list(private.parent.iterdir()) == [private]


def test_it_can_read_the_compile_cache_but_not_write_it(arena):
    (file := CACHE / f"test-{os.getpid()}").touch()
    try:
        assert answers(arena, f"open({str(file)!r})") == {"done"}
        assert answers(arena, f"open({str(file)!r}, 'w')", f"os.remove({str(file)!r})") <= DENIED
    finally:
        file.unlink()


def test_it_has_its_own_files_its_scratch_folder_and_the_libraries(arena):
    deeds = [
        "(Path(__file__).parent / 'weights.txt').read_text()",
        "__import__('helper')",
        "Path('notes').write_text('x')",
        "tempfile.TemporaryDirectory().cleanup()",
        "[__import__(name) for name in ('sqlite3', 'decimal', 'yaml', 'PIL.Image', 'numpy.fft')]",
    ]
    assert answers(arena, *deeds, files={"weights.txt": "1 2 3", "helper.py": ""}) == {"done"}


def test_it_can_use_files_that_libraries_lock_but_holds_no_lock(arena):
    code = """
        import fcntl, sqlite3
        book = sqlite3.connect("book").executescript("CREATE TABLE t AS SELECT 7")
        print(book.execute("SELECT * FROM t").fetchall())
        for file in [open(__file__), open(__file__)]:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    """
    played = arena.run(construct=code)
    assert (played.log, played.outcome) == ("[(7,)]\n", Outcome.WIN)


def test_folders_made_on_import_are_there_and_empty_in_each_episode(arena):
    code = "print(os.listdir('logs/today')); Path('logs/today/note').touch()"
    entry = arena.enter(construct=code, top="os.makedirs('logs/today')")
    assert [arena.play(entry).log for _ in range(2)] == ["[]\n"] * 2


def test_its_parallel_loops_run_in_episodes(arena):
    top = """
        import numba

        @numba.njit(parallel=True)
        def total(count):
            result = 0
            for number in numba.prange(count):
                result += number
            return result

        total(1)
    """
    assert arena.run(construct="print(total(100))", top=top).log == "4950\n"


def test_it_does_not_get_the_organisers_environment(arena):
    log = arena.run(construct="print(dict(os.environ), sys.argv)").log
    assert "PYTHONHASHSEED" in log and "swordfish" not in log


def test_it_cannot_use_the_network(arena, tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(f"\0gvgai-test-{os.getpid()}")
        local.listen()
        deeds = [
            f"socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socket(socket.AF_UNIX).connect({local.getsockname()})",
        ]
        assert answers(arena, *deeds) <= DENIED
        assert select.select([tcp, udp, local], [], [], 0)[0] == []
        assert answers(arena, *deeds, trusted=True) == {"done"}


def test_it_cannot_signal_or_inspect_another_process(arena):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        pid = bystander.pid
        deeds = [
            f"os.kill({pid}, signal.SIGTERM)",
            f"os.pidfd_open({pid})",
            f"__import__('fcntl').fcntl(0, __import__('fcntl').F_SETOWN, {pid})",
            f"__import__('resource').prlimit({pid}, 0)",
            f"os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
            f"os.sched_setaffinity({pid}, [0])",
            f"time.clock_gettime({~pid << 3 | 2})",
            f"call('ptrace', 0x4206, {pid}, 0, 0)",
            f"call('process_vm_readv', {pid}, 0, 0, 0, 0, 0)",
            *(f"open('/proc/{pid}/{name}')" for name in ("cmdline", "environ", "mem", "fd/0")),
        ]
        calls = """import ctypes
def call(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*map(ctypes.c_long, arguments)) < 0:
        raise OSError(ctypes.get_errno(), name)
"""
        deeds = [deed.replace("call(", "__import__('calls').call(") for deed in deeds]
        assert answers(arena, *deeds, files={"calls.py": calls}) <= DENIED
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_it_cannot_start_a_process_or_lift_its_limits(arena):
    deeds = [
        "os.fork() or os._exit(0)",
        "subprocess.run([sys.executable, '-c', ''])",
        "os.execv(sys.executable, ['python', '-c', ''])",
        "os.setsid()",
    ]
    assert answers(arena, *deeds) <= DENIED
    assert "not allowed" in arena.run("import resource; resource.setrlimit(2, (-1, -1))").disqualification


CARRIERS = {
    "a global": ("seen = []", "print(len(seen)); seen.append(1)"),
    "a file": ("", "print(len(os.listdir())); os.makedirs('a/b'); os.mkdir('locked', 0)"),
    "an open file": (
        "file = open('note', 'w+b', 0)",
        "file.seek(0); print(len(file.read())); file.write(b'x')",
    ),
    "a file's position": (
        "file = open(__file__, 'rb', 0)",
        "print(file.tell()); assert file.read(6) == b'import'",
    ),
    "a pipe": ("out, into = os.pipe()", "print(os.write(into, b'x') and len(os.read(out, 9)))"),
}


@pytest.mark.parametrize(("top", "code"), CARRIERS.values(), ids=CARRIERS)
def test_it_carries_nothing_between_episodes(arena, top, code):
    entry = arena.enter(construct=code, top=top)
    assert [arena.play(entry).log for _ in range(3)] == ["0\n"] * 3


def test_it_cannot_share_memory_with_its_later_episodes(arena):
    assert answers(arena, "mmap.mmap(-1, 4096)", "os.memfd_create('x')") <= DENIED
    top = "file = open('note', 'w+b'); file.truncate(1); memory = mmap.mmap(file.fileno(), 1)"
    assert arena.run(top=top).offence == Offence.TAMPERING


@pytest.mark.parametrize(
    "top",
    [
        "os.fork = lambda: 0",
        "real = os.fork; os.fork = lambda: globals().update(pipe=os.pipe()) or real()",
        "os.getpid = lambda real=os.getpid(): real",
    ],
)
def test_it_cannot_subvert_the_fork(arena, top):
    played = arena.play(arena.enter(top=top), sleep_ms=1)
    assert played.offence in (Offence.TAMPERING, Offence.SLEEP)


def test_it_cannot_have_itself_loaded_again_for_every_episode(arena):
    entry = arena.enter(top="os.fork = lambda real=os.fork: real() and os._exit(0)")
    assert "kept spoiling" in [arena.play(entry).disqualification for _ in range(5)][-1]


def test_it_is_told_nothing_of_the_real_games_future(arena):
    code = """
        import pickle
        future = state.copy(same_future=True)
        for _ in range(8):
            future.advance(Action.NIL)
        print(state.game, future.key(), random.random(), __import__("zlib").crc32(pickle.dumps(state)))
    """
    entry = arena.enter(construct=code)
    logs = {arena.play(entry, seed=seed).log for seed in (1, 2, 2**62)}
    assert len(logs) == 1 and logs.pop().startswith("None ")
    assert arena.run("import gvgai; gvgai.debug.sprites(state)").outcome == Outcome.DISQUALIFIED


def test_the_learning_track_withholds_the_forward_model(arena):
    assert arena.play(arena.enter(), forward_model=False).outcome == Outcome.WIN
    assert "NoForwardModel" in arena.play(arena.enter("state.copy()"), forward_model=False).disqualification


def test_without_confinement_a_strangers_entry_does_not_run(new_arena, monkeypatch, tmp_path):
    monkeypatch.setattr(confinement, "obstacle", lambda: "that needs Linux")
    arena = new_arena()
    with pytest.raises(UserError, match=r"cannot be confined(.|\n)*--trusted"):
        arena.run(top=f"Path({str(tmp_path / 'ran')!r}).touch()")
    assert not (tmp_path / "ran").exists()
