"""The same deals and moves through these games and through OpenSpiel's."""

import random

import pytest

import tabletop_rules as tr

pyspiel = pytest.importorskip("pyspiel")


def play_goofspiel(game, peer, seed):
    """Compare one game bid by bid, and say how many seats won it."""
    rng = random.Random(seed)
    ours, theirs = game.start(seed), peer.new_initial_state()
    while not game.is_over(ours):
        theirs.apply_action_with_legality_check(ours.prize.top.value - 1)
        assert theirs.is_simultaneous_node()
        bids = {}
        for seat in rng.sample(range(game.players), game.players):
            assert set(game.movers(ours)) == set(range(game.players)) - set(bids)
            legal = {each.args[0].value - 1: each for each in game.legal_actions(ours, seat=seat)}
            assert list(legal) == theirs.legal_actions(seat)
            bids[seat] = rng.choice(list(legal))
            ours = game.apply(ours, legal[bids[seat]], seat=seat)
        theirs.apply_actions_with_legality_checks([bids[seat] for seat in sorted(bids)])
    assert theirs.is_terminal()
    assert f"Points: {' '.join(map(str, game.scores(ours)))} \n" in str(theirs)
    assert list(game.payoffs(ours)) == pytest.approx(theirs.returns())
    return len(game.winners(ours))


@pytest.mark.parametrize(("players", "cards"), [(2, 13), (3, 13), (2, 4), (4, 4), (10, 5)])
def test_goofspiel_agrees(players, cards):
    game = tr.load("goofspiel", players=players, options={"cards": cards})
    peer = pyspiel.load_game("goofspiel", {"players": players, "num_cards": cards})
    winners = [play_goofspiel(game, peer, seed) for seed in range(300)]
    assert max(winners) > 1, "no game was tied"


def play_poker(game, peer, seed):
    """Compare one hand move by move, and give its payoffs. Cards and actions have the same ids."""
    rng = random.Random(seed)
    ours, theirs = game.start(seed), peer.new_initial_state()
    for (card,) in ours.hands:
        theirs.apply_action_with_legality_check(game.deck.cards.index(card))
    while not game.is_over(ours):
        if theirs.is_chance_node():
            theirs.apply_action_with_legality_check(game.deck.cards.index(ours.board.top))
        assert game.to_move(ours) == theirs.current_player()
        legal = game.legal_actions(ours)
        names = [theirs.action_to_string(each).lower() for each in theirs.legal_actions()]
        assert list(map(str, legal)) == names
        action = rng.choice(legal)
        ours = game.apply(ours, action)
        theirs.apply_action_with_legality_check(game.actions.index(action))
    assert theirs.is_terminal()
    assert list(game.payoffs(ours)) == theirs.returns()
    return game.payoffs(ours)


@pytest.mark.parametrize("players", [2, 3, 4, 10])
def test_kuhn_agrees(players):
    game = tr.load("kuhn", players=players)
    peer = pyspiel.load_game("kuhn_poker", {"players": players})
    results = [play_poker(game, peer, seed) for seed in range(200)]
    assert any(-2 in payoffs for payoffs in results), "no bet was called"


@pytest.mark.parametrize("players", [2, 3, 4, 10])
def test_leduc_agrees(players):
    game = tr.load("leduc", players=players)
    peer = pyspiel.load_game("leduc_poker", {"players": players})
    results = [play_poker(game, peer, seed) for seed in range(400)]
    assert any(payoffs.count(max(payoffs)) == 2 for payoffs in results), "no pot was shared"
