import shutil
import socket
from types import SimpleNamespace

import psutil
import pytest
from distributed import LocalCluster

from gvgai.competition import cluster
from gvgai.competition.referee import Venue
from gvgai.errors import UserError


def test_a_cluster_loses_a_worker_but_no_episode(confinable, course):
    code = "time.sleep(0.004); return random.choice(state.available_actions)"
    course.enter("event/wander/agent.py", code, top="import helper")
    course.write("event/wander/helper.py", "")
    text = """
        games: [../walk.txt, ../race.txt]
        controllers: [wander, random]
        repetitions: 15
        seed: 3
        max_ticks: 9
        clocks: {advances: 9}
    """
    course.file = course.write("event/cup.yaml", text)
    course.compete()
    at_home = course.rows("episodes.csv")
    shutil.rmtree(course.out)

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(
        n_workers=2, threads_per_worker=1, local_directory=course.folder / "far", **loopback
    ) as dask:
        (temporary := course.folder / "tmp").mkdir()
        arguments = ("compete", course.file, "--out", course.out, "--scheduler", dask.scheduler_address)
        process = course.start(*arguments, env=psutil.Process().environ() | {"TMPDIR": str(temporary)})
        course.wait_until(course.recorded)
        for path in (course.folder / "event", *temporary.iterdir()):  # the workers can have no use for these
            shutil.rmtree(path)
        workers = [psutil.Process(nanny.pid) for nanny in dask.workers.values()]
        course.wait_until(lambda: len(workers[0].children(recursive=True)) > 2)
        family = workers[0].children(recursive=True)
        workers[0].kill()
        assert course.recorded() < 60
        printed = process.communicate(timeout=300)
        assert process.returncode == 0, printed
        course.wait_until_gone(family)
        course.wait_until(lambda: not workers[1].children())
    assert course.rows("episodes.csv") == at_home
    assert course.recorded() == 60


def test_a_worker_unloads_its_entries_when_the_organiser_falls_silent(
    confinable, new_arena, course, monkeypatch
):
    monkeypatch.setattr(cluster, "IDLE_SECONDS", 0.05)
    arena, before = new_arena(), psutil.Process().children()
    entry = arena.enter()
    arena.referee = outpost = cluster._Outpost(Venue(arena.copies))
    outpost.setup(SimpleNamespace(local_directory=course.folder))
    outpost.close = lambda: outpost.teardown(None)
    for _ in range(2):
        assert arena.play(entry).score == 5
        course.wait_until(lambda: psutil.Process().children() == before)


def test_an_address_with_no_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="No Dask scheduler answers"):
            cluster.ClusterPool(Venue(tmp_path), f"tcp://127.0.0.1:{closed.getsockname()[1]}")
