import pytest

from tabletop_rules.testing import check
from tests.hard_cases import jokers, pass_left, peek, reverse, tricks, zeros

PLUGINS = [jokers, pass_left, peek, reverse, tricks, zeros]
ALL_AT_ONCE = "llama jokers zeros party no-drama reverse pass-left peek"
ONE_BY_ONE = ["llama reverse", "llama pass-left", "llama peek", "llama jokers zeros party no-drama"]


@pytest.mark.parametrize(
    ("combination", "effort"),
    [
        ("tricks", 0.05),
        (ALL_AT_ONCE, 0.05),
        *[
            pytest.param(combination, 0.5, marks=pytest.mark.slow)
            for combination in ["tricks", ALL_AT_ONCE, *ONE_BY_ONE]
        ],
    ],
)
def test_it_passes_the_conformance_suite(combination, effort):
    name, *variants = combination.split()
    assert check(name, variants=variants, plugins=PLUGINS, effort=effort).examined > 0
