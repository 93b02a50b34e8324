"""`teams` and `payoffs`."""

import math
from functools import reduce

import pytest

import tabletop_rules as tr
from tabletop_rules.rules.introspection import fixed_teams
from tests.engine.crowds import Shared, shared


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
        ([[0, 2], [1, 3]], (0, 1, 2, 3), (0.5,) * 4),
        ([[0], [1, 2, 3]], (0,), (1, -1, -1, -1)),
        ([range(4)], (0, 1, 2, 3), (1,) * 4),
        ([range(4)], (), (-1,) * 4),
    ],
)
def test_the_default_payoffs_are_counted_by_side(sides, winners, payoffs):
    game = shared(4, teams=giving(sides), winners=giving(winners))
    assert game.payoffs(ended(game)) == payoffs
    assert game.teams(game.start()) == tuple(tuple(sorted(side)) for side in sides)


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


@pytest.mark.parametrize("name", ["teams", "payoffs", "out_of_turn"])
@pytest.mark.parametrize(
    ("own", "read"),
    [
        (lambda: 7, lambda value: value),
        (lambda: tr.setting(7, "Its own."), lambda value: value),
        (lambda: property(lambda self: 7), lambda value: value),
        (lambda: lambda self: 7, lambda method: method()),
        (lambda: lambda self, seat: 7, lambda method: method(0)),
        (lambda: tr.rule(lambda self, card, top: 7), lambda method: method(0, 0)),
    ],
)
def test_a_games_own_use_of_such_a_name_stays_its_own(name, own, read):
    game = tr.load(type("Own", (Shared,), {name: own()}), players=2)
    assert read(getattr(game.rules, name)) == 7
    assert (game.teams(game.start()), game.payoffs(ended(game))) == (((0,), (1,)), (0.5, 0.5))
    assert game.view(game.start(), 1).legal_actions == ()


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
