"""Cards and scores in words that can be read out to a child."""

from functools import lru_cache

import tabletop_rules as tr
from tabletop_ouch.cards import OuchCard


@lru_cache(maxsize=1024)
def flowers(count: int, colour: str) -> tr.Text:
    """``"2 blue flowers"``. Each colour has a text of its own, since it may agree with the noun."""
    match colour:
        case "red":
            return tr.Text("{count:red flower|red flowers}", count=count)
        case "blue":
            return tr.Text("{count:blue flower|blue flowers}", count=count)
        case "purple":
            return tr.Text("{count:purple flower|purple flowers}", count=count)
        case "white":
            return tr.Text("{count:white flower|white flowers}", count=count)
    return tr.Text("{count:flower|flowers} ({colour})", count=count, colour=colour)


def described(card: OuchCard) -> tr.Text:
    """``"2 blue flowers"``, or ``"a snake with 1 red flower"``."""
    its = flowers(card.flowers, card.colour)
    match card.animal:
        case None | "":
            return its
        case "fennec":
            return tr.Text("a fennec with {flowers}", flowers=its)
        case "snake":
            return tr.Text("a snake with {flowers}", flowers=its)
    return tr.Text("a {animal} with {flowers}", animal=card.animal, flowers=its)


@lru_cache(maxsize=1024)
def label(card: OuchCard) -> tr.Text:
    """What a card is called once it is turned over, such as ``[blue * snake]``."""
    words = [word for word in (card.colour, "*" * card.flowers, card.animal) if word]
    return tr.Text("[{words}]", words=words)


def score_parts(flowers: int, sets: int, red_bonus: int) -> tr.Text:
    """``"7 flowers + 4 for sets"``."""
    text = tr.Text("{count:flower|flowers}", count=flowers)
    if sets:
        text += " + " + tr.Text("{points} for sets", points=sets)
    if red_bonus:
        text += " + " + tr.Text("{points} for most red", points=red_bonus)
    return text
