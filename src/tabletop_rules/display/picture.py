"""The whole table: the seats round it, and the centre."""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from tabletop_rules.display.markup import Html, joined, tag
from tabletop_rules.display.pieces import LONGEST_WORD, Pieces
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.display.zones import ZoneDrawer
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.events import Event
from tabletop_rules.rules.views import View
from tabletop_rules.rules.zones import LONGEST_FAN, Zone

# As references, since one wide character would make the whole picture slower to copy and encode.
_STAR, _ARROW = Html("&#x2605;"), Html("&#x25b6;&#xfe0e;")


_FELT = (
    '<div class="tabletop"><div class="felt"><div class="side west">{}</div>'
    '<div class="side north">{}</div><div class="side east">{}</div>'
    '<div class="centre">{}</div><div class="south">{}</div></div></div>'
)


class Picture(NamedTuple):
    """A drawn view, and how its legal moves are made."""

    html: Html
    picks: list[tuple[Action, list[str]]]
    """The moves that are made by picking cards, with the ``data-pick`` of each card."""
    others: list[Action]
    """The moves that need a button."""


def picture(
    pieces: Pieces,
    speaker: Speaker,
    view: View[Any],
    events: Sequence[Event] = (),
    notes: Mapping[int, str] | None = None,
    legal: Sequence[Action] = (),
) -> Picture:
    """``events`` led to the view, ``notes`` go by the names, and ``legal`` can be clicked."""
    zones = _checked_zones(pieces, view, events)
    drawer = ZoneDrawer(pieces, speaker, zones, legal, view.seat)
    players, movers, own = len(view.scores), view.movers, view.seat or 0

    def seat(number: int) -> Html:
        name, is_winner, is_moving = speaker.seat(number), number in view.winners, number in movers
        facts = name, (notes or {}).get(number), view.scores[number], is_winner, is_moving
        plate = pieces.recalled((facts, str(facts[2])), lambda: _plate(pieces, *facts))
        own_zones = [drawer.zone(zone) for zone in zones if zone.seat == number]
        theirs = tag("div", "zones", own_zones, pieces.team_badge(number))
        states = " mine" * (number == view.seat) + " moving" * is_moving + " winner" * is_winner
        return tag("section", f"seat{states}", plate, theirs, aria_label=name)

    # Play goes clockwise, from the viewer's place at the bottom.
    others = [seat((own + step) % players) for step in range(1, players)]
    beside = 0 if len(others) < 3 else 1 if len(others) < 6 else 2
    parts = others[:beside], others[beside : len(others) - beside], others[len(others) - beside :]
    centre = [drawer.zone(zone) for zone in zones if zone.seat is None]
    html = Html(_FELT.format(*map("".join, [*parts, centre]), seat(own)))
    clicked = drawer.on_edges.union([move for move, _ in drawer.picks])
    rest = [move for move in legal if move not in clicked]
    return Picture(html, drawer.picks, rest)


def _plate(
    pieces: Pieces, name: str, note: str | None, score: int, is_winner: bool, is_moving: bool
) -> Html:
    mark, said = (_STAR, pieces.text("wins")) if is_winner else (_ARROW, pieces.text("to move"))
    return tag(
        "div",
        "plate",
        tag("span", "mark", mark, role="img", aria_label=said) if is_winner or is_moving else None,
        tag("bdi", "name", name),
        tag("span", "note", note) if note else None,
        tag("span", "score", score, title=pieces.text("points")),
    )


def _checked_zones(pieces: Pieces, view: View[Any], events: Sequence[Event]) -> list[Zone]:
    rules = pieces.rules
    given = rules.layout(view, tuple(events))
    zones: list[Any] = [given] if given is None else list(given)
    for zone in zones:
        if not isinstance(zone, Zone) or zone.seat not in (None, *rules.seats):
            raise PluginError(
                f"layout of {rules.name} must give Zone objects, each at a seat of this game or "
                f"in the centre, not {quote(zone)}"
            )
    return zones


@cache
def stylesheet() -> str:
    """The CSS of a picture. It styles nothing outside one."""
    counting = [
        f".tabletop .fan > :nth-child({n}) {{ --i: {n}; }}\n"
        f".tabletop .fan:has(> :nth-child({n})) {{ --n: {n}; }}\n"
        for n in range(1, LONGEST_FAN + 1)
    ]
    counting += [f".tabletop .n{n} {{ --letters: {n}; }}\n" for n in range(1, LONGEST_WORD + 1)]
    return (pkgutil.get_data(__name__, "table.css") or b"").decode() + "".join(counting)


def standalone(pieces: Pieces, speaker: Speaker, view: View[Any]) -> str:
    """A picture with its styles, for a notebook."""
    return str(joined([tag("style", "", Html(stylesheet())), picture(pieces, speaker, view).html]))
