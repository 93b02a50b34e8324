"""Samples put no kind of card where play never does.

A kind may only be rare in a place. So more games are played, with one sample from each. If samples
are right, play is as likely as they are to be the next to bring a kind that has not lain there.
"""

from collections import defaultdict
from itertools import count
from typing import Any

from tabletop_rules.components.cards import Card
from tabletop_rules.engine.game import Game, sampler_of
from tabletop_rules.engine.whereabouts import Address
from tabletop_rules.testing.conformance.checks import Finding, moves_of
from tabletop_rules.testing.conformance.moves import Move, path_in_words, raised, who
from tabletop_rules.testing.conformance.styles import Style

_PROOF = 300
"""How many samples in a row must bring such a kind, while play brings none."""
_GAMES_FOR_A_STRAY = 10
_MOST_SURPRISES = 5
_MOVES = 100


class Strays:
    """The kinds of card that play has put in each pile and hand, and those that samples have."""

    def __init__(self) -> None:
        self._lain = defaultdict[Address, set[Card]](set)
        self._sampled = defaultdict[Address, dict[Card, tuple[Move, int | None]]](dict)

    def add(self, move: Move, is_examined: bool = False) -> None:
        """Note where the cards lie after a move, and in a sample if it is examined."""
        game, state = move.game, move.state
        for address, cards in _held(game, state).items():
            self._lain[address].update(cards)
        if is_examined and not state.over:
            seat = move.random().choice(move.observers())
            for address, cards in _sampled(move, seat).items():
                self._sampled[address] = dict.fromkeys(cards, (move, seat)) | self._sampled[address]

    def check(self) -> None:
        """Raise a finding for the first place that samples fill otherwise than play does."""
        for address, sampled in self._sampled.items():
            suspects = [at for card, at in sampled.items() if card not in self._lain[address]]
            for move, seat in sorted(suspects, key=lambda at: len(at[0].plays))[:1]:
                if found := self._stray(address, move, seat):
                    location = sampler_of(move.game).tracker.locations[address]
                    where = path_in_words(move.state, location.field, location.path)
                    problem = (
                        f"samples from the view of {who(seat)} put the {found[0]} in {where}, but "
                        f"play never did, in {found[1]:,} further games either. Shuffle with "
                        "shuffle_cards, which knows what went in. Or give each sort of card a "
                        "class and annotate the field, as in Pile[Word]. If the rules keep such "
                        "cards out, say so in the rule may_lie"
                    )
                    raise Finding("samples", problem, move.game, move.seed, of_many_games=True)

    def _stray(self, address: Address, first: Move, seat: int | None) -> tuple[Card, int] | None:
        game, lain, random = first.game, self._lain[address], first.random()
        strays, surprises, patience = 0, 0, _GAMES_FOR_A_STRAY
        for games in count(1):
            known, filled = len(lain), []
            choose = Style(game, random).until(len(first.plays) + _MOVES)
            for move in moves_of(game, random.randrange(10**6), choose):
                self.add(move)
                if _held(game, move.state).get(address) and not move.state.over:
                    filled.append(move)
            if len(lain) > known:
                strays, surprises = 0, surprises + 1
            elif filled:
                cards = _sampled(random.choice(filled), seat)[address]
                if new := [card for card in cards if card not in lain]:
                    strays, patience = strays + 1, patience + _GAMES_FOR_A_STRAY
                    if strays == _PROOF:
                        return new[0], games
            if games == patience or surprises > _MOST_SURPRISES:
                break
        return None


def _held(game: Game, state: Any) -> dict[Address, tuple[Card, ...]]:
    return {at.address: p.cards for at, p in sampler_of(game).tracker.locations.of_state(state)}


def _sampled(move: Move, seat: int | None) -> dict[Address, tuple[Card, ...]]:
    game = move.game
    try:
        return _held(game, game.sample(game.view(move.state, seat), move.seed))
    except Exception as error:
        raise Finding("samples", raised(error), game, move.seed, move.plays, cause=error) from None
