"""A variant of llama: a 4 that reverses the order of play for the rest of the round."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules

REVERSE = LlamaCard("reverse", 4)


@attrs.frozen
class Direction(tr.Piece):
    backwards: bool = tr.public(False)


@attrs.frozen
class Reversed(tr.Event):
    seat: tr.Seat

    def __str__(self):
        return f"Seat {self.seat} reverses the order of play."


@tr.refine(LlamaRules.deck)
def deck(rules, previous):
    return previous().add(*[REVERSE] * 4)


@tr.refine(LlamaRules.start_round)
def start_round(rules, previous, state):
    return previous(state.with_piece(Direction()))


@tr.refine(LlamaRules.play)
def play(rules, previous, state, card):
    state = previous(state, card)
    if card != REVERSE:
        return state
    turned = Direction(backwards=not state.piece(Direction).backwards)
    return state.with_piece(turned).emit(Reversed, state.turn)


@tr.refine(LlamaRules.seat_after)
def seat_after(rules, previous, state, seat):
    if state.piece(Direction).backwards:
        return (seat - 1) % rules.players
    return previous(state, seat)


@tr.hookimpl
def tabletop_variants():
    changes = [deck, start_round, play, seat_after]
    return [
        tr.Variant("reverse", game="llama", changes=changes, piece=Direction, events=[Reversed])
    ]
