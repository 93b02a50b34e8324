"""The bots that play any game. They register like any plugin's."""

from typing import TYPE_CHECKING, Any

from tabletop_rules.engine.actions import Action
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.views import View
from tabletop_rules.registry.bot import Bot
from tabletop_rules.registry.hooks import hookimpl

if TYPE_CHECKING:
    from random import Random


def _at_random(game: Game, view: View[Any], random: "Random") -> Action:
    return random.choice(view.legal_actions)


@hookimpl
def tabletop_bots() -> list[Bot]:
    """Offer the bots that need no help from a game."""
    return [Bot("random", _at_random, summary="Picks any legal move, each as likely.")]
