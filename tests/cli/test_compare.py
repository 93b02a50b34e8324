import json

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare
from tests.cli.sitting import tabletop


def test_the_json_is_the_comparison_of_the_python_call():
    run = tabletop("compare llama --variant party --seats random,random --games 9 --seed 2 --json")
    games = [tr.load("llama", players=2, variants=variants) for variants in ([], ["party"])]
    assert json.loads(run.out) == compare(*games, ["random"] * 2, games=9, seed=2).to_json()


def test_it_says_in_plain_words_what_is_beyond_noise():
    out = tabletop("compare llama --variant no-drama --games 200 --seed 1").out
    assert "Bots:     heuristic, random, random, random\n" in out
    assert "\nGames are longer, by " in out
    assert "\nWithin noise: first-seat advantage" in out
    assert out.index("Games are longer") < out.index("game length")
    assert "drew events" not in out
    assert "drew events" in tabletop("compare llama --variant party --games 2 --details").out


@pytest.mark.slow
def test_it_trains_a_bot_for_every_seat():
    pytest.importorskip("numpy")
    out = tabletop("compare llama --variant party --games 8 --train 1000 --runs 2").out
    assert "Bots:     trained, trained, trained, trained\n" in out
    assert "Bots were trained 2 times for each set of rules, on a 1,000-decision budget." in out


def test_both_sides_have_the_base_and_one_has_the_change():
    out = tabletop(
        "compare llama --base-variant no-drama --base-option end_score=9 --base-option hand_size=5"
        " --variant party --option hand_size=4 --games 1"
    ).out
    assert out.splitlines()[:2] == [
        "Base:     llama + no-drama, hand_size=5, end_score=9",
        "Changed:  llama + no-drama + party, hand_size=4, end_score=9",
    ]


def test_there_must_be_a_change():
    run = tabletop("compare llama")
    assert run.status == 1
    assert "--variant NAME or --option" in run.err
