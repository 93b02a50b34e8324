"""Keeps the time that a bot takes at a table with people short, and from showing its cards."""

import threading
from collections import deque
from contextlib import suppress
from random import Random
from typing import Final

import attrs

from tabletop_rules.bots import ISMCTS
from tabletop_rules.bots.budget import USUAL
from tabletop_rules.bots.search import Ismcts
from tabletop_rules.engine.asking import question
from tabletop_rules.engine.game import Game
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.state import State

_MOST_SAMPLES: Final = 50
_MOVES_RECALLED: Final = 50
_CUTOFF_SECONDS: Final = 0.9


def hurried(bot: Bot) -> Bot:
    """The bot for a table with people, where plain ``ismcts`` takes under a second for a move."""
    if bot.choose is not ISMCTS.choose:
        return bot
    return attrs.evolve(bot, choose=Ismcts(attrs.evolve(USUAL, cpu_cutoff=_CUTOFF_SECONDS)))


def think_anyway(bot: Bot, game: Game, state: State, seat: int) -> None:
    """If the seat has no choice, have its bot think about one that it might have had instead.

    That comes from a sample of what spectators see. So the bot is as slow over a forced move as the
    others would expect over a free one, from its first move on, and with no measure of its speed.
    """
    own, public = question(game, state, seat), game.view(state, None)
    if len(own.legal_actions) > 1 or own.table == public.table:
        return
    random = Random()
    with suppress(Exception):  # a fault in a game that is not being played must not end this one
        for _ in range(_MOST_SAMPLES):
            view = question(game, game.sample(public, random.getrandbits(64)), seat)
            if len(view.legal_actions) > 1:
                bot(game, view, random)
                return


class Pace:
    """Makes an easy choice take as long as a hard one."""

    def __init__(self) -> None:
        self._times: dict[str, deque[float]] = {}
        self._lock = threading.Lock()

    def seconds(self, bot: str, took: float) -> float:
        """How long this move should seem to take: as long as the bot's slowest recent one."""
        with self._lock:
            times = self._times.setdefault(bot, deque(maxlen=_MOVES_RECALLED))
            times.append(took)
            return max(times)
