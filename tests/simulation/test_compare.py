import json

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, simulate
from tabletop_rules.simulation.intervals import student
from tests.simulation.toys import grab, high, low

NAMES = ("length", "score", "first_seat", "edge")


def beyond_noise(comparison):
    return [name for name in NAMES if getattr(getattr(comparison, name), "beyond_noise", False)]


def test_each_side_is_the_simulation_of_that_game():
    games, bots = (grab(faces=6), grab(faces=3)), ["random", high]
    comparison = compare(*games, bots, games=20, seed=1)
    assert comparison.base == simulate(games[0], bots, games=20, seed=1)
    assert comparison.changed == simulate(games[1], bots, games=20, seed=1)


def test_pairing_takes_the_luck_out_of_a_difference():
    comparison = compare(grab(faces=100), grab(faces=100, head_start=1), ["random"] * 2, games=30)
    assert comparison.score.interval == (0.5, 0.5)
    assert comparison.length.interval == (0, 0)
    assert "Scores are higher, by 0.5 points. That is beyond noise." in comparison.verdict


def test_a_longer_game_is_found_and_nothing_else_is_claimed():
    comparison = compare(grab(), grab(laps=3), [low, low], games=30)
    assert comparison.verdict[:2] == (
        "Games are longer, by 4.0 moves. That is beyond noise.",
        "Within noise: mean score and first-seat advantage.",
    )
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
    # The edge falls by 1 in half of the 40 pairs, and not at all in the others.
    edge = compare(grab(), grab(head_start=2), [high, low], games=40).edge
    margin = student(1 - 0.05 / 4, 39) * (0.25 / 39) ** 0.5
    assert edge.interval == pytest.approx((-0.5 - margin, -0.5 + margin))


@pytest.mark.slow
def test_a_change_that_does_nothing_is_seldom_called_beyond_noise():
    games = grab(3, faces=4), grab(3, faces=4, stream="other")
    runs = [compare(*games, [high, "random", low], games=60, seed=seed) for seed in range(400)]
    assert 4 <= sum(bool(beyond_noise(run)) for run in runs) <= 0.05 * 400 + 5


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
    assert list(data) == ["base", "changed", "better_bot", *NAMES, "verdict"]
    assert data["changed"] == comparison.changed.to_json()
    assert data["length"] == {
        "base": 2,
        "changed": 4,
        "difference": 2,
        "interval": [2, 2],
        "beyond_noise": True,
    }


def test_both_sides_need_the_same_seats():
    with pytest.raises(tr.SetupError, match="players=3"):
        compare(grab(2), grab(3), [low, low])
