import pytest

import tabletop_rules as tr
from tests.plugins.scripted import llama

ALL = "1 2 3 4 5 6 llama"


def three_seats(**options):
    return llama((), "2 3 6", "3 4 6", "1 4 5", top="2", draws="llama 1", options=options)


def drawn_out(**options):
    """Five seats with eleven cards each, which leaves nothing to draw."""
    game = tr.load("llama", players=5, options={"hand_size": 11, **options})
    return game, game.start(script=tr.Script([reversed(game.deck.cards)]))


@pytest.mark.parametrize(
    ("top", "fitting"),
    list(zip(ALL.split(), ["1 2", "2 3", "3 4", "4 5", "5 6", "6 llama", "1 llama"], strict=True)),
)
def test_a_card_goes_on_the_same_value_or_the_one_below_and_1_follows_llama(top, fitting):
    plays = [f"play {card}" for card in fitting.split()]
    assert llama((), ALL, ALL, top=top).legal == [*plays, "draw", "quit"]


def test_playing_moves_one_copy_to_the_top_of_the_discard_pile():
    table = llama((), "3 3 6", "1 1 1", top="2").play("play 3")
    assert (table.hand(0, seen_by=0), str(table.state.discard_pile)) == ("3 6", "3 2")
    assert table.to_move == 1


def test_drawing_takes_the_top_card_and_ends_the_turn_even_if_it_fits():
    table = llama((), "6 6", "1 1", top="2", draws="3 4").play("draw")
    assert (table.hand(0, seen_by=0), str(table.state.draw_pile.top)) == ("3 6 6", "4")
    assert table.to_move == 1


def test_quitting_keeps_the_cards_face_down():
    table = three_seats().play("quit")
    assert (table.hand(0, seen_by=0), table.hand(0, seen_by=1)) == ("2 3 6", "? ? ?")
    assert (table.view().table.has_quit, table.scores) == ((True, False, False), (0, 0, 0))


def test_the_turn_goes_round_and_skips_the_seats_that_have_quit():
    table = three_seats()
    movers = [table.play(move).to_move for move in ("quit", "draw", "draw", "quit")]
    assert movers == [1, 2, 1, 2]


def test_the_only_seat_still_in_plays_on_and_may_not_draw():
    table = three_seats().play("quit", "play 3", "quit")
    assert (table.to_move, table.legal) == (1, ["play 4", "quit"])
    assert table.refusal("draw")[0] == "last-seat"
    assert (table.play("play 4").to_move, table.legal) == (1, ["quit"])


def test_last_seat_may_draw_lets_it():
    table = three_seats(last_seat_may_draw=True).play("quit", "quit", "draw")
    assert (table.to_move, table.hand(2, seen_by=2)) == (2, "1 4 5 llama")


@pytest.mark.parametrize("last_seat_may_draw", [False, True])
def test_nobody_draws_from_an_empty_pile(last_seat_may_draw):
    game, state = drawn_out(last_seat_may_draw=last_seat_may_draw)
    assert game.explain(state, "draw").code == "draw-pile-empty"


def test_the_round_goes_on_when_the_draw_pile_runs_out_and_it_is_never_rebuilt():
    table = llama((), "2 3 6", "3 4 6", top="2").play("play 2", "play 3", *["draw"] * 49)
    assert (table.state.round, table.scores, table.to_move) == (1, (0, 0), 1)
    assert "draw" not in table.legal
    table.play("play 4")
    assert (len(table.state.draw_pile), str(table.state.discard_pile)) == (0, "4 3 2 2")
    assert "draw" not in table.legal


def test_a_card_that_does_not_fit_is_refused_with_those_that_would():
    table = llama((), "5 6", "1 1", top="2")
    assert table.refusal("play 5") == ("does-not-fit", "a 5 cannot go on a 2: play a 2 or a 3")


def test_a_card_that_is_not_held_is_refused_even_if_it_would_fit():
    assert llama((), "5 6", "3 3", top="2").refusal("play 3") == ("not-in-hand", "you have no 3")


def test_with_must_play_a_seat_that_can_play_may_not_draw_or_quit():
    table = three_seats(must_play=True)
    assert table.legal == ["play 2", "play 3"]
    assert table.refusal("draw") == table.refusal("quit")
    assert table.refusal("quit") == ("must-play", "you can play, so you must: play a 2 or a 3")


def test_with_must_play_a_seat_that_cannot_play_draws_or_quits():
    assert llama((), "5 6", "1 1", top="2", options={"must_play": True}).legal == ["draw", "quit"]
