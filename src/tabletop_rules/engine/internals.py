"""What the parts above the engine may know of a loaded game, beyond its public calls."""

from collections.abc import Mapping
from typing import Any, Protocol

import attrs

from tabletop_rules.assembly.action_table import ActionTable
from tabletop_rules.assembly.fields import Layout
from tabletop_rules.assembly.recipe import Recipe
from tabletop_rules.assembly.stacking import Stack
from tabletop_rules.engine.offers import Offers
from tabletop_rules.engine.referee import Referee
from tabletop_rules.engine.sampling import Sampler


class Origin(Protocol):
    """How a game was found, which is also how another process finds it."""

    @property
    def plugins(self) -> tuple[object, ...]:
        """The plugins that were passed in, since they are not installed."""

    def reduce(self, recipe: Recipe) -> tuple[Any, ...]:
        """What ``pickle`` needs to load the game again."""


@attrs.frozen(eq=False, repr=False)
class Internals:
    """The parts of a loaded game. It is not public: ``internals(game)`` gives it to the core."""

    recipe: Recipe
    origin: Origin
    stack: Stack
    options: Mapping[str, Any]
    table: ActionTable
    layout: Layout
    referee: Referee
    offers: Offers
    sampler: Sampler
    has_teams: bool
    has_payoffs: bool
    """Whether the game or a variant has payoffs of its own."""

    @property
    def chosen_options(self) -> dict[str, Any]:
        """The options that a caller must give to load it again."""
        return self.stack.chosen(self.options)
