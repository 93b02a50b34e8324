import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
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


@pytest.mark.slow
def test_plugins_that_are_not_installed_travel_to_a_fresh_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run(executor=pool) == run()
        assert toys.homely(executor=pool) == toys.homely()


@pytest.mark.slow
def test_code_with_no_import_path_gives_the_same_results_in_other_processes():
    assert toys.homely(jobs=2) == toys.homely()


SCRIPT = """
import multiprocessing, sys, threading
import attrs, tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.simulation import compare

@attrs.frozen
class Sighed(tr.Event):
    seat: tr.Seat

@attrs.frozen
class Sighs(tr.Piece):
    count: int = tr.public(0)

@tr.variant("sighs", piece=Sighs, events=[Sighed])
class Sighing(LlamaRules):
    end_score = 15

    def draw(self, state):
        state = state.with_piece(Sighs(count=state.piece(Sighs).count + 1))
        return super().draw(state.emit(Sighed, state.turn))

LOCK = threading.Lock()

def last(game, view, random):
    return view.legal_actions[-1]

def locked(game, view, random):
    with LOCK:
        return view.legal_actions[-1]

def sighs(match):
    return sum(type(each) is Sighed for each in match.all_events())

def main(method, bot):
    multiprocessing.set_start_method(method)
    games = [tr.load("llama", players=2, variants=variants) for variants in ([], [Sighing])]
    drew = {"drew": sighs}
    one, two = [
        compare(*games, [bot, "random"], games=20, seed=1, jobs=jobs, measures=drew, rows=True)
        for jobs in (1, 2)
    ]
    print(one == two, two.measures["drew"].changed == two.measures["moves:draw"].changed > 0)
"""


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_code_with_no_file_as_in_a_notebook_works_however_processes_start(method):
    code = f"{SCRIPT}main({method!r}, last)"
    done = subprocess.run([sys.executable, "-"], input=code, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True True\n", "")


@pytest.mark.slow
def test_a_script_whose_bot_cannot_be_copied_is_imported_by_the_workers(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"{SCRIPT}if __name__ == '__main__': main('spawn', locked)")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True True\n", "")


@pytest.mark.parametrize("holder", ["the bot 'homely'", "the measure 'homely'", "plugin Homely"])
def test_what_cannot_be_pickled_runs_in_threads_and_is_named_by_other_workers(holder):
    lock = threading.Lock()

    @tr.variant("homely")
    class Homely(Grab):
        def scores(self, state):
            return lock and state.points

    game = grab(variants=[Homely] * ("plugin" in holder))
    bots = [tr.Bot("homely", lambda *_: lock and toys.HIGH) if "bot" in holder else high, low]
    measures = {"homely": lambda match: lock.locked()} if "measure" in holder else {}
    with ThreadPoolExecutor(2) as threads:
        report = simulate(game, bots, games=4, executor=threads, measures=measures)
    assert report.bots[0].win_rate == 1
    with pytest.raises(tr.PluginError, match=f"^{holder} uses something that cannot .*lock"):
        simulate(game, bots, games=4, executor=Pickling(), measures=measures)


class Pickling(Executor):
    """Runs a pickled copy of each task."""

    def submit(self, fn, /, *args):
        future = Future()
        future.set_result(fn(*pickle.loads(pickle.dumps(args))))
        return future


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


class Sleepy(ThreadPoolExecutor):
    """Notes how many tasks it has had in hand at once."""

    def __init__(self):
        super().__init__(200)
        self.futures, self.most = [], 0

    def submit(self, fn, /, *args):
        self.futures = [each for each in self.futures if not each.done()]
        self.futures.append(super().submit(fn, *args))
        self.most = max(self.most, len(self.futures))
        return self.futures[-1]


@pytest.mark.slow
def test_a_wide_executor_is_given_more_at_once_than_at_first():
    with Sleepy() as threads:
        simulate(grab(1), [lambda *_: time.sleep(0.3) or toys.LOW], games=400, executor=threads)
    assert threads.most > 32


def test_cancelled_games_are_an_error_and_the_rest_are_withdrawn():
    idle = Idle()
    with pytest.raises(SimulationError, match="cancelled"):
        simulate(grab(), [low, low], games=10**12, executor=idle, jobs=2)
    assert [future.cancelled() for future in idle.futures] == [True] * 8


@pytest.mark.slow
@pytest.mark.parametrize("rows", [False, len])
def test_memory_does_not_grow_with_the_games(rows, monkeypatch):
    # The last batch's rows are still held, and the clock would choose how many those are.
    monkeypatch.setattr(workers, "_BATCH_SECONDS", 0)
    held = {}

    def weigh(played):
        if played == 3000 or (played > 100 and not held):
            gc.collect()
            held[played] = tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        simulate(grab(1), [low], games=3000, progress=weigh, rows=rows)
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
@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_workers_stop_even_in_the_middle_of_a_move(how, method, tmp_path):
    script = (
        f"import multiprocessing; multiprocessing.set_start_method({method!r});"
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
