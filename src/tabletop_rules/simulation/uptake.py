"""Whether bots use a change to the rules, going only by what they were offered and what they chose.

A bot has used it if it chose moves that the base game lacks, or chose otherwise than in the base
game when the deal, the moves so far and the table were the same.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple, TypeAlias

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.engine.asking import declines
from tabletop_rules.engine.game import description_of
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.state import own_fields
from tabletop_rules.rules.views import View
from tabletop_rules.simulation.playing import Outcome
from tabletop_rules.simulation.titles import counted

Kind: TypeAlias = tuple[str, bool]
"""Of a new move: its verb, and whether it has several arguments."""

_CHOSE, _SHUNNED, _HAD_OLD, _REACTED = "chose", "shunned", "had an old move", "reacted"
_FAIR_CHANCES: Final = 10


class Sign(NamedTuple):
    """Something that a bot did in the changed game."""

    bot: str
    deed: str
    kind: Kind | None = None
    move: str = ""


def signs(old: Outcome, new: Outcome) -> Iterator[Sign]:
    """What a pair of games with one seed shows."""
    known = description_of(old.game).moves
    for view, answer in new.asked:
        moves = tuple(offered(view.legal_actions))
        if (novel := _novel(known, moves)) and len(view.legal_actions) > 1:
            bot = new.bots[view.seat or 0].name
            if chosen := _novel(known, (answer,)):
                yield Sign(bot, _CHOSE, *chosen[0])
                yield from [Sign(bot, _HAD_OLD)] * (len(novel) < len(moves))
            else:
                yield from [Sign(bot, _SHUNNED, *each) for each in dict(novel[::-1]).items()]
    for (before, was), (view, answer) in zip(_made(old), _made(new), strict=False):
        if (before.seat, was) != (view.seat, answer):
            bot = new.bots[view.seat or 0].name
            if old.bots[view.seat or 0].name == bot and _is_alike(before, view):
                yield Sign(bot, _REACTED)
            return


def _made(outcome: Outcome) -> list[tuple[View[Any], Action]]:
    """The answers that were moves, with their views."""
    if len(outcome.asked) == len(outcome.moves):
        return outcome.asked
    return [each for each in outcome.asked if not declines(*each)]


@lru_cache(maxsize=4096)
def _novel(base: ActionTable, moves: tuple[Action, ...]) -> list[tuple[Kind, str]]:
    # An open move that only reaches further than in the base game is no new one.
    firsts = [move.nth(0) if type(move) is OpenMove else move for move in moves]
    fresh = [move for move in firsts if move is not PASS and not base.declared(move)]
    return [((move.verb, len(move.args) > 1), str(move)) for move in fresh]


def _is_alike(old: View[Any], new: View[Any]) -> bool:
    """Whether a seat sees the same in both, apart from what only the changed game has."""
    names = ["turn", "agenda", *own_fields(type(old.table))]
    return (
        old.seat == new.seat
        and all(getattr(old.table, name) == getattr(new.table, name, None) for name in names)
        and all(piece in new.table._pieces for piece in old.table._pieces)
    )


def ignored(seen: Counter[Sign]) -> Iterator[str]:
    """A clause for each bot that ignores a kind of new move.

    If it chose other new moves, it may have had too few chances, or may have judged these poor.
    """
    for bot in sorted({sign.bot for sign in seen}):
        own = sorted([sign for sign in seen if sign.bot == bot], key=lambda s: (-seen[s], s[1:]))
        chosen = {sign.kind for sign in own if sign.deed == _CHOSE}
        shunned = [sign for sign in own if sign.deed == _SHUNNED and sign.kind not in chosen]
        chances = sum([seen[sign] for sign in shunned if sign.kind == shunned[0].kind])
        is_excused = chances < _FAIR_CHANCES or bot == "random" or _reads_rules(bot)
        if shunned and not (chosen and is_excused):
            move = f"a new move such as {shunned[0].move!r}"
            yield f"{bot} never chose {move}, in {counted(chances, 'chance')}"


def unmoved(seen: Counter[Sign], bots: Sequence[Bot]) -> Iterator[str]:
    """The bots that gave no sign of playing to the change. ``random`` counts only if alone."""
    for bot in dict.fromkeys([bot.name for bot in bots if bot.name != "random"] or ["random"]):
        # Always to give the same answer to a new question may be a way of ignoring it.
        own = [sign for sign in seen if sign.bot == bot and sign.deed != _SHUNNED]
        if not (own[1:] or Sign(bot, _REACTED) in own or _reads_rules(bot)):
            yield bot


def _reads_rules(bot: str) -> bool:
    return bot.partition(":")[0] in ("ismcts", "trained")
