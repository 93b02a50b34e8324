"""The figures that reports and comparisons are made of, and that plots draw."""

from typing import Final, NamedTuple

import attrs


@attrs.frozen
class Standing:
    """How one bot fared over all seats, or one seat or side over all bots."""

    name: str
    """The bot's name, or ``"seat 0"`` and so on."""
    win_rate: float
    """Its share of the wins, as a fraction of all games. Sides that tie split a win."""
    win_rate_interval: tuple[float, float]
    """The 95% interval for ``win_rate``."""
    score: float
    """Its mean score."""
    score_interval: tuple[float, float] | None
    """The 95% interval for ``score``, or ``None`` after a single game."""


@attrs.frozen
class Length:
    """How many moves the games took."""

    mean: float
    """The mean length."""
    interval: tuple[float, float] | None
    """The 95% interval for ``mean``, or ``None`` after a single game."""
    shortest: int
    """The length of the shortest game."""
    longest: int
    """The length of the longest game."""
    counts: tuple[tuple[int, int], ...] = attrs.field(repr=False)
    """Each length that occurred, in rising order, with its number of games."""


class Wording(NamedTuple):
    """How one measure is written."""

    label: str
    form: str
    lower: str
    higher: str


WORDINGS: Final = {
    "length": Wording(
        "game length", ".1f", "Games are shorter, by {} moves", "Games are longer, by {} moves"
    ),
    "score": Wording(
        "mean score", ".1f", "Scores are lower, by {} points", "Scores are higher, by {} points"
    ),
    "first_seat": Wording(
        "first-seat advantage",
        ".1%",
        "The first seat wins less, by {} of games",
        "The first seat wins more, by {} of games",
    ),
    "edge": Wording(
        "better bot's edge",
        ".1%",
        "Luck counts for more: {bot} wins less, by {} of games",
        "Skill counts for more: {bot} wins more, by {} of games",
    ),
}


@attrs.frozen
class Difference:
    """One measure, without and with the change."""

    base: float
    """Its mean without the change."""
    changed: float
    """Its mean with the change."""
    difference: float
    """``changed`` less ``base``."""
    interval: tuple[float, float] | None
    """The interval for ``difference``, or ``None`` after a single pair. All the intervals of a
    comparison hold together with 95% confidence."""
    beyond_noise: bool
    """Whether the interval leaves out zero. It is never true with fewer than 30 pairs."""
