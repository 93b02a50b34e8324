"""All that load works out about a game, for the rest of the core to read."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from tabletop_rules.components.cards import Deck
from tabletop_rules.components.dice import Die
from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.announcements import Decisions, Events
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.recipe import Recipe
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.sides import Sides, checked_sides
from tabletop_rules.variants.stacking import Stack


class Origin(NamedTuple):
    """How a game was found, which is also how another process finds it."""

    plugins: tuple[object, ...]
    """The plugins that were passed in, since they are not installed."""
    reduce: Callable[[Recipe], tuple[Any, ...]]
    """Gives what ``pickle`` needs to load the game again."""


@attrs.frozen(eq=False, repr=False, slots=False)
class Description:
    """One loaded game. It is not public: ``description_of(game)`` gives it to the core."""

    recipe: Recipe
    origin: Origin
    stack: Stack
    options: Mapping[str, Any]
    rules: Rules[Any]
    fields: Fields
    moves: ActionTable
    decisions: Decisions
    """Each class of decision, ``Together`` and ``Window`` too, with who has listed it."""
    events: Events
    """Each class of event that it may emit, with who has listed it, if anyone has."""

    @cached_property
    def has_teams(self) -> bool:
        """Whether the game or a variant has sides of its own."""
        return self.stack.defines("teams")

    @cached_property
    def has_payoffs(self) -> bool:
        """Whether the game or a variant has payoffs of its own."""
        return self.stack.defines("payoffs")

    @property
    def has_out_of_turn(self) -> bool:
        """Whether any move is marked as one out of turn."""
        return bool(self.moves.out_of_turn)

    @cached_property
    def has_several(self) -> bool:
        """Whether any seat but ``to_move`` can ever have a move."""
        # A rule that offers a move which has no mark is asked too, and then refused.
        return self.stack.defines("out_of_turn") or self.has_out_of_turn or bool(self.moves.groups)

    @cached_property
    def chosen_options(self) -> dict[str, Any]:
        """The options that a caller must give to load it again."""
        return self.stack.chosen(self.options)


def check_streams(rules: Rules[Any]) -> None:
    """Refuse a rule ``streams`` that does not give each name a deck, dice or ``None``."""

    def fits(source: object) -> bool:
        is_dice = isinstance(source, Sequence) and all(isinstance(die, Die) for die in source)
        return is_dice or isinstance(source, Deck | None)

    streams = rules.streams()
    if not isinstance(streams, Mapping) or not all(map(fits, streams.values())):
        raise PluginError(
            f"the rule streams of {rules.name} gave {quote(streams)}: it must return a deck, a "
            "list of dice or None for each name, as in {'shuffles': self.deck(), 'rolls': [die]}"
        )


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
