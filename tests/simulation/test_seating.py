"""Rotation keeps sides together."""

from collections import Counter

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, replay, simulate, sweep, tournament
from tests.simulation.toys import Grab, grab, high, low


def sided(teams, players, **options):
    """Grab, in which partners have the mean of their points."""

    class Sided(Grab):
        name = "sided"

        def teams(self, state):
            return teams(state) if callable(teams) else teams

        def scores(self, state):
            sides = self.teams(state)
            means = {
                s: sum(state.points[at] for at in side) / len(side) for side in sides for s in side
            }
            return tuple(means[seat] for seat in self.seats)

    return tr.load(Sided, players=players, options=options)


def listed(sides, *bots):
    by_seat = {seat: bot for side, bot in zip(sides, bots, strict=True) for seat in side}
    return [by_seat[seat] for seat in sorted(by_seat)]


def line_ups(game, rows):
    """How often each set of names was a side."""
    return Counter(
        " ".join(sorted(row[f"bot_{seat}"] for seat in side))
        for row in rows
        for side in game.teams(replay(game, row).state)
    )


def named(names):
    return [tr.Bot(name, low) for name in names]


EVEN = [
    [(0, 1), (2, 3)],
    [(0, 2), (1, 3)],
    [(1, 2), (0, 3)],
    [(0, 1, 5), (2, 3, 4)],
    [(0, 1), (2, 5), (3, 4)],
]


@pytest.mark.parametrize("sides", EVEN)
def test_partners_stay_together_and_every_bot_gets_every_seat(sides):
    players = sum(map(len, sides))
    game, names = sided(sides, players), "abcdef"[:players]
    report = simulate(game, named(names), games=players, rows=True)
    assert line_ups(game, report.rows) == {
        " ".join(names[seat] for seat in side): players for side in sides
    }
    for seat in range(players):
        assert sorted(row[f"bot_{seat}"] for row in report.rows) == list(names)


def test_partners_across_the_table_move_on_by_one_seat():
    rows = simulate(sided(EVEN[1], 4), named("abcd"), games=2, rows=True).rows
    assert [rows[1][f"bot_{seat}"] for seat in range(4)] == list("dabc")


@pytest.mark.parametrize("sides", [*EVEN[:4], [(0,), (1, 2, 3)], [(0, 1, 3), (2, 4)]])
def test_every_experiment_finds_that_the_better_side_always_wins(sides):
    bots = listed(sides, high, low)
    game = sided(sides, len(bots))
    paired = compare(game, sided(sides, len(bots), laps=2), bots, games=4)
    swept = sweep(type(game.rules).__mro__[1], bots, options={"laps": [1, 2]}, games=4)
    for report in (simulate(game, bots, games=4), paired.base, paired.changed, *swept.reports):
        assert [bot.win_rate for bot in report.bots] == [bot is high for bot in bots]
        assert {each.win_rate for each in (*report.seats, *report.sides)} == {0.5}
        assert "In sided" not in str(report)
    assert paired.better_bot == "high"
    assert tournament(game, [low, high], games=4).head_to_head["high"]["low"].mean == 1


def test_a_side_that_always_wins_gives_no_bot_an_edge():
    game = sided([(0,), (1, 2, 3)], 4, head_start=5)
    report = simulate(game, [high, low, low, low], games=4)
    assert [bot.win_rate for bot in report.bots] == [0.5] * 4
    assert [seat.win_rate for seat in report.seats] == [1, 0, 0, 0]
    assert report.measures["first_bot_edge"].mean == 0


def test_mixed_sides_of_different_sizes_stay_where_they_are_and_have_no_edge():
    game, bots = sided([(0, 1), (2,)], 3), [high, low, low]
    report = simulate(game, bots, games=4, rows=True)
    assert line_ups(game, report.rows) == {"high low": 4, "low": 4}
    assert [row["bot_0"] for row in report.rows] == ["high", "low"] * 2
    assert "first_bot_edge" not in report.measures
    assert "do not tell skill from the luck of the seat" in str(report)
    for games in ((grab(3), game), (game, grab(3))):
        paired = compare(*games, bots, games=3)
        assert (paired.better_bot, paired.edge) == (None, None)


def test_a_report_names_partners_that_are_different_bots():
    report = simulate(sided(EVEN[1], 4), [high, high, low, low], games=4)
    assert "In sided, the sides were high and low, against high and low." in str(report)


def test_a_change_that_brings_sides_is_compared_with_what_simulate_gives():
    games, bots = (grab(4), sided(EVEN[0], 4)), [high, high, low, low]
    paired = compare(*games, bots, games=4, seed=1)
    assert [paired.base, paired.changed] == [simulate(g, bots, games=4, seed=1) for g in games]


def dealt(*patterns):
    def teams(state):
        (face,), _ = tr.Chance(state.chance._seed).roll([tr.Die(range(len(patterns)))])
        return patterns[int(face)]

    return teams


@pytest.mark.parametrize(
    ("patterns", "bots"),
    [
        (EVEN[:3], [high, high, low, low]),
        ([[(0,), (1, 2)], [(1,), (0, 2)], [(2,), (0, 1)]], [low, high, low]),
        ([EVEN[0], [(3,), (0, 1, 2)]], [high, low, high, low]),
    ],
)
def test_sides_that_are_dealt_are_seated_after_the_deal(patterns, bots):
    game = sided(dealt(*patterns), len(bots))
    report = simulate(game, bots, games=30, seed=1)
    assert [bot.win_rate for bot in report.bots] == [bot is high for bot in bots]
    rows = tournament(game, [low, high], games=30, seed=1, rows=True).rows
    assert {len(set(side.split())) for side in line_ups(game, rows)} == {1}


@pytest.mark.parametrize("at_first", [[(0, 1, 2)], [(0,), (1, 2)], [(0,), (1,), (2,)]])
def test_sides_that_are_settled_in_play_are_not_taken_from_the_opening(at_first):
    def teams(state):
        alone = state.points.index(max(state.points))
        return [(alone,), {0, 1, 2} - {alone}] if state.over else at_first

    game = sided(teams, 3)
    report = simulate(game, [high, low, low], games=6)
    assert [bot.win_rate for bot in report.bots] == [1, 0, 0]
    assert [seat.win_rate for seat in report.seats] == [1 / 3] * 3
    assert "the sides change from game to game" in str(report)
    rated = tournament(game, [high, low, tr.Bot("same", low)], games=6)
    assert {name: each.mean for name, each in rated.head_to_head["low"].items()} == {"high": 0}
    assert "The sides change from game to game" in str(rated)


def test_sides_that_always_turn_out_the_same_are_kept_together():
    game = sided(lambda state: EVEN[0] if state.taken else [range(4)], 4)
    report = simulate(game, [high, high, low, low], games=4)
    assert [bot.win_rate for bot in report.bots] == [1, 1, 0, 0]
