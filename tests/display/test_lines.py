"""A view as text, drawn from its layout."""

import pickle

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaRules
from tests.display.test_picture import tableau
from tests.engine.toys import Race, race, variant

A, B, BACK = tr.Card("a"), tr.Card("b"), tr.Unseen()


def text(*variants, **how):
    game = tr.load("llama", players=2, variants=variants, options={"hand_size": 2})
    return game.render(game.view(game.start(7), 0), **how)


def with_zones(*zones):
    game = race(variant(tr.replace(Race.layout, lambda rules, view, events: zones)), players=2)
    return game.render(game.view(game.start(), 0)).splitlines()


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (tr.Pile(), "empty"),
        (tr.Pile([B, A]), "[b] [a] (2 cards)"),
        (tr.Pile([B]), "[b]"),
        (tr.Pile([BACK]), "1 card"),
        (tr.Pile([BACK] * 3), "3 cards"),
        (tr.Pile([A, BACK, BACK]), "[a] (3 cards)"),
        (tr.Pile([BACK, A, BACK]), "[?] [a] (3 cards)"),
        (tr.Pile([tr.Unseen(back="red"), BACK]), "[?red] (2 cards)"),
        (tr.Hand([A, BACK, BACK]), "[a] [?] [?]"),
        (tr.Hand([A, *[BACK] * 8]), "[a] (9 cards)"),
        ((A, None, BACK), "[a] – [?]"),
        ([tr.Face(A, ["x", "y"], caption="1"), tr.Face(BACK, style="red")], "[x y] (1) [?]"),
        (tr.HIDDEN, "?"),
        ((tr.Seat(1), None), "1, –"),
        (0, "0"),
    ],
)
def test_what_lies_in_the_centre(value, shown):
    assert with_zones(tr.Zone("it", value))[2:] == [f"  It: {shown}"]


def test_a_seats_row_has_numbers_in_columns_then_the_hand_and_badges():
    assert with_zones(
        tr.Zone("dealer", True, seat=0),
        tr.Zone("hands", tr.Hand([A]), seat=0),
        tr.Zone("hands", tr.Hand([BACK]), seat=1),
        tr.Zone("won", tr.Hand([B]), seat=0),
        tr.Zone("bid", 100, seat=1),
        tr.Zone("out", False, seat=1),
    ) == [
        "> Seat 0   0 points            [a] (Dealer)",
        "    Won: [b]",
        "  Seat 1   0 points  Bid: 100  [?]",
    ]


def test_a_row_of_rows_has_a_line_for_each():
    board = tr.Zone("board", ((1,), (2, 3)))
    assert with_zones(board, tr.Zone("n", 1))[2:] == ["  Board 0: 1", "  Board 1: 2 3", "  N: 1"]


def test_a_zones_text_stands_for_its_value():
    zones = tr.Zone("a", tr.Pile([A, B]), text=[A]), tr.Zone("b", 1, text=())
    assert with_zones(*zones, tr.Zone("c", None, text=["x"]))[2:] == ["  A: [a]   C: x"]
    with pytest.raises(tr.SetupError, match="add brackets"):
        tr.Zone("a", 1, text="x")


def test_points_are_shown_beside_the_score_only_if_they_differ():
    rows = with_zones(tr.Zone("points", 0, seat=0), tr.Zone("points", 5, seat=1))
    assert rows == ["> Seat 0   0 points", "  Seat 1   0 points  Points: 5"]


def test_a_long_hand_is_counted():
    deck = tr.Deck(tr.Card(f"c{number}") for number in range(14))
    game, view = tableau(deck, " ".join(map(str, deck)))
    assert game.render(view).endswith("[c13] (14 cards)")


def test_scores_that_miss_a_seat_are_refused():
    game = race(variant(tr.replace(Race.scores, lambda rules, state: (0,))), players=2)
    with pytest.raises(tr.PluginError, match="one for each seat"):
        game.render(game.view(game.start(), 0))


@attrs.frozen
class Plain(tr.Piece):
    mascot: tr.Card = tr.public(LLAMA)
    keeper: tr.Seat = tr.public(1)


@attrs.frozen
class Own(tr.Piece):
    round: int = tr.public(77)

    def render(self, view):
        yield f"mine is {self.round}"


@attrs.frozen
class More(tr.Piece):
    toll: int = tr.public(88)

    def render(self, view):
        yield from [["*", *line] for line in super().render(view)]
        yield "and more"


@tr.variant("below")
class Below(LlamaRules):
    def render(self, view):
        yield from super().render(view)
        yield "below"


@tr.variant("instead")
class Instead(LlamaRules):
    def render(self, view):
        return ["instead"]


@tr.variant("narrow")
class Narrow(LlamaRules):
    def layout(self, view, events):
        return [tr.Zone("round", view.table.round)]


PIECES = [tr.Variant(c.__name__.lower(), game="llama", piece=c) for c in (Plain, Own, More)]


@pytest.mark.parametrize("more", [[], [Below], [Instead], [Narrow], [Narrow, Below]])
def test_each_piece_is_drawn_once_whatever_is_overridden(more):
    shown = text(*PIECES, *more)
    for fact in ("Mascot: [llama]", "Keeper", "77", "88", "mine is 77", "*   Toll: 88\nand more"):
        assert shown.count(fact) == 1
    assert shown.count("Round: 1") == (Instead not in more)


def test_a_piece_lies_at_the_seats_unless_the_rules_have_a_render():
    assert "  Bo       0 points  [?] [?] (Keeper)\n" in text(PIECES[0], names={1: "Bo"})
    below = text(PIECES[0], Below, names={1: "Bo"})
    assert below.endswith("below\n  Mascot: [llama]   Keeper (Bo)")


def test_a_piece_draws_its_usual_lines_for_a_view_that_was_stored():
    game = tr.load("llama", players=2, variants=[PIECES[2]])
    view = game.view(game.start(7), 0)
    assert game.render(pickle.loads(pickle.dumps(view))) == game.render(view)


def test_zones_and_texts_that_are_equal_are_each_drawn_as_they_are():
    zones = []
    game = race(variant(tr.replace(Race.layout, lambda rules, view, events: zones)), players=2)
    view = game.view(game.start(), 0)
    for value, label, shown in [(1, "yes", "yes: 1"), (True, tr.Text("yes"), "ja")] * 2:
        zones[:] = [tr.Zone("it", value, label=label)]
        assert game.render(view, language="de").endswith(f"  {shown}")


def test_a_line_may_be_changed_by_the_rule_that_gets_it():
    @tr.variant("starred")
    class Starred(LlamaRules):
        def render(self, view):
            for line in super().render(view):
                line.append("*")
                yield line

    game = tr.load("llama", players=2, variants=[Starred])
    view = game.view(game.start(7), 0)
    assert [game.render(view).count("*") for _ in range(2)] == [3, 3]


def test_points_that_are_none_are_left_out():
    assert with_zones(tr.Zone("points", None, seat=0))[0] == "> Seat 0   0 points"
