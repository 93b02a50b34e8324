"""What a game was loaded from: all that it takes to load the same game again."""

import json
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

import attrs

from tabletop_rules.shapes.values import plain


@attrs.frozen
class Source:
    """A game or a variant, with the distribution that offers it and the revision of its rules."""

    name: str
    distribution: str
    revision: int


@attrs.frozen
class Recipe:
    """The identity of a loaded game."""

    game: Source
    players: int
    variants: tuple[Source, ...]
    options_json: str

    @classmethod
    def of(
        cls, game: Source, players: int, variants: tuple[Source, ...], options: Mapping[str, Any]
    ) -> "Recipe":
        """The recipe with these options, which are plain data."""
        return cls(game, players, variants, json.dumps(plain(options)))

    @property
    def options(self) -> dict[str, Any]:
        """Every option as JSON holds it, in a new dict."""
        options: dict[str, Any] = json.loads(self.options_json)
        return options

    def digest(self) -> str:
        """A short mark of this recipe, which its states and views carry."""
        return blake2b(json.dumps(attrs.astuple(self)).encode(), digest_size=12).hexdigest()
