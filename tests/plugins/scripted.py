"""Scripted tables for the tests of the L.L.A.M.A. family."""

import tabletop_rules as tr
from tabletop_rules.testing import scripted


class Table:
    """A game in progress, read and played in notation."""

    def __init__(self, game, *dealt, rolls=(), points=None):
        self.game = game
        self.step = scripted(game, shuffles=[" ".join(dealt)] * 3, rolls=rolls)
        self.state = self.step.state
        if points:
            purses = [purse.take(n) for purse, n in zip(self.state.purses, points, strict=True)]
            self.state = self.state.evolve(purses=tuple(purses))

    def play(self, *moves):
        for move in moves:
            self.step = self.game.step(self.state, move)
            self.state = self.step.state
        return self

    @property
    def to_move(self):
        return self.game.to_move(self.state)

    @property
    def legal(self):
        return [str(action) for action in self.game.legal_actions(self.state)]

    @property
    def scores(self):
        return self.game.scores(self.state)

    def view(self, seat=None):
        return self.game.view(self.state, seat)

    def hand(self, owner, *, seen_by):
        return str(self.view(seen_by).table.hands[owner])

    def render(self, seat=None):
        return self.game.render(self.view(seat))

    def said(self, seat=None):
        """The last move's events, as sentences."""
        return [str(event) for event in self.step.events(seat)]

    def refusal(self, move):
        refusal = self.game.explain(self.state, move)
        return refusal.code, refusal.message


def llama(variants, *hands, top, draws="", points=None, options=None, plugins=()):
    """A game of llama whose every early round deals these hands and this first discard."""
    options = {"hand_size": len(hands[0].split()), **(options or {})}
    game = tr.load("llama", players=len(hands), variants=variants, options=options, plugins=plugins)
    return Table(game, *hands, top, draws, points=points)


def dice(*hands, rolls=(), points=None, options=None, variants=(), plugins=()):
    """A game of llama-dice whose every early round deals these tiles."""
    options = {"hand_size": len(hands[0].split()), **(options or {})}
    game = tr.load(
        "llama-dice", players=len(hands), variants=variants, options=options, plugins=plugins
    )
    return Table(game, *hands, rolls=rolls, points=points)


class Offering:
    """A plugin that offers one variant."""

    def __init__(self, name, game, *changes, **parts):
        self.variant = tr.Variant(name, game=game, changes=changes, **parts)

    @tr.hookimpl
    def tabletop_variants(self):
        return [self.variant]
