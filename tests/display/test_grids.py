"""Grids, numbered piles, stacks of equal cards, tiles and notes, in text and in the picture."""

import enum

import attrs
import pytest

import tabletop_rules as tr
from tests.components.test_grids import GAME, dug
from tests.display.test_picture import drawn, values

COPPER, SMITHY, BLUE, BLACK = map(tr.Card, ["copper", "smithy", "blue", "black"])
DECK = tr.Deck({COPPER: 46, SMITHY: 10, BLUE: 20, BLACK: 20})
Shot = enum.Enum("Shot", "HIT MISS")
Side = enum.Enum("Side", "BLUE RED NEITHER")


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand[tr.Card]] = tr.owner_only()
    supply: tr.Hand[tr.Card] = tr.public()
    spent: tr.Pile[tr.Card] = tr.top_only()


class Shop(tr.Rules[Table]):
    name = "shop"
    player_counts = (2,)

    def deck(self):
        return DECK

    def set_up(self, state):
        state = self.move_cards(state.evolve(supply=tr.Hand(DECK)), COPPER, "supply", ("hands", 0))
        for card in (BLUE, COPPER, SMITHY):
            state = self.move_cards(state, card, "supply", "spent")
        return state

    def legal_actions(self, state):
        buys = [tr.Action("buy", card) for card in (COPPER, SMITHY)]
        return [*buys, tr.Action("pair", SMITHY, SMITHY), tr.Action("take", BLUE, 1)]

    def scores(self, state):
        return [0, 0]

    @tr.action("buy")
    def buy(self, state, card: tr.Card):
        return state

    @tr.action("pair")
    def pair(self, state, one: tr.Card, other: tr.Card):
        return state

    @tr.action("take")
    def take(self, state, tile: tr.Card, line: int):
        return state

    def paint(self, card):
        if card in (BLUE, BLACK):
            return tr.Styled(f"[{card}]", card.name, tile=True)
        return tr.Styled(f"[{card}]", note="$4: +3 cards" if card is SMITHY else "")


def shop(*zones):
    """The lines below the seats' rows, and the picture."""
    changes = [tr.replace(Shop.layout, lambda rules, view, events: zones)] if zones else []
    game = tr.load(Shop, players=2, variants=[tr.Variant("v", game="shop", changes=changes)])
    view = game.view(game.start(0), 0)
    return game.render(view).splitlines()[2:], drawn(game, view)


def test_a_seat_in_a_cell_has_the_mark_that_is_beside_its_name():
    view = GAME.view(dug("b1", "a2"), None)
    lines = GAME.render(view, names=["Ann", "Bo"]).splitlines()
    assert [line[:7].strip() for line in lines if "point" in line] == ["> Ann X", "Bo O"]
    assert [line[:13] for line in lines[-4:-1]] == [
        "  Board a b c",
        "      1 · X ·",
        "      2 O · ·",
    ]
    html = drawn(GAME, view, names=["Ann", "Bo"]).html
    disc = '<span class="disc tabletop-s1" role="img" aria-label="Bo" title="Bo">O</span>'
    assert f'<td class="cell" data-cell="a2">{disc}</td>' in html
    assert 'tabletop-s1">O</span><bdi class="name">Bo' in html


def test_a_secret_grid_shows_its_cards_only_to_its_owner():
    state = dug("b1")
    card = str(state.stores[0][tr.Cell(1, 0)].top)
    for seat in (0, 1, None):
        view = GAME.view(state, seat)
        assert (card in GAME.render(view)) == (card in drawn(GAME, view).html) == (seat == 0)


def test_columns_are_numbered_if_no_move_names_a_cell():
    lines, picture = shop(tr.Zone("sea", tr.Grid.of([True, False, 0, Shot.HIT], width=2)))
    assert lines == ["  Sea 1   2", "    1 ■   ·", "    2 0   hit"]
    assert values(picture.html, "data-cell") == ["a1", "b1", "a2", "b2"]


@pytest.mark.parametrize(
    ("members", "colours"), [(Shot, ["red", "yellow"]), (Side, ["blue", "red", "bold"])]
)
def test_an_enum_in_a_cell_never_has_another_colour_than_it_names(members, colours):
    classes = values(shop(tr.Zone("key", tr.Grid.of(members, width=1)))[1].html, "class")
    assert [each.split()[-1] for each in classes if each.startswith("word")] == colours


def test_grids_stand_side_by_side_while_they_fit_80_columns():
    lines, _ = shop(*[tr.Zone(name, tr.Grid(9, 1, 100)) for name in "abc"])
    assert [line.split()[0] for line in lines] == ["A", "1", "C", "1"]
    assert max(map(len, lines)) < 80


def test_a_row_of_piles_is_numbered_from_1():
    lines, picture = shop(tr.Zone("trays", (tr.Pile([BLUE, BLACK, BLUE]), tr.Pile())))
    assert lines == ["  Trays", "      1 [blue]×2 [black]", "      2 ·"]
    assert values(picture.html, "data-pile") == ["1", "2"]
    assert values(picture.html, "data-card") == ["blue", "black", "blue"]
    assert "card tile black" in values(picture.html, "class")


def test_a_supply_is_counted_a_top_only_pile_shows_its_top_and_a_note_is_said_once():
    lines, picture = shop()
    assert lines == [
        "  Supply: [black]×20 [blue]×19 [copper]×44 [smithy]×9",
        "  Spent: [smithy] (3 cards)",
        "  [smithy] $4: +3 cards",
    ]
    assert "×44" in picture.html
    assert "smithy: $4: +3 cards" in values(picture.html, "title")
    spent = picture.html.partition('data-zone="spent"')[2].partition('class="south"')[0]
    assert values(f"<div {spent}>", "aria-label") == ["Spent", "smithy"]


def test_a_pile_keeps_its_order():
    lines, _ = shop(tr.Zone("it", tr.Pile([COPPER] * 4 + [BLUE] + [COPPER] * 2)))
    assert lines == ["  It: [copper]×4 [blue] [copper]×2"]


def test_a_card_is_bought_from_the_supply_though_the_hand_has_one():
    html, picks, buttons, _ = shop()[1]
    assert {str(move): each for move, each in picks} == {
        "buy copper": ["supply/copper"],
        "buy smithy": ["supply/smithy"],
        "pair smithy smithy": ["supply/smithy"] * 2,
    }
    assert values(html, "data-pick") == ["supply/copper", "supply/smithy", "supply/smithy"]
    assert [*map(str, buttons)] == ["take blue 1"]
