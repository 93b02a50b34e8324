from tests.hard_cases import reverse
from tests.plugins.scripted import llama


def four_seats(first, *variants):
    hands = [first, "1 1 1", "2 2 2", "reverse 6 6"]
    return llama(["reverse", *variants], *hands, top="3", plugins=[reverse])


def test_play_goes_the_other_way_round():
    table = four_seats("reverse 5 5").play("play reverse")
    assert table.said()[-1] == "Seat 0 reverses the order of play."
    assert [table.to_move, *[table.play("draw").to_move for _ in range(3)]] == [3, 2, 1, 0]


def test_a_second_card_turns_it_back():
    assert four_seats("reverse 5 5").play("play reverse", "play reverse").to_move == 0


def test_seats_that_quit_are_skipped_backwards_too():
    table = four_seats("reverse 5 5").play("draw", "draw", "draw", "quit", "play reverse")
    assert table.to_move == 2


def test_each_round_starts_forwards():
    table = four_seats("reverse 5 5").play("play reverse", "quit", "quit", "quit", "quit")
    assert (table.state.round, table.to_move, table.play("draw").to_move) == (2, 0, 1)


def test_an_extra_turn_from_party_stays_with_its_seat():
    table = four_seats("3+ reverse 5", "party")
    assert [table.play(move).to_move for move in ["play 3+", "play reverse"]] == [0, 3]
