"""Games, states and views in another process."""

import os
import pickle
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import tabletop_rules as tr
from tests.engine import toys
from tests.registry import gentle

HOUSE = toys.variant(toys.scheduling(toys.Race.set_up, toys.Vote(1)), decisions=[toys.Vote])

WORKER = """
import json, pickle, sys
results = []
for game, state, view in pickle.load(sys.stdin.buffer):
    step = game.step(state, view.legal_actions[0])
    assert {state: 1, view: 2, game: 3}[game.view(game.start(7), view.seat)] == 2
    texts = [json.dumps(view.to_json()), game.render(view), *map(str, game.actions)]
    results.append((game, game.start(7), step.state, step.events(0), game.sample(view, 1), texts))
pickle.dump(results, sys.stdout.buffer)
"""


def in_another_process(code, given, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code],
        input=pickle.dumps(given),
        capture_output=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | environment,
    )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


def test_other_processes_agree_on_everything_whatever_their_hash_seed():
    games = [
        tr.load("llama", players=3, options={"end_score": 30}),
        tr.load("llama", players=2, variants=["gentle"], plugins=[gentle]),
        toys.race(HOUSE),
        toys.secrets(),
    ]
    states = [game.start(7) for game in games]
    views = [game.view(s, game.to_move(s)) for game, s in zip(games, states, strict=True)]
    given = list(zip(games, states, views, strict=True))
    one, other = (in_another_process(WORKER, given, PYTHONHASHSEED=seed) for seed in "12")
    assert one == other
    for (game, state, view), result in zip(given, one, strict=True):
        step = game.step(state, view.legal_actions[0])
        assert result[:5] == (game, state, step.state, step.events(0), game.sample(view, 1))


def test_loading_a_game_imports_nothing_heavy():
    code = """
import pickle, sys, tabletop_rules
tabletop_rules.load("llama", players=2).start()
pickle.dump(list(sys.modules), sys.stdout.buffer)
"""
    heavy = {"typer", "rich", "numpy", "hypothesis", "pytest", "matplotlib", "pettingzoo", "dask"}
    assert heavy.isdisjoint(in_another_process(code, None))


def test_a_game_pickles_as_its_recipe_and_not_as_its_tables():
    assert len(pickle.dumps(tr.load("llama", players=3))) < 1000


def test_a_plugin_with_no_import_path_cannot_travel():
    class Local(toys.Race):
        pass

    made_up = ModuleType("made_up")
    made_up.tabletop_games = tr.hookimpl(lambda: [toys.Race])
    games = {
        "Local": tr.load("race", players=2, plugins=[Local]),
        "made_up": tr.load("race", players=2, plugins=[made_up]),
        "house": toys.race(toys.variant()),
    }
    for name, game in games.items():
        with pytest.raises(tr.PluginError, match=f"{name}.*no import path"):
            pickle.dumps(game)


def test_a_plugin_that_cannot_be_imported_on_arrival_is_named(monkeypatch):
    pickled = pickle.dumps(tr.load("llama", players=2, variants=["gentle"], plugins=[gentle]))
    monkeypatch.setitem(sys.modules, gentle.__name__, None)
    with pytest.raises(tr.PluginError, match="gentle cannot be imported"):
        pickle.loads(pickled)


def test_a_revision_that_is_no_longer_offered_is_refused_by_name(monkeypatch):
    pickled = pickle.dumps(toys.race())
    monkeypatch.setattr(toys.Race, "revision", 2)
    with pytest.raises(tr.PluginError, match=r"'race'.*revision 1.*offers revision 2"):
        pickle.loads(pickled)
