"""`--plugin`: one loose file, with no packaging and no hook."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.sitting import tabletop

GENTLE = '''
import attrs
import tabletop_rules as tr
from tabletop_llama import LlamaRules


@attrs.frozen
class Mood(tr.Piece):
    calm: bool = tr.public(True)


@tr.variant("gentle", piece=Mood)
class Gentle(LlamaRules):
    """Llamas cost 5."""

    end_score = 25

    def card_penalty(self, card):
        return 5 if card.is_llama else super().card_penalty(card)


FIRST = tr.Bot("first", lambda game, view, random: view.legal_actions[0])
'''
USE = "llama --plugin gentle.py --variant gentle"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("gentle.py").write_text(GENTLE)
    yield
    for name, module in [*sys.modules.items()]:
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


def test_the_meaning_of_a_rule_has_no_markup():
    assert "is drawn from layout." in " ".join(tabletop(f"rules {USE}").out.split())


def test_it_is_listed_and_its_changes_are_shown():
    assert "gentle llama local Llamas cost 5." in " ".join(
        tabletop("list --plugin gentle.py").out.split()
    )
    assert "gentle refines" in tabletop(f"rules {USE}").out


def test_it_is_played_saved_resumed_and_replayed():
    begun = tabletop(f"play {USE} --seed 1 --seats human,first --save game.json", "quit")
    again = "play --resume game.json --seats human,first --plugin gentle.py"
    assert f"tabletop {again}" in begun.out
    ended = tabletop(again.replace("human", "random"))
    assert "tabletop replay game.json --plugin gentle.py" in ended.out
    assert "game is over" in tabletop("replay game.json --plugin gentle").out


def test_a_record_names_no_file_and_imports_none():
    tabletop(f"play {USE} --seats random,random --save game.json")
    record = Path("game.json").read_text()
    assert "gentle.py" not in record
    assert json.loads(record)["plugins"]["variants"]["gentle"]["distribution"] == "local"
    del sys.modules["gentle"]
    run = tabletop("replay game.json")
    assert (run.status, "gentle" in sys.modules) == (1, False)
    assert "give it with --plugin" in run.err


@pytest.mark.slow
def test_it_is_checked_in_another_process_too_and_a_failure_imports_it():
    assert "passed  llama + gentle" in tabletop(f"check {USE} --players 2 --effort 0.02").out
    fickle = GENTLE.replace("return 5 if", "return hash('x') % 99 if").replace("gentle", "fickle")
    Path("fickle.py").write_text(fickle)
    run = tabletop("check llama --plugin fickle.py --variant fickle --players 2 --effort 0.02")
    assert run.status == 1
    assert "another process" in run.out
    assert "import fickle\n" in run.out


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gentle.py", "my rules/house-rule.v2.py", "json.py"])
def test_workers_that_start_afresh_find_it_whatever_it_is_called(name):
    Path(name).parent.mkdir(exist_ok=True)
    path = Path("gentle.py").rename(name)
    code = "import multiprocessing as m; m.set_start_method('spawn')\n"
    code += "from tabletop_rules.cli import main; main()"
    command = [sys.executable, "-P", "-c", code, "compare", "llama", "--variant", "gentle"]
    command += ["--plugin", str(path), "--seats", "first,random", "--games", "6", "--seed", "1"]
    one, two = [subprocess.check_output([*command, "--jobs", jobs], text=True) for jobs in "12"]
    assert "Changed:  llama + gentle" in one
    assert one == two


def test_two_files_of_one_name_and_a_package_load_together():
    for folder in ("a", "b"):
        Path(folder).mkdir()
        Path(folder, "rule.py").write_text(
            GENTLE.replace('"gentle"', f'"{folder}"').split("FIRST")[0]
        )
    Path("b/__init__.py").write_text("from .rule import Gentle")
    for second in ("b/rule.py", "b/"):
        run = tabletop(f"rules llama --plugin a/rule.py --plugin {second} --variant a --variant b")
        assert run.out.startswith("llama + a + b")


def test_a_loose_game_gets_the_usual_seats_and_a_neighbours_variant():
    Path("solo.py").write_text(
        "from tests.engine.toys import Race\nclass Solo(Race):\n    name = 'solo'\n"
    )
    Path("far.py").write_text(
        "import tabletop_rules as tr\nfrom solo import Solo\n"
        "@tr.variant('far')\nclass Far(Solo):\n    goal = 9\n"
    )
    run = tabletop("simulate solo --plugin far.py --variant far --games 2")
    assert run.out.startswith("solo + far, 4 seats")


def test_a_variant_that_is_offered_but_not_named_gets_a_note():
    run = tabletop("rules llama --plugin gentle.py")
    assert run.out.startswith("llama\n")
    assert "add --variant gentle" in run.err
    assert tabletop(f"rules {USE}").err == ""


@pytest.mark.parametrize(
    ("source", "given", "words"),
    [
        ("", "missing.py", "no such file"),
        ("", os.curdir, "no such file"),
        ("", "missing.module", "no such module"),
        ("def f(:", "bad.py", "SyntaxError: invalid syntax (bad.py, line 1)"),
        ("\n1 / 0", "bad.py", "bad.py:2)"),
        ("import missing", "bad", "No module named 'missing'"),
        ("raise SystemExit", "bad.py", "it raised SystemExit"),
        (GENTLE.replace("def card_penalty", "def card_penlty"), "bad.py", "mean 'card_penalty'"),
        (GENTLE.replace("@tr.variant", "#").split("FIRST")[0], "bad.py", "put @tr.variant"),
    ],
)
def test_a_plugin_that_cannot_be_used_is_one_message(source, given, words):
    Path("bad.py").write_text(source)
    run = tabletop(f"rules llama --plugin {given}")
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert words in run.err
