"""The cactus cards, and words for them that can be read out to a child."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, Self

import attrs

import tabletop_rules as tr

COLOURS: Final = ("red", "blue", "purple", "white")
"""The colours of the flowers."""

EDGES: Final = ("top", "right", "bottom", "left")
"""The edges of a card, clockwise."""

ANIMALS: Final = ("fennec", "snake")
"""The animals that can hide behind a cactus."""


@attrs.frozen(repr=False)
class OuchCard(tr.Card):
    """A cactus. Make one with :meth:`of`, which gives it its name and its back."""

    colour: str
    """The colour of its flowers, on both sides."""
    shown: int
    """How many flowers its back shows."""
    flowers: int
    """How many flowers it has once it is turned over. These score."""
    thorns: tuple[str, ...]
    """Its thorny edges as printed, in the order of ``EDGES``."""
    animal: str | None
    """The animal that hides behind it, if any."""

    @classmethod
    def of(
        cls, colour: str, shown: int, flowers: int, thorns: Iterable[str], animal: str | None = None
    ) -> Self:
        """The card with these sides.

        >>> OuchCard.of("blue", 3, 1, ["left"], "fennec")
        OuchCard('blue-1-l-fennec', back='blue-3')
        """
        given = set(thorns)
        if not given.issubset(EDGES):
            raise tr.SetupError(f"thorns is a list of edges from {EDGES}; got {thorns!r}")
        edges = tuple([edge for edge in EDGES if edge in given])
        name = "-".join(filter(None, [colour, str(flowers), initials(edges), animal]))
        return cls(name, colour, shown, flowers, edges, animal, back=f"{colour}-{shown}")


def initials(edges: Iterable[str]) -> str:
    """Edges as a card's name has them."""
    return "".join([edge[0] for edge in edges]) or "none"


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
