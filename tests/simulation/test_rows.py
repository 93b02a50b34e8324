import itertools

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, replay, simulate
from tests.engine.crowds import crowd
from tests.simulation.toys import grab, high, low


def test_a_row_is_flat_and_says_who_sat_where_and_won():
    report = simulate(grab(3), [high, high, low], games=2, seed=1, rows=True, events=False)
    row = dict(report.rows[1])
    assert len(row.pop("seed")) == 32
    assert row == {
        "game": 1,
        "finished": True,
        "length": 3,
        "winners": "1 2",
        "bot_0": "low",
        "bot_1": "high",
        "bot_2": "high",
        "score_0": 0,
        "score_1": 1,
        "score_2": 1,
        "win_0": 0,
        "win_1": 0.5,
        "win_2": 0.5,
        "score": 2 / 3,
        "forced": 0,
        "choices": 2,
        "lead_changes": 0,
        "comeback": None,
        "margin": 0,
        "moves:take": 3,
        "moves:wait": 0,
        "actions": '["0 take 0","1 take 1","2 take 1"]',
    }


def test_rows_change_nothing_else_and_a_function_gets_them_in_order():
    def run(**arguments):
        return simulate(grab(faces=6), ["random", low], games=40, seed=1, **arguments)

    streamed, kept = [], run(rows=True)
    assert run(rows=streamed.append, jobs=2) == run()
    assert tuple(streamed) == kept.rows
    assert [row["game"] for row in streamed] == list(range(40))
    assert (kept.to_json(), run().rows) == (run().to_json(), ())
    assert isinstance(hash(kept), int)


def test_pandas_agrees_with_the_report_and_its_rows_give_matches():
    pandas = pytest.importorskip("pandas")
    game = tr.load("llama", players=2)
    report = simulate(game, ["heuristic", "random"], games=12, seed=1, rows=True)
    table = pandas.DataFrame(report.rows)
    assert table.win_1.mean() == report.seats[1].win_rate
    for name in set(table) & set(report.measures):
        assert table[name].mean() == pytest.approx(report.measures[name].mean)
    assert replay(game, table.loc[table.length.idxmax()]).move_count == report.length.longest


def test_a_game_comes_again_even_from_a_bot_that_would_not_play_it_again():
    counter = itertools.count()

    def restless(game, view, random):
        return view.legal_actions[next(counter) % len(view.legal_actions)]

    seen = []
    measures = {"seen": seen.append}
    report = simulate(crowd(), [restless] * 3, games=6, seed=1, rows=True, measures=measures)
    assert [replay(report.game, row) for row in report.rows] == seen
    assert all(row["moves:pass"] is not None for row in report.rows)


def test_an_unfinished_game_comes_again_up_to_the_limit():
    (row,) = simulate(grab(), [low, low], games=1, move_limit=1, rows=True).rows
    assert (row["finished"], row["winners"], replay(grab(), row).move_count) == (False, "", 1)


def test_the_rows_of_a_comparison_pair_up_and_have_the_same_columns():
    games = [tr.load("llama", players=2, variants=each) for each in ([], ["no-drama"])]
    comparison = compare(*games, ["random"] * 2, games=2, seed=1, rows=True)
    assert [row["side"] for row in comparison.rows] == ["base"] * 2 + ["changed"] * 2
    assert comparison.base.rows[1]["seed"] == comparison.changed.rows[1]["seed"]
    assert len({tuple(row) for row in comparison.rows}) == 1
    assert comparison.base.rows[0]["moves:keep"] == 0


@pytest.mark.parametrize(
    ("game", "change", "message"),
    [
        (grab(head_start=1), {}, "not of grab, head_start=1: its moves give another result"),
        (grab(laps=2), {}, "its moves give another result"),
        (grab(1), {}, "not of grab: "),
        (grab(3), {}, "3 scores"),
        (grab(), {"actions": '["0 fly"]'}, "not of grab: "),
        (grab(), {"actions": "[1]"}, "expected one row"),
        (grab(), {"actions": None}, "expected one row"),
        ("grab", {}, "expected a game"),
    ],
)
def test_what_is_no_row_of_this_game_is_refused(game, change, message):
    (row,) = simulate(grab(), [low, low], games=1, rows=True).rows
    with pytest.raises(tr.SetupError, match=message):
        replay(game, row | change)
