import pytest

from tabletop_rules.testing import check


@pytest.mark.parametrize("others", [[], ["party", "no-drama"]], ids=str)
def test_conformance(others):
    check("llama", variants=["laughing-llama", *others])
