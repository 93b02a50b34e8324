import pytest

from tabletop_rules.testing import check

HOUSE_RULES = ["fixed-rounds", "jump-in", "mosquitoes", "reshuffle", "runs", "teams"]


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_each_alone(name):
    assert check("llama", variants=[name], effort=0.1).never_seen == ()


def test_all_with_party_and_no_drama():
    report = check("llama", variants=[*HOUSE_RULES, "party", "no-drama"], effort=0.1)
    assert "the move jump" not in report.never_seen


def test_all_with_laughing_llama_too():
    pytest.importorskip("tabletop_laughing_llama")
    variants = [*HOUSE_RULES, "party", "no-drama", "laughing-llama"]
    assert "the move jump" not in check("llama", variants=variants, effort=0.1).never_seen
