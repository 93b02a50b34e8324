"""Grids and cells, alone and through each layer of a game."""

import copy
import pickle

import attrs
import jsonschema
import pytest

import tabletop_rules as tr
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.testing import check
from tests.components.grid_game import Dig

cell = tr.Cell.parse
GAME = tr.load(Dig, players=2)
NUMBERS = tr.Grid.of(range(12), width=4)


def names(cells):
    return " ".join(map(str, cells))


def dug(*cells, game=GAME):
    state = game.start(1)
    for each in cells:
        state = game.apply(state, f"dig {each}")
    return state


def test_a_cell_is_a_letter_and_a_number_from_the_top_left():
    assert [NUMBERS[cell(text)] for text in ("a1", "D1", " a2 ", "d3")] == [0, 3, 4, 11]
    assert str(tr.Cell(26, 9)) == "aa10"
    assert cell("aa10") is tr.Cell(26, 9)
    assert sorted(cell for column in NUMBERS.columns for cell in column) == [*NUMBERS.cells]
    assert cell("b1") <= cell("b1") < cell("a2") >= cell("d1")


@pytest.mark.parametrize("text", ["", "4c", "c0", "c", "c 4", "é4", 4])
def test_other_text_is_no_cell(text):
    with pytest.raises(tr.NotationError, match="is no cell"):
        cell(text)


def test_rows_columns_and_neighbours_are_cells():
    assert NUMBERS[NUMBERS.rows[1]] == (4, 5, 6, 7)
    assert NUMBERS[NUMBERS.columns[3]] == (3, 7, 11)
    assert names(NUMBERS.neighbours(cell("b2"))) == "b1 a2 c2 b3"
    assert names(NUMBERS.neighbours(cell("d1"), diagonal=True)) == "c1 c2 d2"


def test_lines_run_four_ways_and_are_worked_out_once():
    board = tr.Grid(7, 6, None)
    assert len(board.lines(4)) == 69
    assert len(board.lines(1)) == 42
    assert board.lines(8) == ()
    assert board.lines(4) is board.put(cell("a1"), 0).lines(4)
    through = [*map(names, board.lines(4, through=cell("g1")))]
    assert through == ["d1 e1 f1 g1", "g1 g2 g3 g4", "g1 f2 e3 d4"]


def test_grids_of_other_shapes_differ():
    assert tr.Grid(2, 3, 0) == tr.Grid.of([0] * 6, width=2)
    assert tr.Grid(2, 3, 0) != tr.Grid(3, 2, 0)


def test_a_copy_is_a_grid():
    changed = NUMBERS.put(cell("a1"), 9)
    assert (changed[cell("a1")], NUMBERS[cell("a1")]) == (9, 0)
    assert tr.put(NUMBERS, 0, 9) == changed
    assert pickle.loads(pickle.dumps(changed)) == copy.deepcopy(changed) == changed


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: NUMBERS[cell("e1")], "no cell e1 on a grid from a1 to d3"),
        (lambda: NUMBERS.put(tr.Cell(-1, 0), 0), r"no cell \(-1,0\)"),
        (lambda: NUMBERS.neighbours(cell("a4")), "no cell a4"),
        (lambda: NUMBERS["a1"], "takes a Cell"),
        (lambda: NUMBERS[1, 2], "takes a Cell"),
        (lambda: NUMBERS.lines(0), "at least 1"),
        (lambda: tr.Grid(0, 3, None), "not 0 by 3"),
        (lambda: tr.Grid.of(range(7), width=3), "7 values do not make whole rows of 3"),
        (lambda: dug().with_entry("board", cell("d1"), 0), "no cell d1"),
        (lambda: GAME.rules.move_cards(dug(), 1, ("finds", cell("d1")), "stock"), "no cell d1"),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises(tr.SetupError, match=message):
        slip()


def test_a_grid_of_cards_cannot_change_its_size():
    state = dug()
    turned = state.evolve(finds=tr.Grid.of(state.finds, width=2))
    with pytest.raises(tr.PluginError, match="size must be the empty table's"):
        GAME.rules.move_cards(turned, 1, ("finds", cell("a2")), "stock")


def test_the_cells_of_the_grids_are_an_actions_choices():
    assert names(each.args[0] for each in GAME.actions) == "a1 b1 c1 a2 b2 c2"


def test_a_pieces_grid_adds_its_cells():
    @attrs.frozen
    class Annex(tr.Piece):
        plots: tr.Grid[int] = tr.public(tr.Grid(1, 3, 0))

    game = tr.load(
        Dig,
        players=2,
        variants=[tr.Variant("annex", game="dig", summary="More plots.", piece=Annex)],
    )
    assert str(game.actions[-1]) == "dig a3"
    assert dug(game=game).with_entry(Annex, "plots", cell("a3"), 1).piece(Annex).plots[2] == 1


def test_a_cell_needs_a_grid():
    @attrs.frozen
    class Bare(tr.State):
        pass

    class Pointing(tr.Rules[Bare]):
        name = "pointing"
        player_counts = (2,)

        def legal_actions(self, state):
            return []

        def scores(self, state):
            return [0, 0]

        @tr.action("point")
        def point(self, state, cell: tr.Cell):
            return state

    with pytest.raises(tr.PluginError, match="a Cell, but the empty table has no grid"):
        tr.load(Pointing, players=2)


def test_json_has_rows_and_keeps_secrets():
    view = GAME.view(dug("b1", "a2"), 0).to_json()
    table = view["table"]
    assert table["board"] == [[None, 0, None], [1, None, None]]
    assert table["finds"] == [[[None], [], [None]], [[], [None], [None]]]
    assert table["stores"][0][0][1] in (["gold"], ["sand"])
    assert table["stores"][1] == [[[], [], []], [[None], [], []]]
    assert table["last"] == "a2"
    jsonschema.validate(view, GAME.json_schema())


def test_a_sample_keeps_its_grids():
    view = GAME.view(dug("b1", "a2"), 0)
    samples = [GAME.sample(view, seed) for seed in range(20)]
    assert {str(each.stores[1][cell("a2")].top) for each in samples} == {"gold", "sand"}
    assert all(GAME.view(each, 0) == view for each in samples)


def test_tensors_count_the_seats_in_cells_from_the_observer():
    encoder, state = Encoder(GAME), dug("b1")
    for seat, who in enumerate(["me", "me+1"]):
        tensor = encoder.encode(GAME.view(state, seat))
        ones = {label for label, value in zip(encoder.labels, tensor, strict=True) if value}
        assert {f"table.board[b1]:seat={who}", f"table.visits[{who}][b1]"} <= ones
        assert "table.last:cell=b1" in ones


def test_a_record_replays():
    match = tr.Match.start(GAME, seed=3)
    for each in ("a1", "a2", "b1", "b2", "c1"):
        match = match.play(f"dig {each}")
    assert match.state.over
    assert pickle.loads(pickle.dumps(match.state)) == match.state
    assert tr.Match.loads(match.dumps(), plugins=[Dig]).state == match.state


def test_open_spiel_draws_the_cards_of_a_grid_with_their_true_odds():
    pytest.importorskip("pyspiel")
    from tabletop_rules.adapters import open_spiel

    def gold(state):
        if state.is_chance_node():
            return sum(odds * gold(state.child(each)) for each, odds in state.chance_outcomes())
        if state.current_player() == 0:
            return gold(state.child(1))
        return "gold" in state.information_state_string(0)

    assert gold(open_spiel.game(GAME).new_initial_state()) == pytest.approx(2 / 6)


@pytest.mark.slow
def test_it_conforms():
    check(Dig)
