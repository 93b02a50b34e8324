from tests.hard_cases import peek
from tests.plugins.scripted import llama


def looked(draws="6"):
    table = llama(["peek"], "spy 1 1", "3 4 5", "5 6 6", top="2", draws=draws, plugins=[peek])
    return table.play("play spy", "look 1")


def test_the_player_chooses_a_hand_before_its_turn_ends():
    table = llama(["peek"], "spy 1", "3 4", "5 6", top="2", plugins=[peek]).play("play spy")
    assert (table.to_move, table.legal) == (0, ["look 1", "look 2"])
    assert table.play("look 2").to_move == 1


def test_only_the_player_sees_the_hand():
    table = looked()
    assert [table.hand(1, seen_by=seat) for seat in [0, 2, None]] == ["3 4 5", "? ? ?", "? ? ?"]
    assert table.said(0) == ["Seat 0 sees that seat 1 holds 3 4 5."]
    assert table.said(2) == ["Seat 0 sees that seat 1 holds some cards."]
    assert "[3] [4] [5]" in table.render(0)


def test_the_player_follows_the_hand_but_not_what_it_draws():
    table = looked().play("draw")
    assert table.hand(1, seen_by=0) == "3 4 5 ?"
    assert table.play("draw", "draw", "play 3").hand(1, seen_by=0) == "4 5 ?"


def test_a_drawn_twin_of_a_known_card_does_not_show():
    one, other = (looked(draws).play("draw", "quit", "quit", "play 3") for draws in ["3", "6"])
    assert one.view(0) == other.view(0)


def test_samples_keep_what_was_seen_and_redeal_the_rest():
    table = looked().play("draw")
    samples = [table.game.sample(table.view(0), seed) for seed in range(30)]
    assert all({"3", "4", "5"} <= set(map(str, sample.hands[1])) for sample in samples)
    assert len({sample.hands[1] for sample in samples}) > 3


def test_as_a_last_card_it_just_ends_the_round():
    table = llama(["peek"], "spy", "3", top="2", plugins=[peek]).play("play spy")
    assert (table.state.round, table.scores) == (2, (0, 3))
