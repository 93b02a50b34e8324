import pytest

from tabletop_rules.simulation.results.pages import form_for, span


@pytest.mark.parametrize(
    ("interval", "is_rate", "shown"),
    [
        ((-3.71, 3.71), False, "-3.7 to +3.7"),
        ((0.011, 0.042), False, "+0.011 to +0.042"),
        ((0.02, 0.71), False, "+0.02 to +0.71"),
        ((-0.71, -0.02), False, "-0.71 to -0.02"),
        ((-0.0002, 0.0002), True, "-0.02% to +0.02%"),
    ],
)
def test_an_interval_is_never_rounded_to_no_width_or_to_zero(interval, is_rate, shown):
    assert span(interval, f"+{form_for(interval, is_rate)}") == shown
