"""How much room each part of a game's table needs, so that nothing has to move in play.

It is learnt from a few random games with fixed seeds, so it tells nothing of any real one.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import Any, Final

from tabletop_rules.display.picture import Slots, picture
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.engine.game import Game
from tabletop_rules.rules.open_moves import random_move
from tabletop_rules.rules.views import View

_GAMES: Final = 3
_MOST_MOVES: Final = 120
_LOOKS: Final = 15
"""At each game."""
_SECONDS: Final = 0.5
"""Of processor time, after which a slow game makes no more moves."""
_SHARE, _SHARE_OF_BADGES = 0.85, 0.7
"""How often a slot's content should fit it. Larger content is drawn smaller. The badges in the
centre are small already, and always fit."""


def _role(place: str, reader: int | None) -> str:
    return place and ("own" if int(place) == (reader or 0) else "other")


def make_room(order: Slots, slots: Slots) -> Slots:
    """With each of ``slots`` that it lacks, beside its neighbours there."""
    keys = list(order)
    at = next((keys.index(key) for key in slots if key in order), len(keys))
    for key in slots:
        if key not in order:
            keys.insert(at, key)
        at = keys.index(key) + 1
    return {key: order.get(key) or slots[key] for key in keys}


@lru_cache(maxsize=256)
def samples(game: Game, pieces: Pieces, reader: int | None) -> Slots:
    """For each slot but the name plates, content that is as large as it usually gets."""
    places = ["", *map(str, range(game.players))]
    return {
        f"{place}:{name}": html
        for place in places
        for name, html in _by_role(game, pieces).get(_role(place, reader), {}).items()
    }


@lru_cache(maxsize=32)
def _by_role(game: Game, pieces: Pieces) -> dict[str, Slots]:
    seen: dict[tuple[str, str], list[str]] = {}
    order: dict[str, Slots] = {}
    # A fault in a position that only this reaches is no reason to close a table.
    with suppress(Exception):
        for view in _views(game):
            places: dict[str, Slots] = {}
            for key, html in picture(pieces, view).slots.items():
                place, is_zone, name = key.partition(":")
                if is_zone:
                    places.setdefault(place, {})[name] = html
                    seen.setdefault((_role(place, view.seat), name), []).append(html)
            for place, slots in places.items():
                role = _role(place, view.seat)
                order[role] = make_room(order.get(role, {}), slots)
    for (role, name), drawn in seen.items():
        share = _SHARE if name else _SHARE_OF_BADGES if role else 1
        order[role][name] = sorted(drawn, key=len)[min(int(share * len(drawn)), len(drawn) - 1)]
    return order


def _views(game: Game) -> Iterator[View[Any]]:
    random, end = Random(0), time.thread_time() + _SECONDS
    for seed in range(_GAMES):
        states = [game.start(seed)]
        while len(states) < _MOST_MOVES and not game.is_over(states[-1]):
            if time.thread_time() > end:
                break
            move = random_move(game.legal_actions(states[-1]), random)
            states.append(game.apply(states[-1], move))
        for state in [states[0], *random.choices(states, k=_LOOKS), states[-1]]:
            yield game.view(state, random.randrange(game.players))
        if time.thread_time() > end:
            return
