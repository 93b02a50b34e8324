"""Example tests: a game on a deal of your choosing."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from tabletop_rules.components.cards import Deck
from tabletop_rules.components.script import AND_THE_REST, ROLLS, SHUFFLES, Script
from tabletop_rules.engine.game import Game, R, check_game
from tabletop_rules.errors import IllegalAction, Refusal, wrong_type
from tabletop_rules.records.match import Match
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.seats import MOVER

Scripted: TypeAlias = Action | str | tuple[int, Action | str]


def scripted(
    game: Game[R],
    *moves: Scripted,
    shuffles: Iterable[str] = (),
    rolls: Iterable[str] = (),
    streams: Mapping[str, Iterable[str]] | None = None,
    seed: int | str = 0,
) -> Match[R]:
    """The match after these moves, with as much of its chance fixed as the test cares about.

    Args:
        moves: each by the seat to move, or by another as in ``(2, "pass")``.
        shuffles: for each shuffle, the names of its top cards, as in ``"a a | b c | d"``. A ``|``
            is there only for the reader. The other cards follow in the order that they had.
        rolls: for each roll, the faces, as in ``"3 3 6"``.
        streams: the same for other streams, by name.
        seed: for all that is not scripted.

    Raises:
        IllegalAction: if a move is refused. The message says which.
    """
    __tracebackhide__ = True
    check_game(game)
    if not isinstance(streams, Mapping | None):
        raise wrong_type("streams maps each stream's name to a list of texts", streams)
    sources = game.rules.streams()
    entries = {
        stream: [_completed(text, stream, sources.get(stream)) for text in _texts(stream, texts)]
        for stream, texts in {SHUFFLES: shuffles, ROLLS: rolls, **(streams or {})}.items()
    }
    match = Match.start(game, seed, script=Script(streams=entries))
    for number, move in enumerate(moves, 1):
        play = legal_move(game, match.state, move, number)
        match = match.play(play.action, seat=play.by)
    return match


def legal_move(game: Game, state: Any, move: Any, number: int) -> Play:
    """What a test means by its move of this number, which must be legal."""
    seat, text = move if isinstance(move, tuple) and len(move) == 2 else (MOVER, move)
    if refusal := game.explain(state, text, seat=seat):
        raise IllegalAction(Refusal(refusal.code, f"move {number}, '{text}': {refusal.message}"))
    action = game.parse_action(str(text))
    return Play(action) if seat is MOVER else Play.of(game, state, seat, action)


def _texts(stream: str, texts: Iterable[str]) -> list[str]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else None
    if listed is None or not all(isinstance(text, str) for text in listed):
        raise wrong_type(f'give {stream} as a list of texts, like ["a b c"]', texts)
    return listed


def _completed(text: str, stream: str, source: object) -> list[str]:
    names = [name for name in text.split() if name != "|"]
    if not isinstance(source, Deck):
        return names + [AND_THE_REST] * (source is None and stream != ROLLS)
    return names + [card.name for card in source.remove(*map(source.card, names))]
