"""The built-in measures on games whose every move is known, and a caller's own."""

import math
from fractions import Fraction

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import SimulationError, compare, replay, simulate
from tabletop_rules.simulation.intervals import wilson
from tests.engine.crowds import shared
from tests.simulation.toys import HIGH, LOW, Grab, grab, high, low


def scripted(takes, game=None):
    """The means of one game of grab, in which the seats take these amounts in turn."""
    game, moves = game or grab(laps=len(takes) // 2), iter(takes)
    bots = [lambda game, view, random: f"take {next(moves)}"] * game.players
    return {name: each.mean for name, each in simulate(game, bots, games=1).measures.items()}


@pytest.mark.parametrize(
    ("takes", "lead_changes", "comeback", "margin"),
    [
        ("1010", 0, 0, 2),
        ("100101", 1, 1, 1),  # 1-0, level, 1-2
        ("10011000", 0, None, 1),  # level at half-way, and then the same seat leads again
        ("1001011010", 2, None, 1),
        ("1001", 0, 0, 0),  # it shares the win, so it has not lost
    ],
)
def test_the_lead_and_the_margin(takes, lead_changes, comeback, margin):
    means = scripted(takes)
    assert [means.get(name) for name in ("lead_changes", "comeback", "margin")] == [
        lead_changes,
        comeback,
        margin,
    ]


def test_where_low_scores_win_the_lowest_leads():
    class Golf(Grab):
        name, low_score_wins = "golf", True

    means = scripted("100101", tr.load(Golf, players=2, options={"laps": 3}))
    assert (means["advantage_0"], means["comeback"], means["margin"]) == (0.5, 1, 1)


def test_sides_lead_by_their_mean_score_and_a_lone_side_has_no_race():
    def game(*teams):
        return shared(4, teams=lambda rules, state: teams, scores=lambda rules, state: (9, 6, 1, 2))

    partners = simulate(game((0, 2), (1, 3)), ["random"] * 4, games=2)
    assert partners.measures["margin"].mean == 1
    together = simulate(game((0, 1, 2, 3)), ["random"] * 4, games=2)
    assert not {"margin", "comeback", "lead_changes"} & set(together.measures)


def test_forced_moves_and_choices():
    def last_seat_has_no_choice(rules, state):
        return [LOW] if state.turn == 3 else [LOW, HIGH]

    changes = [tr.replace(Grab.legal_actions, last_seat_has_no_choice)]
    means = scripted("0000", grab(4, [tr.Variant("forced", game="grab", changes=changes)]))
    assert (means["forced"], means["choices"]) == (1 / 4, 7 / 4)


def test_every_seat_has_an_advantage():
    report = simulate(grab(3, head_start=5), [low] * 3, games=3)
    found = [report.measures[f"advantage_{seat}"].mean for seat in range(3)]
    assert found == [2 / 3, -1 / 3, -1 / 3]
    assert "+66.7%\n" in str(report)
    changed = compare(grab(3), report.game, [low] * 3, games=60)
    assert "Also lower, beyond noise (*): seat 1 advantage and seat 2 advantage." in changed.verdict


def test_moves_and_events_are_counted_over_all_games_even_those_without_any():
    game = tr.load("llama", players=3, options={"end_score": 10})
    report = simulate(game, ["heuristic", "random", "random"], games=20, seed=1, rows=True)
    matches = [replay(game, row) for row in report.rows]
    went_out = [sum(each.kind == "went-out" for each in match.all_events()) for match in matches]
    draws = [match.actions.count(tr.Action("draw")) for match in matches]
    assert 0 in went_out
    assert [row["events:went-out"] for row in report.rows] == went_out
    assert report.measures["events:went-out"].mean == sum(went_out) / 20
    assert report.measures["moves:draw"].mean == sum(draws) / 20
    assert report.measures["events:dealt"].mean >= 3  # setting up counts too


def test_without_events_all_else_is_the_same():
    game = tr.load("llama", players=2)
    full, quick = [simulate(game, ["random"] * 2, games=9, seed=1, events=e) for e in (True, False)]
    assert quick.measures == {k: v for k, v in full.measures.items() if "events:" not in k}


def test_a_measure_that_tells_nothing_gets_no_line():
    text = str(simulate(grab(), [low, low], games=4, measures={"mine": lambda match: 0}))
    assert [word in text for word in ("choices", "mine", "forced", "lead", "margin")] == [
        *[True] * 2,
        *[False] * 3,
    ]


def first_points(match):
    return match.state.points[0]


def test_a_custom_measure_gets_a_mean_and_an_interval_of_the_known_width():
    measures = {"points": first_points, "six": lambda match: first_points(match) == 5}
    report = simulate(grab(1, faces=6), [low], games=300, seed=1, measures=measures, rows=True)
    points, six = report.measures["points"], report.measures["six"]
    margin = 1.96 * math.sqrt(35 / 12 / 300)  # of a die
    assert points.mean == sum(row["points"] for row in report.rows) / 300
    assert points.interval == pytest.approx((points.mean - margin, points.mean + margin), abs=0.01)
    assert six.interval == pytest.approx(wilson(six.mean, 300), abs=0.005)
    assert f"{six.mean:.1%}" in str(report)


def test_what_was_never_true_may_still_be_rare():
    report = simulate(grab(), [low, low], games=100, measures={"rare": lambda match: False})
    assert report.measures["rare"].interval == pytest.approx((0, 0.038), abs=0.001)


def test_a_custom_measure_is_compared_over_the_pairs_that_both_have_it():
    measures = {"{points}": first_points, "odd": lambda match: first_points(match) % 2 or None}
    games = grab(faces=2), grab(faces=2, head_start=2)
    comparison = compare(*games, [low, low], games=80, seed=1, measures=measures)
    assert "The measure '{points}' rises, by 2.00. That is beyond noise." in comparison.verdict
    odd = comparison.measures["odd"]
    assert 20 < odd.games == comparison.base.measures["odd"].games < 60
    assert f"odd ({odd.games} pairs)" in str(comparison)


def test_a_custom_measure_takes_the_place_of_a_built_in_one():
    measures = {"margin": lambda match: 7 if first_points(match) else None}
    report = simulate(grab(), [high, low], games=2, measures=measures, rows=True)
    assert [row["margin"] for row in report.rows] == [7, None]


def test_a_measure_sees_only_finished_games():
    report = simulate(grab(), [low, low], games=2, move_limit=1, measures={"x": lambda m: 1 / 0})
    assert "x" not in report.measures


def test_any_kind_of_number_will_do():
    numpy = pytest.importorskip("numpy")
    given = {"a": numpy.int8(3), "b": numpy.float32(0.5), "c": numpy.True_, "d": Fraction(1, 4)}
    measures = {name: lambda match, value=value: value for name, value in given.items()}
    (row,) = simulate(grab(), [low, low], games=1, measures=measures, rows=True).rows
    assert [repr(row[name]) for name in given] == ["3", "0.5", "1", "0.25"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_measure_that_raises_is_named_with_its_game(jobs):
    measures = {"ratio": lambda match: 1 / first_points(match)}
    with pytest.raises(SimulationError) as caught:
        simulate(grab(), [high, low], games=9, measures=measures, jobs=jobs)
    assert str(caught.value).startswith("the measure 'ratio' raised ZeroDivisionError")
    assert "in game 1 of grab, with the seed" in str(caught.value)
    assert first_points(tr.Match.loads(caught.value.record, plugins=[Grab])) == 0


@pytest.mark.parametrize("value", ["3", math.nan, math.inf, 10**400, [1], 1j])
def test_a_measure_that_gives_no_number_is_named(value):
    with pytest.raises(SimulationError, match=r"'odd' gave .* not a finite number .* game 0"):
        simulate(grab(), [low, low], measures={"odd": lambda match: value})


@pytest.mark.parametrize("players", range(2, 7))
@pytest.mark.parametrize("has_teams", [False, True])
def test_an_advantage_lies_in_its_interval_even_at_its_very_limits(players, has_teams):
    class Sided(Grab):
        name = "sided"

        def teams(self, state):
            return [[0], self.seats[1:]]

    rules = Sided if has_teams else Grab
    games = [tr.load(rules, players=players, options={"head_start": n}) for n in (-1, 1)]
    comparison = compare(*games, [low] * players, games=40)
    for each in (*comparison.base.measures.values(), *comparison.changed.measures.values()):
        assert each.interval is None or each.interval[0] <= each.mean <= each.interval[1]
    first = comparison.first_seat
    assert first.interval[0] < first.difference <= first.interval[1]
