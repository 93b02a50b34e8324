"""A trained network as a bot."""

import os
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import attrs
import numpy as np

from tabletop_rules.bots.budget import USUAL, Budget
from tabletop_rules.bots.search import Ismcts
from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import RecordError, SetupError
from tabletop_rules.learning import stored
from tabletop_rules.learning.features import Array, Batch, Features, Seen
from tabletop_rules.learning.network import Network, logits
from tabletop_rules.records import files
from tabletop_rules.registry.loading import load_recipe
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.views import View


@attrs.frozen(eq=False, repr=False, slots=False)
class Player:
    """What a policy chooses with."""

    _only_glances = True

    features: Features
    network: Network
    bounds: tuple[float, float]
    """The least and the greatest payoff that training saw."""
    decisions: int

    def __call__(self, game: Game, view: View[Any], random: Random) -> Action:
        if game is not self.features.game:
            self.check_game(game)
        if not view.legal_actions:
            raise SetupError("a bot needs the view of a seat that has a move")
        seen = self.features.see(view, random)
        if len(seen.actions) == 1:
            return seen.actions[0]
        each = logits(*self.outputs(seen))
        chances = np.exp(each - each.max()).cumsum()
        return seen.actions[int(chances.searchsorted(random.random() * chances[-1]))]

    def check_game(self, game: Game) -> None:
        """Refuse any game but its own."""
        if description_of(game).recipe != (recipe := description_of(self.features.game).recipe):
            stored.check_setup(recipe, game)

    def outputs(self, seen: Seen) -> tuple[Array, Batch]:
        """What the network makes of one view."""
        batch = self.features.batch([seen])
        return self.network.layers(self.features.inputs(batch.columns))[-1], batch

    def to_bytes(self) -> bytes:
        """What its file holds."""
        return self._data

    @cached_property
    def _data(self) -> bytes:
        return stored.written(self.features, self.network, self.bounds, self.decisions)

    def __reduce__(self) -> tuple[Any, ...]:
        return _player, (self._data, self.features.game)


@lru_cache(maxsize=4)  # a host sends its plugins to a worker with each move
def _player(data: bytes, game: Game) -> Player:
    return Player(*stored.read(data, game))


@attrs.frozen
class Policy(Bot):
    """A bot for one loaded game. :func:`train` or :meth:`load` gives one."""

    choose: Player = attrs.field(repr=False)
    game: str | None = attrs.field(default=None, kw_only=True)
    halfway: "Policy | None" = attrs.field(default=None, kw_only=True, repr=False, eq=False)
    """What it was after half its budget, to see whether it was still improving. It is not saved."""

    @property
    def decisions(self) -> int:
        """How many choices it has learnt from."""
        return self.choose.decisions

    def _check_game(self, game: Game) -> None:
        self.choose.check_game(game)

    def value(self, view: View[Any]) -> float:
        """The payoff that the view's seat can expect if all play on as in training.

        It is on the scale of :meth:`~tabletop_rules.Game.payoffs`. The seat need not be to move.
        """
        player = self.choose
        seen = player.features.see(view, Random(0))
        if view.seat is None or view.to_move is None:
            raise SetupError("only a seat's view of a game that is not over has a value")
        low, high = player.bounds
        return min(max(float(player.outputs(seen)[0][0, 1]), low), high)

    def with_search(self, budget: str | None = None) -> Bot:
        """``ismcts`` with this policy as its guide, on a budget such as ``"500"`` or ``"2s"``."""
        search = Ismcts(USUAL if budget is None else Budget.parse(budget), self)
        name = f"{self.name}+ismcts{f':{budget}' if budget else ''}"
        return Bot(name, search, game=self.game)

    def save(self, path: files.FilePath) -> None:
        """Write it to a file, in one step. The file holds numbers and names, and no code."""
        try:
            files.write(path, self.choose.to_bytes())
        except RecordError as error:
            raise SetupError(str(error)) from error

    @classmethod
    def load(cls, path: files.FilePath, game: Game) -> "Policy":
        """The policy in a file. Raises :class:`~tabletop_rules.SetupError` if it is for another
        game, other seats, variants or options, or for rules that have changed since."""
        check_game(game)
        with stored.opened(path) as data:
            return cls(f"trained:{os.fsdecode(path)}", _player(data, game), game=game.name)


def as_plugin(path: str, plugins: Sequence[object]) -> Policy:
    """The policy in a file, for the set-up that it names. ``a/ann.npz`` gives ``trained-ann``."""
    with stored.opened(path) as data:
        game = load_recipe(stored.recipe_in(data), plugins)
        words = re.findall("[a-z0-9]+", os.path.splitext(os.path.basename(path))[0].lower())
        return Policy("-".join(["trained", *words]), _player(data, game), game=game.name)
