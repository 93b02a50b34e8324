"""Workers must play as the caller does."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import SimulationError, compare, simulate, sweep, tournament
from tabletop_rules.simulation.constants import is_constant
from tests.engine.crowds import crowd
from tests.simulation import tunable
from tests.simulation.test_cluster import local_cluster
from tests.simulation.test_workers import ROOT
from tests.simulation.toys import low
from tests.simulation.tunable import Loaded, game

pytestmark = pytest.mark.slow

METHODS = multiprocessing.get_all_start_methods()


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as started:
        started.submit(int).result()
        yield started


def run(bot=tunable.gambler, rules=tunable.Tuned, measure=tunable.weighted, **arguments):
    return simulate(
        game(rules), [bot, low], games=20, seed=1, measures={"it": measure}, **arguments
    )


@pytest.mark.parametrize(
    ("holder", "attribute", "value", "name"),
    [
        (tunable, "BONUS", 1, "BONUS"),
        (tunable, "JACKPOT", 5, "JACKPOT"),  # which none of these games shows
        (tunable.Tuned, "handicap", 5, "Tuned.handicap"),
        (tunable, "ODDS", {"high": 0.5001}, "ODDS"),
        (tunable.TASTE, "daring", 0.0001, "TASTE"),
        (tunable, "threshold", lambda: 0.5001, "threshold"),
        (tunable, "WEIGHT", 2, "WEIGHT"),
    ],
)
@pytest.mark.parametrize("bot", [tunable.gambler, tunable.hurried_gambler])
def test_a_changed_constant_is_named(pool, monkeypatch, bot, holder, attribute, value, name):
    monkeypatch.setattr(holder, attribute, value)
    with pytest.raises(SimulationError, match=f"^tests.simulation.tunable.{name} has another val"):
        run(bot, executor=pool)


@pytest.mark.parametrize(
    ("reader", "words"),
    [
        ({"rules": Loaded}, "the rules give another result"),
        ({"bot": tunable.loaded}, "the bot 'loaded' makes another move"),
        ({"measure": tunable.loaded_measure}, "the measure 'it' gives another value"),
    ],
)
def test_any_other_difference_is_found_by_playing_again(pool, monkeypatch, reader, words):
    assert run(**reader, executor=pool) == run(**reader)
    monkeypatch.setattr(tunable, "LOADED", 1.0)
    with pytest.raises(SimulationError, match=f"^{words} in a worker than here, in game 0 of"):
        run(**reader, executor=pool)


def test_every_experiment_is_checked_at_every_table(pool, monkeypatch):
    monkeypatch.setattr(tunable, "LOADED", 1.0)
    bots, arguments = ["random", low], {"games": 2, "executor": pool}
    for experiment in (
        lambda: compare(game(), game(Loaded), bots, **arguments),
        lambda: sweep(Loaded, bots, players=[2, 3], **arguments),
        lambda: tournament(game(Loaded), bots, **arguments),
    ):
        with pytest.raises(SimulationError, match="the rules give another result"):
            experiment()


def test_a_change_that_the_workers_get_or_do_not_read_is_no_difference(pool, monkeypatch):
    monkeypatch.setattr(tunable, "UNREAD", 2)
    monkeypatch.setattr(sys.modules[__name__], "SENT", 1)
    assert run(measure=lambda match: SENT, executor=pool) == run(measure=lambda match: 1)
    monkeypatch.setattr(tunable, "BONUS", 1)
    with ThreadPoolExecutor(2) as threads:
        assert run(executor=threads) == run()


SENT = 0


def test_caches_counters_and_clocks_are_no_difference(pool):
    assert run(tunable.diarist) == run(tunable.diarist, executor=pool)


@pytest.mark.parametrize(
    "name", ["timed", "tiring", "unseeded", "own_dice", "fresh_dice", "unsorted"]
)
def test_a_bot_that_need_not_repeat_itself_is_not_refused(pool, monkeypatch, name):
    monkeypatch.setenv("FAST_MACHINE", "1")
    monkeypatch.setitem(tunable.COUNTS, "moves", 10**6)
    assert run(getattr(tunable, name), measure=tunable.seconds, executor=pool).games == 20


def test_nor_is_one_that_reads_what_another_keeps(pool, monkeypatch):
    monkeypatch.setitem(tunable.COUNTS, "moves", 10**6)
    assert simulate(game(), [tunable.listener, tunable.diarist], games=4, executor=pool).games == 4


def test_such_a_bot_does_not_excuse_the_others(pool, monkeypatch):
    monkeypatch.setenv("FAST_MACHINE", "1")
    monkeypatch.setattr(tunable, "LOADED", 1.0)
    with pytest.raises(SimulationError, match="the bot 'loaded'"):
        simulate(game(), [tunable.timed, tunable.loaded], games=2, executor=pool)


def test_a_search_by_the_clock_is_not_refused(pool):
    llama = tr.load("llama", players=2, options={"end_score": 10})
    assert simulate(llama, ["ismcts:0.005s", "heuristic"], games=6, executor=pool).games == 6


def test_moves_out_of_turn_are_followed(pool):
    arguments = {"games": 30, "seed": 1}
    assert simulate(crowd(), ["random"] * 3, executor=pool, **arguments) == simulate(
        crowd(), ["random"] * 3, **arguments
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_pool_that_started_before_the_change_is_refused(method, monkeypatch):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as started:
        assert run(executor=started) == run()
        monkeypatch.setattr(tunable, "JACKPOT", 5)
        with pytest.raises(SimulationError, match="JACKPOT"):
            run(executor=started)


@pytest.mark.parametrize("method", METHODS)
def test_jobs_give_the_callers_result_or_are_refused(method):
    script = (
        f"import multiprocessing; multiprocessing.set_start_method({method!r});"
        "from tests.simulation import tunable; from tests.simulation.test_audit import run;"
        "tunable.BONUS = 1; print(run(jobs=2) == run())"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    refused = "tunable.BONUS has another value in a worker" in done.stderr
    assert (done.stdout, refused) == (("True\n", False) if method == "fork" else ("", True))


def test_a_script_that_its_workers_import_is_checked_too(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import multiprocessing, threading, tabletop_rules as tr\n"
        "from tabletop_rules.simulation import simulate\n"
        "LOCK, RARELY = threading.Lock(), 1e-9\n"
        "def bot(game, view, random):\n"
        "    with LOCK: return view.legal_actions[-(random.random() < RARELY)]\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    RARELY = 2e-9\n"
        "    simulate(tr.load('llama', players=2), [bot, bot], games=2, jobs=2)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert "__main__.RARELY has another value in a worker" in done.stderr


def test_a_dask_cluster_is_checked(monkeypatch):
    with local_cluster(1) as started, started.get_client() as client:
        monkeypatch.setattr(tunable, "JACKPOT", 5)
        ways = {"scheduler": started.scheduler_address}, {"executor": client}
        for way in (*ways, {"executor": client.get_executor()}):
            with pytest.raises(SimulationError, match="JACKPOT"):
                run(**way)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("X = 2 * 3", True),
        ("N = 3\nX: dict = {n: -n for n in range(N)}", True),
        ("X, Y = 1, 2", True),
        ("X = frozenset({'a', 'b'})", True),
        ("X = 'a b'.split()", True),
        ("from tests.simulation.tunable import BONUS as X", True),
        ("from tests.simulation.tunable import STARTED as X", False),
        ("X = list({'a', 'b'})", False),
        ("S = {'a', 'b'}\nX = list(S)", False),
        ("import time\nT = time.time()\nX = T + 1", False),
        ("X = __file__", False),
        ("X = {}", False),
        ("X = dict()", False),
        ("X = None", False),
        ("X = 1\nif len(__file__) > 9:\n    X = 2", False),
        ("X = 0\ndef f():\n    global X\n    X += 1", False),
        ("X = {0: 1}\ndef f(n):\n    X[n] = 2", False),
        ("X = {0: [1]}\ndef f(n):\n    X[0].append(n)", False),
        ("import time\nclass C:\n    at = time.time()\nX = C()", False),
    ],
)
def test_a_constant_is_what_every_import_gives_alike(source, expected, tmp_path, monkeypatch):
    (tmp_path / f"{tmp_path.name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, tmp_path.name, __import__(tmp_path.name))
    try:
        assert is_constant(tmp_path.name, "X") is expected
    finally:
        monkeypatch.undo()
        del sys.modules[tmp_path.name]
