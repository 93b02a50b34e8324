"""Dask, on real clusters on the loopback interface."""

import socket
import sys

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import BotError, SimulationError, simulate, workers
from tests.simulation import toys
from tests.simulation.toys import flaky, grab, high, low


def local_cluster(size, **arguments):
    distributed = pytest.importorskip("distributed")
    return distributed.LocalCluster(
        n_workers=size,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        **arguments,
    )


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toys")
    with local_cluster(2, env={"TOYS_FOLDER": str(folder)}) as started:
        started.toys_folder = folder
        yield started


def llama(**arguments):
    game = tr.load("llama", players=3, variants=["party"])
    return simulate(game, ["heuristic", "random", "random"], games=60, seed=1, **arguments)


@pytest.mark.slow
def test_a_scheduler_and_its_executor_give_the_same_report(two_workers):
    assert llama(scheduler=two_workers.scheduler_address) == llama()
    with two_workers.get_client() as client:
        assert llama(executor=client.get_executor()) == llama()
        assert llama(executor=client) == llama()


@pytest.mark.slow
def test_code_that_no_worker_can_import_is_sent_to_the_cluster(two_workers):
    assert toys.homely(scheduler=two_workers.scheduler_address) == toys.homely()


@pytest.mark.slow
def test_a_game_with_such_code_can_be_given_to_a_task_of_ones_own(two_workers):
    game = grab(variants=[tr.Variant("long", game="grab", changes=[tr.replace(toys.Grab.laps, 5)])])
    with two_workers.get_client() as client:
        match = client.submit(lambda game: tr.Match.start(game, 1).play("take 1"), game).result()
    assert match == tr.Match.start(game, 1).play("take 1")


@pytest.mark.slow
def test_a_bots_fault_comes_back_whole(two_workers):
    faults = []
    for scheduler in (None, two_workers.scheduler_address):
        with pytest.raises(BotError) as caught:
            simulate(grab(), [flaky, low], seed=1, scheduler=scheduler)
        faults.append((str(caught.value), caught.value.seat, caught.value.record))
    assert faults[0] == faults[1]


@pytest.mark.slow
def test_the_games_of_a_dead_worker_are_played_again(two_workers):
    def run(bot, **arguments):
        return simulate(grab(faces=6), [tr.Bot("it", bot), low], games=50, seed=1, **arguments)

    assert run(toys.mortal_once, scheduler=two_workers.scheduler_address) == run(high)
    assert (two_workers.toys_folder / "died").exists()


@pytest.mark.slow
def test_a_bot_that_kills_every_worker_is_a_clear_error():
    dask = pytest.importorskip("dask")
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        local_cluster(1) as started,
        pytest.raises(SimulationError, match="died"),
    ):
        simulate(grab(), [toys.mortal, low], games=1, scheduler=started.scheduler_address)


@pytest.mark.slow
def test_workers_in_threads_give_the_same_report():
    with local_cluster(2, processes=False) as started:
        assert llama(scheduler=started.scheduler_address) == llama()


def test_a_cluster_with_no_workers_is_an_error_and_not_a_hang(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0.1)
    with local_cluster(0) as started, pytest.raises(SimulationError, match="no workers"):
        llama(scheduler=started.scheduler_address)


@pytest.mark.slow
def test_a_scheduler_that_goes_away_is_an_error_and_not_a_hang():
    with local_cluster(1, processes=False) as started, pytest.raises(SimulationError):
        llama(scheduler=started.scheduler_address, progress=lambda played: started.close())


@pytest.mark.slow
def test_so_is_one_behind_a_clients_executor():
    with local_cluster(1, processes=False) as started, started.get_client() as client:
        executor = client.get_executor()
        with pytest.raises(SimulationError):
            llama(executor=executor, jobs=1, progress=lambda played: started.close())


def test_an_address_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(SimulationError, match=f"no Dask scheduler answers at '{address}'"):
            llama(scheduler=address)


@pytest.mark.parametrize("address", ["pigeon://", "tcp://"])
def test_a_malformed_address_is_named(address):
    pytest.importorskip("distributed")
    with pytest.raises(
        SimulationError, match=f"'{address}': (unknown address scheme|missing port)"
    ):
        llama(scheduler=address)


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(tr.SetupError, match=r'pip install "\.\[dask\]"'):
        llama(scheduler="never reached")
