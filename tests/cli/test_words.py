"""Names, languages and the rules in the terminal, and `tabletop translate`."""

import json
import subprocess
import sys

import pytest

import tabletop_rules as tr
from tests.cli.sitting import folder, tabletop  # noqa: F401
from tests.plugins.ouch.staging import stacked

pytestmark = pytest.mark.usefixtures("folder")


def test_a_game_opens_with_its_goal_and_tells_its_rules():
    out = " ".join(tabletop("play llama --option end_score=25", "rules").out.split())
    assert out.count("Points are bad: the fewest win,") == out.count("with 25 points") == 2
    assert "Take the top card of the draw pile" in " ".join(
        tabletop("play llama", "help").out.split()
    )


def test_names_are_saved_and_come_back(folder):  # noqa: F811
    out = tabletop("play llama --seats random,human --names [red]Bo --save g.json", "quit").out
    assert "[red]Bo quits the round." in out
    assert json.loads((folder / "g.json").read_text())["meta"]["names"] == [None, "[red]Bo"]
    assert "[red]Bo> " in tabletop("play --resume g.json --seats random,human").out
    assert "[red]Bo steigt aus" in tabletop("replay g.json --language de").out


def test_a_hosts_own_names_are_passed_over(folder):  # noqa: F811
    tabletop("play llama --save g.json")
    assert json.loads((folder / "g.json").read_text())["meta"].keys() == {"played_by"}
    tr.Match.load("g.json").with_meta({"names": {"host": 1}}).save("g.json")
    assert "Seat 0 is dealt" in tabletop("replay g.json").out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--names a,b", "one for each seat (3) or for each human (1)"),
        ("--names a,b,a", "has 'a' twice"),
        (f"--names {'a' * 41}", "at most 40 characters"),
        ("--language fr", "choose from en, de or uk"),
    ],
)
def test_wrong_names_and_languages_are_refused(flags, words, folder):  # noqa: F811
    run = tabletop(f"play llama {flags} --save g.json")
    assert (run.status, words in run.err, (folder / "g.json").exists()) == (1, True, False)


def test_the_language_follows_the_locale(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de_CH")
    assert "Punkte sind schlecht" in tabletop("play llama").out
    assert "Points are bad" in tabletop("play llama --language en").out


@pytest.mark.parametrize(
    "typed", ["discard [purple * snake]", "discard purple * snake", "discard purple-1-l-snake", "p"]
)
def test_the_menu_calls_a_card_what_the_table_does(typed):
    game = tr.load("ouch", players=2, options={"turn_cards": False})
    script = stacked(game, ["purple-1-l-snake", "blue-1-t", "red-1-t"]).chance._script
    match = tr.Match.start(game, script=script).play("flip 1 top").play("flip 2 left")
    match.play("flip 3 top").save("g.json")
    out = tabletop("play --resume g.json --seats human,human", typed).out
    assert "1) discard [purple * snake]" in out
    assert str(tr.Match.load("g.json").actions[-1]) == "discard purple-1-l-snake"
    assert "In the box: 2 cards\n    [purple * snake] [red *]" in out


PLUGIN = '''
import tabletop_rules as tr
from tabletop_llama import LlamaRules

@tr.variant("shy")
class Shy(LlamaRules):
    """Nobody may draw."""

    def may_draw(self, state):
        return False

    def explain(self, state, action):
        return tr.Refusal("shy", "seat {seat} has {n:card|cards}", seat=state.turn, n=5)
'''
SOURCE = 'msgid "seat {seat} has {n:card|cards}"\nmsgstr "'


def run(*words, typed=""):
    command = [sys.executable, "-m", "tabletop_rules", *words]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8")
    return done.stdout + done.stderr


@pytest.mark.slow
def test_a_stranger_translates_a_plugin_into_a_new_language(folder):  # noqa: F811
    plugin, catalogue = folder / "shy.py", folder / "locale/pl/LC_MESSAGES/shy.po"
    plugin.write_text(PLUGIN)
    assert "begin one" in run("translate", "shy.py")
    assert "unknown language" in run("translate", "shy.py", "--language", "../x")
    assert "0 translated, 3 to do" in run("translate", "shy.py", "--language", "pl")
    empty = catalogue.read_text()
    assert all(f'msgid "{each}"' in empty for each in ("Shy", "Nobody may draw."))
    for wrong, why in [("{n} kart", "placeholders {n}, {seat}"), ("{seat} {n:a|b}", "3 plural")]:
        catalogue.write_text(empty.replace(SOURCE, SOURCE + wrong))
        assert why in run("translate", "shy.py")
        assert wrong in catalogue.read_text()
    catalogue.write_text(empty.replace(SOURCE, SOURCE + "{seat} ma {n:kartę|karty|kart}"), "utf-8")
    assert "1 translated, 2 to do" in run("translate", "shy.py")
    play = ["play", "llama", "--plugin", "shy.py", "--variant", "shy", "--names", "Ola"]
    assert "No: Ola ma 5 kart\n" in run(*play, "--language", "pl", typed="draw\n")

    plugin.write_text(PLUGIN.replace(" has ", " holds "))
    assert "0 translated, 3 to do" in run("translate", "shy.py")
    plugin.write_text(PLUGIN)
    assert "1 translated, 2 to do" in run("translate", "shy.py")

    catalogue.write_text("not a catalogue")
    assert "left it as it is" in run("translate", "shy.py")
    assert catalogue.read_text() == "not a catalogue"
    catalogue.with_suffix(".mo").write_bytes(b"broken")
    assert "cannot read the catalogue" in run(*play, "--language", "pl")
