import json

import tabletop_rules as tr
from tabletop_rules.simulation import tournament
from tests.cli.sitting import tabletop


def test_the_json_is_the_tournament_of_the_python_call():
    run = tabletop(
        "tournament llama --bots random,heuristic --players 3 --variant party"
        " --option end_score=5 --games 6 --seed 1 --json"
    )
    game = tr.load("llama", players=3, variants=["party"], options={"end_score": 5})
    assert (
        json.loads(run.out) == tournament(game, ["random", "heuristic"], games=6, seed=1).to_json()
    )


def test_it_has_a_seat_for_each_bot_and_lists_the_best_first():
    lines = tabletop(
        "tournament llama --bots random,heuristic --games 20 --seed 1"
    ).out.splitlines()
    assert lines[0] == "llama, 2 seats: 20 games, seed 1"
    assert [line.split()[0] for line in lines[2:5]] == ["Bot", "heuristic", "random"]
    assert lines[6].split() == ["Finished", "ahead", "of", "heuristic", "random"]
