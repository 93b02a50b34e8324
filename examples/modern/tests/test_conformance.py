"""A short search. Before a release, `tabletop check --strict` searches for longer."""

import pytest

from tabletop_rules.testing import check


@pytest.mark.parametrize("name", ["azul", "codenames", "connect-four", "holdem"])
def test_conformance(name):
    players = {"azul": 2, "holdem": 3}.get(name)
    assert not check(name, players=players, effort=0.02, strict=True).never_seen


def test_conformance_of_dominion():
    report = check("dominion", variants=["witch"], players=2, effort=0.02, strict=True)
    assert set(report.never_seen) <= {"the move double", "the move skip", "the decision throne"}
