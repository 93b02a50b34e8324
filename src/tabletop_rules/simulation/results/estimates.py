"""The figures that reports and comparisons are made of, and that plots draw."""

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
    """The 95% interval for ``score``, or ``None`` if it was the same in every game."""


@attrs.frozen
class Length:
    """How many moves the games took."""

    mean: float
    """The mean length."""
    interval: tuple[float, float] | None
    """The 95% interval for ``mean``, or ``None`` if it was the same in every game."""
    shortest: int
    """The length of the shortest game."""
    longest: int
    """The length of the longest game."""
    counts: tuple[tuple[int, int], ...] = attrs.field(repr=False)
    """Each length that occurred, in rising order, with its number of games."""


@attrs.frozen
class Estimate:
    """A figure that the games point to: the mean of a measure, or a bot's rating."""

    mean: float
    """The figure."""
    interval: tuple[float, float] | None
    """Its 95% interval, or ``None`` if the games cannot support one."""
    reason: str | None
    """Why there is no interval, in a few words."""
    games: int
    """How many games it rests on."""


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
    """The interval for ``difference``, or ``None`` if the games cannot support one. All the
    intervals of a comparison hold together with 95% confidence."""
    beyond_noise: bool
    """Whether the interval leaves out zero. It is never true with fewer than 30 pairs."""
    reason: str | None
    """Why there is no interval, in a few words."""
    games: int
    """How many pairs it rests on: those in which both games have the measure."""
