"""What the page is told of a seat's moves."""

import pytest

import tabletop_rules as tr
from tabletop_rules.display.picture import picture
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.engine.game import description_of
from tabletop_rules.web.offers import Offers
from tests.web.fair import Fair


def offers(rules=Fair):
    game = tr.load(rules, players=2)
    view, pieces = game.view(game.start(0), 0), Pieces(description_of(game))
    say = pieces.speaker_with(["Ana", "Bo"])
    drawn = picture(pieces, view, legal=view.legal_actions)
    return {each["text"]: each for each in Offers(pieces.moves, say).of(drawn, 0, None)}


def test_a_part_has_its_parameters_name_its_label_and_its_place():
    tile = '[data-zone="trays"] [data-pile="2"] [data-card="red"]'
    assert offers()["take 2 red 2"]["parts"] == [
        ["Tray", "2", "2", tile],
        ["Tile", "red", "red", tile],
        ["Line", "2", "2", '[data-zone="lines.0"] [data-pile="2"]'],
    ]
    assert offers()["take 2 red 3"]["parts"][2] == ["Line", "3", "rubbish", None]
    assert offers()["greet 1"]["parts"] == [["Seat", "1", "Bo", None]]


def test_an_open_move_is_one_offer_with_gaps_in_its_label():
    labels = [each["label"] for each in offers().values() if "open" in each]
    assert sorted(labels) == ["Bet … chips", "Name", "Swap ⋯", "Wish ⋯"]


@pytest.mark.parametrize(("verb", "cells"), [("drop", "b1 b2"), ("sow", "a2 b2 c2"), ("bid", "")])
def test_a_number_is_clicked_on_a_grid_only_if_its_action_says_where(verb, cells):
    class Numbers(Fair):
        name = "numbers"

        def legal_actions(self, state):
            return [tr.Action(verb, 2)]

        @tr.action("drop", choices=range(1, 4), clicks={"slot": "board.columns"})
        def drop(self, state, slot: int):
            return state

        @tr.action("sow", choices=range(1, 3), clicks={"furrow": "board.rows"})
        def sow(self, state, furrow: int):
            return state

        @tr.action("bid", choices=range(1, 4))
        def bid(self, state, column: int):
            return state

    wanted = ", ".join(f'[data-zone="board"] [data-cell="{cell}"]' for cell in cells.split())
    assert offers(Numbers)[f"{verb} 2"]["parts"][0][3] == (wanted or None)


@pytest.mark.parametrize("clicks", [{"colum": "board.columns"}, {"column": "board.cols"}, "board"])
def test_wrong_clicks_are_refused(clicks):
    with pytest.raises(tr.PluginError, match="the clicks of 'drop' give one of its parameters"):
        tr.action("drop", clicks=clicks)(lambda rules, state, column: state)
