"""An example of each rule of Azul."""

import pytest
from tabletop_modern.azul import PATTERN, TILES

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("azul", players=2)
BAG = "blue blue blue red | blue yellow yellow red | white white white white"
BLUE, YELLOW, RED, BLACK, WHITE = TILES
EMPTY = tr.Hand()


def play(*moves):
    return scripted(GAME, *moves, shuffles=[BAG]).state


def last_tiles(*tiles, wall="", points=0):
    """Only these tiles are left to take, in the first factory, and seat 0 has tiled these cells."""
    state = play().evolve(factories=(tr.Hand(tiles), *[EMPTY] * 4), points=(points, 0))
    return tiled(state, 0, wall)


def tiled(state, seat, cells):
    for cell in map(tr.Cell.parse, cells.split()):
        state = state.with_entry("wall", seat, cell, tr.Hand([PATTERN[cell]]))
    return state


@pytest.mark.parametrize(("players", "factories"), [(2, 5), (3, 7), (4, 9)])
def test_each_factory_gets_four_tiles(players, factories):
    assert list(map(len, tr.load("azul", players=players).start(0).factories)) == [4] * factories


def test_the_rest_of_a_factory_goes_to_the_centre_and_what_does_not_fit_to_the_floor():
    state = play("take 1 blue 2")
    places = state.factories[0], state.centre, state.lines[0][1], state.floor[0]
    assert list(map(str, places)) == ["", "red", "blue blue", "blue"]


def test_only_the_first_to_take_from_the_centre_starts_next():
    assert play("take 1 blue 3", "take 2 blue 1").starts_next is None
    assert play("take 2 blue 3", "take 0 red 1", "take 0 yellow 2").starts_next == 1


def test_refusals():
    state = tiled(
        play("take 2 blue 1", "take 3 white 4", "take 0 yellow 3", "take 0 red 1"), 0, "e5"
    )
    codes = [
        GAME.explain(state, f"take 1 {move}").code
        for move in ("white 2", "blue 1", "red 3", "blue 5")
    ]
    assert codes == ["no-such-tile", "line-taken", "line-taken", "on-the-wall"]


def test_a_full_line_tiles_the_wall_and_another_waits():
    state = GAME.apply(last_tiles(RED, RED), "take 1 red 2")
    assert [str(cell) for cell, tiles in state.wall[0].items() if tiles] == ["d2"]
    assert (str(state.lid), state.lines[0][1]) == ("red", EMPTY)
    assert str(GAME.apply(last_tiles(RED, RED), "take 1 red 3").lines[0][2]) == "red red"


@pytest.mark.parametrize(
    ("wall", "points"),
    [("", 1), ("a1 e1 b2", 1), ("a1 b1 d1", 4), ("c2 c3 c5", 3), ("b1 c2 c3", 5)],
)
def test_a_tile_scores_the_runs_that_it_joins(wall, points):
    assert GAME.apply(last_tiles(RED, wall=wall), "take 1 red 1").points[0] == points


@pytest.mark.parametrize(("count", "before", "after"), [(3, 20, 16), (9, 20, 6), (3, 2, 0)])
def test_the_floor_costs_points(count, before, after):
    state = GAME.apply(last_tiles(*[RED] * count, points=before), "take 1 red 6")
    assert (state.points[0], state.floor[0], len(state.lid)) == (after, EMPTY, count)


def test_starting_the_next_round_counts_as_a_tile_on_the_floor():
    state = GAME.apply(last_tiles(points=5).evolve(centre=tr.Hand([RED])), "take 0 red 2")
    assert (state.points[0], state.turn, state.starts_next) == (4, 0, None)


def test_the_lid_refills_the_bag_only_when_that_is_empty():
    state = last_tiles(RED).evolve(bag=tr.Pile([BLUE] * 6), lid=tr.Hand([WHITE] * 3))
    factories = GAME.apply(state, "take 1 red 2").factories
    assert list(map(str, factories)) == [
        "blue blue blue blue",
        "blue blue white white",
        "white",
        "",
        "",
    ]


def test_a_finished_row_ends_the_game_with_the_bonuses():
    state = GAME.apply(
        last_tiles(BLUE, wall="b1 c1 d1 e1 a2 a3 a4 a5 b2 c3 d4 e5"), "take 1 blue 1"
    )
    assert state.over
    assert GAME.scores(state) == (10 + 2 + 7 + 10, 0)


def test_more_finished_rows_break_a_tie():
    state = GAME.apply(last_tiles(BLUE, wall="b1 c1 d1 e1").evolve(points=(0, 7)), "take 1 blue 1")
    assert (GAME.scores(state), GAME.winners(state)) == ((7, 7), (0,))
