"""What must be true of every state."""

import enum
from collections import Counter
from typing import Any

import attrs

from tabletop_rules.engine.game import description_of
from tabletop_rules.errors import listing
from tabletop_rules.testing.errors import Broken
from tabletop_rules.testing.play.moves import Move, fresh_hash
from tabletop_rules.testing.twins.differences import parts

_IMMUTABLE = (type(None), int, float, str, bytes, enum.Enum, tuple, frozenset, range, type)


def deeply_immutable(move: Move) -> None:
    """Nothing inside the state can be changed in place."""
    for path, value in parts(move.state, "state"):
        if not isinstance(value, _IMMUTABLE) and not _is_frozen(value):
            raise Broken(
                f"{path} is a {type(value).__name__}, which can be changed in place: use a tuple, "
                "a frozenset or a class with @attrs.frozen"
            )


def _is_frozen(value: Any) -> bool:
    if not attrs.has(type(value)):
        return False
    for field in attrs.fields(type(value))[:1]:
        try:
            setattr(value, field.name, getattr(value, field.name))
        except AttributeError:
            return True
        return False
    return True


def hashable_and_untouched(move: Move) -> None:
    """The new state has a hash, and the old one has kept its own."""
    hash(move.state)
    if move.plays and fresh_hash(move.before) != move.before_hash:
        raise Broken("the move changed the state that it was given: return a copy made with evolve")


def cards_conserved(move: Move) -> None:
    """The piles and hands hold the deck, no more and no less."""
    found, deck = (
        Counter(description_of(move.game).fields.cards(move.state)),
        Counter(move.game.deck.cards),
    )
    if found.items() != deck.items():
        faults = [
            f"{listing([f'{count} x {card}' for card, count in off.items()], 'and')} {what}"
            for what, off in (("too many", found - deck), ("too few", deck - found))
            if off
        ]
        raise Broken(
            f"the table holds {', and '.join(faults)}: take a card from one pile or hand "
            "whenever you put it in another"
        )


def invariants_hold(move: Move) -> None:
    """The game finds nothing wrong with its own state."""
    if broken := list(move.game.rules.broken_invariants(move.state)):
        raise Broken("; ".join(map(str, broken)))
