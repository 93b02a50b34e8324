"""Cards and scores in words that can be read out to a child."""

from collections.abc import Sequence

from tabletop_ouch.cards import OuchCard


def counted(number: int, noun: str) -> str:
    """``"1 flower"`` or ``"2 flowers"``."""
    return f"{number} {noun}{'s' * (number != 1)}"


def joined(words: Sequence[str], last: str) -> str:
    """``"a, b and c"``."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def described(card: OuchCard) -> str:
    """``"2 blue flowers"``, or ``"a snake with 1 red flower"``."""
    flowers = counted(card.flowers, f"{card.colour} flower")
    return f"a {card.animal} with {flowers}" if card.animal else flowers
