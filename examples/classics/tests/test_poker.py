"""An example of each rule of Kuhn and Leduc poker."""

from itertools import permutations

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

KUHN, LEDUC = tr.load("kuhn", players=2), tr.load("leduc", players=2)


def after(game, deal, moves):
    return scripted(game, *moves.split(), shuffles=[deal]).state


def test_kuhn_the_higher_card_takes_the_antes():
    assert KUHN.payoffs(after(KUHN, "js qs", "pass pass")) == (-1, 1)


def test_kuhn_a_called_bet_doubles_the_pot():
    assert KUHN.payoffs(after(KUHN, "ks qs", "pass bet bet")) == (2, -2)


def test_kuhn_to_pass_after_a_bet_is_to_fold():
    assert KUHN.payoffs(after(KUHN, "js ks", "bet pass")) == (1, -1)


def test_leduc_a_pair_beats_a_higher_card():
    assert LEDUC.payoffs(after(LEDUC, "jh ks | js", "call call call call")) == (1, -1)


def test_leduc_a_raise_is_two_chips_and_then_four():
    assert LEDUC.payoffs(after(LEDUC, "qh ks | js", "raise call raise call")) == (-7, 7)


def test_leduc_a_round_has_two_raises():
    assert LEDUC.explain(after(LEDUC, "qh ks", "raise raise"), "raise").code == "no-more-raises"
    assert LEDUC.explain(after(LEDUC, "qh ks", "raise raise call"), "raise") is None


def test_leduc_a_seat_may_fold_only_to_a_raise():
    assert LEDUC.explain(after(LEDUC, "ks qh", ""), "fold").code == "nothing-to-call"
    assert LEDUC.payoffs(after(LEDUC, "ks qh", "call raise fold")) == (-1, 1)


def test_leduc_equal_hands_share_the_pot_to_the_half_chip():
    game = tr.load("leduc", players=3)
    state = after(game, "kh ks qh | js", "call call call call call call")
    assert game.payoffs(state) == (0.5, 0.5, -1)
    assert (game.scores(state), game.winners(state)) == ((0, 0, -1), (0, 1))


@pytest.mark.parametrize(
    ("name", "moves", "shown"),
    [
        ("kuhn", "bet pass bet", ["js", "ks"]),
        ("kuhn", "bet pass pass", []),
        ("leduc", "raise fold call call call", ["js", "ks"]),
        ("leduc", "raise fold fold", []),
    ],
)
def test_cards_are_shown_only_at_a_showdown(name, moves, shown):
    game = tr.load(name, players=3)
    hands = game.view(after(game, "js qs ks", moves), None).table.hands
    assert [str(card) for (card,) in hands if not isinstance(card, tr.Unseen)] == shown


def information_states(game, step, history=()):
    """All that the seat to move has been told, at each decision from this step on."""
    history = (*history, step)
    if not game.is_over(step.state):
        seat = game.to_move(step.state)
        yield seat, tuple(event for each in history for event in each.events(seat))
        for action in game.legal_actions(step.state):
            yield from information_states(game, game.step(step.state, action), history)


@pytest.mark.parametrize(("game", "count"), [(KUHN, 12), (LEDUC, 936)], ids=["kuhn", "leduc"])
def test_two_seats_have_the_known_number_of_information_states(game, count):
    found = set()
    for top in permutations(game.deck, 3):
        deck = [*top, *(card for card in game.deck if card not in top)]
        found.update(information_states(game, game.opening(0, script=tr.Script([deck]))))
    assert len(found) == count
