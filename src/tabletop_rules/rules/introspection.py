"""What front ends and adapters read off a loaded game's rules, with no state at hand."""

from contextlib import suppress
from typing import Any

from tabletop_rules.components.cards import Deck
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.sides import Sides, checked_sides


def die_faces(rules: Rules[Any]) -> tuple[str, ...]:
    """Each face of the dice in the rule ``streams``, once. Tensors depend on this order."""
    rolled = [dice for dice in rules.streams().values() if not isinstance(dice, Deck | None)]
    return tuple({face: None for dice in rolled for die in dice for face in die.faces})


def fixed_teams(rules: Rules[Any]) -> Sides:
    """The teams to show to everyone: none, unless the rule ``teams`` never reads the state.

    Sides that depend on the state may be a secret.
    """
    reads: list[str] = []

    class Probe:
        def __getattribute__(self, name: str) -> Any:
            reads.append(name)
            raise AttributeError(name)

    with suppress(Exception):  # a rule that is wrong is reported where the game calls it
        sides = checked_sides(rules.teams(Probe()), rules.players, rules.name)
        if not reads and 1 < len(sides) < rules.players:
            return sides
    return ()
