"""The shuffles and rolls of a move, which no state need keep. So the move is made again."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from tabletop_rules.components.chance import Chance
from tabletop_rules.components.dice import Die
from tabletop_rules.components.marks import watchers
from tabletop_rules.components.piles import Pile, pile_of
from tabletop_rules.components.script import ROLLS, SHUFFLES


class Draw(NamedTuple):
    """A shuffle or a roll."""

    source: tuple[Any, ...]
    """The cards as they were before the shuffle, or the dice."""
    result: tuple[Any, ...]
    stream: str
    is_roll: bool
    seen_by: int = 0
    """The bits of the seats that were told which cards went in."""


@attrs.frozen(eq=False)
class NotingChance:
    """Stands in for a :class:`Chance`, and adds each draw to a list."""

    _chance: Chance
    _draws: list[Draw]
    _instead: Mapping[int, Mapping[int, Any]] = attrs.Factory(dict)
    """Other cards or faces for the results, by the number of the draw and then by position."""

    def shuffle(
        self, cards: Iterable[Any], *, stream: str = SHUFFLES, **how: Any
    ) -> "tuple[Pile[Any], NotingChance]":
        """As :meth:`Chance.shuffle`."""
        source = tuple(cards)
        pile, chance = self._chance.shuffle(source, stream=stream, **how)
        draw = Draw(source, pile.cards, stream, is_roll=False, seen_by=watchers(pile._known))
        order, after = self._noted(draw, chance)
        return pile_of(order, pile._known), after

    def roll(
        self, dice: Sequence[Die], *, stream: str = ROLLS
    ) -> "tuple[tuple[str, ...], NotingChance]":
        """As :meth:`Chance.roll`."""
        faces, chance = self._chance.roll(dice, stream=stream)
        return self._noted(Draw(tuple(dice), faces, stream, is_roll=True), chance)

    def _noted(self, draw: Draw, chance: Chance) -> "tuple[tuple[Any, ...], NotingChance]":
        if others := self._instead.get(len(self._draws)):
            result = [others.get(at, each) for at, each in enumerate(draw.result)]
            draw = draw._replace(result=tuple(result))
        self._draws.append(draw)
        return draw.result, NotingChance(chance, self._draws, self._instead)
