"""A policy's file: a NumPy ``.npz`` of plain arrays, of which ``about`` is JSON text in UTF-8."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, Final

import attrs
import numpy as np

from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import RecordError, SetupError, listing, quote
from tabletop_rules.learning.features import Array, Features
from tabletop_rules.learning.network import VALUES, Network
from tabletop_rules.records import files
from tabletop_rules.rules.open_moves import listed, open_moves

_KIND: Final = "tabletop_rules policy"
_FORMAT: Final = 1
_LARGEST: Final = 50_000_000
_LAYERS: Final = ("weights1", "bias1", "weights2", "bias2", "weights3", "bias3")


def written(
    features: Features, network: Network, bounds: tuple[float, float], decisions: int
) -> bytes:
    """The content of a file."""
    recipe = description_of(features.game).recipe
    about = {
        "kind": _KIND,
        "format": _FORMAT,
        "game": attrs.asdict(recipe.game),
        "players": recipe.players,
        "variants": [*map(attrs.asdict, recipe.variants)],
        "options": recipe.options,
        "fingerprint": _fingerprint(features),
        "decisions": decisions,
        "bounds": bounds,
        "parts": [*features.parts],
    }
    arrays: dict[str, Any] = dict(zip(_LAYERS, network.weights, strict=True))
    text, file = np.frombuffer(json.dumps(about).encode(), np.uint8), io.BytesIO()
    np.savez(file, about=text, read=features.read, scales=features.scales, **arrays)
    return file.getvalue()


@contextmanager
def opened(path: files.FilePath) -> Iterator[bytes]:
    """The content of a file. An error about it is given the file's name."""
    try:
        data = files.read(path, _LARGEST)
    except RecordError as error:
        raise SetupError(str(error)) from error
    try:
        yield data
    except SetupError as error:
        raise SetupError(f"{os.fsdecode(path)}: {error}") from error


def recipe_in(data: bytes) -> Recipe:
    """What the policy in a file was trained for."""
    return _unpacked(data)[0]


def read(data: bytes, game: Game) -> tuple[Features, Network, tuple[float, float], int]:
    """What :func:`written` was given."""
    recipe, about, arrays = _unpacked(data)
    check_setup(recipe, game)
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
        return features, network, (float(low), float(high)), int(about["decisions"])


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


def check_setup(theirs: Recipe, game: Game) -> None:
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
