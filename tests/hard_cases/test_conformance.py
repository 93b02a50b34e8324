import pytest

from tabletop_rules.testing import check
from tests.hard_cases import jokers, pass_left, peek, reverse, tricks, zeros

PLUGINS = [jokers, pass_left, peek, reverse, tricks, zeros]


@pytest.mark.slow
@pytest.mark.parametrize(
    "combination",
    [
        "tricks",
        "llama reverse",
        "llama pass-left",
        "llama peek",
        "llama jokers zeros party no-drama",
        "llama jokers zeros party no-drama reverse pass-left peek",
    ],
)
def test_it_passes_the_conformance_suite(combination):
    name, *variants = combination.split()
    assert check(name, variants=variants, plugins=PLUGINS, effort=0.5).examined > 0
