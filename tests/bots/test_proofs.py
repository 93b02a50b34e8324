"""What the search takes for certain: against brute force, and where luck could fool it."""

from functools import cache
from random import Random

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.bots.budget import Budget, Meter
from tabletop_rules.bots.proofs import Prover
from tests.bots.puzzles import Nim

LINES = [{*map(int, line)} for line in ["012", "345", "678", "036", "147", "258", "048", "246"]]


@attrs.frozen
class Board(tr.State):
    marks: tuple[int, ...] = tr.public(())
    """The cells, in the order in which they were taken."""


@attrs.frozen
class BoardAndSecret(Board):
    secret: int = tr.nobody(0, resample=lambda rules, state, random: random.randrange(9))


def has_won(marks):
    return any(line <= set(marks[::-2]) for line in LINES)


class Noughts(tr.Rules[Board]):
    name = "noughts"
    player_counts = (2,)
    secretive = tr.setting(False, "Whether there is a secret, which changes nothing.")

    def empty_table(self):
        return BoardAndSecret() if self.secretive else Board()

    def legal_actions(self, state):
        return [tr.Action("mark", cell) for cell in range(9) if cell not in state.marks]

    @tr.action("mark", choices=range(9))
    def mark(self, state, cell):
        marks = (*state.marks, cell)
        return state.evolve(marks=marks, over=has_won(marks) or len(marks) == 9)

    def scores(self, state):
        last = (len(state.marks) - 1) % 2
        return tuple(int(seat == last and has_won(state.marks)) for seat in self.seats)


@cache
def worth(marks, depth):
    """For who made the last mark: above 0 for a win within `depth` more, and higher if sooner."""
    if has_won(marks):
        return 1 + depth
    free = [cell for cell in range(9) if cell not in marks and depth]
    return -max([worth((*marks, cell), depth - 1) for cell in free], default=0)


def kept(game, state=None, seed=0):
    state = state or game.start(1)
    view = game.view(state, state.turn)
    prover = Prover(game, view, Random(seed), Meter(Budget()))
    return [str(action) for action in prover.worth_trying(view.legal_actions)]


@pytest.mark.parametrize(("secretive", "depth", "games"), [(False, 6, 10), (True, 2, 6)])
def test_it_keeps_just_the_moves_that_brute_force_finds_best(secretive, depth, games):
    game, random = tr.load(Noughts, players=2, options={"secretive": secretive}), Random(1)
    for _ in range(games):
        state = game.apply(game.apply(game.start(), "mark 0"), f"mark {random.randint(1, 8)}")
        while not state.over:
            worths = {
                str(a): worth((*state.marks, *a.args), depth) for a in game.legal_actions(state)
            }
            assert kept(game, state) == [a for a in worths if worths[a] == max(worths.values())]
            state = game.apply(state, random.choice([*worths]))


@attrs.frozen
class Dare(tr.State):
    guesser: int | None = tr.public(None)
    winner: int | None = tr.public(None)


@attrs.frozen
class HiddenDare(Dare):
    trap: int = tr.nobody(0, resample=lambda rules, state, random: random.randrange(4))


class Doors(tr.Rules[Dare]):
    """Call it a draw, or say who opens one of four doors. Three win, and the trap loses."""

    name = "doors"
    player_counts = (2,)
    rolled = tr.setting(False, "Whether a die picks the trap, once a door is open.")

    def empty_table(self):
        return Dare() if self.rolled else HiddenDare()

    def legal_actions(self, state):
        if state.guesser is None:
            return [tr.Action("draw"), tr.Action("dare", 0), tr.Action("dare", 1)]
        return [tr.Action("open", door) for door in range(4)]

    @tr.action("draw")
    def draw(self, state):
        return state.evolve(over=True)

    @tr.action("dare", choices=range(2), ends_turn=False)
    def dare(self, state, seat):
        return state.evolve(guesser=seat, turn=seat)

    @tr.action("open", choices=range(4))
    def open(self, state, door):
        (face,), chance = state.chance.roll([tr.Die(range(4))])
        trap = int(face) if self.rolled else state.trap
        winner = 1 - state.turn if door == trap else state.turn
        return state.evolve(
            winner=winner, over=True, chance=chance if self.rolled else state.chance
        )

    def scores(self, state):
        return tuple(int(seat == state.winner) for seat in self.seats)


@pytest.mark.parametrize("rolled", [False, True])
def test_a_likely_win_that_needs_a_secret_or_a_roll_is_no_proof_for_either_seat(rolled):
    game = tr.load(Doors, players=2, options={"rolled": rolled})
    for seed in range(20):
        assert kept(game, seed=seed) == ["draw", "dare 0", "dare 1"]


@pytest.mark.parametrize(
    "rules",
    [{"teams": lambda self, state: [self.seats]}, {"payoffs": lambda self, state: (state.turn, 0)}],
    ids=["one side", "payoffs"],
)
def test_nothing_is_proved_where_to_be_a_winner_is_not_the_aim(rules):
    game = tr.load(type("Other", (Nim,), rules), players=2, options={"heap": 3})
    assert kept(game) == ["take 1", "take 2", "take 3"]


def test_a_proof_overrules_the_heuristic_on_the_smallest_budget():
    timid = tr.Bot("heuristic", lambda game, view, random: view.legal_actions[0], game="nim")
    game = tr.load("nim", players=2, options={"heap": 3}, plugins=[Nim, timid])
    assert (
        str(tr.load_bot("ismcts:1", game)(game, game.view(game.start(), 0), Random())) == "take 3"
    )
