from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from gvgai import Action, Outcome
from gvgai.clocks import Clocks
from gvgai.competition.rules import Offence

FAULTS = [
    ("1 / 0", Offence.EXCEPTION, 'ZeroDivisionError: division by zero\n  File "entry'),
    ("raise KeyboardInterrupt", Offence.EXCEPTION, "KeyboardInterrupt"),
    ("raise ValueError('\\ud800' + 'x' * 10**6)", Offence.EXCEPTION, "ValueError: ?xxx"),
    ("sys.exit(3)", Offence.EXIT, "exit(3)"),
    ("os._exit(4)", Offence.EXIT, "status 4"),
    ("ctypes.string_at(0)", Offence.CRASH, "Segmentation fault"),
    ("while True: pass", Offence.TIME, "act at tick 0 had not returned"),
    ("time.sleep(1000)", Offence.SLEEP, "slept"),
    ("threading.Event().wait()", Offence.SLEEP, "blocked"),
    ("bytearray(3 * 2**30)", Offence.MEMORY, "MemoryError"),
    ("return 'left'", Offence.ANSWER, "'left', which is not an Action"),
    ("return 99", Offence.ANSWER, "99"),
    ("return np.zeros(3)", Offence.ANSWER, "array"),
    ("input()", Offence.EXCEPTION, "EOFError"),
]


@pytest.mark.parametrize(("code", "offence", "reason"), FAULTS)
def test_a_fault_is_disqualified_with_its_reason(arena, code, offence, reason):
    played = arena.play(arena.enter(code), sleep_ms=100)
    assert (played.outcome, played.score, played.offence) == (Outcome.DISQUALIFIED, -1000, offence)
    assert reason in played.disqualification
    assert len(played.disqualification) <= 4000


@pytest.mark.parametrize("code", ["1 / 0", "ctypes.string_at(0)", "while True: pass"])
def test_a_fault_costs_only_its_episode(arena, code):
    entry = arena.enter(f"if state.max_ticks == 9:\n    {code}")
    outcomes = [arena.play(entry, max_ticks=ticks).outcome for ticks in (9, 10)]
    assert outcomes == [Outcome.DISQUALIFIED, Outcome.WIN]


@pytest.mark.parametrize("call", ["construct", "result"])
def test_the_first_and_last_calls_are_judged_too(arena, call):
    clocks = Clocks(construct_ms=50, result_ms=50)
    assert arena.play(arena.enter(**{call: "while True: pass"}), clocks=clocks).offence == Offence.TIME
    assert arena.run(**{call: "1 / 0"}).offence == Offence.EXCEPTION


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("def (", "SyntaxError"),
        ("sys.exit()", "exit"),
        ("ctypes.string_at(0)", "Segmentation fault"),
        ("while True: pass", "loading had not returned"),
        ("time.sleep(1000)", "slept"),
    ],
)
def test_an_entry_that_does_not_load(arena, code, reason):
    played = arena.play(arena.enter(top=code), load_seconds=0.3, practice_seconds=0.2, sleep_ms=200)
    assert played.offence == Offence.LOAD
    assert reason in played.disqualification


@pytest.mark.parametrize("code", ["1 / 0", "ctypes.string_at(0)", "while True: pass", "time.sleep(1000)"])
def test_a_fault_in_practice_costs_no_episode(arena, code):
    entry = arena.enter(top=f"def fail(*_):\n    {code}\nController.warm_up = fail")
    clocks = Clocks(construct_ms=20, act_ms=5, grace_ms=100, result_ms=20)
    assert arena.play(entry, clocks=clocks, practice_seconds=0.1, sleep_ms=100).outcome == Outcome.WIN


def test_memory_counts_even_when_it_dodges_the_allocators_limit(arena):
    hoard = """
        self.blocks = []
        while True:
            self.blocks.append(block := mmap.mmap(-1, 2**24, mmap.MAP_PRIVATE))
            block.write(bytes(2**24))
            address = ctypes.addressof(ctypes.c_char.from_buffer(block))
            ctypes.CDLL(None).mprotect(ctypes.c_void_p(address), 2**24, mmap.PROT_READ)
    """
    played = arena.play(arena.enter(construct=hoard), clocks=Clocks(construct_ms=5000), memory_mb=300)
    assert played.disqualification == "it used more than 300 MB of memory"


@pytest.mark.parametrize(
    "code",
    [
        "Path('big').write_bytes(bytes(2**21))",
        "self.file = tempfile.TemporaryFile(); self.file.write(bytes(2**21))",
        "for _ in range(50): os.mkdir('deep', 0o700); os.chdir('deep')",
    ],
)
def test_scratch_space_is_bounded(arena, code):
    assert arena.play(arena.enter(construct=f"{code}\nburn(900)"), scratch_mb=1).offence == Offence.DISK


def test_threads_are_bounded(arena):
    code = "for _ in range(150): threading.Thread(target=time.sleep, args=[9]).start()\nburn(900)"
    assert "128 threads" in arena.run(construct=code).disqualification


@pytest.mark.parametrize("code", ["print('x' * 10**7)", "os.write(2, b'x' * 10**6)"])
def test_printing_too_much_is_cut_short_and_not_punished(arena, code):
    entry = arena.enter(f"print('tick', state.tick)\n{code}")
    for _ in range(2):
        played = arena.play(entry, log_kb=1)
        assert (played.outcome, played.late_ticks) == (Outcome.WIN, 0)
        assert played.log == "tick 0\n".ljust(1024, "x") + "\n[The rest of the output was dropped.]\n"


def test_the_log_survives_a_crash(arena):
    log = arena.run("print('last words'); ctypes.string_at(0)").log
    assert log.startswith("last words\n") and "controller.py" in log


@pytest.mark.parametrize("message", [b"\xff" * 8, b"\x01\0\0\0x", b"\x0d\0\0\0\0\x09" + bytes(11)])
def test_only_an_action_is_taken_from_the_line(arena, message):
    code = f"frame.f_locals['referee'].sendall({message!r}); time.sleep(1)"
    finder = "frame = sys._getframe()\nwhile 'referee' not in frame.f_locals: frame = frame.f_back\n"
    assert arena.run(finder + code).offence == Offence.TAMPERING


@pytest.mark.parametrize("code", ["return Action.ESCAPE", "1 / 0", "while True: pass"])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_seat_that_leaves_cannot_deny_the_other_its_win(arena, code, seat):
    entries = [arena.enter(), arena.enter()]
    entries[seat] = arena.enter(code)
    players = arena.play(*entries).players
    assert players[1 - seat].outcome == Outcome.WIN
    assert players[seat].outcome == (Outcome.LOSS if "ESCAPE" in code else Outcome.DISQUALIFIED)
    assert set(players[seat].actions[1:]) == {Action.NIL}


def test_an_entrant_that_is_killed_from_outside_plays_the_episode_again(arena, course):
    entry = arena.enter(
        construct="Path(f'{os.getpid()}.pid').touch()\nwhile not os.path.exists('go'): time.sleep(0.01)"
    )
    with ThreadPoolExecutor() as pool:
        played = pool.submit(arena.play, entry, sleep_ms=60_000)
        course.wait_until(lambda: list(arena.copies.glob("seat*/scratch/*.pid")))
        (first,) = arena.copies.glob("seat*/scratch/*.pid")
        psutil.Process(int(first.stem)).kill()
        course.wait_until(lambda: set(first.parent.glob("*.pid")) - {first})
        first.with_name("go").touch()
    assert played.result().outcome == Outcome.WIN


def test_few_entries_stay_loaded_and_nothing_is_left_running(confinable, new_arena, course):
    before = set(psutil.Process().children(recursive=True))
    arena = new_arena()
    for _ in range(5):
        arena.run("threading.Thread(target=time.sleep, args=[1000]).start()")
    stray = arena.run(construct="print(subprocess.Popen(['sleep', '1000']).pid)", trusted=True)
    started = set(psutil.Process().children(recursive=True)) - before | {psutil.Process(int(stray.log))}
    hosts = [one for one in started if one.status() == psutil.STATUS_STOPPED]
    assert 0 < len(hosts) <= 3
    arena.referee.close()
    assert set(psutil.Process().children(recursive=True)) <= before
    course.wait_until_gone(started)
    assert not list(arena.copies.glob("seat*"))


def test_without_fork_trusted_entries_still_play_and_faults_stay_in_their_episode(new_arena):
    arena = new_arena(forking=False)
    entry = arena.enter("print('hello')\nwhile os.path.exists(__file__ + '.stuck'): pass", trusted=True)
    for _ in range(2):
        played = arena.play(entry)
        assert (played.outcome, played.log.split()) == (Outcome.WIN, ["hello"] * 3)
    (stuck := next(arena.copies.rglob("controller.py")).with_suffix(".py.stuck")).touch()
    assert arena.play(entry).offence == Offence.TIME
    stuck.unlink()
    assert arena.play(entry).outcome == Outcome.WIN
