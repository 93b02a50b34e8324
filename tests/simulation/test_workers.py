import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import SimulationError, compare, simulate, workers
from tests.simulation import toys
from tests.simulation.toys import TENTHS, Grab, grab, high, low, mortal

ROOT = Path(__file__).parents[2]


def run(**arguments):
    """Scores in tenths and wins in thirds, whose sums as floats would depend on the batches."""
    games = grab(3, [TENTHS], faces=3), grab(3, [TENTHS], faces=4)
    bots = ["random", high, "fixed:1"]
    return compare(*games, bots, games=101, seed=5, plugins=[toys], **arguments).to_json()


@pytest.mark.parametrize("jobs", [2, 3])
def test_one_seed_gives_one_report_whatever_the_jobs(jobs):
    assert run(jobs=jobs) == run()
    assert not multiprocessing.active_children()


def test_one_seed_gives_one_report_whatever_the_batches(monkeypatch):
    usual = run()
    monkeypatch.setattr(workers, "_BATCH_SECONDS", 0)
    assert run() == usual


def test_an_executor_gives_the_same_report_and_is_left_open():
    with ThreadPoolExecutor(3) as threads:
        assert run(executor=threads) == run(executor=threads) == run()


def test_plugins_that_are_not_installed_travel_to_a_fresh_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(executor=pool) == run()


def test_a_bot_with_no_import_path_runs_in_threads_and_is_refused_by_processes():
    bots = [tr.Bot("homely", lambda game, view, random: toys.HIGH), low]
    with ThreadPoolExecutor(2) as threads:
        assert simulate(grab(), bots, games=4, executor=threads).bots[0].win_rate == 1
    with pytest.raises(tr.PluginError, match="the bot 'homely' has no import path"):
        simulate(grab(), bots, games=4, jobs=2)


def test_a_variant_with_no_import_path_is_refused_by_processes():
    variant = tr.Variant("homely", game="grab", changes=[tr.replace(Grab.laps, 2)])
    with pytest.raises(tr.PluginError, match=r"homely.* has no import path"):
        simulate(grab(variants=[variant]), [low, low], games=4, jobs=2)


def test_a_worker_that_lacks_a_bot_says_so(monkeypatch):
    def late(game, view, random):
        return toys.LOW

    with ProcessPoolExecutor(1) as pool:
        pool.submit(int).result()
        late.__module__, late.__qualname__ = toys.__name__, "late"
        monkeypatch.setattr(toys, "late", late, raising=False)
        with pytest.raises(tr.PluginError, match=r"a worker could not load .*'late'"):
            simulate(grab(), [late, low], games=4, executor=pool)


def test_a_dead_worker_is_a_clear_error():
    with pytest.raises(SimulationError, match="a worker died"):
        simulate(grab(), [mortal, low], games=100, jobs=2)
    assert not multiprocessing.active_children()


def test_an_executor_that_is_shut_down_is_a_clear_error():
    with ThreadPoolExecutor(1) as threads:
        pass
    with pytest.raises(SimulationError, match="after shutdown"):
        run(executor=threads)


class Idle(Executor):
    """Cancels its first task, and never starts the others."""

    def __init__(self):
        self.futures = []

    def submit(self, fn, /, *args, **kwargs):
        self.futures.append(Future())
        self.futures[0].cancel()
        return self.futures[-1]


def test_cancelled_games_are_an_error_and_the_rest_are_withdrawn():
    idle = Idle()
    with pytest.raises(SimulationError, match="cancelled"):
        simulate(grab(), [low, low], games=10**12, executor=idle, jobs=2)
    assert [future.cancelled() for future in idle.futures] == [True] * 8


def test_memory_does_not_grow_with_the_games():
    held = {}

    def weigh(played):
        if played == 3000 or (played > 100 and not held):
            gc.collect()
            held[played] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        simulate(grab(1), [low], games=3000, progress=weigh)
    finally:
        tracemalloc.stop()
    (early, before), (late, after) = held.items()
    # Keeping a single reference for each game would take 8 bytes.
    assert after - before < 4 * (late - early)


def is_running(pid):
    plain = {"PATH": os.environ["PATH"]}  # ps hangs where AddressSanitizer is preloaded
    command = ["ps", "-o", "stat=", "-p", pid]
    state = subprocess.run(command, env=plain, capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("how", ["ctrl-c", "parent killed"])
def test_workers_stop_even_in_the_middle_of_a_move(how, tmp_path):
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from tabletop_rules.simulation import simulate; from tests.simulation import toys;"
        "simulate(toys.grab(), [toys.stuck] * 2, jobs=2)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env={**os.environ, "TOYS_FOLDER": str(tmp_path)},
        start_new_session=True,
        stderr=subprocess.PIPE,
        text=True,
    ) as parent:
        try:
            wait_until(lambda: len(os.listdir(tmp_path)) == 2)
            if how == "ctrl-c":
                os.killpg(parent.pid, signal.SIGINT)
                assert (
                    parent.communicate(timeout=60)[1].splitlines().count("KeyboardInterrupt") == 1
                )
        finally:
            parent.kill()
    wait_until(lambda: not any(map(is_running, os.listdir(tmp_path))))
