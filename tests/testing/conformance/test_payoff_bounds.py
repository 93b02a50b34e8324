"""The conformance suite holds a game to the bounds that it gives for its payoffs."""

import math

import pytest

import tabletop_rules as tr
from tabletop_rules.bots.rewards import beyond_bounds, declared_bounds
from tabletop_rules.testing import ConformanceError, check
from tests.engine.toys import Race, variant

SEARCH = {"players": 2, "options": {"goal": 3}, "effort": 0.001}


class Paid(Race):
    def payoffs(self, state):
        return state.points

    def payoff_bounds(self):
        return 0, self.goal + 1


TENFOLD = tr.refine(Race.payoffs)(lambda rules, previous, state: [10 * p for p in previous(state)])


def bounds(given):
    return tr.replace(Race.payoff_bounds, lambda rules: given)


def declared(*variants):
    return declared_bounds(tr.load(Paid, players=2, variants=variants))


@pytest.mark.slow
def test_true_bounds_pass():
    assert check(Paid, **SEARCH).games


@pytest.mark.slow
@pytest.mark.parametrize("given", [(0, 2), (5, 9)])
def test_a_payoff_beyond_either_bound_fails(given):
    with pytest.raises(ConformanceError, match=f"payoff_bounds gives {given[0]} to {given[1]}"):
        check(Paid, variants=[variant(bounds(given))], **SEARCH)


@pytest.mark.slow
def test_a_variant_that_changes_the_payoffs_alone_leaves_the_bounds_unknown():
    assert declared() == (0, 6)
    assert declared(variant(TENFOLD)) is None
    assert declared(variant(TENFOLD, bounds((0, 60)))) == (0, 60)
    assert check(Paid, variants=[variant(TENFOLD)], **SEARCH).games


@pytest.mark.slow
def test_a_variant_that_raises_the_payoffs_through_another_rule_must_widen_the_bounds():
    generous = tr.replace(Race.worth, lambda rules, number: 10 * number)
    with pytest.raises(ConformanceError, match="widen the bounds, in the variant"):
        check(Paid, variants=[variant(generous)], **SEARCH)


@pytest.mark.parametrize("given", [3, (1,), (2, 1), (0, math.inf), (math.nan, 1), "01", ("0", "1")])
def test_what_is_no_pair_of_bounds_is_refused(given):
    with pytest.raises(tr.PluginError, match=r"bounds of race \+ house gave .* two finite"):
        declared(variant(bounds(given)))


def test_a_rounding_error_is_within_the_bounds():
    assert beyond_bounds((0.1 + 0.2, 0), (0, 0.3)) is None
    assert beyond_bounds((0.301, 0), (0, 0.3))
