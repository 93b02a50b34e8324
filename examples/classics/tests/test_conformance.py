import pytest

from tabletop_rules.testing import check


@pytest.mark.parametrize("name", ["cheat", "goofspiel", "kuhn", "leduc"])
def test_conformance(name):
    assert not check(name, effort=0.3).never_seen
