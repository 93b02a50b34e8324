"""The cactus cards, and the die that says which way round one lies."""

from collections.abc import Iterable
from typing import Final, Self

import attrs

import tabletop_rules as tr

COLOURS: Final = ("red", "blue", "purple", "white")
"""The colours of the flowers."""

EDGES: Final = ("top", "right", "bottom", "left")
"""The edges of a card, clockwise."""

ANIMALS: Final = ("fennec", "snake")
"""The animals that can hide behind a cactus."""

QUARTER_TURNS: Final = (tr.Die(range(len(EDGES))),)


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
