"""The same deals and moves through this plugin and through OpenSpiel's `crazy_eights`."""

import random

import pytest
from tabletop_crazy_eights import CARDS

import tabletop_rules as tr

pyspiel = pytest.importorskip("pyspiel")

FIRST_DEALER_ID = len(CARDS)


def their_name(action):
    if action.verb == "play":
        card = action.args[0]
        return f"Play {card.suit[0].upper()}{card.rank.upper().replace('10', 'T')}"
    if action.verb == "name":
        return f"Nominate suit {action.args[0][0].upper()}"
    return action.verb.capitalize()


def dealt_alike(peer, opening):
    """Their state, with every chance outcome chosen to give our deal."""
    turned = [event.facts for event in opening.all_events if event.kind == "said"]
    hands, first = opening.state.hands, opening.state.turn
    theirs = peer.new_initial_state()
    theirs.apply_action_with_legality_check(FIRST_DEALER_ID + turned[0]["seat"])
    one_at_a_time = [
        card for row in zip(*hands[first:], *hands[:first], strict=True) for card in row
    ]
    for card in one_at_a_time + [facts["card"] for facts in turned]:
        theirs.apply_action_with_legality_check(CARDS.index(card))
    return theirs


def play_both(game, peer, seed):
    """Compare one game move by move, and say how it ended."""
    rng = random.Random(seed)
    # Seats that love to play go out, and seats that hate to run the pile dry and pass.
    weight = rng.choice([0.2, 1, 50])
    opening = game.opening(seed)
    ours, theirs = opening.state, dealt_alike(peer, opening)
    while not game.is_over(ours):
        legal = game.legal_actions(ours)
        ids = {theirs.action_to_string(each): each for each in theirs.legal_actions()}
        assert game.to_move(ours) == theirs.current_player()
        assert [their_name(action) for action in legal] == list(ids)
        (action,) = rng.choices(legal, [weight if each.args else 1 for each in legal])
        step = game.step(ours, action)
        ours = step.state
        theirs.apply_action(ids[their_name(action)])
        for event in step.all_events:
            if isinstance(event, tr.Drew):
                theirs.apply_action_with_legality_check(CARDS.index(event.card))
    assert theirs.is_terminal()
    assert [-score for score in game.scores(ours)] == theirs.returns()
    return "out" if not all(ours.hands) else "passes" if ours.passes else "plays"


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6, 15])
def test_legal_actions_and_results_agree_at_the_defaults(players):
    game = tr.load("crazy-eights", players=players)
    peer = pyspiel.load_game("crazy_eights", {"players": players})
    assert {play_both(game, peer, seed) for seed in range(100)} >= {"out", "passes"}


def test_the_limits_on_draws_and_plays_agree():
    game = tr.load("crazy-eights", players=3, options={"max_draws": 2, "max_plays": 20})
    peer = pyspiel.load_game("crazy_eights", {"players": 3, "max_draw_cards": 2, "max_turns": 20})
    assert {play_both(game, peer, seed) for seed in range(100)} == {"out", "passes", "plays"}
