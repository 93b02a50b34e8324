"""The cards of Dou Dizhu, the combinations that they make, and which beats which."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement

import attrs

import tabletop_rules as tr

NAMES = "3 4 5 6 7 8 9 10 j q k a 2 black-joker red-joker".split()  # noqa: SIM905


@attrs.frozen(repr=False)
class Rank(tr.PlayingCard):
    """A card. Suits play no part, so the four of a rank are copies."""

    @property
    def value(self) -> int:
        """Its strength, by which a hand is sorted."""
        return NAMES.index(self.name)


RANKS = tuple(Rank(name, name, "") for name in NAMES)
JOKERS = RANKS[-2:]
DECK = tr.Deck({rank: 1 if rank in JOKERS else 4 for rank in RANKS})

Cards = tuple[Rank, ...]


@attrs.frozen
class Shape:
    """A run of `length` ranks with `width` cards each, and `kicker` further cards for each rank."""

    width: int
    length: int = 1
    kicker: int = 0

    def __str__(self) -> str:
        if self == ROCKET:
            return "rocket"
        name = ("single", "pair", "trio", "bomb")[self.width - 1]
        if self.length == 1:
            return name + ("", " with a single", " with a pair")[self.kicker]
        return f"chain of {self.length} {name}s" + ("", " with singles", " with pairs")[self.kicker]

    @property
    def size(self) -> int:
        """How many cards it takes."""
        return self.length * (self.width + self.kicker)


BOMB, ROCKET = Shape(4), Shape(1, 2)
SHAPES = (
    *(Shape(1, length) for length in (1, *range(5, 13))),
    *(Shape(2, length) for length in (1, *range(3, 11))),
    *(Shape(3, length) for length in range(1, 7)),
    *(Shape(3, length, kicker=1) for length in range(1, 6)),
    *(Shape(3, length, kicker=2) for length in range(1, 5)),
    BOMB,
    ROCKET,
)


@attrs.frozen
class Combination:
    """What some cards count as: a shape, and the lowest rank of its run."""

    shape: Shape
    low: Rank

    def __str__(self) -> str:
        return "rocket" if self.shape == ROCKET else f"{self.shape} (rank {self.low})"

    def beats(self, other: "Combination") -> bool:
        """A higher run of the same shape, or a bomb or the rocket on any other shape."""
        if self.shape == other.shape:
            return self.low.value > other.low.value
        return self.shape in (BOMB, ROCKET)


def combinations_in(
    cards: Iterable[Rank], shapes: Iterable[Shape] = SHAPES
) -> Iterator[tuple[Combination, Cards]]:
    """Each combination of these shapes that can be made from the cards, and what it takes."""
    held = Counter(cards)
    for shape in shapes:
        for run in runs(held, shape):
            for extra in kickers(held, shape, run):
                yield Combination(shape, run[0]), run * shape.width + extra


def runs(held: Counter[Rank], shape: Shape) -> Iterator[Cards]:
    """Ranks in a row. A chain ends at the ace, and the rocket is both jokers."""
    ranks = RANKS if shape.length == 1 else JOKERS if shape == ROCKET else RANKS[:-3]
    in_a_row = 0
    for end, rank in enumerate(ranks, 1):
        in_a_row = in_a_row + 1 if held.get(rank, 0) >= shape.width else 0
        if in_a_row >= shape.length:
            yield ranks[end - shape.length : end]


def kickers(held: Counter[Rank], shape: Shape, run: Cards) -> Iterator[Cards]:
    """Cards of other ranks: different pairs, or singles that hold no bomb and no rocket."""
    if not shape.kicker:
        yield ()
        return
    spare = [rank for rank in held if rank not in run and held[rank] >= shape.kicker]
    if shape.kicker == 2:
        yield from (ranks * 2 for ranks in combinations(spare, shape.length))
        return
    for singles in combinations_with_replacement(spare, shape.length):
        is_held = all(singles.count(rank) <= min(held[rank], 3) for rank in singles)
        if is_held and not all(joker in singles for joker in JOKERS):
            yield singles


def readings(cards: Cards) -> list[Combination]:
    """What exactly these cards can count as. A reading without kickers comes first."""
    shapes = [shape for shape in SHAPES if shape.size == len(cards)]
    return [combination for combination, _ in combinations_in(cards, shapes)]
