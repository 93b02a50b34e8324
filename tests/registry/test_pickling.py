"""Games, states and views in another process."""

import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType

import cloudpickle
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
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
    heavy |= {"cloudpickle", "loky"}
    assert heavy.isdisjoint(in_another_process(code, None))


def test_a_game_pickles_as_its_recipe_and_not_as_its_tables():
    assert len(pickle.dumps(tr.load("llama", players=3))) < 1000


def test_a_plugin_with_no_import_path_is_refused_by_pickle():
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


def homely_games():
    """Games whose variants have no import path, in each form that has gone wrong."""
    fee = tr.setting(3, "What a llama costs.")

    @tr.variant("small")
    class Small(LlamaRules):
        hand_size = 3
        llama = tr.setting(4, "What a llama costs.")

        def card_penalty(self, card):
            return self.option(Small.llama) if card.is_llama else super().card_penalty(card)

    @tr.variant("smaller")
    class Smaller(Small):
        end_score = 12

    class Short(LlamaRules):
        end_score = 9

    class Plain:
        hand_size = 2

    class Mixed(Plain, LlamaRules):
        pass

    @tr.variant("mixed")
    class WithBases(Mixed, Short):
        pass

    cost = tr.replace(LlamaRules.card_penalty, lambda rules, card: rules.option(fee))
    changes = [cost, tr.replace(LlamaRules.hand_size, 4)]
    functions = tr.Variant("fee", game="llama", changes=changes, settings={"fee": fee})
    notebook = ModuleType("notebook")
    notebook.functions, notebook.lock = functions, threading.Lock()
    return [
        *[tr.load("llama", players=2, variants=[each]) for each in (Small, Smaller, WithBases)],
        tr.load("llama", players=2, variants=[functions], plugins=[functions]),
        tr.load("llama", players=2, variants=["fee"], plugins=[notebook]),
    ]


PLAY = """
def played(game):
    state = game.start(1)
    while not state.over:
        state = game.apply(state, game.legal_actions(state)[0])
    return dict(game.options), game.scores(state)
"""


def test_cloudpickle_sends_the_code_of_a_plugin_with_no_import_path():
    games, here = homely_games(), {}
    code = f"""{PLAY}
import cloudpickle, pickle, sys
games = [pickle.loads(each) for each in pickle.load(sys.stdin.buffer)]
cloudpickle.dump(([*map(played, games)], games), sys.stdout.buffer)
"""
    exec(PLAY, here)
    results, returned = in_another_process(code, [*map(cloudpickle.dumps, games)])
    assert results == [*map(here["played"], games)]
    assert returned == games


def test_a_class_that_is_sent_as_code_keeps_its_action_ids():
    def moves(*verbs):
        return {verb: tr.action(verb)(lambda self, state: state) for verb in verbs}

    base = type("Base", (toys.Race,), {"name": "base", **moves("zig", "dip")})
    more = tr.variant("more")(type("More", (base,), moves("zag", "bob")))
    game = tr.load(base, players=2, variants=[more])
    code = """import pickle, sys
pickle.dump(pickle.loads(pickle.load(sys.stdin.buffer)).actions, sys.stdout.buffer)"""
    assert in_another_process(code, cloudpickle.dumps(game)) == game.actions


def test_a_cloudpickle_opens_to_an_equal_game_where_it_was_made():
    for game in homely_games():
        assert pickle.loads(cloudpickle.dumps(game)) == game


@pytest.mark.slow
@pytest.mark.parametrize("pickler", ["pickle", "cloudpickle"])
def test_a_scripts_game_and_its_states_fit_each_other_on_arrival(pickler, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""
import multiprocessing, pickle, {pickler}
import attrs, tabletop_rules as tr
from tabletop_llama import LlamaRules

@attrs.frozen
class Pot(tr.Piece):
    points: int = tr.public(7)

@tr.variant("pot", piece=Pot)
class WithPot(LlamaRules):
    hand_size = 5

def go_on(data):
    game, state = pickle.loads(data)
    return len(game.apply(state, "draw").hands[state.turn])

if __name__ == "__main__":
    game = tr.load("llama", players=2, variants=[WithPot])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(go_on, [{pickler}.dumps((game, game.start(1)))]))
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("6\n", "")
