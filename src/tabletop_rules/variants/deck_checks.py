"""Load-time checks on the deck, and on the cards that variants bring."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from tabletop_rules.components.cards import Deck
from tabletop_rules.errors import PluginError, SetupError, quote
from tabletop_rules.variants.stacking import label
from tabletop_rules.variants.variant import Variant

Call = Callable[..., Any]


class Layer(NamedTuple):
    """A variant's refinement of the rule ``deck``."""

    variant: Variant
    wrap: Callable[[Call], Call]
    """Puts it on top of a rule."""
    below: Call

    def on(self, deck: Deck[Any]) -> Any:
        """What it makes of this deck."""
        try:
            return self.wrap(partial(Deck, deck))()
        finally:
            self.wrap(self.below)


def check_deck(game: str, rule: Call, layers: Sequence[Layer]) -> None:
    """Refuse two variants that each bring a card of one name, and a deck that is no deck."""
    plain = deck = _checked((layers[0].below if layers else rule)(), f"game {game!r}")
    claims: dict[str, Variant] = {}
    for layer in layers:
        # What it adds to the plain deck is its own. Doubling another's cards claims nothing.
        # One that builds on another variant's cards may fail here, and is judged below alone.
        variant, brought = layer.variant, set[str]()
        with contextlib.suppress(Exception):
            brought = _names(layer.on(plain)) - _names(plain)
        for name in sorted(brought):
            if (rival := claims.setdefault(name, variant)) is not variant:
                raise PluginError(
                    f"variants {rival.name!r} and {variant.name!r} both bring a card named "
                    f"{name!r}: one of them must rename it"
                )
        try:
            deck = _checked(layer.on(deck), label(variant))
        except SetupError as error:
            raise SetupError(f"{label(variant)} cannot change this deck: {error}") from error


def _names(deck: Deck[Any]) -> set[str]:
    return {card.name.casefold() for card in deck.kinds}


def _checked(deck: object, owner: str) -> Deck[Any]:
    if not isinstance(deck, Deck):
        raise PluginError(f"{owner} must return a Deck from the rule deck, not {quote(deck)}")
    return deck
