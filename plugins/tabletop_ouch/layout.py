"""The table in a browser: each cactus is grabbed by an edge, and turns over."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

import tabletop_rules as tr
from tabletop_ouch import events
from tabletop_ouch.cacti import CactusRules
from tabletop_ouch.cards import EDGES, OuchCard
from tabletop_ouch.picture import back_of, style_of

_FLOWER = "✿"


def zones(
    rules: CactusRules, usual: Iterable[tr.Zone], happened: Sequence[tr.Event]
) -> Iterator[tr.Zone]:
    """The usual zones, with each card drawn as a cactus."""
    flips = {event.slot: event for event in happened if isinstance(event, events.Flipped)}
    for zone in usual:
        match zone.name, zone.value:
            case "slots", tuple(slots):
                row = [_cactus(rules, n, pile, flips.get(n)) for n, pile in enumerate(slots, 1)]
                yield attrs.evolve(zone, value=row, label="")
            case "draw_pile", tr.Pile() as pile if pile:
                label = tr.Text("Draw pile: {n:card|cards}", n=len(pile))
                yield attrs.evolve(zone, value=_face(rules, pile.top), label=label)
            case "box", tr.Pile() as pile if pile:
                label = tr.Text("In the box: {count:card|cards}", count=len(pile))
                yield attrs.evolve(zone, value=_face(rules, pile.top), label=label)
            case "collections", tr.Hand() as hand:
                goal = f"{len(hand)} / {rules.cards_to_end}"
                yield attrs.evolve(zone, value=[_face(rules, card) for card in hand], label=goal)
            case "fennec", OuchCard():
                yield attrs.evolve(zone, value=True, label=tr.Text("Extra turn"))
            case _:
                yield zone


def _cactus(
    rules: CactusRules, slot: int, pile: tr.Pile[OuchCard], flip: events.Flipped | None
) -> object:
    if not pile:
        return pile
    grips = {edge: tr.Action("flip", slot, edge) for edge in EDGES}
    was = None
    if flip:
        was = attrs.evolve(_face(rules, flip.card), spikes=flip.thorns, held=flip.edge)
    return attrs.evolve(_face(rules, pile.top), caption=str(slot), edges=grips, was=was)


def _face(rules: CactusRules, card: tr.Card) -> tr.Face:
    if isinstance(card, OuchCard):
        colour, words = card.colour, [_FLOWER * card.flowers, card.colour, card.animal]
    else:
        colour, shown = back_of(rules, card)
        words = [_FLOWER * shown, colour]
    lines = [tr.Text("{word}", word=word) for word in words if word]
    return tr.Face(card, lines, style=style_of(colour))
