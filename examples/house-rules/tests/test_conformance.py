from importlib.util import find_spec

import pytest

from tabletop_rules.testing import check

HOUSE_RULES = ["fixed-rounds", "jump-in", "mosquitoes", "reshuffle", "runs", "teams"]


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_each_alone(name):
    assert check("llama", variants=[name], effort=0.1).never_seen == ()


def test_all_with_the_other_variants_that_are_installed():
    variants = [*HOUSE_RULES, "party", "no-drama"]
    if find_spec("tabletop_laughing_llama"):
        variants.append("laughing-llama")
    assert "the move jump" not in check("llama", variants=variants, effort=0.1).never_seen
