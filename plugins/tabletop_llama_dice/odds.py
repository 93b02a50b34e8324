"""The exact odds of a roll."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import TYPE_CHECKING

import tabletop_rules as tr
from tabletop_llama_dice.table import DiceState, Faces, Outcome

if TYPE_CHECKING:
    from fractions import Fraction

_WORDS = {
    Outcome.THREE_LLAMAS: tr.Text("three llamas"),
    Outcome.DISCARD: tr.Text("you discard"),
    Outcome.TAKE: tr.Text("you take a tile"),
    Outcome.BUST: tr.Text("you take the whole row"),
}


def roll_odds(game: tr.Game, view: tr.View[DiceState]) -> "dict[Outcome, Fraction]":
    """The chance of each outcome, if the seat whose turn it is rolls at this table.

    Any seat's view will do, or a spectator's. It follows what variants do to the dice and to the
    rule ``outcome``. Raises :class:`~tabletop_rules.SetupError` if the game is not Dice, and
    where a variant hides that seat's tiles or the row.

    >>> game = tr.load("llama-dice", players=2)
    >>> roll_odds(game, game.view(game.start(), 0))[Outcome.THREE_LLAMAS]
    Fraction(1, 27)
    """
    from fractions import Fraction

    table = getattr(view, "table", None)
    if not isinstance(table, DiceState) or not isinstance(game.rules.empty_table(), DiceState):
        raise tr.SetupError("roll_odds takes a game of llama-dice, and a view from its game.view")
    if not in_sight(table, table.turn):
        raise tr.SetupError(f"this view hides tiles that the roll of seat {table.turn} depends on")
    ways = ways_to_roll(game.rules.dice(), game.rules.outcome, table)
    return {outcome: Fraction(ways[outcome], ways.total()) for outcome in Outcome}


def odds_lines(ways: Counter[Outcome]) -> Iterable[str]:
    """The odds in words."""
    for outcome, words in _WORDS.items():
        count, total = ways[outcome], ways.total()
        yield tr.Text(
            "If you roll, {outcome}: {count} in {total} ({share})",
            outcome=words,
            count=count,
            total=total,
            share=f"{count / total:.1%}",
        )


def rolls(dice: Sequence[tr.Die]) -> Counter[Faces]:
    """Each different roll of these dice, with the number of ways to throw it."""
    return Counter(product(*[die.faces for die in dice]))


def ways_to_roll(
    dice: Sequence[tr.Die], outcome: Callable[[DiceState, Faces], Outcome], table: DiceState
) -> Counter[Outcome]:
    """In how many ways these dice give each outcome at this table."""
    ways: Counter[Outcome] = Counter()
    for faces, count in rolls(dice).items():
        ways[outcome(table, faces)] += count
    return ways


def in_sight(table: DiceState, seat: int) -> bool:
    """Whether a view shows a seat's tiles and the row. A variant may hide them."""
    hand, row = table.hands[seat], table.row
    return isinstance(row, tr.Hand) and tr.Unseen not in map(type, hand.cards + row.cards)
