import copy
import pickle
import random
import subprocess
import sys

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.adapters.stacks import HARD_CASES, SHIPPED, eager, load

pyspiel = pytest.importorskip("pyspiel")

import numpy as np  # noqa: E402
from open_spiel.python import observation, rl_environment  # noqa: E402
from open_spiel.python.algorithms import ismcts, mcts  # noqa: E402

from tabletop_rules.adapters import open_spiel  # noqa: E402
from tests.adapters.test_exact_chance import advance  # noqa: E402


def dealt(game, seed=0, **arguments):
    state = open_spiel.game(game, chance="seed", **arguments).new_initial_state()
    for byte in seed.to_bytes(8):
        state.apply_action(byte)
    return state


def play(state, moves=10**6, seed=0):
    rng, actions = random.Random(seed), state.get_game().game.actions
    for _ in range(moves):
        if state.is_terminal():
            break
        state.apply_action(actions.index(eager([actions[a] for a in state.legal_actions()], rng)))
    return state


def after(state, *moves):
    for move in moves:
        state = state.child(state.string_to_action(move))
    return state


def everything(state):
    seats = range(state.num_players())
    strings = [state.information_state_string(seat) for seat in seats]
    return str(state), state.history(), state.legal_actions(), state.returns(), strings


def sweep():
    for stack in SHIPPED + HARD_CASES:
        yield pytest.param(stack, marks=() if stack == "llama+party" else pytest.mark.slow)


@pytest.mark.parametrize("stack", list(sweep()))
def test_open_spiels_own_suite_passes(stack):
    game = open_spiel.game(load(stack), chance="seed")
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


@pytest.mark.parametrize("stack", list(sweep()))
def test_open_spiels_tree_search_plays_a_game(stack):
    state, rng = dealt(load(stack), max_moves=20), np.random.RandomState(0)
    evaluator = mcts.RandomRolloutEvaluator(1, rng)
    bot = ismcts.ISMCTSBot(state.get_game(), evaluator, 1.4, 12, random_state=rng)
    while not state.is_terminal():
        action = bot.step(state)
        assert action in state.legal_actions()
        state.apply_action(action)


def test_the_chance_nodes_spell_the_seed_of_the_game_that_is_played():
    game = tr.load("llama", players=3, variants=["party", "no-drama"], options={"end_score": 15})
    theirs, ours, rng = dealt(game, 2**40 + 7), game.start(2**40 + 7), random.Random(0)
    encoder = theirs.get_game().encoder
    while not game.is_over(ours):
        legal = game.legal_actions(ours)
        assert theirs.current_player() == game.to_move(ours)
        assert theirs.legal_actions() == [game.actions.index(action) for action in legal]
        assert theirs.observation_tensor(1) == encoder.encode(game.view(ours, 1)).tolist()
        assert theirs.returns() == [0, 0, 0]
        action = eager(legal, rng)
        theirs, ours = after(theirs, str(action)), game.apply(ours, action)
    assert theirs.is_terminal()
    assert theirs.returns() == [1 if seat in game.winners(ours) else -0.5 for seat in range(3)]


@pytest.mark.parametrize("chance", ["exact", "seed"])
def test_all_chance_is_in_chance_nodes_and_new_games_get_new_deals(chance):
    game = open_spiel.game(load("llama-dice"), chance=chance)
    assert game.get_type().chance_mode == pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC
    env, deals = rl_environment.Environment(game), set()
    env.seed(0)
    for _ in range(10):
        env.reset()
        deals.add(str(env.get_state))
    assert len(deals) == 10
    state, replayed = advance(env.get_state, 10**6), game.new_initial_state()
    for action in state.history():
        replayed.apply_action(action)
    assert everything(replayed) == everything(state)
    assert len(state.history()) <= game.max_history_length()


def test_the_move_limit_is_the_true_maximum_length():
    state = play(dealt(load("llama"), max_moves=5))
    assert state.get_game().max_game_length() == len(state.history()) - 8 == 5
    assert (state.returns(), state.legal_actions()) == ([0, 0, 0], [])
    with pytest.raises(tr.IllegalAction, match="limit of 5 moves"):
        state.apply_action(0)


def test_an_illegal_move_is_refused_with_its_reason_and_changes_nothing():
    game = load("llama")
    state, ours = dealt(game), game.start(0)
    illegal = next(each for each in game.actions if each not in game.legal_actions(ours))
    for call in (state.apply_action, state.child):
        with pytest.raises(tr.IllegalAction) as caught:
            call(game.actions.index(illegal))
        assert caught.value.refusal == game.explain(ours, illegal)
    for wrong in (-1, 9, 2**70, None):
        with pytest.raises(tr.IllegalAction, match="an action id is a whole number from 0 to 8"):
            state.apply_action(wrong)
    assert everything(state) == everything(dealt(game))
    with pytest.raises(tr.IllegalAction, match="a chance outcome is"):
        state.get_game().new_initial_state().apply_action(256)


def test_a_seat_recalls_what_it_saw_and_did():
    state = after(dealt(load("llama"), 1), "draw", "draw", "quit", "quit", "quit")
    assert state.view(0).table.round == 2
    lines = state.information_state_string(0).splitlines()
    assert f"Seat 0 is dealt {load('llama').start(1).hands[0]}." in lines[0]
    assert lines[1].startswith(f"[draw] Seat 0 draws a {load('llama').start(1).draw_pile.top}.")
    assert lines[2].startswith("Seat 1 draws a card.")
    assert lines[-1] == state.observation_string(0)


def test_recall_does_not_depend_on_when_it_is_asked_for():
    often = dealt(load("llama+no-drama"))
    for seed in range(30):
        play(often, 1, seed).information_state_string(seed % 3)
    once = often.get_game().new_initial_state()
    for action in often.history():
        once.apply_action(action)
    assert everything(once) == everything(often)


@attrs.frozen
class Lamp(tr.State):
    lit: bool = tr.public(False)


class Silent(tr.Rules[Lamp]):
    """A game that reports no events, under a name that OpenSpiel would read as a number."""

    name = "2048"
    player_counts = (2,)
    motto = tr.setting("", "Any text.")

    def empty_table(self):
        return Lamp()

    def legal_actions(self, state):
        return [tr.Action("set", "on"), tr.Action("set", "off")]

    @tr.action("set", choices=lambda rules: ["on", "off"])
    def switch(self, state, to):
        return state.evolve(lit=to == "on")

    def scores(self, state):
        return (0, 0)


def test_recall_is_perfect_even_in_a_game_without_events():
    start = dealt(tr.load("2048", players=2, plugins=[Silent]))
    one, other = after(start, "set on", "set off"), after(start, "set off", "set off")
    assert one.observation_string(1) == other.observation_string(1)
    assert one.information_state_string(1) != other.information_state_string(1)


@pytest.mark.parametrize("stack", ["llama+party+no-drama", "ouch", *HARD_CASES])
def test_a_resampled_state_agrees_with_the_information_state_and_varies(stack):
    state, sampler = play(dealt(load(stack)), 5), random.Random(0).random
    for seat in range(3):
        samples = [state.resample_from_infostate(seat, sampler) for _ in range(3)]
        samples.append(samples[0].resample_from_infostate(seat, sampler))
        assert len({str(each) for each in [state, *samples]}) == 5
        for sample in samples:
            assert sample.information_state_string(seat) == state.information_state_string(seat)
            assert sample.observation_tensor(seat) == state.observation_tensor(seat)
            assert sample.current_player() == state.current_player()
        past = state.information_state_string(seat).rpartition("\n")[0]
        assert play(sample, 5).information_state_string(seat).startswith(past)


def test_a_resampled_state_keeps_the_moves_left():
    state = play(dealt(load("llama"), max_moves=6), 4)
    assert len(play(state.resample_from_infostate(0, random.Random(0).random)).history()) == 2


def reloaded(state):
    text = pyspiel.serialize_game_and_state(state.get_game(), state)
    return pyspiel.deserialize_game_and_state(text)[1]


@pytest.mark.parametrize(
    "copied",
    [
        pyspiel.State.clone,
        copy.copy,
        copy.deepcopy,
        lambda s: pickle.loads(pickle.dumps(s)),
        reloaded,
    ],
)
@pytest.mark.parametrize("stack", ["llama+party+no-drama", "crazy-eights"])
def test_a_copy_in_mid_game_plays_on_the_same_and_apart(copied, stack):
    state = play(dealt(load(stack), max_moves=25), 5)
    twin, before = copied(state), everything(state)
    assert twin.get_game() == state.get_game()
    rest = everything(play(twin))
    assert everything(state) == before
    assert everything(play(state)) == rest


def test_a_clone_copies_no_table():
    state = dealt(load("llama"))
    assert state.clone()._play is state._play


def test_a_child_shares_the_past_of_its_parent_however_long_and_can_be_pickled():
    state = dealt(tr.load("2048", players=2, plugins=[Silent]))
    for move in range(1500):
        state.apply_action(move % 3 % 2)
    assert state.child(0)._play._past[-1] is state._play._past
    twin = pickle.loads(pickle.dumps(state))
    assert twin.information_state_string(0) == state.information_state_string(0)


def test_a_search_with_a_seeded_resampler_plays_the_same_game_each_time():
    def searched():
        state, rng = dealt(load("llama"), max_moves=4), np.random.RandomState(0)
        evaluator = mcts.RandomRolloutEvaluator(1, rng)
        bot = ismcts.ISMCTSBot(state.get_game(), evaluator, 1.4, 5, random_state=rng)
        bot.set_resampler(lambda state, seat: state.resample_from_infostate(seat, rng.rand))
        while not state.is_terminal():
            state.apply_action(bot.step(state))
        return state.history(), rng.rand()

    assert searched() == searched()


def sized(name, hand_size):
    return tr.Variant(name, game="llama", changes=[tr.replace(LlamaRules.hand_size, hand_size)])


def revised(revision):
    return tr.Variant("house", game="llama", revision=revision)


OLD, NEW = revised(1), revised(2)


@pytest.mark.parametrize(
    "arguments",
    [
        {"name": "llama", "variants": ["party", "no-drama"], "options": {"must_play": True}},
        {"name": "llama", "variants": ["party"], "options": {"party.optional_extra_turn": True}},
        {"name": "llama", "variants": [sized("a", 3), sized("b", 4)], "options": {"hand_size": 6}},
        {"name": "llama", "variants": [OLD], "plugins": [NEW]},
        {"name": "2048", "plugins": [Silent], "options": {"motto": "a,b=(c);d:e+%41\n#é"}},
    ],
)
def test_its_text_and_its_parameters_load_the_same_game(arguments):
    game = tr.load(players=2, **arguments)
    adapted = open_spiel.game(game, max_moves=77)
    name, parameters = adapted.get_type().short_name, adapted.get_parameters()
    for again in (pyspiel.load_game(str(adapted)), pyspiel.load_game(name, parameters)):
        assert (again.game, again.max_game_length(), str(again)) == (game, 77, str(adapted))


def test_a_text_loads_its_own_game_among_plugins_of_the_same_name():
    games = [tr.load("llama", players=2, variants=[sized("edited", size)]) for size in (3, 4)]
    texts = [str(open_spiel.game(game)) for game in games]
    assert [pyspiel.load_game(text).game for text in texts] == games
    assert [str(pyspiel.load_game(text)) for text in texts] == texts
    with pytest.raises(tr.SetupError, match="does not know the plugins of 'llama' with namesake=2"):
        pyspiel.load_game(texts[1].replace("namesake=1", "namesake=2"))


def test_a_state_with_a_seed_is_not_read_as_one_of_exact_chance():
    state = open_spiel.game(load("llama")).deserialize_state(dealt(load("llama")).serialize())
    for use in (str, pyspiel.State.legal_actions, lambda state: state.apply_action(0)):
        with pytest.raises(tr.SetupError, match="add chance=seed"):
            use(state)


def test_a_game_can_be_named_by_hand():
    text = "tabletop(game=llama,players=4,variants=party+no-drama,options=end_score:9;hand_size:2)"
    options = {"end_score": 9, "hand_size": 2}
    expected = tr.load("llama", players=4, variants=["party", "no-drama"], options=options)
    assert pyspiel.load_game(text).game == expected


@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        ({"game": "lama"}, tr.SetupError, "did you mean 'llama'"),
        ({"variants": "party,no-drama"}, tr.SetupError, "variant 'party,no-drama'"),
        ({"options": "end_score=3"}, tr.SetupError, "name:value"),
        ({"plugins": "tabletop-rules"}, tr.SetupError, "distribution@revision"),
        ({"plugins": "tabletop-rules@99"}, tr.PluginError, "revision 99"),
        ({"max_moves": 0}, tr.SetupError, "max_moves is a whole number"),
    ],
)
def test_a_wrong_parameter_is_named(parameters, error, message):
    with pytest.raises(error, match=message):
        pyspiel.load_game("tabletop", {"game": "llama"} | parameters)


def test_a_pickle_opens_in_a_new_process_which_exits_cleanly():
    game = tr.load("llama", players=2, variants=["party"], options={"hand_size": 3})
    state = play(dealt(game), 4)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).information_state_string(1))"
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True
    )
    assert done.stdout.decode().splitlines() == state.information_state_string(1).splitlines()


def test_a_public_observer_is_a_spectator():
    state = dealt(load("llama"))
    game, private = state.get_game(), pyspiel.PrivateInfoType
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=private.NONE)
    observer = observation.make_observation(game, public)
    observer.set_from(state, 1)
    assert np.array_equal(observer.tensor, game.encoder.encode(state.view(None)))
    assert observer.string_from(state, 0) == observer.string_from(state, 1)
    omniscient = pyspiel.IIGObservationType(perfect_recall=False, private_info=private.ALL_PLAYERS)
    with pytest.raises(tr.SetupError, match="what a seat or a spectator sees"):
        observation.make_observation(game, omniscient)
