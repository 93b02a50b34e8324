import re

import pytest

from tests.cli.sitting import tabletop
from tests.registry.installing import Site, offering

HOUSE = """
    from pathlib import Path

    @tr.refine(LlamaRules.card_penalty)
    def double(rules, previous, card):
        return 2 * previous(card)

    @tr.hookimpl
    def tabletop_variants():
        settings = {
            "share": tr.setting(0.5, "A share."),
            "motto": tr.setting("", "A motto."),
            "row": tr.setting((), "A row."),
            "file": tr.setting("", "A file.", from_text=lambda path: Path(path).read_text()),
        }
        changes = [double, tr.replace(LlamaRules.hand_size, 7), tr.redeclare("hands", tr.public())]
        return [tr.Variant("house", game="llama", changes=changes, settings=settings)]
"""


@pytest.fixture(autouse=True)
def _plugins(tmp_path, monkeypatch):
    site = Site(tmp_path, monkeypatch)
    site.install("acme", HOUSE)
    site.install("zenith", offering("flat"))
    site.install("broken", "raise RuntimeError('no paint')")
    monkeypatch.chdir(tmp_path)


def shown(arguments):
    """The output, with single spaces."""
    run = tabletop(f"rules {arguments}")
    assert (run.status, run.err) == (0, "")
    return " ".join(run.out.split())


def test_it_shows_each_setting_with_its_value_and_each_open_rule():
    text = shown("llama")
    for row in (
        "hand_size 6 Cards in hand How many",
        "end_score 40",
        "must_play false",
        "card_penalty What",
    ):
        assert row in text
    assert " _" not in text


def test_it_shows_which_variant_changes_which_rule_setting_and_field():
    text = shown("llama --variant house --variant flat")
    assert text.startswith("llama + flat + house")
    assert "hand_size 7 house" in text
    assert re.search("card_penalty flat replaces .*house refines", text)
    assert "house visibility hands: public" in text


def test_it_shows_a_variants_decisions_and_piece():
    assert re.search("no-drama decision .*no-drama piece", shown("llama --variant no-drama"))


@pytest.mark.parametrize(
    ("option", "row"),
    [
        ("hand_size=3", "hand_size 3"),
        ("must_play=true", "must_play true"),
        ("must_play=Yes", "must_play true"),
        ("house.share=1", "house.share 1.0"),
        ("house.motto=1=true", "house.motto 1=true"),
        ("house.row=[1,2]", "house.row [1, 2]"),
        ("house.file=motto.txt", "house.file onward"),
    ],
)
def test_an_option_is_read_as_its_settings_type(option, row, tmp_path):
    (tmp_path / "motto.txt").write_text("onward")
    assert row in shown(f"llama --variant house --option {option}")


def test_a_value_that_the_caller_chose_is_not_credited_to_a_variant():
    assert "hand_size 3 house" not in shown("llama --variant house --option hand_size=3")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("lama", "did you mean 'llama'"),
        ("llama --variant hous", "did you mean 'house'"),
        ("llama-dice --variant house", "a variant of llama, not of llama-dice"),
        ("llama --variant broken", "no paint"),
        ("llama --players 7", "2 to 6 players"),
        ("llama --option handsize=3", "did you mean 'hand_size'"),
        ("llama --option hand_size", "NAME=VALUE"),
        ("llama --option hand_size=", "a whole number"),
        ("llama --option hand_size=six", "a whole number"),
        ("llama --option hand_size=NaN", "option hand_size"),
        ("llama --option hand_size=10 --players 6", "from 1 to 9"),
        ("llama --option must_play=maybe", "true or false"),
        ("llama --option end_score=1 --option end_score=2", "given twice"),
        ("llama --variant house --option house.file=missing.txt", "option house.file"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_status(arguments, words):
    run = tabletop(f"rules {arguments}")
    (line,) = run.err.splitlines()
    assert (run.status, run.out) == (1, "")
    assert line.startswith("error: ")
    assert words in line
