from tests.hard_cases import pass_left, peek
from tests.plugins.scripted import llama


def three_seats():
    return llama(["pass-left"], "1 2 3", "3 4 4", "5 6 6", top="2", plugins=[pass_left])


def passed():
    return three_seats().play("pass 3", "pass 4", "pass 5")


def test_each_seat_chooses_from_its_own_deal_before_the_first_turn():
    table = three_seats().play("pass 1")
    assert (table.to_move, table.legal) == (1, ["pass 3", "pass 4"])
    assert table.refusal("draw")[0] == "decision-pending"
    assert table.play("pass 4", "pass 5").to_move == 0
    assert list(map(str, table.state.hands)) == ["2 3 5", "1 3 4", "4 6 6"]


def test_a_choice_is_secret_until_all_are_in():
    one, other = three_seats().play("pass 1"), three_seats().play("pass 2")
    for seat in [1, 2, None]:
        assert (one.view(seat), one.said(seat)) == (other.view(seat), other.said(seat))


def test_only_the_passer_and_the_receiver_are_told_the_card():
    told = [passed().said(seat)[0] for seat in [0, 1, 2, None]]
    assert told == [f"Seat 0 passes a {card} to seat 1." for card in ["3", "3", "card", "card"]]


def test_the_passer_goes_on_knowing_the_card():
    table = passed().play("draw", "draw")
    assert [table.hand(1, seen_by=seat) for seat in [0, 2, None]] == ["3 ? ? ?"] + ["? ? ? ?"] * 2


def test_samples_leave_the_passed_card_where_it_is():
    table = passed()
    hands = [table.game.sample(table.view(0), seed).hands[1] for seed in range(30)]
    assert all(table.game.deck.card("3") in hand for hand in hands)
    assert len(set(hands)) > 10


def test_the_knowledge_ends_when_such_a_card_is_played_though_a_twin_stays():
    table = passed().play("draw", "play 3")
    assert (table.hand(1, seen_by=1), table.hand(1, seen_by=0)) == ("3 4", "? ?")


def test_a_new_round_wipes_the_knowledge_and_passes_again():
    table = passed().play("quit", "quit", "quit")
    assert (table.state.round, table.hand(1, seen_by=0)) == (2, "? ? ?")
    assert table.legal == ["pass 1", "pass 2", "pass 3"]
    assert table.play("pass 3", "pass 4", "pass 5").to_move == 2


def test_knowledge_from_passing_and_from_looking_add_up():
    plugins = [pass_left, peek]
    table = llama(["pass-left", "peek"], "spy 1 3", "4 4 5", "5 6 6", top="2", plugins=plugins)
    table.play("pass 3", "pass 4", "pass 5", "play spy", "look 2")
    assert [table.hand(owner, seen_by=0) for owner in [1, 2]] == ["3 ? ?", "4 6 6"]
    assert table.hand(2, seen_by=1) == "4 ? ?"
