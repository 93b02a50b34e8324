import re

import pytest

from tests.cli.sitting import tabletop
from tests.registry.installing import Site, offering


@pytest.fixture
def site(tmp_path, monkeypatch):
    return Site(tmp_path, monkeypatch)


def listed():
    """The output, with single spaces."""
    run = tabletop("list")
    assert (run.status, run.err) == (0, "")
    return " ".join(run.out.split())


def test_it_shows_games_variants_and_bots_and_where_each_comes_from():
    rows = [
        "Games",
        "llama 2 to 6 tabletop-rules L.L.A.M.A.",
        "Variants",
        "party llama tabletop-rules",
        "Bots",
        "random any tabletop-rules",
    ]
    assert re.search(".*".join(map(re.escape, rows)), listed())
    assert "failed" not in listed()


def test_a_strangers_summary_is_shown_as_written(site):
    site.install("acme", offering("flat"))
    assert "flat llama acme A [flat] rate." in listed()


def test_a_name_that_two_plugins_claim_is_shown_for_each(site):
    site.install("zenith", offering("flat"))
    site.install("acme", offering("flat"))
    assert re.search("flat llama acme .*flat llama zenith", listed())


def test_long_names_are_never_cut_short(site):
    name, distribution = "a-house-rule-with-a-very-long-name", "tabletop-llama-house-rules-of-acme"
    site.install(distribution, offering(name))
    assert f"{name} llama {distribution}" in listed()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("raise RuntimeError('no [/paint]')", "RuntimeError: no [/paint]"),
        (offering("flat").replace("_variants", "_varaints"), "did you mean 'tabletop_variants'"),
    ],
    ids=["an import that raises", "a misspelt hook"],
)
def test_a_broken_plugin_is_named_below_those_that_work(site, source, words):
    site.install("acme", source)
    site.install("zenith", offering("steep"))
    working, broken = listed().split("Plugins that failed to load")
    assert "steep llama zenith" in working
    assert "plugin 'extra' of acme" in broken
    assert words in broken
