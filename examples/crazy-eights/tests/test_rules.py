"""An example of each rule."""

import pytest
from tabletop_crazy_eights import CARDS, EightsRules

import tabletop_rules as tr

MINE, THEIRS = "2c 3c 8d 9h 10s ks ah", "2d 3d 4d 5d 6d 7d 8s"


def start(mine=MINE, first="9c", *, reshuffled=(), **options):
    """Two seats, with seat 1 as the dealer."""
    game = tr.load("crazy-eights", players=2, options=options)
    top = f"{mine} {THEIRS} {first}".split()
    deck = top + [card.name for card in CARDS if card.name not in top]
    shuffles = [deck] + [sorted(deck[14:], key=lambda name: name != card) for card in reshuffled]
    return game, game.start(0, script=tr.Script(shuffles=shuffles, rolls=[["1"]]))


def play(game, state, *moves):
    for move in moves:
        state = game.apply(state, move)
    return state


def legal(game, state):
    return [str(action) for action in game.legal_actions(state)]


@pytest.mark.parametrize(("players", "hand", "cards"), [(2, 7, 52), (5, 5, 52), (6, 5, 104)])
def test_the_number_of_seats_decides_the_hands_and_the_packs(players, hand, cards):
    game = tr.load("crazy-eights", players=players)
    assert [len(each) for each in game.start(1).hands] == [hand] * players
    assert len(game.deck) == cards


def test_any_seat_may_come_to_start():
    game = tr.load("crazy-eights", players=3)
    assert {game.to_move(game.start(seed)) for seed in range(20)} == {0, 1, 2}


def test_an_eight_that_is_turned_up_is_shuffled_back():
    _, state = start(first="8h", reshuffled=["qh"])
    assert str(state.discard_pile) == "qh"
    assert "8h" in map(str, state.draw_pile)


def test_a_card_must_share_the_suit_or_the_rank_or_be_an_eight():
    game, state = start()
    assert legal(game, state) == ["play 2c", "play 3c", "play 8d", "play 9h", "draw"]
    assert game.explain(state, "play ks").code == "does-not-fit"
    assert game.explain(state, "play 4c").code == "not-in-hand"


def test_an_eight_names_the_suit_to_follow():
    game, state = start()
    state = play(game, state, "play 8d")
    assert game.view(state, 1).decision == EightsRules.name_suit.ask(0)
    assert legal(game, play(game, state, "name hearts")) == ["play 8s", "draw"]


def test_a_seat_may_pass_only_after_five_draws():
    game, state = start()
    state = play(game, state, *["draw"] * 4)
    assert game.explain(state, "pass").code == "may-still-draw"
    state = play(game, state, "draw")
    assert game.explain(state, "draw").code == "no-more-draws"
    assert game.to_move(play(game, state, "pass")) == 1


def test_with_nothing_to_draw_one_pass_more_than_the_seats_ends_the_game():
    game, state = start(max_draws=37)
    state = play(game, state, *["draw"] * 37, "pass", "pass")
    assert not game.is_over(state)
    assert game.is_over(play(game, state, "pass"))


def test_the_last_card_of_a_hand_wins_even_if_it_is_an_eight():
    game, state = start("2c 3c 4c 5c 6c 7c 8c", max_draws=1)
    for rank in range(2, 8):
        state = play(game, state, f"play {rank}c", "draw", "pass")
    assert game.winners(play(game, state, "play 8c")) == (0,)


@pytest.mark.parametrize(
    ("face_values", "scores"), [(False, (6 + 50 + 32 + 37 + 20, 128)), (True, (92, 77))]
)
def test_the_cards_left_are_shown_and_counted(face_values, scores):
    game, state = start(max_plays=1, face_values=face_values)
    assert game.scores(state) == (0, 0)
    state = play(game, state, "play 2c")
    assert game.scores(state) == scores
    assert str(game.view(state, None).table.hands[1]) == THEIRS
