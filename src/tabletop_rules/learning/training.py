"""Proximal policy optimisation by self-play, with one network for all the seats."""

import math
import time
from collections.abc import Callable, Generator, Sequence
from numbers import Real
from random import Random
from typing import Any, Final

import attrs
import numpy as np

from tabletop_rules.components.chance import Chance, Seed, seed_text
from tabletop_rules.engine.asking import declines, for_a_glance, questions
from tabletop_rules.engine.game import Game, check_game, description_of
from tabletop_rules.errors import SetupError, as_whole_number, quote
from tabletop_rules.learning.features import Array, Batch, Features, Seen
from tabletop_rules.learning.network import VALUES, Network, log_chances, one_thread
from tabletop_rules.learning.policy import Player, Policy
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.state import State
from tabletop_rules.rules.views import View

_SECONDS: Final = 120
_TABLES: Final = 64
_ROUNDS: Final = 64
"""The decisions at each table between two updates."""
_PROBE: Final = 6000
"""The random decisions that show which inputs vary, and by how much."""
_PROBE_SHARE: Final = 0.05
_MOST_NUMBERS: Final = 10_000_000
"""In all the tensors that are kept at once. That of a grid of words is very wide."""
_MOVE_LIMIT: Final = 2000
_ONLOOKERS: Final = 0.06
"""How often a seat with no choice is looked at too, so that its view has a value."""
_OPENINGS: Final = 0.6
"""With no deal, self-play would soon repeat one line. So this share of games open at random."""
_LONGEST_OPENING: Final = 20
_DISCOUNT: Final = 0.99
_TRACE: Final = 0.4
_PAYOFF_TRACE: Final = 0.8
_EPOCHS: Final = 2
_MINIBATCH: Final = 256
_CLIP: Final = 0.2
_VALUE_WEIGHTS: Final = (0.5, 0.2)
_STEADY: Final = 0.6
"""The share of the budget after which the next two fall from their first value to their last."""
_RATES: Final = (1e-3, 3e-5)
_ENTROPIES: Final = (0.05, 0.01)
_SHARPNESS: Final = 4
"""The policy's chances are those of training to this power, since it need no longer explore."""


@one_thread()
def train(
    game: Game,
    *,
    seconds: float | None = None,
    decisions: int | None = None,
    seed: Seed = None,
    progress: Callable[[float], object] | None = None,
) -> Policy:
    """Learn to play a game by self-play, from the seats' views alone.

    Args:
        seconds: the CPU time to spend: 120 if no budget is given.
        decisions: the number of choices to learn from, in place of ``seconds``. One seed then gives
            one policy, with the same NumPy on the same kind of processor.
        progress: called now and then with the share of the budget that is spent, from 0 to 1.
    """
    check_game(game)
    if seconds is not None and decisions is not None:
        raise SetupError("give a budget in seconds or in decisions, not both")
    if decisions is not None and (as_whole_number(decisions) or 0) < 1:
        raise SetupError(f"decisions is a whole number from 1 up, not {quote(decisions)}")
    seconds = _SECONDS if seconds is None else seconds
    if isinstance(seconds, bool) or not (isinstance(seconds, Real) and 0 < seconds < math.inf):
        raise SetupError(f"seconds is a number above 0, not {quote(seconds)}")
    # The process's time would count its other threads too.
    began = time.thread_time()

    def share(made: int) -> float:
        return made / decisions if decisions else (time.thread_time() - began) / seconds

    run = _Run(game, Random(seed_text(seed)), lambda: share(0) < _PROBE_SHARE)
    spent, step, halfway = share(0), 0.0, None
    # Time is not overspent, and decisions are not underspent.
    while not run.decisions or spent + (0 if decisions else step) < 1:
        late = min(1, max(0, spent - _STEADY) / (1 - _STEADY))
        rate, entropy = [first + late * (last - first) for first, last in (_RATES, _ENTROPIES)]
        run.learn(run.play(), rate, entropy)
        step = share(run.decisions) - spent
        spent += step
        if halfway is None and 0.5 <= spent < 0.75:
            halfway = run.policy(None)
        if progress and spent < 1:
            progress(spent)
    if progress:
        progress(1.0)
    return run.policy(halfway)


@attrs.define(eq=False)
class _Step:
    """One seat's view, what it chose, and what came of that."""

    seen: Seen
    lead: float
    choice: int = 0
    log_chance: float = 0
    value: float = 0
    payoff: float = 0
    """The network's guess of it or, in an ``_End``, what was paid. Both are standardised."""
    following: "_Step | _End | None" = None
    advantage: float = 0
    payoff_error: float = 0


@attrs.frozen
class _End:
    """The end of a game for one seat."""

    lead: float
    payoff: float


class _Run:
    """The tables, the network and what has been learnt of the game's scales."""

    def __init__(self, game: Game, random: Random, may_probe: Callable[[], bool]) -> None:
        self.game, self.random, self.decisions = game, random, 0
        self.rng = np.random.default_rng(random.getrandbits(128))
        self.features = features = Features(game)
        self.ends: list[_End] = []
        self.bounds = (0.0, 0.0)
        table = self._table()
        room = max(_MINIBATCH, _MOST_NUMBERS // features.width)
        count = min(_PROBE, room)
        seen = [next(table).seen]
        while len(seen) < count and (len(seen) < _MINIBATCH or may_probe()):
            seen.append(table.send(random.choice(seen[-1].actions)).seen)
        for _ in range(2):  # links need inputs, and are then inputs themselves
            features.widen(features.batch(seen).columns, self.rng)
        leads, payoffs = np.array([(end.lead, end.payoff) for end in self.ends] or [(0, 0)]).T
        self.lead_unit, self.payoff_unit = float(leads.std()) or 10, float(payoffs.std()) or 1
        self.network = Network.drawn(len(features.read), self.rng)
        self.tables = [self._table() for _ in range(min(_TABLES, room // _ROUNDS))]
        self.waiting = [next(table) for table in self.tables]

    def _table(self) -> Generator[_Step, Action, None]:
        """Plays game after game. It yields each step, and is sent the action that was chosen."""
        game, random, see = self.game, self.random, self.features.see
        has_several, is_looking = description_of(game).has_several, False
        starts_alike = game.start(0).chance == Chance(0)

        def step(view: View[Any]) -> _Step:
            new = _Step(see(view, random), self._lead(state, view.scores, view.seat or 0))
            if before := last.get(new.seen.seat):
                before.following = new
            last[new.seen.seat] = new
            return new

        while True:
            for _ in range(1000):
                state, last = game.start(random.getrandbits(64)), dict[int, _Step]()
                opens = starts_alike and random.random() < _OPENINGS
                opening = random.randrange(_LONGEST_OPENING) if opens else 0
                for number in range(_MOVE_LIMIT):
                    if state.over:
                        break
                    if is_looking:
                        view = game.view(state, random.randrange(game.players))
                        yield step(attrs.evolve(view, legal_actions=_forced(view)))
                        is_looking = False
                    asked = questions(game, state, number) if has_several else ()
                    for view in asked or [game.view(state, game.to_move(state))]:
                        if number < opening:
                            move = random_move(view.legal_actions, random)
                        elif _forced(view):
                            move = view.legal_actions[0]
                        else:
                            move = yield step(view)
                            is_looking = random.random() < _ONLOOKERS
                        if not (has_several and declines(view, move)):
                            state = for_a_glance(game.apply(state, move, seat=view.seat))
                            break
                if last:
                    break
            else:
                raise SetupError(f"{game} gave no seat a choice in 1,000 games: nothing to learn")
            scores, payoffs = game.scores(state), game.payoffs(state)
            self.bounds = min(self.bounds[0], *payoffs), max(self.bounds[1], *payoffs)
            for seat, final in last.items():
                final.following = end = _End(self._lead(state, scores, seat), payoffs[seat])
                if not self.decisions:
                    self.ends.append(end)

    def _lead(self, state: State, scores: Sequence[int], seat: int) -> float:
        """How far the seat's side is ahead of the others, or its score if there are none."""
        own, size = scores[seat], 1
        if description_of(self.game).has_teams:
            side = next(side for side in self.game.teams(state) if seat in side)
            own, size = sum([scores[each] for each in side]), len(side)
        lead = own / size - (sum(scores) - own) / (len(scores) - size or 1)
        return -lead if self.game.rules.low_score_wins else lead

    def _forward(self, steps: list[_Step]) -> tuple[Batch, list[Array], Array]:
        batch = self.features.batch([step.seen for step in steps])
        self.network.grow(len(self.features.read), len(self.features.parts))
        layers = self.network.layers(self.features.inputs(batch.columns))
        return batch, layers, log_chances(layers[-1], batch)

    def play(self) -> list[_Step]:
        """Play on at every table."""
        steps: list[_Step] = []
        for _ in range(_ROUNDS):
            batch, layers, logs = self._forward(self.waiting)
            noisy = logs + self.rng.gumbel(size=len(logs))
            best = np.flatnonzero(noisy == np.maximum.reduceat(noisy, batch.firsts)[batch.views])
            chosen = best[best.searchsorted(batch.firsts)]
            rows = (chosen - batch.firsts).tolist(), logs[chosen].tolist()
            steps += self.waiting
            self.decisions += len(self.tables)
            values = layers[-1][:, :VALUES].tolist()
            for at, (step, choice, log, value) in enumerate(
                zip(self.waiting, *rows, values, strict=True)
            ):
                step.choice, step.log_chance, (step.value, step.payoff) = choice, log, value
                self.waiting[at] = self.tables[at].send(step.seen.actions[choice])
        return steps

    def _judged(self, steps: list[_Step]) -> list[_Step]:
        """Those whose sequel is known, each with its generalised advantage."""
        known, unplayed = [], set(self.waiting)
        for step in reversed(steps):
            if (then := step.following) is None or then in unplayed:
                continue
            if isinstance(then, _End):
                value = payoff = then.payoff / self.payoff_unit
            else:
                value = _DISCOUNT * (then.value + _TRACE * then.advantage)
                payoff = then.payoff + _PAYOFF_TRACE * then.payoff_error
            step.advantage = (then.lead - step.lead) / self.lead_unit + value - step.value
            step.payoff_error = payoff - step.payoff
            known.append(step)
        return known

    def learn(self, steps: list[_Step], rate: float, entropy: float) -> None:
        """Make the choices that turned out well more likely, and mend the values."""
        if not (steps := self._judged(steps)):
            return
        self.random.shuffle(steps)
        table = [
            (s.choice, s.log_chance, s.value, s.payoff, s.advantage, s.payoff_error) for s in steps
        ]
        choices, old_logs, *columns = np.array(table).T
        errors = np.array(columns[2:]).T
        targets, spreads = np.array(columns[:2]).T + errors, errors.std(0)
        advantages = (errors[:, 0] - errors[:, 0].mean()) / (spreads[0] + 1e-8)
        weights = _VALUE_WEIGHTS / np.maximum(spreads, 0.1)
        count = max(1, round(len(steps) / _MINIBATCH))
        shares = [slice(first, None, count) for first in range(count)]
        batches = [self.features.batch([step.seen for step in steps[at]]) for at in shares]
        inputs = [self.features.inputs(batch.columns) for batch in batches]
        for at, batch, given in [*zip(shares, batches, inputs, strict=True)] * _EPOCHS:
            layers = self.network.layers(given)
            outputs, chosen = layers[-1], batch.firsts + choices[at].astype(int)
            chances = np.exp(logs := log_chances(outputs, batch))
            ratio, advantage = np.exp(logs[chosen] - old_logs[at]), advantages[at]
            pull = advantage * ratio * ((ratio - 1) * np.sign(advantage) < _CLIP)
            surprise = logs - np.add.reduceat(chances * logs, batch.firsts)[batch.views]
            by_action = chances * (pull[batch.views] + entropy * surprise)
            by_action[chosen] -= pull
            slope = np.empty_like(outputs)
            slope[:, :VALUES] = (outputs[:, :VALUES] - targets[at]) * weights
            by_part, scores = by_action[batch.actions] * batch.amounts, slope[:, VALUES:]
            scores[:] = np.bincount(batch.scores, by_part, scores.size).reshape(scores.shape)
            self.network.descend(layers, slope / len(slope), rate)
        self.features.widen(np.vstack([batch.columns for batch in batches[:4]]), self.rng)
        self.network.grow(len(self.features.read), len(self.features.parts))

    def policy(self, halfway: Policy | None) -> Policy:
        """The network as it is now, apart from any further training."""
        features, weights = Features(self.game), [each.copy() for each in self.network.weights]
        features.restore(self.features.read, self.features.scales, [*self.features.parts])
        for each in weights[-2:]:
            each[..., 1] *= self.payoff_unit
            each[..., VALUES:] *= _SHARPNESS
        player = Player(features, Network(weights), self.bounds, self.decisions)
        return Policy("trained", player, game=self.game.name, halfway=halfway)


def _forced(view: View[Any]) -> tuple[Action, ...]:
    """The only legal action, if there is just one."""
    legal = view.legal_actions
    return legal if type(legal) is tuple and len(legal) == 1 else ()
