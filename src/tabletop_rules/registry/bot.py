"""A bot, as a plugin offers it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import attrs

from tabletop_rules.engine.game import Game
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.views import View

if TYPE_CHECKING:
    from random import Random

Choose: TypeAlias = Callable[[Game, View[Any], "Random"], Action]


@attrs.frozen
class Bot:
    """A way to choose moves. Call it as ``bot(game, view, random)``.

    It is given a view and a generator of its own: never the state, and never the game's chance.

    Args:
        name: lower-case words joined by hyphens.
        choose: the function ``(game, view, random)`` that returns one of the view's legal actions.
        summary: one line for ``tabletop list``.
        game: the game that it is written for, or ``None`` if it plays them all.
        configure: for a bot that is asked for as ``name:text``, a function of that text that
            returns another ``choose``, or raises :class:`SetupError`.
    """

    name: str
    choose: Choose = attrs.field(repr=False)
    summary: str = attrs.field(default="", kw_only=True, repr=False)
    game: str | None = attrs.field(default=None, kw_only=True)
    configure: Callable[[str], Choose] | None = attrs.field(default=None, kw_only=True, repr=False)

    def __call__(self, game: Game, view: View[Any], random: "Random") -> Action:
        """The bot's move in this view."""
        return self.choose(game, view, random)
