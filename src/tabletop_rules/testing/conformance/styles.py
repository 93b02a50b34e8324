"""Ways to play at random that reach late and rare positions.

Uniform play takes every way out of a round within a few moves. So each game gets a style, which
all but forces some verbs and all but forbids others.
"""

from bisect import bisect
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice, repeat
from random import Random
from typing import Any

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.open_arguments import Between
from tabletop_rules.rules.open_moves import a_few, offered
from tabletop_rules.testing.conformance.clock import tick
from tabletop_rules.testing.conformance.moves import Move

MOST_MOVES = 20_000
_STRETCH = 2_000
_RARELY, _MOSTLY = 0.001, 1000.0
_WEIGHTS = (_RARELY, 0.05, 1.0, 20.0, _MOSTLY)
_AT_AN_END = 0.15
_LIKINGS = (0.1, 1.0, 10.0)


class Style:
    """The tastes of the players of one game."""

    def __init__(self, game: Game, random: Random, verbs: Mapping[str, float] | None = None):
        """With ``verbs``, every seat gives each verb that weight. Else it is left to chance."""
        self._game = game
        self._random = random
        self._verbs = verbs
        self._by_seat = random.random() < 1 / 3
        self._by_action = random.random() < 1 / 3
        self._drawn: dict[Hashable, float] = {}

    @classmethod
    def numbered(cls, game: Game, number: int, random: Random) -> "Style":
        """Styles in a row: each verb is forced in turn, then avoided, then chance takes over."""
        verbs = dict.fromkeys([each.verb for each in description_of(game).moves.positions])
        planned = [{verb: weight} for weight in (_MOSTLY, _RARELY) for verb in verbs]
        return cls(game, random, planned[number] if number < len(planned) else None)

    def choose(self, state: Any, share: float | None = None) -> Play:
        """A legal move, by any seat that has one. A ``share`` from 0 to 1 picks it, not chance."""
        plays = legal_plays(self._game, state)
        weights = [
            self._weight(play.sender(self._game, state) if self._by_seat else None, play.action)
            for play in plays
        ]
        bounds, share = [*accumulate(weights)], self._random.random() if share is None else share
        at = bisect(bounds, point := share * bounds[-1], hi=len(plays) - 1)
        return filled_in(plays[at], 1 - (bounds[at] - point) / weights[at])

    def until(self, most: int) -> Callable[[Move], Play | None]:
        """What follows each move, in a game that stops after that many."""
        return lambda m: None if m.state.over or len(m.plays) == most else self.choose(m.state)

    def _weight(self, seat: int | None, action: Action) -> float:
        if self._verbs is not None:
            return self._verbs.get(action.verb, 1.0)
        liking = self._taste(action, _LIKINGS) if self._by_action else 1.0
        return liking * self._taste((seat, action.verb), _WEIGHTS)

    def _taste(self, subject: Hashable, weights: tuple[float, ...]) -> float:
        if subject not in self._drawn:
            self._drawn[subject] = self._random.choice(weights)
        return self._drawn[subject]


def offers(game: Game, state: Any) -> dict[int | None, Sequence[Action]]:
    """The legal actions of each seat that can have any. ``None`` is the seat to move."""
    seats, mover = range(game.players * description_of(game).has_several), game.to_move(state)
    others = [(seat, game.legal_actions(state, seat=seat)) for seat in seats if seat != mover]
    return dict([(None, game.legal_actions(state)), *others])


def legal_plays(game: Game, state: Any, random: Random | None = None) -> list[Play]:
    """Every move that any seat may make. An open one stays open, or gives a few at ``random``."""
    return [
        Play(action, seat)
        for seat, legal in offers(game, state).items()
        for action in (a_few(legal, random) if random else offered(legal))
    ]


def filled_in(play: Play, share: float) -> Play:
    """For an open move, the choice that a share from 0 to 1 picks. The ends come up most often."""
    if not isinstance(move := play.action, OpenMove):
        return play
    part = max(0.0, (share - _AT_AN_END) / (1 - 2 * _AT_AN_END))
    is_amount = [*map(type, move.open)] == [Between]  # of which the small ones matter most
    index = round(move.size**part) - 1 if is_amount else int(move.size * part)
    return Play(move.nth(min(index, move.size - 1)), play.seat)


def styles_to_the_end(
    game: Game, random: Random, styled: int, verbs: Mapping[str, float] | None = None
) -> Iterator[Style]:
    """The style for each of ``MOST_MOVES`` moves.

    One may put the end off for ever, so after ``styled`` moves uniform play has its turns.
    """
    stretches = enumerate(chain([styled], repeat(_STRETCH)))
    runs = (repeat(Style(game, random, {} if at % 2 else verbs), moves) for at, moves in stretches)
    return islice(chain.from_iterable(runs), MOST_MOVES)


def played_out(game: Game, state: Any, random: Random, *, styled: int = 0) -> Iterator[Any]:
    """This state and those that follow, until the game is over or ``MOST_MOVES`` are made."""
    yield state
    for style in styles_to_the_end(game, random, styled):
        if state.over:
            return
        tick()
        yield (state := style.choose(state).applied(game, state))
