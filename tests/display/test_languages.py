"""The shipped catalogues are whole, and a language is an argument."""

import enum
import importlib
import re
import subprocess
import sys

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules, events
from tabletop_rules.cli.translating import Sources, updated
from tabletop_rules.display.catalogues import local_language
from tabletop_rules.display.extraction import Message, in_game
from tabletop_rules.engine.game import description_of
from tests.cli.sitting import tabletop
from tests.display.telling import everything_told
from tests.records.stacks import STACKS, load, short_game

PACKAGES = ["rules", "llama", "llama_dice", "llama_party", "llama_no_drama", "ouch", "ouch_kids"]
GAME = load("llama")


@pytest.mark.parametrize("package", PACKAGES)
def test_every_shipped_sentence_has_a_translation_with_its_placeholders(package):
    sources = Sources.of(importlib.import_module(f"tabletop_{package}"))
    assert sources.home.languages() == sources.home.languages("po") == ["de", "uk"]
    for language in ("de", "uk"):
        outcome = updated(sources, language)
        assert (outcome.missing, outcome.faults) == (0, []), f"translate tabletop_{package}"
        compiled = sources.home.file(language).read_bytes()
        # The header names the version of Babel, and the offsets before it depend on its length.
        assert body(compiled) == body(outcome.compiled), f"run tabletop translate on {package}"


def body(compiled):
    start = compiled.index(b"Project-Id-Version")
    return compiled[compiled.index(b"\0", start) :]


def english_in(text, game):
    """The Latin words of a text that are not notation."""
    notation = {word for action in game.actions for word in str(action).split()}
    notation |= {game.name, *game.variants, *game.options, "xq", "undo", "rules", "help", "exit"}
    notation |= {"random", "heuristic", "gentle", "off", "full", "end-turn", "save"}
    words = re.findall(r"[A-Za-z]+(?:[-_.][A-Za-z0-9]+)*", re.sub("v{8}", "", text))
    return set(words) - notation


@pytest.mark.parametrize("stack", STACKS)
def test_no_english_is_left_in_ukrainian(stack):
    game = short_game(stack)
    told = [*everything_told(game, language="uk"), game.how_to_play("uk")]
    assert english_in("\n".join(told).replace("(None)", ""), game) == set()
    assert english_in("\n".join(everything_told(game)), game) > {"Seat"}


@pytest.mark.parametrize("stack", STACKS)
def test_no_english_is_left_in_a_ukrainian_terminal(stack):
    name, *variants = stack.split("+")
    flags = " ".join([f"--variant {each}" for each in variants])
    typed = ["help", "xq", "99", "undo", *["1"] * 400]
    run = tabletop(
        f"play {name} {flags} --seats human,random --seed 2 --hints --language uk", *typed
    )
    assert "Гру завершено" in run.out
    assert english_in(run.out.replace("-\n", "-"), load(stack)) == set()


@pytest.mark.parametrize(
    ("points", "ukrainian", "german"),
    [
        *[(1, "1 очко", "1 Punkt."), (2, "2 очки", "2 Punkte"), (5, "5 очок", "5 Punkte")],
        *[(0, "0 очок", "0 Punkte"), (11, "11 очок", "11 Punkte"), (21, "21 очко", "21 Punkte")],
        (-2, "-2 очки", "-2 Punkte"),
    ],
)
def test_plurals(points, ukrainian, german):
    event = events.Penalised(0, tr.Hand(GAME.deck.kinds[:1]), points)
    assert f" {ukrainian} " in GAME.narrate(event, language="uk")
    assert f" {german}" in GAME.narrate(event, language="de")


@pytest.mark.parametrize("tag", ["de", "DE", "de-AT", "de_DE.UTF-8", "de_DE@euro"])
def test_a_region_and_an_encoding_are_passed_over(tag):
    assert GAME.narrate(events.Quit(0), language=tag) == "Platz 0 steigt aus der Runde aus."
    assert GAME.narrate(events.Quit(0)) == GAME.narrate(events.Quit(0), language="en-GB")


@pytest.mark.parametrize("language", ["fr", "", "../de", 5])
def test_an_unknown_language_lists_those_on_offer(language):
    for call in (GAME.how_to_play, GAME.describe):
        with pytest.raises(tr.SetupError, match=r"unknown language .*: choose from en, de or uk"):
            call(language)


def test_a_plain_enum_is_extracted_and_described_by_the_word_that_is_said():
    Mood = enum.Enum("Mood", "VERY_GLAD")

    @tr.variant("moody")
    class Moody(LlamaRules):
        @tr.action("feel", choices=list(Mood))
        def feel(self, state, mood):
            return state

    game = tr.load("llama", players=2, variants=[Moody])
    assert game.narrate(tr.Action("feel", Mood.VERY_GLAD)) == "Feel very glad"
    assert Message("very glad", "word") in in_game(description_of(game))
    assert game.describe()["verbs"][-1]["words"] == {"Mood.VERY_GLAD": "very glad"}


def test_a_missing_sentence_is_in_english_as_a_whole():
    text = tr.Text("Seat {seat} hugs a {card}.", seat=1, card=GAME.deck.card("llama"))
    assert GAME.narrate(tr.Refusal("no", text), language="uk") == "Seat 1 hugs a llama."


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({"LANG": "uk_UA.UTF-8"}, "uk"),
        ({"LANG": "uk_UA.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US", "LANGUAGE": "fr:de:en"}, "de"),
        ({"LANG": "fr_FR"}, "en"),
    ],
)
def test_the_locale_is_the_default(monkeypatch, environment, language):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, environment.get(name, ""))
    assert local_language(None) == language


def test_playing_imports_nothing_that_only_words_need():
    code = (
        "import sys, tabletop_rules as tr; game = tr.load('ouch', players=2); "
        "game.step(game.start(), 'flip 1 top'); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"gettext", "babel", "wcwidth", "tabletop_rules.display.speaker"}.isdisjoint(imported)
