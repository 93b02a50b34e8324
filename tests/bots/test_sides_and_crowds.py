"""The search where scores are shared, payoffs are the game's own, or several seats move."""

from random import Random
from statistics import fmean

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.bots.search import Judge
from tabletop_rules.bots.tree import Result
from tabletop_rules.simulation import simulate
from tabletop_rules.testing import scripted
from tests.engine.crowds import crowd, shared

ONE_SIDE = {"teams": lambda rules, state: [rules.seats]}
SCORE_PAYS = {"payoffs": lambda rules, state: rules.scores(state)}


def mean_score(game, bot="ismcts:200"):
    report = simulate(game, [bot] * game.players, games=4, seed=1)
    return fmean([seat.score for seat in report.seats])


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("rules", [{}, ONE_SIDE, ONE_SIDE | SCORE_PAYS], ids=len)
def test_it_builds_up_a_shared_total(players, rules):
    assert mean_score(shared(players, **rules)) >= 17


def test_it_maximises_payoffs_before_scores():
    assert mean_score(shared(1, payoffs=lambda rules, state: [-state.total])) <= 1


def test_among_equal_payoffs_it_prefers_a_better_score():
    game = shared(1, payoffs=lambda rules, state: [state.total >= 6])
    assert mean_score(game) >= 15


def test_it_plays_for_its_partner():
    def scores(rules, state):
        return (0, 9, state.total, 9)

    game = shared(4, scores=scores, teams=lambda rules, state: [(0, 2), (1, 3)])
    bot, view = tr.load_bot("ismcts:300", game), game.view(game.start(), 0)
    assert {str(bot(game, view, Random(seed))) for seed in range(3)} == {"add 3"}


def test_a_side_stands_as_well_as_its_best_seat_since_that_is_who_wins():
    level, lopsided = [
        Result([], s, ((0, 2), (1, 3)), None, None) for s in [(6,) * 4, (0, 6, 9, 6)]
    ]
    rewards = Judge((0,) * 4, False).rewards([level, lopsided])
    assert rewards[1][0] > rewards[0][0]


def test_its_answer_does_not_depend_on_a_pending_one():
    game = crowd()
    bot, deal = tr.load_bot("ismcts:40", game), ["1 2 3 | 5 7 9 | 4 6 8"]
    states = [scripted(game, "round", f"pick {card}", shuffles=deal).state for card in "123"]
    assert len({bot(game, game.view(state, 2), Random(1)) for state in states}) == 1


@pytest.mark.slow
def test_it_takes_a_winning_move_out_of_turn_and_beats_random_play():
    game = crowd(players=2)
    state = scripted(game, shuffles=["1 3 5 | 4 7 9"]).state.evolve(points=(3, 3))
    view = game.view(state, 1)
    asked = attrs.evolve(view, legal_actions=(*view.legal_actions, tr.Action("pass")))
    assert str(tr.load_bot("ismcts:100", game)(game, asked, Random(1))) == "throw 4"
    report = simulate(game, ["ismcts:30", "random"], games=30, seed=1)
    assert report.bots[0].win_rate_interval[0] > 0.5
