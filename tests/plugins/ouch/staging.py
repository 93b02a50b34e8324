"""Positions of Ouch! reached by legal play, with the cards in a chosen order."""

from random import Random

import tabletop_rules as tr
from tabletop_ouch import EDGES
from tabletop_rules.testing import scripted


def stacked(game, names, *, turns=()):
    """The first state of a game whose deck has these cards on top."""
    return scripted(game, shuffles=[" ".join(names)], rolls=map(str, turns)).state


class Story:
    """A game at a table of one cactus, whose cards lie as printed.

    ``+card`` flips that card by a safe edge and ``-card`` by a thorny one. Any other move is
    played as written. ``events`` are those of the last move.
    """

    def __init__(self, *moves, players=2, variants=(), **options):
        options = {"table_size": 1, "turn_cards": False} | options
        self.game = tr.load("ouch", players=players, variants=variants, options=options)
        self.state = stacked(self.game, [move[1:] for move in moves if move[0] in "+-"])
        for move in moves:
            step = self.game.step(self.state, self._action(move))
            self.state, self.events = step.state, step.events(None)

    def _action(self, move):
        if move[0] not in "+-":
            return move
        thorns = self.game.deck.card(move[1:]).thorns
        return f"flip 1 {next(e for e in EDGES if (e in thorns) == (move[0] == '-'))}"

    @property
    def collections(self):
        return [{card.name for card in cards} for cards in self.state.collections]

    @property
    def box(self):
        return [card.name for card in reversed(self.state.box.cards)]

    @property
    def to_move(self):
        return self.game.to_move(self.state)

    @property
    def legal(self):
        return [str(action) for action in self.game.legal_actions(self.state)]

    @property
    def kinds(self):
        return [event.kind for event in self.events]

    def refusal(self, move):
        return self.game.explain(self.state, move).code


def random_states(game, seed):
    """Every state of one game of random moves."""
    state, random = game.start(seed), Random(seed)
    yield state
    while not game.is_over(state):
        state = game.apply(state, random.choice(game.legal_actions(state)))
        yield state


def row(colour, shown, flowers, thorns, animal=None, count=1):
    """An entry of the deck option."""
    return dict(locals())
