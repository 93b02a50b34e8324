"""Whether a difference between two values is a changed secret itself."""

import re
from collections.abc import Iterable
from typing import Any

from tabletop_rules.components.cards import Card
from tabletop_rules.errors import PluginError
from tabletop_rules.rules.json_values import plain
from tabletop_rules.testing.twins.changes import Change, OtherChoice
from tabletop_rules.testing.twins.differences import differences


def names(pairs: Iterable[tuple[Any, Any]], change: Change) -> bool:
    """Whether one of these differences is the change itself."""
    secret = {_word(change.old), _word(change.new)}
    # Cards may be named as numbers are, and a count that differs is not the card.
    kinds = (Card, str) if isinstance(change.old, Card) else object
    return any(isinstance(old, kinds) and {_word(old), _word(new)} == secret for old, new in pairs)


def moves_cards(change: Change) -> bool:
    """Whether unseen cards change places. A seat that chooses a card may name it."""
    return isinstance(change.old, Card) and not isinstance(change, OtherChoice)


def card_in_text(ours: Any, theirs: Any, change: Change) -> object:
    """The one of two swapped cards that a text in ``ours`` has where ``theirs`` has the other."""
    for old, new in differences(ours, theirs):
        if isinstance(old, str) and isinstance(new, str):
            for gone, come in ((change.old, change.new), (change.new, change.old)):
                if _count(gone, old) > _count(gone, new) and _count(come, old) < _count(come, new):
                    return gone
    return None


def _count(card: object, text: str) -> int:
    return len(re.findall(rf"(?<![^\W_]){re.escape(str(card))}(?![^\W_])", text, re.IGNORECASE))


def _word(value: object) -> str:
    try:
        return str(plain(value))
    except PluginError:  # a secret that no seat ever sees needs no JSON
        return str(value)
