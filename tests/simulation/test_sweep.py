import json

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import simulate, sweep
from tests.simulation.toys import TENTHS, Grab, grab, high, low


def test_each_set_up_is_the_simulation_of_that_game_on_the_same_seeds():
    grid = {"players": [1, 3], "variants": [[], TENTHS], "options": {"faces": [2, 6]}}
    result = sweep(Grab, [high, low], **grid, games=6, seed=1)
    assert list(result.reports) == [
        simulate(grab(seats, stack, faces=faces), [high, low, low][:seats], games=6, seed=1)
        for seats in (1, 3)
        for stack in ([], [TENTHS])
        for faces in (2, 6)
    ]
    assert result.setups[-1] == {
        "setup": "3 seats, tenths, faces=6",
        "players": 3,
        "variants": "tenths",
        "option:faces": 6,
    }


def test_set_ups_that_do_not_load_are_listed():
    grid = {"players": [2, 9], "options": {"laps": [1, "x"]}}
    result = sweep(Grab, [low], **grid, games=2)
    assert [setup["setup"] for setup in result.setups] == ["2 seats, laps=1"]
    assert list(result.skipped) == ["2 seats, laps=x", "9 seats, laps=1", "9 seats, laps=x"]
    assert "Skipped 9 seats, laps=1: grab is for 1 to 6 players, not 9" in str(result)
    assert json.loads(json.dumps(result.to_json(), allow_nan=False))["skipped"] == result.skipped


def test_variants_that_cannot_stack_are_listed_too():
    rivals = [
        tr.Variant(n, game="grab", changes=[tr.replace(Grab.laps, len(n))]) for n in ("a", "bb")
    ]
    result = sweep(Grab, [low], variants=[*rivals, rivals], games=1)
    assert "both replace" in result.skipped["a + bb"]


def test_the_table_has_the_measures_asked_for_with_their_margins():
    arguments = {"options": {"faces": [1, 6], "laps": [1]}, "games": 50, "seed": 1}
    result = sweep(Grab, [low], show=["score", "moves:wait", "length"], **arguments)
    heading, _, _, columns, first, second = str(result).splitlines()[:6]
    score = result.reports[1].measures["score"]
    margin = max(abs(end - score.mean) for end in score.interval)
    assert heading == "grab, 1 seat, laps=1: 50 games for each set-up, seed 1"
    assert columns.split() == ["Set-up", "mean", "score", "game", "length"]
    assert "0.0 (never varied)" in first
    assert "No game had the measure 'moves:wait'." in str(result)
    assert f"{score.mean:.1f} ± {margin:.1f}" in second


def test_rows_have_their_set_up_and_one_set_of_columns():
    result = sweep(Grab, [low], players=[1, 2], games=2, rows=True)
    assert [(row["players"], row["bot_1"]) for row in result.rows] == [(1, None)] * 2 + [
        (2, "low")
    ] * 2
    assert len({tuple(row) for row in result.rows}) == 1


def test_decks_of_one_size_are_told_apart():
    cards = [{**card, "count": 1} for card in tr.load("ouch", players=2).options["deck"]]
    options = {"deck": [cards[:16], cards[1:17]]}
    result = sweep("ouch", ["random"] * 2, options=options, games=1)
    assert [each["option:deck"] for each in result.setups] == [
        "no. 1 (16 cards)",
        "no. 2 (16 cards)",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": grab()}, "give it the name 'grab'"),
        ({"game": "lama"}, "did you mean 'llama'"),
        ({"bots": []}, "one bot or more"),
        ({"bots": ["randm"]}, "did you mean 'random'"),
        ({"players": []}, "one value or more for players"),
        ({"players": "2"}, "for 1 to 6 players, not '2'"),
        ({"variants": "tenths"}, "a list of the values to try for variants"),
        ({"options": ["laps"]}, "options maps names to lists"),
        ({"options": {"laps": 2}}, "a list of the values to try for laps"),
        ({"options": {"laps": [2, 2]}}, "laps lists 2 twice"),
        ({"options": {"lap": [2]}}, "did you mean 'laps'"),
        ({"show": "score"}, "show is a list"),
        ({"show": ["margn"]}, "did you mean 'margin'"),
    ],
)
def test_an_argument_that_does_not_fit_is_refused(arguments, message):
    with pytest.raises(tr.SetupError, match=message):
        sweep(**{"game": Grab, "bots": [low], **arguments})
