"""How the table looks: as zones for a browser, and as lines for a terminal.

Text needs its own drawing, to show the edges of a cactus. It is ASCII, and names every colour.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import attrs

import tabletop_rules as tr
from tabletop_ouch import art, events
from tabletop_ouch.cacti import CactusRules, OuchState, score_parts
from tabletop_ouch.cards import COLOURS, EDGES, OuchCard, label

_CACTI_IN_A_ROW = 6
_CARDS_IN_A_ROW = 4
_INSIDE = 8
_HAND = tr.Text("hand")
_MARGIN = " " * 4


def face(card: OuchCard) -> tr.Styled:
    """A card that has been turned over, such as ``[blue * snake]``."""
    return tr.Styled(label(card), style_of(card.colour))


def zones(
    rules: CactusRules, usual: Iterable[tr.Zone], happened: Sequence[tr.Event]
) -> Iterator[tr.Zone]:
    """The usual zones, with each card drawn as a cactus."""
    flips = {event.slot: event for event in happened if isinstance(event, events.Flipped)}
    for zone in usual:
        match zone.name, zone.value:
            case "slots", tuple(slots):
                row = [_gripped(rules, n, pile, flips.get(n)) for n, pile in enumerate(slots, 1)]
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


def _gripped(
    rules: CactusRules, slot: int, pile: tr.Pile[OuchCard], flip: events.Flipped | None
) -> object:
    was = (
        attrs.evolve(_face(rules, flip.card), spikes=flip.thorns, held=flip.edge) if flip else None
    )
    if not pile:  # the new cactus comes only after the poison
        return attrs.evolve(was, caption=str(slot), edges=_grips(slot)) if was else pile
    return attrs.evolve(_face(rules, pile.top), caption=str(slot), edges=_grips(slot), was=was)


@lru_cache(maxsize=64)
def _grips(slot: int) -> dict[str, tr.Action]:
    return {edge: tr.Action("flip", slot, edge) for edge in EDGES}


@lru_cache(maxsize=1024)
def _face(rules: CactusRules, card: tr.Card) -> tr.Face:
    colour, count = (
        (card.colour, card.flowers) if isinstance(card, OuchCard) else back_of(rules, card)
    )
    return tr.Face(card, [tr.Text("{n} {word}", n=count, word=colour)], style=style_of(colour))


def illustration(rules: CactusRules, thing: object) -> str | None:
    """A card's face or back, or the game's emblem."""
    if isinstance(thing, OuchCard):
        return art.face(thing.colour, thing.flowers, thing.animal)
    if isinstance(thing, tr.Unseen):
        return art.back(*back_of(rules, thing))
    return art.emblem() if thing is None else None


def lines(rules: CactusRules, view: tr.View[OuchState]) -> Iterator[tr.Line]:
    """The whole table."""
    table = view.table
    numbered = list(enumerate(table.slots, 1))
    for start in range(0, len(numbered), _CACTI_IN_A_ROW):
        row = [_cactus(rules, *slot) for slot in numbered[start : start + _CACTI_IN_A_ROW]]
        yield from ([" ", *parts] for parts in zip(*row, strict=True))
    yield from _face_down(rules, table)
    if isinstance(table.box, tr.Pile) and table.box:
        yield "  " + tr.Text("In the box: {count:card|cards}", count=len(table.box))
        yield from _rows(table.box.cards)
    yield ""
    yield from _seats(rules, view)
    if view.to_move is not None:
        yield from _reminders(rules, table)


def narration(event: tr.Event) -> Iterator[tr.Line]:
    """An event, with the turned card drawn below a flip."""
    text = tr.Text("{event}", event=event)
    if isinstance(event, events.Pricked | events.Collected):
        yield [tr.Styled(text, "red" if isinstance(event, events.Pricked) else "green")]
    else:
        yield text
    if isinstance(event, events.Flipped):
        yield from _turned_over(event)


def _turned_over(flip: events.Flipped) -> Iterator[tr.Line]:
    card, thorns = flip.card, flip.thorns
    top = ("^" if "top" in thorns else "-") * _INSIDE
    bottom = ("v" if "bottom" in thorns else "-") * _INSIDE
    left, right = "<" if "left" in thorns else "|", ">" if "right" in thorns else "|"
    texts = (" ".join("*" * card.flowers), card.animal or card.colour)
    rows = [f"+{top}+", *[left + _centred(text) + right for text in texts], f"+{bottom}+"]
    above_or_below = f"{_MARGIN}  " + _centred(_HAND)
    if flip.edge == "top":
        yield above_or_below
    for at, row in enumerate(rows):
        beside = flip.edge if at == 1 else None
        before = _HAND if beside == "left" else _MARGIN
        yield [
            before,
            "\t",
            tr.Styled(row, style_of(card.colour)),
            _HAND if beside == "right" else "",
        ]
    if flip.edge == "bottom":
        yield above_or_below


@lru_cache(maxsize=1024)
def _centred(word: str) -> tr.Text:
    return tr.Text("{word:^8}", word=word)


def style_of(colour: str) -> str:
    """The style of a flower's colour."""
    return colour if colour in COLOURS else "bold"


def back_of(rules: CactusRules, card: tr.Card) -> tuple[str, int]:
    """The colour and the number of flowers that a card's back shows."""
    # A view leaves a back blank where it is hidden, but also where all backs are alike.
    alike = {(c.colour, c.shown) for c in rules.deck().kinds if card.back in (c.back, "")}
    return alike.pop() if len(alike) == 1 else ("?", 0)


def _cactus(rules: CactusRules, slot: int, cards: tr.Pile[OuchCard]) -> Sequence[tr.Styled]:
    colour, shown = back_of(rules, cards.top) if cards else ("", 0)
    border, style = f"+{'-' * _INSIDE}+", style_of(colour) if cards else "dim"
    inside = ["|" + _centred(text) + "|" for text in (" ".join("*" * shown), colour)]
    number = tr.Styled(f"{slot:^{len(border)}}")
    return [number, *[tr.Styled(text, style) for text in (border, *inside, border)]]


def _face_down(rules: CactusRules, table: OuchState) -> Iterator[tr.Line]:
    pile = table.draw_pile
    if isinstance(pile, tr.Pile):  # a variant may hide even its size
        line: list[str | tr.Styled] = ["  " + tr.Text("Draw pile: {n:card|cards}", n=len(pile))]
        if pile:
            colour, shown = back_of(rules, pile.top)
            back = tr.Text("[{colour} {flowers}]", colour=colour, flowers="*" * shown)
            line += ["  " + tr.Text("On top:"), tr.Styled(back, style_of(colour))]
        yield line
    for slot, cards in enumerate(table.slots, 1):
        if cards and not isinstance(cards.top, tr.Unseen):
            yield "  " + tr.Text(
                "You know that cactus {slot} is [{card}]. Its thorns as printed: {thorns:and}.",
                slot=slot,
                card=cards.top,
                thorns=cards.top.thorns,
            )


def _reminders(rules: CactusRules, table: OuchState) -> Iterator[str]:
    if not table.box and not any(table.collections):
        yield ""
        yield "  " + tr.Text(
            "Pick a cactus by an edge (flip 1 left). Miss its thorns, and it is yours."
        )
        yield "  " + tr.Text("Flowers (*) are points, but more flowers tend to hide more thorns.")
    seat = table.turn
    if table.fennec is not None and rules.risks_fennec():
        yield "  " + tr.Text(
            "Seat {seat} has an extra turn, and the fennec is at stake.", seat=seat
        )
    elif table.fennec is not None:
        yield "  " + tr.Text("Seat {seat} has an extra turn, and the fennec is safe.", seat=seat)
    if (owner := table.snake_owner) is not None and not table.agenda:
        yield "  " + tr.Text(
            "A snake waits: if seat {seat} is pricked, seat {owner} gets the card.",
            seat=seat,
            owner=tr.Seat(owner),
        )


def _seats(rules: CactusRules, view: tr.View[OuchState]) -> Iterator[tr.Line]:
    for seat, score in enumerate(rules.breakdown(view.table)):
        cards, points = view.table.collections[seat].cards, view.scores[seat]
        name = ("> " if seat == view.to_move else "  ") + tr.Text("Seat {seat}", seat=seat)
        standing = " " + tr.Text(
            "{held} of {goal:card|cards}, {points:point|points}",
            held=len(cards),
            goal=rules.cards_to_end,
            points=points,
        )
        parts = score_parts(score)
        if other := points - score.total:
            parts += " " + tr.Text("{points} by other rules", points=f"{other:+}")
        if other or points != score.flowers:
            standing += " (" + parts + ")"
        yield [tr.Styled(name) if seat == view.seat else name, "\t", standing]
        yield from _rows(cards)


def _rows(cards: Sequence[OuchCard]) -> Iterator[tr.Line]:
    for start in range(0, len(cards), _CARDS_IN_A_ROW):
        yield ["   ", *cards[start : start + _CARDS_IN_A_ROW]]
