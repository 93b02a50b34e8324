from collections import Counter
from itertools import product

import pytest

import tabletop_rules as tr
from tabletop_llama_dice import DiceRules
from tests.plugins.llama_dice.strangers import STRANGERS
from tests.plugins.scripted import dice

FULL_ROW = "1 2 3 4 5 6 llama"
THREE_LLAMAS = "llama llama llama"


def test_there_are_43_tiles_and_a_shuffle_lists_the_36_outside_the_row():
    game = tr.load("llama-dice", players=2)
    assert Counter(map(str, game.deck)) == dict.fromkeys("123456", 6) | {"llama": 7}
    shuffle = [*"123456" * 5, *["llama"] * 6]
    state = game.start(0, script=tr.Script([shuffle[::-1]]))
    assert list(map(str, state.hands)) == [" ".join(["llama"] * 6), "1 2 3 4 5 6"]
    assert (str(state.row), len(state.box), game.to_move(state)) == (FULL_ROW, 24, 0)
    with pytest.raises(tr.SetupError, match="must list the 36 cards"):
        game.start(0, script=tr.Script([game.deck.cards]))


def test_six_seats_use_every_tile_and_larger_hands_are_refused():
    assert len(tr.load("llama-dice", players=6).start(0).box) == 0
    with pytest.raises(tr.SetupError, match="36 tiles cannot deal 7 each to 6 players"):
        tr.load("llama-dice", players=6, options={"hand_size": 7})


def test_the_dice_have_their_faces_in_order():
    faces = [" ".join(die.faces) for die in tr.load("llama-dice", players=2).rules.dice()]
    assert faces == ["2 3 4 5 llama llama", "1 3 4 6 llama llama", "1 2 5 6 llama llama"]
    with pytest.raises(tr.SetupError, match="die 1 shows"):
        dice("1", "2", rolls=["1 1 1"])


def test_all_see_the_tiles_also_of_a_seat_that_quit_but_not_the_box():
    table = dice("1 2", "3 4")
    assert "Seat 1 is dealt 3 4." in table.said()
    seen = table.play("quit").view().to_json()["table"]
    assert (seen["hands"], seen["box"]) == ([["1", "2"], ["3", "4"]], [None] * 32)


def test_a_turn_is_roll_or_quit():
    table = dice("1 2", "3 4", "5 6")
    assert table.legal == ["roll", "quit"]
    assert table.play("quit").to_move == 1


@pytest.mark.parametrize(("before", "after"), [(17, 7), (9, 8), (0, 0)])
def test_three_llamas_return_a_token_and_discard_nothing(before, after):
    table = dice("llama 1", "3 4", rolls=[THREE_LLAMAS], points=(before, 5)).play("roll")
    assert (table.scores, str(table.state.hands[0]), table.to_move) == ((after, 5), "1 llama", 1)
    assert table.said()[1].startswith("Three llamas!")


def test_three_llamas_are_no_miss_for_the_last_seat():
    table = dice("1 2", "3 4", rolls=[THREE_LLAMAS], points=(0, 12)).play("quit", "roll")
    assert (table.scores, table.to_move, table.state.round) == ((0, 2), 1, 1)
    assert str(table.state.row) == FULL_ROW


@pytest.mark.parametrize(
    ("hand", "roll", "choices"),
    [
        ("3 3 llama", "3 3 llama", ["3", "llama", "3 3", "3 llama", "3 3 llama"]),
        ("3 3 3", "3 3 1", ["3", "3 3"]),
        ("3 4 4", "3 3 1", ["3"]),
        ("llama llama llama", "llama 4 llama", ["llama", "llama llama"]),
    ],
)
def test_a_seat_discards_at_least_one_tile_and_at_most_one_for_each_die(hand, roll, choices):
    table = dice(hand, "1 1 1", rolls=[roll]).play("roll")
    assert (table.view().decision, table.to_move) == (DiceRules.discard_tiles.ask(0), 0)
    assert table.legal == [f"discard {tiles}" for tiles in choices]


def test_a_discard_is_written_in_rising_order_and_read_in_any():
    table = dice("3 3 5 llama", "1 1 1 1", rolls=["3 3 llama"]).play("roll")
    assert str(table.game.parse_action("Discard llama 3  3")) == "discard 3 3 llama"
    table.play("discard 3 llama 3")
    assert table.said() == ["Seat 0 discards 3 3 llama."]
    assert (str(table.state.hands[0]), str(table.state.row), table.to_move) == ("5", FULL_ROW, 1)


def test_the_actions_are_those_that_some_roll_allows():
    game = tr.load("llama-dice", players=2)
    # None stands for a die that is not used.
    picks = product(*[(*die.faces, None) for die in game.rules.dice()])
    sets = {" ".join(sorted(filter(None, pick))) for pick in picks} - {"", THREE_LLAMAS}
    expected = ["roll", "quit", *[f"take {t}" for t in FULL_ROW.split()]]
    expected += [f"discard {tiles}" for tiles in sets]
    assert sorted(map(str, game.actions)) == sorted(expected)


def test_a_seat_that_matches_only_the_row_takes_one_such_tile():
    table = dice("1 2", "3 4", rolls=["4 6 llama"]).play("roll")
    assert table.view().decision == DiceRules.take_tile.ask(0)
    assert table.legal == ["take 4", "take 6", "take llama"]
    assert table.play("take 6").said() == ["Seat 0 takes the 6 from the row."]
    assert (str(table.state.hands[0]), str(table.state.row)) == ("1 2 6", "1 2 3 4 5 llama")
    assert table.to_move == 1


def test_a_seat_is_to_move_even_with_a_single_tile_to_take():
    table = dice("1", "2", rolls=["4 4 5", "4 4 5"]).play("roll", "take 4", "roll")
    assert (table.to_move, table.legal) == (1, ["take 5"])


def test_a_roll_that_matches_nothing_takes_the_whole_row_and_ends_the_round():
    table = dice("1", "2", "3", rolls=["4 4 5"] * 3).play(
        "roll", "take 4", "roll", "take 5", "roll"
    )
    assert table.said()[1] == "Seat 2 goes bust, and takes the whole row: 1 2 3 6 llama."
    assert (table.scores, table.state.round, table.to_move) == ((5, 7, 22), 2, 2)


def test_the_last_seats_miss_takes_the_whole_row_though_the_dice_match_it():
    table = dice("1", "2", rolls=["4 4 5"]).play("quit", "roll")
    assert (table.scores, table.state.round) == ((1, 31), 2)


def test_the_last_seat_goes_on_while_it_matches():
    table = dice("1 1", "2 4", rolls=["4 4 5"]).play("quit", "roll", "discard 4")
    assert (table.to_move, table.legal) == (1, ["roll", "quit"])


def test_taking_the_last_tile_of_the_row_ends_the_round():
    turns = [("2 3 2", 2), ("2 3 2", 3), ("5 1 1", 1), ("4 4 5", 4), ("4 4 5", 5)]
    turns += [("llama 6 6", "llama")]
    table = dice("1", "1", "4", rolls=[roll for roll, _ in turns] + ["3 6 6"])
    for _, tile in turns:
        table.play("roll", f"take {tile}")
    assert (str(table.state.row), table.state.round) == ("6", 1)
    table.play("roll", "take 6")
    assert (table.scores, table.state.round, table.to_move) == ((13, 9, 15), 2, 0)


def test_a_seat_with_no_tiles_ends_the_round_and_returns_a_token():
    table = dice("1 1", "3 3", rolls=["3 3 6"], points=(0, 17)).play("quit", "roll", "discard 3 3")
    assert (table.scores, table.state.round, table.to_move) == ((1, 7), 2, 1)


def test_when_all_quit_each_value_costs_once_and_the_last_to_act_starts():
    table = dice("5 5 6", "llama llama 1").play("quit", "quit")
    assert (table.scores, table.to_move) == ((11, 11), 1)


def test_each_round_is_laid_out_afresh():
    table = dice("1 2", "3 4", rolls=["4 6 llama", "3 1 1"])
    first = table.state
    table.play("roll", "take 6", "roll", "discard 3", "quit", "quit")
    for field in ["hands", "has_quit", "row", "discard_pile", "box", "dice"]:
        assert getattr(table.state, field) == getattr(first, field)


@pytest.mark.parametrize(("points", "winners"), [(36, ()), (37, (0, 1))])
def test_the_game_ends_at_forty_and_ties_share_the_win(points, winners):
    table = dice("1", "2", "3", points=(5, 4, points)).play("quit", "quit", "quit")
    assert table.game.winners(table.state) == winners


@pytest.mark.parametrize(
    ("moves", "move", "code", "message"),
    [
        (0, "discard 3", "roll-first", "you may discard only after a roll: roll or quit"),
        (0, "take 3", "roll-first", "you may take only after a roll: roll or quit"),
        (1, "discard 1", "not-in-hand", "you have no 1"),
        (1, "discard 4 4", "not-in-hand", "you have only 1 of the 4 tiles"),
        (1, "discard 3 6", "not-rolled", "you rolled 3 4 1, so no die shows a 6"),
        (1, "discard 3 3", "too-few-dice", "you rolled 3 4 1, and each 3 needs a die of its own"),
        (1, "quit", "decision-pending", "you rolled 3 4 1, so you must discard from your 3 3 4"),
        (1, "take 1", "decision-pending", "you rolled 3 4 1, so you must discard from your 3 3 4"),
        (3, "take 6", "not-rolled", "you rolled 5 1 1, so no die shows a 6"),
        (3, "roll", "decision-pending", "no die matches a tile of yours, so you must take one"),
        (5, "take 5", "not-in-row", "the row has no 5"),
    ],
)
def test_a_bad_move_is_refused_in_the_games_terms(moves, move, code, message):
    table = dice("3 3 4 6", "2 2 2 2", rolls=["3 4 1", "5 1 1", "5 1 1"])
    table.play(*["roll", "discard 4", "roll", "take 5", "roll"][:moves])
    assert table.refusal(move)[0] == code
    assert table.refusal(move)[1].startswith(message)


def test_the_rendering_shows_the_row_and_the_dice():
    table = dice("1 2", "3 4", rolls=["4 6 llama"])
    assert table.render().endswith("Row: [1] [2] [3] [4] [5] [6] [llama]")
    assert table.play("roll").render().endswith("Dice: <4> <6> <llama>")
    assert table.play("take 4").render().splitlines()[-2:] == [
        "  Row: [1] [2] [3] [5] [6] [llama]",
        "  Last roll: <4> <6> <llama>",
    ]


def with_stranger(name, *hands, rolls):
    return dice(*hands, rolls=rolls, variants=[name], plugins=[STRANGERS[name]])


def test_a_variant_can_come_between_a_roll_and_its_outcome():
    table = with_stranger("reroll", "1", "2", rolls=["4 4 5", "3 1 6"])
    assert table.play("roll", "again").legal == ["discard 1"]


def test_a_variant_can_add_a_die_with_a_wild_face():
    table = with_stranger("wild", "1 2 4", "2 2 2", rolls=["4 6 6 wild"])
    choices = ["1", "2", "4", "1 4", "2 4"]
    assert table.play("roll").legal == [f"discard {tiles}" for tiles in choices]


def test_a_die_matches_a_variants_tile_of_its_value():
    table = with_stranger("more-tiles", "3 golden-3 rock", "2 2 2", rolls=["3 6 6"])
    assert table.play("roll").legal == ["discard 3", "discard golden-3"]
