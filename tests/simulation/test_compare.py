import json

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, simulate
from tabletop_rules.simulation.intervals import student
from tests.simulation.toys import HIGH, LOW, grab, high, low

NAMES = ("length", "score", "first_seat", "edge")


def beyond_noise(comparison):
    return [name for name in NAMES if getattr(getattr(comparison, name), "beyond_noise", False)]


def test_each_side_is_the_simulation_of_that_game():
    games, bots = (grab(faces=6), grab(faces=3)), ["random", high]
    comparison = compare(*games, bots, games=20, seed=1)
    assert comparison.base == simulate(games[0], bots, games=20, seed=1)
    assert comparison.changed == simulate(games[1], bots, games=20, seed=1)


def test_pairing_takes_the_luck_out_of_a_difference():
    games = grab(faces=10), grab(faces=10, head_start=1)
    comparison = compare(*games, ["random"] * 2, games=100, seed=1)
    low, high = comparison.score.interval
    assert 0.25 < low < 0.5 < high < 0.75  # two samples apart would give 0.5 +- 0.75
    assert "Scores are higher, by 0.50 points. That is beyond noise." in comparison.verdict


def test_pairs_that_happen_to_be_alike_do_not_rule_out_a_difference():
    games = [tr.load("llama", players=4, options={"end_score": end}) for end in (40, 41)]
    comparison = compare(*games, ["heuristic", *["random"] * 3], games=32, seed=4)
    assert {each.difference for each in comparison.measures.values()} == {0}
    assert all(low < 0 < high for low, high in [m.interval for m in comparison.measures.values()])
    assert comparison.length.interval[1] > 1  # over many games it is about 0.7
    assert "+0.0 to +0.0" not in str(comparison)


def pacer(game, view, random):
    """It scores 1 in all, however many laps there are, and waits for the last to do it."""
    return HIGH if view.table.taken // game.players == game.rules.laps - 1 else LOW


def test_a_longer_game_is_found_and_nothing_else_is_claimed():
    comparison = compare(grab(), grab(laps=3), [pacer, pacer], games=30)
    assert comparison.verdict[:4] == (
        "Games are longer, by 4.0 moves. That is beyond noise.",
        "Also higher, beyond noise (*): take moves.",
        "Within noise: first-seat advantage.",
        "Too little variation to judge: mean score.",
    )
    assert (comparison.score.interval, comparison.score.reason) == (None, "never varied")
    assert (comparison.edge, comparison.better_bot) == (None, None)


def test_a_head_start_helps_the_first_seat_and_blunts_the_better_bot():
    comparison = compare(grab(4), grab(4, head_start=2), [low, low, high, low], games=40)
    assert (comparison.first_seat.base, comparison.first_seat.changed) == (0, 0.75)
    assert comparison.better_bot == "high"
    assert (comparison.edge.base, comparison.edge.changed) == (0.75, 0)
    assert beyond_noise(comparison) == ["score", "first_seat", "edge"]
    assert "Luck counts for more: high wins less, by 75.0% of games." in str(comparison)


def test_a_bot_that_is_listed_twice_has_one_edge():
    comparison = compare(grab(4), grab(4), [high, low, high, low], games=4)
    assert comparison.edge.base == 0.5 - 0.25


def test_the_intervals_share_one_chance_in_twenty():
    # A rate that never differed reaches t^2 / (n + t^2), which gives its t away.
    comparison = compare(grab(3), grab(3), [high, low, low], games=40)
    others = len(comparison.measures) - 4
    for name, chance in (("edge", 0.04 / 4), ("advantage_2", 0.01 / others)):
        square = student(1 - chance, 39) ** 2
        assert comparison.measures[name].interval[1] == pytest.approx(square / (40 + square))


@pytest.mark.slow
def test_a_change_that_does_nothing_is_seldom_called_beyond_noise_and_a_real_one_often():
    def alarms(changed, runs):
        games, bots = (grab(3, faces=4), changed), [high, "random", low]
        found = [compare(*games, bots, games=60, seed=seed).measures for seed in range(runs)]
        return sum(any(each.beyond_noise for each in run.values()) for run in found) / runs

    assert alarms(grab(3, faces=4, stream="other"), 120) <= 0.05
    assert alarms(grab(3, faces=4, stream="other", head_start=2), 20) >= 0.8


@pytest.mark.parametrize("games", [1, 29])
def test_a_few_games_give_no_verdict(games):
    comparison = compare(grab(), grab(laps=2), [high, low], games=games)
    assert beyond_noise(comparison) == []
    assert "Too few games" in str(comparison)


def test_games_that_the_change_keeps_from_ending_are_named():
    comparison = compare(grab(), grab(laps=9), [high, low], games=30, move_limit=5)
    assert (comparison.base.unfinished, comparison.changed.unfinished) == (0, 30)
    assert comparison.first_seat.changed == 0
    assert "30 games of grab, laps=9, won by nobody" in " ".join(comparison.verdict)


def test_the_verdict_warns_of_a_new_move_that_the_bots_ignore():
    options = {"party.optional_extra_turn": True}
    changed = tr.load("llama", players=2, variants=["party"], options=options)
    comparison = compare(tr.load("llama", players=2), changed, ["heuristic"] * 2, games=2, seed=1)
    assert comparison.verdict[-1].startswith("No bot ever chose 'end-turn' in llama + party")


def test_the_json_holds_both_reports_and_each_difference():
    comparison = compare(grab(), grab(laps=2), [high, low], games=30)
    data = json.loads(json.dumps(comparison.to_json(), allow_nan=False))
    assert list(data) == [
        "base",
        "changed",
        "better_bot",
        *NAMES,
        "used_change",
        "verdict",
        "measures",
    ]
    assert data["changed"] == comparison.changed.to_json()
    assert data["length"] == {
        "base": 2,
        "changed": 4,
        "difference": 2,
        "interval": list(comparison.length.interval),
        "beyond_noise": True,
        "reason": None,
        "games": 30,
    }
    assert data["measures"]["advantage_0"] == data["first_seat"]


def test_both_sides_need_the_same_seats():
    with pytest.raises(tr.SetupError, match="players=3"):
        compare(grab(2), grab(3), [low, low])
