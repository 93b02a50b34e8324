"""The ``heuristic`` bot. It rolls while a roll should gain more than it risks.

Costs and chances are asked of the loaded rules, so it follows a variant's dice and penalties.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING, Final

import tabletop_rules as tr
from tabletop_llama import LlamaCard
from tabletop_llama_dice.odds import in_sight, rolls
from tabletop_llama_dice.rules import QUIT, ROLL, DiceRules
from tabletop_llama_dice.table import DiceState, Tiles

if TYPE_CHECKING:
    from random import Random

# Found by playing settings against each other. Results change little around these values.
_TWIN = 0.35  # what each further copy of a tile counts for, as a share of the one before
_TAKE = 0.3  # what taking a tile costs, as a share of the mean new tile: it picks, and may shed it
_COMPANY = 0.5  # points for staying in, which keeps the cheap misses of a round with company
_ALONE = 2.0  # points that the last seat's roll must gain, since a bust loses ground for good

_REMEMBERED = 8192


def choose(game: tr.Game, view: tr.View[DiceState], random: "Random") -> tr.Action:
    """One of the view's legal actions. A choice that it does not know, it makes at random."""
    legal, table, seat = view.legal_actions, view.table, view.seat
    if seat is not None and in_sight(table, seat):
        judge, hand = _judge(game.rules), table.hands[seat].cards
        if view.decision == DiceRules.discard_tiles.ask(seat):
            return min(legal, key=lambda action: judge.burden(_without(hand, action.args)))
        if view.decision == DiceRules.take_tile.ask(seat):
            return min(legal, key=lambda action: judge.burden(hand + action.args))
        if ROLL in legal and QUIT in legal:
            return ROLL if _should_roll(judge, view, seat) else QUIT
    return random.choice(legal)


def _should_roll(judge: "_Judge", view: tr.View[DiceState], seat: int) -> bool:
    table, alone = view.table, view.table.seats_in == 1
    if True in table.has_quit and all(in_sight(table, each) for each in judge.rules.seats):
        totals = [judge.penalty(h.cards) + s for h, s in zip(table.hands, view.scores, strict=True)]
        settled = [total for total, out in zip(totals, table.has_quit, strict=True) if out]
        if max(settled) >= judge.rules.end_score:
            # This is the last round, so only the place counts: chase the lead, or keep it.
            mine = totals.pop(seat)
            if mine > min(totals):
                return True
            if alone and mine < min(totals):
                return False
    token = max([t.value for t in judge.rules.tokens() if t.value <= view.scores[seat]], default=0)
    return judge.gain(table.hands[seat].cards, table.row.cards, alone, token) > 0


class _Judge:
    """What tiles and rolls are worth in one loaded game. It remembers, as play-outs ask often."""

    def __init__(self, rules: DiceRules) -> None:
        self.rules = rules
        ways = rolls(rules.dice())
        lucky = [count for faces, count in ways.items() if rules.is_three_llamas(faces)]
        self._three_llamas = sum(lucky) / ways.total()
        self._miss = lru_cache(_REMEMBERED)(self._chance_of_no_match)
        self.penalty = lru_cache(_REMEMBERED)(lambda tiles: rules.hand_penalty(tr.Hand(tiles)))
        self.burden = lru_cache(_REMEMBERED)(self._burden)
        self.gain = lru_cache(_REMEMBERED)(self._gain)

    def _burden(self, tiles: Tiles) -> float:
        """The penalty, and something for the copies that stand in the way of shedding it."""
        return self.penalty(tiles) + _TWIN * sum(map(self.rules.card_penalty, tiles))

    def _gain(self, hand: Tiles, row: Tiles, alone: bool, token: int) -> float:
        """About how many points a roll saves, for a seat whose largest token is worth ``token``."""
        held, cost = frozenset(hand), self.rules.card_penalty
        gain = self._three_llamas * token
        going_out = token * _TWIN ** (len(hand) - 1)
        for tile in dict.fromkeys(hand):
            shed = 1 - self._miss(frozenset([tile])) - self._three_llamas * tile.is_llama
            gain += shed * (cost(tile) * _TWIN ** (hand.count(tile) - 1) + going_out)
        miss = self._miss(held)
        bust = miss if alone else self._miss(held.union(row))
        gain -= bust * (self.penalty(hand + row) - self.penalty(hand))
        if alone:
            return gain - _ALONE
        new = [cost(tile) for tile in row if tile not in held]
        return gain + _COMPANY - (miss - bust) * _TAKE * sum(new) / max(len(new), 1)

    def _chance_of_no_match(self, tiles: frozenset[LlamaCard]) -> float:
        return prod(
            sum(not self.rules.matching((face,), (*tiles,)) for face in die.faces) / len(die.faces)
            for die in self.rules.dice()
        )


_judge = lru_cache(maxsize=16)(_Judge)


def _without(tiles: Tiles, gone: Iterable[LlamaCard]) -> Tiles:
    left = [*tiles]
    for tile in gone:
        left.remove(tile)
    return tuple(left)


HEURISTIC: Final = tr.Bot(
    "heuristic",
    choose,
    game="llama-dice",
    summary="Rolls while the odds favour it, and plays the last round for the win.",
)
