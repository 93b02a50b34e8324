"""The bots that play any game. They register like any plugin's.

Each look at the whole catalog imports this module, so the search is imported only when it is used.
"""

from typing import TYPE_CHECKING, Any

from tabletop_rules.engine.game import Game
from tabletop_rules.registry.offers import Bot, Choose, hookimpl
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.views import View

if TYPE_CHECKING:
    from random import Random


def _at_random(game: Game, view: View[Any], random: "Random") -> Action:
    return random_move(view.legal_actions, random)


vars(_at_random)["_only_glances"] = True
RANDOM = Bot(
    "random", _at_random, summary="Picks any legal move, each as likely. An open move is one."
)


def _by_search(game: Game, view: View[Any], random: "Random") -> Action:
    from tabletop_rules.bots.budget import USUAL
    from tabletop_rules.bots.search import Ismcts

    return Ismcts(USUAL)(game, view, random)


def _with_budget(text: str) -> Choose:
    from tabletop_rules.bots.budget import Budget
    from tabletop_rules.bots.search import Ismcts

    return Ismcts(Budget.parse(text))


ISMCTS = Bot(
    "ismcts",
    _by_search,
    summary="Searches samples of its view. Budgets: ismcts:500 (iterations), ismcts:2s.",
    configure=_with_budget,
)


@hookimpl
def tabletop_bots() -> list[Bot]:
    """Offer the bots that need no help from a game."""
    return [RANDOM, ISMCTS]
