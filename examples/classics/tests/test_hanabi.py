"""An example of each rule of Hanabi."""

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

GAME = tr.load("hanabi", players=2)
DEAL = "red-1 red-2 red-3 red-4 red-5 | blue-1 green-1 blue-2 white-4 blue-5 | yellow-1 yellow-2"
COLOURS = ["red", "yellow", "green", "white", "blue"]
IN_ORDER = " ".join(f"{colour}-{number}" for colour in COLOURS for number in range(1, 6))


def play(*moves, deal=DEAL):
    return scripted(GAME, *moves, shuffles=[deal]).state


@pytest.mark.parametrize(("players", "size"), [(2, 5), (3, 5), (4, 4), (5, 4)])
def test_one_whole_hand_is_dealt_after_another(players, size):
    state = scripted(tr.load("hanabi", players=players), shuffles=[IN_ORDER]).state
    assert [len(hand) for hand in state.hands] == [size] * players
    assert " ".join(map(str, [*state.hands, state.draw_pile])).startswith(IN_ORDER)


def test_a_seat_sees_every_hand_but_its_own_and_a_spectator_none():
    step = GAME.step(play(), "play 1")
    viewers = (0, 1, None)
    newest = [[str(hand[-1]) for hand in GAME.view(step.state, v).table.hands] for v in viewers]
    assert newest == [["?", "blue-5"], ["yellow-1", "?"], ["?", "?"]]
    drawn = [str(step.events(viewer)[-1]) for viewer in viewers]
    assert drawn == ["Seat 0 draws a card.", "Seat 0 draws yellow-1.", "Seat 0 draws a card."]


def test_a_card_that_fits_scores_and_the_drawn_card_goes_last():
    state = play("play 1")
    assert (GAME.scores(state), state.lives) == ((1, 1), 3)
    assert str(state.hands[0]) == "red-2 red-3 red-4 red-5 yellow-1"


def test_a_card_that_does_not_fit_costs_a_life():
    state = play("play 2")
    assert (GAME.scores(state), state.lives, str(state.discards)) == ((0, 0), 2, "red-2")


def test_three_misplays_score_nothing():
    state = play("play 1", "play 5", "play 4", "play 4")
    assert (state.over, len(state.fireworks)) == (True, 1)
    assert (GAME.payoffs(state), GAME.winners(state)) == ((0, 0), ())


def test_a_hint_spends_a_token_and_a_discard_gains_one():
    assert play("hint 1 blue").tokens == 7
    assert play("hint 1 blue", "discard 1").tokens == 8


def test_a_five_gives_a_token_back():
    moves = ["play 1", "hint 0 red"] * 4
    assert (play(*moves).tokens, play(*moves, "play 1").tokens) == (4, 5)


def test_a_hint_names_every_slot_that_it_fits():
    (event,) = GAME.step(play(), "hint 1 blue").events(1)
    assert str(event) == "Seat 0 tells seat 1: slots 1, 3 and 5 are your blues."


def test_what_hints_say_and_leave_unsaid_follows_the_cards():
    view = GAME.view(play("hint 1 blue", "hint 0 red", "hint 1 1", "play 1"), 1)
    left = GAME.render(view).splitlines()[-1].split()[2:]
    assert left == ["rygw1", "b2345", "rygw2345", "b2345", "rygwb12345"]


@pytest.mark.parametrize(
    ("moves", "move", "code"),
    [
        ([], "discard 1", "tokens-full"),
        ([], "hint 0 red", "own-hand"),
        ([], "hint 1 red", "empty-hint"),
        ([], "hint 1 3", "empty-hint"),
        (["hint 1 blue", "hint 0 red"] * 4, "hint 1 blue", "no-tokens"),
    ],
)
def test_refusals(moves, move, code):
    assert GAME.explain(play(*moves), move).code == code


def test_every_seat_has_one_more_turn_after_the_last_card_is_drawn():
    moves = ["hint 1 blue", "discard 5"] * 40
    deal = "red-1 red-2 red-3 red-4 red-5 | blue-1"
    assert not play(*moves, deal=deal).draw_pile
    assert not play(*moves, "play 1", deal=deal).over
    state = play(*moves, "play 1", "play 1", deal=deal)
    assert (state.over, GAME.payoffs(state), GAME.teams(state)) == (True, (2, 2), ((0, 1),))


def test_five_whole_fireworks_end_the_game_at_once():
    names = IN_ORDER.split()
    state = play(*["play 1"] * 25, deal=" ".join(names[0:10:2] + names[1:10:2] + names[10:]))
    assert (state.over, GAME.scores(state), GAME.winners(state)) == (True, (25, 25), (0, 1))
