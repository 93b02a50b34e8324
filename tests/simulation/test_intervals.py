import itertools
import math

import pytest

from tabletop_rules.simulation.intervals import Moments, student, wilson


def moments(values):
    sums = Moments()
    for value in values:
        sums.add(value)
    return sums


# The worked examples of Newcombe, "Two-sided confidence intervals for the single proportion".
@pytest.mark.parametrize(
    ("wins", "games", "known"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilson_intervals_have_their_known_values(wins, games, known):
    assert wilson(wins / games, games) == pytest.approx(known, abs=5e-5)


def test_a_win_rate_always_lies_in_its_interval_and_that_between_0_and_1():
    for games in range(1, 60):
        for wins in range(games + 1):
            low, high = wilson(wins / games, games)
            assert 0 <= low <= wins / games <= high <= 1


@pytest.mark.parametrize("rate", [0.1, 0.25, 0.5, 0.93])
def test_wilson_intervals_cover_the_true_rate_about_95_times_in_100(rate):
    games = 500
    covered = sum(
        math.comb(games, wins) * rate**wins * (1 - rate) ** (games - wins)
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


def test_the_interval_of_a_mean_is_that_of_students_sleep_data():
    tenths_of_hours = [12, 24, 13, 13, 0, 10, 18, 8, 46, 14]
    hours = moments(tenths_of_hours).per(10)
    assert hours.mean == 1.58
    assert hours.interval() == pytest.approx((0.7001142, 2.4598858))


def test_one_value_gives_no_interval():
    assert moments([3]).interval() is None


def test_sums_lose_nothing_in_whatever_order_they_are_merged():
    big = 10**15
    for parts in itertools.permutations([[big, big + 1], [big + 2], [big + 1]]):
        total = Moments()
        for part in parts:
            total.merge(moments(part))
        assert total.squares * total.count - total.total**2 == 8
