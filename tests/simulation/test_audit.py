"""Workers must play as the caller does."""

import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import SimulationError, compare, simulate, sweep, tournament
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
    ("holder", "attribute", "value", "words"),
    [
        (tunable, "BONUS", 1, "the rules"),
        (tunable.Tuned, "handicap", 5, "the rules"),
        (tunable, "ODDS", {"high": 0.6}, "the bot 'gambler'"),
        (tunable, "WEIGHT", 2, "the measure 'it'"),
    ],
)
def test_a_changed_constant_is_refused(pool, monkeypatch, holder, attribute, value, words):
    monkeypatch.setattr(holder, attribute, value)
    with pytest.raises(SimulationError, match=f"^{words} .* in a worker than here"):
        run(executor=pool)


@pytest.mark.parametrize(
    ("reader", "words"),
    [
        ({"rules": Loaded}, "the rules give another result"),
        ({"bot": tunable.loaded}, "the bot 'loaded' makes another move"),
        ({"measure": tunable.loaded_measure}, "the measure 'it' gives another value"),
    ],
)
def test_the_same_run_passes_until_a_value_is_changed(pool, monkeypatch, reader, words):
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


@pytest.mark.parametrize("name", ["timed", "unseeded", "own_dice", "fresh_dice"])
def test_a_bot_that_need_not_repeat_itself_is_not_refused(pool, monkeypatch, name):
    monkeypatch.setenv("FAST_MACHINE", "1")
    assert run(getattr(tunable, name), measure=tunable.seconds, executor=pool).games == 20


def test_a_bot_whose_memory_makes_it_play_otherwise_there_is_refused(pool, monkeypatch):
    monkeypatch.setitem(tunable.COUNTS, "moves", 10**6)
    with pytest.raises(SimulationError, match="the bot 'tiring'"):
        run(tunable.tiring, executor=pool)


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
        monkeypatch.setattr(tunable, "BONUS", 1)
        with pytest.raises(SimulationError, match="the rules give another result"):
            run(executor=started)


@pytest.mark.parametrize("method", METHODS)
def test_jobs_give_the_callers_result_or_are_refused(method):
    script = (
        f"import multiprocessing; multiprocessing.set_start_method({method!r});"
        "from tests.simulation import tunable; from tests.simulation.test_audit import run;"
        "tunable.BONUS = 1; print(run(jobs=2) == run())"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    refused = "the rules give another result in a worker" in done.stderr
    assert (done.stdout, refused) == (("True\n", False) if method == "fork" else ("", True))


def test_a_script_that_its_workers_import_is_checked_too(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import multiprocessing, threading, tabletop_rules as tr\n"
        "from tabletop_rules.simulation import simulate\n"
        "LOCK, ODDS = threading.Lock(), 0\n"
        "def bot(game, view, random):\n"
        "    with LOCK: return view.legal_actions[-(random.random() < ODDS)]\n"
        "if __name__ == '__main__':\n"
        "    multiprocessing.set_start_method('spawn')\n"
        "    ODDS = 1\n"
        "    simulate(tr.load('llama', players=2), [bot, bot], games=2, jobs=2)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert "the bot 'bot' makes another move in a worker" in done.stderr


def test_a_dask_cluster_is_checked(monkeypatch):
    with local_cluster(1) as started, started.get_client() as client:
        monkeypatch.setattr(tunable, "BONUS", 1)
        ways = {"scheduler": started.scheduler_address}, {"executor": client}
        for way in (*ways, {"executor": client.get_executor()}):
            with pytest.raises(SimulationError, match="the rules give another result"):
                run(**way)
