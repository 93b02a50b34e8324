"""Who beat whom in a tournament, and the ratings that follow."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Final, TypeAlias

from tabletop_rules.rules.sides import Sides
from tabletop_rules.simulation.intervals import CONFIDENCE, Bounds, normal

Meetings: TypeAlias = tuple[tuple[int, int, Fraction], ...]
"""One game's result: each two bots that met, with the first one's share from 0 to 1."""

Met: TypeAlias = dict[tuple[int, int], tuple[Fraction, int]]
"""For each two bots that met, both ways round: the first one's points, and their games."""

Matrix: TypeAlias = list[list[float]]

_ELO: Final = 400 / math.log(10)
_MOST_STEPS: Final = 200


def meetings(seated: Sequence[int], sides: Sides, merits: Sequence[tuple[float, ...]]) -> Meetings:
    """Who finished ahead of whom. Partners do not meet, and nor does a bot meet itself."""
    halves = defaultdict(list)
    for side, rivals in permutations(sides, 2):
        for one, other in [(a, b) for a in side for b in rivals if seated[a] < seated[b]]:
            result = 1 + (merits[one] > merits[other]) - (merits[one] < merits[other])
            halves[seated[one], seated[other]].append(result)
    return tuple([(*pair, Fraction(sum(of), 2 * len(of))) for pair, of in sorted(halves.items())])


def head_to_head(results: Mapping[Meetings, int]) -> Met:
    """The results, added up by pair."""
    met: Met = {}
    for result, games in sorted(results.items()):
        for one, other, share in result:
            for pair, won in (((one, other), share), ((other, one), 1 - share)):
                points, before = met.get(pair, (Fraction(0), 0))
                met[pair] = points + won * games, before + games
    return met


def ratings(bots: int, results: Mapping[Meetings, int]) -> list[tuple[float, Bounds]]:
    """The Bradley-Terry ratings on the Elo scale, with a mean of 0, and their intervals."""
    met = head_to_head(results)
    if not _all_reach_all(bots, met):
        # The best fit is infinite. One draw more between each two bots gives a cautious one.
        for pair in permutations(range(bots), 2):
            points, games = met.get(pair, (Fraction(0), 0))
            met[pair] = points + Fraction(1, 2), games + 1
        return [(_ELO * each, Bounds(None, "too one-sided")) for each in _fitted(bots, met)[0]]
    strengths, inverse = _fitted(bots, met)
    variances = [0.0] * bots
    for weight, surprises in _surprises(bots, results, strengths):
        for bot, row in enumerate(inverse):
            variances[bot] += weight * sum([row[other] * by for other, by in surprises]) ** 2
    margins = [normal(CONFIDENCE) * math.sqrt(each) for each in variances]
    return [
        (_ELO * each, Bounds((_ELO * (each - margin), _ELO * (each + margin))))
        for each, margin in zip(strengths, margins, strict=True)
    ]


def _surprises(
    bots: int, results: Mapping[Meetings, int], strengths: Sequence[float]
) -> Iterator[tuple[float, list[tuple[int, float]]]]:
    """How far each game was from what the ratings expect, by bot: the sandwich's filling.

    The meetings in one game depend on each other, so they are summed before they are squared.
    """
    for result, games in sorted(results.items()):
        gaps = [(a, b, float(share) - _expected(strengths, a, b)) for a, b, share in result]
        yield games, [each for a, b, gap in gaps for each in ((a, gap), (b, -gap))]
    # A few games more with a winner, or nothing but draws would give an interval of no width.
    for a, b in permutations(range(bots), 2):
        chance = _expected(strengths, a, b)
        yield normal(CONFIDENCE) ** 2 / bots * chance * (1 - chance), [(a, 1), (b, -1)]


def _all_reach_all(bots: int, met: Met) -> bool:
    """Whether every bot has taken points from every other, at least by way of third ones."""
    reach = [{bot} | {b for (a, b), of in met.items() if a == bot and of[0]} for bot in range(bots)]
    for by_way_of in range(bots):
        reach = [each | reach[by_way_of] if by_way_of in each else each for each in reach]
    return all(len(each) == bots for each in reach)


def _fitted(bots: int, met: Met) -> tuple[list[float], Matrix]:
    """The likeliest strengths, by Newton's method, and the inverse of their information."""
    strengths = [0.0] * bots
    for _ in range(_MOST_STEPS):
        # The ones fix the mean, which the results leave open.
        slopes, information = [0.0] * bots, [[1.0] * bots for _ in range(bots)]
        for (a, b), (points, games) in met.items():
            chance = _expected(strengths, a, b)
            slopes[a] += float(points) - games * chance
            information[a][a] += games * chance * (1 - chance)
            information[a][b] -= games * chance * (1 - chance)
        inverse = _inverse(information)
        steps = [sum([x * y for x, y in zip(row, slopes, strict=True)]) for row in inverse]
        longest = max(map(abs, steps))
        strengths = [x + step / max(1, longest) for x, step in zip(strengths, steps, strict=True)]
        if longest < 1e-9:
            break
    return strengths, inverse


def _expected(strengths: Sequence[float], one: int, other: int) -> float:
    return 1 / (1 + math.exp(strengths[other] - strengths[one]))


def _inverse(matrix: Matrix) -> Matrix:
    """By Gauss and Jordan. The matrix is positive definite, so no pivot is zero."""
    # NumPy would add 70 MB to every installation, for one matrix with a row for each bot. A fit
    # that needs no inverse, such as Zermelo's, would not spare it: the intervals use all of it.
    size = len(matrix)
    rows = [[*row, *[float(at == n) for n in range(size)]] for at, row in enumerate(matrix)]
    for at in range(size):
        pivot = [each / rows[at][at] for each in rows[at]]
        rows = [[x - row[at] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
        rows[at] = pivot
    return [row[size:] for row in rows]
