"""Experiments that train their own bots, several times for each set of rules."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from random import Random

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, simulate, sweep, tournament
from tabletop_rules.simulation.intervals import Bounds, Scale, across_runs
from tests.simulation.test_uptake import Double, Golf
from tests.simulation.toys import Grab, grab

BOTS = ["trained", "trained"]


def starred(old, new):
    """Whether runs with these means give a star, where the games themselves leave no doubt."""
    mean = sum(new) / len(new) - sum(old) / len(old)
    low, high = across_runs(Bounds((mean, mean)), mean, [old, new], Scale(), 0.99).interval
    return not low <= 0 <= high


def test_only_what_the_runs_agree_on_is_starred():
    assert starred([100, 101, 99], [115, 117, 114])
    assert not starred([100, 100], [92.5, 119.4])
    assert not starred([100] * 20, [110] * 19 + [99])


@pytest.mark.parametrize("runs", [2, 3, 6])
def test_the_luck_of_training_alone_seldom_earns_a_star(runs):
    random = Random(1)
    sides = [[[random.gauss(0, 9) for _ in range(runs)] for _ in "ab"] for _ in range(1000)]
    assert sum(starred(*each) for each in sides) <= 20


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"train": 60}, "train is a time, as in 60s, or 1000 decisions or more"),
        ({"train": "0s"}, "train is a time"),
        ({"train": True}, "train is a time"),
        ({"train": "1s", "runs": 1}, "runs is a whole number from 2"),
        ({"train": "1s", "games": 5}, "3 runs of training need 6 games or more"),
        ({"train": "1s", "bots": ["random"] * 2}, "listed as 'trained'"),
    ],
)
def test_training_that_does_not_fit_is_refused_before_it_starts(arguments, message):
    with pytest.raises(tr.SetupError, match=message):
        compare(grab(), grab(), **{"bots": BOTS, **arguments})


def test_a_tournament_does_not_train():
    with pytest.raises(tr.SetupError, match="a tournament takes no train"):
        tournament(grab(), ["trained", "random"], train="1s")


@pytest.mark.slow
def test_each_side_gets_bots_that_have_learnt_its_own_rules():
    pytest.importorskip("numpy")
    done = []
    games = grab(), grab(variants=[Double])
    found = compare(
        *games, BOTS, train=12_000, games=60, seed=1, training_progress=lambda *n: done.append(n)
    )
    assert (found.score.base, found.score.changed) == pytest.approx((1, 2), abs=0.05)
    assert found.score.beyond_noise
    assert found.used_change
    assert done == [(n, 6) for n in range(7)]
    swept = sweep(Grab, BOTS, variants=[[], Golf], train=12_000, runs=2, games=20, seed=1)
    means = [report.measures["score"].mean for report in swept.reports]
    assert means == pytest.approx([1, 0], abs=0.05)


def test_runs_that_differ_widen_the_intervals(monkeypatch):
    """Four runs with fixed habits stand in for training: the base's both take 0, the others not."""
    learning = pytest.importorskip("tabletop_rules.learning")
    habits = iter([b"0", b"0", b"0", b"1"])

    class Habit:
        def __init__(self, amount=None):
            self.choose, self.amount = self, amount

        @property
        def data(self):
            return next(habits)

        def __call__(self, game, view, random):
            return tr.Action("take", int(self.amount))

    monkeypatch.setattr(learning, "train", lambda game, **arguments: Habit())
    monkeypatch.setattr(learning.policy, "player_in", lambda data, game: Habit(data))
    found = compare(grab(faces=2), grab(faces=2), BOTS, train="1s", runs=2, games=400, seed=1)
    assert (found.score.difference, found.score.beyond_noise) == (0.5, False)
    low, high = found.changed.measures["score"].interval
    assert low < 0.5 < 1.5 < high


@pytest.mark.slow
def test_a_budget_in_decisions_gives_one_result_on_any_workers():
    pytest.importorskip("numpy")

    def run(**where):
        bots, game = ["trained", "random"], grab(faces=3, laps=2)
        return simulate(game, bots, train=1000, runs=2, games=40, seed=1, **where).to_json()

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert run() == run(jobs=2) == run(executor=pool)
