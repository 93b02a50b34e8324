"""No sample is impossible: some deal leads to it, and shows the viewer all that it has seen.

The judge works that deal out, and plays the game again from it. It never asks `may_lie`.
"""

import random

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted


def history(game, deal, moves, viewer):
    """The state after these moves, and what the viewer was told on the way."""
    state, told = scripted(game, shuffles=[str(tr.Pile(deal))]).state, []
    for seat, action in moves:
        step = game.step(state, action, seat=seat)
        state, told = step.state, [*told, *step.events(viewer)]
    return state, told


def stages(game, deal, choose, rng):
    """Every position of one game, with the moves that led to it."""
    state, moves = history(game, deal, [], None)[0], []
    while not game.is_over(state):
        yield state, moves
        seat = rng.choice(game.movers(state))
        action = choose(game.legal_actions(state, seat=seat))
        state, moves = game.apply(state, action, seat=seat), [*moves, (seat, action)]
    yield state, moves


def hanabi_deal(game, deal, moves, sample):
    """The deal with the sample's cards in place of those that are still held or undrawn."""
    size, deal = 5 if game.players < 4 else 4, list(deal)
    undrawn = iter(range(50))
    hands = [[next(undrawn) for _ in range(size)] for _ in range(game.players)]
    for number, (seat, action) in enumerate(moves, 1):
        if action.verb != "hint":
            del hands[seat][action.args[0] - 1]
            if not (sample.over and number == len(moves)) and (n := next(undrawn, None)):
                hands[seat].append(n)
    for places, cards in zip([*hands, undrawn], [*sample.hands, sample.draw_pile], strict=True):
        for place, card in zip(places, cards, strict=True):
            deal[place] = card
    return deal


def hearts_history(game, moves, sample, viewer):
    """A deal and moves that end in the sample. Passes that the viewer did not see are made up."""
    on = ["none", "left", "across", "right"].index(game.rules.passing)
    passes = {seat: action.args for seat, action in moves if action.verb == "pass"}
    plays = [(seat, action) for seat, action in moves if action.verb == "play"]
    hands = [[*sample.hands[s], *(a.args[0] for by, a in plays if by == s)] for s in range(4)]
    delivered = len(passes) == 4
    for seat in passes:
        holder = (seat + on) % 4 if delivered else seat
        if viewer not in (seat, holder):
            passes[seat] = hands[holder][:3]
    if delivered:
        kept = [[card for card in hands[s] if card not in passes[(s - on) % 4]] for s in range(4)]
        hands = [[*kept[seat], *passes[seat]] for seat in range(4)]
    passing = [(seat, tr.Action("pass", *cards)) for seat, cards in passes.items()]
    return [card for hand in hands for card in hand], passing + plays


def samples(game, deal, choose, rng):
    """A sample for some viewer at about one stage in three."""
    for state, moves in stages(game, deal, choose, rng):
        if rng.random() < 1 / 3:
            viewer = rng.choice([None, *range(game.players)])
            yield moves, viewer, game.sample(game.view(state, viewer), rng.randrange(10**9))


def assert_alike(game, truth, other, sample, viewer):
    (state, told), (twin, twin_told) = history(game, *truth, viewer), history(game, *other, viewer)
    assert [hand.cards for hand in twin.hands] == [hand.cards for hand in sample.hands]
    assert twin_told == told
    assert game.view(twin, viewer) == game.view(state, viewer)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_no_sample_of_hanabi_is_impossible(players):
    game, rng = tr.load("hanabi", players=players), random.Random(players)

    def seldom_play(legal):
        return rng.choices(legal, [0.1 if each.verb == "play" else 1 for each in legal])[0]

    for _ in range(3):
        deal = rng.sample(game.deck.cards, 50)
        for moves, viewer, sample in samples(game, deal, seldom_play, rng):
            other = hanabi_deal(game, deal, moves, sample)
            assert_alike(game, (deal, moves), (other, moves), sample, viewer)


@pytest.mark.parametrize(("passing", "games"), [("left", 3), ("none", 12)])
def test_no_sample_of_hearts_is_impossible(passing, games):
    game, rng = tr.load("hearts", players=4, options={"passing": passing}), random.Random(passing)
    by_suit = sorted(game.deck, key=lambda card: card.suit)
    for number in range(games):
        spread = [1, 5, 1000][number % 3]  # long suits make for early voids and forced points
        deal = sorted(by_suit, key=lambda card: rng.gauss(by_suit.index(card), spread))
        for moves, viewer, sample in samples(game, deal, rng.choice, rng):
            other = hearts_history(game, moves, sample, viewer)
            assert_alike(game, (deal, moves), other, sample, viewer)
