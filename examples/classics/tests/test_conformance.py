import pytest

from tabletop_rules.testing import check


@pytest.mark.parametrize("name", ["cheat", "goofspiel", "kuhn", "leduc"])
def test_conformance(name):
    assert not check(name, effort=0.2).never_seen


@pytest.mark.parametrize("name", ["dou-dizhu", "hanabi"])
def test_conformance_of_the_longer_games(name):
    assert not check(name, effort=0.05).never_seen


def test_conformance_of_hearts():
    assert not check("hearts", options={"passing": "left"}, effort=0.01).never_seen
