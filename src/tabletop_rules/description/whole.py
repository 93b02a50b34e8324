"""All that load works out about a game, for the rest of the core to read."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Protocol

import attrs

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.announcements import Decisions, Events
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.recipe import Recipe
from tabletop_rules.rules.base import Rules
from tabletop_rules.variants.stacking import Stack


class Origin(Protocol):
    """How a game was found, which is also how another process finds it."""

    @property
    def plugins(self) -> tuple[object, ...]:
        """The plugins that were passed in, since they are not installed."""

    def reduce(self, recipe: Recipe) -> tuple[Any, ...]:
        """What ``pickle`` needs to load the game again."""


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

    @property
    def chosen_options(self) -> dict[str, Any]:
        """The options that a caller must give to load it again."""
        return self.stack.chosen(self.options)
