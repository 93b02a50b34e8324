"""The table as a terminal shows it. It keeps to ASCII, and names every colour in words."""

from collections.abc import Iterator, Sequence

import tabletop_rules as tr
from tabletop_ouch import events
from tabletop_ouch.cacti import CactusRules
from tabletop_ouch.cards import COLOURS, OuchCard
from tabletop_ouch.state import OuchState
from tabletop_ouch.words import counted

_CACTI_IN_A_ROW = 6
_CARDS_IN_A_ROW = 4
_INSIDE = 8
_HAND = "hand"


def face(card: OuchCard) -> tr.Styled:
    """A card that has been turned over, such as ``[blue * snake]``."""
    words = filter(None, [card.colour, "*" * card.flowers, card.animal])
    return tr.Styled(f"[{' '.join(words)}]", _style(card.colour))


def lines(rules: CactusRules, view: tr.View[OuchState]) -> Iterator[tr.Line]:
    """The whole table."""
    table = view.table
    numbered = list(enumerate(table.slots, 1))
    for start in range(0, len(numbered), _CACTI_IN_A_ROW):
        row = [_cactus(rules, *slot) for slot in numbered[start : start + _CACTI_IN_A_ROW]]
        yield from ([" ", *parts] for parts in zip(*row, strict=True))
    yield from _face_down(rules, table)
    yield ""
    yield from _seats(rules, view)
    if view.to_move is not None:
        yield from _reminders(rules, table)


def story(event: tr.Event) -> Iterator[tr.Line]:
    """An event, with the turned card drawn below a flip."""
    if isinstance(event, events.Pricked | events.Collected):
        yield [tr.Styled(str(event), "red" if isinstance(event, events.Pricked) else "green")]
    else:
        yield str(event)
    if isinstance(event, events.Flipped):
        yield from _turned_over(event)


def _turned_over(flip: events.Flipped) -> Iterator[tr.Line]:
    card, thorns = flip.card, flip.thorns
    top = ("^" if "top" in thorns else "-") * _INSIDE
    bottom = ("v" if "bottom" in thorns else "-") * _INSIDE
    left, right = "<" if "left" in thorns else "|", ">" if "right" in thorns else "|"
    texts = (" ".join("*" * card.flowers), card.animal or card.colour)
    rows = [f"+{top}+", *[f"{left}{text:^{_INSIDE}}{right}" for text in texts], f"+{bottom}+"]
    above_or_below = f"{_HAND:>{len(_HAND) + 1 + (len(rows[0]) + len(_HAND)) // 2}}"
    if flip.edge == "top":
        yield above_or_below
    for at, row in enumerate(rows):
        beside = flip.edge if at == 1 else None
        before = _HAND if beside == "left" else " " * len(_HAND)
        yield [before, tr.Styled(row, _style(card.colour)), _HAND * (beside == "right")]
    if flip.edge == "bottom":
        yield above_or_below


def _style(colour: str) -> str:
    return colour if colour in COLOURS else "bold"


def _back(rules: CactusRules, card: tr.Card) -> tuple[str, int]:
    # A view leaves a back blank where it is hidden, but also where all backs are alike.
    alike = {(c.colour, c.shown) for c in rules.deck().kinds if card.back in (c.back, "")}
    return alike.pop() if len(alike) == 1 else ("?", 0)


def _cactus(rules: CactusRules, slot: int, cards: tr.Pile[OuchCard]) -> Sequence[tr.Styled]:
    colour, shown = _back(rules, cards.top) if cards else ("", 0)
    border, style = f"+{'-' * _INSIDE}+", _style(colour) if cards else "dim"
    inside = [f"|{text:^{_INSIDE}}|" for text in (" ".join("*" * shown), colour)]
    number = tr.Styled(f"{slot:^{len(border)}}")
    return [number, *[tr.Styled(text, style) for text in (border, *inside, border)]]


def _face_down(rules: CactusRules, table: OuchState) -> Iterator[tr.Line]:
    pile = table.draw_pile
    if isinstance(pile, tr.Pile):  # a variant may hide even its size
        line: list[str | tr.Styled] = [f"  Draw pile: {counted(len(pile), 'card')}"]
        if pile:
            colour, shown = _back(rules, pile.top)
            line += ["with", tr.Styled(f"[{colour} {'*' * shown}]", _style(colour)), "on top"]
        yield line
    for slot, cards in enumerate(table.slots, 1):
        if cards and not isinstance(cards.top, tr.Unseen):
            yield f"  You know that cactus {slot} is {cards.top}."


def _reminders(rules: CactusRules, table: OuchState) -> Iterator[str]:
    if not table.box and not any(table.collections):
        yield ""
        yield "  Pick a cactus by an edge (flip 1 left). Miss its thorns, and it is yours."
        yield "  Flowers (*) are points, but more flowers tend to hide more thorns."
    if table.fennec is not None:
        stake = "at stake" if rules.risks_fennec() else "safe"
        yield f"  Seat {table.turn} has an extra turn, and its fennec is {stake}."
    if (owner := table.snake_owner) is not None and not table.agenda:
        yield f"  A snake waits: if seat {table.turn} is pricked, seat {owner} gets the card."


def _seats(rules: CactusRules, view: tr.View[OuchState]) -> Iterator[tr.Line]:
    for seat, score in enumerate(rules.breakdown(view.table)):
        cards, points = view.table.collections[seat].cards, view.scores[seat]
        name = f"{'>' if seat == view.to_move else ' '} Seat {seat}"
        other = f" {points - score.total:+} by other rules" if points != score.total else ""
        parts = f" ({score}{other})" if points != score.flowers or other else ""
        yield [
            tr.Styled(name) if seat == view.seat else name,
            f" {len(cards)} of {rules.cards_to_end} cards, {counted(points, 'point')}{parts}",
        ]
        for start in range(0, len(cards), _CARDS_IN_A_ROW):
            yield ["   ", *cards[start : start + _CARDS_IN_A_ROW]]
