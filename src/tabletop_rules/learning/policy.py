"""A trained network as a bot, and its file.

That is a NumPy ``.npz`` of plain arrays, of which ``about`` is JSON text in UTF-8.
"""

import io
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from hashlib import blake2b
from random import Random
from typing import Any, Final

import attrs
import numpy as np

from tabletop_rules.bots.budget import USUAL, Budget
from tabletop_rules.bots.search import Ismcts
from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import RecordError, SetupError, listing, quote
from tabletop_rules.learning.features import Array, Batch, Features, Seen
from tabletop_rules.learning.network import VALUES, Network, logits
from tabletop_rules.records import files
from tabletop_rules.registry.loading import load_recipe
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import listed, open_moves
from tabletop_rules.rules.views import View

_KIND: Final = "tabletop_rules policy"
_FORMAT: Final = 1
_LARGEST: Final = 50_000_000
_LAYERS: Final = ("weights1", "bias1", "weights2", "bias2", "weights3", "bias3")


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
            _check_setup(recipe, game)

    def outputs(self, seen: Seen) -> tuple[Array, Batch]:
        """What the network makes of one view."""
        batch = self.features.batch([seen])
        return self.network.layers(self.features.inputs(batch.columns))[-1], batch

    @cached_property
    def data(self) -> bytes:
        """What its file holds."""
        features, recipe = self.features, description_of(self.features.game).recipe
        about = {
            "kind": _KIND,
            "format": _FORMAT,
            "game": attrs.asdict(recipe.game),
            "players": recipe.players,
            "variants": [*map(attrs.asdict, recipe.variants)],
            "options": recipe.options,
            "fingerprint": _fingerprint(features),
            "decisions": self.decisions,
            "bounds": self.bounds,
            "parts": [*features.parts],
        }
        arrays: dict[str, Any] = dict(zip(_LAYERS, self.network.weights, strict=True))
        text, file = np.frombuffer(json.dumps(about).encode(), np.uint8), io.BytesIO()
        np.savez(file, about=text, read=features.read, scales=features.scales, **arrays)
        return file.getvalue()

    def __reduce__(self) -> tuple[Any, ...]:
        return player_in, (self.data, self.features.game)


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
            files.write(path, self.choose.data)
        except RecordError as error:
            raise SetupError(str(error)) from error

    @classmethod
    def load(cls, path: files.FilePath, game: Game) -> "Policy":
        """The policy in a file. Raises :class:`~tabletop_rules.SetupError` if it is for another
        game, other seats, variants or options, or for rules that have changed since."""
        check_game(game)
        with _opened(path) as data:
            return cls(f"trained:{os.fsdecode(path)}", player_in(data, game), game=game.name)


def as_plugin(path: str, plugins: Sequence[object]) -> Policy:
    """The policy in a file, for the set-up that it names. ``a/ann.npz`` gives ``trained-ann``."""
    with _opened(path) as data:
        game = load_recipe(_unpacked(data)[0], plugins)
        words = re.findall("[a-z0-9]+", os.path.splitext(os.path.basename(path))[0].lower())
        return Policy("-".join(["trained", *words]), player_in(data, game), game=game.name)


@lru_cache(maxsize=4)  # a host sends its plugins to a worker with each move
def player_in(data: bytes, game: Game) -> Player:
    """The player whose file holds this."""
    recipe, about, arrays = _unpacked(data)
    _check_setup(recipe, game)
    features = Features(game)
    if about.get("fingerprint") != _fingerprint(features):
        raise SetupError(
            f"the rules of {game} have changed since this policy was trained: train again"
        )
    with _as_damage():
        columns, scales, weights = arrays["read"], arrays["scales"], [arrays[n] for n in _LAYERS]
        features.restore(columns, scales, about["parts"])
        (low, high), network = about["bounds"], Network(weights)
        outputs = network.layers(features.inputs(np.ones((1, features.width), np.float32)))[-1]
        if outputs.shape != (1, VALUES + len(features.parts)) or not np.isfinite(outputs).all():
            raise ValueError
        return Player(features, network, (float(low), float(high)), int(about["decisions"]))


@contextmanager
def _opened(path: files.FilePath) -> Iterator[bytes]:
    """The content of a file. An error about it is given the file's name."""
    try:
        data = files.read(path, _LARGEST)
    except RecordError as error:
        raise SetupError(str(error)) from error
    try:
        yield data
    except SetupError as error:
        raise SetupError(f"{os.fsdecode(path)}: {error}") from error


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile and NumPy raise a dozen kinds
        raise SetupError("this file is damaged or cut short: copy it or train again") from error


def _unpacked(data: bytes) -> tuple[Recipe, dict[str, Any], dict[str, Array]]:
    if not data:
        raise SetupError("this file is empty")
    about = None
    if data.startswith(b"PK"):
        with _as_damage(), np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive) if "about" in archive else {}
            about = json.loads(arrays["about"].tobytes()) if arrays else None
    if not isinstance(about, dict) or about.get("kind") != _KIND:
        raise SetupError("this is not a policy's file: tabletop train makes one")
    if about.get("format") != _FORMAT:
        raise SetupError(
            f"this policy is in format {quote(about.get('format'))}, and this version of "
            f"tabletop_rules reads format {_FORMAT}: upgrade it"
        )
    with _as_damage():
        variants = tuple([Source(**each) for each in about["variants"]])
        recipe = Recipe.of(
            Source(**about["game"]), about["players"], variants, {**about["options"]}
        )
    return recipe, about, arrays


def _check_setup(theirs: Recipe, game: Game) -> None:
    """Refuse another set-up. A plugin may since have been installed, or have gained an option."""
    described = description_of(game)
    ours, sources = described.recipe, (theirs.game, *theirs.variants)
    title = " + ".join([str(each.name) for each in sources])
    if (title, theirs.players) != (str(game), game.players):
        raise SetupError(
            f"this policy is for {title} with {theirs.players} seats, "
            f"not for {game} with {game.players}"
        )
    for then, now in zip(sources, (ours.game, *ours.variants), strict=True):
        if then.revision != now.revision:
            raise SetupError(
                f"this policy is for revision {then.revision} of the rules of {now.name}, not "
                f"revision {now.revision}: train again"
            )
    old, new = theirs.options, ours.options
    if changed := [
        f"{name}={quote(old[name]) if name in old else 'its default'} (not {quote(value)})"
        for name, value in new.items()
        if (old[name] != value if name in old else name in described.chosen_options)
    ]:
        raise SetupError(f"this policy is for {game} with {listing(changed, 'and')}")


def _fingerprint(features: Features) -> str:
    """A digest of the tensor's layout and of 300 fixed moves, which most edits to a rule change."""
    game, digest = features.game, blake2b(json.dumps(features.encoder.labels).encode())
    state = game.start(0)
    for number in range(1, 301):
        if state.over:
            digest.update(json.dumps(game.payoffs(state)).encode())
            state = game.start(number)
            continue
        legal = game.legal_actions(state)
        moves = sorted([*listed(legal), *[each.nth(0) for each in open_moves(legal)]], key=str)
        digest.update(json.dumps([[*map(str, moves)], [*map(float, game.scores(state))]]).encode())
        move = moves[int.from_bytes(digest.digest()[:4]) % len(moves)]
        state = game.apply(state, move, seat=game.to_move(state))
    return digest.hexdigest()[:32]
