from tabletop_rules.testing import check


def test_conformance():
    check("crazy-eights")
