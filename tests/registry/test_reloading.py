"""Editing a plugin while its games and states are still about."""

import importlib
import pickle
import subprocess
import sys
from textwrap import dedent

import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, race, variant
from tests.registry import gentle
from tests.registry.installing import Site, offering

SOURCE = """
import attrs
import tabletop_rules as tr


@attrs.frozen
class Suited(tr.Card):
    pass


@attrs.frozen
class Table(tr.State):
    hand: tr.Hand = tr.public(tr.Hand())
    total: int = tr.public(0)


class Solo(tr.Rules[Table]):
    name, player_counts = "solo", (1,)
    step = tr.setting(1, "What a move adds.")

    def deck(self):
        return tr.Deck([Suited("6♠")])

    def empty_table(self):
        return Table(hand=tr.Hand(self.deck()))

    def legal_actions(self, state):
        return [tr.Action("play", card) for card in state.hand]

    @tr.action("play", choices=lambda rules: rules.deck().kinds)
    def play(self, state, card):
        return state.evolve(total=state.total + self.worth())

    @tr.rule(cached=True)
    def worth(self):
        return self.step * 1

    def scores(self, state):
        return (state.total,)


@tr.variant("more")
class More(Solo):
    step = 2

    def worth(self):
        return super().worth() + 100
"""

HOUSE = """
import attrs
import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules


@attrs.frozen
class Extra({base}):
    pass


@tr.variant("house", {arguments})
class House(LlamaRules):
    def card_penalty(self, card):
        return super().card_penalty(card) + 1

    def deck(self):
        return super().deck().add(*[{card}])
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes the module `edited`, and imports or reloads it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def written(source):
        (tmp_path / "edited.py").write_text(source, encoding="utf-8")
        importlib.invalidate_caches()
        old = sys.modules.get("edited")
        return importlib.reload(old) if old else importlib.import_module("edited")

    yield written
    sys.modules.pop("edited", None)


def house(module):
    return tr.load("llama", players=2, variants=["house"], plugins=[module])


def test_games_from_two_edits_differ_but_a_state_of_the_same_classes_plays_on(write):
    source = HOUSE.format(base="object", arguments="", card="")
    old = house(write(source))
    assert old == house(sys.modules["edited"]) == pickle.loads(pickle.dumps(old))
    state = old.apply(old.start(7), "quit")
    new = house(write(source.replace("+ 1", "+ 2")))
    assert old != new
    assert sum(new.scores(new.apply(state, "quit"))) > sum(old.scores(old.apply(state, "quit")))


def test_a_state_is_judged_by_the_rules_of_the_game_that_is_asked():
    only_pass = tr.replace(Race.legal_actions, lambda rules, state: [tr.Action("pass")])
    state, strict = race(variant()).start(), race(variant(only_pass))
    assert strict.legal_actions(state) == (tr.Action("pass"),)
    with pytest.raises(tr.IllegalAction):
        strict.apply(state, tr.Action("add", 1))


@pytest.mark.parametrize(
    ("parts", "named"),
    [
        ({"base": "tr.Piece", "arguments": "piece=Extra", "card": ""}, "class Extra"),
        ({"base": "LlamaCard", "arguments": "", "card": "Extra('x', 1)"}, "card x"),
    ],
)
def test_a_state_with_a_reloaded_piece_or_card_is_another_games(write, parts, named):
    state = house(write(HOUSE.format(**parts))).start(7)
    with pytest.raises(tr.SetupError, match=f"belongs to another game: its {named} "):
        house(write(HOUSE.format(**parts))).apply(state, "quit")


def test_every_call_refuses_a_state_or_a_view_from_before_a_reload(write):
    old = tr.load(write(SOURCE).Solo, players=1)
    state = old.start()
    view, new = old.view(state, 0), tr.load(write(SOURCE).Solo, players=1)
    assert old != new
    for call in (
        lambda: new.apply(state, "play 6♠"),
        lambda: new.apply(state, old.actions[0]),
        lambda: new.explain(state, "play 6♠"),
        lambda: new.legal_actions(state),
        lambda: new.sample(view, 0),
    ):
        with pytest.raises(tr.SetupError, match="another game: its class Table"):
            call()
    assert old.scores(old.apply(state, "play 6♠")) == (1,)


def test_a_hook_that_builds_its_variant_afresh_gives_equal_games():
    class Hooks:
        def __init__(self, factor):
            self.factor = factor

        @tr.hookimpl
        def tabletop_variants(self):
            factor, fee = self.factor, tr.setting(1, "A fee.")
            worth = tr.replace(Race.worth, lambda rules, number: factor * rules.option(fee))
            hop = tr.action("hop", choices=lambda rules: [])(lambda rules, state: state)
            return [variant(worth, hop, settings={"fee": fee})]

    one, same, other = [
        tr.load(Race, players=2, variants=["house"], plugins=[Hooks(factor)])
        for factor in (2, 2, 3)
    ]
    assert one == same != other
    assert (
        len({tr.load("llama", players=2, variants=["gentle"], plugins=[gentle]) for _ in "ab"}) == 1
    )


def test_an_installed_plugin_is_asked_again_once_it_is_reloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    name = Site(tmp_path, monkeypatch).install("acme", offering("flat", penalty=5))
    old, file = tr.load("llama", players=2, variants=["flat"]), tmp_path / name / f"{name}.py"
    file.write_text(file.read_text().replace("card: 5", "card: 6"))
    importlib.reload(sys.modules[name])
    new = tr.load("llama", players=2, variants=["flat"])
    assert [game.rules.card_penalty(game.deck.cards[0]) for game in (old, new)] == [5, 6]


NOTEBOOK = """
import os, pathlib, sys
from IPython.core.interactiveshell import InteractiveShell

shell, file = InteractiveShell.instance(), pathlib.Path("edited.py")
PLAY = "game = tr.load(Solo, players=1, variants=[More]); state = game.start()"
PLAY += "; print(game.scores(game.apply(state, 'play 6♠')))"
for cell in ("%load_ext autoreload", f"%autoreload {sys.argv[1]}", "import tabletop_rules as tr"):
    shell.run_cell(cell)
shell.run_cell("from edited import More, Solo")
shell.run_cell(PLAY)
edits = [("+ 100", "+ 200"), ("step = 2", "step = 3"), ("step * 1", "step * 10")]
edits += [("(1,)", "(1, 2)")]
for number, edit in enumerate(edits, 1):
    file.write_text(file.read_text(encoding="utf-8").replace(*edit), encoding="utf-8")
    os.utime(file, (0, file.stat().st_mtime + 5 * number))
    shell.run_cell("old, old_state = game, state")
    shell.run_cell(PLAY)
shell.run_cell("try: old.apply(old_state, old.actions[0])\\nexcept tr.SetupError as e: print(e)")
"""


@pytest.mark.parametrize("mode", ["2", "2 --full"])
def test_autoreload_gives_the_new_rules_to_a_game_that_is_loaded_again(mode, tmp_path):
    pytest.importorskip("IPython", minversion="9")
    (tmp_path / "edited.py").write_text(SOURCE, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", dedent(NOTEBOOK), mode]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    scores = ["(102,)", "(202,)", "(203,)", "(230,)", "(230,)"]
    advice = "the code of solo + more has been reloaded: load it again"
    assert (done.stdout.splitlines(), done.stderr) == ([*scores, advice], "")
