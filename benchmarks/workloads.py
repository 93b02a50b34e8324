"""The work that `peers.py` times: uniform random play with four seats, deals included.

A workload does a batch of work and returns how many units that was, as a rule player decisions.
Run as a script, this is one process of `peers.py`: it reads a workload's name and a seed, and
prints what it measures.
"""

import copy
import gc
import json
import random
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any
from unittest import mock

import pyspiel
import rlcard
from common import SEATS, example, load
from rlcard.games.uno.game import UnoGame

import tabletop_rules as tr
from tabletop_rules.adapters import gymnasium, pettingzoo
from tabletop_rules.adapters.tensors import Encoder
from tabletop_rules.bots.tree import Tree
from tabletop_rules.simulation import simulate

TURN_SECONDS = 0.02
Workload = Callable[[random.Random], int]
_untimed: list[float] = []


def untimed(prepare: Callable[[], Any]) -> Any:
    start, result = time.process_time(), prepare()
    _untimed.append(time.process_time() - start)
    return result


def dominion_by_hand() -> tr.Game:
    """Dominion with its reshuffles written with `chance.shuffle` and `put`."""

    class ByHand(example("dominion").Dominion):
        def draw(self, state: Any, seat: int, count: int) -> Any:
            for _ in range(count):
                if state.discards[seat] and not state.deck[seat]:
                    deck, chance = state.chance.shuffle(state.discards[seat], seen_by=self.seats)
                    empty = tr.put(state.discards, seat, tr.Pile())
                    decks = tr.put(state.deck, seat, deck)
                    state = state.evolve(deck=decks, discards=empty, chance=chance)
                if state.deck[seat]:
                    state = self.move_cards(state, 1, ("deck", seat), ("hands", seat))
            return state

    return tr.load(ByHand, players=SEATS)


def positions(game: tr.Game, rng: random.Random) -> Iterator[Any]:
    """The states of one random game after another in which a seat is to move."""
    while True:
        state = game.start(rng.getrandbits(32))
        while actions := game.legal_actions(state):
            yield state
            state = game.apply(state, rng.choice(actions))


def some_positions(game: tr.Game, count: int) -> list[Any]:
    return list(islice(positions(game, random.Random(0)), count))


def moves(game: tr.Game) -> Workload:
    def play(rng: random.Random) -> int:
        state, count = game.start(rng.getrandbits(32)), 0
        while actions := game.legal_actions(state):
            state = game.apply(state, rng.choice(actions))
            count += 1
        return count

    return play


def uno_moves() -> Workload:
    uno = _uno()

    def play(rng: random.Random) -> int:
        (seen, _), count = uno.init_game(), 0
        while not uno.is_over():
            seen, _ = uno.step(rng.choice(seen["legal_actions"]))
            count += 1
        return count

    return play


def open_spiel_moves(name: str, **parameters: int) -> Workload:
    return spiel_moves(pyspiel.load_game(name, parameters))


def spiel_moves(game: Any) -> Workload:
    """Each card is a chance node, which `choice` draws. Those do not count."""

    def play(rng: random.Random) -> int:
        state, count = game.new_initial_state(), 0
        while not state.is_terminal():
            count += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
        return count

    return play


def branches(game: tr.Game) -> Workload:
    """A move from a state that stays as it was."""
    states = some_positions(game, 500)

    def branch(rng: random.Random) -> int:
        for state in states:
            game.apply(state, rng.choice(game.legal_actions(state)))
        return len(states)

    return branch


def uno_branches() -> Workload:
    uno = _uno()
    seen, _ = uno.init_game()

    def branch(rng: random.Random) -> int:
        copy.deepcopy(uno).step(rng.choice(seen["legal_actions"]))
        return 1

    return branch


def samples(game: tr.Game) -> Workload:
    """A view and a sample of it: what an iteration of a search starts with."""
    states = some_positions(game, 100)

    def sample(rng: random.Random) -> int:
        for state in states:
            game.sample(game.view(state, game.to_move(state)), rng.getrandbits(32))
        return len(states)

    return sample


def views(game: tr.Game) -> Workload:
    """The mover's view of each state of a new game, as a server or a bot asks for them."""

    def view(rng: random.Random) -> int:
        states = untimed(lambda: list(islice(positions(game, rng), 200)))
        return len([game.view(state, game.to_move(state)) for state in states])

    return view


def first_samples(game: tr.Game) -> Workload:
    """One sample of each view, which must first be read."""
    seen = [game.view(state, game.to_move(state)) for state in some_positions(game, 1000)]

    def sample(rng: random.Random) -> int:
        return len([game.sample(view, rng.getrandbits(32)) for view in rng.sample(seen, 20)])

    return sample


def narrations(game: tr.Game) -> Workload:
    """Each event of new games, as a seat is told it."""

    def told(rng: random.Random) -> list[tr.Event]:
        states = islice(positions(game, rng), 100)
        steps = [game.step(state, rng.choice(game.legal_actions(state))) for state in states]
        return [event for step in steps for event in step.events(0)]

    return lambda rng: len([game.narrate(event) for event in untimed(lambda: told(rng))])


def renderings(game: tr.Game) -> Workload:
    def seen(rng: random.Random) -> list[tr.View[Any]]:
        return [game.view(state, 0) for state in islice(positions(game, rng), 40)]

    return lambda rng: len([game.render(view) for view in untimed(lambda: seen(rng))])


def simulated_games(game: tr.Game) -> Workload:
    def simulated(rng: random.Random) -> int:
        simulate(
            game, ["heuristic"] * SEATS, games=20, seed=rng.getrandbits(32), jobs=1, events=False
        )
        return 20

    return simulated


def search_iterations(game: tr.Game) -> Workload:
    """A search may stop short of its budget, so the iterations are counted as they begin."""
    bot, states, iterate = tr.load_bot("ismcts:60", game), some_positions(game, 99), Tree.iterate

    def search(rng: random.Random) -> int:
        state, begun = rng.choice(states), []
        with mock.patch.object(Tree, "iterate", lambda *args: begun.append(1) or iterate(*args)):
            bot(game, game.view(state, game.to_move(state)), rng)
        return len(begun)

    return search


def tensor_steps(game: tr.Game) -> Workload:
    encoder = Encoder(game)

    def play(rng: random.Random) -> int:
        state, count = game.start(rng.getrandbits(32)), 0
        while actions := game.legal_actions(state):
            state = game.apply(state, rng.choice(actions))
            encoder.encode(game.view(state, game.to_move(state)))
            count += 1
        return count

    return play


def pettingzoo_steps(game: tr.Game) -> Workload:
    env = pettingzoo.env(game)

    def play(rng: random.Random) -> int:
        env.reset(rng.getrandbits(32))
        count = 0
        while len(legal := env.observe(env.agent_selection)["action_mask"].nonzero()[0]):
            env.step(rng.choice(legal))
            count += 1
        return count

    return play


def parallel_steps(game: tr.Game) -> Workload:
    """Each step gives all four agents an observation."""
    env = pettingzoo.parallel_env(game)

    def play(rng: random.Random) -> int:
        (seen, _), count = env.reset(rng.getrandbits(32)), 0
        while env.agents:
            legal = [(agent, seen[agent]["action_mask"].nonzero()[0]) for agent in seen]
            seen = env.step({agent: rng.choice(ids) for agent, ids in legal if len(ids)})[0]
            count += 1
        return count

    return play


def gymnasium_steps(game: tr.Game) -> Workload:
    """Each step has the learner's move, and those of three random bots."""
    env = gymnasium.env(game)
    env.reset(seed=0)

    def play(rng: random.Random) -> int:
        (_, info), count = env.reset(), 0
        while len(legal := info["action_mask"].nonzero()[0]):
            info = env.step(rng.choice(legal))[-1]
            count += 1
        return count

    return play


def uno_tensor_steps() -> Workload:
    env = rlcard.make("uno", {"seed": 0})
    env.game = _uno()  # its configuration would leave it at two seats
    return rlcard_steps(env)


def rlcard_steps(env: Any) -> Workload:
    def play(rng: random.Random) -> int:
        (seen, _), count = env.reset(), 0
        while not env.is_over():
            seen, _ = env.step(rng.choice(list(seen["legal_actions"])))
            count += 1
        return count

    return play


def _uno() -> Any:
    uno = UnoGame(num_players=SEATS)
    uno.np_random.seed(0)
    return uno


OURS: dict[str, Callable[[tr.Game], Workload]] = {
    "move": moves,
    "branch": branches,
    "view": views,
    "view and sample": samples,
    "first sample": first_samples,
    "narrate": narrations,
    "render": renderings,
    "parallel step": parallel_steps,
    "Gymnasium step": gymnasium_steps,
    "tensor step": tensor_steps,
    "PettingZoo step": pettingzoo_steps,
    "simulated game": simulated_games,
    "ismcts iteration": search_iterations,
}
PEERS: dict[str, Callable[[], Workload]] = {
    "RLCard: move": uno_moves,
    "RLCard: branch": uno_branches,
    "RLCard: tensor step": uno_tensor_steps,
    "OpenSpiel: crazy_eights": partial(open_spiel_moves, "crazy_eights", players=SEATS),
    "OpenSpiel: hearts": partial(open_spiel_moves, "hearts"),
    "OpenSpiel: hanabi": partial(open_spiel_moves, "hanabi", players=SEATS),
}


@cache
def workload(name: str) -> Workload:
    title, _, kind = name.partition(": ")
    game = dominion_by_hand if title == "dominion by hand" else partial(load, title)
    return PEERS[name]() if name in PEERS else OURS[kind](game())


def seconds_a_unit(work: Workload, rng: random.Random) -> float:
    units, start = 0, time.process_time()
    _untimed.clear()
    while (spent := time.process_time() - start - sum(_untimed)) < TURN_SECONDS or not units:
        units += work(rng)
    return spent / units


def bytes_a_state(game: tr.Game) -> float:
    """What a list of states keeps alive, beyond the tables that earlier play has filled."""
    states, count = positions(game, random.Random(0)), 3000
    list(islice(states, count))
    tracemalloc.start()
    history = list(islice(states, count))
    gc.collect()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept / len(history)


if __name__ == "__main__":
    for name, seed in map(json.loads, sys.stdin):
        if name.endswith(": bytes"):
            print(bytes_a_state(load(name.removesuffix(": bytes"))), flush=True)
        else:
            print(seconds_a_unit(workload(name), random.Random(seed)), flush=True)
