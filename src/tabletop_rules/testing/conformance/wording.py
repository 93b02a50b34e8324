"""What seats are told can be read, by people and by programs."""

import json
import unicodedata
from typing import Any

from tabletop_rules.display.picture import picture
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import quote
from tabletop_rules.rules.events import Event, Said
from tabletop_rules.rules.views import View
from tabletop_rules.testing.conformance.moves import Broken, Move, who

# A picture takes longer than all else here, and the usual layout is the core's own.
_OWN_LAYOUT_EVERY, _LAYOUT_EVERY = 3, 50
_CLOSERS = "\"')]”’»›」』） \n\u00a0\u202f"
# Other scripts' full stops, and all that an emoji can end in, such as one newer than Python.
_ENDINGS = ("Po", "So", "Sk", "Mn", "Me", "Cf", "Cn")


def events_declared(move: Move) -> None:
    """Each event's class is in the ``events`` of the game or of a variant."""
    for event in move.step.all_events:
        cls = type(event)
        if cls not in description_of(move.game).events:
            raise Broken(
                f"a {cls.__name__} is emitted but not declared: list the class in `events`"
            )


def events_readable(move: Move) -> None:
    """Each event is a sentence and gives JSON, whole and as each seat may know it."""
    for event in move.step.all_events:
        _readable(move.game, event)
        for seat in move.observers():
            if (seen := event.as_seen_by(seat)) is not None and seen is not event:
                _readable(move.game, seen)
                if str(seen).count("None") > str(event).count("None"):
                    raise Broken(
                        f"{who(seat)} reads {str(seen)!r}: a private field is None for the seats "
                        f"that may not see it, so allow for that in {type(event).__name__}.__str__"
                    )


def _readable(game: Game, event: Event) -> None:
    text, name = str(event), type(event).__name__
    if not _is_sentence(text) or " at 0x" in text:
        own = f"a {name} reads {text!r}: its __str__ or `sentence`"
        what = f"say({event.template!r})" if isinstance(event, Said) else own
        raise Broken(f"{what} must give a sentence, with a capital and a full stop")
    _is_json(event.to_json(), f"a {name}")
    game.narrate(event, colour=True)


def _is_sentence(text: str) -> bool:
    """It may end in an emoji. A script with no capitals may have no full stop either."""
    if any(letter.isalpha() and letter.title() == letter.lower() for letter in text):
        return True
    last = text.rstrip(_CLOSERS)[-1:] or " "
    is_symbol = not last.isascii() and unicodedata.category(last) in _ENDINGS
    return not text[:1].islower() and (last in ".!?" or is_symbol)


def _is_json(data: object, what: str) -> None:
    try:
        json.dumps(data, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise Broken(f"{what} gives no JSON: {error}") from None


def views_readable(move: Move) -> None:
    """Each view can be shown in every way, and its scores and winners make sense."""
    game = move.game
    game.teams(move.state)
    game.payoffs(move.state)
    views = [game.view(move.state, seat) for seat in move.observers()]
    for view in views:
        hash(view)
        _is_json(view.to_json(), f"the view of {who(view.seat)}")
        _result_is_well_formed(game, view)
        game.render(view, colour=True)
    if not move.plays:
        game.how_to_play()
    chosen = move.random().choice(views)  # hints can be costly, such as exact odds
    has_own = description_of(game).stack.defines("layout")
    if move.state.over or len(move.plays) % (_OWN_LAYOUT_EVERY if has_own else _LAYOUT_EVERY) == 0:
        events = move.step.events(chosen.seat)
        picture(Pieces(description_of(game)), chosen, events, legal=chosen.legal_actions)
    for view in [view for view in views if view is chosen or view.legal_actions]:
        lines = shown(game, view)
        if not all(isinstance(line, str) for line in lines):
            raise Broken(f"hints must be text; got {quote(game.hints(view))}")
        if shown(game, view) != lines:
            raise Broken("one view is shown in two ways: render and hints may read only the view")


def _result_is_well_formed(game: Game, view: View[Any]) -> None:
    scores, winners = view.scores, view.winners
    if len(scores) != game.players or any(type(score) is not int for score in scores):
        raise Broken(f"the scores are {quote(scores)}: give a whole number for each seat")
    if len(set(winners) & set(range(game.players))) != len(winners):
        raise Broken(f"the winners are {quote(winners)}: give seats of this game, each once")


def shown(game: Game, view: View[Any]) -> list[str]:
    """The lines of a view's rendering, and its hints."""
    return [*game.render(view).splitlines(), *game.hints(view)]
