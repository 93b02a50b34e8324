"""`teams` and `payoffs`."""

import math
from functools import reduce

import pytest

import tabletop_rules as tr
from tabletop_rules.bots.search import Judge
from tabletop_rules.bots.tree import Result
from tabletop_rules.description.whole import fixed_teams
from tabletop_rules.testing import check
from tests.engine.crowds import shared
from tests.engine.toys import Race
from tests.simulation.toys import grab


def ended(game):
    return reduce(game.apply, ["add 3"] * 6, game.start())


def giving(value):
    return lambda rules, state: value


@pytest.mark.parametrize(
    ("sides", "winners", "payoffs"),
    [
        ([[0], [1], [2], [3]], (1,), (-1 / 3, 1, -1 / 3, -1 / 3)),
        ([[0], [1], [2], [3]], (1, 2), (-0.5, 0.5, 0.5, -0.5)),
        ([[0, 2], [3, 1]], (0, 2), (1, -1, 1, -1)),
        ([[0, 2], [1, 3]], (0,), (1, -1, 1, -1)),
        ([[0, 2], [1, 3]], (0, 1, 2, 3), (0,) * 4),
        ([[0, 2], [1, 3]], (0, 1), (0,) * 4),
        ([[0], [1], [2], [3]], (0, 1, 2, 3), (0,) * 4),
        ([[0], [1], [2], [3]], (), (0,) * 4),
        ([[0], [1, 2, 3]], (0, 3), (0,) * 4),
        ([[0], [1, 2, 3]], (0,), (1, -1, -1, -1)),
        ([range(4)], (0, 1, 2, 3), (1,) * 4),
        ([range(4)], (), (-1,) * 4),
    ],
)
def test_the_default_payoffs_are_counted_by_side(sides, winners, payoffs):
    game = shared(4, teams=giving(sides), winners=giving(winners))
    assert game.payoffs(ended(game)) == payoffs
    assert game.teams(game.start()) == tuple(tuple(sorted(side)) for side in sides)


def test_a_seat_that_plays_alone_keeps_its_win():
    game = grab(1)
    assert game.payoffs(game.apply(game.start(), "take 0")) == (1,)


@pytest.mark.parametrize("drawn", [(), (0, 1)])
def test_search_takes_a_draw_for_halfway_between_a_win_and_a_loss(drawn):
    results = [Result([], (0, 0), ((0,), (1,)), won, None) for won in ((0,), drawn, (1,))]
    won, draw, lost = [rewards[0] for rewards in Judge((0, 0), False).rewards(results)]
    assert won - draw == draw - lost > 0


@pytest.mark.slow
def test_check_notes_that_the_default_payoffs_of_unequal_sides_are_not_zero_sum():
    class Uneven(Race):
        zero_sum = True

        def teams(self, state):
            return [[0], [1, 2]]

    notes = check(Uneven, players=3, options={"goal": 3}, effort=0.001).notes
    assert any(note.startswith("payoffs: ") and "sides of one size" in note for note in notes)


def test_a_games_own_payoffs_count_only_once_it_is_over():
    game = shared(2, payoffs=lambda rules, state: rules.scores(state))
    assert game.teams(game.start()) == ((0,), (1,))
    assert game.payoffs(game.apply(game.start(), "add 3")) == (0, 0)
    assert game.payoffs(ended(game)) == (18, 18)


@pytest.mark.parametrize(
    ("rule", "value", "words"),
    [
        ("teams", [[0, 2], [1]], "seat 3 is on no side"),
        ("teams", [[0, 2], [1, 2, 3]], "exactly one side"),
        ("teams", [[0, 2], [1, 3, 4]], "exactly one side"),
        ("teams", [range(4), []], "the empty side"),
        ("teams", [0, 1, 0, 1], "tuples of seats"),
        ("teams", None, "tuples of seats"),
        ("payoffs", (1, -1), "4 finite numbers"),
        ("payoffs", (0, 0, 0, math.nan), "4 finite numbers"),
        ("payoffs", (0, 0, 0, math.inf), "4 finite numbers"),
        ("payoffs", "abcd", "4 finite numbers"),
        ("payoffs", None, "4 finite numbers"),
    ],
)
def test_bad_sides_or_payoffs_name_the_rule(rule, value, words):
    game = shared(4, **{rule: giving(value)})
    with pytest.raises(tr.PluginError, match=f"the rule {rule} of shared.*{words}"):
        game.payoffs(ended(game))


def _peeking(rules, state):
    return [[0, 1], [2, 3]] if getattr(state, "over", False) else [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("teams", "shown"),
    [
        (giving([[0, 2], [3, 1]]), ((0, 2), (1, 3))),
        (giving([[0], [1, 2, 3]]), ((0,), (1, 2, 3))),
        (giving([[0], [1], [2], [3]]), ()),
        (giving([range(4)]), ()),
        (lambda rules, state: [[state.turn], rules.others(state, state.turn)], ()),
        (_peeking, ()),
    ],
)
def test_front_ends_show_teams_only_if_they_do_not_depend_on_the_state(teams, shown):
    assert fixed_teams(shared(4, teams=teams).rules) == shown
