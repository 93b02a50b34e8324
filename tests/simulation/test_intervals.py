import itertools
import math
from functools import reduce

import pytest

from tabletop_rules.simulation.intervals import (
    Moments,
    Scale,
    of_difference,
    of_mean,
    student,
    wilson,
)

YES_OR_NO = Scale(0, 1, swings=True)


def chance_of(hits, games, rate):
    return math.comb(games, hits) * rate**hits * (1 - rate) ** (games - hits)


# The worked examples of Newcombe, "Two-sided confidence intervals for the single proportion".
@pytest.mark.parametrize(
    ("wins", "games", "known"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
    ],
)
def test_wilson_intervals_have_their_known_values(wins, games, known):
    assert wilson(wins / games, games) == pytest.approx(known, abs=5e-5)


def test_one_win_or_one_loss_gets_poissons_bound_and_not_wilsons():
    # Newcombe has 0.0061 to 0.1718.
    lowest = -math.log(0.95) / 29
    assert wilson(1 / 29, 29) == pytest.approx((lowest, 0.1718), abs=5e-5)
    assert wilson(28 / 29, 29) == pytest.approx((1 - 0.1718, 1 - lowest), abs=5e-5)


@pytest.mark.parametrize("expected_wins", [0.17, 0.54, 1.01])
def test_a_rare_win_is_covered_where_wilsons_own_interval_dips(expected_wins):
    rate = expected_wins / 100
    held = [n for n in range(101) if wilson(n / 100, 100)[0] <= rate <= wilson(n / 100, 100)[1]]
    assert sum(chance_of(wins, 100, rate) for wins in held) > 0.95


def test_a_win_rate_always_lies_in_its_interval_and_that_between_0_and_1():
    for games in range(1, 60):
        for wins in range(games + 1):
            low, high = wilson(wins / games, games)
            assert 0 <= low <= wins / games <= high <= 1


@pytest.mark.parametrize("rate", [0.1, 0.25, 0.5, 0.93])
def test_wilson_intervals_cover_the_true_rate_about_95_times_in_100(rate):
    games = 500
    covered = sum(
        chance_of(wins, games, rate)
        for wins in range(games + 1)
        if wilson(wins / games, games)[0] <= rate <= wilson(wins / games, games)[1]
    )
    assert covered == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize(
    ("confidence", "freedom", "known"),
    [
        (0.95, 1, 12.706205),
        (0.95, 2, 4.302653),
        (0.95, 5, 2.570582),
        (0.95, 30, 2.042272),
        (0.95, 500, 1.964720),
        (0.95, 1000, 1.962339),
        (0.95, 10**9, 1.959964),
        (0.99, 10, 3.169273),
        (0.99, 1000, 2.580755),
    ],
)
def test_student_quantiles_have_their_known_values(confidence, freedom, known):
    assert student(confidence, freedom) == pytest.approx(known, abs=1e-6)


# The last is the confidence of one measure among 200 in a comparison.
@pytest.mark.parametrize("confidence", [0.95, 0.99, 0.9997, 0.99995])
def test_student_quantiles_are_scipys(confidence):
    stats = pytest.importorskip("scipy.stats")
    for freedom in (*range(1, 41), 99, 499, 500, 501, 2000, 10**6):
        known = stats.t.ppf((1 + confidence) / 2, freedom)
        error = 1e-9 if freedom <= 500 else 1e-6
        assert student(confidence, freedom) == pytest.approx(known, rel=error)


def test_the_interval_of_students_sleep_data_grows_towards_its_one_far_value():
    hours = Moments.of([1.2, 2.4, 1.3, 1.3, 0, 1.0, 1.8, 0.8, 4.6, 1.4])
    low, high = of_mean(hours).interval
    assert (hours.mean, low) == pytest.approx((1.58, 0.7001142))  # Student's own
    assert high > 2.4598858
    # Mixed with enough far values to have that mean, the data are just t standard errors from it.
    far = 2 * (4.6 - 1.58) ** 2 / math.sqrt(9 * hours.variance)
    share = (high - 1.58) / far
    variance = (1 - share) * (hours.variance + share * far**2)
    assert (high - 1.58) / math.sqrt(variance / 10) == pytest.approx(2.262157)


def test_the_far_end_of_a_rate_is_wilsons():
    assert of_mean(Moments.of([1] * 50 + [0] * 9950), YES_OR_NO).interval[1] == pytest.approx(
        wilson(0.005, 10_000)[1], rel=1e-3
    )


def test_where_the_data_cannot_support_an_interval_there_is_a_reason():
    assert of_mean(Moments.of([3])) == (None, "too few games")
    assert of_mean(Moments.of([3] * 500)) == (None, "never varied")
    same = [Moments.of([value] * 500) for value in (3, 3, 0)]
    assert of_difference(*same, Scale(), 0.95) == (None, "never varied")


def test_a_rate_that_never_differed_gets_tangos_interval():
    zeros = Moments.of([0] * 2000)
    bound = 1.96**2 / (2000 + 1.96**2)
    found = of_difference(zeros, zeros, zeros, YES_OR_NO, 0.95).interval
    assert found == pytest.approx((-bound, bound), rel=2e-3)


@pytest.mark.parametrize("games", [32, 100, 300])
@pytest.mark.parametrize("rate", [0.002, 0.01, 0.03, 0.1, 0.5])
def test_a_rare_difference_is_covered(games, rate):
    """Lengths of 30 and 50, and a change that adds 14 moves to some games."""
    old, covered = [30, 50] * (games // 2), 0
    for hits in [n for n in range(games + 1) if chance_of(n, games, rate) > 1e-4]:
        gaps = [14] * hits + [0] * (games - hits)
        new = [length + gap for length, gap in zip(old, gaps, strict=True)]
        low, high = of_difference(*map(Moments.of, (old, new, gaps)), Scale(), 0.95).interval
        covered += chance_of(hits, games, rate) * (low <= 14 * rate <= high)
    assert covered > 0.94


@pytest.mark.parametrize(
    ("parts", "variance"),
    [
        ([[10**15, 10**15 + 1], [10**15 + 2], [10**15 + 1]], 2 / 3),
        ([[2.0**50, 2.0**50 + 0.25], [2.0**50 + 0.5], [2.0**50 + 0.25]], 1 / 24),
    ],
)
def test_sums_lose_nothing_in_whatever_order_they_are_merged(parts, variance):
    for order in itertools.permutations(parts):
        assert reduce(Moments.merged, map(Moments.of, order)).variance == variance
