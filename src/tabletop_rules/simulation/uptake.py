"""Whether bots use a change to the rules, going only by what they were offered and what they chose.

A bot has used it if it chose moves that the base game lacks, or chose otherwise than in the base
game when the deal, the moves so far and the table were the same.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Final, NamedTuple, TypeAlias

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.registry.offers import Bot
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.groups import PASS
from tabletop_rules.rules.open_moves import offered
from tabletop_rules.rules.state import own_fields
from tabletop_rules.rules.views import View
from tabletop_rules.simulation.playing import Outcome
from tabletop_rules.simulation.titles import counted

Kind: TypeAlias = tuple[str, bool]
"""Of a new move: its verb, and whether it has several arguments."""

_CHOSE, _SHUNNED, _HAD_OLD, _REACTED = "chose", "shunned", "had an old move", "reacted"
_RULE_READERS: Final = ("ismcts", "trained")


class Sign(NamedTuple):
    """Something that a bot did in the changed game."""

    bot: str
    deed: str
    kind: Kind | None = None
    move: str = ""


def signs(base: Game, old: Outcome, new: Outcome, bots: Sequence[Bot]) -> Iterator[Sign]:
    """What a pair of games shows. The bots are those of the changed game, by seat."""
    for view, answer in new.asked:
        moves = tuple(offered(view.legal_actions))
        if (novel := _novel(base, moves)) and len(view.legal_actions) > 1:
            bot = bots[view.seat or 0].name
            if chosen := _novel(base, (answer,)):
                yield Sign(bot, _CHOSE, *chosen[0])
                yield from [Sign(bot, _HAD_OLD)] * (len(novel) < len(moves))
            else:
                yield from [Sign(bot, _SHUNNED, *each) for each in dict(novel[::-1]).items()]
    for (before, was), (view, answer) in zip(old.made, new.made, strict=False):
        if (before.seat, was) != (view.seat, answer):
            yield from [Sign(bots[view.seat or 0].name, _REACTED)] * _is_alike(before, view)
            return


@lru_cache(maxsize=4096)
def _novel(base: Game, moves: tuple[Action, ...]) -> list[tuple[Kind, str]]:
    declared = description_of(base).moves.declared
    fresh = [move for move in moves if move is not PASS and not declared(move)]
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
    """A clause for each kind of new move that a bot was offered, and never chose."""
    chosen = {(sign.bot, sign.kind) for sign in seen if sign.deed == _CHOSE}
    shunned = sorted([s for s in seen if s.deed == _SHUNNED], key=lambda s: (-seen[s], s))
    for bot, kind in dict.fromkeys([(sign.bot, sign.kind) for sign in shunned]):
        if (bot, kind) not in chosen:
            same = [sign for sign in shunned if (sign.bot, sign.kind) == (bot, kind)]
            chances = counted(sum([seen[sign] for sign in same]), "chance")
            yield f"{bot} never chose a new move such as {same[0].move!r}, in {chances}"


def unmoved(seen: Counter[Sign], bots: Sequence[Bot]) -> list[str]:
    """The bots that gave no sign of playing to the change. Those that read the rules need none."""

    def has_used(bot: str) -> bool:
        # Always to give the same answer to a new question may be a way of ignoring it.
        own = [sign for sign in seen if sign.bot == bot and sign.deed != _SHUNNED]
        return (
            len(own) > 1 or Sign(bot, _REACTED) in own or re.split("[:+]", bot)[0] in _RULE_READERS
        )

    names = [*dict.fromkeys([bot.name for bot in bots if bot.name != "random"])] or ["random"]
    return [name for name in names if not has_used(name)]
