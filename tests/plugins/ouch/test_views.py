"""What a seat sees of the cacti, in a view and in a terminal."""

import json

import pytest

import tabletop_rules as tr
from tests.plugins.ouch.staging import Story, random_states, row, stacked

GAME = tr.load("ouch", players=2)
FIVE = ["red-1-t", "white-2-tb", "purple-3-trb", "blue-1-t", "white-1-t"]


def all_that_shows(state, seat):
    view = GAME.view(state, seat)
    return view, repr(view), json.dumps(view.to_json()), GAME.render(view), GAME.hints(view)


def test_a_view_shows_the_backs_on_the_table_and_on_top_of_the_draw_pile():
    state = stacked(GAME, [*FIVE, "red-1-l-snake", "blue-2-tb"])
    backs = ["red-1", "white-2", "purple-3", "blue-1", "white-1", "red-3"]
    assert GAME.view(state, 0).to_json()["table"] == {
        "slots": [[{"back": back}] for back in backs],
        "draw_pile": [{"back": "blue-2"}] + [None] * 37,
        "collections": [[], []],
        "box": [],
        "fennec": None,
        "snake_owner": None,
    }


@pytest.mark.parametrize("seat", [0, 1, None])
@pytest.mark.parametrize("animal", ["blue-1-l-fennec", "blue-1-l-snake"])
def test_an_animal_looks_exactly_like_a_true_three_flower_card(animal, seat):
    disguised = stacked(GAME, [animal, *FIVE, "blue-3-trb"])
    true = stacked(GAME, ["blue-3-trb", *FIVE, animal])
    assert all_that_shows(disguised, seat) == all_that_shows(true, seat)


def test_sampling_redeals_only_among_equal_backs():
    view = GAME.view(stacked(GAME, ["blue-3-trb", *FIVE, "red-2-tb"]), 0)
    samples = [GAME.sample(view, seed) for seed in range(60)]
    faces = ["3-trb", "3-trl", "3-tbl", "1-l-fennec", "1-l-snake"]
    assert {str(sample.slots[0]) for sample in samples} == {f"blue-{face}" for face in faces}
    assert {sample.draw_pile.top.back for sample in samples} == {"red-2"}


def test_the_rendering_shows_the_cacti_the_collections_and_the_breakdown():
    game = tr.load("ouch", players=2, options={"table_size": 3, "turn_cards": False})
    cards = ["red-2-tb", "blue-1-l-snake", "white-1-t", "purple-1-l-fennec", "blue-2-tb", "red-1-t"]
    state = game.apply(game.apply(stacked(game, cards), "flip 1 left"), "flip 2 top")
    assert game.render(game.view(state, 0)).splitlines() == [
        "      1          2          3",
        "  +--------+ +--------+ +--------+",
        "  | * * *  | |  * *   | |   *    |",
        "  | purple | |  blue  | | white  |",
        "  +--------+ +--------+ +--------+",
        "  Draw pile: 39 cards   On top: [red *]",
        "",
        "> Seat 0  1 of 8 cards, 7 points (2 flowers + 5 for most red)",
        "    [red **]",
        "  Seat 1  1 of 8 cards, 1 point",
        "    [blue * snake]",
        "  A snake waits: if seat 0 is pricked, seat 1 gets the card.",
    ]


def test_a_deck_with_a_single_back_is_still_drawn():
    game = tr.load("ouch", players=2, options={"deck": [row("white", 2, 2, "tb", count=9)]})
    assert game.render(game.view(game.start(0), 0)).count("|  * *   |") == 6


def test_a_flip_is_told_with_a_picture_of_the_thorns_and_the_hand():
    story = Story("-blue-2-bl")
    assert "\n".join(map(story.game.narrate, story.events[:2])).splitlines() == [
        "Seat 0 picks cactus 1 by the bottom. It has thorns at the bottom and left.",
        "     +--------+",
        "     <  * *   |",
        "     <  blue  |",
        "     +vvvvvvvv+",
        "        hand",
        "Ouch! Seat 0 drops 2 blue flowers in the box.",
    ]


def test_all_that_is_shown_is_ascii_and_fits_80_columns():
    game = tr.load("ouch", players=5)
    for seed in range(4):
        for state in random_states(game, seed):
            texts = [game.render(game.view(state, 0))]
            for action in game.legal_actions(state)[:1]:
                texts += [f"  {game.narrate(e)}" for e in game.step(state, action).events(0)]
            lines = "\n".join(texts).splitlines()
            assert [line for line in lines if len(line) > 80 or not line.isascii()] == []
